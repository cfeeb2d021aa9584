"""What differs between two points, or between a branch, its fork point and trunk."""

from dataclasses import dataclass, field
from typing import Literal

from innernet_tui.model.attribution import ONLY_IF_SET, Attributed
from innernet_tui.model.links import PageWarning
from innernet_tui.model.log import Commit
from innernet_tui.model.pages import Kind, Page, Proposal

ChangeStatus = Literal["added", "modified", "removed", "conflict"]
Reason = Literal["both_modified", "both_added", "branch_removed", "trunk_removed"]


@dataclass(frozen=True, slots=True)
class Change:
    """`old_name` is set for a rename. A conflict has a `reason`, and a `version` that covers both sides.

    `resolved` marks a change that was a conflict until someone settled it. `waits_for` is set on a clean change that
    shares a name with a conflict, through a rename: it names that conflict, and no merge lands it before then.

    In a diff, where one side removed a page that the other edited, `lost_edit` says who changed which words.
    `refused` says who turned the same text down before, and why.
    """

    name: str
    kind: Kind
    status: ChangeStatus
    old_name: str | None = None
    reason: Reason | None = None
    version: str | None = None
    resolved: bool = False
    waits_for: str | None = None
    lost_edit: str | None = field(default=None, compare=False)
    refused: str = field(default="", compare=False, metadata=ONLY_IF_SET)


@dataclass(frozen=True, slots=True)
class Diff(Attributed):
    """Each list is in name order, and a page is in one only. `head` is the branch's commit that was compared."""

    added: tuple[Change, ...]
    modified: tuple[Change, ...]
    removed: tuple[Change, ...]
    conflicts: tuple[Change, ...]
    head: str
    warnings: tuple[PageWarning, ...] | None = field(default=None, kw_only=True)  # None unless they were asked for

    @property
    def clean(self) -> tuple[Change, ...]:
        return self.added + self.modified + self.removed


@dataclass(frozen=True, slots=True)
class Comparison:
    """A branch's change with its three texts. A side is None where the page does not exist.

    A conflict also has the last commit to the page on each side: who changed it, when, and their message.
    """

    change: Change
    trunk: Page | None
    base: Page | None
    branch: Page | None
    proposal: Proposal | None = None
    trunk_commit: Commit | None = None
    branch_commit: Commit | None = None


@dataclass(frozen=True, slots=True)
class Patch:
    """A change between two points, with its two texts."""

    change: Change
    before: Page | None
    after: Page | None


@dataclass(frozen=True, slots=True)
class PatchList(Attributed):
    patches: tuple[Patch, ...]
    next: str | None
    total: int
