"""The parts that every warning is made of."""

from bisect import bisect
from collections.abc import Iterable

from innernet_tui.engine.links.snapshot import Snapshot
from innernet_tui.engine.store import dismissals, journal
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, digest, kind_of, to_json
from innernet_tui.model.links import PageWarning, TextPlace
from innernet_tui.text.truncate import one_line

ID_DIGITS = 12
_AROUND = 120  # characters on each side of what was found


def place_of(pages: Snapshot, state: State, start: int, end: int) -> TextPlace:
    text, view = pages.text(state), pages.view
    line = bisect(pages.line_starts(state), start)
    line_start = pages.line_starts(state)[line - 1]
    before, after = text[max(line_start, start - _AROUND) : start], text[end : end + _AROUND].partition("\n")[0]
    found = text[start:end]
    at = None if view.upto >= view.chain.head else journal.record(view.tx, view.upto).hash()
    around = (before + found + after).strip()
    return TextPlace(state.name, kind_of(state.slot), line, start - line_start, found, around, view.chain.name, at)


def line_place(pages: Snapshot, state: State, line: int) -> TextPlace:
    """The start of a line, which is counted from 0."""
    starts = pages.line_starts(state)
    start = starts[min(line, len(starts) - 1)]
    first_words = pages.text(state)[start : start + _AROUND].partition("\n")[0]
    return place_of(pages, state, start, start + len(first_words))


def warning_id(state: State, *what: str) -> str:
    """It rests on the page's identity and on what is wrong, so a dismissal outlasts renames, edits and the merge."""
    return digest(to_json([state.lineage, *what]).encode())[:ID_DIGITS]


def quoted(text: str) -> str:
    return f'"{one_line(text, 70)}"'


def not_dismissed(tx: Tx, warnings: Iterable[PageWarning]) -> tuple[PageWarning, ...]:
    """Each once, in the order of their pages and lines."""
    by_id: dict[str, PageWarning] = {}
    for warning in warnings:
        by_id.setdefault(warning.id, warning)
    dismissed = dismissals.dismissed_among(tx, list(by_id))
    left = (warning for warning in by_id.values() if warning.id not in dismissed)
    return tuple(sorted(left, key=lambda warning: (warning.page, warning.place.line, warning.place.column)))
