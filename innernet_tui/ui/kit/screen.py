"""What every screen shares, and its footer: the keys that apply now, the latest message and the connection's state."""

from functools import cached_property
from textwrap import wrap
from typing import NamedTuple, TypeVar, cast

from textual import events
from textual.await_complete import AwaitComplete
from textual.binding import Binding
from textual.screen import Screen
from textual.strip import Strip
from typing_extensions import override

from innernet_tui.ui.kit.backend_calls import Calls
from innernet_tui.ui.kit.cells import cells
from innernet_tui.ui.kit.frame.painted import Painted
from innernet_tui.ui.kit.frame.styled_text import Piece, StyledText, ToneStyles, tone_styles, width_of
from innernet_tui.ui.kit.keymap import KeyAction
from innernet_tui.ui.kit.services import AppServices
from innernet_tui.ui.kit.textual.screens import use_tile_compositor

T = TypeVar("T")
_MESSAGE_LINES = 4
_MOST_KEYS = 8
_MARKS = {"information": ("✓", "success"), "warning": ("!", "warning"), "error": ("✗", "error")}


class BaseScreen(Screen[T], inherit_bindings=False, inherit_css=False):
    """Yield a `Footer()` from `compose`, and call the backend through `self.calls`."""

    ALLOW_SELECT = False
    missed_change = False

    def __init__(self) -> None:
        super().__init__()
        use_tile_compositor(self)

    @property
    def base(self) -> AppServices:
        return cast(AppServices, self.app)

    @cached_property
    def calls(self) -> Calls:
        return Calls(self.base, self)

    @property
    @override
    def is_current(self) -> bool:
        """Whether it shows. Textual also counts a hidden one, whose every timer then has the top one painted again."""
        return super().is_current and (self.is_active or self.app.screen.styles.background.a < 1)

    def memory_changed(self) -> None:
        """The memory was written to, perhaps by this app. A covered screen hears of it when it shows again."""

    @override
    def dismiss(self, result: T | None = None) -> AwaitComplete:
        """Close this screen and those over it. Once it is closed, a late reply or a second click does nothing."""
        while self in self.app.screen_stack and self.app.screen is not self:
            self.app.pop_screen()
        return super().dismiss(result) if self in self.app.screen_stack else AwaitComplete()

    def finish(self, result: T | None = None) -> None:
        """`dismiss` for use as a callback. Textual awaits what a callback returns, and would hang on `dismiss`'s."""
        self.dismiss(result)

    def action_back(self) -> None:
        self.dismiss(None)

    def word_for(self, binding: Binding) -> str:
        """What the footer calls a key, for what it would do right now. With no word the key is left out."""
        keymap = self.base.keymap
        words = keymap.table.read_only_words if keymap.read_only else {}
        return words.get(binding.id or "", binding.description)

    @override
    def refresh_bindings(self) -> None:
        """Call this when the keys that apply change for any reason but a key or a reply from the backend."""
        for child in self.children:
            if isinstance(child, Footer):
                child.update()

    def on_screen_resume(self) -> None:
        if self.missed_change and self.is_active:
            self.missed_change = False
            self.memory_changed()
        self.refresh_bindings()

    def on_screen_suspend(self) -> None:
        if self.app.screen_stack:
            self.refresh_bindings()


class _Hint(NamedTuple):
    action: KeyAction
    key: str
    word: str

    @property
    def width(self) -> int:
        return cells(self.key) + cells(self.word) + 3


class Footer(Painted):
    """`BaseScreen.refresh_bindings()` brings it up to date; the app does that after every key.

    A message stands beside the keys. If it does not fit there it covers the lines above, so that nothing moves.
    """

    GROUND = "panel"

    def __init__(self) -> None:
        super().__init__()
        self._lines: list[tuple[StyledText, StyledText]] = []
        self._targets: list[tuple[int, KeyAction]] = []

    def update(self) -> None:
        app = cast(AppServices, self.app)
        width = app.size.width
        status: list[Piece] = []
        if app.connection.trouble:
            status = [(f" {app.connection.trouble_label} ", "error bold")]
        elif app.connection.busy or app.stalling:
            status = [(" saving… " if app.connection.saving else " loading… ", "muted")]
        lines: list[tuple[StyledText, StyledText]] = []
        if app.screen is not self.screen:
            lines = [((), ())]
        else:
            keys = self._keys(app, width - width_of(status))
            message, severity = app.message or (app.connection.trouble, "warning")
            if message:
                mark, tone = _MARKS[severity]
                note = [(f" {mark} {message} ", tone)]
                if width_of([*keys, *note, *status]) <= width:
                    status = note + status
                else:
                    rows = wrap(message[:2000], max(width - 4, 1), max_lines=_MESSAGE_LINES, placeholder="…")
                    lines = [([(f" {' ' if y else mark} {row}", tone)], ()) for y, row in enumerate(rows)]
            lines.append((keys, status))
        if lines != self._lines:
            if len(lines) != max(len(self._lines), 1):
                self.styles.height = len(lines)
                self.styles.margin = (1 - len(lines), 0, 0, 0)
            self._lines = lines
            self.refresh()

    def _keys(self, app: AppServices, room: int) -> StyledText:
        line: list[Piece] = []
        self._targets = []
        x = 0
        for hint in self._hints(app, room):
            line += [(f" {hint.key}", "primary bold"), (f" {hint.word} ", "muted")]
            x += hint.width
            self._targets.append((x, hint.action))
        return line

    def _hints(self, app: AppServices, room: int) -> list[_Hint]:
        """Enter, the timely keys, then those nearest the focus, and at the end escape (or quit) and help."""
        screen = cast("BaseScreen[object]", self.screen)
        hints = [
            _Hint(action, app.keymap.label(action.binding), screen.word_for(action.binding))
            for action in app.keymap.available(screen, shown=True)
        ]
        hints = [hint for hint in hints if hint.word]
        enter = [hint for hint in hints if hint.key == "enter"]
        way_out = [hint for hint in hints if hint.key == "esc"] or [hint for hint in hints if hint.word == "quit"]
        asking = [hint for hint in hints if hint.action.binding.id == "app.help"]
        said = {hint.word for hint in enter + way_out + asking}
        others = [hint for hint in hints if hint.word not in said]
        others.sort(key=lambda hint: hint.action.binding.id not in app.keymap.table.timely)

        by_claim = asking + enter + way_out + others
        kept: list[_Hint] = []
        for hint in by_claim[:_MOST_KEYS]:
            if hint.width <= room:
                kept.append(hint)
                room -= hint.width
        return [hint for hint in enter + others + way_out + asking if hint in kept]

    def on_resize(self) -> None:
        self.update()

    async def on_click(self, event: events.Click) -> None:
        clicked = next((action for end, action in self._targets if event.x < end), None)
        if clicked and event.y == len(self._lines) - 1:
            self.app.call_later(cast(AppServices, self.app).perform, clicked)

    @override
    def paint(self, y: int, width: int, tones: ToneStyles) -> Strip:
        y += len(self._lines) - self.outer_size.height  # the keys stay last, even before a new height is laid out
        left, right = self._lines[y] if y >= 0 else ((), ())
        return (tone_styles(self.app, "selection") if y < len(self._lines) - 1 else tones).strip(left, width, right)
