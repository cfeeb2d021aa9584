"""A page's change as a list of differences, each of which can be read, commented on and dropped by itself."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from innernet_tui.text.markdown.headings import Heading
from innernet_tui.text.page_diff.matching import Match, Matching, Move
from innernet_tui.text.page_diff.units import Side, Unit

StepKind = Literal["same", "edited", "removed", "added", "moved_out", "moved_in"]


class Step(NamedTuple):
    """What became of a unit, or of the units of a match. `unit` is the first new one, unless the text has left."""

    kind: StepKind
    unit: Unit
    match: Match | None = None

    @property
    def move(self) -> Move | None:
        return self.match.move if self.match else None


class NewHeading(NamedTuple):
    """The text at `line` has not moved, but is under another heading."""

    was: Heading | None
    now: Heading | None
    line: int


@dataclass(eq=False)
class Difference:
    """The whole lines `old_lines` became `new_lines`. The blank lines on either side are among them.

    If all its steps are "same", only the form differs.
    """

    old: Side = field(repr=False)
    new: Side = field(repr=False)
    old_lines: range
    new_lines: range
    steps: list[Step]
    new_headings: list[NewHeading] = field(default_factory=list)

    @property
    def is_form(self) -> bool:
        return all(step.kind == "same" for step in self.steps)

    @property
    def is_whole(self) -> bool:
        """Whether it only removes and adds whole lines."""
        return bool(self.steps) and all(step.match is None for step in self.steps)

    @property
    def moves(self) -> list[Move]:
        return list(dict.fromkeys(step.move for step in self.steps if step.move))

    @property
    def line(self) -> int:
        """Where it starts in the new text, past any blank lines."""
        lines = self.new.lines
        return next((line for line in self.new_lines if lines[line].strip()), self.new_lines.stop)

    @property
    def end_line(self) -> int:
        """The line after its new text, before any blank lines."""
        lines = self.new.lines
        return next((line + 1 for line in reversed(self.new_lines) if lines[line].strip()), self.new_lines.stop)

    @property
    def texts(self) -> tuple[str, str]:
        return self.old.text_of(self.old_lines), self.new.text_of(self.new_lines)


def differences(old: Side, new: Side, matching: Matching) -> list[Difference]:
    found: list[Difference] = []
    unfinished: set[tuple[StepKind, Move]] = set()  # the moves of which more text is to come
    for part in _changed_parts(old, new, matching):
        if found and (unfinished or _are_one(found[-1], part)):
            whole = found[-1]
            whole.steps += part.steps
            whole.old_lines = range(whole.old_lines.start, part.old_lines.stop)
            whole.new_lines = range(whole.new_lines.start, part.new_lines.stop)
        else:
            found.append(part)
        for step in part.steps:
            if step.move and step.match is step.move.matches[-1]:
                unfinished.discard((step.kind, step.move))
            elif step.move:
                unfinished.add((step.kind, step.move))
    _note_new_headings(old, new, found)
    return found


def _note_new_headings(old: Side, new: Side, found: list[Difference]) -> None:
    """After a heading has come or gone, look at the first text that stays."""
    cause: Difference | None = None

    def look(old_line: int | None, new_line: int | None) -> None:
        if cause and old_line is not None and new_line is not None:
            was, now = old.heading_above(old_line), new.heading_above(new_line)
            if (was and was.title) != (now and now.title):
                cause.new_headings.append(NewHeading(was, now, new_line))

    for difference, following in pairwise([*found, None]):
        assert difference is not None
        for _, unit, match in difference.steps:
            if match and match.is_in_place:
                if not (match.is_reshaped and unit.kind == "heading"):
                    look(match.old[0].line, unit.line)
                cause = None
            elif cause or unit.kind == "heading":
                cause = difference
        if cause and not (following and following.new_lines.start <= difference.new_lines.stop):
            look(old.text_from(difference.old_lines.stop), new.text_from(difference.new_lines.stop))
            cause = None


def _are_one(above: Difference, below: Difference) -> bool:
    """Neighbouring lines that changed are one difference, and so are paragraphs that come or go in one place."""
    if (
        above.is_form
        or below.is_form
        or above.new_lines.stop < below.new_lines.start
        or above.steps[-1].move
        or below.moves
    ):
        return False
    has_no_gap = above.new_lines.stop == below.new_lines.start and above.old_lines.stop == below.old_lines.start
    return has_no_gap or (above.steps[-1].match is None and below.is_whole)


def _changed_parts(old: Side, new: Side, matching: Matching) -> Iterator[Difference]:
    """Cut the steps wherever both sides start a line, and leave out the parts that are written as they were."""
    for before, after in zip(old.stretches, new.stretches, strict=True):
        parts = list(_parts(before, after, matching))
        if not parts:  # only blank lines came or went
            old_lines, new_lines = (range(units[0].line, units[-1].line) for units in (before, after))
            parts = [Difference(old, new, old_lines, new_lines, [])]
        is_real = [False, *(not part.is_form for part in parts), False]
        for index, part in enumerate(parts):
            # Blank lines beside a real change belong to that change.
            texts = _written(part, with_gap_above=not is_real[index], with_gap_below=not is_real[index + 2])
            if is_real[index + 1] or texts[0] != texts[1]:
                yield part


def _parts(old: list[Unit], new: list[Unit], matching: Matching) -> Iterator[Difference]:
    """Of one stretch, whose units come with their two edges."""
    i = j = first_i = first_j = 1
    steps: list[Step] = []
    while i < len(old) - 1 or j < len(new) - 1:
        if not matching.stays(old[i]):
            match = matching.of.get(old[i])
            steps.append(Step("moved_out" if match else "removed", old[i], match))
            i += len(match.old) if match else 1
        elif not matching.stays(new[j]):
            match = matching.of.get(new[j])
            steps.append(Step("moved_in" if match else "added", new[j], match))
            j += len(match.new) if match else 1
        else:
            match = matching.of[new[j]]
            steps.append(Step("edited" if match.is_edited else "same", new[j], match))
            i, j = i + len(match.old), j + len(match.new)
        if old[i].starts_line and new[j].starts_line:
            old_lines = range(old[first_i - 1].next_line, old[i].line)
            new_lines = range(new[first_j - 1].next_line, new[j].line)
            yield Difference(old[0].side, new[0].side, old_lines, new_lines, steps)
            first_i, first_j, steps = i, j, []


def _written(part: Difference, *, with_gap_above: bool, with_gap_below: bool) -> list[str]:
    texts = []
    for written in part.texts:
        text = written if with_gap_above else written.lstrip("\n")
        texts.append(text if with_gap_below else text.rstrip("\n"))
    return texts
