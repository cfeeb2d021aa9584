"""One block of the result as rows: its text by origin, the choices that are open, and a note on each region."""

from collections.abc import Sequence

from typing_extensions import override

from innernet_tui.text.changed_words import Range, changed_words, is_wholly_new
from innernet_tui.text.diff import differing_lines, split_lines
from innernet_tui.ui.kit.cells import crop
from innernet_tui.ui.kit.documents.document import Document, Lines
from innernet_tui.ui.kit.documents.lines import Line, Mark, Piece, styled
from innernet_tui.ui.resolve.alternatives import OPEN, Setting, alternatives, as_shown_above, own_words
from innernet_tui.ui.resolve.conflict import RegionChoice, ResultBlock, Sides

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
    """A block's text, then a note on each of its choices. `focus` is the row and offset of the current one.

    A choice that was made and `continues` in a later block has its note there.
    """

    def __init__(
        self,
        block: ResultBlock,
        current: int | None,
        setting: Setting,
        *,
        continues: bool = False,
        has_notes: bool = True,
    ) -> None:
        self.focus = (0, 0)
        self.choice: Document | None = None
        self._labels, self._setting = setting.labels, setting
        self._rows: list[Document | Line] = []
        self._text, self._marks, self._sign = "", list[Mark](), ""
        self._line_ended = False  # by a choice, so that the line feed which follows it is no blank line
        notes = []
        last_of = {part.choice_number: number for number, part in enumerate(block.parts)}
        current_choice = 0 if current is None else block.parts[current].choice_number
        is_of_choice = [bool(current_choice) and part.choice_number == current_choice for part in block.parts]
        has_other_stops = sum(part.state != "unchanged" for part in block.parts) > max(sum(is_of_choice), 1)
        for number, part in enumerate(block.parts):
            is_current = (number == current or is_of_choice[number]) and part.state != "unchanged"
            if part.undecided and not (fits_inline(part) and len(block.parts) > 1):
                self._write_choice(part, is_current, has_focus=number == current, is_whole=len(block.parts) == 1)
                continue
            self.focus = (len(self._rows), len(self._text)) if number == current else self.focus
            self._write(part, bracketed=is_current and has_other_stops)
            is_noted_later = part.choice_number and (
                last_of[part.choice_number] > number or (continues and part.choice)
            )
            if has_notes and not is_noted_later and (part.contested or part.choice or is_current):
                notes.append(self._note(part, is_current))
        self._end_line()
        lines = {index: row for index, row in enumerate(self._rows) if isinstance(row, Line)}
        for (index, line), syntax in zip(
            lines.items(), setting.syntaxes([line.text for line in lines.values()]), strict=True
        ):
            self._rows[index] = line._replace(syntax=syntax)
        self._rows += notes

    @override
    def __len__(self) -> int:
        return len(self._rows)

    @override
    def child(self, index: int) -> Document | Line:
        return self._rows[index]

    def _note(self, part: RegionChoice, is_current: bool) -> Line:
        words, role = verdict(part, self._labels)
        gone = " ".join(part.options.base[:400].split()) or "a blank line"
        emptied = part.options.base and not part.text and not part.undecided
        removed = [(" · removes ", "note"), (crop(gone, _REMOVED_CELLS), "muted struck")] if emptied else []
        tone = f"note {role}" if is_current or part.undecided else "note"
        return styled(
            (words, tone), *removed, (self._setting.place, "note"), gutter=[("  ▸ " if is_current else "  · ", role)]
        )

    def _write_choice(self, part: RegionChoice, is_current: bool, *, has_focus: bool, is_whole: bool) -> None:
        """The sides' pane shows whole lines, so a choice between less than that is worth showing again."""
        head, differing, tail = _narrowed(part)
        self._add(head, "")
        self._end_line()
        reason = (verdict(part, self._labels)[0], "note conflict" if is_current else "note")
        why = styled(reason, (self._setting.place, "note"), gutter=OPEN)
        # Nor does that pane say outright that a side has nothing here, or left it as it was.
        both_wrote = all(text.strip() and text != part.options.base for text in part.options[1:])
        if is_current and is_whole and both_wrote and self._setting.is_shown_above and part.typed is None:
            choice = Lines([why, as_shown_above(self._labels)])
        else:
            choice = Lines([why, *alternatives(differing, self._setting)])
        if has_focus:
            self.focus, self.choice = (len(self._rows), 0), choice
        self._rows.append(choice)
        self._line_ended = not any(text.endswith("\n") for text in differing.options[1:])
        self._add(tail, "")

    def _write(self, part: RegionChoice, bracketed: bool) -> None:
        base, trunk, branch = part.options
        if part.undecided:
            frame = "conflict selected" if bracketed else "conflict"
            self._add("⟦", frame, "!")
            for side, text, other, end in (("trunk", trunk, branch, " │ "), ("branch", branch, trunk, "⟧")):
                self._add(f"{getattr(self._labels, side)}: ", f"{side} note")
                self._add_spans([(text.rstrip(), side)], own_words(text, other, part.options))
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
            self._rows.append(_calmed(Line(self._text, self._marks, "", gutter)))
        self._text, self._marks, self._sign = "", [], ""


def _calmed(line: Line) -> Line:
    """A line that one side wrote anew is washed in that side's colour, with no mark on each word."""
    words = [(start, end) for start, end, role in line.marks if role.endswith("-word")]
    sides = {role.removesuffix("-word") for _, _, role in line.marks if role.endswith("-word")}
    if len(sides) != 1 or "⟦" in line.text or not is_wholly_new(line.text, words):
        return line
    return line._replace(marks=(), role=f"{sides.pop()}-line")


def _new_words(old: str, new: str) -> list[Range]:
    return changed_words(old, new)[1]


def _narrowed(part: RegionChoice) -> tuple[str, RegionChoice, str]:
    """Lines that both sides start or end with stand outside the choice."""
    if part.typed is not None:
        return "", part, ""
    head, trunk, branch, tail = differing_lines(part.options.trunk, part.options.branch)
    return head, part._replace(options=Sides(part.options.base, trunk, branch)), tail


def fits_inline(part: RegionChoice) -> bool:
    """Whether both sides are short enough to stand within their line."""
    return part.typed is None and all(len(text) <= _INLINE and "\n" not in text for text in part.options[1:])
