"""Where `init` found a clone's memory. It is kept in the git directory, where no branch can change it."""

import os
from pathlib import Path
from typing import NamedTuple

CLONE_FOLDER = "innernet"
RECORD_FILE = "link.json"


class CloneRecord(NamedTuple):
    """The memory is on a `server`, which the user may have `named`, or else in the store `db`."""

    slug: str
    server: str | None
    named: bool
    db: str | None
    first_branch: str


def read_clone_record(git_directory: Path) -> CloneRecord | None:
    """None if it is missing or damaged: `init` writes it anew."""
    try:
        data = (git_directory / CLONE_FOLDER / RECORD_FILE).read_bytes()
        import json

        return CloneRecord(**json.loads(data))
    except (OSError, ValueError, TypeError):
        return None


def clone_record_of(work_tree: Path) -> CloneRecord | None:
    """Without starting git, as every command asks."""
    folder = work_tree / ".git"
    try:
        if folder.is_file():  # a worktree's or a submodule's
            folder = work_tree / _path_in(folder).removeprefix("gitdir: ")
            if (folder / "commondir").is_file():
                folder /= _path_in(folder / "commondir")
    except OSError:
        return None
    return read_clone_record(folder)


def _path_in(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).rstrip("\r\n")
