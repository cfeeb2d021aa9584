"""What differs between two points, or between a branch, its fork point and trunk."""

from dataclasses import field

from innernet_tui.model.attribution import Attributed
from innernet_tui.model.links import PageWarning
from innernet_tui.model.log import Commit
from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import Page, Proposal
from innernet_tui.model.quick_dataclass import quick_dataclass


@quick_dataclass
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


@quick_dataclass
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


@quick_dataclass
class Patch:
    """A change between two points, with its two texts."""

    change: Change
    before: Page | None
    after: Page | None


@quick_dataclass
class PatchList(Attributed):
    patches: tuple[Patch, ...]
    next: str | None
    total: int
