"""Links between pages, and warnings of what a merge would break. Lines count from 1, and columns from 0."""

from typing import Literal

from innernet_tui.model.attribution import Attributed
from innernet_tui.model.pages import Kind
from innernet_tui.model.quick_dataclass import quick_dataclass

# "file" is a path that is no page, such as an image's: a memory cannot tell whether it exists.
LinkStatus = Literal["found", "missing", "missing_heading", "ambiguous", "file", "outside"]
WarningKind = Literal["dead_link", "stale_value", "stale_path", "large_removal"]


@quick_dataclass
class PageLink:
    """`target` is as it is written on `line`. It leads to `page_line` of `page`, or to one of the `candidates`."""

    target: str
    page: str | None
    kind: Kind
    status: LinkStatus
    line: int
    is_wiki: bool = False
    page_line: int = 1
    candidates: tuple[str, ...] = ()


@quick_dataclass
class Backlink:
    """A page that links here, with the first of its links that does."""

    page: str
    kind: Kind
    target: str
    line: int


@quick_dataclass
class PageLinks(Attributed):
    links: tuple[PageLink, ...]
    backlinks: tuple[Backlink, ...]


@quick_dataclass
class LinksInText:
    """`names` and `branches` are written bare in the text. Each of the `names` is also among the `links`, on line 0."""

    links: tuple[PageLink, ...]
    names: tuple[str, ...]
    branches: tuple[str, ...]


@quick_dataclass
class TextPlace(Attributed):
    """Where `found` is written, in the page as `branch` has it now, or had it `at` a commit. `text` is around it."""

    page: str
    kind: Kind
    line: int
    column: int
    found: str
    text: str
    branch: str
    at: str | None = None


@quick_dataclass
class PageWarning:
    """`place` is what is wrong, on `page`, and `cause` is the change that makes it so.

    `fix` is what would stand in place of `place.found`, if that is known. `id` stays the same through edits elsewhere.
    """

    kind: WarningKind
    page: str
    message: str
    id: str
    place: TextPlace
    cause: TextPlace | None = None
    fix: str | None = None


@quick_dataclass
class UnwrittenPage:
    """What wiki links name, though no page ever had the name. That is how a page is begun."""

    name: str
    linked_from: tuple[str, ...]


@quick_dataclass
class Checked:
    warnings: tuple[PageWarning, ...]
    unwritten: tuple[UnwrittenPage, ...] = ()
