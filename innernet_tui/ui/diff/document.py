"""Two or three versions of a page, side by side or stacked, with the unchanged stretches collapsed."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Literal

from typing_extensions import override

from innernet_tui.model.changes import Patch
from innernet_tui.model.pages import Kind
from innernet_tui.ui.diff.changed_lines import Side, Stretch, StretchDocument, stretches
from innernet_tui.ui.diff.collapsed import Collapsing, Unchanged
from innernet_tui.ui.diff.redline import RedlineStretch
from innernet_tui.ui.diff.unread_spots import spots_to_read
from innernet_tui.ui.kit.cells import cells, fit, safe
from innernet_tui.ui.kit.documents.document import Document, Path, Spot, Stack
from innernet_tui.ui.kit.documents.lines import Columns, Line, Row, styled
from innernet_tui.ui.kit.documents.query import Query
from innernet_tui.ui.kit.documents.source import Source
from innernet_tui.ui.kit.frame.names import shorten
from innernet_tui.ui.page_language import language_of

_LABEL_CELLS = 14
NO_FINAL_NEWLINE = " (no final newline)"

DiffLayout = Literal["columns", "stacked", "redline"]


class Versions:
    """Texts compared with the one at index `base`. None is a page that does not exist."""

    def __init__(
        self, kind: Kind, base: int, *versions: tuple[str, str | None, str], known: list[Stretch] | None = None
    ) -> None:
        """Each version is a name, a text and the role that colours it. A merge has the stretches `known` already."""
        self.base = base
        texts = [text or "" for _, text, _ in versions]
        if any(text.endswith("\n") for text in texts):
            texts = [text if text[-1:] in "\n" else text + NO_FINAL_NEWLINE for text in texts]
        self.sides = [
            Side(name, Source(text, language_of(kind)), role)
            for (name, _, role), text in zip(versions, texts, strict=True)
        ]
        self.stretches = stretches(self.sides, base) if known is None else known
        self.latest_text = next((text for _, text, _ in reversed(versions) if text is not None), "")
        # What a review adds: rows above the diff, rows under a side's line, and who wrote the side with a role.
        self.above: list[Document] = []
        self.below: dict[tuple[int, int], list[Document]] = {}
        self.credits: dict[str, str] = {}

    @property
    def is_edit(self) -> bool:
        """Whether it is one old and one new text, and not the sides of a conflict."""
        return self.sides[-1].role == "added"


class DiffDocument(Document):
    """Its children are an unchanged stretch, then each change followed by another unchanged stretch."""

    def __init__(
        self,
        versions: Versions,
        *,
        layout: DiffLayout = "stacked",
        collapsing: Collapsing | None = None,
        labels: bool = False,
    ) -> None:
        """With `labels`, stacked lines carry their side's name."""
        self._versions, self._layout, self._collapsing = versions, layout, collapsing or Collapsing()
        self._sides = _labelled(versions.sides) if layout == "stacked" and labels else versions.sides
        self._base = self._sides[versions.base]
        self._margin = [(" " * (cells(self._base.label) + 2), "")]
        self._changes: dict[int, StretchDocument] = {}
        self._between: dict[int, Document] = {}
        # The rows to put in each unchanged stretch, by the base's line that they go under.
        self._under_unchanged: dict[int, dict[int, list[Document]]] = {}
        for (side, line), documents in versions.below.items():
            found = self._unchanged_line(side, line)
            if found:
                self._under_unchanged.setdefault(found[0], {}).setdefault(found[1], []).extend(documents)
        credited = [side for side in self._sides if versions.credits.get(side.role)]
        if layout == "columns" or credited:
            self.titles = Columns(tuple(map(self._title, self._sides if layout == "columns" else credited)))

    @override
    def __len__(self) -> int:
        return 2 * len(self._versions.stretches) + 1

    @override
    def child(self, index: int) -> Document:
        return self._change(index // 2) if index % 2 else self._unchanged(index // 2)

    @override
    def expose(self, query: Query) -> bool:
        has_more = self._versions.above or self._versions.below
        return bool(has_more) or any(query.is_in(side.source.text) for side in self._sides)

    def spots_to_read(self) -> Iterator[Spot]:
        """All the changed text and what a review has put with it, from the top."""
        for index in range(len(self)):
            if index % 2:
                yield from spots_to_read(self, (index,))
            elif index // 2 in self._under_unchanged or (index == 0 and self._versions.above):
                stack = self._unchanged(index // 2)
                added = (part for part in range(len(stack)) if not isinstance(stack.child(part), Unchanged))
                yield from (spot for part in added for spot in spots_to_read(self, (index, part)))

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
            versions, stretch = self._versions, self._versions.stretches[index]
            self._changes[index] = (
                RedlineStretch(self._sides, stretch, versions.below)
                if self._layout == "redline"
                else StretchDocument(
                    self._sides, versions.base, stretch, stacked=self._layout == "stacked", below=versions.below
                )
            )
        return self._changes[index]

    def _unchanged_line(self, side: int, line: int) -> tuple[int, int] | None:
        """The unchanged stretch that has a side's line, and that line's number in the base. None if it is changed."""
        found = self._versions.stretches
        index = bisect_right(found, line, key=lambda stretch: stretch[side].stop)
        if index < len(found) and line in found[index][side]:
            return None
        return index, line + (found[index - 1][self._versions.base].stop - found[index - 1][side].stop if index else 0)

    def _unchanged(self, index: int) -> Document:
        """Rows that go under a line cut the stretch in two, so that the line stays in view as their context."""
        if index not in self._between:
            found, base, source = self._versions.stretches, self._versions.base, self._base.source
            first, last = index == 0, index == len(found)
            start = 0 if first else found[index - 1][base].stop
            stop = len(source.lines) if last else found[index][base].start
            parts = list(self._versions.above) if first else []
            for line, documents in sorted(self._under_unchanged.get(index, {}).items()):
                lines = range(start, line + 1)
                parts += [
                    Unchanged(source, lines, self._context, self._collapsing, first=first, last=False),
                    *documents,
                ]
                start, first = line + 1, False
            rest = Unchanged(source, range(start, stop), self._context, self._collapsing, first=first, last=last)
            self._between[index] = Stack([*parts, rest]) if parts else rest
        return self._between[index]

    def _context(self, number: int) -> Row:
        source = self._base.source
        line = Line(source.lines[number], (), "muted", self._margin, source.syntax_at(number), number)
        return line if self._layout != "columns" else Columns((line,) * len(self._sides))

    def _title(self, side: Side) -> Line:
        role = "strong" if side.role == "removed" else f"{side.role} strong"
        credit = self._versions.credits.get(side.role, "")
        if self._layout != "columns":  # the sides' lines carry their names, so here their colours are enough
            return styled((credit, side.role), role="block", fill=" ")
        return styled("  ", (side.name, role), (f"  {credit}", "muted"), role="block", fill=" ")


def _labelled(sides: Sequence[Side]) -> list[Side]:
    """Of a name such as `trunk = fork point`, the first stands for both."""
    names = [side.name.partition(" = ")[0] for side in sides]
    width = min(max(cells(safe(name)) for name in names), _LABEL_CELLS)
    return [
        side._replace(label=fit(shorten(name, width), width) + " ") for side, name in zip(sides, names, strict=True)
    ]


def patch_document(patch: Patch, collapsing: Collapsing | None = None) -> DiffDocument:
    """What a patch removed and added, one above the other."""
    before, after = (page.content if page else None for page in (patch.before, patch.after))
    return DiffDocument(
        Versions(patch.change.kind, 0, ("before", before, "removed"), ("after", after, "added")),
        collapsing=collapsing,
    )
