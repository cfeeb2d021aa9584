"""The one branch where a folder's clashes wait for the resolver.

A file waits for as long as its page is in that branch's diff. Once it is merged, dropped or resolved to trunk's side,
someone has seen the file's text, and it becomes the file's base: so whatever they chose stays chosen.

Usually nothing waits, so what works on branches is imported on first use.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from innernet_tui.engine.branches import waiting_branch
from innernet_tui.engine.branches.waiting_branch import Owner
from innernet_tui.engine.pages import save
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import chains, contents, fork_points, sent_files
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.fork_points import PageSides
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, kind_of, slot_of
from innernet_tui.engine.store.sent_files import SENT_FILES, SentRow
from innernet_tui.engine.store.views import View
from innernet_tui.model.folders import Base, Sender
from innernet_tui.text.names import slugify

GENESIS = 1  # the serial of a project's first commit, at which no page exists


class WaitingFile(NamedTuple):
    """A file's text for a page, or None if it was removed. If not `is_conflict`, it may merge cleanly."""

    slot: str
    name: str
    lineage: int
    text: str | None
    base: Base | None
    is_conflict: bool


class _BranchPages:
    """A branch's pages, to be found by the rows of their files."""

    def __init__(self, pages: Iterable[PageSides]) -> None:
        self._by_lineage: dict[int, PageSides] = {}
        self._by_slot: dict[str, PageSides] = {}
        for page in pages:
            self._by_lineage[page.lineage] = page
            if page.branch:
                self._by_lineage[page.branch.lineage] = page
                self._by_slot[page.branch.slot] = page

    def of(self, row: SentRow) -> PageSides | None:
        """A file that has never had a page is known only by its name."""
        if row.page:
            return self._by_lineage.get(row.page)
        return self._by_slot.get(slot_of(row.name, kind_of(row.slot)))


class Waiting:
    """It answers as of the start of a send, whatever that send then does."""

    def __init__(self, tx: Tx, sender: Sender, owner: Owner | None = None) -> None:
        self._tx, self._sender = tx, sender
        self._changed: dict[str, _BranchPages] = {}
        name = slugify(f"folder {sender.title[:60]}")
        self._owner = owner or Owner(f"folder {sender.folder}", name, f"Files of {sender.title} that need a look")
        self.branch = sender.waits_on

    def is_ours(self, row: SentRow) -> bool:
        return row.folder == self._sender.folder

    def holds(self, row: SentRow) -> bool:
        return self._page(row) is not None

    def is_being_resolved(self, row: SentRow) -> bool:
        """Whether someone has written to the page on the branch. The file's next text must not replace their work."""
        page = self._page(row)
        if page is None:
            return False
        on_the_branch = page.branch.version if page.branch else None
        return on_the_branch != row.waiting

    def base_of(self, row: SentRow) -> Base | None:
        was_settled = row.waits_on is not None and not self.holds(row)
        return row.base(row.waiting if was_settled else row.version)

    def join(self, rows: Sequence[SentRow], author: str) -> None:
        """Each fresh checkout of a script is a new folder, and uses the branch where the last one's files wait."""
        for row in rows:
            if self._sender.is_new and row.sender == author and self.holds(row):
                self.branch = row.waits_on

    def withdraw(self, scope: Scope, rows: Sequence[SentRow]) -> None:
        """A branch that is left with nothing to review is parked until the next clash."""
        if not rows:
            return
        from innernet_tui.engine.branches.local_branches import set_status
        from innernet_tui.engine.branches.rearranging import Rearrangement
        from innernet_tui.engine.branches.three_way import branch_deltas

        branch = self._open(scope, self.branch)
        if branch is None:
            return
        touched = fork_points.touched(self._tx, branch)
        moves = Rearrangement(self._tx, branch, touched)
        pages = list(dict.fromkeys(filter(None, map(_BranchPages(touched).of, rows))))
        for page in pages:
            moves.take_out(page.branch)
        for page in pages:
            moves.shift_at(page.lineage, self._tx.trunk.head)
            moves.put(page.trunk)
        names = save.named_briefly([row.name for row in rows])
        branch = moves.commit(scope, "save", f"Withdraw {names}, which {self._sender.title} has put right")
        if not branch_deltas(self._tx, branch):
            set_status(scope, self._tx, branch, "park")

    def place(self, scope: Scope, target: View, clashes: Sequence[WaitingFile], message: str = "") -> None:
        if not clashes:
            return
        from innernet_tui.engine.branches.rearranging import Rearrangement

        tx = self._tx
        branch = self._open(scope, self.branch) or waiting_branch.start(scope, tx, self._owner)
        self.branch = branch.name
        clashes = [clash._replace(lineage=clash.lineage or tx.new_lineage()) for clash in clashes]
        slots = [clash.slot for clash in clashes]
        moves = Rearrangement(tx, branch, fork_points.touched(tx, branch, slots))
        for page in View(tx, branch).find_many(clash.lineage for clash in clashes).values():
            moves.take_out(page)
        for clash in clashes:
            moves.put(self._state(clash))
        for clash in clashes:
            moves.shift_at(clash.lineage, self._fork_point(target, clash))
        names = save.named_briefly([clash.name for clash in clashes])
        moves.commit(scope, "save", message or f"Keep the text of {names} from {self._sender.title}")

        # A file whose text this has replaced was never reviewed, so it must be sent again. The caller notes the new.
        rows = [*sent_files.of_slots(tx, slots), *sent_files.of_pages(tx, [clash.lineage for clash in clashes])]
        replaced = {row for row in rows if row.waits_on == branch.name}
        SENT_FILES.put(tx, *(row._replace(waits_on=None, waiting=None) for row in replaced))

    def _page(self, row: SentRow) -> PageSides | None:
        """The row's page, if its branch still has a change to it."""
        if row.waits_on is None:
            return None
        if row.waits_on not in self._changed:
            from innernet_tui.engine.branches.three_way import branch_deltas, pages_of

            branch = chains.named(self._tx, row.waits_on)
            deltas = branch_deltas(self._tx, branch) if branch else []
            self._changed[row.waits_on] = _BranchPages(pages_of(deltas))
        return self._changed[row.waits_on].of(row)

    def _open(self, scope: Scope, name: str | None) -> Chain | None:
        from innernet_tui.engine.branches.local_branches import set_status

        branch = chains.named(self._tx, name) if name else None
        if branch is None or branch.status not in ("active", "parked"):
            return None
        return set_status(scope, self._tx, branch, "revive")

    def _state(self, clash: WaitingFile) -> State | None:
        if clash.text is None:
            return None
        version = contents.add(self._tx, clash.text, clash.base.version if clash.base else None)
        return State(clash.slot, clash.name, version, clash.lineage)

    def _fork_point(self, target: View, clash: WaitingFile) -> int:
        """The commit at which trunk had the file's base, so that the resolver shows what each side changed.

        A base that was merged on its way in was never on trunk, and the last text that both had stands in. If the
        clash would not show from there, the page has no fork point, and the resolver compares the two whole texts.
        """
        if clash.base is None:
            return GENESIS
        trunk = View(self._tx, self._tx.trunk)
        point = _last_with(trunk, clash.lineage, clash.base.version)
        if point is None:
            point = max(min(clash.base.point, target.chain.fork or trunk.upto), GENESIS)
        then, now = View(self._tx, trunk.chain, point).find(clash.lineage), trunk.find(clash.lineage)
        sent = self._state(clash)
        is_for_a_branch = bool(target.chain.fork)

        if now is None or sent is None:
            shown = {state.version for state in (now, sent) if state}
            if then and (is_for_a_branch or then.version not in shown):
                return point
            # A removal shows only against some version, so any other will do.
            for revision in trunk.revisions(clash.lineage):
                if revision.version and revision.version not in shown:
                    return revision.serial
            return point

        if then is None:
            return point
        shows_no_change = then.version == sent.version
        shows_no_clash = then.version == now.version and clash.is_conflict and not is_for_a_branch
        return GENESIS if shows_no_change or shows_no_clash else point


def _last_with(trunk: View, lineage: int, version: str) -> int | None:
    """The last commit that gave the page this text."""
    return next((revision.serial for revision in trunk.revisions(lineage) if revision.version == version), None)
