"""Captures, and what a fold made of them."""

import os
from dataclasses import field

from innernet_tui.model.attribution import ONLY_IF_SET, Attributed
from innernet_tui.model.quick_dataclass import quick_dataclass

CAPTURES_AT_ONCE = 1000
MOST_MOVES = 1000  # of one commit
# The tag of a commit whose "from X to Y" the code no longer bears out. It starts no fact.
OUTDATED = "outdated"


@quick_dataclass
class RepoLine(Attributed):
    """Where the linked git repo stood at its newest capture."""

    branch: str
    sha: str
    subject: str


@quick_dataclass
class NewCapture:
    """A text to keep. However often one `key` or one `sha` is sent, it is kept once.

    `happened_at` (ISO 8601, default now) orders facts. The rest is for git: `unmerged` marks a commit that the main
    branch lacks, `replaces` is the key of a commit that this one rewords, and `closes` names finished branches.
    `git_author` is the name on the commit and `paths` are the files that it touched. `release` is a tag's name.
    `moves` has each file or whole `folder/` that it moved or removed, with its new path or "".
    After a long pull, a file that came back in a commit that was passed over is there too, as a move from "".
    `place` is the file in which the value of its "from X to Y" stands.
    """

    content: str
    source: str = ""
    tags: tuple[str, ...] = ()
    key: str = field(default_factory=lambda: os.urandom(16).hex())
    happened_at: str = ""
    sha: str = ""
    branch: str = ""
    unmerged: bool = False
    replaces: str = ""
    closes: tuple[str, ...] = ()
    git_author: str = ""
    paths: tuple[str, ...] = ()
    release: str = ""
    moves: tuple[tuple[str, str], ...] = ()
    place: str = ""


@quick_dataclass
class Capture(Attributed):
    """`number` counts from 1 within the project, and `commit` is the capture's own in the log.

    Unless it is `pending`, `fold` is the commit that folded it and `outcome` says, a line each, what that did with it.
    `refused` is as in `Saved`, in the reply to whoever sent it.
    """

    number: int
    content: str
    source: str
    tags: tuple[str, ...]
    author: str
    created_at: str
    happened_at: str
    commit: str
    sha: str
    branch: str
    unmerged: bool
    pending: bool
    fold: str | None
    outcome: tuple[str, ...]
    git_author: str = ""
    paths: tuple[str, ...] = ()
    moves: tuple[tuple[str, str], ...] = ()
    refused: tuple[str, ...] = field(default=(), kw_only=True, metadata=ONLY_IF_SET)

    @property
    def subject(self) -> str:
        return self.content.partition("\n")[0]


@quick_dataclass
class CaptureList:
    """`pending` counts the project's captures that await a fold. `failure` is why the last fold failed, if it did."""

    captures: tuple[Capture, ...]
    next: str | None
    total: int
    pending: int
    failure: str | None = None


@quick_dataclass
class Captured:
    """`captures` has one entry for each that was sent, and `added` of them were new.

    `landed` counts those that were known as unmerged, and have now reached the main branch.
    """

    captures: tuple[Capture, ...]
    added: int
    landed: int = 0


@quick_dataclass
class Folded:
    """`commit` is None if there was nothing to fold. `pages` are those that changed on trunk.

    `review` is the branch where edits wait for a person. `busy` means that another fold is asking the model, and will
    take these captures too.
    """

    commit: str | None
    captures: int = 0
    pages: tuple[str, ...] = ()
    review: str | None = None
    busy: bool = False
    refused: tuple[str, ...] = field(default=(), kw_only=True, metadata=ONLY_IF_SET)

    def then(self, later: "Folded") -> "Folded":
        """This step and a later one over the same captures, as one fold."""
        pages = tuple(dict.fromkeys(self.pages + later.pages))
        captures = max(self.captures, later.captures)
        return Folded(later.commit or self.commit, captures, pages, later.review or self.review, later.busy)


@quick_dataclass
class CaptureForModel:
    number: int
    date: str
    text: str
    sha: str


@quick_dataclass
class PageForModel:
    """Of a long page, `text` is only the part that the captures bear on."""

    name: str
    text: str


@quick_dataclass
class ModelInput:
    """What a model is shown in one go, with secrets masked."""

    captures: tuple[CaptureForModel, ...]
    pages: tuple[PageForModel, ...]


@quick_dataclass
class ModelEdit:
    """Because of capture number `capture`: replace the one `old` on a page by `new` or, with no `old`, add `new`."""

    capture: int
    page: str
    new: str
    old: str = ""
    topic: str = ""
