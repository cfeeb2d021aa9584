"""Forking, reviewing and merging."""

from collections.abc import Sequence
from typing import Protocol

from innernet_tui.backend.roles import needs
from innernet_tui.model.branches import (
    Answer,
    Branch,
    BranchList,
    BranchStatus,
    MergeResult,
    Protection,
    Resolution,
    Resolved,
    Updated,
)
from innernet_tui.model.changes import Comparison, Diff
from innernet_tui.model.pages import Edit, Ref, Saved


class Branches(Protocol):
    @needs("viewer")
    def list(
        self,
        *,
        status: BranchStatus | None = "active",
        contains: str = "",
        cursor: str | None = None,
        skip: int = 0,
        limit: int = 200,
    ) -> BranchList:
        """Branches with their counts, newest first. `status` None lists them all."""

    @needs("viewer")
    def get(self, name: str) -> Branch: ...

    @needs("editor")
    def fork(self, name: str, *, summary: str = "") -> Branch:
        """Start a branch at trunk's head, in constant time."""

    @needs("editor")
    def park(self, name: str, *, reason: str = "") -> Branch:
        """Keep everything, but refuse writes and merges. Its writers are told the `reason`, and its open threads.

        Parking a parked branch changes only the reason, if one is given.
        """

    @needs("editor")
    def revive(self, name: str) -> Branch: ...

    @needs("viewer")
    def diff(self, name: str, *, warnings: bool = False) -> Diff:
        """The three-way diff against each page's fork point: names only. `warnings` adds what a merge would break."""

    @needs("viewer")
    def compare(
        self, name: str, refs: Sequence[Ref], *, proposals: bool = False, longest: int | None = None
    ) -> tuple[Comparison, ...]:
        """The three texts of some of the diff's changes, in the order asked for, with conflicts' `proposals`.

        Pages that are no longer in the diff are left out, and so are those with a text of over `longest` bytes.
        """

    @needs("editor")
    def resolve(self, name: str, resolutions: Sequence[Resolution]) -> Resolved:
        """Settle conflicts in one commit on the branch; the trunk version that was seen becomes the fork point.

        Raises `Moved` if a named `version` is out of date, and `Refused` for a proposal with a conflict left.
        """

    @needs("editor")
    def drop(
        self, name: str, ref: Ref, *, head: str | None = None, reason: str = "", edits: Sequence[Edit] = ()
    ) -> Saved:
        """Take one change out of the branch, in a commit that puts the page back to its fork point.

        `edits` take out only a part: they are that page, and any others that the part is on, as they are to stay.
        Its writer is told the `reason`, and the open threads on it.
        """

    @needs("viewer")
    def answers(self, *, limit: int = 20) -> tuple[Answer, ...]:
        """Which of agents' changes lately landed or were turned down: the caller's first, and then the newest first."""

    @needs("editor")
    def update(self, name: str) -> Updated:
        """Bring in trunk's version of each page that the branch has left alone. Conflicts stay conflicts."""

    @needs("editor")
    def merge(
        self,
        name: str,
        *,
        head: str | None = None,
        accept_proposals: bool = False,
        message: str = "",
        only: Sequence[Ref] | None = None,
    ) -> MergeResult:
        """Apply the clean changes in one commit, and close the branch if nothing is left.

        `only` lands those pages, with any that a rename ties to them, and leaves the rest on the branch.

        Raises `Moved` if `head` is not the branch's. `accept_proposals` first resolves each conflict that has a
        full proposal. With nothing to apply there is no commit, unless settling conflicts is what left nothing.
        """

    @needs("viewer")
    def merge_message(self, name: str, *, only: Sequence[Ref] | None = None) -> str:
        """The message of a merge that is given none: made from those of the commits whose changes it would land."""

    @needs("owner")
    def protect(self, on: bool = True) -> Protection:
        """Hold agents' writes to trunk for review, each agent's on a branch of its own, or stop doing so."""

    @needs("viewer")
    def held(self) -> Branch | None:
        """The branch where the caller's own writes to trunk wait for review, if there is one."""
