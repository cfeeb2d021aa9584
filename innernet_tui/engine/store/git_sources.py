"""What a memory keeps about git: the branches that it follows, the commits that it knows, and checkouts' own edits.

The text that git has for each file is not here. A source sends its files as a folder does, so that is in `sent_files`.
"""

from collections.abc import Iterable
from typing import NamedTuple

from innernet_tui.engine.store.git_history import GitCommitRow as GitCommitRow
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.side_tables import SideTable


class SourceRow(NamedTuple):
    """A `model.git.GitSource`, with its lists joined by spaces. `branch` is the memory's branch that follows it.

    `past_branch` holds the history from before it was first taken, if that came later. `committers` are the folders
    that commit the memory's changes to git, and the first of them began after commit `commits_since`.
    """

    id: str
    branch: str
    kind: str
    prefix: str
    root: str
    remote: str
    git_branch: str
    tip: str
    committed_at: int
    dropped: str
    past: str
    past_tip: str
    past_branch: str
    committers: str
    commits_since: int


class CheckoutRow(NamedTuple):
    """Two versions of a checkout's file as it last synced. None is a file that does not exist.

    `published` is what git's published commits explain, and `own` is that with the edits that the checkout has sent.
    Whatever else the file has, it received from the memory.
    """

    folder: str
    path: str
    page: int
    published: str | None
    own: str | None


class OldTipRow(NamedTuple):
    """How far `import --git` had come in a store of format 2. A new source starts from there."""

    folder: str
    branch: str
    prefix: str
    sha: str
    committed_at: int
    serial: int


SOURCES = SideTable("git_sources", SourceRow, key=("id",), serials=("commits_since",))
GIT_COMMITS = SideTable("git_commits", GitCommitRow, key=("sha", "serial", "page"), serials=("serial",))
CHECKOUT_FILES = SideTable("checkout_files", CheckoutRow, key=("folder", "path"), versions=("published", "own"))
OLD_TIPS = SideTable("git_tips", OldTipRow, key=("folder", "branch"), serials=("serial",))


def commits_of_serials(tx: Tx, serials: Iterable[int]) -> list[GitCommitRow]:
    return GIT_COMMITS.among(tx, "serial", serials)


def commits_of_shas(tx: Tx, shas: Iterable[str]) -> list[GitCommitRow]:
    return GIT_COMMITS.among(tx, "sha", shas)


def checkout_files(tx: Tx, folder: str, paths: Iterable[str]) -> dict[str, CheckoutRow]:
    return {row.path: row for row in CHECKOUT_FILES.among(tx, "path", paths, folder=folder)}


def own_edits(tx: Tx, lineages: Iterable[int]) -> list[CheckoutRow]:
    """Every checkout's files of these pages that had an edit of their own when they last synced."""
    return [row for row in CHECKOUT_FILES.among(tx, "page", lineages) if row.own != row.published]
