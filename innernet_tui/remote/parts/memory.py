"""A memory over HTTP. Each part lists its REST routes, and is the client that calls them."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from innernet_tui.backend.branches import Branches
from innernet_tui.backend.captures import Captures
from innernet_tui.backend.comments import Comments
from innernet_tui.backend.handoffs import Handoffs
from innernet_tui.backend.history import History
from innernet_tui.backend.inbox import Inbox
from innernet_tui.backend.links import Links
from innernet_tui.backend.memory import Memory
from innernet_tui.backend.pages import Pages
from innernet_tui.backend.reviews import Reviews
from innernet_tui.backend.rooms import Room
from innernet_tui.errors import InvalidInput
from innernet_tui.json_values import to_json
from innernet_tui.model.actors import Actor, Trigger
from innernet_tui.model.branches import Branch, BranchList, BranchStatus
from innernet_tui.model.changes import Diff, PatchList
from innernet_tui.model.history import Undo
from innernet_tui.model.log import Log, LogFilter
from innernet_tui.model.pages import TRUNK, Edit, Kind, Page, Ref, Saved
from innernet_tui.model.projects import Project
from innernet_tui.model.search import Hits
from innernet_tui.remote.connection import ServerConnection
from innernet_tui.remote.parts.folders import RemoteFolders
from innernet_tui.remote.parts.part import RemotePart, request
from innernet_tui.remote.route import PROJECT as P
from innernet_tui.remote.route import Route, fits_a_path
from innernet_tui.text.names import name_key

_UNDO = P + "/commits/{commit}/undo"

_REVIEW = P + "/branches/{branch}/review"


def write_page(
    pages: Pages, branch: str, name: str, kind: Kind, content: str, base: str | None = None, message: str = ""
) -> Saved:
    """With `base`, the version that the edit started from, a page that has moved since is not overwritten."""
    return pages.save([Edit(name, content, kind, base)], branch=branch, message=message)


def remove_page(pages: Pages, branch: str, name: str, kind: Kind, base: str | None = None, message: str = "") -> Saved:
    """With `base`, a page that has moved since that version is not removed."""
    return pages.save([Edit(name, None, kind, base)], branch=branch, message=message)


def _one_page(kind: str) -> Iterator[Route]:
    path, fixed = P + "/branches/{branch}/" + kind + "s/{name*}", {"kind": kind}
    yield Route("GET", path, Pages.read, fixed=fixed, summary=f"Read a {kind}", pace="instant")
    yield Route("PUT", path, Pages.save, write_page, fixed, summary=f"Write a {kind}", pace="instant")
    yield Route("DELETE", path, Pages.save, remove_page, fixed, summary=f"Remove a {kind}")


class RemotePages(RemotePart):
    ROUTES = (
        *_one_page("dimension"),
        *_one_page("node"),
        Route("GET", P + "/pages", Pages.list, summary="List dimensions and nodes"),
        Route("POST", P + "/pages", Pages.save, summary="Save several edits in one commit"),
        Route("POST", P + "/pages/read", Pages.read_many, wrap="pages", summary="Read several pages"),
        Route("POST", P + "/pages/versions", Pages.versions, wrap="versions", summary="Read several pages' versions"),
        Route("POST", P + "/pages/rename", Pages.rename, summary="Rename a page"),
        Route("POST", P + "/pages/supersede", Pages.supersede, summary="Supersede a fact"),
    )

    list = request(Pages.list)
    read_many = request(Pages.read_many)
    versions = request(Pages.versions)
    rename = request(Pages.rename)
    supersede = request(Pages.supersede)

    def read(self, name: str, *, kind: Kind = "dimension", branch: str | None = None, at: str | None = None) -> Page:
        return self.ask(Pages.read, name, kind=kind, branch=TRUNK if branch is None else branch, at=at)

    def save(self, edits: Sequence[Edit], *, branch: str | None = None, message: str = "") -> Saved:
        if len(edits) == 1 and edits[0].content is not None and fits_a_path(edits[0].name):
            on = TRUNK if branch is None else branch
            return self.ask(write_page, branch=on, message=message, **to_json(edits[0]))
        return self.ask(Pages.save, edits, branch=branch, message=message)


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


def log(
    history: History,
    branch: str | None = None,
    page: str | None = None,
    kind: Kind = "dimension",
    trigger: Trigger | None = None,
    author: str | None = None,
    text: str | None = None,
    cursor: str | None = None,
    skip: int = 0,
    limit: int = 50,
) -> Log:
    where = LogFilter(page, kind, trigger, author, text)
    return history.log(branch=branch, where=where, cursor=cursor, skip=skip, limit=limit)


def patches(
    history: History,
    to: str,
    since: str | None = None,
    page: str | None = None,
    kind: Kind = "dimension",
    cursor: str | None = None,
    skip: int = 0,
    limit: int = 20,
    texts: bool = True,
) -> PatchList:
    ref = None if page is None else Ref(page, kind)
    return history.patches(to, since=since, page=ref, cursor=cursor, skip=skip, limit=limit, texts=texts)


def preview_undo(history: History, commit: str, preview: bool = True) -> Undo:
    """What undoing the whole commit would do. Nothing is written."""
    return history.undo(commit, preview=preview)


class RemoteHistory(RemotePart):
    ROUTES = (
        Route("GET", P + "/commits", History.log, log, summary="Read the log"),
        Route("GET", P + "/commits/{commit}", History.commit, summary="Describe a commit"),
        Route("GET", _UNDO, History.undo, preview_undo, fixed={"preview": True}, summary="Preview an undo"),
        Route("POST", _UNDO + "/preview", History.undo, fixed={"preview": True}, summary="Preview, for some pages"),
        Route("POST", _UNDO, History.undo, fixed={"preview": False}, summary="Undo"),
        Route("GET", P + "/patches", History.patches, patches, summary="What changed between two points"),
        Route("GET", P + "/blame/{name*}", History.blame, summary="Trace a page's lines"),
        Route("GET", P + "/ledger/{name*}", History.ledger, summary="Read a page's full ledger"),
    )

    commit = request(History.commit)
    blame = request(History.blame)
    ledger = request(History.ledger)

    def log(self, *, where: LogFilter | None = None, **options: Any) -> Log:
        return self.ask(log, **(to_json(where) or {}), **options)

    def patches(self, to: str, *, page: Ref | None = None, **options: Any) -> PatchList:
        if page:
            options |= {"page": page.name, "kind": page.kind}
        return self.ask(patches, to, **options)

    def undo(self, commit: str, *, pages: Sequence[Ref] | None = None, preview: bool = False) -> Undo:
        return self.ask(History.undo, commit, pages=pages, preview=preview)


class RemoteHandoffs(RemotePart):
    ROUTES = (
        Route("GET", P + "/handoffs", Handoffs.trail, summary="List handoffs"),
        Route("POST", P + "/handoffs", Handoffs.write, summary="Leave a handoff"),
        Route("GET", P + "/handoffs/latest", Handoffs.read, summary="Read the newest handoff"),
        Route("GET", P + "/handoffs/{number}", Handoffs.get, summary="Read a handoff"),
    )

    write = request(Handoffs.write)
    read = request(Handoffs.read)
    get = request(Handoffs.get)
    trail = request(Handoffs.trail)


class RemoteCaptures(RemotePart):
    # A fold may wait for a model, which it must not do inside a receipt's transaction: hence `repeatable`.
    ROUTES = (
        Route("GET", P + "/captures", Captures.list, summary="List captures"),
        Route("POST", P + "/captures", Captures.add, summary="Capture", repeatable=True),
        Route("GET", P + "/captures/{number}", Captures.get, summary="Read a capture"),
        Route("GET", P + "/repo", Captures.repo, wrap="repo", summary="Where the linked repo stands"),
        Route("POST", P + "/fold", Captures.fold, summary="Fold now", repeatable=True, pace="slow"),
        Route("GET", P + "/fold/model", Captures.for_model, summary="What your own model has yet to read", pace="slow"),
        Route("POST", P + "/fold/model", Captures.propose, summary="Put your own model's edits up for review"),
        Route("POST", P + "/fold/with", Captures.fold_with, summary="Save a fold that you worked out"),
    )

    add = request(Captures.add)
    get = request(Captures.get)
    list = request(Captures.list)
    repo = request(Captures.repo)
    fold = request(Captures.fold)
    for_model = request(Captures.for_model)
    propose = request(Captures.propose)
    fold_with = request(Captures.fold_with)


class RemoteRoom(RemotePart):
    ROUTES = (
        Route("GET", P + "/room", Room.list, summary="List the room"),
        Route("PUT", P + "/room/{user*}", Room.add, summary="Add someone, or change their role"),
        Route("DELETE", P + "/room/{user*}", Room.remove, summary="Remove someone"),
    )

    list = request(Room.list)
    add = request(Room.add)
    remove = request(Room.remove)


class RemoteComments(RemotePart):
    ROUTES = (
        Route("GET", P + "/branches/{branch}/threads", Comments.list, summary="List a branch's threads"),
        Route("POST", P + "/branches/{branch}/threads", Comments.start, summary="Start a thread"),
        Route("GET", P + "/threads", Comments.waiting, summary="List the threads that wait for you"),
        Route("POST", P + "/threads/{id}/reply", Comments.reply, summary="Reply to a thread"),
        Route("POST", P + "/threads/{id}/resolve", Comments.resolve, summary="Resolve a thread"),
        Route("POST", P + "/threads/{id}/reopen", Comments.reopen, summary="Reopen a thread"),
    )

    start = request(Comments.start)
    reply = request(Comments.reply)
    resolve = request(Comments.resolve)
    reopen = request(Comments.reopen)
    list = request(Comments.list)
    waiting = request(Comments.waiting)


class RemoteReviews(RemotePart):
    ROUTES = (
        Route("GET", _REVIEW, Reviews.get, summary="A branch's diff, with your read marks and its threads"),
        Route("POST", _REVIEW + "/marks", Reviews.mark, wrap="marked", summary="Mark pages as read or unread"),
        Route("POST", _REVIEW + "/since", Reviews.since_read, wrap="patches", summary="What changed since you read"),
        Route("POST", _REVIEW + "/accept", Reviews.accept, summary="Resolve a conflict, and mark it as read"),
    )

    get = request(Reviews.get)
    mark = request(Reviews.mark)
    since_read = request(Reviews.since_read)
    accept = request(Reviews.accept)


class RemoteInbox(RemotePart):
    ROUTES = (
        Route("GET", P + "/inbox", Inbox.list, summary="What others changed since you caught up"),
        Route("POST", P + "/inbox/compare", Inbox.compare, wrap="patches", summary="Read the inbox's texts"),
        Route("POST", P + "/inbox/take-back", Inbox.take_back, summary="Take back others' changes"),
        Route("POST", P + "/inbox/seen", Inbox.catch_up, wrap="head", summary="Catch up"),
    )

    list = request(Inbox.list)
    compare = request(Inbox.compare)
    take_back = request(Inbox.take_back)
    catch_up = request(Inbox.catch_up)


class RemoteLinks(RemotePart):
    ROUTES = (
        Route("GET", P + "/links/{name*}", Links.of, summary="List a page's links and backlinks"),
        Route("POST", P + "/links-in-text", Links.in_text, summary="Resolve the links and names in a text"),
        Route("POST", P + "/tree", Links.tree, summary="List the pages by folder"),
        Route("GET", P + "/warnings", Links.warnings, wrap="warnings", summary="List warnings", pace="slow"),
        Route("POST", P + "/warnings/{id}/fix", Links.fix, summary="Fix a warning"),
        Route("POST", P + "/warnings/{id}/dismiss", Links.dismiss, summary="Dismiss a warning", repeatable=True),
        Route("POST", P + "/still-stated", Links.still_stated, wrap="places", summary="Find where an old value stands"),
    )

    of = request(Links.of)
    in_text = request(Links.in_text)
    tree = request(Links.tree)
    warnings = request(Links.warnings)
    still_stated = request(Links.still_stated)
    fix = request(Links.fix)
    dismiss = request(Links.dismiss)


def backup(memory: Memory) -> bytes:
    """The whole memory as of one moment."""
    # Whole, so that the reply has a length: a stream that a proxy cut short would pass for a backup.
    return b"".join(memory.backup())


def delete(memory: Memory, confirm: str) -> Project:
    """Remove the project with its history and its room, for good. `confirm` is its slug again."""
    # A script's `DELETE $PROJECT/$PAGE` with no PAGE comes here too.
    if name_key(confirm) != memory.slug:
        raise InvalidInput("To delete the project, give its slug again as `confirm`.")
    return memory.delete()


class RemoteMemory(RemotePart):
    ROUTES = (
        Route("GET", P, Memory.overview, summary="The first rows of every list"),
        Route(
            "GET", P + "/revision", Memory.revision, wrap="revision", summary="Has anything changed?", pace="instant"
        ),
        Route("POST", P + "/search", Memory.search, summary="Search, with a query of any length"),
        Route("GET", P + "/search", Memory.search, summary="Search"),
        Route("POST", P + "/context", Memory.context, summary="The current picture for an intent"),
        Route("GET", P + "/verify", Memory.verify, summary="Verify", pace="slow"),
        Route("GET", P + "/backup", Memory.backup, backup, summary="Back up", pace="slow"),
        # A receipt would keep a hash of the request, and so of the text.
        Route("POST", P + "/redact", Memory.redact, summary="Redact a text", repeatable=True, pace="slow"),
        Route("DELETE", P, Memory.delete, delete, summary="Delete the project", pace="slow"),
    )

    def __init__(self, connection: ServerConnection, actor: Actor, slug: str) -> None:
        super().__init__(connection, actor, slug)
        self.slug = slug
        self.pages = RemotePages(connection, actor, slug)
        self.branches = RemoteBranches(connection, actor, slug)
        self.history = RemoteHistory(connection, actor, slug)
        self.handoffs = RemoteHandoffs(connection, actor, slug)
        self.captures = RemoteCaptures(connection, actor, slug)
        self.room = RemoteRoom(connection, actor, slug)
        self.folders = RemoteFolders(connection, actor, slug)
        self.comments = RemoteComments(connection, actor, slug)
        self.reviews = RemoteReviews(connection, actor, slug)
        self.inbox = RemoteInbox(connection, actor, slug)
        self.links = RemoteLinks(connection, actor, slug)

    revision = request(Memory.revision)
    overview = request(Memory.overview)
    context = request(Memory.context)
    verify = request(Memory.verify)
    redact = request(Memory.redact)

    def search(self, query: str, **paging: Any) -> Hits:
        return self.ask(Memory.search, query.encode(errors="replace").decode(), **paging)  # any query is valid

    def delete(self) -> Project:
        return self.ask(delete, self.slug)

    def backup(self) -> Iterator[bytes]:
        return iter([self.ask(backup)])
