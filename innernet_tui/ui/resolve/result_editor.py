"""Typing into a conflict's result: one region here, or the whole page in an outside editor."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from innernet_tui.errors import InnernetError, InvalidInput
from innernet_tui.ui.kit.external_editor import EditorFailed, edit_text
from innernet_tui.ui.kit.screen import BaseScreen
from innernet_tui.ui.resolve.conflict_panes import ConflictPanes

if TYPE_CHECKING:
    from innernet_tui.ui.resolve.region_area import RegionArea

_EDITED_HERE = 200_000  # characters; past this a text area takes seconds over each key
_WHILE_TYPING = ("keep", "go_outside", "discard")


class ResultEditor:
    """A part of a screen. While `area` is set, it stands in the result pane's place and takes what is typed."""

    def __init__(
        self, screen: BaseScreen[Any], panes: ConflictPanes, closed: Callable[[], None] = lambda: None
    ) -> None:
        self._screen, self._panes, self._closed = screen, panes, closed
        self.area: RegionArea | None = None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self.area or action in _WHILE_TYPING:
            return self.area is not None and action in _WHILE_TYPING
        case = self._panes.case
        return case is not None and (action != "edit" or case.resolver.can_edit)

    def keep_typed(self) -> None:
        """Call this after each change to the text, and as the screen closes: its last key's message may never come."""
        if self.area:
            self._panes.keep_draft(self.area.typed)

    async def action_edit(self) -> None:
        from innernet_tui.ui.resolve.region_area import RegionArea  # Textual's text area is slow to import

        case, result = self._panes.case, self._panes.result
        assert case is not None
        text = case.resolver.editable()
        if len(text) > _EDITED_HERE:
            self._screen.notify(
                "This passage is too long to edit here. E opens the page in $EDITOR.", severity="warning"
            )
            return
        self.area = area = RegionArea(case.resolver, text)
        applies_small_edit = case.resolver.small_edit is not None
        area.styles.height = None if applies_small_edit else result.styles.height
        await self._screen.mount(area, after=result)
        if applies_small_edit:
            self._panes.split.show_result_above(area)
        else:
            self._panes.split.arrange(area, with_result=False)
        area.move_cursor(area.start)

    def action_keep(self) -> None:
        text = self.area.typed if self.area else None
        self._panes.decide(lambda resolver: None if text is None else resolver.edit(text))
        self._close()

    def action_go_outside(self) -> None:
        self.action_keep()
        self.action_outside()

    def action_discard(self) -> None:
        """The edit is made and then undone, so that a slip of the finger loses nothing."""
        case, text = self._panes.case, self.area.typed if self.area else None
        if case and text is not None:
            case.resolver.edit(text)
            case.resolver.undo()
            self._screen.notify("Gave up the edit. U brings it back.")
        self._close()

    def action_outside(self) -> None:
        case = self._panes.case
        if case is None:
            return
        marked = case.resolver.marked().text
        try:
            case.keep(lending=True)
            case.unread = edit_text(self._screen.app, marked if case.unread is None else case.unread, case.draft)
            if case.unread != marked:
                case.resolver.rewrite(case.unread)
            case.unread = None
        except InnernetError as error:
            if isinstance(error, EditorFailed) and error.text is not None:
                case.unread = error.text
            again = " E opens your text again." if case.unread is not None else ""
            self._screen.notify(f"{error}{again}", severity="warning" if isinstance(error, InvalidInput) else "error")
        self._panes.keep_draft()
        self._panes.show_state()

    def _close(self) -> None:
        area, self.area, panes = self.area, None, self._panes
        panes.split.arrange(panes.result if panes.split.zoomed else panes.sides, with_result=True)
        panes.make_room()
        if area:
            area.display = False
            area.remove()
        panes.keep_draft()
        self._closed()
