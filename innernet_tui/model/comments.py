"""Threads of comments on a branch."""

from typing import Literal

from innernet_tui.model.attribution import Attributed
from innernet_tui.model.pages import Kind
from innernet_tui.model.quick_dataclass import quick_dataclass

# Which of a change's three texts a quote is from. Text that the branch removes stands only in "base", its fork point.
QuotedSide = Literal["branch", "base", "trunk"]


@quick_dataclass
class Comment(Attributed):
    author: str
    text: str
    created_at: str
    edited: bool = False


@quick_dataclass
class QuoteLocation:
    """Where a thread's quote stands now, in lines counted from 1, and how it now reads.

    If the quote is gone, `text` is empty and the lines say where it stood.
    """

    side: QuotedSide
    first_line: int
    last_line: int
    text: str


@quick_dataclass
class Thread(Attributed):
    """Comments on a quote, on a page (no `quote`) or on the whole branch (no `page`), oldest first.

    `page` is the page's present name, and `quote` the text as it was quoted. `outdated` says that the quote, or the
    page, is gone. `waits_for` names who should answer an open thread; None means whoever reviews the branch,
    or nobody once that is `merged`.
    Its own `sender` is that of the quote.
    """

    id: int
    branch: str
    page: str | None
    kind: Kind
    quote: str | None
    outdated: bool
    resolved: bool
    comments: tuple[Comment, ...]
    location: QuoteLocation | None = None
    waits_for: str | None = None
    resolved_by: str | None = None
    merged: bool = False


@quick_dataclass
class ThreadList:
    threads: tuple[Thread, ...]
    next: str | None
    total: int
