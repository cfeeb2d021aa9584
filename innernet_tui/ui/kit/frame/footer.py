"""The last line of every screen: the keys that apply now, the latest message and the connection's state."""

from textwrap import wrap
from typing import TYPE_CHECKING, NamedTuple, cast

from textual import events
from textual.strip import Strip

from innernet_tui.ui.kit.documents.safe import cells
from innernet_tui.ui.kit.frame.painted import Painted
from innernet_tui.ui.kit.frame.styled_text import Ink, Line, Piece, ink_of, width_of
from innernet_tui.ui.kit.keymap import Offer

if TYPE_CHECKING:
    from innernet_tui.ui.kit.base import BaseApp, BaseScreen

_MESSAGE_LINES = 4
_MARKS = {"information": ("✓", "success"), "warning": ("!", "warning"), "error": ("✗", "error")}


class _Hint(NamedTuple):
    offer: Offer
    key: str
    word: str

    @property
    def width(self) -> int:
        return len(self.key) + cells(self.word) + 3


class Footer(Painted):
    """`BaseScreen.refresh_bindings()` brings it up to date; the app does that after every key.

    A message never takes a key's place, nor moves anything: with no room beside the keys, it covers what is above.
    """

    GROUND = "panel"

    def __init__(self) -> None:
        super().__init__()
        self._lines: list[tuple[Line, Line]] = []
        self._targets: list[tuple[int, Offer]] = []

    def update(self) -> None:
        app = cast("BaseApp", self.app)
        width = app.size.width
        status: list[Piece] = []
        if app.link.trouble:
            status = [
                (" store unavailable, retrying… " if app.link.is_local else " offline, reconnecting… ", "error bold")
            ]
        elif app.link.busy or app.stalling:
            status = [(" saving… " if app.link.writing else " loading… ", "muted")]
        lines: list[tuple[Line, Line]] = []
        if app.screen is not self.screen:
            lines = [((), ())]
        else:
            keys = self._keys(app, width - width_of(status))
            message, severity = app.message or (app.link.trouble, "warning")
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

    def _keys(self, app: "BaseApp", room: int) -> Line:
        """As many as fit, nearest the focus first. The way out keeps its place, as does help, which lists the rest."""
        screen = cast("BaseScreen[object]", self.screen)
        hints = [
            _Hint(offer, app.keymap.label(offer.binding), screen.word_for(offer.binding))
            for offer in app.keymap.offers(screen, shown=True)
        ]
        way_out = [hint for hint in hints if hint.key == "esc"] or [hint for hint in hints if hint.word == "quit"]
        last = way_out + [hint for hint in hints if hint.offer.binding.id == "app.help"]
        room -= sum(hint.width for hint in last)
        line: list[Piece] = []
        self._targets = []
        x = 0
        said = {hint.word for hint in last}
        for hint in [hint for hint in hints if hint.word not in said] + last:
            if x + (width := hint.width) <= room or hint in last:
                line += [(f" {hint.key}", "primary bold"), (f" {hint.word} ", "muted")]
                x += width
                self._targets.append((x, hint.offer))
        return line

    def on_resize(self) -> None:
        self.update()

    async def on_click(self, event: events.Click) -> None:
        if event.y == len(self._lines) - 1 and (hit := next((o for end, o in self._targets if event.x < end), None)):
            self.app.call_later(cast("BaseApp", self.app).take, hit)

    def paint(self, y: int, width: int, ink: Ink) -> Strip:
        y += len(self._lines) - self.outer_size.height  # the keys stay last, even before a new height is laid out
        left, right = self._lines[y] if y >= 0 else ((), ())
        return (ink_of(self.app, "selection") if y < len(self._lines) - 1 else ink).strip(left, width, right)
