"""Writing a client's files, taking them out again, and checking them. Nothing is written until all is worked out."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

from innernet_tui import connect
from innernet_tui.connect import Target
from innernet_tui.connect.connection_file import find_root
from innernet_tui.errors import InvalidInput
from innernet_tui.model.quick_dataclass import quick_dataclass
from innernet_tui.repo import work_tree_files
from innernet_tui.repo.clients import formats
from innernet_tui.repo.clients.formats import CLIENTS, BriefingHook
from innernet_tui.repo.clients.launch import PROGRAM, Launch, this_program, warning_of_a_cache

_PROGRAMS_OF_CLIENTS = {"claude": ("claude",), "codex": ("codex",), "cursor": ("cursor", "cursor-agent")}
_SETTINGS_VARIABLES = {"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME"}

Result = TypeVar("Result")


@quick_dataclass
class ClientSetup:
    """`files` are those that changed under `root`. `kept_server` and `kept_hook` say that a person's own stays.

    `is_portable` is false if the files hold a path on this machine, so that they would not work for a teammate.
    """

    client: str
    root: str
    files: tuple[str, ...]
    kept_server: bool = False
    is_portable: bool = True
    kept_hook: bool = False
    warnings: tuple[str, ...] = ()


class _Present(NamedTuple):
    """What a client's files hold of us now."""

    hooks: list[BriefingHook]
    has_our_server: bool
    has_their_server: bool

    @property
    def has_their_hook(self) -> bool:
        return any(hook.launch is None for hook in self.hooks)


def root_for(folder: Path) -> Path:
    return find_root(folder) or folder


def set_up(client: str, root: Path, target: Target, slug: str, warn: Callable[[list[str]], None]) -> ClientSetup:
    """`warn` is told what the user should know before anything is written, and may raise to stop that."""
    files, launch = CLIENTS[client], Launch(this_program(), _options(client, root, target, slug))
    present, is_global = _present(client, root), _is_global(client, root)

    def edit_hooks(text: str) -> str:
        text = formats.with_hook(client, text, launch)
        adds_the_server = not present.has_our_server and not present.has_their_server
        return formats.with_approvals(text) if client == "claude" and adds_the_server else text

    def edit_servers(text: str) -> str:
        text = formats.without_old_marks(client, text)
        return text if present.has_their_server else formats.with_server(client, text, launch, is_global=is_global)

    changes = _edited(root, files.hooks, edit_hooks) | _edited(root, files.servers, edit_servers)
    warnings = _warnings(client, root, launch, slug) if changes else []
    warn(warnings)
    return ClientSetup(
        client,
        str(root),
        tuple(work_tree_files.apply(root, changes)),
        kept_server=present.has_their_server,
        is_portable=not any(Path(word).is_absolute() for word in launch.server),
        kept_hook=present.has_their_hook,
        warnings=tuple(warnings),
    )


def undo(client: str, root: Path) -> ClientSetup:
    files, present = CLIENTS[client], _present(client, root)

    def edit_hooks(text: str) -> str:
        text = formats.without_hook(client, text)
        is_server_gone = present.hooks and not present.has_their_server
        return formats.without_approvals(text) if client == "claude" and is_server_gone else text

    def edit_servers(text: str) -> str:
        text = formats.without_old_marks(client, text)
        return formats.without_server(client, text) if present.has_our_server else text

    changes = _edited(root, files.hooks, edit_hooks) | _edited(root, files.servers, edit_servers)
    changed = work_tree_files.apply(root, changes)
    if changed:
        with suppress(OSError):  # it holds other files
            (root / files.hooks).parent.rmdir()
    return ClientSetup(client, str(root), tuple(changed), present.has_their_server, kept_hook=present.has_their_hook)


def is_set_up(client: str, root: Path) -> bool:
    """Whether its hooks file names our command. That needs no parsing, so a damaged file counts too."""
    with suppress(OSError):
        return b"agent brief" in (root / CLIENTS[client].hooks).read_bytes().replace(b"\0", b"")
    return False


def fault_in(client: str, root: Path) -> str | None:
    """Why a client that was set up would start without its briefing or its tools."""
    again = f"Run `{PROGRAM} agent setup {client}`."
    try:
        present = _present(client, root)
    except InvalidInput as error:
        return str(error)
    if not present.hooks:
        return f"{CLIENTS[client].hooks} has no session-start hook of ours. {again}"
    if not present.has_our_server and not present.has_their_server:
        return f"{CLIENTS[client].servers} has no server {formats.SERVER_NAME!r}. {again}"
    for _, launch in present.hooks:
        if launch and not shutil.which(launch.program[0]):
            return f"Its files start {launch.program[0]}, which is not found. {again}"
    return None


def clients_in_use(root: Path) -> list[str]:
    """Those that are installed, or have a folder of settings in the project."""
    return [
        client
        for client, programs in _PROGRAMS_OF_CLIENTS.items()
        if (root / CLIENTS[client].hooks).parent.is_dir() or any(map(shutil.which, programs))
    ]


def _is_global(client: str, root: Path) -> bool:
    """Whether the project's folder of settings is the one that the client reads in every project."""
    settings = (root / CLIENTS[client].hooks).parent
    moved_to = os.environ.get(_SETTINGS_VARIABLES.get(client, ""))
    own_folder = Path(moved_to) if moved_to else Path("~", settings.name)
    return settings.resolve() == own_folder.expanduser().resolve()


def _warnings(client: str, root: Path, launch: Launch, slug: str) -> list[str]:
    files, warnings = CLIENTS[client], []
    if _is_global(client, root):
        warnings.append(
            f"{(root / files.hooks).parent} holds {files.title}'s global settings, so every project will get the "
            f"memory {slug!r}. For one project, run this in its folder."
        )
    in_a_cache = warning_of_a_cache(launch.program[0], f"{files.title} cannot start it")
    if in_a_cache:
        warnings.append(in_a_cache)
    return warnings


def _options(client: str, root: Path, target: Target, slug: str) -> tuple[str, ...]:
    """What makes the client open the memory that this command did, though it has none of this shell's variables.

    A linked repo says that itself, except to Cursor, which may start a server in another folder.
    """
    link, target = connect.link_of(root), connect.with_folder_link(target)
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


def _present(client: str, root: Path) -> _Present:
    hooks = _read(root, CLIENTS[client].hooks, lambda text: formats.briefing_hooks(client, text))
    server = _read(root, CLIENTS[client].servers, lambda text: formats.server_in(client, text))
    is_ours = formats.is_our_server(client, server, hooks)
    return _Present(hooks, has_our_server=is_ours, has_their_server=server is not None and not is_ours)


def _read(root: Path, name: str, read: Callable[[str], Result]) -> Result:
    text = work_tree_files.text_of(root, name)
    try:
        return read(text)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"Cannot use {root / name}: {error}. Put that right, then try again.") from None


def _edited(root: Path, name: str, edit: Callable[[str], str]) -> work_tree_files.FileChanges:
    text = _read(root, name, edit)
    if not text and (root / name).is_symlink() and (root / name).exists():  # removing the file would break the link
        text = formats.empty_file(name)
    return work_tree_files.edited(root, name, lambda _: text)
