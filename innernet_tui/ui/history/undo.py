"""What undoing a commit would do, and then doing it."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import InnernetError
from innernet_tui.model.history import Undo
from innernet_tui.model.log import Commit
from innernet_tui.text.labels import short_hash
from innernet_tui.text.plurals import count
from innernet_tui.ui import keys
from innernet_tui.ui.history.documents import patch_parts
from innernet_tui.ui.kit.documents.document import Part, Stack
from innernet_tui.ui.kit.documents.lines import styled
from innernet_tui.ui.kit.frame.labels import first_line
from innernet_tui.ui.kit.preview.document_screen import DocumentScreen


def _outcome(undo: Undo, commit: Commit) -> Iterator[Part]:
    if undo.overlaps:
        yield styled(("! Later edits overlap", "conflict"), f" in {', '.join(undo.overlaps)}.")
        yield styled(f"Nothing changes yet: the undo will wait on the branch {undo.waits_on}, for you to resolve.")
    else:
        changes = f"changes {count(len(undo.patches), 'page')}" if undo.patches else "reverses it"
        yield styled(f"A new commit on {commit.branch} {changes}. Later edits are kept.")
    if undo.reopens:
        yield styled(f"The branch {undo.reopens} becomes active again, and can be merged again.")


class UndoScreen(DocumentScreen[Undo]):
    """Answers what was done. If the memory moves, the preview follows it."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.UNDO]

    def __init__(self, memory: Memory, commit: Commit) -> None:
        super().__init__(memory.slug, commit.branch, "undo")
        self._undo, self._commit = partial(memory.history.undo, commit.hash), commit
        self._previewed = self._undoing = False

    @override
    def on_mount(self) -> None:
        self.view.caption(f"Undo {short_hash(self._commit.hash)} {first_line(self._commit.message)}")
        self.memory_changed()

    @override
    def memory_changed(self) -> None:
        if not self._undoing:
            self._previewed = False
            self.fetch(partial(self._undo, preview=True), self._show)

    def _show(self, undo: Undo) -> None:
        self._previewed = True
        self.view.show(Stack([*_outcome(undo, self._commit), *patch_parts(undo.patches)]), keep_place=True)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._undoing and (action != "confirm" or self._previewed)

    def action_confirm(self) -> None:
        self._undoing = True
        self.calls.write(self._undo, self.finish, failed=self._refused)

    def _refused(self, error: InnernetError) -> None:
        self._undoing = False
        self.calls.report(error)
