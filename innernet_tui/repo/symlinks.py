"""Following a symlink in the work tree safely. Any branch can bring one that points anywhere."""

import os
from pathlib import Path

from innernet_tui.folders.asking_git import Git

_LINK_MODE = "120000"


def followed(root: Path, name: str) -> Path | None:
    """The file that a path of the work tree stands for. None if that is outside it, or is git's own."""
    file, inside = root / name, root.resolve()
    if _is_a_link_as_text(root, name):
        file = file.parent / os.fsdecode(file.read_bytes())
    file = file.resolve()
    if not file.is_relative_to(inside) or ".git" in (part.casefold() for part in file.relative_to(inside).parts):
        return None
    return file


def _is_a_link_as_text(root: Path, name: str) -> bool:
    """On Windows git checks a link out as a file that holds its target. To edit that would break it for everyone."""
    file = root / name
    if file.is_symlink() or not file.is_file() or b"\n" in file.read_bytes():
        return False
    return Git(root).ask("ls-files", "--stage", "--", name).startswith(_LINK_MODE)
