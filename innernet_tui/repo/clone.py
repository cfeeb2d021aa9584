"""What one clone keeps in its git directory, where no branch can change it. Its worktrees share it."""

import json
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from innernet_tui.connect.clone_record import CLONE_FOLDER, RECORD_FILE, CloneRecord, read_clone_record
from innernet_tui.errors import InnernetError, InvalidInput, NotFound
from innernet_tui.folders.asking_git import Git
from innernet_tui.folders.atomic_write import replacing
from innernet_tui.text.visible import visible_line

FOLDER = ".innernet"
LOG = "last-sync.log"

_LOG_LINES = 200


class Clone:
    def __init__(self, git_directory: Path, root: Path | None = None) -> None:
        self.git = Git(git_directory, is_git_directory=True)
        self.folder = git_directory / CLONE_FOLDER
        self.events = self.folder / "events"
        self.outbox = self.folder / "outbox"
        self.refused = self.folder / "refused"
        self._root = root

    @classmethod
    def around(cls, folder: Path) -> "Clone":
        try:
            found = Git(folder).run("rev-parse", "--show-toplevel", "--git-common-dir").splitlines()
        except NotFound:
            raise
        except InnernetError as error:
            if "not a git repository" not in str(error) and "work tree" not in str(error):
                raise
            raise NotFound(f"{folder} is not in a git work tree. Go to one, or run `git init` first.") from None
        return cls((folder / found[1]).resolve(), Path(found[0]))

    @property
    def root(self) -> Path:
        """The work tree that the command was run in."""
        return self._root or self.git.folder

    @cached_property
    def name(self) -> str:
        """A worktree is usually named for its branch, so this comes from `atlas/.git`, `atlas/.bare` or `atlas.git`."""
        folder = self.git.folder
        if folder.name == ".git" or self.git.ask("config", "--type=bool", "core.bare") == "true":
            return folder.parent.name if folder.name.startswith(".") else folder.name.removesuffix(".git")
        return self.root.name

    @cached_property
    def record(self) -> CloneRecord | None:
        return read_clone_record(self.git.folder)

    def require_record(self) -> CloneRecord:
        if self.record is None:
            raise InvalidInput("This clone is not linked to a memory yet. Run `innernet-tui init`.")
        return self.record

    def set_record(self, record: CloneRecord) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)  # a store's URL may hold a password
        for folder in (self.events, self.outbox):
            folder.mkdir(exist_ok=True)
        if self.record and self.record.slug != record.slug:
            for name in ("seen.json", "readme.json", "guides.json"):
                (self.folder / name).unlink(missing_ok=True)
        if record != self.record:
            self.write(RECORD_FILE, record._asdict())
            self.record = record

    def read(self, name: str) -> Any:
        """Empty if the file is missing or damaged: all that is here can be worked out again from git."""
        try:
            return json.loads((self.folder / name).read_bytes())
        except (FileNotFoundError, ValueError):
            return {}

    def write(self, name: str, value: object) -> None:
        with replacing(self.folder / name, durable=True) as stream:
            stream.write(json.dumps(value).encode())

    def log_lines(self) -> list[str]:
        try:
            return (self.folder / LOG).read_text("utf-8", "replace").splitlines()
        except FileNotFoundError:
            return []

    def log(self, lines: Iterable[str], work_trees: Iterable[Path]) -> None:
        """Add lines to the sync log, and copy it to each work tree whose `.innernet` has a `.gitignore` for it."""
        now = time.strftime("%Y-%m-%d %H:%M:%S")
        kept = [*self.log_lines(), *(f"{now} {visible_line(line)}" for line in lines)][-_LOG_LINES:]
        shown = (tree / FOLDER for tree in work_trees)
        for folder in (self.folder, *(f for f in shown if (f / ".gitignore").is_file() and not f.is_symlink())):
            with suppress(InnernetError), replacing(folder / LOG) as stream:
                stream.write("".join(f"{line}\n" for line in kept).encode(errors="replace"))
