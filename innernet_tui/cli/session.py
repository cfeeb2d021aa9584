"""What a command works with: the backend and project that its options name, and the form of its answer."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Self

from innernet_tui.cli import output
from innernet_tui.connect import Target, choose_project, connect
from innernet_tui.errors import InvalidInput
from innernet_tui.model.actors import Trigger
from innernet_tui.model.attribution import Attributed
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.labels import short_hash

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Backend, Memory
    from innernet_tui.engine.memory import LocalMemory


class Session:
    """Nothing is opened until a command asks, so bad input is refused before a store is touched."""

    def __init__(
        self,
        db: str | None = None,
        remote: str | None = None,
        project: str | None = None,
        *,
        as_json: bool,
        trigger: Trigger = "cli",
    ) -> None:
        self.target = Target(db=db, remote=remote, project=project)
        self.as_json = as_json
        self._trigger: Trigger = trigger

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "backend" in vars(self):
            self.backend.close()

    @cached_property
    def backend(self) -> Backend:
        return connect(self.target, self._trigger)

    @cached_property
    def memory(self) -> Memory:
        return self.backend.memory(choose_project(self.backend, self.target))

    @property
    def local_memory(self) -> LocalMemory:
        """The memory, refused if it is on a server. Commands such as `reindex` need the store itself."""
        from innernet_tui.engine.memory import LocalMemory

        if not isinstance(self.memory, LocalMemory):
            raise InvalidInput(f"{self.backend.location} is a server. Run this there, naming its store with --db.")
        return self.memory

    def checked_commit(self, at: str | None, branch: str | None) -> str | None:
        """Return the commit of `--at`, refusing one that is not in the past of `--branch`.

        The backend reads a commit on the branch that it was made on. Without this check, `--branch a --at C` would
        quietly show branch b if C is one of b's commits.
        """
        if at is None or branch is None:
            return at
        history = self.memory.history
        commit, chain = history.commit(at), history.log(branch=branch, limit=1).commits[0].branch
        if commit.branch == chain:
            return at
        if commit.branch == TRUNK and commit.number <= history.commit(self.memory.branches.get(chain).fork).number:
            return at
        from innernet_tui.model.log import LogFilter

        in_trunks_log = history.log(where=LogFilter(text=commit.hash)).commits
        if commit.branch != TRUNK and commit in in_trunks_log:  # it is of git's history from before trunk's own
            return at
        raise InvalidInput(
            f"Commit {short_hash(commit.hash)} is on {commit.branch}, and not in the past of {chain}. "
            f"Leave out --branch, or pick a commit from `innernet-tui log --branch {chain}`."
        )

    def answer(self, value: object, lines: Iterable[output.Line]) -> None:
        """Print `value` under `--json`, else `lines`, which may be lazy."""
        if self.as_json:
            output.print_json(value)
        else:
            output.print_lines(lines)

    def answer_text(self, value: object, lines: Iterable[output.Line], text: str) -> None:
        """Answer as `answer` does, except that a pipe or file gets `text` byte for byte."""
        if self.as_json or output.is_terminal():
            self.answer(value, lines)
        else:
            output.print_exactly(text)
        if isinstance(value, Attributed):
            self.name_sender(value)

    def name_sender(self, text: Attributed) -> None:
        if text.unreviewed:
            self.aside(f"This is from {text.sender}.")

    def aside(self, text: str) -> None:
        """Tell a person something on standard error, which keeps it out of a pipe. `--json` prints no asides."""
        if not self.as_json:
            output.print_lines([[(text, "quiet")]], err=True)
