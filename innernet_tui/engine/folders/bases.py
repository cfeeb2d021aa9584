"""Finding the text that a file came from, and the page that it belongs to."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from innernet_tui.engine.folders.waiting import Waiting
from innernet_tui.engine.store import chains, commits, contents, sent_files
from innernet_tui.engine.store.pending_view import PendingView
from innernet_tui.engine.store.records import State, kind_of, slot_of
from innernet_tui.engine.store.sent_files import SentRow
from innernet_tui.engine.store.views import View
from innernet_tui.model.folders import Base, RememberedFile, Sender, SentFile
from innernet_tui.model.pages import TRUNK


class FileOrigin(NamedTuple):
    """`page` is None if there is none now, and `lineage` is then that of the last one, or 0.

    `row` is the memory's record of the file, if the base is from there. `is_own` if the folder's record gave it.
    """

    base: Base | None
    page: State | None
    lineage: int
    row: SentRow | None = None
    is_own: bool = False
    is_guess: bool = False


class EarlierVersion(NamedTuple):
    """A text that a page had, from commit `written` until the time `replaced_at`."""

    written: int
    replaced_at: int


class Bases:
    """In order of trust: the folder's own record, the last import's, and for a page from before either was kept, the
    last commit that reads as an import.
    """

    def __init__(self, view: View, sender: Sender, waiting: Waiting, files: Sequence[SentFile]) -> None:
        self._view, self._tx, self._waiting = view, view.tx, waiting
        slots = {slot_of(file.name, file.kind) for file in files}
        slots.update(slot_of(file.base.name, file.kind) for file in files if file.base)
        self.pages = view.get_many(slots)
        waited = {file.path for file in files if file.waits}
        self._own_rows = {row.path: row for row in sent_files.of_paths(self._tx, sender.folder, waited)}

        # To a folder that already syncs, a file with no record is new, whatever was once imported under its name.
        # And a checkout's files come from git.
        already_syncs = sender.purpose == "sync" and not sender.is_new
        self._asks_imports = not (already_syncs or sender.source)
        self._by_slot: dict[str, SentRow] = {}
        self._by_page: dict[int, SentRow] = {}
        if self._asks_imports:
            unknown = [slot_of(file.name, file.kind) for file in files if file.base is None]
            lineages = [self.pages[slot].lineage for slot in unknown if slot in self.pages]
            self._by_slot = {row.slot: row for row in last_imports(view, sent_files.of_slots(self._tx, unknown))}
            self._by_page = {row.page: row for row in last_imports(view, sent_files.of_pages(self._tx, lineages))}

    def origin(self, file: SentFile) -> FileOrigin:
        slot = slot_of(file.name, file.kind)
        there = self.pages.get(slot)
        row = self._own_rows.get(file.old_path or file.path)
        is_own = row is not None or file.base is not None
        if not is_own:
            row = self._last_import(slot)

        is_guess = self._asks_imports and row is None and file.base is None
        if row:
            base = self._waiting.base_of(row)
        elif is_guess:
            base = self._old_import(self._lineage_in(slot))
        else:
            base = file.base
        if base:
            base = self._on_this_branch(base)
        if base is None:
            return FileOrigin(None, there, self._lineage_in(slot), row)
        page = self._page_of(base, file)
        return FileOrigin(base, page, page.lineage if page else base.page, row, is_own, is_guess)

    def earlier(self, lineage: int, version: str) -> EarlierVersion | None:
        """The last time that the page had this text."""
        if not contents.holds(self._tx, version):
            return None
        replaced = self._view.upto
        for revision in self._view.revisions(lineage):
            if revision.version == version:
                replacement = commits.with_serial(self._tx, replaced)
                return EarlierVersion(revision.serial, replacement.created_at)
            replaced = revision.serial
        return None

    def _last_import(self, slot: str) -> SentRow | None:
        row, there = self._by_slot.get(slot), self.pages.get(slot)
        if there is None or (row and row.version):
            return row
        # A page that was renamed since its last import has its row under another name.
        return self._by_page.get(there.lineage, row)

    def _old_import(self, lineage: int) -> Base | None:
        return self._old_imports.get(lineage) if lineage else None  # a new page spares the search

    def _lineage_in(self, slot: str) -> int:
        """That of the page which is, or last was, in the slot. 0 if there has been none."""
        there = self.pages.get(slot)
        if there:
            return there.lineage
        return self._view.last_lineage(slot) or 0

    def _page_of(self, base: Base, file: SentFile) -> State | None:
        """The page follows its renames. If it was removed, another may have taken its name."""
        slot = slot_of(base.name, file.kind)
        there = self.pages.get(slot) or self._view.get(slot)
        if there and there.lineage == base.page:
            return there
        renamed = self._view.find(base.page)
        if renamed and kind_of(renamed.slot) == file.kind:
            return renamed
        return there

    def _on_this_branch(self, base: Base) -> Base | None:
        """What a file has from another branch that is not merged is new here, so its base is trunk's from before."""
        if base.branch in (TRUNK, self._view.chain.name):
            return base
        other = chains.named(self._tx, base.branch)
        if other is None:
            return None
        if other.status == "active" and isinstance(self._view, PendingView):
            return base  # this writer's own branch, which they read as part of trunk
        point = min(base.point, other.fork)
        if other.status == "merged":
            return base._replace(point=point, branch=TRUNK)
        shared = View(self._tx, self._tx.trunk, point).find(base.page)
        if shared is None:
            return None
        return Base(shared.name, shared.version, shared.lineage, point, min(base.received, point), TRUNK)

    @cached_property
    def _old_imports(self) -> dict[int, Base]:
        return {base.page: base for _, base in old_imports(self._view)}


def last_imports(view: View, rows: Iterable[SentRow]) -> list[SentRow]:
    """The rows of imports that count on this branch. Where several are about one file, the last one counts."""
    counted = [row for row in rows if row.purpose == "import" and row.branch in (TRUNK, view.chain.name)]
    return sorted(counted, key=_weight)


def _weight(row: SentRow) -> tuple[bool, int, bool]:
    """A branch's own row outweighs trunk's. Of a move's two rows, the one for the new path does."""
    return row.branch != TRUNK, row.number, row.version is not None


def old_imports(view: View) -> list[tuple[str, Base]]:
    """What commits with an import's own message wrote, oldest first, each after its slot."""
    found = []
    for chain, upto in reversed(view.layers):
        for serial, (slot, name, version, lineage) in commits.written_by_imports(view.tx, chain.id, upto):
            found.append((slot, Base(name, version, lineage, serial, serial, chain.name)))
    return found


def imported_files(view: View, waiting: Waiting) -> tuple[RememberedFile, ...]:
    by_page = {}
    for slot, base in old_imports(view):
        suffix = ".node.json" if kind_of(slot) == "node" else ".md"
        by_page[base.page] = RememberedFile(base.name + suffix, base)
    for row in last_imports(view, sent_files.of_imports(view.tx)):
        by_page[row.page] = RememberedFile(row.path, waiting.base_of(row), None, row.number)
    return tuple(file for file in by_page.values() if file.base)
