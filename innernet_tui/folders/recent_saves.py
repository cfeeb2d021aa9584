"""Telling an editor's undo from a checkout of an older version, while a folder is watched.

Both put an earlier text into a file. It is taken for an undo only if all of these hold:

- The watcher saw that text being replaced in this very file, a short while ago.
- The file has received nothing from the memory since, so only its own edits are taken back.
- No other file changed with it.
- git has not written its index since the file was written, as a checkout, a stash or a reset does.
"""

import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from innernet_tui.folders.ignored import git_environment, is_in_git
from innernet_tui.folders.working_folder import WorkingFolder

_UNDO_SECONDS = 3600.0


@dataclass(slots=True)
class _Saves:
    """One file's unbroken run of saves: its newest version, and when each earlier one was replaced."""

    latest: str
    replaced_at: dict[str, float] = field(default_factory=dict)


class RecentSaves:
    def __init__(self) -> None:
        self._by_path: dict[str, _Saves] = {}

    def mark_undo(self, work: WorkingFolder, now: float) -> None:
        """Remember the saves that `work` is about to send, and tell it which one is an undo."""
        changed = {path: text.version for path, text in work.texts.items() if path not in work.record.waiting}
        for path, version in changed.items():
            entry = work.record.files.get(path)
            if entry is None:
                self._by_path.pop(path, None)
                continue
            saves = self._by_path.get(path)
            if saves is None or saves.latest != entry.version:
                saves = _Saves(entry.version)
            recent = {old: when for old, when in saves.replaced_at.items() if now - when < _UNDO_SECONDS}
            if version in recent and len(changed) == 1 and _was_saved_by_hand(work, path):
                work.undone.add(path)
            self._by_path[path] = _Saves(version, recent | {entry.version: now})


def _was_saved_by_hand(work: WorkingFolder, path: str) -> bool:
    if set(work.missing()) - work.record.waiting:
        return False
    return not (is_in_git(work.folder) and _git_may_have_written(work.folder, work.listing.files[path].st_mtime_ns))


def _git_may_have_written(folder: Path, written_ns: int) -> bool:
    """git holds the index's lock while it writes files, and then replaces the index. So the lock is looked at first."""
    try:
        asking = ("git", "rev-parse", "--git-path", "index")
        answer = subprocess.run(asking, cwd=folder, env=git_environment(), capture_output=True, check=True, timeout=5)
        index = folder / os.fsdecode(answer.stdout).rstrip("\r\n")
        if index.with_name("index.lock").exists():
            return True
        return index.exists() and index.stat().st_mtime_ns >= written_ns
    except (OSError, subprocess.SubprocessError):
        return True
