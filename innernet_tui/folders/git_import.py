"""Bringing a folder's git history into the memory, a batch at a time. A run that is stopped goes on where it was."""

import re
import time
from collections.abc import Iterator
from functools import cache

from innernet_tui.errors import InvalidInput, Refused
from innernet_tui.folders import ignored
from innernet_tui.folders.file_text import FileText, text_of
from innernet_tui.folders.filenames import is_hidden, page_at
from innernet_tui.folders.git_line import one_line
from innernet_tui.folders.git_log import Blobs, GitChange, GitFolder, HistoryCommit
from innernet_tui.folders.personal import is_personal
from innernet_tui.folders.scan import IGNORED
from innernet_tui.folders.working_folder import Progress, WorkingFolder
from innernet_tui.model.folders import GitTip, PastCommit, PastFile
from innernet_tui.model.limits import MB, MESSAGE_BYTES, NAME_CHARACTERS, PAGE_BYTES
from innernet_tui.text.secret_check import without_secrets

# A batch is one transaction and one request, so others get their turn and memory stays flat.
_BATCH_COMMITS, _BATCH_CHARACTERS = 200, 4 * MB
_TIPS_TRIED = 20


class GitImport:
    def __init__(self, work: WorkingFolder, *, hidden: bool, personal: bool) -> None:
        """Raises at once if the folder is not in git."""
        self._work, self._git = work, GitFolder(work.folder)
        self._hidden, self._skips_personal = hidden, work.holds_back_personal and not personal
        self._ignored = tuple(f"{skipped.path}/" for skipped in work.listing.skipped if skipped.why == IGNORED)
        self._is_page, self._page_at = cache(self._could_be_page), cache(page_at)
        self._versions: dict[str, tuple[str, str]] = {}  # by path: the last blob that was read, and its version

    def bring_in(self, progress: Progress | None) -> int:
        """Return how many commits were added."""
        git, work = self._git, self._work
        if git.head is None:
            return 0
        revisions, after = self._what_is_new(git.head)
        first_parents = set(git.ask("rev-list", "--first-parent", *revisions).split())
        work.save()
        added = size = 0
        batch: list[PastCommit] = []
        with git.blobs() as blobs:
            for done, (commit, line) in enumerate(one_line(git.log(revisions), first_parents), 1):
                if commit.committed_at > after:
                    past = [self._past_commit(one, blobs) for one in line]
                    batch += [one for one in past if one.files]
                    size += sum(len(file.content or "") for one in past for file in one.files)
                if len(batch) >= _BATCH_COMMITS or size >= _BATCH_CHARACTERS or done == len(first_parents):
                    tip = GitTip(git.prefix, commit.sha, commit.committed_at)
                    added += work.memory.folders.replay(work.sender, batch, tip, branch=work.branch)
                    batch, size = [], 0
                if progress:
                    progress(done, len(first_parents))
        return added

    def _what_is_new(self, head: str) -> tuple[list[str], int]:
        """The revisions to read, and the time up to which their commits are in already."""
        git = self._git
        tips = [tip for tip in self._work.memory.folders.git_tips(branch=self._work.branch) if tip.prefix == git.prefix]
        known = [
            sha
            for tip in tips[:_TIPS_TRIED]
            if re.fullmatch("[0-9a-f]+", tip.sha) and (sha := git.commit_named(tip.sha))
        ]
        revisions = [head, *(f"^{sha}" for sha in known)]
        if known and known[0] != head and not git.ask("rev-list", "--max-count=1", head, f"^{known[0]}"):
            raise Refused(
                f"The memory has git's history up to {known[0][:8]}, and {self._work.folder} is at an older commit. "
                "Pull, or check out the latest, and run this again."
            )
        # A shallow clone may lack the last commit that was brought in, and then only the dates can tell what is new.
        return revisions, tips[0].committed_at if tips and tips[0].sha not in known else -1

    def _past_commit(self, commit: HistoryCommit, blobs: Blobs) -> PastCommit:
        files = tuple(file for change in commit.changes for file in self._past_files(change, blobs))
        author = "".join(character for character in commit.author if character.isprintable()).strip()
        message = without_secrets(commit.message[: MESSAGE_BYTES // 8], keep_allowed=True).strip()
        created_at = min(commit.authored_at, time.time_ns() // 1_000_000)
        return PastCommit(
            author[:NAME_CHARACTERS] or "unknown", created_at, message or f"Commit {commit.sha[:8]}", files
        )

    def _past_files(self, change: GitChange, blobs: Blobs) -> Iterator[PastFile]:
        old_path, path = change.old_path, change.path
        old = change.old if self._is_page(old_path) else None
        was = old and self._version_of(old_path, old, blobs)
        text = self._text_of(path, change.new, blobs) if change.new and self._is_page(path) else None
        is_move = bool(old and text and old_path != path and self._page_at(old_path).kind == self._page_at(path).kind)
        # A version that cannot be read is passed over, and the page stays as it was.
        if old and not is_move and (old_path != path or change.new is None):
            self._versions.pop(old_path, None)
            yield PastFile(old_path, *self._page_at(old_path), None, was)
        if text:
            moved_from = (old_path, self._page_at(old_path).name) if is_move else (None, None)
            yield PastFile(path, *self._page_at(path), text.text, was, *moved_from)

    def _could_be_page(self, path: str) -> bool:
        *folders, filename = parts = path.split("/")
        if not path.isprintable() or (not self._hidden and any(map(is_hidden, parts))):
            return False
        is_backup = any(ignored.is_backup_folder("/".join(folders[:depth])) for depth in range(1, len(parts)))
        return not (is_backup or ignored.is_copy(filename) or self._is_ignored_now(path))

    def _is_ignored_now(self, path: str) -> bool:
        """What was once committed and is now ignored was most likely committed by mistake."""
        return f"{path}/".startswith(self._ignored)

    def _version_of(self, path: str, blob: str, blobs: Blobs) -> str | None:
        if self._versions.get(path, ("",))[0] != blob and self._text_of(path, blob, blobs) is None:
            return None
        return self._versions[path][1]

    def _text_of(self, path: str, blob: str, blobs: Blobs) -> FileText | None:
        data = blobs.read(blob, 4 * PAGE_BYTES)
        try:
            text = None if data is None else text_of(data, path, self._page_at(path).kind)
        except InvalidInput:
            return None
        if text is None or (self._skips_personal and is_personal(self._work.folder, path, text.text)):
            return None
        self._versions[path] = blob, text.version
        return text
