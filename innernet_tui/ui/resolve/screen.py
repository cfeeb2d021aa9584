"""The resolver on three bare texts: for a save that came too late, and for `git mergetool`."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from typing_extensions import override

from innernet_tui.model.pages import Kind
from innernet_tui.ui import review_keys
from innernet_tui.ui.kit.draft_files import DraftFile
from innernet_tui.ui.kit.frame.names import shorten
from innernet_tui.ui.kit.frame.painted import Header
from innernet_tui.ui.kit.keys import BACK
from innernet_tui.ui.kit.screen import BaseScreen, Footer
from innernet_tui.ui.kit.themes import STYLES
from innernet_tui.ui.resolve.conflict import FORK_POINT, Conflict, Sides
from innernet_tui.ui.resolve.conflict_panes import ConflictPanes
from innernet_tui.ui.resolve.open_conflict import OpenConflict
from innernet_tui.ui.resolve.result_editor import ResultEditor

_SIDE_CELLS = 14  # for a side's name in the footer


class ResolveScreen(BaseScreen[str | None]):
    """Answers the accepted text, or None if the user leaves. `names` are the two sides', in the texts' order.

    Until they are accepted, choices are kept in `draft`, which must be this screen's alone.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        *review_keys.CONFLICT,
        *review_keys.TYPING,
        *review_keys.SIDES,
        *BACK,
    ]
    CSS_PATH = STYLES / "review.tcss"
    BLANK = True  # the widgets fill the screen, so Textual need not paint a background

    def __init__(
        self,
        name: str,
        base: str,
        trunk: str,
        branch: str,
        *,
        kind: Kind = "dimension",
        names: tuple[str, str],
        draft: DraftFile,
    ) -> None:
        super().__init__()
        self._conflict = Conflict(name, kind, base or None, trunk, branch, Sides(FORK_POINT, *names))
        self._draft = draft
        self.panes = ConflictPanes(self, self.accepted)
        self.editor = ResultEditor(self, self.panes)

    @override
    def compose(self) -> ComposeResult:
        _, trunk, branch = self._conflict.labels
        t, b = map(self.base.keymap.label, review_keys.TAKE_A_SIDE)
        sides = [(f"{t} ", "muted"), (trunk, "primary bold"), (f"   {b} ", "muted"), (branch, "accent bold")]
        yield Header([("resolve ", "secondary bold"), (self._conflict.name, "")], sides)
        yield self.panes.sides
        yield self.panes.result
        yield Footer()

    @override
    def word_for(self, binding: Binding) -> str:
        for side, name in zip(review_keys.TAKE_A_SIDE, self._conflict.labels[1:], strict=True):
            if binding.id == side.id:
                return shorten(name, _SIDE_CELLS)
        return super().word_for(binding)

    def on_mount(self) -> None:
        conflict = self._conflict
        self.panes.sides.set_titles(
            [("! ", "error bold"), (conflict.name, "bold"), (f" · {conflict.summary}", "muted")]
        )
        self.set_focus(self.panes.sides)
        self.panes.work_on(OpenConflict(conflict, self._draft))

    def on_resize(self) -> None:
        self.panes.resized()

    def on_text_area_changed(self) -> None:
        self.editor.keep_typed()

    def on_unmount(self) -> None:
        self.editor.keep_typed()

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.editor.area is None or action == "editor"

    def accepted(self, case: OpenConflict, text: str | None) -> None:
        self._draft.discard()
        self.dismiss(text)
