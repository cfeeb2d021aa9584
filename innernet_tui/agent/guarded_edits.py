"""From an agent's texts to edits that replace nothing it has not seen."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from innernet_tui.agent import assumed_versions
from innernet_tui.agent.keep_ledger import with_ledger
from innernet_tui.agent.tool_call import PageKey, ToolCall, page_key
from innernet_tui.errors import InvalidInput, StaleWrite
from innernet_tui.model.limits import PAGE_BYTES
from innernet_tui.model.pages import ABSENT, NODE_TYPES, Edit, Ref
from innernet_tui.text.decoding import normalise
from innernet_tui.text.refs import parse_ref, without_version

Dimensions = Annotated[
    Mapping[str, str | None],
    Field(description="Page name to its whole new Markdown text. null removes the page."),
]
Nodes = Annotated[
    Mapping[str, dict[str, Any] | str | None],
    Field(description=f"Node id to its JSON object, whose `type` is one of {', '.join(NODE_TYPES)}. null removes it."),
]
Versions = Annotated[
    Mapping[str, str],
    Field(description="Page name, or `node:ID`, to the `version` that innernet_get_dimension or your last save gave."),
]

NOTHING: Mapping[str, Any] = {}

_RETRY = (
    "so nothing was written. Work your change into `current.content`, or take `proposal.content` if it has one and "
    "reads right, then call again with the `versions` given here."
)


def plain_edits(dimensions: Dimensions, nodes: Nodes) -> list[Edit]:
    edits = [Edit(name, text) for name, text in dimensions.items()]
    return edits + [
        Edit(id, json.dumps(node) if isinstance(node, dict) else node, "node") for id, node in nodes.items()
    ]


def guarded_edits(call: ToolCall, edits: Sequence[Edit], versions: Versions, branch: str) -> list[Edit]:
    """Give each edit the version that it started from, and the ledger that it left out."""
    refs = [Ref(edit.name, edit.kind) for edit in edits]
    named, meant = _by_page(versions, edits), {ref: other for ref in refs if (other := _perhaps_meant(ref))}
    pages, on = call.memory.pages, branch or None
    current = {page_key(page): page.version for page in pages.versions([*refs, *meant.values()], branch=on)}
    existing = {key for key, version in current.items() if version != ABSENT}
    rewritten = [Ref(edit.name) for edit in edits if edit.content is not None and edit.kind == "dimension"]
    read = pages.read_many([ref for ref in rewritten if page_key(ref) in existing], branch=on)
    texts = {page_key(page): page.content for page in read}
    result = []
    for ref, edit in zip(refs, edits, strict=True):
        key, content = page_key(ref), edit.content
        if key not in existing and key not in named:
            if content is None:  # a mistyped removal would do nothing, so let the read say what is there
                pages.read(ref.name, kind=ref.kind, branch=on)
            elif ref in meant and page_key(meant[ref]) in existing:
                raise _slip(ref.name, meant[ref].name)
        if content is not None and key in texts:
            content = with_ledger(normalise(content, f"The page {edit.name!r}", PAGE_BYTES), texts[key])
        base = (
            named.get(key)
            or call.version_seen(ref, branch)
            or assumed_versions.page_version(call, ref, current.get(key), branch)
        )
        result.append(replace(edit, content=content, base=base))
    return result


@contextmanager
def explaining_stale(edits: Sequence[Edit]) -> Iterator[None]:
    try:
        yield
    except StaleWrite as error:
        first = error.pages[0]
        base = next((edit.base for edit in edits if page_key(edit) == page_key(Ref(first.name, first.kind))), "") or ""
        if base == ABSENT:
            cause = "exists, and you named no version of it"
        elif base == assumed_versions.REMOVED:
            cause = "was removed or renamed, perhaps since you read it"
        elif first.current and len(base) != len(first.current.version):
            cause = "needs the version of the whole page, which an excerpt's is not"
        else:
            cause = "is no longer at the version that you started from"
        more = f" (and {len(error.pages) - 1} more)" if len(error.pages) > 1 else ""
        raise StaleWrite(f"{first.name!r}{more} {cause}, {_RETRY}", error.pages) from None


def _perhaps_meant(ref: Ref) -> Ref | None:
    """A ref or a file's name would start a second page beside the real one. A name may end in "#", as "c#" does."""
    name = re.sub(r"(?i)\.md$", "", parse_ref(without_version(ref.name)).name)
    return Ref(name) if ref.kind == "dimension" and name not in ("", ref.name, ref.name.removesuffix("#")) else None


def _slip(name: str, meant: str) -> InvalidInput:
    return InvalidInput(
        f"{name!r} would be a new page beside {meant!r}, so nothing was written. To change that page, read it with "
        f"innernet_get_dimension and save all of it as {meant!r}. If you do mean a new page, give it {ABSENT!r} in "
        "`versions`."
    )


def _by_page(versions: Versions, edits: Sequence[Edit]) -> dict[PageKey, str]:
    saved = set(map(page_key, edits))
    found = {}
    for name, version in versions.items():
        place = parse_ref(name)
        meanings = (Ref(name), Ref(place.name, "node" if place.kind == "node" else "dimension"), Ref(name, "node"))
        key = next((key for key in map(page_key, meanings) if key in saved), None)
        if key is None:
            raise InvalidInput(f"`versions` names {name[:200]!r}, which this call does not save. Check its spelling.")
        found[key] = version
    return found
