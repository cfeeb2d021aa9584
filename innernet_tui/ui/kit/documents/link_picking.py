"""Stepping from link to link in a document."""

from collections.abc import Iterator
from itertools import chain, takewhile
from typing import NamedTuple, Protocol

from innernet_tui.text.markdown.shown_text import InlineLink
from innernet_tui.ui.kit.documents.document import Document, Path, Spot, walk
from innernet_tui.ui.kit.documents.lines import cells_of


class PickedLink(NamedTuple):
    spot: Spot
    link: InlineLink


class Navigator(Protocol):
    """Whoever knows where a view's links lead."""

    def prepare(self) -> None:
        """The view has the focus, and perhaps a new document."""

    def describe(self, link: InlineLink) -> tuple[str, str]:
        """Where it leads, and the role to say that in."""

    def follow(self, link: InlineLink, *, by_key: bool) -> None: ...

    def offers(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Whether "travel", "outline" or "backlinks" would do anything."""

    def travel(self, step: int) -> None:
        """Back for -1, and forward for 1."""

    def show_outline(self) -> None: ...

    def show_backlinks(self) -> None: ...


def next_link(document: Document, part: Path, after: Spot, *, back: bool) -> PickedLink | None:
    """The first link past a spot in one part of a document, going round the end if need be."""
    start = after.path if after.path[: len(part)] == part else part
    onward = (one for one in _links(document, part, start, back) if (one.spot < after if back else one.spot > after))
    return next(chain(onward, _links(document, part, part, back)), None)


def link_at(document: Document, spot: Spot) -> PickedLink | None:
    _, row = next(walk(document, spot.path))
    under = (link for link in cells_of(row)[spot.cell].links if link.start <= spot.offset < link.end)
    return next((PickedLink(spot._replace(offset=link.start), link) for link in under), None)


def _links(document: Document, part: Path, start: Path, back: bool) -> Iterator[PickedLink]:
    for path, row in takewhile(lambda found: found[0][: len(part)] == part, walk(document, start, back=back)):
        cells = enumerate(cells_of(row))
        found = [PickedLink(Spot(path, index, link.start), link) for index, cell in cells for link in cell.links]
        yield from reversed(found) if back else found
