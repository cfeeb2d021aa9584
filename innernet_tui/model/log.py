"""Commits. Times are ISO 8601 in UTC, to the millisecond."""

from innernet_tui.model.actors import Action, Trigger
from innernet_tui.model.attribution import Attributed
from innernet_tui.model.pages import Kind
from innernet_tui.model.quick_dataclass import quick_dataclass


@quick_dataclass
class GitCommit:
    """`message` is the first line of git's message. Until it `is_published`, it is only one that the memory made."""

    sha: str
    message: str
    is_published: bool


@quick_dataclass
class Commit(Attributed):
    """`number` counts from 1 along the commit's own chain.

    A merge names the branch and the head that it took, who wrote what it landed and, unless a machine merged it, who
    reviewed that. `forks` names the branches that start at this commit.
    `git` has the git commits that hold its text: those that are published, or else the last that was made from it.
    """

    hash: str
    parent: str | None
    message: str
    trigger: Trigger
    author: str
    created_at: str
    action: Action
    branch: str
    number: int
    merged_branch: str | None = None
    merged_head: str | None = None
    undoes: str | None = None
    forks: tuple[str, ...] = ()
    git: tuple[GitCommit, ...] = ()
    written_by: tuple[str, ...] = ()
    reviewed_by: str | None = None


@quick_dataclass
class LogFilter:
    """Every field that is set must match. `author` and `text` match any part, in any letter case.

    `text` is also looked for in git's message and, if it is seven or more hex digits, at the start of either hash.
    """

    page: str | None = None
    kind: Kind = "dimension"
    trigger: Trigger | None = None
    author: str | None = None
    text: str | None = None


@quick_dataclass
class Log:
    commits: tuple[Commit, ...]
    next: str | None
    total: int
