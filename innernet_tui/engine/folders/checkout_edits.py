"""The edits of a git checkout: only what git does not explain.

A checkout's file is made of three layers, and the memory keeps a text for each:

    published   Deploy on Monday.                           git's published commits
    own         Deploy on Monday. Call Ana.                 and the edits that this checkout has sent
    base        Deploy on Monday. Call Ana. Never restart.  and what it received from the memory

A pull moves all three on, so it is no edit. If git then puts the file back, as `git restore` does, "Call Ana." leaves
the page, because it was this checkout's to take back. "Never restart." stays, and the file is merely behind.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from typing_extensions import override

from innernet_tui.engine.folders.bases import FileOrigin
from innernet_tui.engine.folders.decide import Judge
from innernet_tui.engine.folders.decisions import (
    FILE_REMOVED,
    FROM_A_GIT_BRANCH,
    PAGE_REMOVED,
    Decision,
    version_of,
)
from innernet_tui.engine.folders.moves import is_like
from innernet_tui.engine.folders.published import (
    PublishedFiles,
    edits_since,
    history_of,
    moved_on,
    source_named,
    text_of,
)
from innernet_tui.engine.folders.waiting import Waiting
from innernet_tui.engine.store import contents, git_sources
from innernet_tui.engine.store.git_sources import CHECKOUT_FILES, CheckoutRow
from innernet_tui.engine.store.records import slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput
from innernet_tui.model.folders import Base, FileOutcome, InGit, Sender, SentFile
from innernet_tui.text.carrying import carried, with_known_edits, without_undone
from innernet_tui.text.names import name_key


class _Layers(NamedTuple):
    """None is a file that does not exist."""

    published: str | None
    own: str | None


class CheckoutJudge(Judge):
    def __init__(self, view: View, sender: Sender, author: str, waiting: Waiting, files: Sequence[SentFile]) -> None:
        super().__init__(view, sender, author, waiting, files)
        paths = [path for file in files for path in (file.path, file.old_path) if path]
        self._tip = PublishedFiles(self._tx, source_named(self._tx, sender.source))
        self._tip.load(paths)
        self._rows = git_sources.checkout_files(self._tx, sender.folder, paths)
        self._published = {file.path: self._published_text(file) for file in files}
        self._present = {file.path for file in files if file.content is not None}
        self._files = [self._with_gits_base(file) for file in files]
        self._next: dict[str, dict[str, _Layers]] = {}  # by the path that was judged: the layers at each path
        self._gits_pages: dict[str, int] = {}  # by path, where git's file is of another page than the folder's file
        self.put_back: list[int] = []  # the lineages of the pages that lose text because git put a file back

    def remember(self, outcomes: Sequence[FileOutcome], decisions: Sequence[Decision]) -> set[str]:
        """Keep each file's layers, and return the paths where they have changed."""
        changed = set()
        for outcome, decision in zip(outcomes, decisions, strict=True):
            if outcome.result == "refused":
                continue
            lineage = outcome.base.page if outcome.base else decision.origin.lineage
            like = decision.origin.page.version if decision.origin.page else None
            for path, layers in self._next.get(outcome.path, {}).items():
                published, own = (None if text is None else version_of(text) for text in layers)
                row = CheckoutRow(self._sender.folder, path, self._gits_pages.get(path, lineage), published, own)
                is_empty = published is None and own is None
                if row == self._rows.get(path) or (is_empty and path not in self._rows):
                    continue
                changed.add(outcome.path)
                for text in {*layers} - {None}:
                    contents.add(self._tx, text or "", like)
                if is_empty:
                    CHECKOUT_FILES.remove(self._tx, folder=row.folder, path=path)
                else:
                    CHECKOUT_FILES.put_unchecked(self._tx, row)
        return changed

    def _published_text(self, file: SentFile) -> str | None:
        if file.git is None:
            return None
        text = file.content if file.git.is_as_published else file.git.published
        row = self._rows.get(file.path)
        earlier = (self._tip.version(file.path), row.published if row else None)
        try:
            return None if text is None else self._screening.masked(replace(file, content=text), earlier)
        except InvalidInput:
            return None

    @override
    def _decide(self, file: SentFile) -> Decision:
        """A file that is just as git has published it sends nothing, so nothing in it is the user's to mend."""
        decision = super()._decide(file)
        if file.git and file.git.is_as_published:
            return (
                replace(decision, result="unchanged", base=None, why="") if decision.result == "refused" else decision
            )
        # The page does not have this file's text yet, so it must not take the file's new name and then overwrite it.
        was_at = self._tip.row(file.old_path) if file.old_path else None
        if was_at and self._tip.is_unsettled(was_at):
            why = f"{file.path} was {was_at.path}, whose change in git has not come in. Settle that, and sync again."
            return replace(decision, result="refused", base=None, text=None, why=why)
        return decision

    @override
    def _origin(self, file: SentFile) -> FileOrigin:
        """A file that git has brought or changed belongs to the page that git's file does."""
        origin, published = super()._origin(file), self._published[file.path]
        if published is None:
            return self._new_under_an_old_name(file, origin) or origin
        row, at_tip = self._rows.get(file.path), self._tip.row(file.path)
        lineage = at_tip.page if at_tip and at_tip.page else origin.lineage
        if row and row.published == version_of(published):
            lineage = row.page  # git has not changed it, so the tip may be ahead of this clone
        page = origin.page
        if page is None or page.lineage != lineage:
            page = self._view.find(lineage) or self._bases.pages.get(slot_of(file.name, file.kind))
        if page:
            lineage = page.lineage

        # Say the memory has renamed `plans`, and this folder has followed. A new `plans.md` is not git's, reworded.
        is_elsewhere = origin.base is None and page is not None and page.slot != slot_of(file.name, file.kind)
        is_in_doubt = is_elsewhere or lineage != origin.lineage
        if is_in_doubt and _is_another_file(file, origin, published):
            self._gits_pages[file.path] = lineage
            return origin
        base = origin.base
        if base and base.page != lineage:
            base = None
        elif base and row is None and file.old_path:
            base = base._replace(name=file.name)  # git moved it, so the page is not this checkout's to rename
        return origin._replace(base=base, page=page, lineage=lineage)

    def _new_under_an_old_name(self, file: SentFile, origin: FileOrigin) -> FileOrigin | None:
        """git has moved the file that was here, and its page has gone with it."""
        row = self._rows.get(file.path)
        if file.content is None or file.old_path or row is None or row.published is None:
            return None
        # A disk that ignores letter case may keep `Work/one.md` for git's `work/one.md`. That is the same file.
        elsewhere = [path for path in self._tip.paths_of(origin.lineage) if name_key(path) != name_key(file.path)]
        if not any(self._published.get(path) and path in self._present for path in elsewhere):
            return None
        del self._rows[file.path]
        page = self._bases.pages.get(slot_of(file.name, file.kind))
        return FileOrigin(None, page, page.lineage if page else 0)

    def _with_gits_base(self, file: SentFile) -> SentFile:
        """A file that a pull brought may be moved before any sync has seen it. Only with a base is that a move."""
        published, at_tip = self._published[file.path], self._tip.row(file.path)
        if file.content is not None or file.base or file.path in self._rows or published is None or at_tip is None:
            return file
        return replace(file, base=Base(file.name, version_of(published), at_tip.page, 0, 0, self._view.chain.name))

    @override
    def _compared(self, start: Decision) -> Decision:
        file, git = start.file, start.file.git or InGit()
        layers, base, has_moved_on = self._layers_now(start)
        page = text_of(self._tx, start.origin.page.version) if start.origin.page else None
        is_gits_doing = git.is_gits_doing or has_moved_on or _was_put_back_and_edited(file, layers, base)

        own, kept_page = layers.own, page
        if is_gits_doing:
            own = _own_after_git(layers, file.content, git.stashed)
            # A file that was moved here has git's text in it, which `git clean` must not take off the page.
            is_cleaned_move = own is None and layers.own is not None and self._tip.paths_of(start.origin.lineage)
            # A file that has followed its page to a new name took the checkout's edits with it.
            has_moved_away = start.origin.base is None and layers.own is not None
            if not (is_cleaned_move or has_moved_away):
                kept_page = self._without_withdrawn(start, page, layers, own)
            base = self._base_after_git(start, layers.published, base)
            if kept_page != page:
                self.put_back.append(start.origin.lineage)
        start = self._starting_from(start, base)

        # An editor may have saved over what a pull has just brought.
        before = file.before if has_moved_on or not is_gits_doing else None
        if git.other_branch and file.content not in (base, kept_page):
            decision = start.waiting(f"{FROM_A_GIT_BRANCH} {git.other_branch}")
        else:
            decision = self._own_edit(start, kept_page, base, before)
        own = _own_after_sending(own, base, kept_page, decision)

        published = self._published[file.path]
        self._next[file.path] = {file.path: _Layers(published, published if file.path in self._gits_pages else own)}
        if file.old_path:
            self._next[file.path][file.old_path] = _Layers(self._published.get(file.old_path), None)
        if decision.lands or kept_page == page:
            return decision
        if kept_page is None:
            return replace(decision, result="removed")
        result = decision.result if decision.result == "waits" else "modified" if page else "added"
        return replace(decision, result=result, text=kept_page)

    def _layers_now(self, start: Decision) -> tuple[_Layers, str | None, bool]:
        """The file's layers and base after what git has published since, and whether there was any."""
        file, recorded = start.file, start.origin.base
        base = None
        if recorded and contents.holds(self._tx, recorded.version):
            base = contents.read(self._tx, recorded.version)
        if file.path in self._gits_pages:
            return _Layers(None, None), base, False
        row, was_at = self._rows.get(file.path), self._rows.get(file.old_path or file.path)
        published = self._published[file.path]
        if published is None and file.old_path:
            published, row = self._published.get(file.old_path), was_at
        row = row or was_at

        was = text_of(self._tx, row.published) if row else published
        own = text_of(self._tx, was_at.own) if was_at else was
        was_removed_here = was_at is not None and own is None
        if base is None and not was_removed_here:
            base = was
        layers = _Layers(published, moved_on(own, was, published))
        return layers, moved_on(base, was, published), was != published

    def _without_withdrawn(self, start: Decision, page: str | None, layers: _Layers, own: str | None) -> str | None:
        """The page, less the checkout's own edits that git took out of the file. Those that are published stay."""
        if own == layers.own:
            return page
        file = start.file
        tip = text_of(self._tx, self._tip.version(file.path))
        if tip is None and layers.published is not None:
            # git has since moved or removed the file, and that is not this checkout's to do to the page.
            tip = self._tip.text_now(file.path, start.origin.lineage) or layers.published
        had, has = moved_on(layers.own, layers.published, tip), moved_on(own, layers.published, tip)
        if page == had:
            return has
        if page is None or had is None or has is None or file.kind == "node":
            return page
        return carried(had, has, onto=page)

    def _base_after_git(self, start: Decision, published: str | None, base: str | None) -> str | None:
        """Text that git took out of the file was not removed by anyone, and text that it put in may be no news."""
        text, lineage = start.file.content, start.origin.lineage
        if text == published:
            return text
        if text is None or start.file.kind == "node":
            return base
        kept = without_undone(published or "", base, text) if base is not None else published
        at_tip = self._tip.row(start.file.path)
        edits = edits_since(self._view, lineage, at_tip.point if at_tip else 0)
        history = history_of(self._tx, edits, lineage, self._sender.source, self._sender.folder)
        known = with_known_edits(kept or "", text, history)
        return known.base if known.edits else kept

    def _starting_from(self, start: Decision, text: str | None) -> Decision:
        if text is None:
            return replace(start, base=None, origin=start.origin._replace(base=None))
        base = start.base or Base(start.file.name, "", start.origin.lineage, 0, 0, self._view.chain.name)
        start = replace(start, base=base).from_text(text)
        return replace(start, origin=start.origin._replace(base=start.base))

    def _own_edit(self, start: Decision, page: str | None, base: str | None, before: Base | None) -> Decision:
        text = start.file.content
        if text is None:
            if base is None or page is None:
                return replace(start, base=None)
            return self._removal(start) if page == base else start.waiting(FILE_REMOVED)
        if text == page:
            return replace(start, base=self._agreed(start, version_of(text), self._view.upto), base_text=text)
        if text == base:
            return replace(start, result="stale")
        if base is None:
            return self._edit(start, text)
        if page is None:
            return start.waiting(PAGE_REMOVED)
        return self._onto_page(start, page, base, before)


def _is_another_file(file: SentFile, origin: FileOrigin, published: str) -> bool:
    if file.content is None:
        return origin.base is not None
    return file.content != published and not is_like(published, file.content)


def _was_put_back_and_edited(file: SentFile, layers: _Layers, base: str | None) -> bool:
    """After `git restore` or `git clean` and a new edit, git shows no sign. But all that was uncommitted has gone."""
    if file.before or file.content is None or base is None or base == layers.own:
        return False
    published = layers.published or ""
    return without_undone(published, base, file.content) == published


def _own_after_git(layers: _Layers, text: str | None, stashed: Sequence[str | None]) -> str | None:
    """The checkout's own edits that the file still has, or that a stash does."""
    published, own = layers
    has_turned_up_empty = text is not None and text != published and not text.strip()
    if own == published or has_turned_up_empty or (text is None and published is not None):
        return own
    if own is None or text is None:
        # A file that the checkout had removed is back, or one that it had added is gone.
        return own if stashed else published
    kept = without_undone(published or "", own, text)
    for copy in stashed:
        if copy is not None:
            kept = carried(published or "", without_undone(published or "", own, copy), onto=kept)
    return kept


def _own_after_sending(own: str | None, base: str | None, page: str | None, decision: Decision) -> str | None:
    """Only what really changed the page is the checkout's own. The rest of its edit was there already."""
    if decision.result == "removed":
        return None
    if decision.text is None:
        return own
    if page is None or (own == base and decision.result != "waits"):
        return decision.file.content
    if own is None:
        return None  # it edited a file that it had received, and git knows of neither
    return carried(page, decision.text, onto=own)
