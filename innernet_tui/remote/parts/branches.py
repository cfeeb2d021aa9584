"""Branches over HTTP."""

from typing import Any, Literal

from innernet_tui.backend.branches import Branches
from innernet_tui.model.branches import Branch, BranchList, BranchStatus
from innernet_tui.model.changes import Diff
from innernet_tui.remote.parts.part import RemotePart, request
from innernet_tui.remote.route import PROJECT as P
from innernet_tui.remote.route import Route


def list_branches(
    branches: Branches,
    status: Literal["active", "parked", "merged", "all"] = "active",
    contains: str = "",
    cursor: str | None = None,
    skip: int = 0,
    limit: int = 200,
) -> BranchList:
    """Branches with their counts, newest first."""
    wanted = None if status == "all" else status
    return branches.list(status=wanted, contains=contains, cursor=cursor, skip=skip, limit=limit)


def read_diff(branches: Branches, name: str, warnings: bool = True) -> Diff:
    """The changes against each page's fork point, and what a merge would break."""
    return branches.diff(name, warnings=warnings)


def set_status(branches: Branches, name: str, status: Literal["parked", "active"]) -> Branch:
    """A parked branch keeps everything, but refuses writes and merges."""
    return branches.park(name) if status == "parked" else branches.revive(name)


class RemoteBranches(RemotePart):
    ROUTES = (
        Route("GET", P + "/branches", Branches.list, list_branches, summary="List branches"),
        Route("POST", P + "/branches", Branches.fork, summary="Fork"),
        Route("GET", P + "/branches/{name}", Branches.get, summary="Describe a branch"),
        Route("PATCH", P + "/branches/{name}", Branches.park, set_status, summary="Park or revive"),
        Route("GET", P + "/branches/{name}/diff", Branches.diff, read_diff, summary="List a branch's changes"),
        Route(
            "POST", P + "/branches/{name}/compare", Branches.compare, wrap="comparisons", summary="Read changes' texts"
        ),
        Route("POST", P + "/branches/{name}/resolve", Branches.resolve, summary="Resolve conflicts"),
        Route("POST", P + "/branches/{name}/drop", Branches.drop, summary="Drop a change"),
        Route("POST", P + "/branches/{name}/merge", Branches.merge, summary="Merge"),
        Route("POST", P + "/branches/{name}/update", Branches.update, summary="Update from trunk"),
        Route("PUT", P + "/protection", Branches.protect, summary="Protect trunk, or lift that"),
        Route("GET", P + "/held", Branches.held, wrap="branch", summary="Where your writes to trunk wait"),
    )

    get = request(Branches.get)
    fork = request(Branches.fork)
    compare = request(Branches.compare)
    resolve = request(Branches.resolve)
    drop = request(Branches.drop)
    merge = request(Branches.merge)
    update = request(Branches.update)
    protect = request(Branches.protect)
    held = request(Branches.held)

    def list(self, *, status: BranchStatus | None = "active", **options: Any) -> BranchList:
        return self.ask(list_branches, status=status or "all", **options)

    def diff(self, name: str, *, warnings: bool = False) -> Diff:
        return self.ask(read_diff, name, warnings)

    def park(self, name: str) -> Branch:
        return self.ask(set_status, name, "parked")

    def revive(self, name: str) -> Branch:
        return self.ask(set_status, name, "active")
