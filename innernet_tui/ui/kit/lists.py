"""A list of any length on the screen: its cursor and frame, and its filter."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, ClassVar, Generic, TypeVar, cast

from textual import events
from textual.binding import BindingType
from textual.geometry import Region
from textual.strip import Strip
from typing_extensions import override

from innernet_tui.errors import InnernetError
from innernet_tui.ui.kit import keys
from innernet_tui.ui.kit.cells import crop
from innernet_tui.ui.kit.frame.painted import Painted, between, edge
from innernet_tui.ui.kit.frame.styled_text import StyledText, ToneStyles, tone_styles, width_of
from innernet_tui.ui.kit.list_rows import Anchor, Fetch, Rows, SortKey, Stretch
from innernet_tui.ui.kit.screen import BaseScreen

T = TypeVar("T")

_WHEEL_ROWS = 3
_AHEAD = 20  # rows fetched beyond those in view, once the cursor moves over a network
_LONGEST = 400


class ListView(Painted, Generic[T], can_focus=True):
    """A subclass says how to `fetcher` its rows, `draw` one and tell it from the others by `key_of`.

    `changed` is called when the selection may be another. A list may share its edges with its neighbours.
    """

    BINDINGS: ClassVar[list[BindingType]] = [*keys.LIST]
    BLOCK = 100
    ROW_LINES = 1
    SORT_KEY: SortKey | None = None  # of a row's key, if the list is in that order
    EMPTY = "Nothing here."

    def __init__(self) -> None:
        super().__init__()
        self.rows: Rows[T] = Rows(self.key_of, self.BLOCK, self._arrived)
        self.cursor = 0
        self.problem = ""
        self.changed: Callable[[], None] = lambda: None
        self.opens_above = self.closes_below = True
        self.leads = True
        self._top = self._known_room = 0
        self._sought: tuple[Hashable, int] = (None, 0)

    def fetcher(self) -> Fetch[T]:
        raise NotImplementedError

    def key_of(self, item: T) -> Hashable:
        return item

    def draw(self, item: T) -> tuple[StyledText, StyledText]:
        """What stands at the row's left and at its right."""
        raise NotImplementedError

    def draw_below(self, item: T) -> StyledText:
        """The second line, if rows have two."""
        return ()

    def loaded(self) -> None:
        """The list has been fetched anew."""

    def heading(self, tone: str) -> StyledText:
        raise NotImplementedError

    def footnote(self) -> StyledText:
        """For the bottom of the frame, while the list has the focus."""
        return ()

    def action_open(self) -> None:
        """Enter, or a double click. By default the screen closes, and answers the selected row."""
        if self.selected is not None:
            self.screen.dismiss(self.selected)

    @property
    def owner(self) -> BaseScreen[Any]:
        return cast("BaseScreen[Any]", self.screen)

    @property
    def is_slow(self) -> bool:
        """Whether even a local memory may take longer over this list than a key can wait."""
        return False

    @property
    def selected(self) -> T | None:
        return self.rows.get(self.cursor)

    @property
    def room(self) -> int:
        return max(self.outer_size.height - 1 - self.closes_below, 0) // self.ROW_LINES

    def load(
        self, *, keep: bool = False, find: Hashable = None, near: int = 0, first: tuple[Sequence[T], int] | None = None
    ) -> None:
        """Fetch the list anew. The cursor goes to the top, stays on its row with `keep`, or goes to the key `find`.

        `first` is the start of the list and its length, if those are at hand.
        """
        fetch = self.fetcher()
        if keep and find is None:  # a reload goes on looking for what the load that it replaces was to find
            find, near = self._sought
        self._sought = (find, near)
        here = self._anchor() if keep else None
        anchor = here if find is None else Anchor(find, near)

        def show(answer: Stretch[T]) -> None:
            now, offset = self._anchor(), self.cursor - self._top  # the cursor may have moved in the meantime
            self.problem, self._sought = "", (None, 0)
            self.rows.reset(fetch, *answer)
            place = self.cursor if keep else 0
            if here and (found := self.rows.index_of(here.key)) is not None:
                place += found - here.place
            for key in (now.key if keep and now else None, find):
                if key is not None and (found := self.rows.index_of(key)) is not None:
                    place = found
            if self._top or not keep:  # a list that shows its first row goes on showing it
                self._top = place - offset if keep else 0
            self.refresh()
            self.loaded()
            self.move_to(place, ahead=0)

        if first and (not anchor or len(first[0]) == first[1] or anchor.key in map(self.key_of, first[0])):
            self.owner.calls.forget(self)
            show((*first, 0))
        else:
            self.owner.calls.read(
                lambda: self.rows.around(fetch, anchor, self.SORT_KEY),
                show,
                slot=self,
                failed=self.fail,
                slow=self.is_slow,
            )

    def clear(self) -> None:
        self.owner.calls.forget(self)
        self.rows.clear()
        self._sought = (None, 0)
        self.cursor = self._top = 0
        self.refresh()

    def _anchor(self) -> Anchor | None:
        item = self.selected
        return None if item is None else Anchor(self.key_of(item), self.cursor, self.rows.total)

    def fail(self, error: InnernetError) -> None:
        self.clear()
        self.problem = str(error)
        self.changed()

    def _arrived(self) -> None:
        self.refresh()
        self.changed()

    def move_to(self, index: int, *, ahead: int = _AHEAD) -> None:
        before, top = self.cursor, self._top
        self.cursor = max(min(index, self.rows.total - 1), 0)
        self._reveal(ahead if self.owner.base.connection.fetches_ahead else 0)
        width, lines = self.outer_size.width, self.ROW_LINES
        if top != self._top:
            self.shift(range(1, 1 + self.room * lines), (top - self._top) * lines)
        rows = (row - self._top for row in (before, self.cursor) if 0 <= row - self._top < self.room)
        self.refresh(Region(0, 0, width, 1), *(Region(0, 1 + row * lines, width, lines) for row in rows))
        self.changed()

    def _scroll(self) -> None:
        """Keep the cursor in view, with a little of what lies beyond it."""
        room = max(self.room, 1)
        if room != self._known_room and self.cursor < room:
            self._top = 0
        self._known_room = room
        margin = min(2, (room - 1) // 2)
        top = min(max(self._top, self.cursor + margin - room + 1), self.cursor - margin)
        self._top = max(min(top, self.rows.total - room), 0)

    def _reveal(self, ahead: int = 0) -> None:
        self._scroll()
        stop = self._top + max(self.room, 1) + ahead
        self.rows.need(self.owner.calls, self._top - ahead, stop, self.fail, slow=self.is_slow)

    def action_move(self, rows: int) -> None:
        self.move_to(self.cursor + rows)

    def action_page(self, pages: float) -> None:
        self.action_move(int(pages * self.room) or (1 if pages > 0 else -1))

    def action_jump(self, end: bool) -> None:
        self.move_to(self.rows.total if end else 0)

    def on_resize(self) -> None:
        self._reveal()

    def on_click(self, event: events.Click) -> None:
        if event.chain > 1:
            self.app.call_later(self.run_action, "open")
        elif 0 <= (row := (event.y - 1) // self.ROW_LINES) < min(self.room, self.rows.total - self._top):
            self.move_to(self._top + row)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(_WHEEL_ROWS)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-_WHEEL_ROWS)

    @override
    def render_lines(self, crop: Region) -> list[Strip]:
        self._scroll()  # a new size is painted before its event arrives
        return super().render_lines(crop)

    @override
    def paint(self, y: int, width: int, tones: ToneStyles) -> Strip:
        focused = self.screen.focused is self
        tone = "primary" if focused else "frame"
        if width < 6:
            return tones.strip((), width)
        if y == 0:
            heading = self.heading("primary bold" if focused else "muted")
            return edge(tones, tone, "╭╮" if self.opens_above else "├┤", width, heading, [(self.position(), "muted")])
        if y == self.outer_size.height - 1 and self.closes_below:
            return edge(tones, tone, "╰╯", width, self.footnote() if focused else ())
        row, below = divmod(y - 1, self.ROW_LINES)
        return between(tones, tone, "││", self._row(self._top + row, bool(below), width - 2, focused))

    def _row(self, index: int, below: bool, width: int, focused: bool) -> Strip:
        item = self.rows.get(index)
        chosen = index == self.cursor and self.leads and index < self.rows.total
        tones = tone_styles(self.app, "background" if not chosen else "selection" if focused else "panel")
        left: StyledText = ()
        right: StyledText = ()
        if below:
            left = () if item is None else self.draw_below(item)
        elif item is not None:
            left, right = self.draw(item)
        elif index < self.rows.total:
            left = [("…", "muted")]
        elif index == 0:
            left = [(self._why_empty(), "muted italic")]
        mark = ("▎" if chosen else " ", "primary")
        return tones.strip([mark, *left], width, [(" ", ""), *right, (" ", "")] if right else [(" ", "")])

    def _why_empty(self) -> str:
        if self.problem:  # the right side says it whole, if there is room for one
            return self.problem if self.outer_size.width == self.app.size.width else "Cannot be listed."
        return self.empty_note() if self.rows.loaded else "loading…"

    def tag(self, name: str) -> str:
        """A name that stands beside a row's own words, and must leave them room."""
        return crop(name, self.outer_size.width * 3 // 10)

    def position(self) -> str:
        """Of a list that does not show whole."""
        if self.rows.total <= self.room:
            return ""
        return f"{self.cursor + 1:,}/{self.tally()}" if self.leads else self.tally()

    def tally(self) -> str:
        return f"{self.rows.total:,}"

    def empty_note(self) -> str:
        return self.EMPTY


class FilteredList(ListView[T]):
    """A list that narrows as one types into its heading.

    `fetcher` must take `filter` into account. While `typing`, letters go to the filter and arrows still move.
    """

    BINDINGS: ClassVar[list[BindingType]] = [*keys.FILTER]
    NAME = ""

    def __init__(self, *, is_query: bool = False) -> None:
        """In a list that `is_query` one is always typing, and enter and escape are the screen's."""
        super().__init__()
        self.filter = ""
        self.typing = self.is_query = is_query

    def place_of(self, item: T) -> int:
        """About where the row stands when nothing is filtered out."""
        return 0

    def label(self, tone: str) -> StyledText:
        return [(self.NAME, tone)]

    @override
    def heading(self, tone: str) -> StyledText:
        if not self.filter and not self.typing:
            return self.label(tone)
        # The end of the filter is where one types, so the label gives way to it.
        room = max(self.outer_size.width - len(self.position()) - 10, 4)
        label = self.label(tone)
        if width_of([*label, (self.filter, "")]) >= room:
            label = label[:1]
        shown = self.filter
        while len(shown) > 1 and width_of([*label, (shown, "")]) > room:
            shown = shown[1:]
        slash = "/" if label[-1][0].endswith(" ") else " /"
        return [*label, (slash, "muted"), (shown, "warning bold"), (" " * self.typing, "reverse")]

    @override
    def empty_note(self) -> str:
        return "Nothing matches." if self.filter else self.EMPTY

    def set_filter(self, text: str) -> None:
        self.filter = text[:_LONGEST]
        self.refresh()
        self.load()

    @override
    def check_consume_key(self, key: str, character: str | None) -> bool:
        return self.typing and (key == "backspace" or bool(character and character.isprintable()))

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "erase":
            return self.typing
        if action in ("keep_filter", "clear_filter"):
            return not self.is_query and (self.typing or (action == "clear_filter" and bool(self.filter)))
        return not self.typing or action in ("move", "page", "jump")

    def on_key(self, event: events.Key) -> None:
        if self.typing and event.is_printable and event.character:
            self.set_filter(self.filter + event.character)

    def on_paste(self, event: events.Paste) -> None:
        if self.typing:
            self.set_filter(self.filter + " ".join(event.text[:_LONGEST].split()))

    def on_blur(self) -> None:
        if self.screen.focused is not self:
            self.action_keep_filter()

    def action_filter(self) -> None:
        self.typing = True
        self.refresh()

    def action_erase(self, unit: str) -> None:
        words = self.filter.rstrip().rpartition(" ")
        self.set_filter({"letter": self.filter[:-1], "word": words[0] + words[1], "all": ""}[unit])

    def action_keep_filter(self) -> None:
        self.typing = self.is_query
        self.refresh()

    def action_clear_filter(self) -> None:
        """The cursor stays on its row, now among all the others."""
        item = self.selected
        was, self.filter = self.filter, ""
        self.action_keep_filter()
        if was:
            self.load(find=None if item is None else self.key_of(item), near=0 if item is None else self.place_of(item))
