"""What the merge needs to know about one line of Markdown."""

import re

from innernet_tui.text.diff import UNSPACED
from innernet_tui.text.lines import may_have_fence

# What a line is inside: nothing yet, ordinary text, front matter, or else the fence that opened its code.
TOP, PROSE, FRONT_MATTER = "^", "", "---"
NOT_CODE = TOP, PROSE, FRONT_MATTER

WORD = re.compile(rf"[^\W{UNSPACED}]+|\w")
# Link brackets with their targets, code marks and bold.
MARKUP = re.compile(r"\](?:\([^)\s]{0,999}\)|\[[^]\s]{0,99}\])|[][`]|\*\*")
_MARKER = re.compile(r"[ \t>]*(?:(?:[-*+]|\d{1,9}[.)]|#{1,6})(?=\s|$))?")
_FENCE = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}+(?![^\n]*`)|~{3,})")
_STANDS_ALONE = r"#{1,6}(?:\s|$)|\||```|~~~|\[[^]\n]+\]:|\{[:%{]|:::|!!!|(?:[-=*_] ?){3,}\s*$|</?\w[^>\n]*>\s*$|$"
_OPENS = re.compile(rf"[ \t>]*+(?:(?:[-*+]|\d{{1,9}}[.)])(?:\s|$)|<!--|{_STANDS_ALONE}|\r$)")
_CLOSES = re.compile(rf"[ \t>]*+(?:{_STANDS_ALONE}|\r$)")
_LABELLED = re.compile(r"[ \t>]*[*_]*\w[\w-]*(?: [\w-]+){0,2}[*_]*(?::[*_]*\s|：)")
_CODE_LIKE = re.compile(r"\s++(?![-*+>\d\[])(?:\$ |[^`\n]*?(?: = |\w\(|[;{]\s*$))")
_RANKED = re.compile(r"(?:[ \t]*+>)*+([ \t]*+)(?:(#{1,6})\s|(?:[-*+]|\d++[.)])\s|\|)")

PARAGRAPH = 7


def after(inside: str, line: str) -> str:
    """What the line that follows `line` is inside."""
    if inside == FRONT_MATTER:
        return PROSE if line.rstrip() in ("---", "...") else inside
    if inside == TOP and line.rstrip() == "---":
        return FRONT_MATTER
    fence = _FENCE.match(line)
    if inside in (TOP, PROSE):
        return fence[1] if fence else PROSE
    return PROSE if fence and fence[1].startswith(inside) and not line[fence.end() :].strip() else inside


def after_all(inside: str, lines: list[str]) -> str:
    if inside not in (TOP, FRONT_MATTER) and not may_have_fence("".join(lines)):
        return inside
    for line in lines:
        if inside in (TOP, FRONT_MATTER) or may_have_fence(line):
            inside = after(inside, line)
    return inside


def marker(line: str) -> str:
    """A line's indent and quote marks, with its bullet, number or hashes."""
    found = _MARKER.match(line)
    return found[0] if found else ""


def is_blank(line: str) -> bool:
    return not line.strip("> \t\r\n")


def marks(text: str) -> tuple[int, ...]:
    """How far code marks, bold and brackets are from pairing up."""
    count = text.count
    return count("`") % 2, count("**") % 2, count("[") - count("]"), count("(") - count(")")


def is_indented_code(line: str) -> bool:
    """Indenting alone does not tell, because it also continues a list item."""
    return line.startswith(("    ", "\t")) and bool(_CODE_LIKE.match(line))


def wraps(line: str, following: str) -> bool:
    """Whether the break between two lines is only wrapping inside one paragraph or list item."""
    if _OPENS.match(following) or _CLOSES.match(line) or _quotes(following) > _quotes(line):
        return False
    if is_indented_code(line) or is_indented_code(following):
        return False
    return not (_LABELLED.match(following) and _LABELLED.match(line))


def run_together(text: str, following: str) -> bool:
    """Whether the last paragraph of one text would swallow the first of the other."""
    return wraps(text[text.rfind("\n", 0, -1) + 1 :], following[: following.find("\n") + 1])


def _quotes(line: str) -> int:
    return line.count(">", 0, len(line) - len(line.lstrip("> \t")))


def rank(line: str) -> int:
    """How deep a line is in the page's outline. A line belongs to the nearest line above it of lower rank.

    Headings are 1 to 6 and a paragraph is 7. Items and rows are 8, plus their indent.
    """
    found = _RANKED.match(line)
    if not found:
        indent = len(line) - len(line.lstrip(" \t"))
        return PARAGRAPH + (indent + 1 if indent else 0)
    return len(found[2]) if found[2] else PARAGRAPH + 1 + len(found[1])
