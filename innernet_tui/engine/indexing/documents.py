"""What the index should hold for a page, a commit, a handoff and a thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from posixpath import splitext
from typing import NamedTuple

from innernet_tui.engine.store import contents, guides, passages
from innernet_tui.engine.store import handoffs as handoff_store
from innernet_tui.engine.store.capture_details import CaptureDetails
from innernet_tui.engine.store.details import details_from
from innernet_tui.engine.store.overlay import Overlay
from innernet_tui.engine.store.passages import PassageRow
from innernet_tui.engine.store.pending_view import PendingView
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, digest, kind_of
from innernet_tui.engine.store.threads import COMMENTS
from innernet_tui.engine.store.views import View
from innernet_tui.model.pages import GUIDE
from innernet_tui.text import passages as cutting
from innernet_tui.text import ranking
from innernet_tui.text.commit_messages import is_a_bot, without_diffstat
from innernet_tui.text.terms import Word, index_terms, path_terms, path_word, whole_path_word
from innernet_tui.text.tree import folders_of

Document = tuple[int, str]  # as the text index takes it: an id and its terms

BY_A_BOT = Word("by_a_bot")  # no word has an underscore
FILES_OF_A_TOPIC = 12  # a commit that touches more is not about any one of them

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


def overlay_of(view: View) -> Overlay:
    """Its passages take the ids that the index would give next."""
    tx, branch = view.tx, view.branch_of()
    if branch is None:
        return Overlay()
    slots = set(view.pending) if isinstance(view, PendingView) else view.slots_apart_from(View(tx, tx.trunk))
    states = view.get_many(slots)
    overlay = Overlay(branch.name, dict.fromkeys(slots) | states)
    overlay.hidden = {row.id for slot in slots for row in passages.in_slot(tx, slot)}
    last_id = newest.id if (newest := passages.newest(tx)) else passages.id_range(tx).start
    own = (passage for state in sorted(states.values()) for passage in cut(tx, state))
    for id, passage in enumerate(own, last_id + 1):
        terms = passage.terms()
        overlay.rows[id] = (*passage.row._replace(id=id), terms)
        overlay.documents.setdefault(passage.row.part, {})[id] = f" {ranking.findable(terms)} "
    return overlay


def commits(tx: Tx, after: int, last: int) -> Iterator[Document]:
    ids = passages.id_range(tx)
    for first in range(after + 1, last + 1, _COMMITS_READ):
        for serial, message, attached, details in passages.messages(tx, first, min(first + _COMMITS_READ - 1, last)):
            if attached and details:
                yield ids[serial], _capture_terms(contents.read(tx, attached), details_from(details))
            else:
                yield ids[serial], index_terms(message)


def _capture_terms(content: str, details: CaptureDetails) -> str:
    """Marked as a title's are the words of its subject, its author and its files, and the paths that it moved away."""
    text, files = without_diffstat(content)
    paths, author = details.get("paths", files), details.get("git_author", "")
    title = " ".join([text.partition("\n")[0], author, *(paths if len(paths) <= FILES_OF_A_TOPIC else ())])
    in_title = [*index_terms(title).split(), *(path_word(old).exact for old, _ in details.get("moves", ()))]
    arrived = [*paths, *(new for _, new in details.get("moves", ()) if new)]
    whole = dict.fromkeys(one for path in arrived for one in (path, *folders_of(path)))
    others = [*path_terms(paths), *(whole_path_word(path).exact for path in whole)]
    others += [ranking.IN_TITLE + term for term in in_title]
    if is_a_bot(author):
        others.append(BY_A_BOT.exact)
    return " ".join([*index_terms(text).split(), *dict.fromkeys(others)])


def handoffs(tx: Tx, after: int, last: int) -> Iterator[Document]:
    ids = passages.id_range(tx)
    for first in range(after + 1, last + 1, _HANDOFFS_READ):
        for handoff, *_ in handoff_store.between(tx, first, min(first + _HANDOFFS_READ - 1, last)):
            yield ids[handoff.number], index_terms(f"{handoff.scope}\n{handoff.content}")


def threads(tx: Tx, **where: int) -> Iterator[Document]:
    """Only what was said in each. Its quote is a page's words, which may never have been merged."""
    for id, comments in groupby(COMMENTS.rows(tx, **where), key=lambda comment: comment.thread):
        yield passages.id_range(tx)[id], index_terms("\n".join(comment.text for comment in comments))


@contextmanager
def reindexing_thread(tx: Tx, id: int) -> Iterator[None]:
    """Around a change to its comments. No log tells of that, so an index that has been begun is kept up at once."""
    is_begun = passages.progress(tx).commits > 0
    before = list(threads(tx, thread=id)) if is_begun else []
    yield
    if is_begun:
        tx.sql.text_index.remove("threads", before)
        tx.sql.text_index.add("threads", list(threads(tx, thread=id)))
