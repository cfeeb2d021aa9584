"""Both sides of a conflict, one after the other, for a person to choose. No rule of the merge uses this."""

import re

from innernet_tui.model.regions import Span
from innernet_tui.text.diff import shared_ends, split_lines
from innernet_tui.text.markdown.blocks import fences
from innernet_tui.text.markdown.front_matter import front_matter_end
from innernet_tui.text.markdown.headings import headings
from innernet_tui.text.markdown.line_shapes import marker, tags
from innernet_tui.text.merge.regions import OTHER, Side, spans

_NEVER_CLOSED = {"br", "hr", "img", "input"}


def both(trunk: str, branch: str, first: Side = "trunk") -> tuple[Span, ...]:
    """Each side's text once, `first`'s first, with what keeps the two from running together.

    A page has room for one block of front matter, so two blocks become one with the lines of both.
    """
    second = OTHER[first]
    a, b = (trunk, branch) if first == "trunk" else (branch, trunk)
    if not a or not b or a == b:
        return (Span(a or b, "both" if a == b else first if a else second),)
    a_end, b_end = front_matter_end(a), front_matter_end(b)
    if b_end and (not a_end or a[:3] == b[:3]):
        top = _one_front_matter(a[:a_end], b[:b_end], first) if a_end else [Span(b[:b_end], second)]
        rest = (a[a_end:], b[b_end:]) if first == "trunk" else (b[b_end:], a[a_end:])
        return spans([*top, *_one_after_the_other(*rest, first)])
    return _one_after_the_other(trunk, branch, first)


def both_by_line(trunk: str, branch: str) -> str:
    """Like `both` for whole lines, with the lines that the sides start and end with kept once where that is safe.

    A fence or a tag that both sides end with closes what each of them opened, so there each keeps its own.
    """
    ours, theirs = split_lines(trunk), split_lines(branch)
    head, tail = shared_ends(ours, theirs)
    a, b = ("".join(lines[head : len(lines) - tail]) for lines in (ours, theirs))
    if front_matter_end(trunk) or front_matter_end(branch) or any(map(_leaves_open, (a, b))):
        head, tail, a, b = 0, 0, trunk, branch
    if a and b and not a.endswith("\n"):
        a += "\n"
    return "".join([*ours[:head], *(span.text for span in both(a, b)), *ours[len(ours) - tail :]])


def _leaves_open(text: str) -> bool:
    """Whether these lines start a section, or have only one end of a fence or an element."""
    found = tags(text)
    opened, closed = (
        sorted(name for name, closes in found if closes == kind and name not in _NEVER_CLOSED) for kind in (False, True)
    )
    return (
        opened != closed
        or "summary" in opened
        or bool(headings(text))
        or any(block.is_unclosed for block in fences(text))
    )


def _one_after_the_other(trunk: str, branch: str, first: Side) -> tuple[Span, ...]:
    a, b = (trunk, branch) if first == "trunk" else (branch, trunk)
    if not a or not b or a == b:
        return spans([Span(a or b, "both" if a == b else first if a else OTHER[first])])
    joint = ""
    if b.endswith("\n"):
        joint = "" if a.endswith("\n") else "\n"
    elif not a[-1].isspace() and not b[0].isspace():
        joint = "\n" if "\n" in a + b else "" if a[-1] in "。！？" else " "
    if "\n" not in a + joint and (lead := marker(b)).strip() and marker(a) == lead:  # one line has one bullet
        b = b[len(lead) :].lstrip(" ")
    return Span(a, first), Span(joint, "base"), Span(b, OTHER[first])


def _one_front_matter(a: str, b: str, first: Side) -> list[Span]:
    """The first block, with those of the second's fields that it lacks. A field runs to the next unindented line."""
    opening, *ours, closing = split_lines(a)
    here, there = (re.findall(r".*\n(?:[ \t-].*\n)*", "".join(lines)) for lines in (ours, split_lines(b)[1:-1]))
    extra = "".join(field for field in there if field not in here)
    return [Span(opening, "both"), Span("".join(ours), first), Span(extra, OTHER[first]), Span(closing, "both")]
