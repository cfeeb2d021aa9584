"""The places on a page that a link can name after its `#`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from html import unescape
from itertools import accumulate

from innernet_tui.text.diff import hunks
from innernet_tui.text.markdown.blocks import prose_only
from innernet_tui.text.markdown.headings import headings
from innernet_tui.text.markdown.properties import properties

_MARKUP = re.compile(
    r"""`+(?P<code>[^`]*)`+ | !\[[^\]]*\]\([^)]*\) | \]\([^)]*\) | \]\[[^\]]*\] | </?[A-Za-z][^<>]*> | <!--.*?-->
      | \\?\{(?::|/\*|\s)*[.\#][^}]*\} | (?<!\w)_+(?P<emphasised>[^_]+)_+(?!\w) | \[\[[^\]|]*\|""",
    re.VERBOSE,
)
_NAMED = re.compile(
    r"""(?:<\w[^<>]{0,999}?|\{[^{}\n]{0,200}?)\s(?:name|id)=\{?["']?([^"'\s<>{}]+)  # <a name="id">, {: id="id"}
      | \{(?:[^{}\n]{0,200}?[\s:*])?\#([^\s}*\\]+)  # {#id}, { .class #id }, {/* #id */}
      | \[\#([\w-]+)\][ \t]*$ | ^\(([\w-]+)\)=$  # Nextra's and MyST's
      | (?<![^\s\])])(\^[\w-]+)[ \t\r]*$  # Obsidian's ^block""",
    re.VERBOSE | re.MULTILINE,
)
_HTML_HEADING = re.compile(r"<h[1-6]\b[^<>]*+>(.{1,300}?)</h[1-6]>")
# The top, a line, a text to find, a footnote, and what a page's own script reads.
_ALWAYS_THERE = re.compile(r"|top|readme|l\d+(?:-l\d+)?|:~:.*|fn(?:ref)?[:\d-].*|[/!].*|.*=.*")
# What puts another file's or a macro's text on the page, or a value in a heading.
# A generated list of contributors counts too, as its badges link to anchors that were never meant to exist.
_GENERATED = re.compile(
    r"""--8<-- | (?:\{[{%]|<!--)[-<%\s\#@]*+(?:include|partial|readfile|render) | ^import\ .*\.mdx?['"]
      | ^:::\ [^\W_]+[._]\w | ^\#.*\{\{ | ^\{\{\ ?[\w.]+(?:\(.*\))?\ ?\}\}\r?$ | <!--\ ALL-CONTRIBUTORS-LIST""",
    re.VERBOSE | re.MULTILINE,
)
_WORD = re.compile(r"[^\W_]+")


class Anchors:
    def __init__(self, text: str) -> None:
        self._text = text
        self.headings = headings(text, nested=True)
        self.slugs: list[str] = []  # one for each heading
        self._lines: dict[str, int] = {}
        repeats: Counter[str] = Counter()
        for heading in self.headings:
            slug = first = github_anchor(heading.title)
            while slug in self._lines:
                repeats[first] += 1
                slug = f"{first}-{repeats[first]}"
            self.slugs.append(slug)
            self._lines[slug] = heading.line
        if any(mark in text for mark in ("name=", "id=", "{", "^", "[#", ")=")):
            for name, line in _with_lines(_NAMED, prose_only(text)):
                self._lines.setdefault(name.lower(), line)

    @cached_property
    def are_partly_generated(self) -> bool:
        """Then the page, as a site shows it, may have any anchor."""
        return bool(_GENERATED.search(self._text))

    def line_of(self, anchor: str) -> int | None:
        """Counted from 0. Obsidian names a heading by its text, and one under another as `Plans#Team`."""
        anchor = unicodedata.normalize("NFC", anchor.lower()).removeprefix("user-content-")
        if anchor in self._lines:
            return self._lines[anchor]
        for spelled in (anchor, anchor.rpartition("#")[2]):
            words = _WORD.findall(_unaccented(spelled))
            for title, line in self._by_letters.get("".join(words), ()):
                if _breaks(_joined_words(title)) <= _breaks(words) <= _breaks(_WORD.findall(title)):
                    return line
        return 0 if _ALWAYS_THERE.fullmatch(anchor) else None

    @cached_property
    def _by_letters(self) -> dict[str, list[tuple[str, int]]]:
        """Generators agree on a title's letters, and that a space parts words. On other marks they differ.

        So `server.open` is `serveropen` or `server-open`, but `Set up` is never `setup`. A repeat has a number added.
        """
        text = self._text
        titles = [(heading.title, heading.line) for heading in self.headings]
        titles += [(text[found.start : found.end], 0) for found in properties(text) if found.key == "title"]
        titles += _with_lines(_HTML_HEADING, text)
        by_letters: dict[str, list[tuple[str, int]]] = {}
        repeats: Counter[str] = Counter()
        for written, line in titles:
            for letters, title in {"".join(_WORD.findall(title)): title for title in _readings(written)}.items():
                number = str(repeats[letters] or "") if letters else str(repeats[letters] + 1)
                repeats[letters] += 1
                by_letters.setdefault(letters + number, []).append((f"{title} {number}", line))
        return by_letters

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


def _readings(written: str) -> list[str]:
    """A title, and what some generators make of it: "and" for `&`, and no leading number, emoji or other script."""
    title = _unaccented(plain_title(written).lower())
    left_out = (r"^[\W\d]+", r":[\w+-]+:", r"[^\0-\x7f]")
    return [title.replace("&", " and "), *(re.sub(pattern, "", title) for pattern in left_out), title]


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def _joined_words(title: str) -> list[str]:
    return ["".join(_WORD.findall(word)) for word in title.split()]


def _breaks(words: list[str]) -> set[int]:
    """After how many letters each word ends."""
    return set(accumulate(len(word) for word in words if word))


def _with_lines(pattern: re.Pattern[str], text: str) -> Iterator[tuple[str, int]]:
    """The last group of each match, and its line."""
    line = counted = 0
    for found in pattern.finditer(text):
        line += text.count("\n", counted, found.start())
        counted = found.start()
        yield found[found.lastindex or 0], line
