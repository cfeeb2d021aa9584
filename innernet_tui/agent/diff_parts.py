"""Diffs that fit an agent's window: a branch's in parts, with its threads and warnings, and a page's as lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from innernet_tui.agent.size_limits import LONG_ROWS, ROWS, SHORT_TEXT
from innernet_tui.agent.tool import ToolCall
from innernet_tui.errors import InvalidInput
from innernet_tui.model.changes import Diff
from innernet_tui.model.comments import Thread
from innernet_tui.model.links import PageWarning, TextPlace
from innernet_tui.model.pages import Page
from innernet_tui.text.diff import hunks, split_words
from innernet_tui.text.fitting import fitting, fitting_threads
from innernet_tui.text.tokens import GAP, clip

# Where the changes and the warnings go on, and then the threads' own cursor, or "end".
_CURSOR = re.compile(r"([0-9]{1,9})(?:\.([0-9]{1,9})\.(.*))?")
_END = "end"

_LONGEST_LINE = 4000
_WORDS_AROUND = 16  # spaces count too


@dataclass(frozen=True, slots=True)
class DiffPart(Diff):
    """Some of a diff's `total` changes, conflicts first."""

    total: int
    next: str | None


@dataclass(frozen=True, slots=True)
class ReviewPart(DiffPart):
    """`next` goes on with whichever of the changes, the open threads and the warnings has more."""

    threads: tuple[Thread, ...]


def diff_part(call: ToolCall, branch: str, whole: Diff, start: int = 0) -> DiffPart:
    changes = whole.conflicts + whole.clean
    shown = fitting(changes[start : start + ROWS], call.room * 2 // 5)
    added, modified, removed, conflicts = (
        tuple(change for change in shown if change.status == status)
        for status in ("added", "modified", "removed", "conflict")
    )
    call.remember_conflicts(conflicts, branch)
    end = start + len(shown)
    following = str(end) if end < len(changes) else None
    return DiffPart(added, modified, removed, conflicts, whole.head, len(changes), following)


def review_part(call: ToolCall, branch: str, cursor: str) -> ReviewPart:
    place = _CURSOR.fullmatch(cursor or "0")
    if not place:
        raise InvalidInput("That is not a cursor of this list. Pass its `next` unchanged.")
    whole = call.memory.branches.diff(branch, warnings=True)
    part = diff_part(call, branch, whole, int(place[1]))
    every, start = whole.warnings or (), int(place[2] or 0)
    warnings = fitting([_bounded(warning) for warning in every[start : start + LONG_ROWS]], call.room // 5)
    threads, threads_next = _threads(call, branch, place[3] or "")
    has_more = part.next or start + len(warnings) < len(every) or threads_next != _END
    following = f"{part.next or part.total}.{start + len(warnings)}.{threads_next}" if has_more else None
    changes = part.added, part.modified, part.removed, part.conflicts
    return ReviewPart(*changes, part.head, part.total, following, threads, warnings=warnings)


def bounded_place(place: TextPlace) -> TextPlace:
    return replace(place, found=clip(place.found, SHORT_TEXT // 2), text=clip(place.text, SHORT_TEXT // 2))


def _threads(call: ToolCall, branch: str, cursor: str) -> tuple[tuple[Thread, ...], str]:
    if cursor == _END:
        return (), _END
    listed = call.memory.comments.list(branch, cursor=cursor or None, limit=LONG_ROWS)
    shown = fitting_threads(listed.threads, call.room * 2 // 5)
    if len(shown) < len(listed.threads):  # only the list itself knows the cursor that follows these
        listed = call.memory.comments.list(branch, cursor=cursor or None, limit=len(shown))
    return shown, listed.next or _END


def _bounded(warning: PageWarning) -> PageWarning:
    message, cause = clip(warning.message, SHORT_TEXT), warning.cause and bounded_place(warning.cause)
    return replace(warning, message=message, place=bounded_place(warning.place), cause=cause)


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
