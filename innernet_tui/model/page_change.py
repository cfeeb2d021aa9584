"""One page's change, without its texts."""

from dataclasses import field
from typing import Literal

from innernet_tui.model.attribution import ONLY_IF_SET
from innernet_tui.model.pages import Kind
from innernet_tui.model.quick_dataclass import quick_dataclass

ChangeStatus = Literal["added", "modified", "removed", "conflict"]
Reason = Literal["both_modified", "both_added", "branch_removed", "trunk_removed"]


@quick_dataclass
class Change:
    """`old_name` is set for a rename. A conflict has a `reason`, and a `version` that covers both sides.

    `resolved` marks a change that was a conflict until someone settled it. `waits_for` is set on a clean change that
    shares a name with a conflict, through a rename: it names that conflict, and no merge lands it before then.

    In a diff, where one side removed a page that the other edited, `lost_edit` says who changed which words.
    `refused` says who turned the same text down before, and why.
    """

    name: str
    kind: Kind
    status: ChangeStatus
    old_name: str | None = None
    reason: Reason | None = None
    version: str | None = None
    resolved: bool = False
    waits_for: str | None = None
    lost_edit: str | None = field(default=None, compare=False)
    refused: str = field(default="", compare=False, metadata=ONLY_IF_SET)
