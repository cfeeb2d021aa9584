"""What a line looks like when the lines above it are not known: its marker, its depth, whether it wraps, its links.

The merge compares lines from different versions, which have no one page around them. Where the page is at hand,
`line_state`, `blocks` and `links` give exact answers. The patterns here are looser: a link's target may hold a
template's spaces, as in `]({{ site.root }}/plans)`, and its opening bracket may be on an earlier line.
"""

import re

CODE_SPAN = r"``[^\n]{1,200}?``|`[^`\n]{1,200}+`"
WIKI_LINK = r"\[\[[^][\n]{1,300}+\]\](?!\()"
# What follows a link's words: `](plans.md "Plans")` or `][plans]`.
LINK_TAIL = r"\]\((?:[^()\n]|\([^()\n]{0,200}+\)){0,999}+\)|\]\[[^][\n]{0,99}+\]"
# An HTML tag, or an address in angle brackets.
ANGLED = r"</?[A-Za-z][^<>\n]{0,999}+>"
DEFINITION = r"\[[^]\n]+\]:"
_ADDRESS = r"(?:<[^<>\n]{0,999}+>|\{[{%][^{}\n]{0,300}+\}\}?|[^\s()]|\([^\s()]{0,200}+\)){1,999}+"
# Only where a link or a definition leads. A title after that is words, and so is a footnote's text.
TARGET = rf"""(?<=\]\(){_ADDRESS}|(?<=\]\[)[^][\n]{{1,99}}+(?=\])|(?<=\]: ){_ADDRESS}(?= *+(?:["'(]|\r?\n))"""

_LINK = re.compile(rf"\[([^][]{{0,999}}+)({LINK_TAIL})")
_TAG = re.compile(rf"{CODE_SPAN}|<(/?)([A-Za-z][\w-]*+)(?:\s[^<>]{{0,999}}+)?(?<!/)>")

PARAGRAPH = 7

# For use inside other patterns: what opens a list item, less the space after it, and what opens or closes code.
BULLET = r"[-*+]"
ITEM_NUMBER = r"[0-9]{1,9}[.)]"
ITEM_MARK = rf"(?:{BULLET}|{ITEM_NUMBER})"
FENCE_MARK = r"(?:`{3,}+|~{3,}+)"

_MARKER = re.compile(rf"[ \t>]*(?:(?:{ITEM_MARK}|#{{1,6}})(?=\s|$))?")
_NOTE_MARK = r':::|!!!|\?\?\?|===[+!]{0,2} "|///(?: |\s*$)'
_STANDS_ALONE = (
    rf"#{{1,6}}(?:\s|$)|\||{FENCE_MARK}|{DEFINITION}|\{{[:%{{]|{_NOTE_MARK}|(?:[-=*_] ?){{3,}}\s*$|</?\w[^>\n]*>\s*$|$"
)
_OPENS = re.compile(rf"[ \t>]*+(?:{ITEM_MARK}(?:\s|$)|<!--|{_STANDS_ALONE}|\r$)")
_CLOSES = re.compile(rf"[ \t>]*+(?:{_STANDS_ALONE}|\r$)")
_LABELLED = re.compile(r"[ \t>]*[*_]*\w[\w-]*(?: [\w-]+){0,2}[*_]*(?::[*_]*\s|：)")
_CODE_LIKE = re.compile(r"\s++(?![-*+>\d\[])(?:\$ |[^`\n]*?(?: = |\w\(|[;{]\s*$))")
_RANKED = re.compile(rf"(?:[ \t]*+>)*+([ \t]*+)(?:(#{{1,6}})\s|{ITEM_MARK}\s|\|)")


def links_with_words(text: str) -> list[tuple[str, str]]:
    """Each link's words and its `LINK_TAIL`."""
    return _LINK.findall(text)


def tags(text: str) -> list[tuple[str, bool]]:
    """The name of each HTML tag outside a code span, and whether it is a closing tag."""
    return [(name.lower(), bool(slash)) for slash, name in _TAG.findall(text) if name] if "<" in text else []


def marker(line: str) -> str:
    """A line's indent and quote marks, with its bullet, number or hashes."""
    found = _MARKER.match(line)
    return found[0] if found else ""


def is_item(line: str) -> bool:
    return marker(line).endswith(("-", "*", "+", ".", ")"))


def is_fence(line: str) -> bool:
    """Whether it looks like the line that opens or closes fenced code."""
    return line.lstrip().startswith(("```", "~~~"))


def is_label(line: str) -> bool:
    """Whether it serves as a heading and is none to Markdown: all in bold, or with no space after its hashes."""
    return line.startswith(("**", "#")) and bool(re.fullmatch(r"(?:\*\*[^*\n]+\*\*:?|#++\w.*)\s*", line))


def is_blank(line: str) -> bool:
    return not line.strip("> \t\r\n")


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


def starts_own_line(line: str) -> bool:
    """Whether a reader expects it on a line of its own even inside a paragraph: a label, a quote, HTML or maths."""
    return line.lstrip().startswith((">", "<", "$$")) or bool(_LABELLED.match(line[:200]))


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
