"""A page as the things that a reader sees one under another: paragraphs, headings, tables, code and gaps.

A long page is first cut into `stretches`, each of which can be laid out without the others.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from innernet_tui.text.markdown.blocks import fences
from innernet_tui.text.markdown.front_matter import front_matter_end
from innernet_tui.text.markdown.line_state import NOTHING_OPEN, QUOTE, LineState, marks_opened, read_line
from innernet_tui.text.markdown.shown_text import HTML_TAG, read_inline

ElementKind = Literal["paragraph", "heading", "table", "code", "rule", "gap"]

_STRETCH = 2500  # characters: about a screenful
# These are left for `re` to compile when first needed.
_BETWEEN_BLOCKS = r"\n\n(?=[^\s\d])"  # not before a numbered item, whose number depends on those above
_BETWEEN_LINES = r"\n(?=[^\s|][^|\n]*+\n)"
_TABLE_RULE = r"\|? *:?-+:? *(?:\| *:?-+:? *)*\|?$"
_DEFINITION = r"""(?m)^[ >]*\[(?!\^)([^\[\]\n]+)\]:[ \t]*\n?[ \t]*(?:<([^<>\n]*)>|(\S+))(?:[ \t]+["'(].*)?[ \t]*$"""
_OWN_LINE = r"\[\^[^\]]+\]:|\{%|:::|[*_]*[A-Z][\w-]*(?: [\w-]+)?[*_]*:[*_]*\s"
_NARROWEST_WRAP = 50  # nobody wraps text at fewer columns, so a break after a shorter line was meant


class Element(NamedTuple):
    """`lines` start at source line `line`, without the marks of the quotes and items that they are in.

    `containers` has ">" for a quote, and for an item its marker: "-" or "3.". Those from index `opened` on start here.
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
    code = fences(text)
    while (wanted := cuts[-1] + _STRETCH) < len(text):
        found = re.compile(_BETWEEN_BLOCKS).search(text, wanted, wanted + 3 * _STRETCH)
        found = found or re.compile(_BETWEEN_LINES).search(text, wanted + 3 * _STRETCH)
        cut = found.end() if found else len(text)
        index = bisect_right(code, cut - 1, key=lambda block: block.start)
        comment = text.rfind("\n<!--", cuts[-1], cut)
        if index and code[index - 1].end > cut:
            cut = code[index - 1].end
        elif comment >= 0 and (comment_end := text.find("-->", comment)) > cut:
            cut = text.find("\n", comment_end) + 1 or len(text)
        cuts.append(cut)
    return cuts if cuts[-1] == len(text) and len(cuts) > 1 else [*cuts, len(text)]


def definitions(text: str) -> dict[str, str]:
    """Each reference link's label, in lower case, with its target."""
    found = re.findall(_DEFINITION, text) if "]:" in text else []
    return {" ".join(label.split()).casefold(): in_angles or bare for label, in_angles, bare in reversed(found)}


def elements(stretch: str, first_line: int, *, follows_gap: bool) -> list[Element]:
    """Comments and link definitions are left out. There is one gap where the writer left any, and above a heading."""
    found: list[Element] = []
    for element in _grouped(stretch.removesuffix("\n").split("\n"), first_line):
        after_gap = found[-1].kind == "gap" if found else follows_gap
        if element.kind == "paragraph" and _is_unseen(element):
            continue
        if element.kind == "heading" and not after_gap and not element.containers:
            found.append(Element("gap", element.line, []))
        if element.kind != "gap" or not after_gap:
            found.append(element)
    return found


def flowed(lines: list[str]) -> str:
    """A paragraph's text, with a line feed only where the break was meant."""
    text = lines[0]
    for above, line in pairwise(lines):
        is_short = len(above) + len(line.partition(" ")[0]) < _NARROWEST_WRAP and not line[:1].islower()
        is_meant = above.endswith(("  ", "\\")) or (is_short and "<" not in above) or re.match(_OWN_LINE, line)
        text = text.removesuffix("\\").rstrip() + ("\n" if is_meant else " ") + line
    return text.rstrip()


def table_cells(row: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", row.strip().removeprefix("|"))
    return [cell.strip().replace("\\|", "|") for cell in (cells[:-1] if len(cells) > 1 and not cells[-1] else cells)]


def _is_unseen(paragraph: Element) -> bool:
    if paragraph.lines[0][:1] not in ("[", "<", "{"):
        return False
    text = "\n".join(paragraph.lines)
    if text.startswith(("<script", "<style")) or ("]:" in text and not re.sub(_DEFINITION, "", text).strip()):
        return True
    return text[0] != "[" and len(text) < _STRETCH and not read_inline(text).text.strip()


def _grouped(lines: list[str], first_line: int) -> Iterator[Element]:
    state = NOTHING_OPEN
    containers: tuple[str, ...] = ()
    current: Element | None = None
    indent = 0  # of the open fence
    for number, line in enumerate(lines, first_line):
        if current and current.kind == "table" and not containers and line.startswith("|"):
            current.lines.append(line)
            continue
        before = state
        kind, state, content = read_line(state, line)
        if kind == "comment":
            continue
        if current and kind == "fenced":
            if state.fence:
                current.lines.append(content[min(indent, len(content) - len(content.lstrip())) :])
            continue
        if current and kind in ("paragraph", "underline") and _joins(current, kind, content):
            if kind == "underline":
                current = current._replace(kind="heading", detail="#" if content[0] == "=" else "##")
            elif current.kind == "paragraph" and "|" in content and re.match(_TABLE_RULE, content):
                *above, header = current.lines
                if above:
                    yield current._replace(lines=above)
                current = Element("table", number - 1, [header, content], containers, len(containers))
            else:
                current.lines.append(content + "  " * line.endswith("  "))
            continue
        if current and kind == "indented" and current.kind == "code" and not current.detail:
            current.lines.append(_indented(line, state))
            continue
        if current:
            yield current
        kept, marks = marks_opened(before, state, line)
        containers = containers[:kept] + _numbered(marks, containers[kept:])
        current = Element("paragraph", number, [content + "  " * line.endswith("  ")], containers, kept)
        if kind == "blank" and not any(mark != ">" for mark in marks):
            current = current._replace(kind="gap")
        elif kind == "heading":
            hashes = content[: len(content) - len(content.lstrip("#"))]
            title = re.sub(r"\s+#+$", "", content[len(hashes) :]).strip()
            current = current._replace(kind="heading", lines=[title], detail=hashes)
        elif kind in ("rule", "underline"):
            current = current._replace(kind="rule")
        elif kind == "fence_start":
            current = current._replace(kind="code", line=number + 1, lines=[], detail=content)
            indent = max(line.find(content) - sum(state.containers), 0) if QUOTE not in state.containers else 0
        elif kind == "indented" and not re.match(HTML_TAG, content):
            current = current._replace(kind="code", lines=[_indented(line, state)])
        elif kind == "comment_start":
            rest = content.partition("-->")[2].strip()
            current = current._replace(lines=[rest]) if rest else None
    if current:
        yield current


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
