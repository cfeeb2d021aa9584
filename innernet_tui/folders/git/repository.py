"""Where a clone stands: its branches, what each has published, and what git is in the middle of."""

import os
import re
from collections.abc import Container, Iterator
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path

from innernet_tui.folders.asking_git import Git

USUAL_BRANCHES = ("main", "master", "trunk")

_UNDER_WAY = {
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "MERGE_HEAD": "a merge",
    "MERGE_AUTOSTASH": "a merge",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "sequencer": "a cherry-pick",
}
_SETTINGS = r"^(remote\..*\.(url|promisor)|branch\..*\.remote|extensions\.partialclone|innernet\.mainbranch)$"
_REFLOG_ENTRIES = 100


class Repository:
    """What git said when this was made. `git_directory` is the work tree's own, and `shared_directory` the clone's."""

    def __init__(self, git: Git) -> None:
        self.git = git
        directories = ("--absolute-git-dir", "--git-common-dir", "--is-shallow-repository")
        git_directory, shared, is_shallow = git.run("rev-parse", *directories).splitlines()
        self.git_directory, self.shared_directory = Path(git_directory), git.folder / shared
        self.is_shallow = is_shallow == "true"
        self.stamp_when_read = self.stamp()

        self.refs: dict[str, str] = {}
        self._default_branches: dict[str, str] = {}  # by remote
        self.branch = ""  # the one that is checked out
        listing = ("--format=%(HEAD)%(objectname) %(refname) %(symref)", "refs/heads", "refs/remotes", "refs/stash")
        for line in git.run("for-each-ref", *listing).split("\n")[:-1]:
            sha, ref, target = line[1:].split(" ")
            if target and ref.endswith("/HEAD"):
                remote = ref.removeprefix("refs/remotes/").removesuffix("/HEAD")
                self._default_branches[remote] = target.removeprefix(f"refs/remotes/{remote}/")
                continue
            self.refs[ref] = sha
            if line[0] == "*":
                self.branch = ref.removeprefix("refs/heads/")
        self.head = self.refs[f"refs/heads/{self.branch}"] if self.branch else git.commit_named("HEAD")

    @cached_property
    def _settings(self) -> dict[str, str]:
        entries = self.git.ask("config", "-z", "--get-regexp", _SETTINGS).split("\0")
        return {name: value for name, _, value in (entry.partition("\n") for entry in entries)}

    @property
    def is_partial(self) -> bool:
        return any(name.endswith((".promisor", ".partialclone")) for name in self._settings)

    def main_branch(self) -> str:
        """The one that the user named, or the remote's default, or one with a usual name there. Else ""."""
        if chosen := self._settings.get("innernet.mainbranch"):
            return chosen
        for remote in self._remotes():
            for name in (self._default_branches.get(remote), *USUAL_BRANCHES):
                if name and f"refs/remotes/{remote}/{name}" in self.refs:
                    return name
        return ""

    def remote_of(self, branch: str) -> str:
        """The remote that publishes this branch, or ""."""
        for remote in (self._settings.get(f"branch.{branch}.remote"), *self._remotes()):
            if remote and f"refs/remotes/{remote}/{branch}" in self.refs:
                return remote
        return ""

    def published_ref(self, branch: str) -> str:
        """With no remote that has it, a branch is published as soon as it is committed to."""
        remote = self.remote_of(branch)
        return f"refs/remotes/{remote}/{branch}" if remote else f"refs/heads/{branch}"

    def address_hash(self, branch: str) -> str:
        """Equal for `git@host:team/docs.git` and `https://ana:token@host/team/docs`. It gives away neither."""
        remote = self.remote_of(branch) or next(iter(self._remotes()), "")  # CI may have fetched into no ref
        url = self._settings.get(f"remote.{remote}.url", "")
        plain = re.sub(r"^(\w+://)?([^/@]*@)?|(\.git)?/*$", "", url).replace(":", "/").lower()
        return sha256(os.fsencode(plain)).hexdigest()[:20] if url else ""

    def first_commit(self, tip: str) -> str:
        return "" if self.is_shallow else _first_commit(self.git, tip)

    def earlier_tips(self, ref: str) -> list[str]:
        """Where the reflog says that a ref has been, newest first."""
        tips = self.git.ask("rev-list", "--walk-reflogs", f"--max-count={_REFLOG_ENTRIES}", ref, "--").split()
        # A clone writes no entry for its remote's branches, so their first place is only the next entry's "from".
        first = self.git.commit_named(f"{ref}@{{{len(tips)}}}") if tips else ""
        return [*tips, first] if first else tips

    def is_ancestor(self, commit: str, of: str) -> bool:
        return commit == of or self.git.ask("merge-base", commit, of) == commit

    def under_way(self) -> str | None:
        """What git has begun in this work tree and not ended, as in "a merge"."""
        names: Container[str] = os.listdir(self.git_directory)  # noqa: PTH208
        for name, deed in _UNDER_WAY.items():
            if name in names:
                return deed
        # `git restore` can empty a squash and leave its message behind.
        if "SQUASH_MSG" in names and self.git.ask("diff-index", "--cached", "--name-only", "HEAD"):
            return "a squash"
        return None

    def stamp(self) -> tuple[object, ...]:
        """It changes when git moves HEAD or a ref, or writes the index. Asking starts no program."""
        return tuple(_stamps(self.git_directory, self.shared_directory))

    def _remotes(self) -> list[str]:
        names = [name[len("remote.") : -len(".url")] for name in self._settings if name.endswith(".url")]
        return sorted(names, key=lambda name: (name != "origin", name != "upstream"))


def _stamps(git_directory: Path, shared_directory: Path) -> Iterator[object]:
    """git replaces a ref by renaming a file over it, which changes the time of the folder that it is in."""
    places = [git_directory / name for name in ("HEAD", "index", "index.lock", "SQUASH_MSG", *_UNDER_WAY)]
    places += [shared_directory / "packed-refs", shared_directory / "reftable"]
    places += [Path(folder) for folder, _, _ in os.walk(shared_directory / "refs")]
    for place in places:
        try:
            status = place.stat()
        except OSError:
            continue
        yield place.name, status.st_mtime_ns, status.st_ino


@lru_cache(maxsize=4)  # git walks the whole history for it, and each of a clone's sources asks
def _first_commit(git: Git, sha: str) -> str:
    return git.ask("rev-list", "--max-parents=0", "--first-parent", sha)
