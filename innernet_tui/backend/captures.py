"""Captures, and folding them into the pages."""

from collections.abc import Sequence
from typing import Protocol

from innernet_tui.backend.roles import needs
from innernet_tui.model.captures import (
    Capture,
    Captured,
    CaptureList,
    Folded,
    ModelEdit,
    ModelInput,
    NewCapture,
    RepoLine,
)
from innernet_tui.model.pages import Edit


class Captures(Protocol):
    """A held writer marks only their own captures as merged or folded, and a fold of theirs takes no others."""

    @needs("editor")
    def add(self, captures: Sequence[NewCapture], *, fold: bool = True) -> Captured:
        """Keep each new one as a trunk commit, in order, with anything that looks like a secret masked.

        A fold follows by itself, unless `fold` is false or the memory's settings say no. Its failure is not the call's.
        A known unmerged commit that is sent as merged is not kept twice, but awaits a fold again.
        """

    @needs("viewer")
    def get(self, number: int) -> Capture: ...

    @needs("viewer")
    def list(
        self, *, pending: bool = False, contains: str = "", cursor: str | None = None, skip: int = 0, limit: int = 50
    ) -> CaptureList:
        """Every capture, newest first; with `pending`, only those that await a fold, oldest first.

        `contains` keeps those whose first line has that text.
        """

    @needs("viewer")
    def repo(self) -> RepoLine | None:
        """None until a git commit is captured."""

    @needs("editor")
    def fold(self, *, model: bool = True) -> Folded:
        """Fold the pending captures, up to a thousand in one commit. With `model` false, a configured one is skipped.

        It never overwrites a write made meanwhile. A model's failure is raised after the rules have folded.
        """

    @needs("editor")
    def for_model(self, *, after: int = 0) -> ModelInput:
        """For a model that the caller runs: the next few captures after number `after` that none has read yet."""

    @needs("editor")
    def propose(self, numbers: Sequence[int], pages: Sequence[str], edits: Sequence[ModelEdit]) -> Folded:
        """What that model made of the captures and pages that it was shown. Sound edits wait on a branch."""

    @needs("editor")
    def fold_with(self, numbers: Sequence[int], edits: Sequence[Edit], *, message: str = "") -> Folded:
        """A fold that the caller worked out: save `edits` and mark these captures folded, in one `fold` commit.

        There may be no edits, and a capture may be folded again. Raises `StaleWrite` as `Pages.save` does.
        A held writer's edits go to their own branch, which `review` names.
        """
