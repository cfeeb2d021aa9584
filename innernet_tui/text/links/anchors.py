"""The places on a page that a link can name after its `#`."""

import re
import unicodedata
from collections import Counter
from html import unescape

from innernet_tui.text.diff import hunks
from innernet_tui.text.markdown.blocks import prose_only
from innernet_tui.text.markdown.headings import headings

_MARKUP = re.compile(
    r"""`+(?P<code>[^`]*)`+ | !\[[^\]]*\]\([^)]*\) | \]\([^)]*\) | \]\[[^\]]*\] | </?[A-Za-z][^<>]*> | <!--.*?-->
      | \{:?\s*\#[^}]*\} | (?<!\w)_+(?P<emphasised>[^_]+)_+(?!\w) | \[\[[^\]|]*\|""",
    re.VERBOSE,
)
# An HTML element's name or id, a site generator's {#id}, and Obsidian's ^block.
_NAMED = re.compile(r"""<\w[^<>]*?\s(?:name|id)=["']?([^"'\s<>]+)|\{:?\s*#([^\s}]+)|(?<!\S)(\^[\w-]+)[ \t]*$""", re.M)
_ALWAYS_THERE = re.compile(r"|top|readme|l\d+(?:-l\d+)?|:~:.*")


class Anchors:
    def __init__(self, text: str) -> None:
        self.headings = headings(text, nested=True)
        self.slugs: list[str] = []  # one for each heading
        self._lines: dict[str, int] = {}
        self._by_words: dict[str, int] = {}
        repeats: Counter[str] = Counter()
        for heading in self.headings:
            slug = first = github_anchor(heading.title)
            while slug in self._lines:
                repeats[first] += 1
                slug = f"{first}-{repeats[first]}"
            self.slugs.append(slug)
            self._lines[slug] = heading.line
            self._by_words.setdefault(_words(heading.title), heading.line)
        if any(mark in text for mark in ("name=", "id=", "{", "^")):
            line = counted = 0
            for named in _NAMED.finditer(prose_only(text)):
                line += text.count("\n", counted, named.start())
                counted = named.start()
                self._lines.setdefault(named[named.lastindex or 0].lower(), line)

    def line_of(self, anchor: str, *, is_wiki: bool = False) -> int | None:
        """Counted from 0. Obsidian names a heading by its text, and one under another as `Plans#Team`."""
        anchor = unicodedata.normalize("NFC", anchor.lower())
        line = self._lines.get(anchor.removeprefix("user-content-"))
        if line is None and (is_wiki or " " in anchor):
            line = self._by_words.get(_words(anchor), self._by_words.get(_words(anchor.rpartition("#")[2])))
        return 0 if line is None and _ALWAYS_THERE.fullmatch(anchor) else line

    def retitled(self, line: int, later: "Anchors") -> int | None:
        """Which of a later version's headings took the place of the one on `line`, if that is plain."""
        index = next((index for index, heading in enumerate(self.headings) if heading.line == line), -1)
        for hunk in hunks(self.slugs, later.slugs):
            if hunk.a_start <= index < hunk.a_end and hunk.a_end - hunk.a_start == hunk.b_end - hunk.b_start:
                return hunk.b_start + index - hunk.a_start
        return None


def github_anchor(title: str) -> str:
    """`A & B` gives `a--b`."""
    text = unicodedata.normalize("NFC", plain_title(title).lower())
    return "".join(c for c in text if c in " -_" or unicodedata.category(c)[0] in "LMN").replace(" ", "-")


def plain_title(title: str) -> str:
    """A heading's text without its markup."""
    text = _MARKUP.sub(lambda mark: mark["code"] or mark["emphasised"] or "", title)
    return re.sub(r"[*\[\]]|\\(?=\W)", "", unescape(text)).strip()


def _words(title: str) -> str:
    return " ".join(re.findall(r"\w+", unicodedata.normalize("NFC", plain_title(title).lower())))
