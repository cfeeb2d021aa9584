"""The sides, and under them a conflict's result: how they share the screen, and the keys that work on them."""

from collections.abc import Callable
from typing import Any

from textual.widget import Widget

from innernet_tui.errors import InnernetError
from innernet_tui.text.plurals import count
from innernet_tui.ui.diff.document import Collapsing
from innernet_tui.ui.kit.screen import BaseScreen
from innernet_tui.ui.resolve.alternatives import PaneSize
from innernet_tui.ui.resolve.conflict import Choice
from innernet_tui.ui.resolve.open_conflict import OpenConflict
from innernet_tui.ui.resolve.resolver import Resolver
from innernet_tui.ui.resolve.result_pane import Above, ResultPane
from innernet_tui.ui.resolve.sides_pane import BAR_ROWS, RESULT_SHARE, SidesPane

_ON_A_CONFLICT: dict[str, Callable[..., bool]] = {
    "accept": lambda resolver: not resolver.undecided,
    "undecided": lambda resolver: resolver.undecided not in ([], [resolver.at]),
    "stay": lambda resolver: resolver.undecided == [resolver.at],
    "take": Resolver.can_take,
    "take_everywhere": lambda resolver, _: bool(resolver.contested),
    "combine": lambda resolver: resolver.can_combine,
    "split_choice": lambda resolver: resolver.can_split,
    "let_go": lambda resolver: resolver.small_edit is not None,
    "undo": lambda resolver: resolver.can_undo,
    "redo": lambda resolver: resolver.can_redo,
    "other_pane": lambda _: True,
    "zoom": lambda _: True,
}

Decision = Callable[[Resolver], object]
_FRAME = 2


class ConflictPanes:
    """A part of a screen, which yields its `sides` and `result` and then calls `work_on`.

    With no conflict there is no result pane, and the sides show a plain change.
    """

    def __init__(self, screen: BaseScreen[Any], accepted: Callable[[OpenConflict, str | None], None]) -> None:
        self._screen, self._accepted = screen, accepted
        self._collapsing = Collapsing()
        self.sides = SidesPane(self._collapsing, self._picked_change)
        self.result = ResultPane(self._collapsing, self._picked_block)
        self.split = PaneSplit(self.sides, self.result)
        self.case: OpenConflict | None = None
        # A screen with several pages sets these: the place on the page has moved, `]` or `[` went past its end,
        # and a choice is about to be made.
        self.moved: Callable[[], None] = lambda: None
        self.stepped_past: Callable[[int], None] = lambda by: None
        self.deciding: Callable[[], None] = lambda: None
        # A side may be chosen while its conflict is still on its way. That only shows a result, so it is safe to keep.
        self.awaits_conflict = False
        self.early_decision: Decision | None = None

    def work_on(self, case: OpenConflict | None) -> None:
        """Show a conflict, or no result pane."""
        is_same_page = case is not None and self.case is not None and case.conflict.name == self.case.conflict.name
        self.case = case
        self.split.arrange(self.split.focused if case else self.sides, with_result=case is not None)
        if case is None:
            return
        self.sides.show_versions(case.versions)
        self.show_state(keep=is_same_page)
        if case.resolver.can_undo or case.resolver.moved:
            self.keep_draft()
        if case.resolver.moved:
            choices, case.resolver.moved = count(case.resolver.moved, "choice"), 0
            self._screen.notify(f"A side has moved under {choices} of yours: look again.", severity="warning")
        elif case.unread is not None:
            self._screen.notify("Your last edit in $EDITOR was not taken. E opens it again.", severity="warning")
        if self.early_decision:
            decision, self.early_decision = self.early_decision, None
            self.decide(decision)

    def show_state(self, *, keep: bool = True) -> None:
        if self.case:
            self.sides.follow(self.case)
            self.result.show_case(self.case, keep=keep, room=self.split.room_for_result, above=self._above(self.case))
            self.make_room()
        self.moved()

    def _above(self, case: OpenConflict) -> Above:
        part, has_three_sides = case.resolver.part, len(case.versions.sides) == 3
        if part is None or self.split.zoomed or not has_three_sides:
            return Above.NOT_BOTH_SIDES
        if self.sides.shows_all_of_change:
            return Above.ALL
        return Above.NOT_BOTH_SIDES if part.contested and self.sides.stacked else Above.ITS_START

    def decide(self, decision: Decision) -> None:
        if self.case:
            self.deciding()
            decision(self.case.resolver)
            self.keep_draft()
            self.show_state()
        elif self.awaits_conflict:
            self.early_decision = decision

    def keep_draft(self, typing: str | None = None) -> None:
        try:
            if self.case:
                self.case.keep(typing)
        except InnernetError as error:
            self._screen.calls.report(error)

    def resized(self) -> None:
        if self.sides.lay_out_again() and self.case and self.result.display:
            self.show_state()
        self.make_room()

    def make_room(self) -> None:
        if self.case and self.result.display:
            self.split.make_room((self.case, self.case.resolver.at, self._screen.app.size))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("take", "take_everywhere") and self.awaits_conflict:
            return parameters != ("typed",)
        if action in _ON_A_CONFLICT:
            return self.case is not None and _ON_A_CONFLICT[action](self.case.resolver, *parameters)
        return action != "copy" or self.sides.has_texts

    def action_layout(self) -> None:
        self.sides.switch_layout()
        self.resized()

    def action_collapse(self) -> None:
        self._collapsing.collapsed = not self._collapsing.collapsed
        self.sides.reload()
        self.sides.go_to_change(self.sides.change)
        self.show_state()

    def action_other_pane(self) -> None:
        self.split.switch()

    def action_zoom(self) -> None:
        self.split.zoomed = not self.split.zoomed
        self.split.arrange(self.split.focused, with_result=True)
        self.show_state()

    def action_step(self, by: int) -> None:
        """Through a conflict's regions, or else through the changes of the sides."""
        resolver = self.case.resolver if self.case and not self.case.conflict.is_removal else None
        if not (resolver.step(by) if resolver else self.sides.step(by)):
            self.stepped_past(by)
        elif resolver:
            self.show_state()
        self.moved()

    def action_copy(self) -> None:
        page = self.sides.shown
        text = (page.diff.new.text or page.diff.old.text) if page else ""
        if self.case:
            text = self.case.resolver.marked().text
        self._screen.base.copy(text.encode(errors="replace").decode(), "the result" if self.case else "the page")

    def action_take(self, choice: Choice) -> None:
        self.decide(lambda resolver: resolver.take(choice))

    def action_take_everywhere(self, choice: Choice) -> None:
        self.decide(lambda resolver: resolver.take_everywhere(choice))

    def action_split_choice(self) -> None:
        self.decide(Resolver.split)

    def action_let_go(self) -> None:
        self.decide(Resolver.let_go)

    def action_combine(self) -> None:
        self.decide(Resolver.combine)
        self._screen.notify("Both sides' words, combined. Read it: no rule vouches for it.", severity="warning")

    def action_undo(self) -> None:
        self.decide(Resolver.undo)

    def action_redo(self) -> None:
        self.decide(Resolver.redo)

    def action_undecided(self) -> None:
        if self.case:
            self.case.resolver.go_to_undecided()
            self.show_state()

    def action_stay(self) -> None:
        is_rewrite = self.case is not None and self.case.resolver.small_edit is not None
        ways = "let each small edit go, or apply it by hand" if is_rewrite else "take a side, or edit it"
        self._screen.notify(f"This needs a choice: {ways}.", severity="warning")

    def action_accept(self) -> None:
        assert self.case is not None
        try:
            text = self.case.resolver.result()
        except InnernetError as error:
            self._screen.calls.report(error)
        else:
            self._accepted(self.case, text)

    def _picked_change(self, change: int) -> None:
        """In a conflict the current region is the resolver's, and does not follow the view."""
        if self.case is None:
            self.sides.go_to_change(change, reveal=False)
            self.moved()

    def _picked_block(self, block: int) -> None:
        if self.case and self.case.resolver.go_to_block(block):
            self.show_state()
            self._screen.refresh_bindings()


class PaneSplit:
    """Stacked sides shut down to their frame when a choice is too tall for either pane. The result then shows both."""

    def __init__(self, sides: SidesPane, result: ResultPane) -> None:
        self._sides, self._result = sides, result
        self.zoomed = False
        self._region: object = None
        self._gives_way = False
        self._rows: int | None = None
        self._sides_asked_for = False

    @property
    def focused(self) -> Widget:
        return self._result if self._sides.screen.focused is self._result else self._sides

    @property
    def room_for_result(self) -> PaneSize:
        """The most that the result can get."""
        width, height = self._sides.app.size
        rows = (
            height - BAR_ROWS - _FRAME
            if self._sides.stacked or self.zoomed
            else int((height - BAR_ROWS) * RESULT_SHARE)
        )
        return PaneSize(width - 2 * _FRAME, rows - _FRAME)

    def arrange(self, focus: Widget, *, with_result: bool) -> None:
        self._sides.display = focus is self._sides or not self.zoomed
        self._result.display = with_result and (focus is self._result or not self.zoomed)
        self._sides.screen.set_focus(focus)

    def show_result_above(self, editor: Widget) -> None:
        """For applying a small edit by hand: the result pane lists it."""
        self._sides.display, self._result.display = False, True
        self._sides.screen.set_focus(editor)
        self._fit()

    def switch(self) -> None:
        self._sides_asked_for = self.focused is self._result
        self.arrange(self._sides if self._sides_asked_for else self._result, with_result=True)
        self._fit()

    def make_room(self, region: object) -> None:
        """While the `region` is the same the panes keep their sizes, so that trying each side moves nothing."""
        if region != self._region:
            self._region, self._gives_way, self._sides_asked_for = region, False, False
        if self._sides.stacked and not self._gives_way and (rows := self._result.choice_rows()):
            is_tall = rows + _FRAME > int((self._sides.app.size.height - BAR_ROWS) * RESULT_SHARE)
            self._gives_way = is_tall or self._sides.hides_a_side
        self._fit()

    def _fit(self) -> None:
        is_grown = (
            self._gives_way
            and self._sides.stacked
            and self._sides.display
            and not (self.zoomed or self._sides_asked_for)
        )
        rows = self._sides.app.size.height - BAR_ROWS - _FRAME if is_grown else None
        if self._rows != rows:  # setting it lays the whole screen out again
            self._rows = self._result.styles.height = rows
        if is_grown:
            self._sides.screen.set_focus(self._result)
