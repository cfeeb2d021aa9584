"""Editing text in the user's own editor."""

import os
import shlex
import shutil
import signal
import subprocess
import time
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from textual.app import App, SuspendNotSupported

from innernet_tui.errors import InnernetError
from innernet_tui.ui.kit.draft_files import DraftFile

_AT_ONCE_SECONDS = 1.0


class EditorFailed(InnernetError):
    """`text` is what the editor saved before it failed, if that differs from what it was given."""

    code = "editor"

    def __init__(self, message: str, text: str | None = None) -> None:
        super().__init__(message)
        self.text = text


def editor_command() -> list[str]:
    """`$VISUAL` or `$EDITOR`, which may carry arguments, or else the system's usual editor."""
    setting = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    if not setting:
        setting = next(filter(_program, ("sensible-editor", "nano", "vi", "notepad")), "vi")
    if program := _program(setting):  # a bare path, which may hold spaces
        return [program]
    try:
        words = (
            [word.strip("\"'") for word in shlex.split(setting, posix=False)]
            if os.name == "nt"
            else shlex.split(setting)
        )
    except ValueError as error:
        raise EditorFailed(f"Cannot read the editor setting {setting!r}: {error}. Fix $VISUAL or $EDITOR.") from None
    if not (program := _program(os.path.expanduser(words[0]))):  # noqa: PTH111 - Path would drop a leading ./
        raise EditorFailed(f"There is no editor {words[0]!r}. Set $VISUAL or $EDITOR to one that is installed.")
    return [program, *words[1:]]


def _program(name: str) -> str | None:
    """On Windows `which` looks in the working directory first, where a stranger's branch may have put a `vi.cmd`."""
    endings = os.environ.get("PATHEXT", ".EXE").split(";") if os.name == "nt" and not Path(name).suffix else [""]
    folders = [""] if Path(name).name != name else filter(os.path.isabs, os.get_exec_path())
    paths = (os.path.join(folder, name + ending) for folder in folders for ending in endings)  # noqa: PTH118
    return next(filter(None, map(shutil.which, paths)), None)


def edit_text(app: App[Any], text: str, draft: DraftFile) -> str:
    """Hand the terminal to the editor, and return the text as it was saved there.

    The file lives with the `draft`, so if the app dies meanwhile, `draft.rescued()` still has what was saved.
    """
    command = editor_command()
    path, started = draft.lend(text), time.monotonic()
    try:
        with nullcontext() if app.is_headless else app.suspend():
            failure = _run(command, path)  # an exception in here would leave the terminal suspended
    except SuspendNotSupported:
        failure = "cannot run in this kind of terminal"
    try:
        edited = draft.rescued()
    except UnicodeDecodeError:
        raise EditorFailed(f"The editor did not save UTF-8. Your text is kept in {draft.set_aside()}.") from None
    draft.take_back()
    name = Path(command[0]).name
    if failure:
        raise EditorFailed(f"{name} {failure}, so the edit was not used.", edited if edited != text else None)
    if edited is None:
        raise EditorFailed(f"{name} removed the file, so nothing changed.")
    if edited == text and len(command) == 1 and time.monotonic() - started < _AT_ONCE_SECONDS:
        raise EditorFailed(
            f"{name} came straight back, with no change. If it opens a window, set $EDITOR so that it waits, "
            "as in `code --wait`."
        )
    return edited


def _run(command: list[str], path: Path) -> str:
    """What went wrong, if anything. Ctrl+C is for the editor alone."""
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        status = subprocess.run([*command, str(path)], check=False).returncode
    except OSError as error:
        return f"did not start ({error.strerror})"
    finally:
        signal.signal(signal.SIGINT, previous)
    return f"exited with status {status}" if status else ""
