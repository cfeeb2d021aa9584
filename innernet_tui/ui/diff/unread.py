"""Which of a diff's text a reader must see, and which of that has not been on screen yet."""

from collections.abc import Iterable, Iterator

from innernet_tui.ui.diff.row_styles import marks_a_word
from innernet_tui.ui.kit.documents.document import Document, Path, Spot, walk
from innernet_tui.ui.kit.documents.lines import cells_of
from innernet_tui.ui.kit.documents.scroller import Scroller

_STEP = 20  # characters; fewer than any pane is wide, so that each screen row of a wrapped line has a spot


def spots_to_read(document: Document, path: Path) -> Iterator[Spot]:
    """The spots in the rows under `path` that a reader must see, from the top.

    In a line with marked words those are the words. In a note, a comment, or another line that is new or gone, it is
    all its text.
    """
    for found, row in walk(document, path):
        if found[: len(path)] != path:
            return
        spots = []
        for cell, line in enumerate(cells_of(row)):
            marked = [(start, end) for start, end, role in line.marks if marks_a_word(role)]
            is_read_whole = line.role.endswith("block") or (line.role.endswith("-line") and not marked)
            for start, end in [(0, len(line.text))] if is_read_whole else marked:
                spots += [(offset, cell) for offset in (*range(start, end, _STEP), max(end - 1, start))]
        yield from (Spot(found, cell, offset) for offset, cell in sorted(spots))


class UnreadSpots:
    """Spots are crossed off in order only. So one that was scrolled past unseen stays next, wherever the view goes."""

    def __init__(self, spots: Iterable[Spot] = ()) -> None:
        self._spots = iter(spots)
        self.last_given: Spot | None = None
        self.is_done = False

    def next_after(self, view: Scroller) -> Spot | None:
        """Cross off what the view shows, and give the first spot that is left."""
        self.last_given = self.last_given or next(self._spots, None)
        while self.last_given and view.shows(self.last_given):
            self.last_given = next(self._spots, None)
        self.is_done = self.last_given is None
        return self.last_given
