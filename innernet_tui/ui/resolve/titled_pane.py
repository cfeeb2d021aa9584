"""A framed document whose captions have tones of their own."""

from typing_extensions import override

from innernet_tui.ui.kit.documents.document import Spot
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.preview.framed_view import FramedView


class TitledPane(FramedView):
    title: StyledText = ()
    subtitle: StyledText = ()

    def set_titles(self, title: StyledText, subtitle: StyledText = ()) -> None:
        if (title, subtitle) != (self.title, self.subtitle):
            self.title, self.subtitle = title, subtitle
            self.refresh()

    @override
    def titles(self) -> tuple[StyledText, StyledText]:
        return self.title, self.subtitle

    def put_near_top(self, spot: Spot) -> None:
        """Scroll so that a row or two of context stand above the spot, and all the other rows follow it."""
        port = self._by_hand()
        port.put(spot, min(2, port.height // 4))
        self._repaint()
