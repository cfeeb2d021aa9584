"""Which of git's files are a folder's pages, and their texts."""

import os
from collections.abc import Iterator, Sequence
from functools import cache

from innernet_tui.errors import InvalidInput
from innernet_tui.folders import ignored
from innernet_tui.folders.asking_git import Blobs
from innernet_tui.folders.file_text import text_of
from innernet_tui.folders.filenames import is_hidden, page_at
from innernet_tui.folders.git.log import GitChange, History
from innernet_tui.folders.personal import PersonalFiles
from innernet_tui.folders.scan import IGNORED
from innernet_tui.folders.working_folder import WorkingFolder
from innernet_tui.model.git import GitFile
from innernet_tui.model.limits import PAGE_BYTES, PATH_BYTES


class GitPages:
    """A `following.Reader`. Close it when done."""

    def __init__(self, work: WorkingFolder, history: History, *, hidden: bool, personal: bool) -> None:
        self._work, self._history = work, history
        self._hidden, self._personal = hidden, None if personal else PersonalFiles(work.folder)
        self._ignored = tuple(f"{skipped.path}/" for skipped in work.listing.skipped if skipped.why == IGNORED)
        self.blobs = Blobs(history.git, 4 * PAGE_BYTES)
        self.is_page, self._page_at = cache(self._could_be_page), cache(page_at)

    def close(self) -> None:
        self.blobs.close()

    def whole(self, commit: str) -> list[GitFile]:
        blobs = self._history.files(commit)
        (taken,) = self.changed([[GitChange(path, path, None, blob) for path, blob in blobs.items()]])
        # A file that is not named counts as gone, so those that were not taken are named too.
        others = blobs.keys() - {file.path for file in taken}
        return taken + [
            GitFile(path, *self._page_at(path), is_passed_over=True) for path in sorted(others) if self.is_page(path)
        ]

    def changed(self, commits: Sequence[Sequence[GitChange]]) -> Iterator[list[GitFile]]:
        self.blobs.expect([one.new for changes in commits for one in changes if one.new and self.is_page(one.path)])
        for changes in commits:
            yield [file for change in changes for file in self._files_after(change)]

    def text_at(self, commit: str, path: str) -> str | None:
        """None if the commit has no such file, or it is not text. With no commit, it is the file in the index."""
        try:
            text = self.text_of(f"{commit or ':0'}:{self._history.prefix}{path}", path)
        except KeyError:
            return None
        # What git holds for a symlink is where it leads, and no text of its page.
        file = self._work.folder / path
        is_a_links_target = file.is_symlink() and text == os.readlink(file)  # noqa: PTH115
        return None if is_a_links_target else text

    def text_of(self, blob: str, path: str) -> str | None:
        """None if it is not text that a page can hold. Raises `KeyError` if this clone lacks it."""
        data = self.blobs.read(blob)
        try:
            return None if data is None else text_of(data, path, self._page_at(path).kind)
        except InvalidInput:
            return None

    def _files_after(self, change: GitChange) -> Iterator[GitFile]:
        """A version that cannot be a page is passed over, and the page stays as it was."""
        old_path, path, text, is_unread = change.old_path, change.path, None, False
        if change.new and self.is_page(path):
            try:
                text = self.text_of(change.new, path)
            except KeyError:
                is_unread = True
        if text and self._personal and self._personal.include_in_git(path, text):
            return

        has_left = change.old is not None and self.is_page(old_path) and (old_path != path or change.new is None)
        is_move = has_left and text is not None and self._page_at(old_path).kind == self._page_at(path).kind
        if has_left and not is_move:
            yield GitFile(old_path, *self._page_at(old_path), is_unread=is_unread)
        if text is not None or is_unread:
            yield GitFile(path, *self._page_at(path), text, old_path if is_move else None, is_unread)

    def _could_be_page(self, path: str) -> bool:
        *folders, filename = parts = path.split("/")
        if not path.isprintable() or len(path.encode()) > PATH_BYTES:
            return False
        if not self._hidden and any(map(is_hidden, parts)):
            return False
        is_backup = any(ignored.is_backup_folder("/".join(folders[:depth])) for depth in range(1, len(parts)))
        # What was once committed and is now ignored was most likely committed by mistake.
        is_ignored_now = f"{path}/".startswith(self._ignored)
        return not (is_backup or is_ignored_now or ignored.is_copy(filename))
