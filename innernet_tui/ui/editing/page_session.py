"""Writing a page or a node. It names the version that it started from, so it never overwrites another's edit."""

from collections.abc import Callable
from functools import partial
from typing import Any

from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import InnernetError, Refused, StaleWrite
from innernet_tui.model.pages import ABSENT, TRUNK, Edit, Page, Ref, Saved
from innernet_tui.text.labels import short_hash
from innernet_tui.ui.editing.edit_session import EditSession
from innernet_tui.ui.editing.project_drafts import DraftSubject, EditedText, ProjectDrafts
from innernet_tui.ui.kit.dialogs.confirm import Confirm
from innernet_tui.ui.kit.screen import BaseScreen


class PageEditSession(EditSession[Saved]):
    def __init__(
        self,
        owner: BaseScreen[Any],
        project_drafts: ProjectDrafts,
        memory: Memory,
        branch: str | None,
        ref: Ref,
        done: Callable[[Saved | None], None],
    ) -> None:
        super().__init__(owner, project_drafts, DraftSubject(ref.kind, ref.name, branch), done)
        self._memory, self._ref = memory, ref
        self._branch = branch  # where it is saved. The draft stays with the branch that it was started on.

    @property
    @override
    def steps(self) -> tuple[str, ...]:
        return (
            self._memory.slug,
            self._branch or TRUNK,
            self._ref.name,
            "new" if self.edited.base == ABSENT else "edit",
        )

    @override
    def store(self, edited: EditedText) -> Saved:
        return self._memory.pages.save(
            [Edit(self._ref.name, edited.text, self._ref.kind, edited.base)], branch=self._branch
        )

    @override
    def saved(self, answer: Saved) -> None:
        super().saved(answer)
        where = f"{self._ref.name} on {self._branch or TRUNK}"
        self.app.notify(f"Saved {where}, as {short_hash(answer.commit)}." if answer.commit else "Nothing changed.")

    @override
    def refused(self, error: InnernetError) -> None:
        if isinstance(error, Refused) and self._branch:
            question = f"{error} Save your edit on trunk instead?"
            self.app.push_screen(Confirm("The branch is closed", question), self._save_on_trunk)
        elif not isinstance(error, StaleWrite):
            super().refused(error)
        elif current := error.pages[0].current:
            self._resolve(current)
        else:
            question = f"{self._ref.name} was removed or renamed while you were editing it. Save yours all the same?"
            self.app.push_screen(Confirm("The page is gone", question), self._save_anew)

    def _resolve(self, current: Page) -> None:
        from innernet_tui.ui.resolve.screen import ResolveScreen

        resolver = ResolveScreen(
            self._ref.name,
            "" if self.edited.base == ABSENT else self.edited.original,
            current.content,
            self.edited.text,
            kind=self._ref.kind,
            names=(self._branch or TRUNK, "yours"),
            draft=self.project_drafts.draft(self.subject, "resolve"),
        )
        self.app.push_screen(resolver, partial(self._save_over, current.content, current.version))
        self.app.notify(
            f"{self._ref.name} changed while you were editing it. Nothing is saved yet.", severity="warning"
        )

    def _save_on_trunk(self, yes: bool | None) -> None:
        self._branch = None if yes else self._branch
        self._save_over(self.edited.original, self.edited.base, self.edited.text if yes else None)

    def _save_anew(self, yes: bool | None) -> None:
        self._save_over("", ABSENT, self.edited.text if yes else None)

    def _save_over(self, original: str, base: str, text: str | None) -> None:
        if text is None:
            self.saving = False
            self.show()
        else:
            self.edited = EditedText(text, original, base)
            self.keep(text)
            self.save()
