"""How the sides and the result share the screen."""

from textual.widget import Widget

from innernet_tui.ui.resolve.result_pane import ResultPane
from innernet_tui.ui.resolve.sides_pane import SidesPane

_BARS = 2  # the screen's first and last line
_FRAME = 2
_FEWEST_SIDES = 6  # rows; with fewer, the sides are shut down to their frame
_RESULT_SHARE = 9 / 20  # as in the stylesheet


class PaneSplit:
    """Stacked sides give way to a choice that is too tall for the result pane, since it shows both of them too."""

    def __init__(self, sides: SidesPane, result: ResultPane) -> None:
        self._sides, self._result = sides, result
        self.zoomed = False
        self._region: object = None
        self._wanted = 0
        self._rows: int | None = None
        self._sides_asked_for = False

    @property
    def focused(self) -> Widget:
        return self._result if self._sides.screen.focused is self._result else self._sides

    def arrange(self, focus: Widget, *, with_result: bool) -> None:
        self._sides.display = focus is self._sides or not self.zoomed
        self._result.display = with_result and (focus is self._result or not self.zoomed)
        self._sides.screen.set_focus(focus)

    def switch(self) -> None:
        self._sides_asked_for = self.focused is self._result
        self.arrange(self._sides if self._sides_asked_for else self._result, with_result=True)
        self._fit()

    def make_room(self, region: object) -> None:
        """While the `region` is the same the panes keep their sizes, so that trying each side moves nothing."""
        if region != self._region:
            self._region, self._wanted, self._sides_asked_for = region, 0, False
        if self._sides.stacked:
            self._wanted = max(self._wanted, self._result.choice_rows() + _FRAME)
        self._fit()

    def _fit(self) -> None:
        room = self._sides.app.size.height - _BARS
        rows = self._wanted if room - self._wanted >= _FEWEST_SIDES else room - _FRAME
        grown = min(rows, self._wanted) > int(room * _RESULT_SHARE) and self._sides.stacked
        grown = grown and not self.zoomed and not self._sides_asked_for
        if self._rows != (height := rows if grown else None):  # setting it lays the whole screen out again
            self._rows = self._result.styles.height = height
        if grown and rows == room - _FRAME:
            self._sides.screen.set_focus(self._result)
