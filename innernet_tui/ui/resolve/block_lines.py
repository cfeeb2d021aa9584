"""One block of the result as rows: its text by origin, the choices that are open, and a note on each region."""

from collections.abc import Callable, Iterator, Sequence

from typing_extensions import override

from innernet_tui.text.changed_words import Range, by_line, changed_words, overlap
from innernet_tui.text.diff import differing_lines, split_lines
from innernet_tui.ui.kit.cells import crop
from innernet_tui.ui.kit.documents.document import Document, Lines
from innernet_tui.ui.kit.documents.lazy_lines import lines_of
from innernet_tui.ui.kit.documents.lines import Line, Mark, Piece, Syntax, styled
from innernet_tui.ui.resolve.conflict import RegionChoice, ResultBlock, Sides

Syntaxes = Callable[[list[str]], list[Syntax]]  # of lines that stand where the block does

_INLINE = 100  # the most characters of a side that are shown within their line
_REMOVED_CELLS = 60


def verdict(part: RegionChoice, labels: Sides) -> Piece:
    """What became of a part, in a few words, and their role."""
    _, trunk, branch = labels
    if part.undecided:
        return part.why or "both changed this", "conflict"
    if part.choice is None and part.state == "proposed":
        return f"proposal: {part.why}", "added"
    if part.choice is None:
        if part.options.trunk == part.options.branch:
            return "both made this change", "note"
        side = trunk if part.options.branch == part.options.base else branch
        return f"only {side} changed this", "note"
    return {
        "both": f"took both, {trunk} first",
        "both_reversed": f"took both, {branch} first",
        "typed": "as you typed it",
    }.get(part.choice) or f"took {getattr(labels, part.choice)}", "modified"


class BlockLines(Document):
    """A block's text, then a note on each of its regions. `focus` is the row and offset of the current one."""

    def __init__(self, block: ResultBlock, current: int | None, labels: Sides, syntaxes: Syntaxes) -> None:
        self.focus = (0, 0)
        self.choice: Document | None = None
        self._labels, self._syntaxes = labels, syntaxes
        self._rows: list[Document | Line] = []
        self._text, self._marks, self._sign = "", list[Mark](), ""
        self._line_ended = False  # by a choice, so that the line feed which follows it is no blank line
        notes, stops = [], sum(part.state != "unchanged" for part in block.parts)
        for number, part in enumerate(block.parts):
            is_current = number == current and part.state != "unchanged"
            if part.undecided and not _fits_inline(part, block):
                head, differing, tail = _narrowed(part)
                self._add(head, "")
                self._end_line()
                choice = Lines(self._alternatives(differing, is_current))
                if is_current:
                    self.focus, self.choice = (len(self._rows), 0), choice
                self._rows.append(choice)
                self._line_ended = not any(text.endswith("\n") for text in differing.options[1:])
                self._add(tail, "")
                continue
            self.focus = (len(self._rows), len(self._text)) if is_current else self.focus
            self._write(part, bracketed=is_current and stops > 1)
            if part.contested or part.choice or is_current:
                words, role = verdict(part, labels)
                gone = " ".join(part.options.base[:400].split()) or "a blank line"
                emptied = part.options.base and not part.text and not part.undecided
                removed = [(" · removes ", "note"), (crop(gone, _REMOVED_CELLS), "muted struck")] if emptied else []
                tone = f"note {role}" if is_current or part.undecided else "note"
                notes.append(styled((words, tone), *removed, gutter=[("  ▸ " if is_current else "  · ", role)]))
        self._end_line()
        lines = {index: row for index, row in enumerate(self._rows) if isinstance(row, Line)}
        for (index, line), syntax in zip(lines.items(), syntaxes([line.text for line in lines.values()]), strict=True):
            self._rows[index] = line._replace(syntax=syntax)
        self._rows += notes

    @override
    def __len__(self) -> int:
        return len(self._rows)

    @override
    def child(self, index: int) -> Document | Line:
        return self._rows[index]

    def _write(self, part: RegionChoice, bracketed: bool) -> None:
        base, trunk, branch = part.options
        if part.undecided:
            frame = "conflict selected" if bracketed else "conflict"
            self._add("⟦", frame, "!")
            for side, text, other, end in (("trunk", trunk, branch, " │ "), ("branch", branch, trunk, "⟧")):
                self._add(f"{getattr(self._labels, side)}: ", f"{side} note")
                self._add_spans([(text.rstrip(), side)], _own_words(text, base, other))
                self._add("" if text.strip() else "nothing", "muted")
                self._add(end, frame if end == "⟧" else "conflict")
            self._add(" " * (trunk.endswith(" ") or branch.endswith(" ")), "")
            return
        self._add("⟦" * bracketed, "strong selected", "~")
        if part.state == "unchanged":
            self._add(base, "")
        elif part.choice in ("both", "both_reversed"):
            for span in part.spans:
                self._add_spans([span], _new_words(base, span.text))
        else:
            spans = [(part.text, "modified")] if part.choice == "typed" else part.spans
            self._add_spans(spans, _new_words(base, part.text))
        if bracketed and self._text:
            spaces = len(self._text) - len(self._text.rstrip())
            self._text = self._text.rstrip()
            self._marks = [(start, min(end, len(self._text)), role) for start, end, role in self._marks]
            self._add("⟧", "strong selected")
            self._add(" " * spaces, "")

    def _add_spans(self, spans: Sequence[tuple[str, str]], new: list[Range]) -> None:
        """A side's text is washed in its colour, and the words that the fork point lacks are marked."""
        start = at = 0
        for text, origin in spans:
            end, done = start + len(text), 0
            wash, sign = ("", "") if origin == "base" else (f"{origin}-line", "~")
            while at < len(new) and new[at][0] < end:
                low, high = max(new[at][0] - start, 0), min(new[at][1], end) - start
                self._add(text[done:low], wash, sign)
                self._add(text[low:high], wash and f"{origin}-word", sign)
                done = high
                if new[at][1] > end:
                    break
                at += 1
            self._add(text[done:], wash, sign)
            start = end

    def _add(self, text: str, role: str, sign: str = "") -> None:
        for piece in split_lines(text):
            words = piece.removesuffix("\n")
            if role:
                self._marks.append((len(self._text), len(self._text) + len(words), role))
            if sign and self._sign != "!" and (words.strip(", ") or not self._text):
                self._sign = sign
            self._text += words
            if words != piece:
                self._end_line(always=not self._line_ended)
                self._line_ended = False

    def _end_line(self, *, always: bool = False) -> None:
        if self._text or always:
            gutter = [(f"{self._sign or ' '} ", "conflict" if self._sign == "!" else "modified strong")]
            self._rows.append(Line(self._text, self._marks, "", gutter))
        self._text, self._marks, self._sign = "", [], ""

    def _alternatives(self, part: RegionChoice, is_current: bool) -> Iterator[Line]:
        base, trunk, branch = part.options
        versions = [(self._labels.trunk, trunk, "trunk", branch), (self._labels.branch, branch, "branch", trunk)]
        if part.typed is not None:
            versions.insert(0, ("what you typed", part.typed, "modified", base))
        why = verdict(part, self._labels)[0]
        yield styled((why, "note conflict" if is_current else "note"), gutter=[("! ", "conflict")])
        for label, text, role, other in versions:
            lacking = ("" if text else " has nothing here", "muted")
            yield styled((label, f"{role} strong"), lacking, gutter=[("  ", ""), ("╭ ", role)])
            lines = list(lines_of(text))
            rail = [("  ", ""), ("│ ", role)]
            words = by_line(lines, _own_words(text, base, other))
            for line, own, syntax in zip(lines, words, self._syntaxes(lines), strict=True):
                marks = [(start, end, f"{role}-word") for start, end in own]
                yield Line(line, marks, f"{role}-line", rail, syntax, rail=rail)


def _new_words(old: str, new: str) -> list[Range]:
    return changed_words(old, new)[1]


def _own_words(text: str, base: str, other: str) -> list[Range]:
    """What one side of a choice has that neither the fork point nor the other side does."""
    found = [_new_words(old, text) for old in (base, other) if old]
    return overlap(*found) if len(found) == 2 else found[0] if found else []


def _narrowed(part: RegionChoice) -> tuple[str, RegionChoice, str]:
    """Lines that both sides start or end with stand outside the choice."""
    if part.typed is not None:
        return "", part, ""
    head, trunk, branch, tail = differing_lines(part.options.trunk, part.options.branch)
    return head, part._replace(options=Sides(part.options.base, trunk, branch)), tail


def _fits_inline(part: RegionChoice, block: ResultBlock) -> bool:
    short = all(len(text) <= _INLINE and "\n" not in text for text in part.options[1:])
    return short and len(block.parts) > 1 and part.typed is None
