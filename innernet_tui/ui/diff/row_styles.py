"""How the rows of a page's diff look, in each layout."""

from collections.abc import Iterable
from typing import Literal

from innernet_tui.text.page_diff import PageDiff
from innernet_tui.text.page_diff.rows import Row as DiffRow
from innernet_tui.ui.kit.documents import syntax
from innernet_tui.ui.kit.documents.lines import Columns, Line, Mark, Row, Syntax
from innernet_tui.ui.kit.documents.source import Source
from innernet_tui.ui.page_language import language_of

DiffLayout = Literal["columns", "stacked", "redline"]

STEPPED_ROWS = 200  # past these, a long change is for scrolling rather than stepping
STRUCK = "removed-line removed struck"
_TONES = {"+": "added", "-": "removed", "~": "modified", " ": "muted"}


def marks_a_word(role: str) -> bool:
    return "-word" in role or "struck" in role


class RowStyler:
    def __init__(self, page: PageDiff, layout: DiffLayout) -> None:
        self._layout, self._new = layout, page.new
        language = language_of(page.patch.change.kind)
        self._sources = {side: Source(side.text, language) for side in (page.old, page.new)}

    def rows(self, row: DiffRow) -> list[Row]:
        """An edited row is a redline, or else its old text and its new."""
        if row.sign == "~" and self._layout != "redline":
            old, new = self._one_side(row, "-", without="added"), self._one_side(row, "+", without="removed")
            return [old, new] if self._layout == "stacked" else [Columns((old, new))]
        line = self._line(row)
        if self._layout != "columns" or row.sign not in "+-":
            return [line]
        return [Columns((line, Line()) if row.sign == "-" else (Line(), line))]

    def _line(self, row: DiffRow) -> Line:
        if row.sign in "+-":  # it came or went as a whole, so the gutter says it all
            return self._styled(row, row.sign, [(span.text, "") for span in row.spans], f"{_TONES[row.sign]}-line")
        pieces: list[tuple[str, str]] = []
        for index, (words, kind) in enumerate(row.spans):
            text = words
            if kind in ("added", "removed") and index and row.spans[index - 1].kind == "same" and text[:1] == " ":
                pieces.append((" ", ""))  # it only parts the words from the one before
                text = text[1:]
            if kind == "added" and pieces and pieces[-1][1] == STRUCK:
                # Where a terminal cannot strike text through, 14 and 30 would otherwise read as 1430.
                pieces.append(("→", "muted"))
            pieces.append(
                (text, {"removed": STRUCK, "added": "added-word", "note": "secondary note", "same": ""}[kind])
            )
        is_note = row.unit is None and row.sign != " "
        return self._styled(row, row.sign, pieces, "block" if is_note else "muted" if row.sign == " " else "")

    def _one_side(self, row: DiffRow, sign: str, *, without: str) -> Line:
        roles = {"removed": "removed-word", "added": "added-word", "note": "secondary note", "same": ""}
        pieces = [(text, roles[kind]) for text, kind in row.spans if kind != without]
        return self._styled(row, sign, pieces, f"{_TONES[sign]}-line")

    def _styled(self, row: DiffRow, sign: str, pieces: Iterable[tuple[str, str]], role: str) -> Line:
        texts: list[str] = []
        marks: list[Mark] = []
        size = 0
        for text, over in pieces:
            if over:
                marks.append((size, size + len(text), over))
            texts.append(text)
            size += len(text)
        gutter = [(f"{sign} ", f"{_TONES.get(sign, 'secondary')} strong")]
        number = row.unit.line if row.unit and row.unit.side is self._new else None
        return Line("".join(texts), marks, role, gutter, self._syntax(row), number)

    def _syntax(self, row: DiffRow) -> Syntax | None:
        if row.unit is None or row.unit.side not in self._sources:
            return None
        found = self._sources[row.unit.side].syntax_at(row.unit.line)
        # A table's cells are lined up by the widths in the page, which old words or a gap would upset.
        return syntax.markdown if isinstance(found, syntax.SourceTable) and row.sign == "~" else found
