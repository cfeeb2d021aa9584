"""Typing into a conflict's result: one region here, or the whole page in an outside editor."""

from typing import TypeVar

from typing_extensions import override

from innernet_tui.errors import InnernetError, InvalidInput
from innernet_tui.ui.kit.external_editor import EditorFailed, edit_text
from innernet_tui.ui.resolve.bench import Bench

T = TypeVar("T")

_EDITED_HERE = 200_000  # characters; past this a text area takes seconds over each key
_WHILE_TYPING = ("keep_typing", "typing_editor", "discard_typing")


class EditingBench(Bench[T]):
    def stopped_typing(self) -> None:
        """For a subclass: the region's editor has closed."""

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self.typing or action in _WHILE_TYPING:
            return bool(self.typing) and action in _WHILE_TYPING
        return super().check_action(action, parameters)

    async def action_edit(self) -> None:
        from innernet_tui.ui.resolve.area import RegionArea

        if not (case := self.case):
            return
        text = case.resolver.editable()
        if len(text) > _EDITED_HERE:
            self.notify("This region is too long to edit here. E opens the page in $EDITOR.", severity="warning")
            return
        self.typing = area = RegionArea(case.resolver, text)
        area.styles.height = self.result.styles.height
        await self.mount(area, after=self.result)
        self._arrange(area)
        area.move_cursor(area.start)

    def on_text_area_changed(self) -> None:
        self.keep_draft(self._typed())

    def on_unmount(self) -> None:
        """The app may be told to stop before the last key's message gets here."""
        if self.typing:
            self.on_text_area_changed()

    def action_keep_typing(self) -> None:
        text = self._typed()
        self.decide(lambda resolver: None if text is None else resolver.edit(text))
        self._stop_typing()

    def action_typing_editor(self) -> None:
        self.action_keep_typing()
        self.action_editor()

    def action_discard_typing(self) -> None:
        """It is made and undone, so that a slip of the finger loses nothing."""
        if self.case and (text := self._typed()) is not None:
            self.case.resolver.edit(text)
            self.case.resolver.undo()
            self.notify("Gave up the edit. U brings it back.")
        self._stop_typing()

    def _stop_typing(self) -> None:
        area, self.typing = self.typing, None
        self._arrange(self.result if self._split.zoomed else self.sides)
        self._make_room()
        if area:
            area.display = False
            area.remove()
        self.keep_draft()
        self.stopped_typing()

    def action_editor(self) -> None:
        if not (case := self.case):
            return
        marked = case.resolver.marked().text
        try:
            case.keep(lending=True)
            text = case.unread = edit_text(self.app, marked if case.unread is None else case.unread, case.draft)
            if text != marked:
                case.resolver.rewrite(text)
            case.unread = None
        except InnernetError as error:
            if isinstance(error, EditorFailed) and error.text is not None:
                case.unread = error.text
            again = " E opens your text again." if case.unread is not None else ""
            self.notify(f"{error}{again}", severity="warning" if isinstance(error, InvalidInput) else "error")
        self.decide(lambda _: None)

    def _typed(self) -> str | None:
        return self.typing.typed if self.typing else None
