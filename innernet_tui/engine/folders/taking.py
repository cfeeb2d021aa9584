"""Taking in what git has published: each commit under its own author and date.

A file's change is merged into its page from the last of git's texts that the page took. One that clashes is tried again
with each later commit, as that may settle it. Whatever still clashes at the end waits on the source's branch.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import NamedTuple

from innernet_tui.engine.folders import land
from innernet_tui.engine.folders.bases import FileOrigin
from innernet_tui.engine.folders.decide import Judge
from innernet_tui.engine.folders.decisions import (
    BOTH_CHANGED,
    FILE_REMOVED,
    MOVED_ONTO,
    PAGE_REMOVED,
    UNRELATED,
    Decision,
    merged_text,
    one_for_each_page,
    version_of,
)
from innernet_tui.engine.folders.moves import is_like, with_moves
from innernet_tui.engine.folders.published import UNREAD, PublishedFiles, edits_since, history_of, moved_on, text_of
from innernet_tui.engine.folders.screening import Screening
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import access, chains, commits, contents, git_sources, sent_files
from innernet_tui.engine.store.details import CommitDetails
from innernet_tui.engine.store.git_sources import GIT_COMMITS, GitCommitRow, SourceRow
from innernet_tui.engine.store.records import State, kind_of, slot_of
from innernet_tui.engine.store.sent_files import SENT_FILES, SentRow
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput
from innernet_tui.model.folders import Base, FileOutcome, Sender, SentFile
from innernet_tui.model.git import GitFile, PublishedCommit
from innernet_tui.model.limits import NAME_CHARACTERS
from innernet_tui.text.carrying import as_first_worded, carried, with_known_edits
from innernet_tui.text.labels import short_hash
from innernet_tui.text.names import name_key

_WORDS_OF_ONE_PAGE = 20  # two stubs may well be the same
_MOST_OWN_MOVES = 50
_RECENT_COMMITS = 1000
_LATEST_TIME = 253_402_300_799_000  # the end of the year 9999


class _Clash(NamedTuple):
    commit: PublishedCommit
    decision: Decision


class Taking:
    """One call's work. `to_write` gives the branch to write to, which it may have to start."""

    def __init__(
        self,
        scope: Scope,
        view: View,
        sender: Sender,
        source: SourceRow,
        own: Sequence[SentFile],
        to_write: Callable[[View], View],
    ) -> None:
        self._scope, self._tx, self.view, self._to_write = scope, view.tx, view, to_write
        self._sender, self._source = sender, source
        self._last_by_others = view.tx.commits  # every later commit is this call's own
        self.files = PublishedFiles(view.tx, source)
        self._as_source = Sender(source.id, sender.title, "import")
        self._screening = Screening(view, self._as_source, masks=True)
        self._waiting_paths = [row.path for row in sent_files.with_a_why(view.tx, source.id)]
        self._own = {file.path: file for file in own if file.content is not None}
        gone = [file for file in own if file.content is None and not self.files.version(file.path)]
        self._own_gone = [file.base for file in gone[:_MOST_OWN_MOVES] if file.base]
        self._own_edits = cache(lambda lineage: git_sources.own_edits(view.tx, [lineage]))
        self._clashes: dict[str, _Clash] = {}
        self._mended: list[SentRow] = []
        self._links: list[GitCommitRow] = []
        self._written: dict[str, SentRow] = {}
        purpose = "import" if source.kind == "pages" else source.kind
        number = sent_files.last_number(view.tx) + 1
        self._blank = land.blank_row(source.id, source.branch, purpose, number, scope.author)
        user = name_key(scope.actor.user)
        self._writes_as_others = not user or access.role_in(view.tx.sql, scope.slug, user) == "owner"
        self.outcomes: dict[str, FileOutcome] = {}
        self.commits = 0

    def step(self, commit: PublishedCommit, *, is_history: bool = False) -> None:
        files = self._files_of(commit)
        slots = {slot_of(file.name, file.kind) for file in files}
        slots.update(slot_of(file.base.name, file.kind) for file in files if file.base)
        pages = self.view.get_many(slots)
        parts = [part for file in files for part in _parts_of(file, pages)]
        decisions = [self._decide(commit, file, pages) for file in with_moves(self.view, parts, pages)]
        self._land(commit, one_for_each_page(_with_whole_moves(decisions, files)), is_history=is_history)

    def whole(self, commit: PublishedCommit) -> None:
        """A step that names every file, so that the others are gone."""
        named = {file.path for file in commit.files}
        gone = [row for row in self.files.load_all() if row.path not in named and (row.version or row.waiting)]
        removals = [GitFile(row.path, row.name, kind_of(row.slot)) for row in gone]
        self.step(replace(commit, files=(*commit.files, *removals)))

    def present(self, commit: PublishedCommit, *, adopts: bool) -> None:
        """The first of git's texts. One that its page has had is only old, and one that differs is an import.

        If it `adopts`, the pages are known to have taken account of these texts, whatever they say now.
        """
        named = {file.path for file in commit.files}
        self._write([row._replace(version=None) for row in self.files.load_all() if row.path not in named])
        self._note_unread(commit)
        files = [
            SentFile(file.path, file.name, file.kind, file.content, modified_at=0)
            for file in commit.files
            if file.content is not None
        ]
        decisions = []
        for decision in Judge(self.view, self._as_source, self._scope.author, self.files.waiting, files).decisions():
            is_known = bool(decision.origin.lineage) and decision.result != "refused"
            if adopts and is_known:
                decision = replace(decision, result="stale", text=None, why="")
            decision = self._taking_nothing_out(decision)
            decisions.append(replace(decision, origin=decision.origin._replace(row=None)))
        self._land(commit, decisions)

    def _taking_nothing_out(self, decision: Decision) -> Decision:
        """An earlier import may have brought text that was never committed, so to a sync, git's lack of a line is no
        removal. An import goes by the last import, as it does from any fresh checkout.
        """
        page = decision.origin.page
        if page is None or decision.text is None or self._sender.purpose == "import":
            return decision
        in_page = set(contents.read(self._tx, page.version).splitlines())
        after = set(decision.text.splitlines())
        if after <= in_page:
            return replace(decision, result="stale", text=None)
        return decision if in_page <= after else replace(decision, text=None).waiting(UNRELATED)

    def finish(self, *, keeps_clashes: bool = True) -> None:
        waiting = self.files.waiting
        waiting.withdraw(self._scope, self._mended)
        by_commit: dict[str, list[_Clash]] = {}
        for clash in self._clashes.values() if keeps_clashes else ():
            by_commit.setdefault(clash.commit.sha, []).append(clash)
        for clashes in by_commit.values():
            self._set_waiting(clashes[0].commit, [clash.decision for clash in clashes])
        SENT_FILES.put_unchecked(self._tx, *self._written.values())  # the paths have been screened
        GIT_COMMITS.put(self._tx, *{link[:3]: link for link in self._links}.values())

    def _files_of(self, commit: PublishedCommit) -> list[SentFile]:
        """The commit's files, each from its last base. A removal that clashed comes again: it may be half a move."""
        self.files.load(path for file in commit.files for path in (file.path, file.old_path) if path)
        self._note_unread(commit)
        files = []
        for file in commit.files:
            if file.is_unread or file.is_passed_over:
                continue
            clash = self._clashes.pop(file.old_path or file.path, None)
            old_path = (clash and clash.decision.file.old_path) or file.old_path
            row = self.files.row(old_path or file.path)
            base = self.files.waiting.base_of(row) if row else None
            if file.content is None and old_path and base:  # a move that clashed, and now a removal
                files.append(SentFile(old_path, base.name, file.kind, None, base))
            else:
                files.append(SentFile(file.path, file.name, file.kind, file.content, base, old_path))
        if any(file.base is None for file in files):
            removals = self._removals_that_wait() | {path: clash.decision.file for path, clash in self._clashes.items()}
            named = {path for file in files for path in (file.path, file.old_path)}
            files += [file for path, file in removals.items() if file.content is None and path not in named]
        return files

    def _removals_that_wait(self) -> dict[str, SentFile]:
        """Those from earlier calls."""
        removals = {}
        for path in self._waiting_paths:
            row = self.files.row(path)
            if row and row.waiting is None and self.files.waiting.holds(row):
                removals[path] = SentFile(path, row.name, kind_of(row.slot), None, row.base(row.version))
        return removals

    def _note_unread(self, commit: PublishedCommit) -> None:
        for file in commit.files:
            if file.is_unread:
                blank = land.row_of(self._blank, SentFile(file.path, file.name, file.kind), file.name, 0)
                self._write([(self.files.row(file.path) or blank)._replace(why=UNREAD)])

    def _decide(self, commit: PublishedCommit, file: SentFile, pages: dict[str, State]) -> Decision:
        origin = self._origin(file, pages)
        if self._is_another_pages_now(file, origin, pages):
            file = replace(file, base=None)
            origin = self._origin(file, pages)
        page, base = origin.page, origin.base
        name = page.name if page else file.name
        try:
            file, origin = self._screening.passed(file, origin)
        except InvalidInput as error:
            return Decision(file, origin, "refused", base, name, why=str(error))
        start = Decision(file, origin, "stale", base, name)
        if origin.row and self.files.waiting.is_being_resolved(origin.row):
            return start.waiting(origin.row.why)
        is_peoples_now = base is not None and (page is None or page.name != base.name)
        if self._source.kind == "readme" and is_peoples_now:
            return start
        self._link_if_already_gone(commit, file, origin)
        if file.content is None:
            return self._removal(start)

        decision = self._edit(commit, start, file.content)
        # A file that was moved renames its page, unless the memory has renamed that too.
        old_names = [gone.name for gone in self._own_gone]
        if base:
            old_names = [base.name] if file.old_path else []
        is_to_rename = page is not None and page.name != file.name and page.name in old_names
        if page and is_to_rename and decision.result != "waits":
            text = contents.read(self._tx, page.version) if decision.text is None else decision.text
            return replace(decision, result="modified", name=file.name, text=text)
        return decision

    def _origin(self, file: SentFile, pages: dict[str, State]) -> FileOrigin:
        row, base = self.files.row(file.old_path or file.path), file.base
        slot = slot_of(base.name if base else file.name, file.kind)
        page = pages.get(slot)
        if base and (page is None or page.lineage != base.page):
            page = self.view.find(base.page) or page
        if page is None and base is None:
            page = self._moved_here(file)
        if page:
            return FileOrigin(base, page, page.lineage, row)
        return FileOrigin(base, None, base.page if base else self.view.last_lineage(slot) or 0, row)

    def _moved_here(self, file: SentFile) -> State | None:
        """The page of a file that was sent under another name, and moved before git first published it."""
        if file.content is None:
            return None
        for gone in self._own_gone:
            if contents.holds(self._tx, gone.version) and is_like(contents.read(self._tx, gone.version), file.content):
                page = self.view.find(gone.page)
                if page and not self.files.paths_of(page.lineage):
                    return page
        # Or someone has renamed the page too. Then only the very text that it has had tells that it is the same.
        version = version_of(file.content)
        if (
            self._source.kind == "pages"
            and contents.holds(self._tx, version)
            and len(file.content.split()) >= _WORDS_OF_ONE_PAGE
        ):
            for page in self._unpublished_pages:
                has_had_it = any(revision.version == version for revision in self.view.revisions(page.lineage))
                if has_had_it and not self.files.paths_of(page.lineage):
                    return self.view.find(page.lineage)
        return None

    @cached_property
    def _unpublished_pages(self) -> list[State]:
        published = {row.page for row in sent_files.of_folder(self._tx, self._source.id)}
        return [page for page in self.view.listed() if page.lineage not in published][:_MOST_OWN_MOVES]

    def _is_another_pages_now(self, file: SentFile, origin: FileOrigin, pages: dict[str, State]) -> bool:
        """The memory has renamed `plans` to `pricing`, and a new `plans` is begun. To git, `plans.md` is rewritten."""
        occupant = pages.get(slot_of(file.name, file.kind))
        if file.content is None or file.old_path or origin.base is None or origin.page is None:
            return False
        if self._source.kind == "readme" or (occupant and occupant.lineage == origin.base.page):
            return False
        has_a_file_of_its_name = origin.page.slot in pages or len(self.files.paths_of(origin.lineage)) > 1
        if origin.page.lineage == origin.base.page and has_a_file_of_its_name:
            return origin.base.version != version_of(file.content)
        return not is_like(contents.read(self._tx, origin.base.version), file.content)

    def _link_if_already_gone(self, commit: PublishedCommit, file: SentFile, origin: FileOrigin) -> None:
        """git removes or renames a file, and the memory has done so to its page. That commit gains git's."""
        base, page = origin.base, origin.page
        if not commit.sha or base is None:
            return
        is_removed = file.content is None and page is None
        is_renamed = file.old_path is not None and page is not None and page.name == file.name != base.name
        if not (is_removed or is_renamed):
            return
        for edit in reversed(edits_since(self.view, base.page, origin.row.point if origin.row else 0)):
            # A rename that also changed the text has come back only if that text has, which `_edit` finds out.
            keeps_text = edit.before is not None and edit.before.version == edit.after.version
            if edit.after.version is None or keeps_text:
                if edit.details.get("folder") != self._source.id:
                    self._links.append(GitCommitRow(commit.sha, edit.commit.serial, base.page, commit.message, 0))
                return

    def _removal(self, start: Decision) -> Decision:
        base, page = start.origin.base, start.origin.page
        if base is None or page is None:
            return replace(start, result="unchanged", base=None)
        if page.version == base.version and page.slot == slot_of(base.name, start.file.kind):
            return replace(start, result="removed")
        if set(self.files.paths_of(page.lineage)) - {start.file.path}:
            return replace(start, result="unchanged", base=None)
        return start.waiting(FILE_REMOVED)

    def _edit(self, commit: PublishedCommit, start: Decision, text: str) -> Decision:
        origin, file = start.origin, start.file
        was = text_of(self._tx, origin.base.version) if origin.base else None
        if was == text:
            return start
        base, serials = self._with_known_edits(start, was, text)
        if was is None and base is not None and origin.page is None:
            start = self._as_renamed(start)
            base = base if start.origin.lineage else None
        page = text_of(self._tx, start.origin.page.version) if start.origin.page else None

        if text in (base, page):
            decision = start
        elif page is None:
            decision = replace(start, result="added", text=text) if base is None else start.waiting(PAGE_REMOVED)
        elif base is None:
            decision = start.waiting(UNRELATED)
        else:
            merged = merged_text(file, page, base, text)
            is_in_place = slot_of(start.name, file.kind) == slot_of(file.name, file.kind)
            if merged is None and is_in_place and (replaced := self._with_replaced_edits(file, was)) is not None:
                merged = merged_text(file, page, replaced, text)
            if merged is None:
                return start.waiting(BOTH_CHANGED)
            decision = start if merged == page else replace(start, result="modified", text=merged)
        if commit.sha and decision.result != "waits":
            lineage = start.origin.lineage
            self._links += [GitCommitRow(commit.sha, serial, lineage, commit.message, 0) for serial in serials]
        return decision

    def _with_known_edits(self, start: Decision, was: str | None, text: str) -> tuple[str | None, list[int]]:
        """git's last text with what the page has held since, and the commits that wrote that."""
        lineage, row = start.origin.lineage, start.origin.row
        is_new_to_the_page = was is None and start.origin.page is not None
        since = row.point if row and not is_new_to_the_page else 0
        edits = edits_since(self.view, lineage, since) if since < self._last_by_others else []
        of_the_memory = [edit for edit in edits if edit.details.get("folder") != self._source.id]
        if not of_the_memory:
            return was, []
        if start.file.kind == "node":  # JSON's lines say little by themselves
            same = [edit.commit.serial for edit in of_the_memory if edit.after.version == version_of(text)]
            return (text if same else was), same[-1:]
        history = history_of(self._tx, edits, lineage, self._source.id)
        if is_new_to_the_page:  # it may have had another file, whose lines git need not bring again
            history = [edit._replace(teaches=True) for edit in history]
        made = git_sources.commits_of_serials(self._tx, [edit.commit.serial for edit in of_the_memory])
        offered = {link.serial for link in made if link.is_made}
        went_to_git = [past for past, edit in zip(history, edits, strict=True) if edit.commit.serial in offered]
        known = with_known_edits(was or "", as_first_worded(was or "", text, went_to_git), history)
        if not known.edits and was is None:
            return None, []
        return known.base, [edits[place].commit.serial for place in known.edits if edits[place] in of_the_memory]

    def _as_renamed(self, start: Decision) -> Decision:
        """A new file whose text a page had under that name is that page's file, unless the page has one."""
        origin = start.origin
        if set(self.files.paths_of(origin.lineage)) - {start.file.path}:
            return replace(start, origin=origin._replace(lineage=0))
        page = self.view.find(origin.lineage)
        return replace(start, origin=origin._replace(page=page), name=page.name if page else start.name)

    def _with_replaced_edits(self, file: SentFile, was: str | None) -> str | None:
        """git's last text with the caller's own edits, if the caller's file now has none.

        Say the user typed $13 and synced, then made it $14 and pushed. To git that is $12 to $14, and the page has $13.
        """
        own = self._own.get(file.path)
        row = git_sources.checkout_files(self._tx, self._sender.folder, [file.path]).get(file.path)
        if own is None or own.git is None or own.git.stashed or not own.git.is_as_published:
            return None
        if row is None or row.own is None:
            return None
        return carried(text_of(self._tx, row.published) or "", contents.read(self._tx, row.own), onto=was or "")

    def _land(self, commit: PublishedCommit, decisions: list[Decision], *, is_history: bool = False) -> None:
        if any(decision.lands for decision in decisions):
            self.view = self._to_write(self.view)
        before, details = self.view, CommitDetails(folder=self._source.id)
        if is_history:
            details["is_history"] = True
        message = self._message_for(commit, decisions)
        self.view, pages = land.commit(self._as_author(commit), before, decisions, message, details)
        if self.view is not before:
            self.commits += 1
            self._link(commit, self.view.upto)

        self._mended += land.withdrawn(self.files.waiting, decisions)
        for decision in decisions:
            file = decision.file
            if file.old_path:
                self.outcomes.pop(file.old_path, None)
                self._clashes.pop(file.old_path, None)
            if decision.result == "waits":
                self._clashes.setdefault(file.path, _Clash(commit, decision))
                continue
            self._clashes.pop(file.path, None)
            if decision.lands or decision.result == "refused":
                self.outcomes[file.path] = land.outcome_of(self.view, decision)
            elif file.path in self.outcomes and self.outcomes[file.path].result == "refused":
                del self.outcomes[file.path]
            if decision.result != "refused":
                self._write(self._rows_after(decision, pages.get(file.path)))

    def _message_for(self, commit: PublishedCommit, decisions: list[Decision]) -> str:
        """A commit is logged once, also if some of its files land late, or a force-push dropped it for a while."""
        is_late = any(decision.origin.row and decision.origin.row.why for decision in decisions)
        may_be_logged = commit.sha and (is_late or self._source.dropped) and self._source.kind == "pages"
        if may_be_logged and (commit.created_at, commit.message) in self._logged:
            return f"Take in more of git's commit {short_hash(commit.sha)}"
        return commit.message or land.message_for(self._sender, decisions)

    @cached_property
    def _logged(self) -> set[tuple[int, str]]:
        chain = self.view.chain
        return {
            (one.created_at, one.message) for one in commits.along(self._tx, chain.id, chain.length, _RECENT_COMMITS)
        }

    def _rows_after(self, decision: Decision, landed: State | None) -> list[SentRow]:
        file, origin = decision.file, decision.origin
        page = landed or (None if decision.result == "removed" else origin.page)
        row = land.row_of(self._blank, file, file.name, page.lineage if page else origin.lineage)
        if landed and decision.text == file.content:
            row = row._replace(version=landed.version)
        elif file.content is not None:
            row = row._replace(version=contents.add(self._tx, file.content, page.version if page else None))

        if row.version == (page.version if page else None) and not self._has_edits_to_come(row, file):
            point = self.view.upto
        elif origin.row:
            point = origin.row.point
        else:
            point = decision.base.point if decision.base else 0
        row = row._replace(point=point)
        if file.old_path and origin.row:
            return [row._replace(path=file.old_path, slot=origin.row.slot, name=origin.row.name, version=None), row]
        return [row]

    def _has_edits_to_come(self, row: SentRow, file: SentFile) -> bool:
        """A checkout may yet push text that the page has had and lost. Then the page's past must still be known."""
        for edited in self._own_edits(row.page):
            own, published = text_of(self._tx, edited.own), text_of(self._tx, edited.published)
            if moved_on(own, published, file.content) != file.content:
                return True
        return False

    def _set_waiting(self, commit: PublishedCommit, decisions: list[Decision]) -> None:
        waiting, head = self.files.waiting, self._tx.commits
        message = commit.message if commit.sha else ""
        waiting.place(self._as_author(commit), self.view, land.clashes(waiting, decisions), message)
        if waiting.branch and self._tx.commits > head and (branch := chains.named(self._tx, waiting.branch)):
            self._link(commit, branch.head)
        for decision in decisions:
            file, base, earlier = decision.file, decision.base, decision.origin.row
            row = land.row_of(self._blank, file, file.name, decision.origin.lineage)
            if base:
                row = row._replace(name=base.name, version=base.version, point=base.point)
            row = land.with_waiting(row, waiting, decision)
            if file.old_path and earlier:
                self._write([earlier._replace(version=None, waits_on=None, waiting=None, why="")])
            self._write([row])
            self.outcomes[file.path] = land.outcome_of(self.view, decision)

    def _write(self, rows: Sequence[SentRow]) -> None:
        for row in rows:
            stored = self.files.row(row.path)
            if stored is None or stored._replace(number=0, sender="") != row._replace(number=0, sender=""):
                self._written[row.path] = row._replace(number=self._blank.number)
                self.files.note([row])

    def _link(self, commit: PublishedCommit, serial: int) -> None:
        if commit.sha:
            self._links.append(GitCommitRow(commit.sha, serial, 0, "", 0))

    def _as_author(self, commit: PublishedCommit) -> Scope:
        scope = self._scope
        if not commit.sha:
            return scope
        author = commit.author
        if not self._writes_as_others and name_key(author) != name_key(scope.author):
            via = f", via {scope.author}"
            author = f"{author[: max(NAME_CHARACTERS - len(via), 1)]}{via}"[:NAME_CHARACTERS]
        clock = partial(min, max(commit.created_at, 0), _LATEST_TIME)
        return scope._replace(actor=scope.actor._replace(author=author), clock=clock)


def _with_whole_moves(decisions: list[Decision], files: list[SentFile]) -> list[Decision]:
    """If a moved file's text has to wait, so does the removal of its old page, or trunk would have it nowhere."""
    waiting = {decision.file.path for decision in decisions if decision.result == "waits"}
    held = {file.old_path for file in files if file.path in waiting}
    return [one.waiting(MOVED_ONTO) if one.result == "removed" and one.file.path in held else one for one in decisions]


def _parts_of(file: SentFile, pages: dict[str, State]) -> list[SentFile]:
    """A move onto another page that the memory has is a removal, and a new file for that page."""
    base: Base | None = file.base
    occupant = pages.get(slot_of(file.name, file.kind))
    if file.old_path is None:
        return [file]
    if base is None:
        return [replace(file, old_path=None)]
    if occupant is None or occupant.lineage == base.page:
        return [file]
    return [SentFile(file.old_path, base.name, file.kind, None, base), replace(file, base=None, old_path=None)]
