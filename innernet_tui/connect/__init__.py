"""Which memory a command means, and its backend: options, then the environment, then the linked folder or repo."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from innernet_tui.connect.clone_record import clone_record_of
from innernet_tui.connect.connection_file import RepoLink as RepoLink
from innernet_tui.connect.connection_file import find_link as find_link
from innernet_tui.connect.connection_file import find_root
from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.model.actors import Actor, Trigger

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Backend
    from innernet_tui.engine.engine import Engine
    from innernet_tui.folders.links import FolderLink


class Target(NamedTuple):
    """What the user gave on the command line. The environment and the repo fill in the rest.

    The repo's link is searched for from `folder`, or the working directory. A `link` that is given here is one that
    was kept from earlier, as a git hook's is: its server stands above the environment's, but is not named by the user.
    Without `follows_folder`, a folder that `sync` linked has no say, as for `init`.
    """

    db: str | None = None
    remote: str | None = None
    project: str | None = None
    folder: Path | None = None
    link: RepoLink | None = None
    follows_folder: bool = True


class Server(NamedTuple):
    """`hinted_by` is set if only the repo names it. Anyone can have written that, so it earns no key by itself."""

    url: str
    hinted_by: RepoLink | None = None


def default_store() -> Path:
    import platformdirs

    return platformdirs.user_data_path("innernet-tui", appauthor=False) / "memory.db"


def local_store(db: str | None, folder: Path | None = None) -> str:
    """The one that was named, else the one that `init` linked this clone to, else the default."""
    if named := db or os.environ.get("INNERNET_DB"):
        return named
    record = clone_record_of(root) if (root := find_root(folder)) else None
    return record.db if record and record.db else str(default_store())


def author() -> str:
    if name := os.environ.get("INNERNET_AUTHOR"):
        return name
    import getpass

    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):  # a container's user, or a Windows service, may have no name
        return "unknown"


def with_folder_link(target: Target) -> Target:
    """The target, with what it and the environment leave open taken from the linked folder that the command is in.

    The folder gives its store or server unless another is named, and its project only in that same place.
    """
    link = _folder_link(target)
    target = target._replace(follows_folder=False)
    if link is None:
        return target
    project = _given_project(target)
    url = None if target.db else target.remote or os.environ.get("INNERNET_URL")
    store = target.db or os.environ.get("INNERNET_DB")
    in_its_project = target._replace(project=project or link.project)
    if url:
        return in_its_project if _is_on_server(link, url) else target
    is_its_project = project is None or project.casefold() == link.project.casefold()
    # As for a repo, `INNERNET_DB` does not take the folder's own memory away from its server.
    if link.is_server and not target.db and (is_its_project or not store):
        return in_its_project._replace(remote=link.location)
    if store:
        return in_its_project._replace(db=store) if _is_in_store(link, store) else target
    return in_its_project._replace(db=link.location)


def server_for(target: Target) -> Server | None:
    """The server that holds the memory, or None if the local store does.

    `INNERNET_DB` says only where the local store is. It never takes a repo's memory away from its server.
    """
    if target.db and target.remote:
        raise InvalidInput("--db and --remote name two places. Give one of them.")
    target = with_folder_link(target)
    if target.db:
        return None
    url = target.remote or os.environ.get("INNERNET_URL")
    if not target.remote and target.link and target.link.server:
        from innernet_tui.remote.address import same_server

        return Server(target.link.server, None if url and same_server(url, target.link.server) else target.link)
    if url:
        return Server(url)
    link = _link(target)
    if link is None or link.server is None:
        return None
    other = _given_project(target)
    if other and other.casefold() != link.slug.casefold() and os.environ.get("INNERNET_DB"):
        return None
    return Server(link.server, link)


def connect(target: Target, trigger: Trigger) -> Backend:
    """Makes no request and touches no store. Raises `Unauthorized` if there is a server and no key for it."""
    target = with_folder_link(target)
    server = server_for(target)
    if server is None:
        return open_store(local_store(target.db, target.folder), trigger)
    from innernet_tui.connect.keys import key_for
    from innernet_tui.remote import open_remote

    return open_remote(server.url, key_for(server.url, server.hinted_by), Actor(author(), trigger))


def open_store(db: str | None, trigger: Trigger) -> Engine:
    """The local store, whatever server is named."""
    from innernet_tui.engine import open_engine

    store = db or local_store(with_folder_link(Target()).db)
    return open_engine(store, Actor(author(), trigger))


def finish_folds(backend: Backend) -> None:
    """A model's fold of a local memory runs in this process, which must keep the store open for it."""
    if backend.is_local:
        from innernet_tui.engine.folding.run import wait_for_folds

        wait_for_folds()


def link_of(folder: Path | None) -> RepoLink | None:
    """The repo's link. On a branch from before `init`, the clone still knows its memory."""
    if link := find_link(folder):
        return link
    root = find_root(folder)
    return RepoLink(record.slug, record.server, root) if root and (record := clone_record_of(root)) else None


def named_project(target: Target) -> str | None:
    if slug := _given_project(target) or with_folder_link(target).project:
        return slug
    link = _link(target)
    return link.slug if link else None


def choose_project(backend: Backend, target: Target) -> str:
    """The project that was named, else the only one."""
    if slug := named_project(target):
        return slug
    listed = backend.projects(limit=5)
    if not listed.projects:
        start = "Start one with `innernet-tui import DIR`"
        if server_for(target):
            raise NotFound(f"You are in no room on {backend.location} yet. {start}, or ask an owner to add you.")
        raise NotFound(f"There is no project in {backend.location} yet. {start}.")
    if listed.total > 1:
        slugs = ", ".join(project.slug for project in listed.projects) + (", …" if listed.next else "")
        raise InvalidInput(f"There are {listed.total} projects ({slugs}). Name one with --project.")
    return listed.projects[0].slug


def _given_project(target: Target) -> str | None:
    return target.project or os.environ.get("INNERNET_PROJECT") or None


def _link(target: Target) -> RepoLink | None:
    return target.link or link_of(target.folder)


def _folder_link(target: Target) -> FolderLink | None:
    """The nearest link wins, and a folder's wins over that of the repo that it is the top of."""
    is_all_named = (target.db or target.remote) and _given_project(target)
    if not target.follows_folder or target.link or is_all_named:
        return None
    from innernet_tui.folders.links import link_around

    try:
        link = link_around(target.folder or Path.cwd())
    except OSError:  # the working directory was removed
        return None
    repo = link_of(target.folder) if link else None
    if link is None or repo is None:
        return link
    if Path(link.folder) in repo.root.parents:
        return None
    if repo.server:
        is_same_place = _is_on_server(link, repo.server)
    else:
        is_same_place = _is_in_store(link, local_store(None, repo.root))
    # Where both name one memory, the repo's link says it in a way that holds for teammates too.
    return None if is_same_place and repo.slug.casefold() == link.project.casefold() else link


def _is_on_server(link: FolderLink, url: str) -> bool:
    from innernet_tui.remote.address import same_server

    return link.is_server and same_server(url, link.location)


def _is_in_store(link: FolderLink, store: str) -> bool:
    """A location has no password and no relative path, so the store is asked for its own. That opens nothing."""
    return not link.is_server and os.path.realpath(open_store(store, "cli").location) == os.path.realpath(link.location)
