"""What the review and the bare resolver share: the panes, and the keys that work on a conflict."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from textual.widget import Widget
from typing_extensions import override

from innernet_tui.errors import InnernetError
from innernet_tui.text.plurals import count
from innernet_tui.ui.diff.collapsed import Folding
from innernet_tui.ui.kit.screen import BaseScreen
from innernet_tui.ui.kit.themes import STYLES
from innernet_tui.ui.resolve.blocks import Choice
from innernet_tui.ui.resolve.case import Case
from innernet_tui.ui.resolve.panes import ResultPane, SidesPane
from innernet_tui.ui.resolve.resolver import Resolver
from innernet_tui.ui.resolve.split import Split

if TYPE_CHECKING:
    from innernet_tui.ui.resolve.area import RegionArea

T = TypeVar("T")

ON_A_CONFLICT: dict[str, Callable[..., bool]] = {
    "accept": lambda resolver: not resolver.undecided,
    "undecided": lambda resolver: resolver.undecided not in ([], [resolver.at]),
    "stay": lambda resolver: resolver.undecided == [resolver.at],
    "take": Resolver.can_take,
    "take_everywhere": lambda resolver, _: bool(resolver.contested),
    "undo": lambda resolver: resolver.can_undo,
    "redo": lambda resolver: resolver.can_redo,
    "edit": lambda resolver: resolver.can_edit,
    "editor": lambda _: True,
    "other_pane": lambda _: True,
    "zoom": lambda _: True,
}


class Bench(BaseScreen[T]):
    """A subclass yields `sides` and `result`, calls `work_on`, and says what `accepted` does."""

    CSS_PATH = STYLES / "review.tcss"
    BLANK = True  # its widgets cover it

    def __init__(self) -> None:
        super().__init__()
        self.folding = Folding()
        self.sides, self.result = (
            SidesPane(self.folding, self.picked_change),
            ResultPane(self.folding, self._picked_block),
        )
        self.case: Case | None = None
        self.typing: RegionArea | None = None
        self._split = Split(self.sides, self.result)

    def accepted(self, case: Case, text: str | None) -> None:
        raise NotImplementedError

    def stepped_past(self, by: int) -> None:
        """`]` on the page's last change, or `[` on its first."""

    def work_on(self, case: Case | None) -> None:
        """Show a conflict, or no result pane."""
        keep = case is not None and self.case is not None and case.conflict.name == self.case.conflict.name
        self.case = case
        self._arrange(self._split.focused if case else self.sides)
        if case is None:
            return
        self.sides.show_versions(case.versions)
        self.show_state(keep=keep)
        if case.resolver.can_undo or case.resolver.moved:
            self.keep_draft()
        if moved := case.resolver.moved:
            case.resolver.moved = 0
            self.notify(f"A side has moved under {count(moved, 'choice')} of yours: look again.", severity="warning")
        elif case.unread is not None:
            self.notify("Your last edit in $EDITOR was not taken. E opens it again.", severity="warning")

    def show_state(self, *, keep: bool = True) -> None:
        if self.case:
            self.result.show_case(self.case, keep=keep)
            self.sides.follow(self.case)
            self._make_room()

    def picked_change(self, change: int) -> None:
        """In a conflict the current region is the resolver's, and does not follow the view."""
        if self.case is None:
            self.sides.go_to_change(change, reveal=False)

    def _picked_block(self, block: int) -> None:
        if self.case and self.case.resolver.go_to_block(block):
            self.show_state()
            self.refresh_bindings()

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ON_A_CONFLICT:
            return self.case is not None and ON_A_CONFLICT[action](self.case.resolver, *parameters)
        return True

    def on_resize(self) -> None:
        if self.sides.lay_out_again() and self.case:
            self.sides.follow(self.case)
        self._make_room()

    def action_layout(self) -> None:
        self.sides.switch_layout()
        self.on_resize()

    def action_fold(self) -> None:
        self.folding.folded = not self.folding.folded
        self.sides.reload()
        self.sides.go_to_change(self.sides.change)
        self.show_state()

    def action_other_pane(self) -> None:
        self._split.switch()

    def action_zoom(self) -> None:
        self._split.zoomed = not self._split.zoomed
        self._arrange(self._split.focused)
        self.show_state()

    def action_step(self, by: int) -> None:
        by_region = self.case and not self.case.conflict.is_removal
        if not (self.case.resolver.step(by) if self.case and by_region else self.sides.step(by)):
            self.stepped_past(by)
        elif by_region:
            self.show_state()

    def action_copy(self) -> None:
        if self.case:
            self.app.copy_to_clipboard(self.case.resolver.marked().text.encode(errors="replace").decode())
            self.notify("Copied the result.")

    def action_take(self, choice: Choice) -> None:
        self.decide(lambda resolver: resolver.take(choice))

    def action_take_everywhere(self, choice: Choice) -> None:
        self.decide(lambda resolver: resolver.take_everywhere(choice))

    def action_undo(self) -> None:
        self.decide(Resolver.undo)

    def action_redo(self) -> None:
        self.decide(Resolver.redo)

    def action_undecided(self) -> None:
        if case := self.case:
            case.resolver.go_to_undecided()
            self.show_state()

    def action_stay(self) -> None:
        self.notify("This needs a choice: take a side, or edit it.", severity="warning")

    def action_accept(self) -> None:
        if case := self.case:
            try:
                text = case.resolver.result()
            except InnernetError as error:
                self.calls.report(error)
            else:
                self.accepted(case, text)

    def _arrange(self, focus: Widget) -> None:
        self._split.arrange(focus, with_result=bool(self.case) and not self.typing)

    def _make_room(self) -> None:
        if self.case and not self.typing:
            self._split.make_room((self.case, self.case.resolver.at, self.app.size))

    def decide(self, change: Callable[[Resolver], object]) -> None:
        if self.case:
            change(self.case.resolver)
            self.keep_draft()
            self.show_state()

    def keep_draft(self, typing: str | None = None) -> None:
        try:
            if self.case:
                self.case.keep(typing)
        except InnernetError as error:
            self.calls.report(error)
