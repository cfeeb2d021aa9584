"""From an agent's texts to edits that replace nothing it has not seen."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from innernet_tui.agent import assumed_versions
from innernet_tui.agent.cut_pages import refuse_if_cut
from innernet_tui.agent.keep_ledger import with_ledger
from innernet_tui.agent.name_slips import refuse_slips
from innernet_tui.agent.tool_call import PageKey, ToolCall, page_key
from innernet_tui.errors import InvalidInput, StaleWrite
from innernet_tui.model.limits import PAGE_BYTES
from innernet_tui.model.pages import ABSENT, NODE_TYPES, Edit, Ref
from innernet_tui.text.decoding import normalise
from innernet_tui.text.refs import parse_ref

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
AllowRemoval = Annotated[bool, Field(description="Only after a refusal: you do mean to blank or cut the page.")]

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


def guarded_edits(
    call: ToolCall, edits: Sequence[Edit], versions: Versions, branch: str, *, allow_removal: bool
) -> list[Edit]:
    """Give each edit the version that it started from, and the ledger that it left out."""
    refs = [Ref(edit.name, edit.kind) for edit in edits]
    named = _by_page(versions, edits)
    pages, on = call.memory.pages, branch or None
    current = {page_key(page): page.version for page in pages.versions(refs, branch=on)}
    existing = {key for key, version in current.items() if version != ABSENT}
    rewritten = [Ref(edit.name) for edit in edits if edit.content is not None and edit.kind == "dimension"]
    read = pages.read_many([ref for ref in rewritten if page_key(ref) in existing], branch=on)
    texts = {page_key(page): page.content for page in read}
    refuse_slips(call.memory, [ref.name for ref in rewritten if page_key(ref) not in existing | named.keys()], on)
    result = []
    for ref, edit in zip(refs, edits, strict=True):
        key, content = page_key(ref), edit.content
        if content is None and key not in existing and key not in named:
            # A mistyped removal would do nothing, so let the read say what is there.
            pages.read(ref.name, kind=ref.kind, branch=on)
        if content is not None and key in texts:
            content = normalise(content, f"The page {edit.name!r}", PAGE_BYTES)
            if not allow_removal:
                refuse_if_cut(edit.name, content, texts[key])
            content = with_ledger(content, texts[key])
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
