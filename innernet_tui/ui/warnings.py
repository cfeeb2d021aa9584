"""What a merge would break: one warning's two places side by side, with keys to go there, fix it or dismiss it."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import InnernetError
from innernet_tui.model.links import PageWarning, TextPlace
from innernet_tui.model.pages import GUIDE, TRUNK, Page
from innernet_tui.text.labels import short_hash
from innernet_tui.ui import keys
from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt
from innernet_tui.ui.kit.documents.document import Lines, Spot
from innernet_tui.ui.kit.documents.lines import Line, Row, styled
from innernet_tui.ui.kit.documents.source import PageDocument
from innernet_tui.ui.kit.documents.view import DocumentView
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.painted import Header, trail
from innernet_tui.ui.kit.keys import BACK
from innernet_tui.ui.kit.preview.framed_view import FramedView
from innernet_tui.ui.kit.preview.screen import failure, remark
from innernet_tui.ui.kit.screen import BaseScreen, Footer
from innernet_tui.ui.page_language import language_of


class PageWithPlace(PageDocument):
    """A page's source, with what was found marked on its line."""

    def __init__(self, page: Page, place: TextPlace, hue: str) -> None:
        super().__init__(page.content, language_of(page.kind))
        self._place, self._hue = place, hue

    @override
    def child(self, index: int) -> Line:
        line, place = super().child(index), self._place
        if index != place.line - 1:
            return line
        mark = (place.column, place.column + len(place.found), f"{self._hue}-word strong")
        return line._replace(role=f"{self._hue}-line", marks=[mark])


class WarningsScreen(BaseScreen[None]):
    """With no `branch` it shows what `check` finds on trunk."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.WARNINGS, *BACK]
    AUTO_FOCUS = ""
    DEFAULT_CSS = """
    WarningsScreen > DocumentView { height: 3; }
    WarningsScreen > Horizontal { height: 1fr; }
    WarningsScreen > Horizontal > FramedView { width: 1fr; height: 1fr; }
    """

    def __init__(self, memory: Memory, branch: str | None, first: str | None = None) -> None:
        super().__init__()
        self._memory, self._branch = memory, branch
        self._first = first  # the id of the warning to show once the list has been read again
        self._header, self._message = Header(trail(memory.slug, branch or TRUNK, "warnings")), DocumentView()
        self._message.can_focus = False
        self._sides = (FramedView(), FramedView())
        self._warnings: tuple[PageWarning, ...] = ()
        self._index = 0
        self._dismissed: list[str] = []
        self._is_writing = False
        self.has_fixed = False

    @override
    def compose(self) -> ComposeResult:
        yield from (self._header, self._message, Horizontal(*self._sides), Footer())

    def on_mount(self) -> None:
        self._message.show(remark("checking…"))
        self.memory_changed()

    @override
    def memory_changed(self) -> None:
        read = partial(self._memory.links.warnings, branch=self._branch)
        self.calls.read(read, self._take, slot=self, slow=True, failed=lambda error: self._message.show(failure(error)))

    @property
    def _warning(self) -> PageWarning | None:
        return self._warnings[self._index] if self._warnings else None

    def _take(self, warnings: tuple[PageWarning, ...]) -> None:
        wanted = self._first or (self._warning and self._warning.id)
        ids = [warning.id for warning in warnings]
        index = ids.index(wanted) if wanted in ids else min(self._index, max(len(ids) - 1, 0))
        is_same = self._first is None and warnings[index : index + 1] == (self._warning,)
        self._warnings, self._index, self._first, self._is_writing = warnings, index, None, False
        self._show(places=not is_same)

    def _show(self, *, places: bool = True) -> None:
        warning = self._warning
        position = f"{self._index + 1} of {len(self._warnings)}" if warning else ""
        self._header.show(trail(self._memory.slug, self._branch or TRUNK, "warnings"), [(position, "bold")])
        self._message.show(Lines(_message(warning)) if warning else remark("No warnings are left."))
        shown = (warning.place, warning.cause) if warning else (None, None)
        for view, place, hue in zip(self._sides, shown, ("removed", "added"), strict=True) if places else ():
            view.display = place is not None
            if place:
                self._show_place(view, place, "modified" if hue == "added" and warning and warning.fix is None else hue)
        if places:
            self.set_focus(None)
        self.refresh_bindings()

    def _show_place(self, view: FramedView, place: TextPlace, hue: str) -> None:
        def show(page: Page) -> None:
            view.show(PageWithPlace(page, place, hue))
            view.reveal(Spot((place.line - 1,), 0, place.column))

        where = f"as of {short_hash(place.at)}" if place.at else f"on {place.branch}"
        view.caption(Name(place.page), f"line {place.line}, {where}")
        view.show(Lines([place.text]))
        read = partial(self._memory.pages.read, place.page, kind=place.kind, branch=place.branch, at=place.at)
        self.calls.read(read, show, slot=view, failed=lambda error: view.show(failure(error)))

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        warning = self._warning
        is_a_page = warning and not warning.page.startswith(GUIDE)
        applies = {
            "step": len(self._warnings) > 1 and self.focused is None,
            "go": warning and self.focused is None,
            "switch_side": warning and warning.cause,
            "fix": is_a_page and warning and warning.fix is not None,
            "edit": is_a_page and warning and warning.kind != "large_removal",
            "dismiss_warning": warning,
            "restore": self._dismissed,
        }
        return bool(applies.get(action, True))

    def action_step(self, by: int) -> None:
        self._index = (self._index + by) % len(self._warnings)
        self._show()

    def action_go(self, side: int = 0) -> None:
        """The page takes the whole width, to be read and searched."""
        for index, view in enumerate(self._sides):
            view.display = index == side
        self.set_focus(self._sides[side])
        self.refresh_bindings()

    def action_switch_side(self) -> None:
        self.action_go(0 if self.focused is self._sides[1] else 1)

    @override
    def action_back(self) -> None:
        if self.focused:
            self._show()
        else:
            self.dismiss(None)

    def action_fix(self) -> None:
        if (warning := self._warning) and not self._is_writing:
            self._write(partial(self._fix, warning), f"Fixed {warning.page}.")

    def _fix(self, warning: PageWarning, to: str | None = None) -> object:
        saved = self._memory.links.fix(warning.id, branch=self._branch, to=to)
        self.has_fixed = True
        return saved

    def action_edit(self) -> None:
        if warning := self._warning:
            label = {"dead_link": "Target", "stale_path": "Path"}.get(warning.kind, "Value")
            form = Prompt(
                f"Fix {warning.page} on {self._branch or TRUNK}",
                Field(label, warning.fix or warning.place.found),
                note=warning.place.text,
                write=partial(self._fix, warning),
                about=warning.id,
            )
            self.app.push_screen(form, lambda saved: self.memory_changed() if saved else None)

    def action_dismiss_warning(self) -> None:
        if (warning := self._warning) and not self._is_writing:
            self._dismissed.append(warning.id)
            self._write(partial(self._memory.links.dismiss, warning.id), "Dismissed for good.")

    def action_restore(self) -> None:
        self._first = self._dismissed.pop()
        self._write(partial(self._memory.links.dismiss, self._first, undo=True), "The warning is back.")

    def _write(self, work: Callable[[], object], said: str) -> None:
        """Until the list is read again, a second key would act on a warning that is no longer there."""

        def done(_: object) -> None:
            self.app.notify(said)
            self.memory_changed()

        def failed(error: InnernetError) -> None:
            self.calls.report(error)
            self.memory_changed()

        self._is_writing = True
        self.calls.write(work, done, failed=failed)


def _message(warning: PageWarning) -> list[Row]:
    fix = [("  Fix: ", "muted"), (warning.fix, "added strong")] if warning.fix is not None else []
    return [styled((f"{warning.kind.replace('_', ' ')}  ", "modified strong"), warning.message, *fix)]
