"""Whether a clone's link, hooks, queue, server and key are well. It changes nothing."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from innernet_tui import connect
from innernet_tui.backend.memory import Memory
from innernet_tui.connect.clone_record import CloneRecord
from innernet_tui.errors import Forbidden, InnernetError, NotFound, Unauthorized
from innernet_tui.folders.asking_git import Git
from innernet_tui.folders.links import FolderLink, link_around
from innernet_tui.model.quick_dataclass import quick_dataclass
from innernet_tui.remote.address import same_server
from innernet_tui.repo import hooks
from innernet_tui.repo.capture_queue import open_recorded, queued
from innernet_tui.repo.clients import setup
from innernet_tui.repo.clients.formats import CLIENTS
from innernet_tui.repo.clone import Clone
from innernet_tui.repo.new_commits import SeenCommits
from innernet_tui.text.names import name_key
from innernet_tui.text.plurals import count

_INIT = "Run `innernet-tui init`."


@quick_dataclass
class DoctorCheck:
    name: str
    ok: bool
    detail: str


def examine(folder: Path) -> list[DoctorCheck]:
    clients = list(_clients(setup.root_for(folder)))
    linked = link_around(folder)
    others = [_folder(linked), *clients] if linked else clients
    try:
        clone = Clone.around(folder)
    except NotFound:
        if others:  # any folder can be linked, or have a client set up
            return others
        raise
    if clone.record:
        return [_link(clone, clone.record), _hooks(clone), _queue(clone), *_memory(clone, clone.record), *others]
    if linked:  # a checkout whose files are the pages needs no hooks
        return others
    way_out = f"{_INIT} If its Markdown files are the pages, run `innernet-tui sync .` instead."
    return [DoctorCheck("link", False, f"This clone is not linked to a memory. {way_out}"), *clients]


def _folder(link: FolderLink) -> DoctorCheck:
    try:
        with closing(connect.connect(connect.Target(folder=Path(link.folder)), "cli")) as backend:
            backend.memory(link.project).pages.list(limit=1)
            return DoctorCheck("folder", True, f"linked to {link.project} ({backend.location})")
    except InnernetError as error:
        return DoctorCheck("folder", False, str(error))


def _clients(root: Path) -> Iterator[DoctorCheck]:
    for client, files in CLIENTS.items():
        if setup.is_set_up(client, root):
            fault = setup.fault_in(client, root)
            yield DoctorCheck(client, not fault, fault or f"server in {files.servers}, briefing in {files.hooks}")


def _link(clone: Clone, record: CloneRecord) -> DoctorCheck:
    try:
        link = connect.find_link(clone.root)
    except InnernetError as error:
        return DoctorCheck("link", False, str(error))
    if link is None:
        return DoctorCheck("link", True, f"{record.slug}; this branch has no connection.json")
    names_another_server = link.server and not record.named and not _is_recorded(link.server, record)
    if name_key(link.slug) != record.slug or names_another_server:
        named = f"{link.slug!r} on {link.server or 'no server'}"
        return DoctorCheck(
            "link",
            False,
            f"connection.json now names {named}, not what this clone is linked to. If that is right: {_INIT}",
        )
    return DoctorCheck("link", True, record.slug)


def _is_recorded(server: str, record: CloneRecord) -> bool:
    return record.server is not None and same_server(server, record.server)


def _hooks(clone: Clone) -> DoctorCheck:
    found = hooks.inspect(clone)
    if found.missing:
        way_out = _INIT if found.ours else "`innernet-tui init` prints the lines to add."
        return DoctorCheck(
            "hooks", False, f"Git does not call us from {', '.join(found.missing)} in {found.folder}. {way_out}"
        )
    if fault := hooks.fault_in_script(clone):
        return DoctorCheck("hooks", False, f"{fault} {_INIT}")
    if not (clone.root / ".jj").is_dir():
        return DoctorCheck("hooks", True, found.through)
    missed = SeenCommits(clone.read("seen.json")).missed(clone.git, Git(clone.root).head()[0])
    behind = f"{count(missed, 'commit')} not captured. " if missed else ""
    return DoctorCheck(
        "hooks", not missed, f"{behind}jj runs no git hooks: `innernet-tui sync` captures the commits that it makes."
    )


def _queue(clone: Clone) -> DoctorCheck:
    last = "".join(clone.log_lines()[-1:])
    if any(clone.refused.glob("*")):
        return DoctorCheck(
            "queue", False, f"Captures that the memory refused are in {clone.refused}. Delete it once read."
        )
    if waiting := queued(clone) + len(list(clone.events.glob("*"))):
        return DoctorCheck(
            "queue", False, f"{waiting} waiting. Run `innernet-tui sync`. Last: {last or 'nothing was tried'}"
        )
    return DoctorCheck("queue", True, f"empty; last: {last}" if last else "empty")


def _memory(clone: Clone, record: CloneRecord) -> Iterator[DoctorCheck]:
    place = "server" if record.server else "store"
    try:
        with closing(open_recorded(clone)) as backend:
            backend.projects(limit=1)
            yield DoctorCheck(place, True, backend.location)
            if record.server:
                yield DoctorCheck("key", True, "accepted")
            place = "memory"
            yield from _access(backend.memory(record.slug), is_served=bool(record.server))
    except Unauthorized as error:
        yield DoctorCheck("key", False, str(error))
    except InnernetError as error:
        ask = " If it exists, ask its owner for room access." if record.server and isinstance(error, NotFound) else ""
        yield DoctorCheck(place, False, f"{error}{ask}")


def _access(memory: Memory, *, is_served: bool) -> Iterator[DoctorCheck]:
    listed = memory.captures.list(limit=1)
    try:
        if is_served:
            memory.captures.add([], fold=False)
        yield DoctorCheck("memory", True, f"{listed.total:,} captured")
    except Forbidden as error:
        yield DoctorCheck("memory", False, str(error))
    failure = f"; the last fold failed: {listed.failure}" if listed.failure else ""
    waiting = f"{listed.pending:,} waiting" if listed.pending else "nothing waits"
    yield DoctorCheck("fold", not failure, waiting + failure)
