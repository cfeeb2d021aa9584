"""The two panes of a review: the sides, and under them a conflict's result."""

from collections.abc import Callable, Iterator
from itertools import dropwhile, islice

from textual.strip import Strip
from typing_extensions import override

from innernet_tui.text.plurals import count
from innernet_tui.ui.diff.collapsed import Folding
from innernet_tui.ui.diff.document import DiffDocument, Versions
from innernet_tui.ui.kit.documents.document import Document, Path, Spot, walk
from innernet_tui.ui.kit.documents.paint import height_of
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.painted import edge
from innernet_tui.ui.kit.frame.styled_text import Piece, StyledText, ToneStyles
from innernet_tui.ui.resolve.block_lines import verdict
from innernet_tui.ui.resolve.case import Case
from innernet_tui.ui.resolve.pane import Pane
from innernet_tui.ui.resolve.result import ResultDocument
from innernet_tui.ui.resolve.sides import current_spot

COLUMNS_FROM = 100  # cells; a narrower terminal stacks the sides
_MARGINS = 4  # cells: the frame, the marker and the scroll bar


class SidesPane(Pane):
    """Shows `Versions`, and steps through their changes. `change` is the current one."""

    def __init__(self, folding: Folding, picked: Callable[[int], None]) -> None:
        """`picked` hears of a change that was clicked, or scrolled to when the current one left the view."""
        super().__init__(classes="sides")
        self._picked = picked
        self.versions: Versions | None = None
        self.change = 0
        self._folding = folding
        self._stacked: bool | None = None  # None follows the width
        self._laid_stacked = False
        self._whole = False
        self._diff: DiffDocument | None = None
        self._word = 0

    @property
    def stacked(self) -> bool:
        return self.app.size.width < COLUMNS_FROM if self._stacked is None else self._stacked

    @property
    def changes(self) -> int:
        return len(self.versions.stretches) if self.versions else 0

    @override
    def paint(self, y: int, width: int, tones: ToneStyles) -> Strip:
        if y == 1 and self.outer_size.height == 2 and width >= 6:
            return edge(
                tones, "frame", "╰╯", width, [("tab", "primary bold"), (" shows the sides", "muted")], self.subtitle
            )
        return super().paint(y, width, tones)

    def show_note(self, document: Document) -> None:
        self.versions = self._diff = None
        self.show(document)

    def show_versions(self, versions: Versions, *, whole: bool = False, change: int = 0, keep: bool = False) -> None:
        """A `whole` page, added or removed, has nothing to stand beside and takes the full width."""
        self.versions, self._whole, self._laid_stacked = versions, whole, self.stacked
        folding = self._folding if versions.stretches else Folding(folded=False)  # only its name changed
        self._diff = DiffDocument(versions, stacked=whole or self.stacked, folding=folding, labels=not whole)
        self.show(self._diff, keep_place=keep)
        self.go_to_change(min(change, self.changes - 1) if change >= 0 else self.changes - 1, reveal=not keep)

    def switch_layout(self) -> None:
        self._stacked = not self.stacked

    def lay_out_again(self) -> bool:
        """True if the layout that is due is not the one shown."""
        if self.versions is None or self._laid_stacked == self.stacked:
            return False
        self.show_versions(self.versions, whole=self._whole, change=self.change)
        return True

    def go_to_change(self, change: int, *, reveal: bool = True) -> None:
        self.change, self._word = max(change, 0), 0
        if self._diff and self.changes:
            self.mark(None if self._whole else self._diff.path_of_change(self.change))
            if reveal:
                self.reveal(next(self._diff.spots(self.change)))

    def step(self, by: int) -> bool:
        """Go to the next changed word that is out of view, or else the next change; False past the page's last."""
        if not self._diff or not self.changes:
            return False
        for self._word, spot in dropwhile(lambda word: self.shows(word[1]), self._words_beyond(self._diff, by)):  # noqa: B020
            self.reveal(spot)
            return True
        if not 0 <= self.change + by < self.changes:
            return False
        self.go_to_change(self.change + by)
        return True

    @override
    def clicked(self, path: Path) -> None:
        if self._diff and (change := self._diff.change_of(path)) is not None:
            self._picked(change)

    @override
    def scrolled(self, paths: list[Path]) -> None:
        if self._diff:
            shown = [change for change in map(self._diff.change_of, paths) if change is not None]
            if shown and self.change not in shown:
                self._picked(shown[0] if shown[0] > self.change else shown[-1])

    def follow(self, case: Case) -> None:
        """Show the resolver's current region."""
        if self._diff and (spot := current_spot(case.resolver, case.versions, self._diff)):
            self.go_to_change(self._diff.change_of(spot.path) or 0, reveal=False)
            self.reveal(spot)

    def _words_beyond(self, diff: DiffDocument, by: int) -> Iterator[tuple[int, Spot]]:
        words = list(enumerate(diff.spots(self.change)))
        return iter(words[self._word + 1 :]) if by > 0 else reversed(words[: self._word])


class ResultPane(Pane):
    def __init__(self, folding: Folding, picked: Callable[[int], None]) -> None:
        """`picked` hears of a block that was clicked."""
        super().__init__(classes="result")
        self._folding, self._picked = folding, picked

    @override
    def clicked(self, path: Path) -> None:
        self._picked(path[0])

    def choice_rows(self) -> int:
        """How tall the current region's open choice is, as far as the screen could show it."""
        choice = self.document.choice() if isinstance(self.document, ResultDocument) else None
        width, height = self.app.size
        rows = islice(walk(choice), height) if choice else ()
        return sum(height_of(row, width - _MARGINS) for _, row in rows)

    def show_case(self, case: Case, *, keep: bool) -> None:
        document = ResultDocument(case.resolver, case.source, self._folding)
        self.show(document, keep_place=keep)
        if case.resolver.part:
            self.mark((case.resolver.at.block,))
            self.reveal(document.focus())
        labels = case.conflict.labels
        legend = [
            (Name(labels.trunk), "primary italic underline"),
            (" · ", "muted"),
            (Name(labels.branch), "accent bold underline"),
        ]
        self.set_titles([("result", "bold"), (" · ", "muted"), _state(case)], [*_progress(case), *legend])


def _state(case: Case) -> Piece:
    resolver = case.resolver
    if left := len(resolver.undecided):
        return f"{count(left, 'region')} to decide", "error bold"
    if any(block.touched for block in resolver.blocks):
        return "ready to accept", "success bold"
    if resolver.part and resolver.part.state == "proposed":
        return verdict(resolver.part, case.conflict.labels)[0], "success"
    if resolver.contested:
        return "proposal ready", "success"
    return "proposal: the edits are in different places", "success"


def _progress(case: Case) -> StyledText:
    places = case.resolver.places()
    if len(places) < 2 or case.resolver.at not in places:
        return []
    place = f" region {places.index(case.resolver.at) + 1:,} of {len(places):,} "
    return [("[", "primary bold"), (place, "muted"), ("]", "primary bold"), (" · ", "muted")]
