"""A document is a tree whose leaves are rows. Nothing is built until the view walks to it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from typing_extensions import override

from innernet_tui.ui.kit.documents.lines import Columns, Line, Piece, Row, cells_of
from innernet_tui.ui.kit.documents.query import Query

Path = tuple[int, ...]

CHUNK = 4096  # a longer line is wrapped piece by piece, so that only the visible piece costs anything


class Spot(NamedTuple):
    """A character in one cell of a row."""

    path: Path
    cell: int = 0
    offset: int = 0


class Document:
    """`titles` stays above the rows."""

    titles: Row | None = None

    def __len__(self) -> int:
        raise NotImplementedError

    def child(self, index: int) -> "Document | Row":
        raise NotImplementedError

    def share(self, index: int) -> tuple[float, float]:
        """The part of the scroll bar that a child stands for."""
        return index / len(self), (index + 1) / len(self)

    def path_of(self, line: int) -> Path | None:
        """Where a line of the source is shown."""
        return None

    def label(self, index: int) -> Piece | None:
        """What stands in a child's gutter when it is the first in view, and its own label has scrolled away."""
        return None

    def expose(self, query: Query) -> bool:
        """Uncover hidden matches. False promises that there is none here, which spares a search the walk."""
        return True

    def activate(self) -> bool:
        """Answer a click on one of the rows; True if the rows changed."""
        return False


class Lines(Document):
    """Rows that are already styled."""

    def __init__(self, rows: Iterable[Row | str] = ()) -> None:
        self._rows = [Line(row) if isinstance(row, str) else row for row in rows]

    @override
    def __len__(self) -> int:
        return len(self._rows)

    @override
    def child(self, index: int) -> Row:
        return self._rows[index]


Part = Document | Row | Callable[[], Document]


class Stack(Document):
    """Parts one under another. A part given as a function is built when it is first scrolled to."""

    _UNBUILT_ROWS = 30

    def __init__(self, parts: Iterable[Part] = ()) -> None:
        self._parts = list(parts)
        self._edges: list[int] = []

    @property
    def first(self) -> Part | None:
        return self._parts[0] if self._parts else None

    def extend(self, parts: Iterable[Part]) -> None:
        """Add parts at the end; then call the view's `reload`."""
        self._parts.extend(parts)
        self._edges = []

    @override
    def __len__(self) -> int:
        return len(self._parts)

    @override
    def child(self, index: int) -> Document | Row:
        part = self._parts[index]
        if callable(part):
            part = self._parts[index] = part()
        return part

    @override
    def share(self, index: int) -> tuple[float, float]:
        if not self._edges:
            self._edges = [0, *accumulate(map(self._weight, self._parts))]
        return self._edges[index] / self._edges[-1], self._edges[index + 1] / self._edges[-1]

    def _weight(self, part: Part) -> int:
        if isinstance(part, Document):
            return len(part) or 1
        return self._UNBUILT_ROWS if callable(part) else 1

    @override
    def path_of(self, line: int) -> Path | None:
        for index in range(len(self)):
            part = self.child(index)
            if isinstance(part, Document) and (path := part.path_of(line)) is not None:
                return (index, *path)
        return None


class Chunks(Document):
    """A very long row, as several."""

    def __init__(self, row: Row) -> None:
        self._row = row
        self._cells = cells_of(row)

    @override
    def __len__(self) -> int:
        return -(-max(len(cell.text) for cell in self._cells) // CHUNK)

    @override
    def child(self, index: int) -> Row:
        cells = tuple(self._chunk(cell, index) for cell in self._cells)
        return self._row._replace(cells=cells) if isinstance(self._row, Columns) else cells[0]

    def locate(self, cell: int, offset: int) -> tuple[int, int]:
        """The chunk that holds a character, and its offset there."""
        text, index = self._cells[cell].text, offset // CHUNK
        index = min(index + (offset >= self._start(text, index + 1)), len(self) - 1)
        return index, offset - self._start(text, index)

    @staticmethod
    def _start(text: str, index: int) -> int:
        edge = index * CHUNK
        return edge if not 0 < edge < len(text) else text.rfind(" ", edge - 200, edge) + 1 or edge

    def _chunk(self, line: Line, index: int) -> Line:
        start, end = self._start(line.text, index), self._start(line.text, index + 1)
        marks = [(max(a - start, 0), b - start, role) for a, b, role in line.marks if a < end and b > start]
        gutter = line.gutter if not index else line.rail or [(" " * len(text), "") for text, _ in line.gutter]
        starting = (link for link in line.links if start <= link.start < end)
        links = [link._replace(start=link.start - start, end=link.end - start) for link in starting]
        return line._replace(text=line.text[start:end], marks=marks, gutter=gutter, links=links)


def node(document: Document, index: int) -> Document | Row:
    """A document's child, with a very long row turned into its chunks."""
    child = document.child(index)
    if isinstance(child, Document):
        return child
    return Chunks(child) if any(len(cell.text) > CHUNK and not cell.fill for cell in cells_of(child)) else child


def walk(
    document: Document,
    start: Sequence[int] = (),
    *,
    back: bool = False,
    enter: Callable[[Document], bool] | None = None,
    above: Path = (),
) -> Iterator[tuple[Path, Row]]:
    """The rows from `start` on, or from there backwards. `start` may be partial, or no longer exist."""
    if enter and not enter(document):
        return
    size = len(document)
    first = start[0] if start else size - 1 if back else 0
    for index in range(min(first, size - 1), -1, -1) if back else range(first, size):
        child = node(document, index)
        if isinstance(child, Document):
            below = start[1:] if index == first else ()
            yield from walk(child, below, back=back, enter=enter, above=(*above, index))
        else:
            yield (*above, index), child


def descend(document: Document, path: Path) -> Iterator[tuple[Document, int]]:
    """Each document on the way to a row, with the index that is taken in it."""
    here: Document | Row = document
    for index in path:
        if not isinstance(here, Document) or index >= len(here):
            return
        yield here, index
        here = node(here, index)


def pinpoint(document: Document, spot: Spot) -> Spot:
    """The same spot, inside its chunk if the row is very long."""
    steps = list(descend(document, spot.path))
    if steps and isinstance(chunks := node(*steps[-1]), Chunks):
        index, offset = chunks.locate(spot.cell, spot.offset)
        return Spot((*spot.path, index), spot.cell, offset)
    return spot


def progress(document: Document, path: Path, within: float) -> float:
    """How far down the document a point is, from 0 to 1; `within` is how far down its row."""
    low, size = 0.0, 1.0
    for parent, index in descend(document, path):
        start, end = parent.share(index)
        low, size = low + size * start, size * (end - start)
    return low + size * within


def path_at(document: Document, fraction: float) -> Path:
    """The reverse of `progress`."""
    path: list[int] = []
    here: Document | Row = document
    while isinstance(here, Document) and len(here):
        low, high = 0, len(here) - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if here.share(middle)[1] <= fraction else (low, middle)
        start, end = here.share(low)
        fraction = (fraction - start) / (end - start)
        path.append(low)
        here = node(here, low)
    return tuple(path)
