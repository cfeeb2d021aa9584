"""Where on a page a line stands, as far as the merge cares."""

from typing import Literal

from innernet_tui.text.markdown.front_matter import CLOSERS, front_matter_end
from innernet_tui.text.markdown.line_state import NOTHING_OPEN, PAGE_START, LineState

Place = Literal["top", "front_matter", "prose", "code"]


def place_of(state: LineState) -> Place:
    """The place of the line that comes next."""
    return (
        "code" if state.fence else "front_matter" if state.front_matter else "top" if state.at_page_start else "prose"
    )


def first_state(*pages: str) -> LineState:
    """The state above the first line of these versions. A `---` there may be only a rule."""
    opens_with_rule = any(page.startswith(tuple(CLOSERS)) for page in pages) and not any(map(front_matter_end, pages))
    return NOTHING_OPEN if opens_with_rule else PAGE_START
