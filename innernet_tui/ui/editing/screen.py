"""The editor inside the app."""

from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.ui import keys
from innernet_tui.ui.kit.dialogs.confirm import Confirm
from innernet_tui.ui.kit.frame.footer import Footer
from innernet_tui.ui.kit.frame.header import Header, trail
from innernet_tui.ui.kit.screen import BaseScreen
from innernet_tui.ui.kit.text_area import PageArea
from innernet_tui.ui.kit.themes import STYLES

if TYPE_CHECKING:
    from innernet_tui.ui.editing.edit_session import EditSession


class EditorScreen(BaseScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.WRITING]
    CSS_PATH = STYLES / "writing.tcss"
    BLANK = True  # the widgets fill the screen, so Textual need not paint a background

    def __init__(self, session: "EditSession[Any]", line: int) -> None:
        super().__init__()
        self._session, self._line = session, line
        self._header = Header(trail(*session.steps))
        self._area = PageArea(
            session.edited.text, "json" if session.subject.kind == "node" else "markdown", session.HINT
        )
        self._left = False

    @override
    def compose(self) -> ComposeResult:
        yield from (self._header, self._area, Footer())

    def on_mount(self) -> None:
        self._area.move_cursor((min(self._line, self._area.document.line_count - 1), 0))
        self.call_after_refresh(self._area.scroll_cursor_visible, center=True)
        self.set_focus(self._area)
        self._show_state()

    def catch_up(self) -> None:
        """Show the text as it is after the resolver or an outside editor. It is locked while it is being saved."""
        if self._area.exact_text != self._session.edited.text:
            self._area.exact_text = self._session.edited.text
        self._area.read_only = self._session.saving
        self._show_state()

    def leave(self) -> None:
        self._left = True
        self.dismiss()

    def _show_state(self) -> None:
        state = "● draft, not saved yet" if self._session.changed else ""
        place = f"   line {self._area.cursor_location[0] + 1:,} of {self._area.document.line_count:,}"
        self._header.show(trail(*self._session.steps), [(state, "warning"), (place, "muted")])

    def on_text_area_selection_changed(self) -> None:
        self._show_state()

    def on_text_area_changed(self) -> None:
        self._keep()

    def _keep(self) -> bool:
        if self._left or self._session.saving:
            return True
        kept = self._session.keep(self._area.exact_text)
        self._show_state()
        return kept

    def on_unmount(self) -> None:
        self._keep()

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._session.saving

    def action_save(self) -> None:
        self._keep()
        self._session.save()

    def action_outside(self) -> None:
        self._keep()
        self._session.go_outside()

    def action_close(self) -> None:
        if self._keep() or not self._session.changed:
            if self._session.changed:
                self.app.notify("Not saved. Your draft is kept.", severity="warning")
            self._session.close()
        elif failure := self.base.message:
            key = self.base.keymap.key_for("writing.discard")
            self.notify(f"{failure[0]} Closing would lose the text; {key} gives it up.", severity="error")

    def action_discard(self) -> None:
        question = Confirm("Discard", "Give up your changes? They cannot be brought back.")
        self.app.push_screen(question, lambda yes: self._session.discard() if yes else None)
