"""The first line of a screen: where one is on the left, and what surrounds it on the right."""

from textual.strip import Strip
from typing_extensions import override

from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.painted import Painted
from innernet_tui.ui.kit.frame.styled_text import Piece, StyledText, ToneStyles


def trail(*steps: str) -> list[Piece]:
    """`atlas ▸ pricing ▸ blame`, with the project first."""
    pieces: list[Piece] = [(Name(steps[0]), "secondary bold")]
    for step in steps[1:]:
        pieces += [(" ▸ ", "muted"), (Name(step), "bold")]
    return pieces


class Header(Painted):
    GROUND = "panel"

    def __init__(self, left: StyledText = (), right: StyledText = ()) -> None:
        super().__init__()
        self._sides = (left, right)

    def show(self, left: StyledText, right: StyledText = ()) -> None:
        if (left, right) != self._sides:
            self._sides = (left, right)
            self.refresh()

    @override
    def paint(self, y: int, width: int, tones: ToneStyles) -> Strip:
        left, right = self._sides
        return tones.strip([(" ", ""), *left], width, [("  ", ""), *right, (" ", "")])
