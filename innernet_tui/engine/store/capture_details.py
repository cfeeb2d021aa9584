"""The keys of a commit's details that are about captures and folds."""

from collections.abc import Mapping, Sequence

from typing_extensions import TypedDict

from innernet_tui.model.actors import Sender


class CaptureDetails(TypedDict, total=False):
    # A capture: its number in the project, when it happened (UTC milliseconds), and what its sender gave.
    # `NewCapture` describes the sender's fields. Those that were empty are left out.
    number: int
    at: int
    key: str
    source: str
    tags: Sequence[str]
    sha: str
    branch: str
    unmerged: bool
    replaces: str
    closes: Sequence[str]
    git_author: str
    paths: Sequence[str]
    moves: Sequence[tuple[str, str]]
    release: str
    place: str
    # On any commit: set if its sender is one whose writes may have to wait for review. Formats 1 and 2 have it on
    # captures alone.
    sender: Sender

    # The numbers of captures whose git commits have now reached the main branch.
    landed: Sequence[int]
    # That branch's name, with the sha and the subject of its tip.
    repo: tuple[str, str, str]

    # A fold: each capture's number and outcome.
    folded: Sequence[tuple[int, str]]
    # The facts that the fold set, by topic: the page, the value, the value before, and since when it holds.
    facts: Mapping[str, tuple[str, str, str, int]]
