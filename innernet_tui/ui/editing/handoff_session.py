"""Writing a handoff."""

from collections.abc import Callable
from typing import Any

from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.model.handoffs import Handoff
from innernet_tui.ui.editing.edit_session import EditSession
from innernet_tui.ui.editing.project_drafts import DraftSubject, EditedText, ProjectDrafts
from innernet_tui.ui.kit.screen import BaseScreen


class HandoffEditSession(EditSession[Handoff]):
    HINT = "For whoever comes next: what is done, what is left, what to avoid."

    def __init__(
        self,
        owner: BaseScreen[Any],
        project_drafts: ProjectDrafts,
        memory: Memory,
        scope: str,
        done: Callable[[Handoff | None], None],
    ) -> None:
        super().__init__(owner, project_drafts, DraftSubject("handoff", scope), done)
        self._memory = memory

    @property
    @override
    def steps(self) -> tuple[str, ...]:
        return self._memory.slug, "new handoff", self.subject.name

    def begin(self, text: str = "") -> None:
        self.start(EditedText(text, text, ""))

    @override
    def store(self, edited: EditedText) -> Handoff:
        return self._memory.handoffs.write(edited.text, scope=self.subject.name)

    @override
    def saved(self, answer: Handoff) -> None:
        super().saved(answer)
        self.app.notify("Wrote the handoff.")
