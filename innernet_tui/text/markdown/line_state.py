"""CommonMark's block rules, one line at a time.

What a line is depends on the quotes and list items that are open above it. Here the first fence is code in an item,
and it ends with that item although nothing closes it:

    - Run:          containers (2,)    a list item whose text starts 2 columns in
      ```sh         containers (2,)    fence "```"
      make
    # Next          containers ()      a heading

The indented body of a note (`!!! tip`, `=== "Tab"`) or of a footnote is a container too, so it is prose and not code.

`blocks` applies these rules to a whole page. The merge, which holds only runs of lines, uses `after` directly.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from innernet_tui.text.markdown.front_matter import CLOSERS
from innernet_tui.text.markdown.notes import indented_note

LineKind = Literal[
    "blank",
    "front_matter",
    "paragraph_start",
    "paragraph",
    "heading",
    "underline",
    "rule",
    "fence_start",
    "fenced",
    "indented",
    "comment_start",
    "comment",
    "note_start",
]

QUOTE = 0
_BODY_INDENT = 4  # of a note or a footnote
_DEEPEST = 32  # containers; marks past this depth are read as text, which bounds the work for one line

_FENCE = re.compile(r"`{3,}+(?=[^`]*$)|~{3,}")
_HEADING = re.compile(r"#{1,6}(?:[ \xa0]|$)")
_UNDERLINE = re.compile(r"(?:=+|-+)$")
_RULE = re.compile(r"(?:(?:\* *+){3,}+|(?:- *+){3,}+|(?:_ *+){3,}+)$")
_ITEM = re.compile(r"(?:[-*+]|(?P<number>[0-9]{1,9})[.)])(?P<gap> +|$)")
_FOOTNOTE = re.compile(r"\[\^[^\]\s]+\]:")


class LineState(NamedTuple):
    """What is open between two lines.

    `containers` has, from the outside in, `QUOTE` for a quote and the width of its indent for any other.
    `fence` is the run of marks that opened the code, and `front_matter` the line that opened that.
    """

    containers: tuple[int, ...] = ()
    fence: str = ""
    front_matter: str = ""
    in_paragraph: bool = False
    in_comment: bool = False
    in_empty_item: bool = False
    at_page_start: bool = False


PAGE_START = LineState(at_page_start=True)
NOTHING_OPEN = LineState()
_IN_PARAGRAPH = LineState(in_paragraph=True)


def after(state: LineState, line: str) -> LineState:
    """What is open after `line`, which may have its line end."""
    return read_line(state, line)[1]


def after_lines(state: LineState, lines: Sequence[str]) -> LineState:
    """The same as `after` for each line in turn, but quick over long runs of prose."""
    ends = [n for n, line in enumerate(lines, 1) if n == 1 or "```" in line or "~~~" in line or "<!--" in line]
    for start, end in pairwise([0, *ends, len(lines)]):
        state = _after_run(state, lines[start:end])
    return state


def _after_run(state: LineState, lines: Sequence[str]) -> LineState:
    """For lines of which only the last may open a fence or a comment."""
    first = 0
    if not (state.fence or state.front_matter or state.in_comment or state.at_page_start):
        # An unindented line after a blank one closes everything, so the lines above it do not matter.
        for number in range(len(lines) - 1, 0, -1):
            if lines[number][:1].strip() and not lines[number - 1].strip(" \t\r\n"):
                state, first = NOTHING_OPEN, number
                break
    for line in lines[first:]:
        state = after(state, line)
    return state


def read_line(state: LineState, line: str) -> tuple[LineKind, LineState, str]:
    """What the line is, what is open after it, and its text without indent, quote marks and bullets."""
    line = line.rstrip(" \t\r\n")
    if state.front_matter:
        return "front_matter", NOTHING_OPEN if line in CLOSERS[state.front_matter] else state, line
    if state.at_page_start and line in CLOSERS:
        return "front_matter", LineState(front_matter=line), line

    if not (state.containers or state.fence or state.in_comment):  # most lines, quickly
        if not line:
            return "blank", NOTHING_OPEN, ""
        if line[0].isalpha():
            return "paragraph" if state.in_paragraph else "paragraph_start", _IN_PARAGRAPH, line.expandtabs(4)

    continued, rest = _continue_containers(state, line.expandtabs(4))
    if continued == len(state.containers):
        if state.fence:
            return "fenced", LineState(state.containers) if _closes(state.fence, rest) else state, rest
        if state.in_comment:
            return "comment", LineState(state.containers) if "-->" in rest else state, rest
    return _read_new_blocks(state, continued, rest)


def marks_opened(before: LineState, after: LineState, line: str) -> tuple[int, tuple[str, ...]]:
    """How many containers a line stays inside, and the marks of those that it opens, such as (">", "1.", "!!!")."""
    kept, rest = _continue_containers(before, line.rstrip(" \t\r\n").expandtabs(4))
    opened = len(after.containers) - kept
    marks = re.findall(r"[>*+-]|[0-9]+[.)]|!!!|\?\?\?|===|\[\^", rest)[:opened] if opened else []
    return kept, tuple(marks)


def _continue_containers(state: LineState, line: str) -> tuple[int, str]:
    """How many of the open containers the line stays inside, and the line without their marks."""
    for depth, container in enumerate(state.containers):
        indent = len(line) - len(line.lstrip(" "))
        if container == QUOTE:
            if indent > 3 or line[indent : indent + 1] != ">":
                return depth, line
            line = line[indent + 1 :].removeprefix(" ")
        elif line and indent < container:
            return depth, line
        elif not line and state.in_empty_item and depth == len(state.containers) - 1:
            return depth, line  # an item may start with one blank line, but not with two
        else:
            line = line[container:]
    return len(state.containers), line


def _closes(fence: str, line: str) -> bool:
    marks = line.lstrip(" ")
    return marks.startswith(fence) and not marks.strip(fence[0]) and len(line) - len(marks) < 4


def _read_new_blocks(state: LineState, continued: int, rest: str) -> tuple[LineKind, LineState, str]:
    containers = state.containers[:continued]
    # A paragraph goes on even where the line lacks its containers' marks, but only an unbroken one can be underlined.
    may_continue = state.in_paragraph
    interrupts = may_continue and continued == len(state.containers)
    opened_item = False
    while True:
        text = rest.lstrip(" ")
        indent = len(rest) - len(text)
        if not text:
            return "blank", LineState(containers, in_empty_item=opened_item), ""
        if indent > 3:
            return ("paragraph", state, text) if may_continue else ("indented", LineState(containers), text)
        if text[0].isalpha() or len(containers) >= _DEEPEST:
            break
        if _HEADING.match(text):
            return "heading", LineState(containers), text
        if fence := _FENCE.match(text):
            return "fence_start", LineState(containers, fence=fence[0]), text
        if text.startswith("<!--"):
            return "comment_start", LineState(containers, in_comment="-->" not in text), text
        if interrupts and _UNDERLINE.match(text):
            return "underline", LineState(containers), text
        if _RULE.match(text):
            return "rule", LineState(containers), text
        if text.startswith(("!!!", "???", "===")) and indented_note(text):
            return "note_start", LineState((*containers, _BODY_INDENT)), text
        if _FOOTNOTE.match(text):
            return "paragraph_start", LineState((*containers, _BODY_INDENT), in_paragraph=True), text
        opened_item = text[0] != ">"
        if not opened_item:
            containers, rest = (*containers, QUOTE), text[1:].removeprefix(" ")
        elif width := _item_width(text, interrupts):
            containers, rest = (*containers, indent + width), text[width:]
        else:
            break
        may_continue = interrupts = False
    if may_continue:
        return "paragraph", state, text
    return "paragraph_start", LineState(containers, in_paragraph=True), text


def _item_width(text: str, interrupts_paragraph: bool) -> int:
    """The columns from a bullet or number to the item's text, or 0 if the line starts no item."""
    item = _ITEM.match(text)
    if not item:
        return 0
    # A wrapped sentence may happen to start a line with "1984." or a lone "-".
    if interrupts_paragraph and (not item["gap"] or int(item["number"] or 1) != 1):
        return 0
    # After five spaces or more, the item's text is indented code that starts one column in.
    return item.end() if 1 <= len(item["gap"]) <= 4 else item.start("gap") + 1
