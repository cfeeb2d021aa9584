"""A document in a frame."""

from textual.strip import Strip
from typing_extensions import override

from innernet_tui.ui.kit.documents.document import Spot
from innernet_tui.ui.kit.documents.view import DocumentView
from innernet_tui.ui.kit.frame.painted import Painted, between, edge
from innernet_tui.ui.kit.frame.styled_text import StyledText, ToneStyles


class FramedView(DocumentView, Painted, inherit_css=False):
    """Its stylesheet leaves a cell of padding all round, and the frame is painted there."""

    _captions = ("", "")

    def caption(self, title: str, subtitle: str = "") -> None:
        if (title, subtitle) != self._captions:
            self._captions = (title, subtitle)
            self.refresh()

    def titles(self) -> tuple[StyledText, StyledText]:
        """What the top and the bottom of the frame say."""
        title, subtitle = self._captions
        return [(title, "primary bold" if self.has_focus else "bold")], [(subtitle, "muted")]

    @override
    def paint(self, y: int, width: int, tones: ToneStyles) -> Strip:
        tone = "primary" if self.has_focus else "frame"
        if width < 6:
            return tones.strip((), width)
        if y == 0:
            return edge(tones, tone, "╭╮", width, self.titles()[0])
        if y == self.outer_size.height - 1:
            return edge(tones, tone, "╰╯", width, right=self.titles()[1])
        return between(tones, tone, "││", self.render_line(y - 1))


class TitledPane(FramedView):
    """Its captions have tones of their own."""

    title: StyledText = ()
    subtitle: StyledText = ()

    def set_titles(self, title: StyledText, subtitle: StyledText = ()) -> None:
        if (title, subtitle) != (self.title, self.subtitle):
            self.title, self.subtitle = title, subtitle
            self.refresh()

    @override
    def titles(self) -> tuple[StyledText, StyledText]:
        return self.title, self.subtitle

    def ends_above(self, part: int) -> bool:
        """Whether the last row on screen comes before this part of the document."""
        rows = self._ready().rows()
        return bool(rows) and rows[-1].path < (part,)

    def put_near_top(self, spot: Spot) -> None:
        """Scroll so that a row or two of context stand above the spot, and all the other rows follow it."""
        port = self._by_hand()
        port.put(spot, min(2, port.height // 4))
        self._repaint()
