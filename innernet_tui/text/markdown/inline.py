"""Patterns for what stands inside a line, for readers that hold only a few lines and not the page.

They are looser than `links`: a target may hold a template's spaces, as in `]({{ site.root }}/plans)`, and the
bracket that opens a link may be on an earlier line.
"""

import re

CODE_SPAN = r"``[^\n]{1,200}?``|`[^`\n]{1,200}+`"
WIKI_LINK = r"\[\[[^][\n]{1,300}+\]\](?!\()"
# What follows a link's words: `](plans.md "Plans")` or `][plans]`.
LINK_TAIL = r"\]\((?:[^()\n]|\([^()\n]{0,200}+\)){0,999}+\)|\]\[[^][\n]{0,99}+\]"
# An HTML tag, or an address in angle brackets.
ANGLED = r"</?[A-Za-z][^<>\n]{0,999}+>"
DEFINITION = r"\[[^]\n]+\]:"

_LINK = re.compile(rf"\[([^][]{{0,999}}+)({LINK_TAIL})")
_TAG = re.compile(rf"{CODE_SPAN}|<(/?)([A-Za-z][\w-]*+)(?:\s[^<>]{{0,999}}+)?(?<!/)>")


def links_with_words(text: str) -> list[tuple[str, str]]:
    """Each link's words and its `LINK_TAIL`."""
    return _LINK.findall(text)


def tags(text: str) -> list[tuple[str, bool]]:
    """The name of each HTML tag outside a code span, and whether it is a closing tag."""
    return [(name.lower(), bool(slash)) for slash, name in _TAG.findall(text) if name] if "<" in text else []
