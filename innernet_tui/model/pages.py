"""Pages and nodes. One set of types serves both: a node's content is its JSON text."""

from dataclasses import field
from typing import Literal, NamedTuple

from innernet_tui.model.attribution import ONLY_IF_SET, Attributed
from innernet_tui.model.quick_dataclass import quick_dataclass

Kind = Literal["dimension", "node"]
NODE_TYPES = ("person", "artifact", "concept", "decision", "project", "stakeholder")

TRUNK = "trunk"
GUIDE = "guide:"  # and a file's path: the name under which a repo's guide is read
ABSENT = "absent"  # the version of a page that does not exist: name it to create without replacing


class Ref(NamedTuple):
    name: str
    kind: Kind = "dimension"


@quick_dataclass
class PageEntry:
    name: str
    kind: Kind
    version: str


@quick_dataclass
class Page(Attributed):
    name: str
    content: str
    version: str
    kind: Kind = "dimension"


@quick_dataclass
class PageList(Attributed):
    pages: tuple[PageEntry, ...]
    next: str | None
    total: int


@quick_dataclass
class Edit:
    """One write. `content` None removes the page. `base` is the version that the writer started from."""

    name: str
    content: str | None
    kind: Kind = "dimension"
    base: str | None = None


@quick_dataclass
class Saved:
    """`commit` is None if nothing changed. `pages` has each edit's page as it now stands (`ABSENT` if removed).

    `branch` is set if the write was meant for trunk and was held for review. It names the branch that has it.
    `refused` tells an agent which of its texts were turned down before, and why.
    """

    commit: str | None
    pages: tuple[PageEntry, ...]
    added: int = 0
    modified: int = 0
    removed: int = 0
    branch: str | None = None
    refused: tuple[str, ...] = field(default=(), kw_only=True, metadata=ONLY_IF_SET)


@quick_dataclass
class Proposal:
    """The merge of three versions of a page. `content` is None while a person has `conflicts` choices to make."""

    name: str
    content: str | None
    conflicts: int
    reasons: tuple[str, ...] = ()


@quick_dataclass
class Stale:
    """A page that moved under a write: `current` is None if it is gone, `base` if the named version is unknown."""

    name: str
    kind: Kind
    base: str | None
    current: Page | None
    proposal: Proposal
