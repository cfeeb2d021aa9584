"""Finding text in a document, folded stretches included."""

import re
from collections.abc import Iterator
from itertools import chain

from innernet_tui.text.same_word import any_spelling
from innernet_tui.ui.kit.documents.document import Document, Path, Spot, walk
from innernet_tui.ui.kit.documents.lines import cells_of


def pattern_for(query: str) -> re.Pattern[str] | None:
    """The query is plain text. Accents never count, and letter case counts only if it has a capital."""
    return re.compile(any_spelling(query, keep_case=query != query.lower())) if query else None


def next_match(document: Document, pattern: re.Pattern[str], after: Spot, *, back: bool = False) -> Spot | None:
    """The first match past a spot, going round the end if need be."""
    onward = (
        spot for spot in _matches(document, pattern, after.path, back) if (spot < after if back else spot > after)
    )
    return next(chain(onward, _matches(document, pattern, (), back)), None)


def _matches(document: Document, pattern: re.Pattern[str], start: Path, back: bool) -> Iterator[Spot]:
    for path, row in walk(document, start, back=back, enter=lambda part: part.expose(pattern)):
        spots: list[Spot] = []
        seen: set[str] = set()  # a line that stands in several columns is one stop
        for index, cell in enumerate(cells_of(row)):
            if cell.text not in seen:
                seen.add(cell.text)
                spots += (Spot(path, index, match.start()) for match in pattern.finditer(cell.text))
        yield from reversed(spots) if back else spots
