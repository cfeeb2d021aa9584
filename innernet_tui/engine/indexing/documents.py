"""What the index should hold for a page, a commit and a handoff."""

import json
from collections.abc import Iterator
from posixpath import splitext
from typing import NamedTuple

from innernet_tui.engine.store import contents, guides, passages
from innernet_tui.engine.store import handoffs as handoff_store
from innernet_tui.engine.store.passages import PassageRow
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, digest, kind_of
from innernet_tui.model.git import GUIDE
from innernet_tui.text import passages as cutting
from innernet_tui.text import ranking
from innernet_tui.text.commit_messages import without_diffstat
from innernet_tui.text.terms import index_terms, path_terms, spaced_terms

Document = tuple[int, str]  # as the text index takes it: an id and its terms

_COMMITS_READ = 200
_HANDOFFS_READ = 20


class CutPassage(NamedTuple):
    """A passage with no id yet. `title` has the name of its `page` and the headings above it."""

    row: PassageRow
    page: str
    title: str
    body: str

    def terms(self) -> bytes:
        """The page's name counts as words of its first passage, so that the name finds the page once."""
        first, *rest = cutting.pieces(self.body)
        return ranking.passage_terms(self.title, [first if self.row.start else f"{self.page}\n{first}", *rest])


def cut(tx: Tx, state: State) -> Iterator[CutPassage]:
    text = contents.read(tx, state.version)
    found = cutting.passages(text, kind_of(state.slot))
    name = splitext(state.name.removeprefix(GUIDE))[0] if guides.is_guide(state.slot) else state.name
    for (path, line, start, stop, past), anchor in zip(found, cutting.anchors(found), strict=True):
        body, headings = text[start:stop], [heading[:200] for heading in path]
        title = " ".join([name, *headings])
        fingerprint = bytes.fromhex(digest(f"{past} {not start} {title}\n{body}".encode()))[:8]
        heading = headings[-1] if headings else ""
        row = PassageRow(0, state.slot, fingerprint, heading, line, start, stop, anchor, int(past))
        yield CutPassage(row, name, title, body)


def commits(tx: Tx, after: int, last: int) -> Iterator[Document]:
    ids = passages.id_range(tx)
    for first in range(after + 1, last + 1, _COMMITS_READ):
        for serial, message, attached, details in passages.messages(tx, first, min(first + _COMMITS_READ - 1, last)):
            if attached and details:
                text, files = without_diffstat(contents.read(tx, attached))
                paths = dict.fromkeys(path_terms(json.loads(details).get("paths", files)))
                yield ids[serial], " ".join([*spaced_terms(text).decode().split(), *paths])
            else:
                yield ids[serial], index_terms(message)


def handoffs(tx: Tx, after: int, last: int) -> Iterator[Document]:
    ids = passages.id_range(tx)
    for first in range(after + 1, last + 1, _HANDOFFS_READ):
        for handoff, *_ in handoff_store.between(tx, first, min(first + _HANDOFFS_READ - 1, last)):
            yield ids[handoff.number], index_terms(f"{handoff.scope}\n{handoff.content}")
