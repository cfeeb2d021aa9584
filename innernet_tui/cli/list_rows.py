"""`-n` and `--cursor`, over lists that come a bounded number of rows at a time."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from innernet_tui.backend.paging import Batch, Paged, batches
from innernet_tui.model.limits import LIST_ROWS

Row = TypeVar("Row")


def first_rows(
    fetch: Callable[[str | None, int], Batch], rows_of: Callable[[Batch], Sequence[Row]], cursor: str | None, limit: int
) -> tuple[tuple[Row, ...], Batch]:
    """Up to `limit` rows from `fetch(cursor, limit)`, and the last batch, whose `next` goes on after them."""
    rows: list[Row] = []
    for batch in batches(lambda cursor: fetch(cursor, min(limit - len(rows), LIST_ROWS)), cursor):
        rows.extend(rows_of(batch))
        if len(rows) >= limit:
            break
    return tuple(rows), batch


def for_more(last: Paged) -> str:
    return f"For more: -n N, or --cursor {last.next}"
