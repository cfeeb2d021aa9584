"""Writing a client's files, taking them out again, and checking them. Nothing is written until all is worked out."""

import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from innernet_tui import connect
from innernet_tui.connect import Target
from innernet_tui.connect.connection_file import find_root
from innernet_tui.errors import InvalidInput
from innernet_tui.repo import work_tree_files
from innernet_tui.repo.clients import formats
from innernet_tui.repo.clients.formats import CLIENTS, Launch

_PROGRAM = "innernet-tui"
_PROGRAMS_OF_CLIENTS = {"claude": ("claude",), "codex": ("codex",), "cursor": ("cursor", "cursor-agent")}

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class ClientSetup:
    """`files` are those that changed under `root`. `kept_server` says that the user's own `innernet` server stays.

    `is_portable` is false if the files hold a path on this machine, so that they would not work for a teammate.
    """

    client: str
    root: str
    files: tuple[str, ...]
    kept_server: bool = False
    is_portable: bool = True


def root_for(folder: Path) -> Path:
    return find_root(folder) or folder


def set_up(client: str, root: Path, target: Target, slug: str) -> ClientSetup:
    files, launch = CLIENTS[client], Launch(_program(), _options(client, root, target, slug))
    before = _launch(client, root)
    others = _read(root, files.servers, lambda text: formats.without_server(client, text, before))
    keeps_server = _checked(root / files.servers, lambda text: formats.has_server(client, text), others)
    changes = _edited(root, files.hooks, lambda text: formats.with_hook(client, text, launch))
    is_current = before == launch and _read(root, files.servers, lambda text: formats.has_server(client, text))
    if not keeps_server and not is_current:
        changes |= _edited(root, files.servers, lambda _: formats.with_server(client, others, launch))
    is_portable = not any(Path(word).is_absolute() for word in launch.server)
    return ClientSetup(client, str(root), tuple(work_tree_files.apply(root, changes)), keeps_server, is_portable)


def undo(client: str, root: Path) -> ClientSetup:
    files, before = CLIENTS[client], _launch(client, root)
    changes = _edited(root, files.hooks, lambda text: formats.without_hook(client, text))
    changes |= _edited(root, files.servers, lambda text: formats.without_server(client, text, before))
    changed = work_tree_files.apply(root, changes)
    if changed:
        with suppress(OSError):  # it holds other files
            (root / files.hooks).parent.rmdir()
    keeps_server = _read(root, files.servers, lambda text: formats.has_server(client, text))
    return ClientSetup(client, str(root), tuple(changed), keeps_server)


def is_set_up(client: str, root: Path) -> bool:
    """Whether its hooks file names our command. That needs no parsing, so a damaged file counts too."""
    with suppress(OSError):
        return b"agent brief" in (root / CLIENTS[client].hooks).read_bytes().replace(b"\0", b"")
    return False


def fault_in(client: str, root: Path) -> str | None:
    """Why a client that was set up would start without its briefing or its tools."""
    again = f"Run `{_PROGRAM} agent setup {client}`."
    try:
        launch = _launch(client, root)
        has_server = _read(root, CLIENTS[client].servers, lambda text: formats.has_server(client, text))
    except InvalidInput as error:
        return str(error)
    if launch is None:
        return f"{CLIENTS[client].hooks} has no session-start hook of ours. {again}"
    if not has_server:
        return f"{CLIENTS[client].servers} has no server {formats.SERVER_NAME!r}. {again}"
    if not shutil.which(launch.program[0]):
        return f"Its files start {launch.program[0]}, which is not found. {again}"
    return None


def clients_in_use(root: Path) -> list[str]:
    """Those that are installed, or have a folder of settings in the project."""
    return [
        client
        for client, programs in _PROGRAMS_OF_CLIENTS.items()
        if (root / CLIENTS[client].hooks).parent.is_dir() or any(map(shutil.which, programs))
    ]


def _program() -> tuple[str, ...]:
    """The bare name works for teammates too. But a client may not have a virtual environment's folder on its PATH."""
    found = shutil.which(_PROGRAM)
    if found and not (Path(found).resolve().parent == Path(found).parent and _is_in_a_venv(Path(found))):
        return (_PROGRAM,)
    script = shutil.which(_PROGRAM, path=str(Path(sys.executable).parent))
    return (Path(script).as_posix(),) if script else (Path(sys.executable).as_posix(), "-P", "-m", "innernet_tui")


def _is_in_a_venv(program: Path) -> bool:
    return (program.parent.parent / "pyvenv.cfg").exists()


def _options(client: str, root: Path, target: Target, slug: str) -> tuple[str, ...]:
    """What makes the client open the memory that this command did, though it has none of this shell's variables.

    A linked repo says that itself, except to Cursor, which may start a server in another folder.
    """
    link = connect.link_of(root)
    is_named = target.db or target.remote or target.project
    if link and link.slug == slug and not is_named and client != "cursor":
        return ()
    server = connect.server_for(target)
    if server:
        return "--project", slug, "--remote", server.url
    store = connect.local_store(target.db, root)
    if "://" not in store:
        store = str(Path(store).expanduser().absolute())
    elif urlsplit(store).password or "password=" in store:
        if target.db:
            raise InvalidInput("That URL holds a password, which must not go into these files. Put it in INNERNET_DB.")
        return "--project", slug
    return ("--project", slug) if store == str(connect.default_store()) else ("--project", slug, "--db", store)


def _launch(client: str, root: Path) -> Launch | None:
    return _read(root, CLIENTS[client].hooks, lambda text: formats.launch_in(client, text))


def _read(root: Path, name: str, read: Callable[[str], Result]) -> Result:
    return _checked(root / name, read, work_tree_files.text_of(root, name))


def _edited(root: Path, name: str, edit: Callable[[str], str]) -> work_tree_files.FileChanges:
    text = _read(root, name, edit)
    return work_tree_files.edited(root, name, lambda _: text)


def _checked(file: Path, use: Callable[[str], Result], text: str) -> Result:
    try:
        return use(text)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"Cannot use {file}: {error}. Put that right, then try again.") from None
