"""A paragraph as its reader sees it: the words, with where they are stressed and where they link.

    read_inline("See **the [plans](pricing.md)**.")    is "See the plans.", with 4 to 13 strong and a link at 8 to 13

Marks that pair with nothing stay as text, and so does `<name>` when it is no HTML element.
"""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

Stress = Literal["strong", "emphasis", "struck", "code", "aside"]

_ELEMENTS = """a|abbr|article|aside|b|big|blockquote|br|button|caption|center|cite|code|col|colgroup|dd|del|details|div
    |dl|dt|em|figcaption|figure|font|footer|h[1-6]|header|hr|i|iframe|img|ins|kbd|li|link|mark|meta|nav|ol|p|picture|pre
    |s|samp|section|small|source|span|strike|strong|sub|summary|sup|table|tbody|td|tfoot|th|thead|tr|tt|u|ul|var|video"""
HTML_TAG = rf"<(?P<slash>/?)(?P<element>(?i:{_ELEMENTS}))(?P<attributes>\s[^<>]{{0,2000}}+|/)?>"
# Left for `re` to compile when first needed: a paragraph with no marks needs none, and the app's start is short.
_TOKEN = rf"""(?x)(?=[\\`<&!\[\]*_~h{{])(?:
      \\(?P<escaped>[!-/:-@\[-`{{-~])
    | (?P<ticks>`++)(?:(?P<code>(?s:.){{1,1000}}?)(?<!`)(?P=ticks)(?!`))?
    | (?P<unseen><!--(?s:.){{0,5000}}?-->|\{{:[ .\#][^{{}}]{{0,200}}\}}|\{{\#[\w-]+\}})
    | <(?P<autolink>[A-Za-z][\w+.-]+:[^\s<>]++|[\w.+-]++@[\w.-]++)>
    | (?P<tag>{HTML_TAG})
    | (?P<template>\{{[%{{][^{{}}]{{0,500}}\}}\}}?)
    | (?P<entity>&\#?\w{{1,30}};)
    | !?\[\[(?P<wiki>[^\[\]|\n\\]++)(?:\\?\|(?P<shown>[^\[\]\n]*+))?\]\](?!\()
    | (?P<footnote>\[\^[^\]\s]{{1,40}}\]:?)
    | (?P<open>!?\[)
    | \]\(\s*+(?:<(?P<in_angles>[^<>\n]*+)>|(?P<target>(?:\{{[{{%][^{{}}]*+\}}\}}?|\\\S|[^\s()]|\([^\s()]*+\))*+))
        (?:\s++(?:"[^"]*+"|'[^']*+'))?\s*+\)
    | (?P<close>\](?:\[(?P<label>(?!\^)[^\[\]]{{0,200}})\])?)
    | (?P<run>\*++|_++|~~)
    | (?<!\w)(?P<url>https?://[^\s<>\[\]]*[^\s<>\[\]().,;:!?*_'"])
)"""
_MAY_HAVE_MARKS = re.compile(r"[\\`<&\[*_~{]|://")
_STRESSES: dict[str, Stress] = {
    **dict.fromkeys(("b", "strong", "summary", "th", "dt", "h1", "h2", "h3", "h4", "h5", "h6"), "strong"),
    **dict.fromkeys(("i", "em", "cite", "figcaption"), "emphasis"),
    **dict.fromkeys(("code", "kbd", "tt", "samp"), "code"),
    **dict.fromkeys(("s", "del", "strike"), "struck"),
}
_OWN_LINE = ("br", "p", "div", "li", "tr", "dt", "dd", "hr", "summary", "h1", "h2", "h3", "h4", "h5", "h6")
_LEADS = {"li": "• ", "summary": "▾ ", "sup": "^"}
_LONGEST = 30_000  # characters; a longer paragraph is data, and is shown as it is written
_FARTHEST_OPENER = 20  # marks looked back over for a partner, which keeps a line of stray marks linear


class InlineLink(NamedTuple):
    start: int
    end: int
    target: str
    is_wiki: bool = False


class Inline(NamedTuple):
    """`text` has a line feed only where the writer forced a break."""

    text: str
    stresses: list[tuple[int, int, Stress]]
    links: list[InlineLink]


def read_inline(source: str, defined: Callable[[str], str | None] = lambda label: None) -> Inline:
    """`defined` gives the target of a reference link's label."""
    if len(source) > _LONGEST or not _MAY_HAVE_MARKS.search(source):
        return Inline(source, [], [])
    return _Reader(source, defined).read()


class _Reader:
    """It collects pieces of text. A mark is a piece too, and is emptied once its partner is found."""

    def __init__(self, source: str, defined: Callable[[str], str | None]) -> None:
        self._source, self._defined = source, defined
        self._pieces: list[str] = []
        self._stresses: list[tuple[int, int, Stress]] = []  # from piece to piece, as are the links
        self._links: list[InlineLink] = []
        self._brackets: list[tuple[int, int]] = []  # each open one's piece, and its end in the source
        self._runs: list[int] = []
        self._tags: dict[str, tuple[int, str]] = {}

    def read(self) -> Inline:
        done = 0
        for token in re.finditer(_TOKEN, self._source):
            self._pieces.append(self._source[done : token.start()])
            self._take(token)
            done = token.end()
        self._pieces.append(self._source[done:])
        starts = [0]
        for piece in self._pieces:
            starts.append(starts[-1] + len(piece))
        stresses = [(starts[first], starts[last], stress) for first, last, stress in self._stresses]
        links = sorted(link._replace(start=starts[link.start], end=starts[link.end]) for link in self._links)
        return Inline("".join(self._pieces), stresses, [link for link in links if link.start < link.end])

    def _add(self, text: str, stress: Stress | None = None, target: str = "", *, is_wiki: bool = False) -> None:
        here = len(self._pieces)
        self._pieces.append(text)
        if stress:
            self._stresses.append((here, here + 1, stress))
        if target:
            self._links.append(InlineLink(here, here + 1, target, is_wiki))

    def _take(self, token: re.Match[str]) -> None:
        if token["code"]:
            code = token["code"].replace("\n", " ")
            self._add(code[1:-1] if code[0] == code[-1] == " " and code.strip() else code, "code")
        elif token["escaped"]:
            self._add(token["escaped"])
        elif address := token["autolink"] or token["url"]:
            self._add(address.removeprefix("mailto:"), None, address if ":" in address else f"mailto:{address}")
        elif token["tag"]:
            self._tag(token["element"].lower(), token["attributes"] or "", is_closing=bool(token["slash"]))
        elif token["entity"]:
            from html import unescape

            self._add(unescape(token[0]))
        elif token["wiki"]:
            shown = token["shown"] or token["wiki"].lstrip("#").replace("#", " › ")
            self._add(shown, None, token["wiki"], is_wiki=True)
        elif token["template"]:
            self._add(token[0], "aside")
        elif token["footnote"]:
            self._add(token[0].replace("^", "", 1).rstrip(":"), "aside")
        elif token["open"]:
            self._brackets.append((len(self._pieces), token.end()))
            self._add(token[0])
        elif token[0][0] == "]":
            self._close(token)
        elif token["run"]:
            self._run(token)
        elif not token["unseen"]:
            self._add(token[0])

    def _close(self, token: re.Match[str]) -> None:
        if not self._brackets:
            self._add(token[0])
            return
        first, text_start = self._brackets.pop()
        if token["close"]:
            target = self._defined(token["label"] or self._source[text_start : token.start()][:1000])
        else:
            target = token["in_angles"] or token["target"] or ""
        if target is None:
            self._add(token[0])
            return
        is_image, self._pieces[first] = self._pieces[first] == "![", ""
        self._runs = [run for run in self._runs if run < first]
        self._links = [link for link in self._links if link.start < first]
        if is_image:
            self._pieces[first] = "▣ " if any(self._pieces[first:]) else "▣ image"
            self._stresses.append((first, len(self._pieces), "aside"))
        elif target:
            self._links.append(InlineLink(first, len(self._pieces), target))

    def _run(self, token: re.Match[str]) -> None:
        """CommonMark's rule: marks open if text follows them, and close if text leads them. `a_b_c` is one word."""
        run = token[0]
        before, after = self._source[token.start() - 1 : token.start()], self._source[token.end() : token.end() + 1]
        opens = bool(after.strip()) and (after.isalnum() or not before.isalnum())
        closes = bool(before.strip()) and (before.isalnum() or not after.isalnum())
        if run[0] == "_":
            opens, closes = opens and not before.isalnum(), closes and not after.isalnum()
        for first in reversed(self._runs[-_FARTHEST_OPENER:]) if closes else ():
            while run and self._pieces[first][:1] == run[0]:
                size = min(len(run), len(self._pieces[first]), 2)
                stress: Stress = "struck" if run[0] == "~" else "strong" if size == 2 else "emphasis"
                self._stresses.append((first + 1, len(self._pieces), stress))
                self._pieces[first], run = self._pieces[first][size:], run[size:]
        while self._runs and not self._pieces[self._runs[-1]]:
            self._runs.pop()
        if run and opens:
            self._runs.append(len(self._pieces))
        self._add(run)

    def _tag(self, element: str, attributes: str, *, is_closing: bool) -> None:
        if is_closing and element in self._tags:
            first, target = self._tags.pop(element)
            if target:
                self._links.append(InlineLink(first, len(self._pieces), target))
            elif element in _STRESSES:
                self._stresses.append((first, len(self._pieces), _STRESSES[element]))
        if element in _OWN_LINE:
            self._add("\n")
        if is_closing:
            self._add("  " if element in ("td", "th") else "")
            return
        if element == "img":
            self._add(f"▣ {_attribute('alt', attributes) or 'image'}", "aside")
        self._add(_LEADS.get(element, ""))
        self._tags[element] = len(self._pieces), _attribute("href", attributes) if element == "a" else ""


def _attribute(name: str, attributes: str) -> str:
    found = re.search(rf"""\s{name}=(?:"([^"]*)"|'([^']*)')""", attributes)
    return found[1] or found[2] or "" if found else ""
