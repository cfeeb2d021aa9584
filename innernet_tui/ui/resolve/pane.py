"""A framed document whose captions have tones of their own."""

from innernet_tui.ui.kit.frame.styled_text import Line
from innernet_tui.ui.kit.preview.framed_view import FramedView


class Pane(FramedView):
    title: Line = ()
    subtitle: Line = ()

    def set_titles(self, title: Line, subtitle: Line = ()) -> None:
        if (title, subtitle) != (self.title, self.subtitle):
            self.title, self.subtitle = title, subtitle
            self.refresh()

    def titles(self) -> tuple[Line, Line]:
        return self.title, self.subtitle
