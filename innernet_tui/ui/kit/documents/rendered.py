"""A page for reading. Only the stretch that is in view is laid out, and only its visible rows are built."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from typing_extensions import override

from innernet_tui.text.markdown import layout
from innernet_tui.text.markdown.headings import headings
from innernet_tui.text.markdown.shown_text import Inline, InlineLink, read_inline
from innernet_tui.ui.kit.documents import syntax
from innernet_tui.ui.kit.documents.document import Document, Lines, Path
from innernet_tui.ui.kit.documents.element_rows import RowMaker
from innernet_tui.ui.kit.documents.lines import Line, Row, styled
from innernet_tui.ui.kit.documents.query import Query
from innernet_tui.ui.kit.documents.source import Language, PageDocument


class KnownLink(NamedTuple):
    """What the memory says of a link. A bare name has no brackets, and is a link only because it is known."""

    target: str
    line: int
    is_wiki: bool = False
    is_dead: bool = False
    is_bare_name: bool = False


class RenderedPage(Document):
    """It shows its source on request, and a node always does. The first child is the front matter."""

    def __init__(self, text: str, language: Language = "markdown") -> None:
        self.text = text
        self.language = language
        self.shows_source = False
        self._known: dict[int, list[KnownLink]] = {}
        self._dead: set[str] = set()
        self._names: re.Pattern[str] | None = None
        self._maker = RowMaker(self._read, self._link_role)
        self._built: dict[int, Document] = {}

    def know(self, links: Iterable[KnownLink]) -> None:
        """Mark the dead links, and make links of the names. Then call the view's `reload`."""
        known = list(links)
        self._known = {}
        for link in known:
            self._known.setdefault(link.line, []).append(link)
        self._dead = {link.target for link in known if link.is_dead}
        names = sorted({link.target for link in known if link.is_bare_name}, key=len, reverse=True)
        self._names = re.compile(rf"(?<![\w/-])(?:{'|'.join(map(re.escape, names))})(?![\w/-])") if names else None
        self._built = {index: part for index, part in self._built.items() if index == 0}

    def outline(self) -> list[tuple[int, str, int]]:
        """Each heading's level, text and line."""
        found = headings(self.text) if self.language == "markdown" else []
        return [(heading.level, self._maker.cell(heading.title).text.strip(), heading.line) for heading in found]

    @property
    def may_have_links(self) -> bool:
        return bool(self._known) or "://" in self.text or (self.language == "markdown" and "[" in self.text)

    @override
    def __len__(self) -> int:
        return len(self._source) if self._is_source else len(self._cuts)

    @override
    def child(self, index: int) -> Document | Row:
        if self._is_source:
            return self._source_line(index)
        if index not in self._built:
            self._built[index] = self._stretch(index - 1) if index else _FrontMatter(self.text[: self._cuts[0]])
        return self._built[index]

    @override
    def share(self, index: int) -> tuple[float, float]:
        if self._is_source:
            return super().share(index)
        # Each child counts one more than its characters, so that none has a share of nothing.
        start, end = self._cuts[index - 1] + index if index else 0, self._cuts[index] + index + 1
        return start / (len(self.text) + len(self)), end / (len(self.text) + len(self))

    @override
    def path_of(self, line: int) -> Path | None:
        if self._is_source:
            return self._source.path_of(line)
        index = min(bisect_right(self._first_lines, line), len(self) - 1)
        part = self.child(index)
        return (index, *(part.path_of(line) or ())) if isinstance(part, Document) else (index,)

    @override
    def expose(self, query: Query) -> bool:
        return self._source.expose(query) if self._is_source else query.may_show_in(self.text)

    @property
    def _is_source(self) -> bool:
        return self.shows_source or self.language == "json"

    @cached_property
    def _source(self) -> PageDocument:
        return PageDocument(self.text, self.language)

    @cached_property
    def _cuts(self) -> list[int]:
        return layout.stretches(self.text)

    @cached_property
    def _first_lines(self) -> list[int]:
        return list(accumulate(self.text.count("\n", start, end) for start, end in pairwise([0, *self._cuts])))

    @cached_property
    def _definitions(self) -> dict[str, str]:
        return layout.definitions(self.text)

    def _stretch(self, index: int) -> Document:
        start, end = self._cuts[index : index + 2]
        follows_gap = not index or self.text.endswith("\n\n", 0, start)
        return _Stretch(self.text[start:end], self._first_lines[index], follows_gap, self._maker)

    def _source_line(self, index: int) -> Line:
        line, links, done = self._source.child(index), [], 0
        for known in self._known.get(index, ()):
            if (start := line.text.find(known.target, done)) >= 0 and known.target:
                done = start + len(known.target)
                links.append(InlineLink(start, done, known.target, known.is_wiki))
        marks = [(link.start, link.end, self._link_role(link)) for link in links]
        return line._replace(links=links, marks=marks) if links else line

    def _read(self, source: str) -> Inline:
        inline = read_inline(source, lambda label: self._definitions.get(" ".join(label.split()).casefold()))
        for name in self._names.finditer(inline.text) if self._names else ():
            if not any(link.start < name.end() and name.start() < link.end for link in inline.links):
                inline.links.append(InlineLink(*name.span(), name[0]))
        inline.links.sort()
        return inline

    def _link_role(self, link: InlineLink) -> str:
        return "dead-link" if link.target in self._dead else "live-link"


class _Stretch(Document):
    def __init__(self, text: str, first_line: int, follows_gap: bool, maker: RowMaker) -> None:
        self._text, self._first_line, self._follows_gap, self._maker = text, first_line, follows_gap, maker
        self._rows: dict[int, Document | Row] = {}

    @cached_property
    def _elements(self) -> list[layout.Element]:
        return layout.elements(self._text, self._first_line, follows_gap=self._follows_gap) if self._text else []

    @override
    def __len__(self) -> int:
        return len(self._elements)

    @override
    def child(self, index: int) -> Document | Row:
        if index not in self._rows:
            self._rows[index] = self._maker.rows(self._elements[index])
        return self._rows[index]

    @override
    def path_of(self, line: int) -> Path | None:
        if not self._elements:
            return None
        index = max(bisect_right(self._elements, line, key=lambda element: element.line) - 1, 0)
        part = self.child(index)
        inner = part.path_of(max(line, self._elements[index].line)) if isinstance(part, Document) else None
        return (index, *(inner or ()))

    @override
    def expose(self, query: Query) -> bool:
        return query.may_show_in(self._text)


class _FrontMatter(Document):
    """One row until it is clicked, or a search finds something in it."""

    def __init__(self, text: str) -> None:
        self._fields = text.split("\n")[1:-2]
        self._has_any = bool(text)
        self._is_open = False

    @cached_property
    def _summary(self) -> str:
        fields: dict[str, str] = dict(re.findall(r"(?m)^([\w-]+) *[:=] *(.*)", "\n".join(self._fields)))
        return fields.get("title", "").strip("\"'") or ", ".join(fields)

    @override
    def __len__(self) -> int:
        return 3 if self._has_any else 0

    @override
    def child(self, index: int) -> Document | Row:
        if index == 0:
            arrow = "▾" if self._is_open else "▸"
            return styled((f"{arrow} front matter  ", "muted"), (self._summary, "strong"), fill=" ")._replace(number=0)
        shown = enumerate(self._fields if self._is_open else (), 1)
        if index == 1:
            return Lines(Line(text, syntax=syntax.front_matter, gutter=[("  ", "")], number=at) for at, text in shown)
        return Line(number=len(self._fields) + 1)

    @override
    def activate(self) -> bool:
        self._is_open = not self._is_open
        return True

    @override
    def expose(self, query: Query) -> bool:
        self._is_open |= any(map(query.is_in, self._fields))
        return True
