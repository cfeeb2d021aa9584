"""The trail of handoffs, with a tab for each scope."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.model.handoffs import DEFAULT_SCOPE, Handoff
from innernet_tui.model.overview import Overview
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.names import clean_name
from innernet_tui.ui import keys
from innernet_tui.ui.home.pane import HomePane
from innernet_tui.ui.home.summaries import handoff_preview, invitation
from innernet_tui.ui.kit.frame.labels import age, first_line
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.list_rows import Fetch
from innernet_tui.ui.kit.preview.screen import Preview
from innernet_tui.ui.viewpoint import Point

if TYPE_CHECKING:
    from innernet_tui.ui.editing.edit_session import HandoffEditSession


class HandoffsPane(HomePane[Handoff]):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.HANDOFFS]
    NAME = "Handoffs"
    EMPTY = "None yet."
    NEWEST_FIRST = True
    BLOCK = 50

    @override
    def tabs(self) -> Sequence[str]:
        scopes = self.home.overview.scopes if self.home.overview else ()
        return ("", *(scope.name for scope in scopes if len(scopes) > 1))

    @override
    def fetcher(self) -> Fetch[Handoff]:
        trail = partial(self.memory.handoffs.trail, scope=self.tab or None, contains=self.filter)
        return lambda skip, limit: ((found := trail(skip=skip, limit=limit)).handoffs, found.total)

    @override
    def first_rows(self, overview: Overview) -> tuple[Sequence[Handoff], int]:
        return overview.trail.handoffs, overview.trail.total

    @override
    def key_of(self, item: Handoff) -> Hashable:
        return item.number

    @override
    def copyable(self, item: Handoff) -> str:
        return item.content

    @override
    def place_of(self, item: Handoff) -> int:
        return self.length - item.number

    @override
    def draw(self, item: Handoff) -> tuple[StyledText, StyledText]:
        scope = "" if self.tab or item.scope == DEFAULT_SCOPE else f"{self.tag(item.scope)} "
        words = first_line(item.content).replace("`", "").replace("**", "")
        return [("⚑ ", "warning"), (scope, "accent"), (words, "")], [(age(item.created_at), "muted")]

    @override
    def preview(self, item: Handoff) -> Preview:
        return handoff_preview(self.home, item)

    @override
    def preview_of_nothing(self) -> Preview:
        if self.filter:
            return super().preview_of_nothing()
        return invitation(self.home, "No handoff yet", "Note where you left off", "home.handoff")

    @override
    def applies(self, action: str, item: Handoff | None) -> bool:
        return action == "create" or (item is not None and (action != "open" or item.behind > 0))

    @override
    def action_open(self) -> None:
        if item := self.selected:
            self.open_changes(Point(TRUNK, TRUNK), Point(item.head, f"handoff {item.number}"))

    def action_continue(self) -> None:
        if item := self.selected:
            self.writing(item.scope).begin(item.content)

    def write(self) -> None:
        self.writing(self.tab or DEFAULT_SCOPE).begin()

    def action_create(self) -> None:
        from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt

        note = "A scope is a trail of its own: for a team, a task or an agent."
        form = Prompt("New handoff", Field("Scope"), note=note, write=partial(clean_name, what="scope"))
        self.app.push_screen(form, lambda scope: self.writing(scope).begin() if scope else None)

    def writing(self, scope: str) -> "HandoffEditSession":
        from innernet_tui.ui.editing.edit_session import HandoffEditSession

        def written(handoff: Handoff | None) -> None:
            self.home.look_for_drafts()
            if handoff:
                self.home.reload(lambda: self.select(handoff.number))

        return HandoffEditSession(self.home.writer, scope, written)
