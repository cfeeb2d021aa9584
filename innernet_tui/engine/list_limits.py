"""Checks on what callers send to page through a list."""

from innernet_tui.errors import InvalidInput
from innernet_tui.model.limits import LIST_ROWS

_LARGEST = 1 << 53


def rows_wanted(limit: int, skip: int = 0) -> int:
    if limit < 1 or not 0 <= skip < _LARGEST:
        raise InvalidInput("A list needs a limit of 1 or more, and a skip of 0 or more.")
    return min(limit, LIST_ROWS)


def position(cursor: str | None) -> int | None:
    """The number in a cursor that one of our lists gave out."""
    if cursor is None:
        return None
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < 16):
        raise InvalidInput(f"{cursor[:40]!r} is not a cursor of this list. Pass its `next` unchanged.")
    return int(cursor)
