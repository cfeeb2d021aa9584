"""What changed between two texts, as lines that an agent can read."""

from collections.abc import Iterator

from innernet_tui.model.pages import Page
from innernet_tui.text.diff import hunks, split_words
from innernet_tui.text.tokens import GAP

_LONGEST_LINE = 4000
_WORDS_AROUND = 16  # spaces count too


def compact_diff(before: Page | None, after: Page | None) -> Iterator[str]:
    a, b = (side.content.split("\n") if side else [] for side in (before, after))
    for hunk in hunks(a, b):
        old, new = a[hunk.a_start : hunk.a_end], b[hunk.b_start : hunk.b_end]
        yield f"@@ line {hunk.b_start + 1}"
        if old and new and max(map(len, old + new)) > _LONGEST_LINE:
            yield from _by_words("\n".join(old), "\n".join(new))
        else:
            yield from _marked("-", old)
            yield from _marked("+", new)


def _by_words(old: str, new: str) -> Iterator[str]:
    """Only the changed words and a few around them. A very long line could fill the answer before its change."""
    a, b = split_words(old), split_words(new)
    for hunk in hunks(a, b):
        yield from _marked("-", _around(a, hunk.a_start, hunk.a_end))
        yield from _marked("+", _around(b, hunk.b_start, hunk.b_end))


def _around(words: list[str], start: int, end: int) -> list[str]:
    start, end = max(start - _WORDS_AROUND, 0), end + _WORDS_AROUND
    return (GAP * (start > 0) + "".join(words[start:end]) + GAP * (end < len(words))).split("\n")


def _marked(mark: str, lines: list[str]) -> Iterator[str]:
    return (mark + line for line in lines)
