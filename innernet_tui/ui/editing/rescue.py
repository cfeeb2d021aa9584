"""The list of drafts, and the way back to the text of one that cannot be taken up where it was typed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.errors import InvalidInput
from innernet_tui.model.changes import Diff
from innernet_tui.model.pages import Ref
from innernet_tui.ui import review_keys
from innernet_tui.ui.editing.project_drafts import DraftSubject, Unsaved, Writer, unsaved
from innernet_tui.ui.kit.dialogs.dialog import Pick, confirm
from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt
from innernet_tui.ui.kit.documents.source import PageDocument
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.preview.document_screen import DocumentScreen


def offer_drafts(writer: Writer, edit: Callable[[DraftSubject], None], review: Callable[[str, Ref], None]) -> None:
    """The one that is picked goes back to its editor, or to the `review` if its conflict is still there."""
    owner, memory, project_drafts = writer
    drafts = unsaved(project_drafts)

    def take_up(index: int | None) -> None:
        if index is None:
            return
        if subject := drafts[index].subject:
            edit(subject)
        elif conflict := drafts[index].conflict:
            diff = partial(memory.branches.diff, conflict[0])
            owner.calls.read(diff, partial(go_on, index, *conflict), failed=lambda _: rescue(index))
        else:
            rescue(index)

    def go_on(index: int, branch: str, ref: Ref, diff: Diff) -> None:
        if any((change.name, change.kind) == ref for change in diff.conflicts):
            review(branch, ref)
        else:
            rescue(index)

    def rescue(index: int) -> None:
        owner.app.push_screen(RescueScreen(drafts[index]))

    rows = {index: ([(Name(one.name), "")], [(one.where, "muted")]) for index, one in enumerate(drafts)}
    owner.app.push_screen(Pick("Drafts", rows), take_up)


class RescueScreen(DocumentScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*review_keys.RESCUE]

    def __init__(self, draft: Unsaved) -> None:
        super().__init__("draft", draft.name)
        self._draft = draft

    @override
    def on_mount(self) -> None:
        draft = self._draft
        title = "What you typed" + " · its conflict is gone" * bool(draft.conflict)
        self.view.caption(title, draft.where)
        self.view.show(PageDocument(draft.text))

    def action_copy(self) -> None:
        self.base.copy(self._draft.text.encode(errors="replace").decode(), "the draft")
        self.notify("Copied. ctrl+v pastes it in the editor here.")

    def action_export(self) -> None:
        field = Field("File", f"{Path(self._draft.name).stem}-draft.md")
        self.app.push_screen(Prompt("Move the draft to a file", field, write=self._write), self._moved)

    def _write(self, name: str) -> Path:
        try:
            path = Path(name).expanduser().absolute()
            with path.open("xb") as file:
                file.write(self._draft.text.encode(errors="surrogateescape"))
        except (OSError, ValueError, RuntimeError) as error:
            raise InvalidInput(f"Cannot write it: {getattr(error, 'strerror', error)}. Choose another name.") from None
        return path

    def _moved(self, path: Path | None) -> None:
        if path:
            self._let_go()
            self.notify(f"The draft is now {path}")

    def action_discard(self) -> None:
        confirm(self.app, "Discard", "Give up this text? It cannot be brought back.", self._let_go)

    def _let_go(self) -> None:
        self._draft.stored.discard()
        self.finish()
