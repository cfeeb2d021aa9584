"""Finding text in a document, folded stretches included."""

from collections.abc import Iterator
from itertools import chain

from innernet_tui.ui.kit.documents.document import Document, Path, Spot, walk
from innernet_tui.ui.kit.documents.lines import cells_of
from innernet_tui.ui.kit.documents.query import Query


def next_match(document: Document, query: Query, after: Spot, *, back: bool = False) -> Spot | None:
    """The first match past a spot, going round the end if need be."""
    onward = (spot for spot in _matches(document, query, after.path, back) if (spot < after if back else spot > after))
    return next(chain(onward, _matches(document, query, (), back)), None)


def _matches(document: Document, query: Query, start: Path, back: bool) -> Iterator[Spot]:
    for path, row in walk(document, start, back=back, enter=lambda part: part.expose(query)):
        spots: list[Spot] = []
        seen: set[str] = set()  # a line that stands in several columns is one stop
        for index, cell in enumerate(cells_of(row)):
            if cell.text not in seen:
                seen.add(cell.text)
                spots += (Spot(path, index, match.start()) for match in query.pattern.finditer(cell.text))
        yield from reversed(spots) if back else spots
