"""What others changed on trunk since a person last caught up."""

from innernet_tui.model.changes import Patch
from innernet_tui.model.handoffs import Handoff
from innernet_tui.model.log import Commit
from innernet_tui.model.page_change import Change
from innernet_tui.model.quick_dataclass import quick_dataclass


@quick_dataclass
class InboxAuthor:
    """How many `commits` an author made and how many `pages` they touched, with their newest commit's message."""

    author: str
    commits: int
    pages: int
    last_at: str
    message: str


@quick_dataclass
class InboxChange:
    """A page that others changed. Its `authors` come most recent first. `stamp` differs whenever its texts do."""

    change: Change
    authors: tuple[str, ...]
    stamp: str


@quick_dataclass
class InboxList:
    """Others' `commits` after trunk's commit `since`, up to `head`. `total` counts the changes.

    Authors come most recent first, and the changes follow their order. A page that is back as it was is left out.
    `handoffs` are the unreviewed ones that came meanwhile, newest first. Only the first part of a list has them.
    """

    since: str
    head: str
    commits: int
    authors: tuple[InboxAuthor, ...]
    changes: tuple[InboxChange, ...]
    next: str | None
    total: int
    handoffs: tuple[Handoff, ...] = ()


@quick_dataclass
class InboxPatch:
    """A page without others' changes, and as it is now. `commits` are the newest few of those changes."""

    patch: Patch
    commits: tuple[Commit, ...]
