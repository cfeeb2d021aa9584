"""A page for reading: a paragraph that was hard-wrapped flows to the pane's width, not raggedly to both."""

from typing_extensions import override

from innernet_tui.text.markdown.line_shapes import is_item, starts_own_line, wraps
from innernet_tui.ui.kit.documents import syntax
from innernet_tui.ui.kit.documents.document import Document, Lines, Path
from innernet_tui.ui.kit.documents.lines import Line
from innernet_tui.ui.kit.documents.query import Query
from innernet_tui.ui.kit.documents.source import PageDocument

_NARROWEST, _WIDEST = 70, 100  # the columns at which people wrap
_RUN = 200  # lines joined at most, so that a row costs the same on any page
_NOTHING = Lines()


class ProseDocument(Document):
    """Its children still go by the source's lines: those that joined the line above are empty."""

    def __init__(self, text: str) -> None:
        self._page = PageDocument(text)
        self._source = self._page.source

    @override
    def __len__(self) -> int:
        return len(self._page)

    @override
    def child(self, index: int) -> Document | Line:
        if self._runs_on(index):
            return _NOTHING
        line, end = self._page.child(index), index + 1
        while self._runs_on(end):
            end += 1
        if end == index + 1:
            return line
        return line._replace(text=" ".join([line.text.rstrip(), *map(str.strip, self._source.lines[index + 1 : end])]))

    def _runs_on(self, index: int) -> bool:
        """Whether the break before a line is there only because its first word did not fit."""
        lines = self._source.lines
        if not index % _RUN or index >= len(lines):
            return False
        above, line = lines[index - 1], lines[index]
        if not above or not line or len(above) > _WIDEST or above.endswith(("  ", "\\")):
            return False
        if above.startswith(("    ", "\t")) and not is_item(above):
            return False  # it may be code
        return (
            len(above) + 1 + len(line[: 2 * _WIDEST].lstrip().partition(" ")[0]) > _NARROWEST
            and wraps(above, line)
            and not starts_own_line(line)
            and self._source.syntax_at(index - 1) is self._source.syntax_at(index) is syntax.markdown
        )

    @override
    def path_of(self, line: int) -> Path | None:
        if (path := self._page.path_of(line)) is None:
            return None
        (index,) = path
        while self._runs_on(index):
            index -= 1
        return (index,)

    @override
    def expose(self, query: Query) -> bool:
        """Wrapped lines are joined here, so a query with a space may match although it does not in the source."""
        return " " in query.typed or self._page.expose(query)
