"""The first line of a screen: where one is on the left, and what surrounds it on the right."""

from textual.strip import Strip

from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.painted import Painted
from innernet_tui.ui.kit.frame.styled_text import Ink, Line, Piece


def trail(*steps: str) -> list[Piece]:
    """`atlas ▸ pricing ▸ blame`, with the project first."""
    pieces: list[Piece] = [(Name(steps[0]), "secondary bold")]
    for step in steps[1:]:
        pieces += [(" ▸ ", "muted"), (Name(step), "bold")]
    return pieces


class Header(Painted):
    GROUND = "panel"

    def __init__(self, left: Line = (), right: Line = ()) -> None:
        super().__init__()
        self._sides = (left, right)

    def show(self, left: Line, right: Line = ()) -> None:
        if (left, right) != self._sides:
            self._sides = (left, right)
            self.refresh()

    def paint(self, y: int, width: int, ink: Ink) -> Strip:
        left, right = self._sides
        return ink.strip([(" ", ""), *left], width, [("  ", ""), *right, (" ", "")])
