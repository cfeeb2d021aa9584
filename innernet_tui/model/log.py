"""Commits. Times are ISO 8601 in UTC, to the millisecond."""

from dataclasses import dataclass

from innernet_tui.model.actors import Action, Trigger
from innernet_tui.model.pages import Kind


@dataclass(frozen=True, slots=True)
class Commit:
    """`number` counts from 1 along the commit's own chain.

    A merge names the branch and the head that it took; `forks` names the branches that start at this commit.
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


@dataclass(frozen=True, slots=True)
class LogFilter:
    """Every field that is set must match. `author` and `text` match any part, in any letter case."""

    page: str | None = None
    kind: Kind = "dimension"
    trigger: Trigger | None = None
    author: str | None = None
    text: str | None = None


@dataclass(frozen=True, slots=True)
class Log:
    commits: tuple[Commit, ...]
    next: str | None
    total: int
