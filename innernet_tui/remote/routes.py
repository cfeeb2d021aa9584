"""Every REST route. The server, its OpenAPI page and the client are all made from this table."""

from collections.abc import Iterator

from innernet_tui.backend.branches import Branches
from innernet_tui.backend.captures import Captures
from innernet_tui.backend.handoffs import Handoffs
from innernet_tui.backend.history import History
from innernet_tui.backend.memory import Backend, Memory
from innernet_tui.backend.pages import Pages
from innernet_tui.backend.rooms import Room
from innernet_tui.remote import forms
from innernet_tui.remote.route import PROJECT as P
from innernet_tui.remote.route import Route


def _one_page(kind: str) -> Iterator[Route]:
    path, fixed = P + "/branches/{branch}/" + kind + "s/{name*}", {"kind": kind}
    yield Route("GET", path, Pages.read, fixed=fixed, summary=f"Read a {kind}", pace="instant")
    yield Route("PUT", path, Pages.save, forms.write_page, fixed, summary=f"Write a {kind}", pace="instant")
    yield Route("DELETE", path, Pages.save, forms.remove_page, fixed, summary=f"Remove a {kind}")


ROUTES = (
    Route("GET", "/me", forms.me, forms.me, summary="Check a key"),
    Route("GET", "/projects", Backend.projects, summary="List your projects"),
    Route("POST", "/projects", Backend.create_project, summary="Make a project, as its owner"),
    Route("POST", "/restore", Backend.restore, forms.restore, summary="Restore a backup, as its owner", pace="slow"),
    # The memory as a whole
    Route("GET", P, Memory.overview, summary="The first rows of every list"),
    Route("GET", P + "/revision", Memory.revision, wrap="revision", summary="Has anything changed?", pace="instant"),
    Route("POST", P + "/search", Memory.search, summary="Search, with a query of any length"),
    Route("GET", P + "/search", Memory.search, summary="Search"),
    Route("POST", P + "/context", Memory.context, summary="The current picture for an intent"),
    Route("GET", P + "/verify", Memory.verify, summary="Verify", pace="slow"),
    Route("GET", P + "/backup", Memory.backup, forms.backup, summary="Back up", pace="slow"),
    # Pages
    *_one_page("dimension"),
    *_one_page("node"),
    Route("GET", P + "/pages", Pages.list, summary="List dimensions and nodes"),
    Route("POST", P + "/pages", Pages.save, summary="Save several edits in one commit"),
    Route("POST", P + "/pages/read", Pages.read_many, wrap="pages", summary="Read several pages"),
    Route("POST", P + "/pages/versions", Pages.versions, wrap="versions", summary="Read several pages' versions"),
    Route("POST", P + "/pages/rename", Pages.rename, summary="Rename a page"),
    Route("POST", P + "/pages/supersede", Pages.supersede, summary="Supersede a fact"),
    # Branches
    Route("GET", P + "/branches", Branches.list, forms.list_branches, summary="List branches"),
    Route("POST", P + "/branches", Branches.fork, summary="Fork"),
    Route("GET", P + "/branches/{name}", Branches.get, summary="Describe a branch"),
    Route("PATCH", P + "/branches/{name}", Branches.park, forms.set_status, summary="Park or revive"),
    Route("GET", P + "/branches/{name}/diff", Branches.diff, summary="List a branch's changes"),
    Route("POST", P + "/branches/{name}/compare", Branches.compare, wrap="comparisons", summary="Read changes' texts"),
    Route("POST", P + "/branches/{name}/resolve", Branches.resolve, summary="Resolve conflicts"),
    Route("POST", P + "/branches/{name}/drop", Branches.drop, summary="Drop a change"),
    Route("POST", P + "/branches/{name}/merge", Branches.merge, summary="Merge"),
    # History
    Route("GET", P + "/commits", History.log, forms.log, summary="Read the log"),
    Route("GET", P + "/commits/{commit}", History.commit, summary="Describe a commit"),
    Route("GET", P + "/commits/{commit}/undo", History.undo, fixed={"preview": True}, summary="Preview an undo"),
    Route("POST", P + "/commits/{commit}/undo", History.undo, fixed={"preview": False}, summary="Undo"),
    Route("GET", P + "/patches", History.patches, forms.patches, summary="What changed between two points"),
    Route("GET", P + "/blame/{name*}", History.blame, summary="Trace a page's lines"),
    Route("GET", P + "/ledger/{name*}", History.ledger, summary="Read a page's full ledger"),
    # Handoffs
    Route("GET", P + "/handoffs", Handoffs.trail, summary="List handoffs"),
    Route("POST", P + "/handoffs", Handoffs.write, summary="Leave a handoff"),
    Route("GET", P + "/handoffs/latest", Handoffs.read, summary="Read the newest handoff"),
    Route("GET", P + "/handoffs/{number}", Handoffs.get, summary="Read a handoff"),
    # Captures. A fold may wait for a model, which it must not do inside a receipt's transaction.
    Route("GET", P + "/captures", Captures.list, summary="List captures"),
    Route("POST", P + "/captures", Captures.add, summary="Capture", repeatable=True),
    Route("GET", P + "/captures/{number}", Captures.get, summary="Read a capture"),
    Route("GET", P + "/repo", Captures.repo, wrap="repo", summary="Where the linked repo stands"),
    Route("POST", P + "/fold", Captures.fold, summary="Fold now", repeatable=True, pace="slow"),
    Route("POST", P + "/fold/with", Captures.fold_with, summary="Save a fold that you worked out"),
    # The room
    Route("GET", P + "/room", Room.list, summary="List the room"),
    Route("PUT", P + "/room/{user*}", Room.add, summary="Add someone, or change their role"),
    Route("DELETE", P + "/room/{user*}", Room.remove, summary="Remove someone"),
)
