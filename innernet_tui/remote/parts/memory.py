"""A memory over HTTP. Each part lists its REST routes, and is the client that calls them."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from innernet_tui.backend.branches import Branches
from innernet_tui.backend.captures import Captures
from innernet_tui.backend.comments import Comments
from innernet_tui.backend.folders import Folders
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
from innernet_tui.model.projects import DeletedProject
from innernet_tui.model.search import Hits
from innernet_tui.remote.connection import ServerConnection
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
        Route("POST", P + "/pages", Pages.save, summary="Save several edits in one commit"),
    )

    list = request(Pages.list, "GET", P + "/pages", "List dimensions and nodes")
    read_many = request(Pages.read_many, "POST", P + "/pages/read", "Read several pages", wrap="pages")
    versions = request(Pages.versions, "POST", P + "/pages/versions", "Read several pages' versions", wrap="versions")
    rename = request(Pages.rename, "POST", P + "/pages/rename", "Rename a page or a folder")
    supersede = request(Pages.supersede, "POST", P + "/pages/supersede", "Supersede a fact")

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


def set_status(branches: Branches, name: str, status: Literal["parked", "active"], reason: str = "") -> Branch:
    """A parked branch keeps everything, but refuses writes and merges. Its writers are told the `reason`."""
    return branches.park(name, reason=reason) if status == "parked" else branches.revive(name)


class RemoteBranches(RemotePart):
    ROUTES = (
        Route("GET", P + "/branches", Branches.list, list_branches, summary="List branches"),
        Route("PATCH", P + "/branches/{name}", Branches.park, set_status, summary="Park or revive"),
        Route("GET", P + "/branches/{name}/diff", Branches.diff, read_diff, summary="List a branch's changes"),
    )

    get = request(Branches.get, "GET", P + "/branches/{name}", "Describe a branch")
    fork = request(Branches.fork, "POST", P + "/branches", "Fork")
    compare = request(
        Branches.compare, "POST", P + "/branches/{name}/compare", "Read changes' texts", wrap="comparisons"
    )
    resolve = request(Branches.resolve, "POST", P + "/branches/{name}/resolve", "Resolve conflicts")
    drop = request(Branches.drop, "POST", P + "/branches/{name}/drop", "Drop a change")
    merge = request(Branches.merge, "POST", P + "/branches/{name}/merge", "Merge")
    merge_message = request(
        Branches.merge_message, "POST", P + "/branches/{name}/merge/message", "A merge's message", wrap="message"
    )
    update = request(Branches.update, "POST", P + "/branches/{name}/update", "Update from trunk")
    protect = request(Branches.protect, "PUT", P + "/protection", "Protect trunk, or lift that")
    answers = request(Branches.answers, "GET", P + "/answers", "What landed or was turned down", wrap="answers")
    held = request(Branches.held, "GET", P + "/held", "Where your writes to trunk wait", wrap="branch")

    def list(self, *, status: BranchStatus | None = "active", **options: Any) -> BranchList:
        return self.ask(list_branches, status=status or "all", **options)

    def diff(self, name: str, *, warnings: bool = False) -> Diff:
        return self.ask(read_diff, name, warnings)

    def park(self, name: str, *, reason: str = "") -> Branch:
        return self.ask(set_status, name, "parked", reason)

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
        Route("GET", _UNDO, History.undo, preview_undo, fixed={"preview": True}, summary="Preview an undo"),
        Route("POST", _UNDO + "/preview", History.undo, fixed={"preview": True}, summary="Preview, for some pages"),
        Route("POST", _UNDO, History.undo, fixed={"preview": False}, summary="Undo"),
        Route("GET", P + "/patches", History.patches, patches, summary="What changed between two points"),
    )

    commit = request(History.commit, "GET", P + "/commits/{commit}", "Describe a commit")
    blame = request(History.blame, "GET", P + "/blame/{name*}", "Trace a page's lines")
    ledger = request(History.ledger, "GET", P + "/ledger/{name*}", "Read a page's full ledger")

    def log(self, *, where: LogFilter | None = None, **options: Any) -> Log:
        return self.ask(log, **(to_json(where) or {}), **options)

    def patches(self, to: str, *, page: Ref | None = None, **options: Any) -> PatchList:
        if page:
            options |= {"page": page.name, "kind": page.kind}
        return self.ask(patches, to, **options)

    def undo(self, commit: str, *, pages: Sequence[Ref] | None = None, preview: bool = False) -> Undo:
        return self.ask(History.undo, commit, pages=pages, preview=preview)


class RemoteHandoffs(RemotePart):
    write = request(Handoffs.write, "POST", P + "/handoffs", "Leave a handoff")
    read = request(Handoffs.read, "GET", P + "/handoffs/latest", "Read the newest handoff")
    get = request(Handoffs.get, "GET", P + "/handoffs/{number}", "Read a handoff")
    trail = request(Handoffs.trail, "GET", P + "/handoffs", "List handoffs")


class RemoteCaptures(RemotePart):
    # A fold may wait for a model, which it must not do inside a receipt's transaction: hence `repeatable`.
    add = request(Captures.add, "POST", P + "/captures", "Capture", repeatable=True)
    get = request(Captures.get, "GET", P + "/captures/{number}", "Read a capture")
    list = request(Captures.list, "GET", P + "/captures", "List captures")
    repo = request(Captures.repo, "GET", P + "/repo", "Where the linked repo stands", wrap="repo")
    fold = request(Captures.fold, "POST", P + "/fold", "Fold now", repeatable=True, pace="slow")
    for_model = request(
        Captures.for_model, "GET", P + "/fold/model", "What your own model has yet to read", pace="slow"
    )
    propose = request(Captures.propose, "POST", P + "/fold/model", "Put your own model's edits up for review")
    fold_with = request(Captures.fold_with, "POST", P + "/fold/with", "Save a fold that you worked out")


class RemoteRoom(RemotePart):
    list = request(Room.list, "GET", P + "/room", "List the room")
    log = request(Room.log, "GET", P + "/room-log", "List the changes of role")
    add = request(Room.add, "PUT", P + "/room/{user*}", "Add someone, or change their role")
    remove = request(Room.remove, "DELETE", P + "/room/{user*}", "Remove someone")


class RemoteComments(RemotePart):
    start = request(Comments.start, "POST", P + "/branches/{branch}/threads", "Start a thread")
    reply = request(Comments.reply, "POST", P + "/threads/{id}/reply", "Reply to a thread")
    edit = request(Comments.edit, "POST", P + "/threads/{id}/edit", "Edit your last comment in a thread")
    delete = request(Comments.delete, "POST", P + "/threads/{id}/delete", "Delete your last comment in a thread")
    own = request(Comments.own, "GET", P + "/threads/{id}/own", "Read your last comment in a thread")
    get = request(Comments.get, "GET", P + "/threads/{id}", "Read a thread")
    resolve = request(Comments.resolve, "POST", P + "/threads/{id}/resolve", "Resolve a thread")
    reopen = request(Comments.reopen, "POST", P + "/threads/{id}/reopen", "Reopen a thread")
    list = request(Comments.list, "GET", P + "/branches/{branch}/threads", "List a branch's threads")
    waiting = request(Comments.waiting, "GET", P + "/threads", "List the threads that wait for you")


class RemoteReviews(RemotePart):
    get = request(Reviews.get, "GET", _REVIEW, "A branch's diff, with your read marks and its threads")
    mark = request(Reviews.mark, "POST", _REVIEW + "/marks", "Mark pages as read or unread", wrap="marked")
    since_read = request(Reviews.since_read, "POST", _REVIEW + "/since", "What changed since you read", wrap="patches")
    look = request(Reviews.look, "POST", _REVIEW + "/looks", "Record that you have looked at a branch")
    unseen = request(Reviews.unseen, "GET", _REVIEW + "/unseen", "What you have not seen of a branch")
    accept = request(Reviews.accept, "POST", _REVIEW + "/accept", "Resolve a conflict, and mark it as read")


class RemoteInbox(RemotePart):
    list = request(Inbox.list, "GET", P + "/inbox", "What others changed since you caught up")
    compare = request(Inbox.compare, "POST", P + "/inbox/compare", "Read the inbox's texts", wrap="patches")
    take_back = request(Inbox.take_back, "POST", P + "/inbox/take-back", "Take back others' changes")
    catch_up = request(Inbox.catch_up, "POST", P + "/inbox/seen", "Catch up", wrap="head")


class RemoteFolders(RemotePart):
    look = request(Folders.look, "POST", P + "/folders/look", "List the pages for a folder")
    plan = request(Folders.plan, "POST", P + "/folders/plan", "Preview a folder's changes", pace="slow")
    send = request(Folders.send, "POST", P + "/folders/send", "Land a folder's changes", pace="slow")
    imported = request(Folders.imported, "GET", P + "/folders/imported", "List the imported files", wrap="files")
    sources = request(Folders.sources, "GET", P + "/folders/git", "List the git branches followed", wrap="sources")
    take = request(Folders.take, "POST", P + "/folders/git", "Take in git's commits", pace="slow")
    withheld = request(Folders.withheld, "POST", P + "/folders/git/withheld", "What not to write", wrap="paths")
    set_committing = request(Folders.set_committing, "PUT", P + "/folders/git/committing", "Commit, or stop")
    lacking = request(Folders.lacking, "POST", P + "/folders/git/lacking", "What git lacks", pace="slow")
    remember_commits = request(Folders.remember_commits, "POST", P + "/folders/git/made", "Name commits made")


class RemoteLinks(RemotePart):
    of = request(Links.of, "GET", P + "/links/{name*}", "List a page's links and backlinks")
    in_text = request(Links.in_text, "POST", P + "/links-in-text", "Resolve the links and names in a text")
    tree = request(Links.tree, "POST", P + "/tree", "List the pages by folder")
    warnings = request(Links.warnings, "GET", P + "/warnings", "List warnings", wrap="warnings", pace="slow")
    stale_paths = request(
        Links.stale_paths, "GET", P + "/stale-paths/{name*}", "List a page's stale paths", wrap="warnings", pace="slow"
    )
    check = request(Links.check, "POST", P + "/check", "List warnings and unwritten pages", pace="slow")
    still_stated = request(
        Links.still_stated, "POST", P + "/still-stated", "Find where an old value stands", wrap="places"
    )
    fix = request(Links.fix, "POST", P + "/warnings/{id}/fix", "Fix a warning", pace="slow")
    fix_links = request(Links.fix_links, "POST", P + "/fix-links", "Fix the links that can be", pace="slow")
    dismiss = request(Links.dismiss, "POST", P + "/warnings/{id}/dismiss", "Dismiss a warning", repeatable=True)


def backup(memory: Memory) -> bytes:
    """The whole memory as of one moment."""
    # Whole, so that the reply has a length: a stream that a proxy cut short would pass for a backup.
    return b"".join(memory.backup())


def delete(memory: Memory, confirm: str) -> DeletedProject:
    """Remove the project with its history and its room, for good. `confirm` is its slug again."""
    # A script's `DELETE $PROJECT/$PAGE` with no PAGE comes here too.
    if name_key(confirm) != memory.slug:
        raise InvalidInput("To delete the project, give its slug again as `confirm`.")
    return memory.delete()


class RemoteMemory(RemotePart):
    ROUTES = (
        Route("POST", P + "/search", Memory.search, summary="Search, with a query of any length"),
        Route("GET", P + "/search", Memory.search, summary="Search"),
        Route("GET", P + "/backup", Memory.backup, backup, summary="Back up", pace="slow"),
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

    revision = request(
        Memory.revision, "GET", P + "/revision", "Has anything changed?", wrap="revision", pace="instant"
    )
    overview = request(Memory.overview, "GET", P, "The first rows of every list")
    context = request(Memory.context, "POST", P + "/context", "The current picture for an intent")
    verify = request(Memory.verify, "GET", P + "/verify", "Verify", pace="slow")
    # A receipt would keep a hash of the request, and so of the text.
    redact = request(Memory.redact, "POST", P + "/redact", "Redact a text", repeatable=True, pace="slow")

    def search(self, query: str, **paging: Any) -> Hits:
        return self.ask(Memory.search, query.encode(errors="replace").decode(), **paging)  # any query is valid

    def delete(self) -> DeletedProject:
        return self.ask(delete, self.slug)

    def backup(self) -> Iterator[bytes]:
        return iter([self.ask(backup)])
