"""A page's links and backlinks."""

from dataclasses import dataclass

from innernet_tui.agent.size_limits import ROWS
from innernet_tui.agent.tool import BranchName, Cursor
from innernet_tui.agent.tool_call import ToolCall
from innernet_tui.errors import InvalidInput
from innernet_tui.model.links import Backlink, PageLink, PageLinks
from innernet_tui.model.pages import Kind
from innernet_tui.text.fitting import fitting


@dataclass(frozen=True, slots=True)
class LinksPart(PageLinks):
    """The backlinks come first, and `next` goes on with whatever did not fit."""

    total_links: int
    total_backlinks: int
    next: str | None


def links(
    call: ToolCall, dimension_name: str, branch: BranchName = "", kind: Kind = "dimension", cursor: Cursor = ""
) -> LinksPart:
    """The pages that link to a page, and its own links with whether each still leads anywhere. Look before you remove
    a page or change a heading."""
    if cursor and not (cursor.isascii() and cursor.isdigit() and len(cursor) < 10):
        raise InvalidInput("That is not a cursor of this list. Pass its `next` unchanged.")
    found = call.memory.links.of(dimension_name, kind=kind, branch=branch or None)
    rows: list[Backlink | PageLink] = [*found.backlinks, *found.links]
    start = int(cursor or 0)
    shown = fitting(rows[start : start + 2 * ROWS], call.room)
    end = start + len(shown)
    return LinksPart(
        tuple(row for row in shown if isinstance(row, PageLink)),
        tuple(row for row in shown if isinstance(row, Backlink)),
        len(found.links),
        len(found.backlinks),
        str(end) if end < len(rows) else None,
    )
