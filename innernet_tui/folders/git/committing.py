"""Rule 4: the memory's changes go back as commits on a local git branch.

The branch grows for as long as it can. It is cut afresh from the published tip once git has some of it, or if it would
no longer merge. A branch that holds someone else's commit is never cut afresh until git has all of it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from innernet_tui.backend.folders import Folders
from innernet_tui.errors import Refused
from innernet_tui.folders.filenames import path_like
from innernet_tui.folders.git.following import Follower
from innernet_tui.folders.git.pages import GitPages
from innernet_tui.folders.git.temporary_tree import FileVersion, NewCommit, TemporaryTree
from innernet_tui.model.folders import Sender
from innernet_tui.model.git import Lacking, LackingEdit, LackingPage, MadeCommit, NamedText, TrunkCommit
from innernet_tui.model.pages import Ref
from innernet_tui.text.carrying import carried, edits_touch

_OLDER = "Add what the memory has and git lacks"


class _Step(NamedTuple):
    """A page after the git commit for trunk's commit number `serial`."""

    serial: int
    file: FileVersion | None


class Committer:
    def __init__(self, follower: Follower, pages: GitPages, folders: Folders, sender: Sender, branch: str) -> None:
        self._follower, self._pages, self._folders, self._sender, self._branch = (
            follower,
            pages,
            folders,
            sender,
            branch,
        )
        self._git, self._history, self._tip = follower.repository.git, follower.history, follower.tip
        self._head = follower.repository.refs.get(f"refs/heads/{branch}", "")
        self._cut = self._git.ask("merge-base", self._head, self._tip) if self._head else self._tip
        unpublished = self._history.commits([self._head, f"^{self._tip}"]) if self._head else []
        # What it was cut from may have been force-pushed away. Those commits are not the branch's own.
        earlier_tips = follower.repository.earlier_tips(follower.ref) if unpublished else []
        own = set(self._git.shas([self._head], [self._tip, *earlier_tips], -1)) if unpublished else set()
        self._commits = [commit for commit in unpublished if commit.sha in own]
        self._is_adrift = len(self._commits) < len(unpublished)
        self._paths = {path for commit in self._commits for change in commit.changes for path in change[:2]}

    def commit(self, tree: TemporaryTree) -> tuple[str, int]:
        """The branch's new head, and how many commits were made. Raises `InnernetError`, and then nothing changed."""
        shas = [commit.sha for commit in self._commits]
        lacking = self._folders.lacking(self._sender, shas=shas, paths=sorted(self._paths))
        if lacking.tip != self._tip:
            return self._head, 0
        ours = {made.sha for made in lacking.made}
        is_all_ours = ours == set(shas)
        may_hold_redacted_text = any(
            one.committed_at <= lacking.redacted_at for one in self._commits if one.sha in ours
        )
        if may_hold_redacted_text and not is_all_ours:
            raise Refused(
                f"{self._branch} may hold text that was redacted since. Save your own commits, and delete it."
            )
        is_afresh = (
            not shas
            or (is_all_ours and (self._is_adrift or may_hold_redacted_text))
            or self._is_merged(wholly=not is_all_ours)
        )
        commits = self._planned(lacking, is_afresh=is_afresh)
        if not is_afresh and not self._would_merge(commits):
            if not is_all_ours:
                raise Refused(
                    f"{self._branch} has commits of its own, and clashes with {self._follower.git_branch}. "
                    "Merge that into it, or delete it."
                )
            is_afresh, commits = True, self._planned(lacking, is_afresh=True)

        start = self._tip if is_afresh else self._head
        is_left_behind = is_afresh and (bool(shas) or self._is_adrift)
        if not commits and not is_left_behind:
            return self._head, 0
        if f"branch refs/heads/{self._branch}" in self._git.ask("worktree", "list", "--porcelain").split("\n"):
            raise Refused(f"{self._branch} is checked out. Switch to another branch there.")
        made = tree.commit(start, list(commits.values()), lacking.me) if commits else []
        if made:
            self._folders.remember_commits([MadeCommit(*pair) for pair in zip(made, commits, strict=True)])
        head = made[-1] if made else start
        self._git.run("update-ref", "-m", "innernet-tui", f"refs/heads/{self._branch}", head, self._head)
        return head, len(made)

    def _is_merged(self, *, wholly: bool) -> bool:
        """Whether git has the branch's changes, or without `wholly` any of them. A squash leaves no other sign."""
        published = self._history.commits([self._tip, f"^{self._cut}"]) if self._cut else []
        blobs = {(change.path, change.new) for commit in published for change in commit.changes}
        changed_there = {path for path, _ in blobs}

        def is_in_git(path: str, blob: str | None, commit: str) -> bool:
            if (path, blob) in blobs:
                return True
            was, ours, theirs = (self._pages.text_at(one, path) for one in (self._cut, commit, self._tip))
            if path not in changed_there or ours is None or theirs is None or ours == was:
                return False
            return carried(was or "", ours, onto=theirs, insists=True) == theirs

        if not wholly:
            return any(is_in_git(one.path, one.new, commit.sha) for commit in self._commits for one in commit.changes)
        if not self._cut:
            return False
        changes = self._history.changes(self._cut, self._head, renames=False)
        pages = {self._history.prefix + change.path for change in changes}
        others = self._files_changed(self._cut, self._head) - pages
        if others & self._files_changed(self._head, self._tip):
            return False
        return all(is_in_git(change.path, change.new, self._head) for change in changes)

    def _files_changed(self, old: str, new: str) -> set[str]:
        return set(self._git.run("diff-tree", "-r", "-z", "--name-only", old, new).split("\0")[:-1])

    def _would_merge(self, commits: dict[int, NewCommit]) -> bool:
        """Whether git could merge the branch, once it has these commits, with no conflict."""
        if not self._cut:
            return False
        texts = {path: self._pages.text_at(self._head, path) for path in self._paths}
        for commit in commits.values():
            texts.update({path: file.text if file else None for path, file in commit.files.items()})
        for change in self._history.changes(self._cut, self._tip, renames=False):
            if change.path not in texts:
                continue
            was, theirs = (self._pages.text_at(one, change.path) for one in (self._cut, self._tip))
            ours = texts[change.path]
            if was is None or theirs is None or ours is None or edits_touch(was, ours, theirs):
                return False
        return True

    def _planned(self, lacking: Lacking, *, is_afresh: bool) -> dict[int, NewCommit]:
        """By the number of trunk's commit, oldest first. 1, the project's first, stands for all that has none."""
        done = 0 if is_afresh else max((made.serial for made in lacking.made), default=0)
        ours = {made.sha for made in lacking.made}
        edited_by_hand = {one.path for commit in self._commits if commit.sha not in ours for one in commit.changes}
        start = self._tip if is_afresh else self._head
        paths = [_path_of(page, page.wanted) for page in lacking.pages if page.path is None and page.wanted]
        left_out = self._not_for_pages(paths)

        files: dict[int, dict[str, FileVersion | None]] = {}
        for page in lacking.pages:
            edits = [edit for edit in page.edits if edit.serial > done]
            now = self._file_at(start, page, done)
            is_on_the_branch = not is_afresh and now != self._file_at(self._cut, page, 0)
            if (is_on_the_branch and not edits) or (page.wanted and _path_of(page, page.wanted) in left_out):
                continue
            wanted = self._wanted(page, start if is_afresh else self._cut)
            if now and wanted and now.path in edited_by_hand and not is_afresh:
                wanted = wanted._replace(text=_with_edits(now.text, edits))
            has_older = not edits or (page.is_older and not is_on_the_branch)
            for serial, file in _steps(page, edits, wanted, has_older=has_older) if wanted != now else ():
                if file == now:
                    continue
                changed = files.setdefault(serial, {})
                if now:
                    changed.setdefault(now.path, None)
                if file:
                    changed[file.path] = file
                now = file
        about = {commit.serial: commit for commit in lacking.commits}
        about[1] = TrunkCommit(1, (lacking.me,), None, 0, _OLDER)
        return {serial: NewCommit(about[serial], files[serial]) for serial in sorted(files)}

    def _file_at(self, commit: str, page: LackingPage, done: int) -> FileVersion | None:
        """The page's file in a commit that has trunk's edits up to number `done`."""
        names = [edit.after for edit in page.edits if edit.serial <= done][-1:]
        for name in (*names, page.published, page.wanted):
            path = _path_of(page, name) if name else None
            text = self._pages.text_at(commit, path) if path and commit else None
            if path and text is not None:
                return FileVersion(path, text)
        return None

    def _wanted(self, page: LackingPage, commit: str) -> FileVersion | None:
        """Only the memory's own edits are made, so a secret that it has masked stays as git has it."""
        if page.wanted is None:
            return None
        text = page.wanted.text
        in_git = self._pages.text_at(commit, page.path) if page.path and commit else None
        if page.published and in_git is not None:
            text = carried(page.published.text, text, onto=in_git, insists=True)
        return FileVersion(_path_of(page, page.wanted), text)

    def _not_for_pages(self, paths: Sequence[str]) -> set[str]:
        """Those of these new paths that git ignores, or where it has a link or a submodule."""
        if not paths:
            return set()
        prefix = self._history.prefix
        asked = "".join(f"{prefix}{path}\0" for path in paths)
        found = self._git.ask("check-ignore", "-z", "--stdin", text=asked).split("\0")
        for entry in self._git.run("ls-tree", "-r", "-z", "--full-tree", self._tip).split("\0"):
            if not entry.startswith("100"):
                found.append(entry.partition("\t")[2])
        return {path.removeprefix(prefix) for path in found if path.startswith(prefix)}


def _path_of(page: LackingPage, named: NamedText) -> str:
    if page.path and page.published and named.name == page.published.name:
        return page.path
    return path_like(Ref(named.name, page.kind), page.path)


def _lines(file: NamedText | FileVersion | None) -> set[str]:
    return set(filter(None, file.text.splitlines())) if file else set()


def _with_edits(text: str, edits: Sequence[LackingEdit]) -> str:
    for edit in edits:
        if edit.before and edit.after:
            text = carried(edit.before.text, edit.after.text, onto=text, insists=True)
    return text


def _steps(
    page: LackingPage, edits: Sequence[LackingEdit], wanted: FileVersion | None, *, has_older: bool
) -> list[_Step]:
    """The page after each edit, worked out backwards, so that the last is just what is wanted."""
    staying = _lines(page.published) & _lines(wanted)
    steps, file = [], wanted
    for edit in reversed(edits):
        steps.append(_Step(edit.serial, file))
        if edit.before is None:
            file = None
        elif file is None or edit.after is None:
            file = FileVersion(_path_of(page, edit.before), (page.published or edit.before).text)
        else:
            file = FileVersion(_path_of(page, edit.before), carried(edit.after.text, edit.before.text, onto=file.text))
        # That edit settled a clash, and brought git's own lines to the page. No commit may take them out of git.
        if not staying <= _lines(file):
            return steps[::-1]
    if has_older:
        steps.append(_Step(1, file))
    return steps[::-1]
