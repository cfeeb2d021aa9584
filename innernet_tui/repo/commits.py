"""Git commits as captures."""

import hashlib
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from innernet_tui.model.captures import NewCapture
from innernet_tui.repo.git import Git
from innernet_tui.text.secrets import mask

_MESSAGE_CHARACTERS = 100_000
_LATEST_TIME = 253_402_300_799  # the end of the year 9999
_LOG = (
    *("log", "--no-show-signature", "--no-notes", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative"),
    *("--encoding=UTF-8", "--format=%x00%H %P%x00%at %ae%x00%B%x00"),
)
_DIFFSTAT = ("--root", "-m", "--first-parent", "--stat=200,160,50", "--stat-graph-width=20")


class GitCommit(NamedTuple):
    """`signature` is the author's time and address, which a rebase, an amend and a cherry-pick all keep."""

    sha: str
    parents: tuple[str, ...]
    signature: str
    message: str
    diffstat: str
    repeats: int = 0

    @property
    def wording(self) -> str:
        return re.sub(r"\s*^\(cherry picked from commit \w+\)$", "", self.message, flags=re.M)

    @property
    def key(self) -> str:
        """The same on every clone, and for every copy of the commit."""
        return "git:" + hashlib.sha256(f"{self.signature}\n{self.repeats}\n{self.wording}".encode()).hexdigest()[:32]

    def capture(self, branch: str, tags: tuple[str, ...] = (), *, unmerged: bool = False) -> NewCapture:
        seconds = self.signature.partition(" ")[0]
        time = datetime.fromtimestamp(min(int(seconds), _LATEST_TIME), UTC).isoformat() if seconds.isdigit() else ""
        message = mask(self.message[:_MESSAGE_CHARACTERS]) or "(no message)"
        content = f"{message}\n\n{self.diffstat}".rstrip()
        return NewCapture(content, "git", tags, self.key, time, self.sha, _valid(branch)[:200], unmerged)


def read_commits(git: Git, shas: Sequence[str]) -> list[GitCommit]:
    commits = _listed(git, shas, *_DIFFSTAT)
    known = {commit.sha: commit for commit in commits}
    first_parents = {parent for commit in commits for parent in commit.parents[:1]}
    known |= {commit.sha: commit for commit in _listed(git, sorted(first_parents - known.keys()))}
    return [
        commit._replace(repeats=_repeats(git, commit))
        if commit.parents and (parent := known.get(commit.parents[0])) and parent.key == commit.key
        else commit
        for commit in commits
    ]


def patch_ids(git: Git, shas: Sequence[str]) -> set[str]:
    """What each commit changed, in a form that does not depend on where it was applied."""
    return _patch_ids(git, git.run("diff-tree", "-p", "--stdin", text="".join(f"{sha}\n" for sha in shas)))


def branch_patch_id(git: Git, base: str, tip: str) -> str:
    """The same for a whole branch, as it would be once squashed."""
    return "".join(_patch_ids(git, git.run("diff-tree", "-p", base, tip)))


def _patch_ids(git: Git, patches: str) -> set[str]:
    return {line.split()[0] for line in git.run("patch-id", "--stable", text=patches).splitlines()}


def _repeats(git: Git, commit: GitCommit) -> int:
    """How many commits just before this one have its key. A script can repeat a message within one second."""
    before = _parsed(git.run(*_LOG, "--first-parent", "--max-count=500", commit.parents[0], "--"))
    return next((count for count, earlier in enumerate(before) if earlier.key != commit.key), len(before))


def _listed(git: Git, shas: Sequence[str], *options: str) -> list[GitCommit]:
    if not shas:
        return []
    listing = ("--no-walk=unsorted", "--ignore-missing", "--stdin")
    return _parsed(git.run(*_LOG, *options, *listing, text="".join(f"{sha}\n" for sha in shas)))


def _parsed(log: str) -> list[GitCommit]:
    fields = _valid(log).split("\0")[1:]
    return [
        GitCommit(shas.split()[0], tuple(shas.split()[1:]), signature, message.strip(), diffstat.strip("\n"))
        for shas, signature, message, diffstat in zip(*(fields[start::4] for start in range(4)), strict=True)
    ]


def _valid(text: str) -> str:
    return text.encode(errors="surrogateescape").decode(errors="replace")
