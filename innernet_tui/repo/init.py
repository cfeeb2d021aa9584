"""Linking a clone to its memory, and unlinking it."""

import os
import shutil
from contextlib import closing
from pathlib import Path

from innernet_tui import connect
from innernet_tui.backend.memory import Backend, Memory
from innernet_tui.connect import RepoLink, Server, Target
from innernet_tui.connect.clone_record import CloneRecord
from innernet_tui.errors import AlreadyExists, Forbidden, InvalidInput, NotFound, Refused
from innernet_tui.folders.asking_git import Git
from innernet_tui.model.quick_dataclass import quick_dataclass
from innernet_tui.remote.address import server_url
from innernet_tui.repo import hook_files, hooks, work_tree_files
from innernet_tui.repo.capture_queue import queued, sync
from innernet_tui.repo.clone import Clone
from innernet_tui.repo.follow_docs import STARTED, PublishedGuides, PublishedReadme
from innernet_tui.repo.readme import readme_page
from innernet_tui.text.names import clean_slug, name_key, slugify

FIRST_COMMITS = 2000

_JJ = "jj runs no git hooks, so its commits are captured only when you run `innernet-tui sync`."


@quick_dataclass
class LinkedRepo:
    """`files` are those that changed in the work tree. `add_to` and `lines` are for a repo with its own hooks path."""

    slug: str
    location: str
    created: bool
    captured: int
    guides: int
    guides_dropped: int
    files: tuple[str, ...]
    hooks_changed: bool
    add_to: str | None
    lines: dict[str, str]
    problems: tuple[str, ...]


@quick_dataclass
class UnlinkedRepo:
    files: tuple[str, ...]
    was_linked: bool
    unsent: int


def link(folder: Path, target: Target, *, hooks_path: bool = False, docs: bool = True) -> LinkedRepo:
    """Whatever can be refused is refused before the memory is made or a file is written."""
    clone = Clone.around(folder)
    known = connect.find_link(clone.root)
    target = _as_before(target._replace(folder=clone.root, link=known), clone.record, known)
    given = target.project or os.environ.get("INNERNET_PROJECT")
    slug = _slug(clone, known, given)
    server = _server(target, known)
    if hooks_path:
        hooks.require_no_other_hooks(clone)
    # The committed address stays when this user reaches the same server by another.
    address = known.server if known and known.server and server and server.hinted_by is None else server and server.url
    is_new = known is None or (known.server is None and server is not None)
    changes = work_tree_files.to_link(
        clone.root, slug, server_url(address) if address else None, write_link=is_new, own_hooks=hooks_path
    )

    with closing(connect.connect(target, "cli")) as backend:
        created, problem = _create_or_join(backend, clone, slug, known, is_chosen=bool(given))
        written = work_tree_files.apply(clone.root, changes)
        first_branch = clone.record.first_branch if clone.record else Git(clone.root).head()[1] or "main"
        named = bool(server and (server.hinted_by is None))
        clone.set_record(
            CloneRecord(slug, server and server.url, named, None if server else _store(target), first_branch)
        )
        changed = (hooks_path and hooks.use_shared(clone)) | hooks.install(clone)
        if created:
            PublishedReadme(clone).follow(backend.memory(slug), is_new=True)
        if clone.read("depth.json") != [slug, FIRST_COMMITS]:  # a clone that 0.2.0 linked has sent only 200
            clone.write("seen.json", clone.read("seen.json") | {"main": []})
            clone.write("depth.json", [slug, FIRST_COMMITS])
        guides, followed, dropped = PublishedGuides(clone), 0, 0
        try:
            if docs:
                followed = guides.begin(backend.memory(slug))
            else:
                dropped = guides.stop(backend.memory(slug))
        except Forbidden:
            problem = "This clone sends no guides, but the memory keeps those that it has. An editor can drop them."
        synced = sync(clone, hook="init", limit=FIRST_COMMITS, fold=not created)
        if created:  # a model would only be told what the README already knows
            backend.memory(slug).captures.fold(model=False)
        connect.finish_folds(backend)
        found = hooks.inspect(clone)
        return LinkedRepo(
            slug=slug,
            location=backend.location,
            created=created,
            captured=synced.added,
            guides=followed,
            guides_dropped=dropped,
            files=tuple(written),
            hooks_changed=changed,
            add_to=str(found.folder.parent if found.folder.name == "_" else found.folder) if found.missing else None,
            lines={hook: hook_files.line_for(hook).decode().strip() for hook in found.missing},
            problems=tuple(filter(None, (problem, synced.problem, _JJ * (clone.root / ".jj").is_dir()))),
        )


def unlink(folder: Path, *, keep_files: bool = False) -> UnlinkedRepo:
    """The memory itself stays."""
    clone = Clone.around(folder)
    changes = {} if keep_files else work_tree_files.to_unlink(clone.root)
    was_linked, unsent = clone.folder.exists(), queued(clone)
    hooks.uninstall(clone)
    shutil.rmtree(clone.folder, ignore_errors=True)
    return UnlinkedRepo(tuple(work_tree_files.apply(clone.root, changes)), was_linked, unsent)


def _as_before(target: Target, record: CloneRecord | None, known: RepoLink | None) -> Target:
    """With no place named, a second `init` means the server that was named for the first."""
    if record is None or target.db or target.remote or os.environ.get("INNERNET_URL"):
        return target
    if record.server and record.named and (known is None or known.server in (None, record.server)):
        return target._replace(remote=record.server)
    return target


def _slug(clone: Clone, known: RepoLink | None, given: str | None) -> str:
    if known and given and name_key(given) != name_key(known.slug):
        raise Refused(
            f"This repo's memory is {known.slug!r}, not {given!r}. For another, run `innernet-tui init --undo` first."
        )
    name = clone.name
    slug = known.slug if known else given or (clone.record and clone.record.slug) or slugify(name)
    if not slug:
        raise InvalidInput(f"The folder's name {name!r} gives no slug. Choose one with --project.")
    return clean_slug(slug, "project's slug")


def _server(target: Target, known: RepoLink | None) -> Server | None:
    server = connect.server_for(target)
    if server is None and known and known.server:
        raise Refused(
            f"{known.file} puts this repo's memory on a server, so --db would start a second one. Leave it out."
        )
    return server and server._replace(url=server_url(server.url))


def _store(target: Target) -> str:
    place = connect.local_store(target.db, target.folder)
    return place if "://" in place else str(Path(place).expanduser().absolute())


def _create_or_join(
    backend: Backend, clone: Clone, slug: str, known: RepoLink | None, *, is_chosen: bool
) -> tuple[bool, str | None]:
    """Returns whether the project was created, and why it starts without the README, if it does."""
    memory = backend.memory(slug)
    try:
        memory.revision()
    except NotFound:
        if known:
            raise NotFound(_out_of_reach(slug, backend)) from None
    else:
        # Only a server's link says for sure which project is meant: two repos may well share a folder's name.
        if not (is_chosen or clone.record or (known and known.server)) and _is_another_repos(memory, clone):
            raise AlreadyExists(
                f"The project {slug!r} in {backend.location} holds another repo's commits. To join it all the same, "
                f"add --project {slug}. "
                + (
                    "Else ask this repo's owner for room access."
                    if known
                    else "Else choose another slug with --project."
                )
            )
        return False, None
    first = readme_page(clone.root)
    try:
        backend.create_project(slug, type="repo", tagline=first.tagline, edits=first.edits, message=STARTED)
    except AlreadyExists:
        raise AlreadyExists(
            f"Someone else has a project {slug!r} on {backend.location}. "
            "Ask its owner for room access, or choose another slug with --project."
        ) from None
    return True, first.problem


def _out_of_reach(slug: str, backend: Backend) -> str:
    ask = f"Ask its owner for room access (`innernet-tui room add YOU --project {slug}`)"
    if backend.is_local:
        return (
            f"This repo's memory {slug!r} is not in {backend.location}, and the repo names no server. {ask} "
            "on a server that holds it, then run `innernet-tui init --remote URL`. No second memory was started."
        )
    return (
        f"You cannot see this repo's memory {slug!r} on {backend.location}. {ask}, "
        "then run `innernet-tui init` again. No second memory was started."
    )


def _is_another_repos(memory: Memory, clone: Clone) -> bool:
    """Whether it has git captures, and this clone knows none of the first or the last of them."""
    newest = memory.captures.list(limit=50)
    oldest = memory.captures.list(skip=max(newest.total - 50, 0), limit=50)
    shas = [capture.sha for capture in (*newest.captures, *oldest.captures) if capture.sha]
    return bool(shas) and not clone.git.shas(shas, [], 1)
