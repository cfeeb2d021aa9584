"""Calls whose parameters take another form in a URL. The server runs these, and the client fills them in."""

from typing import Any, Literal

from innernet_tui.backend.branches import Branches
from innernet_tui.backend.history import History
from innernet_tui.backend.memory import Backend, Memory
from innernet_tui.backend.pages import Pages
from innernet_tui.model.access import Key
from innernet_tui.model.actors import Trigger
from innernet_tui.model.branches import Branch, BranchList
from innernet_tui.model.changes import PatchList
from innernet_tui.model.log import Log, LogFilter
from innernet_tui.model.pages import Edit, Kind, Ref, Saved
from innernet_tui.model.projects import Project


def me(backend: Any) -> Key:
    """The key that was sent: its id and its user."""
    key: Key = backend.key
    return key


def restore(backend: Backend, backup: bytes, slug: str | None = None) -> Project:
    return backend.restore([backup], slug=slug)


def backup(memory: Memory) -> bytes:
    """The whole memory as of one moment."""
    # Whole, so that the reply has a length: a stream that a proxy cut short would pass for a backup.
    return b"".join(memory.backup())


def write_page(
    pages: Pages, branch: str, name: str, kind: Kind, content: str, base: str | None = None, message: str = ""
) -> Saved:
    """With `base`, the version that the edit started from, a page that has moved since is not overwritten."""
    return pages.save([Edit(name, content, kind, base)], branch=branch, message=message)


def remove_page(pages: Pages, branch: str, name: str, kind: Kind, base: str | None = None, message: str = "") -> Saved:
    """With `base`, a page that has moved since that version is not removed."""
    return pages.save([Edit(name, None, kind, base)], branch=branch, message=message)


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


def set_status(branches: Branches, name: str, status: Literal["parked", "active"]) -> Branch:
    """A parked branch keeps everything, but refuses writes and merges."""
    return branches.park(name) if status == "parked" else branches.revive(name)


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
