"""Where a page's code, comments and headings are.

Most lines are prose and are never looked at. A pattern finds the lines that could matter, and `line_state` is asked
only about those, and about the lines above them as far as it needs.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from innernet_tui.text.lines import may_have_fence
from innernet_tui.text.markdown.front_matter import front_matter_end
from innernet_tui.text.markdown.line_state import NOTHING_OPEN, LineKind, LineState, read_line

BlockKind = Literal["front_matter", "fence", "indented", "comment", "heading"]

# Each pattern starts at the line feed above its line, which lets the search skip from line to line.
_MARKS = r"(?:[ \t>]|[-*+][ \t]|[0-9]{1,9}[.)][ \t])"
_FENCE_LINES = re.compile(rf"\n{_MARKS}*+(?:```|~~~|<!--)")
_CODE_LINES = re.compile(rf"\n{_MARKS}*?(?:```|~~~|<!--|\t|   )")
_HEADING_LINES = re.compile(rf"\n(?:{_MARKS}*+(?:```|~~~|<!--|#)|[ \t>]*+(?:=++|-++)[ \t\r]*+$)", re.MULTILINE)

_UNINDENTED_HEADING = re.compile(r"#{1,6}[ \t].*\n?")
_UP_TO_FRESH_START = re.compile(r".*\n\r?\n(?=\S)", re.DOTALL)
# GitHub reads these as a table, HTML and a link's definition, so dashes below them are only a rule.
_NOT_A_TITLE = re.compile(r"\||<.*>$|\[[^\]]+\]:")
_NOT_LINE_FEED = re.compile(r"[^\n]+")


class Block(NamedTuple):
    """Whole lines of a page: `text[start:end]`, which are the lines from `line` up to `end_line`, counted from 0.

    `opening` is a fence's first line ("```sh") or a heading as hashes and a title ("## Plans"), however it was
    written. `is_nested` says that the block is inside a quote, an item or a note. Only a fence or a comment can be
    `is_unclosed`: it then runs to the end of the page, or of its quote or item.
    """

    kind: BlockKind
    start: int
    end: int
    line: int
    end_line: int
    opening: str = ""
    is_nested: bool = False
    is_unclosed: bool = False


def fences(text: str) -> list[Block]:
    """Fenced code, with its opening and closing lines."""
    if not may_have_fence(text):
        return []
    return [block for block in _blocks(text, _FENCE_LINES) if block.kind == "fence"]


def verbatim_blocks(text: str) -> list[Block]:
    """All that is not read as Markdown: front matter, fenced and indented code, and comments on lines of their own."""
    return [block for block in _blocks(text, _CODE_LINES) if block.kind != "heading"]


def heading_blocks(text: str) -> list[Block]:
    return [block for block in _blocks(text, _HEADING_LINES) if block.kind == "heading"]


def prose_only(text: str) -> str:
    """The page with its `verbatim_blocks` turned into spaces. Offsets and line numbers stay true."""
    return blanked(text, verbatim_blocks(text))


def blanked(text: str, blocks: Iterable[Block]) -> str:
    """The page with these blocks, given in order, turned into spaces."""
    parts, done = [], 0
    for block in blocks:
        spaces = _NOT_LINE_FEED.sub(lambda line: " " * len(line[0]), text[block.start : block.end])
        parts += [text[done : block.start], spaces]
        done = block.end
    return "".join(parts) + text[done:]


def _blocks(text: str, wanted_lines: re.Pattern[str]) -> Iterator[Block]:
    """Every block that starts on one of the `wanted_lines`, and perhaps others near them."""
    line = counted = 0
    for kind, start, end, opening, state in _spans(text, wanted_lines):
        line += text.count("\n", counted, start)
        counted = start
        end_line = line + text.count("\n", start, end - 1) + 1
        is_unclosed = bool(state.fence) or state.in_comment
        yield Block(kind, start, end, line, end_line, opening, bool(state.containers), is_unclosed)


def _spans(text: str, wanted_lines: re.Pattern[str]) -> Iterator[tuple[BlockKind, int, int, str, LineState]]:
    """Each block's kind, start, end and opening, with the state after its last line."""
    at, state = front_matter_end(text), NOTHING_OPEN
    if at:
        yield "front_matter", 0, at, "", state
    searched = "\n" + text  # so a match's offset here is its line's offset in the text
    paragraph_start, paragraph = 0, list[str]()
    while wanted := wanted_lines.search(searched, at):
        # Nothing stays open across an unindented heading, or an unindented line after a blank one.
        if heading := _UNINDENTED_HEADING.match(text, wanted.start()):
            at, state = heading.end(), NOTHING_OPEN
            yield "heading", heading.start(), at, heading[0].rstrip(" \t\r\n").expandtabs(4), state
            continue
        if skipped := _UP_TO_FRESH_START.match(text, at, wanted.start() + 1):
            at, state = skipped.end(), NOTHING_OPEN
        while at <= wanted.start():
            start, at = at, _line_end(text, at)
            kind, state, content = read_line(state, text[start:at])
            if kind == "paragraph_start":
                paragraph_start, paragraph = start, [content]
            elif kind == "paragraph":
                paragraph.append(content)
            elif kind == "heading":
                yield "heading", start, at, content, state
            elif kind == "underline" and not _NOT_A_TITLE.match(paragraph[-1]):
                hashes = "#" if content[0] == "=" else "##"
                yield "heading", paragraph_start, at, " ".join([hashes, *paragraph, hashes]), state
            elif kind == "indented":
                yield "indented", start, at, "", state
            elif kind in ("fence_start", "comment_start"):
                at, state = _read_to_close(text, at, state)
                yield "fence" if kind == "fence_start" else "comment", start, at, content, state


def _read_to_close(text: str, at: int, state: LineState) -> tuple[int, LineState]:
    """The end of the fence or comment that is open at `at`, and the state there."""
    inside: tuple[LineKind, ...] = ("fenced", "comment")
    while (state.fence or state.in_comment) and at < len(text):
        if not state.containers:  # then only a line with the closing marks can end it
            marks = text.find(state.fence or "-->", at)
            if marks < 0:
                return len(text), state
            at = text.rfind("\n", 0, marks) + 1
        end = _line_end(text, at)
        kind, following, _ = read_line(state, text[at:end])
        if kind not in inside:
            break  # its quote or item has ended
        at, state = end, following
    return at, state


def _line_end(text: str, start: int) -> int:
    return text.find("\n", start) + 1 or len(text)
