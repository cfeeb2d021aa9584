"""How a page stands to git: the text that git has published for it, and what the memory has done to it since."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from innernet_tui.engine.branches import waiting_branch
from innernet_tui.engine.branches.waiting_branch import Owner
from innernet_tui.engine.folders.waiting import Waiting
from innernet_tui.engine.store import commits, contents, sent_files
from innernet_tui.engine.store.commits import CommitRow
from innernet_tui.engine.store.details import CommitDetails, details_from
from innernet_tui.engine.store.git_sources import SOURCES, CheckoutRow, SourceRow
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.sent_files import SentRow
from innernet_tui.engine.store.views import Revision, View
from innernet_tui.errors import NotFound
from innernet_tui.model.folders import Sender
from innernet_tui.text.carrying import PastEdit, carried
from innernet_tui.text.names import slugify

UNREAD = "no clone has had its newest text"

_MOST_REVISIONS = 200  # a page that has differed from git for longer has had its edits published, or never will


class PageEdit(NamedTuple):
    """`before` is None for a page's first commit."""

    commit: CommitRow
    details: CommitDetails
    before: Revision | None
    after: Revision


class PublishedFiles:
    """A source's files as of its tip. Each is a row of `sent_files`, whose `point` is when it equalled its page."""

    def __init__(self, tx: Tx, source: SourceRow) -> None:
        self._tx, self.source = tx, source
        self._rows: dict[str, SentRow | None] = {}
        owner = _owner_of(source)
        branch = waiting_branch.find(tx, owner) or waiting_branch.find(tx, owner, "parked")
        sender = Sender(source.id, f"git's {source.git_branch}", "import", waits_on=branch.name if branch else None)
        self.waiting = Waiting(tx, sender, owner)

    def load(self, paths: Iterable[str]) -> None:
        """Read many rows at once, to spare a query for each."""
        unknown = [path for path in paths if path not in self._rows]
        self._rows.update(dict.fromkeys(unknown))
        self.note(sent_files.of_paths(self._tx, self.source.id, unknown))

    def load_all(self) -> list[SentRow]:
        rows = sent_files.of_folder(self._tx, self.source.id)
        self.note(rows)
        return rows

    def note(self, rows: Iterable[SentRow]) -> None:
        self._rows.update({row.path: row for row in rows})

    def row(self, path: str) -> SentRow | None:
        if path not in self._rows:
            self.load([path])
        return self._rows[path]

    def version(self, path: str) -> str | None:
        """The last of git's texts that the page has taken account of."""
        row = self.row(path)
        base = self.waiting.base_of(row) if row else None
        return base.version if base else None

    def paths_of(self, lineage: int) -> list[str]:
        """git's files for a page. Nearly always there is one, or none."""
        self.load(row.path for row in sent_files.of_pages(self._tx, [lineage]) if row.folder == self.source.id)
        return [path for path, row in self._rows.items() if row and row.page == lineage and row.version]

    def text_now(self, path: str, lineage: int) -> str | None:
        """The text of a file that git once had at this path, wherever it has moved it since."""
        paths = [path] if self.version(path) else self.paths_of(lineage)
        return text_of(self._tx, self.version(paths[0])) if paths else None

    def is_unsettled(self, row: SentRow) -> bool:
        return row.why == UNREAD or self.waiting.holds(row)

    def unpublished(self, row: CheckoutRow) -> tuple[str | None, str | None]:
        """A checkout's file as git has published it by now, and that with those of its own edits that git lacks."""
        tip = text_of(self._tx, self.version(row.path))
        if tip is None and row.published and row.own:
            tip = self.text_now(row.path, row.page)
        return tip, moved_on(text_of(self._tx, row.own), text_of(self._tx, row.published), tip)


def source_named(tx: Tx, id: str) -> SourceRow:
    for source in SOURCES.rows(tx, id=id):
        return source
    raise NotFound("The memory follows no such git branch. Run `innernet-tui sync` again.")


def text_of(tx: Tx, version: str | None) -> str | None:
    return contents.read(tx, version) if version else None


def moved_on(text: str | None, was: str | None, now: str | None) -> str | None:
    """A text that builds on git's text `was`, as it builds on git's text `now`. None is a file that does not exist."""
    if text == was:
        return now
    if was == now or text is None or now is None:
        return text
    return carried(was or "", now, onto=text, insists=True)


def edits_since(view: View, lineage: int, since: int) -> list[PageEdit]:
    """Oldest first."""
    if not lineage or next(view.revisions(lineage, batch=1, since=since), None) is None:
        return []
    revisions: list[Revision | None] = []
    for revision in islice(view.revisions(lineage, batch=20), _MOST_REVISIONS):
        revisions.insert(0, revision)
        if revision.serial <= since:
            break
    else:
        if len(revisions) < _MOST_REVISIONS:
            revisions.insert(0, None)
    written = [revision for revision in revisions[1:] if revision]
    rows = commits.with_serials(view.tx, [revision.serial for revision in written])
    return [
        PageEdit(commit, details_from(commit.details), before, after)
        for commit, before, after in zip(rows, revisions, written, strict=False)
    ]


def history_of(tx: Tx, edits: Sequence[PageEdit], lineage: int, source: str, folder: str = "") -> list[PastEdit]:
    """The edits as `with_known_edits` reads them, for text that comes from a source or from its checkout `folder`.

    What git itself took out, git may bring again. So too if git took it out of a checkout, as when the user commits
    it on another branch that is merged later. And what a checkout took out, that checkout may type again.
    """
    history = []
    for edit in edits:
        sender = edit.details.get("folder")
        forgets = sender in (source, folder) or lineage in edit.details.get("put_back", ())
        before = text_of(tx, edit.before.version) if edit.before else None
        history.append(PastEdit(before or "", text_of(tx, edit.after.version) or "", sender != source, forgets))
    return history


def _owner_of(source: SourceRow) -> Owner:
    if source.kind == "readme":
        summary = "The README changed lines that people had edited in `overview`."
        return Owner("readme", "readme", summary, released_summary=summary)
    name = slugify(f"git {source.git_branch[:60]}")
    return Owner(f"git {source.id}", name, f"Changes on git's {source.git_branch} that clash with the memory's")
