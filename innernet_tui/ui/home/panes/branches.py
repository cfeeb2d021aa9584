"""Trunk and the branches: fork, review, merge, park and revive."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple, cast

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.model.branches import Branch, BranchList, BranchStatus, MergeResult, Updated
from innernet_tui.model.overview import Overview
from innernet_tui.model.pages import TRUNK, Ref
from innernet_tui.text.names import slugify
from innernet_tui.text.plurals import count
from innernet_tui.ui import keys
from innernet_tui.ui.home.pane import HomePane
from innernet_tui.ui.home.summaries import trunk_preview
from innernet_tui.ui.kit.frame.labels import age
from innernet_tui.ui.kit.frame.styled_text import Piece, StyledText
from innernet_tui.ui.kit.list_rows import Fetch
from innernet_tui.ui.kit.preview.screen import Preview, remark_preview
from innernet_tui.ui.viewpoint import Point

_ROOM_FOR_BOTH = 44  # the pane's width from which a row has its counts beside whose turn it is


class Trunk(NamedTuple):
    name: str = TRUNK


class PutAwayRow(NamedTuple):
    """The last row, which counts the branches that are not listed."""

    parked: int
    merged: int
    name: str = ""

    @property
    def words(self) -> str:
        return ", ".join(f"{n:,} {word}" for n, word in ((self.parked, "parked"), (self.merged, "merged")) if n)


BranchRow = Branch | Trunk | PutAwayRow


def _framed(found: BranchList, skip: int) -> tuple[Sequence[BranchRow], int]:
    """The active branches from row `skip` on, between trunk and the row of those put away."""
    put_away = [PutAwayRow(found.parked, found.merged)] if found.parked or found.merged else []
    rows: list[BranchRow] = [*([] if skip else [Trunk()]), *found.branches, *([] if found.next else put_away)]
    return rows, 1 + found.total + len(put_away)


class BranchesPane(HomePane[BranchRow]):
    """A filter on the first tab looks through parked and merged branches too."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.BRANCHES]
    NAME = "Branches"
    EMPTY = "None."
    FIRST_TAB = "active"
    BLOCK = 20  # each row's counts are a diff

    @override
    def tabs(self) -> Sequence[str]:
        return ("", "parked", "merged")

    @override
    def fetcher(self) -> Fetch[BranchRow]:
        branches, contains, status = self.memory.branches, self.filter, cast(BranchStatus | None, self.tab or None)

        def fetch(skip: int, limit: int) -> tuple[Sequence[BranchRow], int]:
            if not status and not contains:
                return _framed(branches.list(skip=max(skip - 1, 0), limit=limit), skip)
            found = branches.list(status=status, contains=contains, skip=skip, limit=limit)
            return found.branches, found.total

        return fetch

    @override
    def first_rows(self, overview: Overview) -> tuple[Sequence[BranchRow], int]:
        return _framed(overview.branches, 0)

    @override
    def position(self) -> str:
        """Trunk and the row of those put away are rows, but not branches to count."""
        position, overview = super().position(), self.home.overview
        if position and overview and not (self.leads or self.tab or self.filter):
            return f"{overview.branches.active:,}"
        return position

    @override
    def key_of(self, item: BranchRow) -> Hashable:
        return item.name

    @override
    def draw(self, item: BranchRow) -> tuple[StyledText, StyledText]:
        if isinstance(item, PutAwayRow):
            return [(f"  {item.words}", "muted italic")], ()
        here = item.name == self.home.viewpoint.chain
        name = [("● " if here else "  ", "secondary"), (item.name, "bold" if here else "")]
        if isinstance(item, Trunk):
            is_protected = bool(self.home.overview and self.home.overview.protected)
            new = f" {self.home.inbox.total:,} new" if self.home.inbox.total else ""
            return name, [("protected" if is_protected else "", "muted"), (new, "warning")]
        marks = ("+", item.added, "success"), ("~", item.modified, "warning"), ("-", item.removed, "error")
        counts: list[Piece] = [
            (f" {mark}{n}", tone) for mark, n, tone in (*marks, ("!", item.conflicts, "error bold")) if n
        ]
        if item.status == "active" and item.open_threads:
            waits_for = self.tag(item.waits_for[0] if item.waits_for else "reviewer")
            turn = ("your turn", "warning bold") if item.your_turn else (f"→{waits_for}", "muted")
            return name, [turn, *(counts if self.outer_size.width >= _ROOM_FOR_BOTH else ())]
        if item.status == "active":
            return name, counts
        return name, [(age(item.created_at) if self.tab else item.status, "muted")]

    @override
    def preview(self, item: BranchRow) -> Preview:
        overview, place = self.home.overview, self.home.viewpoint
        if overview is None:
            return remark_preview("loading…")
        if place.mark and not isinstance(item, PutAwayRow):
            from innernet_tui.ui.history.documents import comparison_preview

            return comparison_preview(self.memory, place.mark, Point(item.name, item.name), overview.revision)
        if isinstance(item, Trunk):
            return trunk_preview(self.home, overview)
        from innernet_tui.ui.home.branch_summary import branch_preview, put_away_preview

        if isinstance(item, PutAwayRow):
            return put_away_preview(self.home, overview.revision)
        return branch_preview(self.home, item)

    @override
    def applies(self, action: str, item: BranchRow | None) -> bool:
        status = item.status if isinstance(item, Branch) else None
        if action in ("merge", "park"):
            return status == "active"
        if action == "update":
            return isinstance(item, Branch) and status == "active" and item.behind > 0
        if action == "inbox":
            return isinstance(item, Trunk) and self.home.inbox.total > 0 and self.home.viewpoint.mark is None
        if action == "protect":
            return isinstance(item, Trunk)
        if action == "revive":
            return status == "parked" or (isinstance(item, PutAwayRow) and item.parked > 0)
        if action == "browse":
            return isinstance(item, Branch | Trunk) and (
                item.name != self.home.viewpoint.chain or bool(self.home.viewpoint.at)
            )
        if action in ("review", "park_with_reason"):
            return status in ("active", "parked") and self.home.viewpoint.mark is None
        if action == "open":
            return item is not None and (not isinstance(item, Trunk) or self.home.viewpoint.mark is not None)
        return isinstance(item, Branch | Trunk)

    @override
    def word_for_opening(self) -> str:
        if isinstance(self.selected, PutAwayRow):
            return "list parked" if self.selected.parked else "list merged"
        return "compare" if self.home.viewpoint.mark else "changes"

    def action_inbox(self) -> None:
        from innernet_tui.ui.review.inbox_screen import InboxScreen

        def closed(has_handoffs_left: bool | None) -> None:
            self.home.inbox.fetch()
            if has_handoffs_left:
                self.action_inbox()

        inbox = InboxScreen(self.memory, self.home.inbox.handoffs, location=self.home.backend.location)
        self.app.push_screen(inbox, closed)

    def action_update(self) -> None:
        def updated(answer: Updated) -> None:
            self.home.reload()
            left = f", with {count(len(answer.diff.conflicts), 'conflict')} left" if answer.diff.conflicts else ""
            self.app.notify(f"{name} has trunk's changes{left}.")

        assert self.selected is not None
        name = self.selected.name
        self.home.calls.write(partial(self.memory.branches.update, name), updated)

    def action_protect(self) -> None:
        from innernet_tui.ui.kit.dialogs.dialog import confirm

        on = not (self.home.overview and self.home.overview.protected)
        question = "Make agents' writes wait on a branch, for review?" if on else "Let agents write to trunk again?"

        write = partial(self.home.calls.write, partial(self.memory.branches.protect, on), lambda _: self.home.reload())
        confirm(self.app, "Protect trunk" if on else "Lift the protection", question, write)

    def action_review(self) -> None:
        self.action_open()

    @override
    def action_open(self) -> None:
        item, mark = self.selected, self.home.viewpoint.mark
        if isinstance(item, PutAwayRow):
            self.show_tab("parked" if item.parked else "merged")
        elif item and mark:
            self.open_changes(Point(item.name, item.name), mark)
        elif isinstance(item, Branch) and item.merge_commit and item.status == "merged":
            self.open_changes(Point(item.merge_commit, f"merge of {item.name}"))
        elif isinstance(item, Branch) and item.status != "merged":
            self.review(item.name)

    def open_review_of(self, name: str) -> None:
        def found(branch: Branch) -> None:
            self.select(branch.name, tab="" if branch.status == "active" else branch.status)
            self.review(branch.name)

        branches = self.memory.branches
        self.home.calls.read(lambda: branches.get(name), found)

    def review(self, name: str, page: Ref | None = None) -> None:
        from innernet_tui.ui.review.screen import ReviewScreen

        self.app.push_screen(
            ReviewScreen(self.memory, name, page, location=self.home.backend.location), self._back_from_review
        )

    def action_merge(self) -> None:
        from innernet_tui.ui.review.merge_preview import MergePreview

        def answered(answer: MergeResult | Ref | None) -> None:
            if isinstance(answer, Ref):
                self.review(name, answer)
            else:
                self._back_from_review(answer)

        assert self.selected is not None
        name = self.selected.name
        self.app.push_screen(MergePreview(self.memory, name), answered)

    def _back_from_review(self, result: object) -> None:
        """After a merge, the new commit is what one wants to see."""
        if isinstance(result, MergeResult) and result.merged:
            self.home.go(self.home.viewpoint._replace(branch=None, at=None))
            self.home.reload(lambda: self.home.show_commit(result.commit))
        else:
            self.home.reload()

    def action_browse(self) -> None:
        if item := self.selected:
            closed = item.head if isinstance(item, Branch) and item.status != "active" else None  # so, read only
            self.home.go(self.home.viewpoint._replace(branch=None if isinstance(item, Trunk) else item.name, at=closed))
            self.home.focus_pane("pages")

    def action_compare(self) -> None:
        if item := self.selected:
            self.mark_for_comparing(Point(item.name, item.name))

    def fork(self) -> None:
        from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt

        branches = self.memory.branches

        def forked(branch: Branch | None) -> None:
            if branch:
                self.home.go(
                    self.home.viewpoint._replace(branch=branch.name, at=None), lambda: self.select(branch.name)
                )
                self.app.notify(f"Forked {branch.name}. Your edits now go to it.")

        fields = Field("Name", placeholder="such as usage-pricing"), Field("Summary", required=False)
        form = Prompt(
            "Fork a branch", *fields, write=lambda name, summary: branches.fork(slugify(name) or name, summary=summary)
        )
        self.app.push_screen(form, forked)

    def action_park(self) -> None:
        if item := self.selected:
            branches = self.memory.branches
            self.home.calls.write(lambda: branches.park(item.name), self._parked)

    def action_park_with_reason(self) -> None:
        from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt

        assert self.selected is not None
        name, branches = self.selected.name, self.memory.branches
        form = Prompt(f"Park {name}", Field("Reason", wraps=True), write=lambda why: branches.park(name, reason=why))
        self.app.push_screen(form, lambda branch: self._parked(branch) if branch else None)

    def _parked(self, branch: Branch) -> None:
        if self.home.viewpoint.branch == branch.name:
            self.home.go(self.home.viewpoint._replace(branch=None, at=None))
        self.home.reload()
        self.app.notify(f"Parked {branch.name}.")

    def action_revive(self) -> None:
        if isinstance(item := self.selected, Branch):
            branches = self.memory.branches
            self.home.calls.write(lambda: branches.revive(item.name), self._revived)
        else:
            self.show_tab("parked")

    def _revived(self, branch: Branch) -> None:
        self.home.reload(lambda: self.select(branch.name))
        self.app.notify(f"Revived {branch.name}.")
