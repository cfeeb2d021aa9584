"""What a commit records beside its message and its writes.

Details are stored as JSON, and the commit's hash covers them. So a key keeps its name and its meaning for ever, and
a key that does not apply to a commit is left out, never written with an empty value.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Literal

from typing_extensions import TypedDict

from innernet_tui.engine.store.capture_details import CaptureDetails

StoredStatus = Literal["active", "parked", "merged"]
BY_HAND = "person"  # the owner of a branch that someone forked by name
# For SQL's LIKE. In a text among the details, the quotes would be escaped.
HISTORY_PATTERN = '%"is_history":%'


class GenesisDetails(TypedDict, total=False):
    """The project as it was created."""

    name: str
    type: str
    tagline: str
    created_at: int


class BranchDetails(TypedDict, total=False):
    # A fork: what the branch is for.
    summary: str
    # The branches whose status this commit changes, by name.
    statuses: Mapping[str, StoredStatus]
    # A merge: the branch's name, and the hash of the head that was taken.
    merged: str
    merged_head: str
    # A merge: the authors of what it landed, and the person who merged it. An agent or a fold is no reviewer.
    written_by: Sequence[str]
    reviewed_by: str
    # The hash of the commit that this one reverses. An undo that waits on a branch also has it in that branch's fork,
    # and in the merge that lands it.
    undoes: str
    # An undo of only some of that commit's pages: their lineages.
    undone_pages: Sequence[int]
    # A fork on a server: the user who made it. A contributor writes only to their own.
    forked_by: str
    # A fork: whose edits wait there. See `branches/waiting_branch.py`.
    owner: str
    # In place of `owner` in format 2, on a held writer's branch: their name.
    held_for: str
    # A `protect` commit: whether trunk is protected from here on.
    protected: bool


class FolderDetails(TypedDict, total=False):
    # The id of the folder, or of the git source, whose files this commit landed.
    folder: str
    # The id of the git source that this folder is a checkout of.
    checkout_of: str
    # The lineages of the pages that lost the checkout's own edits, because git put their files back.
    put_back: Sequence[int]
    # A git commit that came with the rest of git's history, and not by a later pull.
    is_history: bool


class CommitDetails(GenesisDetails, BranchDetails, FolderDetails, CaptureDetails, total=False):
    """Every key that a commit may have."""


def agent_key(author: str) -> str:
    """The owner of a held writer's waiting branch."""
    return f"agent {author}"


def owner_of(fork: CommitDetails) -> str:
    return fork.get("owner") or (agent_key(fork["held_for"]) if "held_for" in fork else BY_HAND)


def details_from(stored: str | None) -> CommitDetails:
    """Read the `details` column. JSON has no tuples, so each comes back as a list."""
    details: CommitDetails = json.loads(stored) if stored else {}
    return details
