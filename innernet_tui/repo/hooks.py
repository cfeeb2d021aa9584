"""Getting git to run our hook script, without turning off or changing the result of any other hook."""

import os
import re
import shlex
import shutil
import sys
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from innernet_tui.errors import Refused
from innernet_tui.folders.atomic_write import replacing
from innernet_tui.repo.clone import FOLDER, Clone
from innernet_tui.repo.git import Git

HOOKS = ("post-commit", "post-merge", "post-rewrite", "post-applypatch")
SHARED = f"{FOLDER}/hooks"

_MARK = b" # innernet\n"
_FROM_A_HOOK = "${0%/*}/.."  # the git directory
# All three streams are closed. Otherwise a client that reads git's output would wait for the background job.
_QUIETLY = "</dev/null >/dev/null 2>&1 || :"
_SHEBANG = b"#!/bin/sh\n"
_SHELL = re.compile(rb"#! ?\S*/(?:env +)?(?:ba|da|k|z)?sh(?: [^\r\n]*)?\n")
# Where a hook that cannot take our line is moved. It is beside `hooks`, so a relative symlink still works.
_ASIDE = "hooks-before-innernet"
_ON_TO_THE_OLD = f'old="${{0%/*}}/../{_ASIDE}/${{0##*/}}"; [ ! -x "$old" ] || exec "$old" "$@"'.encode() + _MARK


class HookStatus(NamedTuple):
    """`folder` is where git looks for them. If it is not `ours` to change, the user adds our lines."""

    folder: Path
    ours: bool
    missing: tuple[str, ...]


def line_for(hook: str, folder: str = "$(git rev-parse --git-common-dir)") -> bytes:
    return f'(hook={hook} innernet="{folder}/innernet"; . "$innernet/hook.sh") {_QUIETLY}'.encode() + _MARK


def shared_hook(hook: str) -> bytes:
    about = b"# Tells the memory of new commits, in a clone where `innernet-tui init` has run. It never fails.\n"
    return _SHEBANG + about + line_for(hook)


def script() -> bytes:
    """The text of this clone's `hook.sh`.

    It names Python and `nice` by their full paths, as a graphical git client's PATH may have neither. `-P` stops
    Python from importing anything from the working directory.
    """
    nice = [found] if (found := shutil.which("nice")) and sys.platform != "win32" else []
    program = shlex.join([*nice, Path(sys.executable).as_posix(), "-P", "-m", "innernet_tui"])
    template = (files(__package__) / "hook.sh").read_text("utf-8")
    return template.replace("@PROGRAM@", program).encode(errors="surrogateescape")


def script_can_run(clone: Clone) -> bool:
    file = clone.folder / "hook.sh"
    started = re.search(r"(?m)^ +exec (.*)", os.fsdecode(file.read_bytes())) if file.is_file() else None
    command = shlex.split(started[1]) if started else []
    return "-P" in command and all(Path(program).exists() for program in command[: command.index("-P")])


def inspect(clone: Clone) -> HookStatus:
    default = clone.git.folder / "hooks"
    folder = clone.root / Git(clone.root).run("rev-parse", "--git-path", "hooks").rstrip("\n")
    ours = not default.is_symlink() and folder.resolve() == default
    return HookStatus(folder, ours, tuple(hook for hook in HOOKS if not _calls_us(folder, hook)))


def install(clone: Clone) -> bool:
    """Whether anything changed."""
    changed = _write(clone.folder / "hook.sh", script())
    found = inspect(clone)
    for hook in found.missing if found.ours else ():
        found.folder.mkdir(exist_ok=True)
        _add_line(found.folder / hook)
        changed = True
    return changed


def require_no_other_hooks(clone: Clone) -> None:
    """Before `core.hooksPath` is pointed at the committed folder, which turns off every hook elsewhere."""
    found = inspect(clone)
    if found.folder == clone.root / SHARED:
        return
    way_out = "Run `innernet-tui init` without --hooks-path."
    if not found.ours:
        raise Refused(f"This repo already has its hooks in {found.folder}, and they would stop running. {way_out}")
    others = [
        file.name
        for file in sorted(found.folder.glob("*"))
        if file.is_file() and file.suffix != ".sample" and (_without_ours(file) != _SHEBANG or _aside(file).exists())
    ]
    if others:
        raise Refused(f"--hooks-path would turn off {', '.join(others)} in {found.folder}. {way_out}")


def use_shared(clone: Clone) -> bool:
    if clone.git.ask("config", "core.hooksPath") == SHARED:
        return False
    _remove_lines(clone)
    clone.git.run("config", "--local", "core.hooksPath", SHARED)
    return True


def uninstall(clone: Clone) -> None:
    if clone.git.ask("config", "--local", "core.hooksPath") == SHARED:
        clone.git.run("config", "--local", "--unset", "core.hooksPath")
    _remove_lines(clone)


def _calls_us(folder: Path, hook: str) -> bool:
    """husky points git at `.husky/_`, whose hooks run those of the same name one folder up."""
    file = (folder.parent if folder.name == "_" else folder) / hook
    return file.is_file() and b"$innernet/hook.sh" in file.read_bytes() and (folder.name == "_" or can_run(file))


def can_run(file: Path) -> bool:
    return sys.platform == "win32" or bool(file.stat().st_mode & 0o100)


def _add_line(file: Path) -> None:
    """Make a hook call us.

    A shell script gets our line under its `#!`, and so keeps its name, input and exit status. Any other hook is moved
    aside, and a new script runs it after our line.
    """
    exists = file.is_symlink() or file.exists()
    text = _without_ours(file) if exists and not file.is_symlink() else b""
    if exists and text != _SHEBANG and (shebang := _SHELL.match(text)) and can_run(file):
        _write(file, text[: shebang.end()] + line_for(file.name, _FROM_A_HOOK) + text[shebang.end() :])
        return
    if exists and text != _SHEBANG:
        _aside(file).parent.mkdir(exist_ok=True)
        file.replace(_aside(file))
    is_chained = _aside(file).is_symlink() or _aside(file).exists()
    # With no other script to protect, it needs no subshell, which is a third of what the hook costs.
    run = '[ ! -f "$innernet/hook.sh" ] || . "$innernet/hook.sh"'
    line = f'hook={file.name} innernet="{_FROM_A_HOOK}/innernet"; {run} {_QUIETLY}'.encode() + _MARK
    _write(file, _SHEBANG + line + _ON_TO_THE_OLD * is_chained)
    file.chmod(0o755)


def _remove_lines(clone: Clone) -> None:
    folder = clone.git.folder / "hooks"
    for file in (folder / hook for hook in HOOKS if not folder.is_symlink()):
        if file.is_file() and not file.is_symlink() and _MARK in file.read_bytes():
            if _without_ours(file) != _SHEBANG:
                _write(file, _without_ours(file))
            elif _aside(file).is_symlink() or _aside(file).exists():
                _aside(file).replace(file)
            else:
                file.unlink()
    with suppress(OSError):
        (clone.git.folder / _ASIDE).rmdir()


def _without_ours(file: Path) -> bytes:
    return b"".join(line for line in file.read_bytes().splitlines(keepends=True) if not line.endswith(_MARK))


def _aside(file: Path) -> Path:
    return file.parent.parent / _ASIDE / file.name


def _write(file: Path, data: bytes) -> bool:
    if file.is_file() and file.read_bytes() == data:
        return False
    with replacing(file) as stream:
        stream.write(data)
    return True
