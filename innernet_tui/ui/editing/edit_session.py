"""One text on its way into the memory, and its editor. From the first key until it is saved, a draft holds it."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.connect.worktree import origin_of
from innernet_tui.errors import InnernetError, StoreError
from innernet_tui.model.handoffs import Handoff
from innernet_tui.ui import keys
from innernet_tui.ui.editing.project_drafts import DraftSubject, EditedText, Writer
from innernet_tui.ui.kit.dialogs.dialog import confirm
from innernet_tui.ui.kit.external_editor import EditorFailed, edit_text
from innernet_tui.ui.kit.frame.painted import Header, trail
from innernet_tui.ui.kit.screen import BaseScreen, Footer
from innernet_tui.ui.kit.text_area import PageArea
from innernet_tui.ui.kit.themes import STYLES

T = TypeVar("T")
_BULKY_TEXT, _BULKY_LINE = 400_000, 20_000  # characters, past which the editor here could not keep up with typing
_SLOW_TO_OPEN = 20_000


def _is_bulky(text: str) -> bool:
    return len(text) > _BULKY_TEXT or any(len(line) > _BULKY_LINE for line in text.split("\n"))


class EditSession(Generic[T]):
    """`done` gets what saving answered, or None if the text was put aside."""

    HINT = ""  # shown while there is no text

    def __init__(self, writer: Writer, subject: DraftSubject, done: Callable[[T | None], None]) -> None:
        self.owner, self.memory, self.project_drafts = writer
        self.app, self.subject, self._done = self.owner.base, subject, done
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


class EditorScreen(BaseScreen[None]):
    """The editor inside the app."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.WRITING]
    CSS_PATH = STYLES / "writing.tcss"
    BLANK = True  # the widgets fill the screen, so Textual need not paint a background

    def __init__(self, session: EditSession[Any], line: int) -> None:
        super().__init__()
        self._session, self._line = session, line
        self._header = Header(trail(*session.steps))
        self._area = PageArea(
            session.edited.text, "json" if session.subject.kind == "node" else "markdown", session.HINT
        )
        self._left = False

    @override
    def compose(self) -> ComposeResult:
        yield from (self._header, self._area, Footer())

    def on_mount(self) -> None:
        self._area.move_cursor((min(self._line, self._area.document.line_count - 1), 0))
        self.call_after_refresh(self._area.scroll_cursor_visible, center=True)
        self.set_focus(self._area)
        self._show_state()

    def catch_up(self) -> None:
        """Show the text as it is after the resolver or an outside editor. It is locked while it is being saved."""
        if self._area.exact_text != self._session.edited.text:
            self._area.exact_text = self._session.edited.text
        self._area.read_only = self._session.saving
        self._show_state()

    def leave(self) -> None:
        self._left = True
        self.dismiss()

    def _show_state(self) -> None:
        state = "● draft, not saved yet" if self._session.changed else ""
        place = f"   line {self._area.cursor_location[0] + 1:,} of {self._area.document.line_count:,}"
        self._header.show(trail(*self._session.steps), [(state, "warning"), (place, "muted")])

    def on_text_area_selection_changed(self) -> None:
        self._show_state()

    def on_text_area_changed(self) -> None:
        self._keep()

    def _keep(self) -> bool:
        if self._left or self._session.saving:
            return True
        kept = self._session.keep(self._area.exact_text)
        self._show_state()
        return kept

    def on_unmount(self) -> None:
        self._keep()

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._session.saving

    def action_save(self) -> None:
        self._keep()
        self._session.save()

    def action_outside(self) -> None:
        self._keep()
        self._session.go_outside()

    def action_close(self) -> None:
        if self._keep() or not self._session.changed:
            if self._session.changed:
                self.app.notify("Not saved. Your draft is kept.", severity="warning")
            self._session.close()
        elif failure := self.base.message:
            key = self.base.keymap.key_for("writing.discard")
            self.notify(f"{failure[0]} Closing would lose the text; {key} gives it up.", severity="error")

    def action_discard(self) -> None:
        confirm(self.app, "Discard", "Give up your changes? They cannot be brought back.", self._session.discard)


class HandoffEditSession(EditSession[Handoff]):
    HINT = "For whoever comes next: what is done, what is left, what to avoid."

    def __init__(self, writer: Writer, scope: str, done: Callable[[Handoff | None], None]) -> None:
        super().__init__(writer, DraftSubject("handoff", scope), done)

    @property
    @override
    def steps(self) -> tuple[str, ...]:
        return self.memory.slug, "new handoff", self.subject.name

    def begin(self, text: str = "") -> None:
        self.start(EditedText(text, text, ""))

    @override
    def store(self, edited: EditedText) -> Handoff:
        return self.memory.handoffs.write(edited.text, scope=self.subject.name, **origin_of())

    @override
    def saved(self, answer: Handoff) -> None:
        super().saved(answer)
        self.app.notify("Wrote the handoff.")
