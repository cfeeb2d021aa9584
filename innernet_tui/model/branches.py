"""Branches, and the answers to resolving and merging them."""

from typing import Literal

from innernet_tui.model.attribution import Attributed
from innernet_tui.model.changes import Diff
from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import Kind
from innernet_tui.model.quick_dataclass import quick_dataclass

BranchStatus = Literal["active", "parked", "merged"]
Take = Literal["trunk", "branch", "proposal", "content"]


@quick_dataclass
class Branch(Attributed):
    """`fork` is the trunk commit it started from, and `behind` counts trunk's commits since then or its last update."""

    name: str
    summary: str
    status: BranchStatus
    author: str
    created_at: str
    head: str
    fork: str
    behind: int
    added: int
    modified: int
    removed: int
    conflicts: int
    merge_commit: str | None = None
    # Who its open threads wait for, and whether one waits for the caller.
    open_threads: int = 0
    waits_for: tuple[str, ...] = ()
    your_turn: bool = False


@quick_dataclass
class BranchList:
    """`total` counts the listed branches; the three other counts cover the project."""

    branches: tuple[Branch, ...]
    next: str | None
    total: int
    active: int
    parked: int
    merged: int


@quick_dataclass
class Resolution:
    """Someone's say-so on one conflict.

    With `take="content"`, `content` is the text (None removes the page), `version` is required,
    and `new_name` picks the page's name where a side renamed it (default: the proposal's).
    """

    name: str
    take: Take
    kind: Kind = "dimension"
    content: str | None = None
    version: str | None = None
    new_name: str | None = None


@quick_dataclass
class Resolved:
    """The commit on the branch, and the branch's diff after it."""

    commit: str
    diff: Diff


@quick_dataclass
class MergeResult:
    """`diff` lists what was applied and the conflicts in the way. `commit` is None if trunk did not move.

    `left` has the branch's other changes: those that were not chosen, and those that wait for a conflict.
    """

    merged: bool
    commit: str | None
    diff: Diff
    left: tuple[Change, ...] = ()


@quick_dataclass
class Updated:
    """What an update brought in from trunk, and the branch's diff after it. `commit` is None if it was up to date."""

    commit: str | None
    pages: tuple[Change, ...]
    diff: Diff


@quick_dataclass
class Answer(Attributed):
    """What a reviewer, `by`, made of an agent's changes to `total` pages. `text` is the first sentence turned down."""

    branch: str
    is_yours: bool
    by: str
    created_at: str
    outcome: Literal["landed", "turned down"]
    pages: tuple[str, ...]
    total: int
    text: str = ""
    reason: str = ""


@quick_dataclass
class Protection:
    """`commit` is None if trunk was already so."""

    protected: bool
    commit: str | None
