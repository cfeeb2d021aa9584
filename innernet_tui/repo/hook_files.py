"""Our line in the files of `.git/hooks`, without turning off or changing the result of any other hook."""

import re
import sys
from contextlib import suppress
from pathlib import Path

from innernet_tui.folders.atomic_write import replacing

SHEBANG = b"#!/bin/sh\n"
# All three streams are closed. Otherwise a client that reads git's output would wait for the background job.
QUIETLY = "</dev/null >/dev/null 2>&1 || :"
REF_HOOK = "reference-transaction"

_MARK = b" # innernet\n"
_FROM_A_HOOK = "${0%/*}/.."  # the git directory
_SHELL = re.compile(rb"#! ?\S*/(?:env +)?(?:ba|da|k|z)?sh(?: [^\r\n]*)?\n")
# Where a hook that cannot take our line is moved. It is beside `hooks`, so a relative symlink still works.
_ASIDE = "hooks-before-innernet"
# pre-commit renames a hook that it finds to NAME.legacy, and runs that. lefthook renames it to NAME.old, and does not.
_LEGACY, _OLD = ".legacy", ".old"


def line_for(hook: str, folder: str = "$(git rev-parse --git-common-dir)") -> bytes:
    return f'(hook={hook} innernet="{folder}/innernet"; . "$innernet/hook.sh") {QUIETLY}'.encode() + _MARK


def calls_us(folder: Path, hook: str) -> bool:
    if folder.name == "_":  # husky points git at `.husky/_`, whose hooks run those of the same name one folder up
        return _has_our_line(folder.parent / hook)
    file, legacy = folder / hook, folder / f"{hook}{_LEGACY}"
    if not file.is_file() or not can_run(file):
        return False
    return _has_our_line(file) or (_has_our_line(legacy) and b"pre-commit" in file.read_bytes())


def can_run(file: Path) -> bool:
    return sys.platform == "win32" or bool(file.stat().st_mode & 0o100)


def is_anothers(file: Path) -> bool:
    """Whether the hook does anything but call us."""
    return _exists(file) and (file.is_symlink() or _without_ours(file) != SHEBANG or _exists(_aside(file)))


def add_line(file: Path) -> None:
    """Make a hook call us.

    A shell script gets our line under its `#!`, and so keeps its name, input and exit status. Any other hook is moved
    aside, and a new script runs it after our line.
    """
    text = _without_ours(file) if file.is_file() and not file.is_symlink() else b""
    shebang = _SHELL.match(text)
    if shebang and text != SHEBANG and can_run(file):
        write(file, text[: shebang.end()] + line_for(file.name, _FROM_A_HOOK) + text[shebang.end() :])
        return
    if _exists(file) and text != SHEBANG:
        _aside(file).parent.mkdir(exist_ok=True)
        file.replace(_aside(file))
    # With no other script to protect, it needs no subshell, which is a third of what the hook costs.
    run = '[ ! -f "$innernet/hook.sh" ] || . "$innernet/hook.sh"'
    quietly = QUIETLY.removeprefix("</dev/null ") if file.name == REF_HOOK else QUIETLY  # which reads the refs
    lines = [f'hook={file.name} innernet="{_FROM_A_HOOK}/innernet"; {run} {quietly}']
    if _exists(_aside(file)):
        lines.append(f'old="{_FROM_A_HOOK}/{_ASIDE}/{file.name}"; [ ! -x "$old" ] || exec "$old" "$@"')
    write(file, SHEBANG + b"".join(line.encode() + _MARK for line in lines))
    file.chmod(0o755)


def remove_lines(folder: Path, hooks: tuple[str, ...]) -> bool:
    """Take our line out of these hooks, also where a hook manager has renamed them. Returns whether any had it."""
    files = [folder / f"{hook}{ending}" for hook in hooks for ending in ("", _LEGACY, _OLD) if not folder.is_symlink()]
    ours = [file for file in files if file.is_file() and not file.is_symlink() and _MARK in file.read_bytes()]
    for file in ours:
        if _without_ours(file) != SHEBANG:
            write(file, _without_ours(file))
        elif _exists(_aside(file)):
            _aside(file).replace(file)
        else:
            file.unlink()
    with suppress(OSError):
        (folder.parent / _ASIDE).rmdir()
    return bool(ours)


def write(file: Path, data: bytes) -> bool:
    """Returns whether the file changed."""
    if file.is_file() and file.read_bytes() == data:
        return False
    with replacing(file) as stream:
        stream.write(data)
    return True


def _has_our_line(file: Path) -> bool:
    return file.is_file() and b"$innernet/hook.sh" in file.read_bytes()


def _without_ours(file: Path) -> bytes:
    return b"".join(line for line in file.read_bytes().splitlines(keepends=True) if not line.endswith(_MARK))


def _aside(file: Path) -> Path:
    return file.parent.parent / _ASIDE / file.stem


def _exists(file: Path) -> bool:
    return file.is_symlink() or file.exists()
