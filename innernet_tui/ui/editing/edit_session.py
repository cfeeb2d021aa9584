"""One text on its way into the memory. From the first key until it is saved, a draft holds it."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeVar

from innernet_tui.errors import InnernetError, StoreError
from innernet_tui.ui.editing.project_drafts import DraftSubject, EditedText, ProjectDrafts
from innernet_tui.ui.editing.screen import EditorScreen
from innernet_tui.ui.kit.external_editor import EditorFailed, edit_text
from innernet_tui.ui.kit.screen import BaseScreen

T = TypeVar("T")
_BULKY_TEXT, _BULKY_LINE = 400_000, 20_000  # characters, past which the editor here could not keep up with typing
_SLOW_TO_OPEN = 20_000


def _is_bulky(text: str) -> bool:
    return len(text) > _BULKY_TEXT or any(len(line) > _BULKY_LINE for line in text.split("\n"))


class EditSession(Generic[T]):
    """`done` gets what saving answered, or None if the text was put aside."""

    HINT = ""  # shown while there is no text

    def __init__(
        self,
        owner: BaseScreen[Any],
        project_drafts: ProjectDrafts,
        subject: DraftSubject,
        done: Callable[[T | None], None],
    ) -> None:
        self.owner, self.project_drafts, self.subject, self._done = owner, project_drafts, subject, done
        self.app = owner.base
        self.edited = EditedText("", "", "")
        self.saving = False
        self._screen: EditorScreen | None = None

    @property
    def steps(self) -> tuple[str, ...]:
        """For the header."""
        raise NotImplementedError

    def store(self, edited: EditedText) -> T:
        """Runs on a thread."""
        raise NotImplementedError

    @property
    def changed(self) -> bool:
        return self.edited.text != self.edited.original

    def start(self, fresh: EditedText, *, outside: bool = False, line: int = 0) -> None:
        """A draft that was left comes before `fresh`."""
        draft = self.project_drafts.find(self.subject)
        if draft and draft.text == fresh.original:  # the save landed as the app went away
            draft = None
        self.edited = draft or fresh
        if outside or _is_bulky(self.edited.text):
            self.go_outside()
        else:
            self.show(line)
            if draft:
                self.app.notify("This is your draft, which was not saved.", severity="warning")

    def show(self, line: int = 0) -> None:
        if self._screen is None:
            if len(self.edited.text) > _SLOW_TO_OPEN:
                self.app.announce_stall()
            self._screen = EditorScreen(self, line)
            self.app.push_screen(self._screen)
        else:
            self._screen.catch_up()

    def keep(self, text: str, *, always: bool = False) -> bool:
        self.edited = self.edited._replace(text=text)
        try:
            if self.changed or always:
                self.project_drafts.keep(self.subject, self.edited)
            else:
                self.project_drafts.discard(self.subject)
        except StoreError as error:
            self.owner.calls.report(error)
            return False
        return True

    def go_outside(self) -> None:
        """What is changed there is saved. A draft that is only looked at comes back here."""
        self.keep(given := self.edited.text, always=True)
        try:
            self.keep(edit_text(self.app, self.edited.text, self.project_drafts.draft(self.subject)))
        except InnernetError as error:
            rescued = error.text if isinstance(error, EditorFailed) else None
            self.keep(self.edited.text if rescued is None else rescued)
            self.app.notify(f"{error}{'' if rescued is None else ' It is kept as a draft.'}", severity="error")
            if self._screen:
                self._screen.catch_up()
            self._done(None)
        else:
            if self.changed and self.edited.text == given:
                self.show()
            elif self.changed:
                self.save()
            else:
                self.app.notify("Nothing changed.")
                self.close()

    def save(self) -> None:
        self.saving = True
        if self._screen:
            self._screen.catch_up()
        self.owner.calls.write(partial(self.store, self.edited), self.saved, failed=self.refused)

    def saved(self, answer: T) -> None:
        self.project_drafts.discard(self.subject)
        self.close(answer)

    def refused(self, error: InnernetError) -> None:
        """Back to the text, with the reason."""
        self.saving = False
        self.show()
        self.owner.calls.report(error)

    def discard(self) -> None:
        self.project_drafts.discard(self.subject)
        self.project_drafts.draft(self.subject, "resolve").discard()
        self.close()

    def close(self, answer: T | None = None) -> None:
        if screen := self._screen:
            self._screen = None
            screen.leave()
        self._done(answer)
