"""Two or three versions of a page, side by side or stacked, with the unchanged stretches folded."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from typing_extensions import override

from innernet_tui.model.changes import Patch
from innernet_tui.model.pages import Kind
from innernet_tui.ui.diff.changed_lines import Side, Stretch, StretchDocument, stretches
from innernet_tui.ui.diff.collapsed import Folding, Unchanged
from innernet_tui.ui.kit.cells import cells, fit, safe
from innernet_tui.ui.kit.documents.document import Document, Path, Spot
from innernet_tui.ui.kit.documents.lines import Columns, Line, Row, styled
from innernet_tui.ui.kit.documents.source import Source
from innernet_tui.ui.kit.frame.names import shorten
from innernet_tui.ui.page_language import language_of

_LABEL_CELLS = 14
_NO_FINAL_NEWLINE = " (no final newline)"


class Versions:
    """Texts compared with the one at index `base`. None is a page that does not exist."""

    def __init__(
        self, kind: Kind, base: int, *versions: tuple[str, str | None, str], known: list[Stretch] | None = None
    ) -> None:
        """Each version is a name, a text and the role that colours it. A merge has the stretches `known` already."""
        self.base = base
        texts = [text or "" for _, text, _ in versions]
        if any(text.endswith("\n") for text in texts):
            texts = [text if text[-1:] in "\n" else text + _NO_FINAL_NEWLINE for text in texts]
        self.sides = [
            Side(name, Source(text, language_of(kind)), role)
            for (name, _, role), text in zip(versions, texts, strict=True)
        ]
        self.stretches = stretches(self.sides, base) if known is None else known


class DiffDocument(Document):
    """Its children are an unchanged stretch, then each change followed by another unchanged stretch."""

    def __init__(
        self, versions: Versions, *, stacked: bool = True, folding: Folding | None = None, labels: bool = False
    ) -> None:
        """With `labels`, stacked lines carry their side's name."""
        self._versions, self._stacked, self._folding = versions, stacked, folding or Folding()
        self._sides = _labelled(versions.sides) if stacked and labels else versions.sides
        self._base = self._sides[versions.base]
        self._margin = [(" " * (cells(self._base.label) + 2), "")]
        self._changes: dict[int, StretchDocument] = {}
        self._between: dict[int, Unchanged] = {}
        if not stacked:
            self.titles = Columns(tuple(map(self._title, self._sides)))

    @override
    def __len__(self) -> int:
        return 2 * len(self._versions.stretches) + 1

    @override
    def child(self, index: int) -> Document:
        return self._change(index // 2) if index % 2 else self._unchanged(index // 2)

    @override
    def expose(self, pattern: re.Pattern[str]) -> bool:
        return any(pattern.search(side.source.text) for side in self._sides)

    @staticmethod
    def path_of_change(change: int) -> Path:
        return (2 * change + 1,)

    @staticmethod
    def change_of(path: Path) -> int | None:
        return path[0] // 2 if path[0] % 2 else None

    def spots(self, change: int) -> Iterator[Spot]:
        """A change's marked words."""
        return (spot._replace(path=(2 * change + 1, *spot.path)) for spot in self._change(change).spots())

    def change_at(self, side: int, line: int) -> int:
        """The change that holds a side's line, or else the nearest after it."""
        found = self._versions.stretches
        return min(bisect_right(found, line, key=lambda stretch: stretch[side].stop), len(found) - 1)

    def spot_of(self, side: int, line: int, offset: int) -> Spot:
        """Where a changed character of one side is shown."""
        change = self.change_at(side, line)
        spot = self._change(change).spot_of(side, line, offset)
        return spot._replace(path=(2 * change + 1, *spot.path))

    def _change(self, index: int) -> StretchDocument:
        if index not in self._changes:
            stretch = self._versions.stretches[index]
            self._changes[index] = StretchDocument(self._sides, self._versions.base, stretch, stacked=self._stacked)
        return self._changes[index]

    def _unchanged(self, index: int) -> Unchanged:
        if index not in self._between:
            found, base, source = self._versions.stretches, self._versions.base, self._base.source
            first, last = index == 0, index == len(found)
            start = 0 if first else found[index - 1][base].stop
            lines = range(start, len(source.lines) if last else found[index][base].start)
            self._between[index] = Unchanged(source, lines, self._context, self._folding, first=first, last=last)
        return self._between[index]

    def _context(self, number: int) -> Row:
        source = self._base.source
        line = Line(source.lines[number], (), "muted", self._margin, source.syntax_at(number), number)
        return line if self._stacked else Columns((line,) * len(self._sides))

    def _title(self, side: Side) -> Line:
        role = "strong" if side.role == "removed" else f"{side.role} strong"
        return styled("  ", (side.name, role), role="block", fill=" ")


def _labelled(sides: Sequence[Side]) -> list[Side]:
    """Of a name such as `trunk = fork point`, the first stands for both."""
    names = [side.name.partition(" = ")[0] for side in sides]
    width = min(max(cells(safe(name)) for name in names), _LABEL_CELLS)
    return [
        side._replace(label=fit(shorten(name, width), width) + " ") for side, name in zip(sides, names, strict=True)
    ]


def patch_document(patch: Patch, folding: Folding | None = None) -> DiffDocument:
    """What a patch removed and added, one above the other."""
    before, after = (page.content if page else None for page in (patch.before, patch.after))
    return DiffDocument(
        Versions(patch.change.kind, 0, ("before", before, "removed"), ("after", after, "added")), folding=folding
    )
