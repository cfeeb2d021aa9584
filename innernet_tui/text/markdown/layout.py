"""A page as the things that a reader sees one under another: paragraphs, headings, tables, code and gaps.

A long page is first cut into `stretches`, each of which can be laid out without the others.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from innernet_tui.text.markdown.blocks import blanked, fences
from innernet_tui.text.markdown.front_matter import front_matter_end
from innernet_tui.text.markdown.line_state import NOTHING_OPEN, QUOTE, LineKind, LineState, marks_opened, read_line
from innernet_tui.text.markdown.notes import callout, fenced_note, fenced_note_spans, indented_note
from innernet_tui.text.markdown.shown_text import HTML_TAG, read_inline
from innernet_tui.text.markdown.tables import HTML_TABLE_START, html_table_spans

ElementKind = Literal["paragraph", "heading", "table", "html_table", "code", "rule", "gap", "note_title", "note_end"]

NOTE, FOOTNOTE = "!", "[^"  # in an element's `containers`

_STRETCH = 2500  # characters: about a screenful
# These are left for `re` to compile when first needed.
_BETWEEN_BLOCKS = r"\n\n(?=[^\s\d])"  # not before a numbered item, whose number depends on those above
_BETWEEN_LINES = r"\n(?=[^\s|][^|\n]*+\n)"
_TABLE_RULE = r"\|? *:?-+:? *(?:\| *:?-+:? *)*\|?$"
_DEFINITION = r"""(?m)^[ >]*\[(?!\^)([^\[\]\n]+)\]:[ \t]*\n?[ \t]*(?:<([^<>\n]*)>|(\S+))(?:[ \t]+["'(].*)?[ \t]*$"""
_OWN_LINE = r"\[\^[^\]]+\]:|\{%|:::|[*_]*[A-Z][\w-]*(?: [\w-]+)?[*_]*:[*_]*\s"
_DEEPEST_NOTE = 8  # fenced notes that are drawn one inside another
_NARROWEST_WRAP = 50  # nobody wraps text at fewer columns, so a break after a shorter line was meant


class Element(NamedTuple):
    """`lines` start at source line `line`, without the marks of the quotes and items that they are in.

    `containers` has ">" for a quote, and for an item its marker ("-" or "3."), for a note `NOTE` and its type ("!tip"),
    and `FOOTNOTE`. Those from index `opened` on start here.
    `detail` is a heading's hashes, or the line that opens a fence.
    """

    kind: ElementKind
    line: int
    lines: list[str]
    containers: tuple[str, ...] = ()
    opened: int = 0
    detail: str = ""


def stretches(text: str) -> list[int]:
    """Where each starts, and where the last ends. The front matter comes before the first."""
    cuts = [front_matter_end(text)]
    if len(text) < 2 * _STRETCH:
        return [*cuts, len(text)]
    unbroken = _unbroken_spans(text)
    while (wanted := cuts[-1] + _STRETCH) < len(text):
        found = re.compile(_BETWEEN_BLOCKS).search(text, wanted, wanted + 3 * _STRETCH)
        found = found or re.compile(_BETWEEN_LINES).search(text, wanted + 3 * _STRETCH)
        cut = found.end() if found else len(text)
        comment = text.rfind("\n<!--", cuts[-1], cut)
        if comment >= 0 and (comment_end := text.find("-->", comment)) > cut:
            cut = _line_end(text, comment_end)
        while unbroken and unbroken[-1][0] < cut:
            cut = max(cut, unbroken.pop()[1])
        cuts.append(cut)
    return cuts if cuts[-1] == len(text) and len(cuts) > 1 else [*cuts, len(text)]


def _unbroken_spans(text: str) -> list[tuple[int, int]]:
    """Code, fenced notes and HTML tables, which a blank line does not end. The last on the page comes first."""
    code = fences(text)
    first_and_last = _fenced_notes(text) + html_table_spans(text)
    spans = [(first, _line_end(text, last)) for first, last in first_and_last]
    return sorted([*spans, *((block.start, block.end) for block in code)], reverse=True)


def _fenced_notes(text: str) -> list[tuple[int, int]]:
    """Most pages have none, and are spared the search for their code."""
    if not fenced_note_spans(text):
        return []
    return fenced_note_spans(blanked(text, fences(text)))


def _line_end(text: str, at: int) -> int:
    return text.find("\n", at) + 1 or len(text)


def definitions(text: str) -> dict[str, str]:
    """Each reference link's label, in lower case, with its target."""
    found = re.findall(_DEFINITION, text) if "]:" in text else []
    return {" ".join(label.split()).casefold(): in_angles or bare for label, in_angles, bare in reversed(found)}


def elements(stretch: str, first_line: int, *, follows_gap: bool) -> list[Element]:
    """Comments and link definitions are left out. There is one gap where the writer left any, and above a heading."""
    found: list[Element] = []
    for element in _inside_fenced_notes(_Grouper(stretch, first_line).elements()):
        after_gap = found[-1].kind == "gap" if found else follows_gap
        if element.kind == "paragraph" and _is_unseen(element):
            continue
        if element.kind == "gap" and after_gap:
            continue
        if element.kind == "heading" and not after_gap and not element.containers:
            found.append(Element("gap", element.line, []))
        elif found and after_gap:  # a gap is inside only what goes on below it
            found[-1] = found[-1]._replace(containers=found[-1].containers[: element.opened])
            if len(found) > 1 and found[-2].kind == "note_title" and found[-2].containers == found[-1].containers:
                found.pop()  # a note's text starts right below its title
        found.append(element)
    if found and found[-1].kind == "gap":
        found[-1] = found[-1]._replace(containers=())
    return found


def flowed(lines: list[str]) -> str:
    """A paragraph's text, with a line feed only where the break was meant."""
    text = lines[0]
    for above, line in pairwise(lines):
        is_short = len(above) + len(line.partition(" ")[0]) < _NARROWEST_WRAP and not line[:1].islower()
        is_meant = above.endswith(("  ", "\\")) or (is_short and "<" not in above) or re.match(_OWN_LINE, line)
        text = text.removesuffix("\\").rstrip() + ("\n" if is_meant else " ") + line
    return text.rstrip()


def _is_unseen(paragraph: Element) -> bool:
    if paragraph.lines[0][:1] not in ("[", "<", "{"):
        return False
    text = "\n".join(paragraph.lines)
    if text.startswith(("<script", "<style")) or ("]:" in text and not re.sub(_DEFINITION, "", text).strip()):
        return True
    return text[0] != "[" and len(text) < _STRETCH and not read_inline(text).text.strip()


class _Grouper:
    """Goes through a stretch line by line. Each line joins the element that is open, or starts the next one."""

    def __init__(self, stretch: str, first_line: int) -> None:
        self._stretch, self._first_line = stretch, first_line
        self._note_edges = {line_start for span in _fenced_notes(stretch) for line_start in span}
        self._table_ends = dict(html_table_spans(stretch))
        self._found: list[Element] = []
        self._state = NOTHING_OPEN
        self._containers: tuple[str, ...] = ()
        self._fence_indent = 0
        self._table_end = -1  # where the last line of the latest HTML table starts

    def elements(self) -> list[Element]:
        start = 0
        for number, line in enumerate(self._stretch.removesuffix("\n").split("\n"), self._first_line):
            self._take(line, number, start)
            start += len(line) + 1
        return self._found

    def _take(self, line: str, number: int, start: int) -> None:
        if start <= self._table_end:
            quotes = self._state.containers.count(QUOTE)
            self._found[-1].lines.append(re.sub(rf"^(?: *>){{0,{quotes}}}", "", line))
            return
        if self._found and self._found[-1].kind == "table" and not self._containers and line.startswith("|"):
            self._found[-1].lines.append(line)
            return
        before = self._state
        stands_alone = start in self._note_edges or start in self._table_ends
        if stands_alone and not line.startswith((" ", "\t")):  # it ends the item above, and is no part of its text
            before = before._replace(in_paragraph=False)
        kind, self._state, content = read_line(before, line)
        is_text = kind in ("paragraph_start", "paragraph", "indented")
        if is_text and start in self._note_edges:
            self._add_note_edge(self._new(kind, content, line, number, before), content)
        elif is_text and start in self._table_ends and re.match(HTML_TABLE_START, content + " "):
            self._found.append(self._new(kind, content, line, number, before)._replace(kind="html_table"))
            self._table_end = self._table_ends[start]
            self._state = LineState(self._state.containers)
        elif kind != "comment" and not (self._found and self._join(kind, content, line, number)):
            self._add(self._new(kind, content, line, number, before), kind, content, line)

    def _join(self, kind: LineKind, content: str, line: str, number: int) -> bool:
        """Add the line to the last element, if it belongs there."""
        last = self._found[-1]
        if kind == "fenced":
            if self._state.fence:
                last.lines.append(content[min(self._fence_indent, len(content) - len(content.lstrip())) :])
        elif kind == "indented" and last.kind == "code" and not last.detail:
            last.lines.append(_indented(line, self._state))
        elif kind not in ("paragraph", "underline") or not _joins(last, kind, content):
            return False
        elif kind == "underline":
            self._found[-1] = last._replace(kind="heading", detail="#" if content[0] == "=" else "##")
        elif last.kind == "paragraph" and "|" in content and re.match(_TABLE_RULE, content):
            header = last.lines.pop()
            opened = len(self._containers) if last.lines else self._found.pop().opened
            self._found.append(Element("table", number - 1, [header, content], self._containers, opened))
        else:
            last.lines.append(content + "  " * line.endswith("  "))
        return True

    def _new(self, kind: LineKind, content: str, line: str, number: int, before: LineState) -> Element:
        """The line as a paragraph, inside the containers that it keeps and opens."""
        kept = len(self._containers)
        if kind != "paragraph":
            kept, marks = marks_opened(before, self._state, line)
            self._containers = self._containers[:kept] + _numbered(marks, self._containers[kept:])
        return Element("paragraph", number, [content + "  " * line.endswith("  ")], self._containers, kept)

    def _add(self, element: Element, kind: LineKind, content: str, line: str) -> None:
        opened = element.containers[element.opened :]
        note = None
        if kind == "note_start":
            note = indented_note(content)
        elif opened[-1:] == (">",):
            note = callout(content)
        if note:
            self._containers = (*self._containers[:-1], NOTE + note.type)
            element = element._replace(kind="note_title", lines=[note.title], containers=self._containers)
        elif kind == "blank" and all(mark == ">" for mark in opened):
            element = element._replace(kind="gap")
        elif kind == "heading":
            hashes = content[: len(content) - len(content.lstrip("#"))]
            title = re.sub(r"\s+#+$", "", content[len(hashes) :]).strip()
            element = element._replace(kind="heading", lines=[title], detail=hashes)
        elif kind in ("rule", "underline"):
            element = element._replace(kind="rule")
        elif kind == "fence_start":
            element = element._replace(kind="code", line=element.line + 1, lines=[], detail=content)
            widths = self._state.containers
            self._fence_indent = 0 if QUOTE in widths else max(line.find(content) - sum(widths), 0)
        elif kind == "indented" and not re.match(HTML_TAG, content):
            element = element._replace(kind="code", lines=[_indented(line, self._state)])
        elif kind == "comment_start":  # only what follows it on its line is seen
            element = element._replace(lines=[content.partition("-->")[2].strip()])
            if not element.lines[0]:
                return
        self._found.append(element)

    def _add_note_edge(self, element: Element, content: str) -> None:
        if note := fenced_note(content):
            self._found.append(element._replace(kind="note_title", lines=[note.title], detail=NOTE + note.type))
        else:
            self._found.append(element._replace(kind="note_end"))


def _inside_fenced_notes(found: list[Element]) -> Iterator[Element]:
    """A fenced note's lines have no mark of their own, so its container is put in here. Its closing line goes."""
    open_notes: list[tuple[int, str]] = []  # each one's place among the containers, and its mark
    for element, following in pairwise([*found, None]):
        assert element is not None
        if element.kind == "note_end":
            del open_notes[-1:]
            continue
        containers, opened = list(element.containers), element.opened
        for depth, mark in open_notes[:_DEEPEST_NOTE]:
            containers.insert(depth, mark)
            opened += 1
        if element.kind == "note_title" and element.detail:
            open_notes.append((len(containers), element.detail))
            containers.append(element.detail)
        is_last_gap = element.kind == "gap" and following is not None and following.kind == "note_end"
        if not is_last_gap:
            yield element._replace(containers=tuple(containers), opened=opened)


def _joins(current: Element, kind: str, content: str) -> bool:
    if kind == "underline":
        return current.kind == "paragraph" and not current.lines[-1].startswith(("<", "["))
    return current.kind == "paragraph" or (current.kind == "table" and "|" in content)


def _indented(line: str, state: LineState) -> str:
    line = line.expandtabs(4)
    return line.lstrip(" >") if QUOTE in state.containers else line[sum(state.containers) + 4 :]


def _numbered(marks: tuple[str, ...], closed: tuple[str, ...]) -> tuple[str, ...]:
    """An item after the one numbered 3 is 4, whatever number its writer gave it."""
    if marks and closed and marks[0][0].isdigit() and closed[0][0].isdigit():
        return (f"{int(closed[0][:-1]) + 1}.", *marks[1:])
    return marks
