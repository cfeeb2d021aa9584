"""As many rows as fit in a number of bytes of JSON, for an agent's window."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from innernet_tui.json_values import to_json
from innernet_tui.model.comments import Thread
from innernet_tui.text.tokens import clip, compact_json

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Row = TypeVar("Row", bound="DataclassInstance")

_LAST_COMMENTS = 7
_QUOTE = 400


def size_of(rows: Sequence[Row]) -> int:
    """With the comma after each."""
    return sum(len(compact_json(to_json(row)).encode()) + 1 for row in rows)


def fitting(rows: Sequence[Row], room: int) -> tuple[Row, ...]:
    """The first rows that fit. There is always at least one, so that a list moves on."""
    for index, row in enumerate(rows):
        room -= size_of([row])
        if room < 0:
            return tuple(rows[: max(index, 1)])
    return tuple(rows)


def fitting_threads(threads: Sequence[Thread], room: int) -> tuple[Thread, ...]:
    return fitting([shortened_thread(thread, room // 2) for thread in threads], room)


def shortened_thread(thread: Thread, room: int) -> Thread:
    """Its first comment and its last few, whose texts share `room`."""
    kept = thread.comments[:1] + thread.comments[1:][-_LAST_COMMENTS:]
    comments = tuple(replace(one, text=clip(one.text, room // len(kept))) for one in kept)
    quote_room = min(_QUOTE, room // 4)
    location = thread.location and replace(thread.location, text=clip(thread.location.text, quote_room))
    return replace(thread, comments=comments, quote=thread.quote and clip(thread.quote, quote_room), location=location)
