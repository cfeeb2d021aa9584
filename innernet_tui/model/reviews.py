"""A branch as one person reviews it."""

from typing import Literal

from innernet_tui.model.changes import Diff, Patch
from innernet_tui.model.comments import Thread
from innernet_tui.model.log import Commit
from innernet_tui.model.pages import Kind, Ref
from innernet_tui.model.quick_dataclass import quick_dataclass

ReadState = Literal["unread", "read", "changed"]


@quick_dataclass
class ReadMark:
    """One change of a branch's diff. "changed" means that the caller read it, and that it has changed since.

    `stamp` differs whenever one of the change's three texts does, so a client knows which texts to fetch again.
    """

    name: str
    kind: Kind
    state: ReadState
    stamp: str


@quick_dataclass
class ReadPage:
    """The versions that a person saw of a change: the branch's, and its fork point's. None is a page that is absent."""

    name: str
    version: str | None
    base: str | None
    kind: Kind = "dimension"


@quick_dataclass
class Review:
    """All from the moment that `revision` names. `reader` is the caller, and `threads` includes the resolved ones."""

    diff: Diff
    marks: tuple[ReadMark, ...]
    threads: tuple[Thread, ...]
    reader: str
    revision: str


@quick_dataclass
class Unseen:
    """What a merge of `head` would land behind the caller's back. `pages` they have neither read nor been shown.

    It `is_guarded` if trunk is protected and they have looked at the branch. Only then are there `commits`, which
    others have made since, and `patches`, which is what those changed.
    """

    head: str
    pages: tuple[Ref, ...]
    is_guarded: bool
    commits: tuple[Commit, ...] = ()
    patches: tuple[Patch, ...] = ()


@quick_dataclass
class AcceptedPage:
    """The commit that resolved a conflict, and the review after it."""

    commit: str
    review: Review
