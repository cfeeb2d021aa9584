"""The review's first line, and the list of its pages."""

from collections.abc import Callable, Hashable

from textual import events
from textual.app import ComposeResult
from textual.strip import Strip
from typing_extensions import override

from innernet_tui.text.plurals import count
from innernet_tui.ui.history.marks import label
from innernet_tui.ui.kit.cells import crop
from innernet_tui.ui.kit.dialogs.dialog import Dialog
from innernet_tui.ui.kit.frame.footer import Footer
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.painted import Painted
from innernet_tui.ui.kit.frame.styled_text import Piece, StyledText, ToneStyles, width_of
from innernet_tui.ui.kit.lists.filtered import FilteredList
from innernet_tui.ui.kit.lists.rows import Fetch, fixed
from innernet_tui.ui.review.changes import Changes, Entry, describe

_TAB_CELLS = 22


class ChangeBar(Painted):
    """The branch, as many pages as fit round the current one, and what is left to do."""

    GROUND = "panel"

    def __init__(self, branch: str, changes: Changes, pick: Callable[[Entry | None], None]) -> None:
        """`pick` gets the page that was clicked, or None for a click elsewhere."""
        super().__init__()
        self._branch, self._changes, self._pick = branch, changes, pick
        self._targets: list[tuple[range, Entry]] = []
        self.doing = ""  # work that takes long enough to be worth a word

    @override
    def paint(self, y: int, width: int, tones: ToneStyles) -> Strip:
        line: list[Piece] = [
            (f" {crop(self._branch, max(width // 5, 8))}", "accent bold"),
            (" → ", "muted"),
            ("trunk ", "primary bold"),
        ]
        right = [self._status(), (" ", "")]
        entries = self._changes.entries
        start, stop = self._window(width - width_of(line) - width_of(right) - 2)
        line.append((f" ‹{start} " if start else " ", "muted"))
        self._targets = []
        for entry in entries[start:stop]:
            left = width_of(line)
            line += self._tab(entry)
            self._targets.append((range(left, width_of(line)), entry))
        line.append((f" {len(entries) - stop}›" if stop < len(entries) else "", "muted"))
        return tones.strip(line, width, right)

    def on_click(self, event: events.Click) -> None:
        self._pick(next((entry for cells, entry in self._targets if event.x in cells), None))

    def _status(self) -> Piece:
        if self.doing:
            return self.doing, "warning"
        changes, conflicts = self._changes, self._changes.conflicts
        if not conflicts and any(entry.busy for entry in changes.entries):
            return "saving…", "muted"
        if changes.current in conflicts:
            return f"conflict {conflicts.index(changes.current) + 1} of {len(conflicts)}", "error bold"
        if conflicts:
            return f"{count(len(conflicts), 'conflict')} left", "error"
        return ("no conflicts", "success") if changes.entries else ("", "")

    def _tab(self, entry: Entry) -> StyledText:
        mark, tone = entry.mark
        name = crop(entry.change.name.rpartition("/")[2], _TAB_CELLS)
        if entry is not self._changes.current:
            return [(f" {mark} ", tone), (f"{name} ", "muted" if entry.seen else "")]
        return [(f" {mark} {name} ", "primary bold reverse")]

    def _window(self, room: int) -> tuple[int, int]:
        entries, at = self._changes.entries, self._changes.index
        if len(entries) * 4 <= room and sum(width_of(self._tab(entry)) for entry in entries) <= room:
            return 0, len(entries)
        start, stop = at, min(at + 1, len(entries))
        room -= 2 * len(f" {len(entries)}› ")  # the counts of the pages that do not fit, at both ends
        room -= sum(width_of(self._tab(entry)) for entry in entries[start:stop])
        while start or stop < len(entries):
            forward = stop < len(entries) and (not start or stop - at <= 2 * (at - start) + 1)
            room -= width_of(self._tab(entries[stop if forward else start - 1]))
            if room < 0:
                break
            start, stop = (start, stop + 1) if forward else (start - 1, stop)
        return start, stop


class _Entries(FilteredList[Entry]):
    NAME = "Changed pages"

    def __init__(self, entries: list[Entry]) -> None:
        super().__init__()
        self._entries = entries

    @override
    def fetcher(self) -> Fetch[Entry]:
        words = self.filter.casefold().split()

        def matches(entry: Entry) -> bool:
            text = f"{entry.mark[0]} {label(entry.change)} {entry.change.status}".casefold()
            return all(word in text for word in words)

        return fixed(list(filter(matches, self._entries)) if words else self._entries)

    @override
    def key_of(self, item: Entry) -> Hashable:
        return item.ref

    @override
    def draw(self, item: Entry) -> tuple[StyledText, StyledText]:
        mark, tone = item.mark
        name = (Name(label(item.change)), "muted" if item.seen else "")
        return [(f"{mark} ", f"{tone} bold"), name], [("settled" if item.gone else describe(item.change), "muted")]

    @override
    def action_open(self) -> None:
        if self.selected:
            self.screen.dismiss(self.selected)


class ChangeList(Dialog[Entry]):
    """Answers the page that was picked."""

    def __init__(self, changes: Changes) -> None:
        super().__init__("")
        self._list, self._at = _Entries(changes.entries), changes.index
        self._list.styles.height = len(changes.entries) + 2

    @override
    def compose(self) -> ComposeResult:
        yield self._list
        yield Footer()

    def on_mount(self) -> None:
        self._list.load()
        self._list.move_to(self._at)
        self.set_focus(self._list)

    def action_accept(self) -> None:
        self._list.action_open()
