"""A form of text fields."""

from collections.abc import Callable, Hashable
from typing import Any, ClassVar, NamedTuple

from rich.highlighter import Highlighter
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.widgets import Input, Static
from typing_extensions import override

from innernet_tui.errors import InnernetError
from innernet_tui.text.visible import visible, visible_line
from innernet_tui.ui.kit import keys
from innernet_tui.ui.kit.dialogs.dialog import Dialog
from innernet_tui.ui.kit.draft_files import DraftFile
from innernet_tui.ui.kit.screen import Footer
from innernet_tui.ui.kit.text_area import LinesInput, WrappedInput

_AROUND = 5  # lines: the box's frame and padding, the line for a problem, and the footer
_FIELD = 3  # lines of a field that holds one, with its frame


class Field(NamedTuple):
    label: str
    value: str = ""
    placeholder: str = ""
    required: bool = True
    wraps: bool = False
    keeps_lines: bool = False


class LineInput(Input):
    """Draws control characters as symbols, and leaves them as they are in its value."""

    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(value, visible_line(placeholder), highlighter=_Symbols(), select_on_focus=False)
        self.cursor_blink = False

    def on_resize(self) -> None:
        if self.cursor_at_end:
            self.scroll_end(animate=False, y_axis=False)


class _Symbols(Highlighter):
    @override
    def highlight(self, text: Text) -> None:
        text.plain = visible_line(text.plain)


def _input_for(field: Field, value: str) -> LineInput | WrappedInput:
    if field.keeps_lines:
        return LinesInput(value, placeholder=field.placeholder)
    return WrappedInput(value) if field.wraps else LineInput(value, field.placeholder)


class Prompt(Dialog[Any]):
    """Answers the fields' texts as a tuple or, given `write`, what that returns for them.

    If `write` fails the form stays open and says why, so nothing has to be typed again. If it is cancelled, it
    opens with the same texts next time. `about` tells apart forms that look alike. With a `draft`, the first field,
    which must be one that wraps, also outlasts the app.
    """

    BINDINGS: ClassVar[list[BindingType]] = [*keys.FIELDS]

    def __init__(
        self,
        title: str,
        *fields: Field,
        note: str = "",
        write: Callable[..., object] | None = None,
        focus: int = 0,
        about: Hashable = None,
        draft: DraftFile | None = None,
    ) -> None:
        super().__init__(title)
        self._fields, self._write = fields, write
        self._key = (title, fields, about)
        self._defaults = tuple(field.value for field in fields)
        self._draft = draft
        kept = draft.load() if draft else None
        typed = self.base.unsent.pop(self._key, self._defaults)
        self._inputs = list(map(_input_for, fields, (kept["text"], *typed[1:]) if kept else typed))
        self._first = self._inputs[focus]
        self._note = Static(visible(note), markup=False, classes="note")
        self._note.display = bool(note)
        self._problem = Static(markup=False, classes="problem")
        self._waiting = False

    @override
    def compose(self) -> ComposeResult:
        for field, widget in zip(self._fields, self._inputs, strict=True):
            widget.border_title = Content(field.label if field.required else f"{field.label} (optional)")
        yield self.box(
            self._note, *self._inputs, self._problem, answers={"dialog.accept": "ok", "dialog.cancel": "cancel"}
        )
        yield Footer()

    def on_mount(self) -> None:
        self.set_focus(self._first)

    def on_resize(self) -> None:
        """The fields that wrap grow with their text, until the box fills the screen."""
        growing = [widget for widget in self._inputs if isinstance(widget, WrappedInput)]
        note = self._note.outer_size.height + 1 if self._note.display else 0
        room = self.size.height - _AROUND - note - _FIELD * (len(self._inputs) - len(growing))
        for widget in growing:
            widget.styles.max_height = max(room // len(growing), _FIELD)

    def on_text_area_changed(self) -> None:
        try:
            if self._draft and self._typed:
                self._draft.save({"text": self._typed[0]})
            elif self._draft:
                self._draft.discard()
        except InnernetError as error:
            self._say(str(error))

    def on_unmount(self) -> None:
        """The app may be told to stop before the last key's message gets here."""
        self.on_text_area_changed()

    def _forget_draft(self) -> None:
        if self._draft:
            self._draft.discard()
        self._draft = None

    @property
    def _typed(self) -> tuple[str, ...] | None:
        values = tuple(widget.value for widget in self._inputs)
        return None if values == self._defaults else values

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "discard":
            return self._typed is not None
        if action == "new_line":
            return isinstance(self.focused, LinesInput)
        return action != "next_field" or len(self._inputs) > 1

    def action_next_field(self) -> None:
        self.focus_next()

    def action_new_line(self) -> None:
        """It replaces no selection, since a merge's whole message starts as one."""
        assert isinstance(self.focused, LinesInput)
        self.focused.insert("\n", maintain_selection_offset=False)

    def action_accept(self) -> None:
        values = tuple(widget.value.strip() for widget in self._inputs)
        for field, widget, value in zip(self._fields, self._inputs, values, strict=True):
            if field.required and not value:
                self._say(f"{field.label} needs to be filled in." if self.focused is widget else "")
                self.set_focus(widget)
                return
        write = self._write
        if write is None:
            self.dismiss(values)
        elif not self._waiting:
            self._waiting = True
            self.base.hold_keys(self.action_cancel)
            self.calls.write(lambda: write(*values), self._accepted, failed=self._refused)

    @override
    def action_cancel(self) -> None:
        if typed := self._typed:
            self.base.unsent[self._key] = typed
            if not self._waiting:
                self.notify("Cancelled. What you typed is there when you open it again.")
        self._close()

    def action_discard(self) -> None:
        self._forget_draft()
        self._close()

    def _close(self) -> None:
        self.base.release_keys(drop=self._waiting)
        super().action_cancel()

    @override
    def clicked_outside(self) -> None:
        """A click that only brings the terminal to the front must not cost what was typed."""
        if self._typed is None:
            self.action_cancel()

    def _accepted(self, answer: object) -> None:
        self._forget_draft()
        self.dismiss(answer)
        self.base.release_keys()

    def _refused(self, error: InnernetError) -> None:
        self._waiting = False
        self.base.release_keys()
        self._say(str(error))

    def _say(self, problem: str) -> None:
        self._problem.update(problem and f"✗ {visible(problem)}")
