"""The links that a page holds, and where each one's target is written. Code, formulas and comments hold none."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from innernet_tui.text.markdown.blocks import prose_only
from innernet_tui.text.markdown.line_shapes import ITEM_MARK
from innernet_tui.text.markdown.properties import Quoting, properties, unescaped

LinkStyle = Literal["inline", "reference", "wiki", "html", "name"]  # only a node refers by a bare name

# A line feed inside one paragraph: the next line is not blank, and starts no item, heading or table row.
_WRAP = rf"\n(?![ \t>]*+(?:[\r\n|]|\Z|(?:{ITEM_MARK}|\#{{1,6}})[ \t]))"
_GAP = rf"[ \t\r]*+(?:{_WRAP}[ \t>]*+)?"
_TITLE = r"""(?:"(?:\\.|[^"\\]){0,999}+"|'(?:\\.|[^'\\]){0,999}+'|\((?:\\.|[^()\\]){0,999}+\))"""
_BARE_TARGET = r"(?:\\\S|[^\s()]|\((?:[^\s()]|\([^\s()]*+\))*+\)){0,4000}+"
_WIKI = r"\[\[(?P<wiki>(?:[^\[\]|\n\\]|\\(?!\|))++)(?:\\?\|[^\[\]\n]*+)?\]\](?!\()"
_CODE_SPAN = rf"(?P<ticks>`++)(?:(?:[^`\n]++|{_WRAP}|(?!(?P=ticks)(?!`))`++)*+(?P=ticks))?"
# As on GitHub, a formula's dollars hug its text and touch no other word. So "$5, or $9" has none.
_FORMULA = rf"""\$\$(?:[^$\n]|\$(?!\$)|\n(?![ \t\r]*+\n)){{1,4000}}+\$\$
    | (?<![A-Za-z0-9])\$(?=[^\s$])(?:\\.|[^$`\n]|{_WRAP}){{1,999}}+(?<=[^\s(\[/])\$(?![A-Za-z0-9])"""
# A script, and Jekyll's way to mark code.
_RAW = r"""<(?P<tag>script|style|pre)\b(?:[^<]++|<(?!/?(?P=tag)))*+</(?P=tag)>
    | \{%-?\ *highlight\b(?:[^{]++|\{(?!%-?\ *(?:end)?highlight))*+\{%-?\ *endhighlight"""

_TOKEN = re.compile(
    rf"""(?=[\\`<\[\]\n${{])(?:
        \\[^\n] | {_CODE_SPAN} | <!--(?:[^\n<-]++|{_WRAP}|<(?!!--)|-(?!->))*+-->
      | <(?:a|img)\s[^<>]{{0,999}}?(?<=\s)(?:href|src)=(?P<quote>["'])(?P<html>[^"'<>\n]*+)(?P=quote)
      | {_FORMULA} | {_RAW} | {_WIKI}
      | \[(?P<label>(?!\^)(?:\\.|[^\[\]\\\n]){{1,999}}+)\]:{_GAP}
            (?:<(?P<defined_in_angles>[^<>\n]*+)>|(?P<defined>[^\s<]\S*+))(?=(?:[ \t]++{_TITLE})?[ \t\r]*+$)
      | (?P<open>\[)
      | \]\((?!\[\[|\(\()  # Logseq's [label]([[Page]]) holds a wiki link, and [label](((id))) leads to a block
            {_GAP}(?:<(?P<inline_in_angles>[^<>\n]*+)>|(?P<inline>(?!<){_BARE_TARGET})){_GAP}(?:{_TITLE}{_GAP})?\)
      | (?P<close>\])
      | (?P<paragraph_end>(?!{_WRAP})\n)
    )""",
    re.VERBOSE | re.MULTILINE,
)
_WIKI_LINK = re.compile(_WIKI)
# `H[n](x)` and `handlers[i](event)`: the brackets follow a name, and what is in the parentheses is no path.
_SUBSCRIPTED = re.compile(r"(?<=[A-Za-z0-9\]}])\[")
_PATH_LIKE = re.compile(r"[/#:]|\.\w{2,}$")
_LINE_MARKS = re.compile(rf"(?:[ \t>]|{ITEM_MARK}[ \t])*+")


class WrittenLink(NamedTuple):
    """A link's target as it is written, at `text[start:end]`, on a line counted from 0.

    | written | style | target |
    |---|---|---|
    | `[plans](pricing.md#plans "Plans")` | inline | `pricing.md#plans` |
    | `[plans]: <our pricing.md>` | reference | `our pricing.md` |
    | `[[Pricing#Plans\\|plans]]` | wiki | `Pricing#Plans` |
    | `<a href="pricing.md">` | html | `pricing.md` |

    A reference link is found at its definition, since its target is written there. `is_unused` marks a definition
    that no text refers to, which a reader never sees. Images and embeds are links too.
    In front matter or a node the target is written with the escapes of its `quoting`, and `target` is without them.
    """

    style: LinkStyle
    target: str
    start: int
    end: int
    line: int
    is_unused: bool = False
    quoting: Quoting = "none"


def links(text: str) -> list[WrittenLink]:
    """In the order that their targets stand on the page."""
    if not any(mark in text for mark in ("](", "]:", "[[", "href=", "src=")):
        return []
    found = []
    line = counted = 0
    for value in properties(text):  # Obsidian takes a wiki link in a property as a link
        for wiki in _WIKI_LINK.finditer(text, value.start, value.end):
            line += text.count("\n", counted, wiki.start())
            counted = wiki.start()
            target = unescaped(wiki["wiki"], value.quoting)
            found.append(WrittenLink("wiki", target, *wiki.span("wiki"), line, quoting=value.quoting))
    for style, start, end, is_unused in sorted(_targets(text), key=lambda target: target[1]):
        line += text.count("\n", counted, start)
        counted = start
        found.append(WrittenLink(style, text[start:end], start, end, line, is_unused))
    return found


def _targets(text: str) -> Iterator[tuple[LinkStyle, int, int, bool]]:
    prose = prose_only(text)
    open_brackets: list[int] = []
    used_labels: set[str] = set()
    definitions: list[tuple[str, int, int]] = []
    for token in _TOKEN.finditer(prose):
        group = token.lastgroup
        if group == "open":
            open_brackets.append(token.end())
        elif group == "paragraph_end":
            open_brackets.clear()
        elif group == "close" and open_brackets:
            start = open_brackets.pop()
            if token.start() - start < 1000:  # CommonMark's limit for a label
                used_labels.add(_label_key(prose[start : token.start()]))
        elif group in ("inline", "inline_in_angles") and open_brackets:
            is_subscript = _SUBSCRIPTED.match(prose, open_brackets.pop() - 1) and not _PATH_LIKE.search(token[group])
            if not is_subscript:
                yield "inline", *token.span(group), False
        elif group in ("defined", "defined_in_angles"):
            line_start = prose.rfind("\n", 0, token.start()) + 1
            if _LINE_MARKS.fullmatch(prose, line_start, token.start()):
                definitions.append((_label_key(token["label"]), *token.span(group)))
            else:  # as in "see [plans]: here"
                used_labels.add(_label_key(token["label"]))
        elif group == "wiki":
            yield "wiki", *token.span(group), False
        elif group == "html":
            yield "html", *token.span(group), False
    for label, start, end in definitions:
        yield "reference", start, end, label not in used_labels
        used_labels.discard(label)  # the first definition of a label is the one that counts


def _label_key(label: str) -> str:
    return " ".join(label.replace("\n>", " ").split()).casefold()
