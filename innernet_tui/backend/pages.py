"""Reading and writing pages and nodes."""

from collections.abc import Sequence
from typing import Protocol

from innernet_tui.backend.roles import needs
from innernet_tui.model.pages import Edit, Kind, Page, PageEntry, PageList, Ref, Saved


class Pages(Protocol):
    """`branch` None is trunk.

    A held writer (an agent on a protected trunk, or a contributor) writes to a branch of their own in its place, which
    `Saved.branch` names. Their reads of trunk show their own waiting changes on top, unless `at` names a commit.
    """

    @needs("viewer")
    def list(
        self,
        *,
        branch: str | None = None,
        at: str | None = None,
        kind: Kind | None = None,
        contains: str = "",
        cursor: str | None = None,
        skip: int = 0,
        limit: int = 200,
    ) -> PageList:
        """Dimensions, then nodes, in name order. `contains` matches any part of a name, in any letter case.

        `at` reads as of a commit, on that commit's own chain.
        """

    @needs("viewer")
    def read(self, name: str, *, kind: Kind = "dimension", branch: str | None = None, at: str | None = None) -> Page:
        """Names that differ only in letter case or Unicode form are one page."""

    @needs("viewer")
    def read_many(self, refs: Sequence[Ref], *, branch: str | None = None, at: str | None = None) -> tuple[Page, ...]:
        """The pages in the order asked for."""

    @needs("viewer")
    def versions(
        self, refs: Sequence[Ref], *, branch: str | None = None, at: str | None = None
    ) -> tuple[PageEntry, ...]:
        """The version under each name: `ABSENT` if its page was removed or renamed. Names never used are left out."""

    @needs("editor")
    def save(self, edits: Sequence[Edit], *, branch: str | None = None, message: str = "") -> Saved:
        """Apply all edits in one commit, or none if nothing changes.

        Raises `StaleWrite` if an edit's `base` is no longer the page's version. Text is stored as given, but for
        line ends, a BOM and ledger lines past the twelfth; a node is stored as JSON with sorted keys.
        """

    @needs("editor")
    def rename(
        self, name: str, new_name: str, *, kind: Kind = "dimension", branch: str | None = None, base: str | None = None
    ) -> Saved:
        """The page keeps its identity: its log, blame and merges follow it. Never replaces another page.

        A `name` that no page has, or that ends in "/", means a folder. Every page under it moves in one commit, or
        none does. `pages` has those that moved, and `modified` also counts those whose links were rewritten.
        """

    @needs("editor")
    def supersede(
        self,
        name: str,
        old: str,
        new: str,
        *,
        topic: str = "",
        branch: str | None = None,
        base: str | None = None,
        message: str = "",
    ) -> Saved:
        """Replace `old`, which must stand once in the body, and write the dated ledger line.

        `topic` defaults to the key of a `key: value` line, else to the heading above, else to the page's name.
        `message` is the reason, which the commit's subject then gives.
        """
