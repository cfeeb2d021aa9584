"""An open choice as rows: the two sides' texts, or the small edits that a rewrite lacks."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from innernet_tui.text.changed_words import (
    Range,
    by_line,
    changed_words,
    is_wholly_new,
    overlap,
    pair_lines,
    replacements,
)
from innernet_tui.text.diff import gathered, hunks
from innernet_tui.text.lines import may_have_fence
from innernet_tui.text.markdown.line_shapes import wraps
from innernet_tui.text.merge.regions import OTHER
from innernet_tui.text.merge.rewrites import Rewrite, SmallEdit, are_alike
from innernet_tui.text.plurals import count
from innernet_tui.ui.kit.documents import syntax
from innernet_tui.ui.kit.documents.lazy_lines import lines_of
from innernet_tui.ui.kit.documents.lines import Columns, Line, Piece, Row, Syntax, styled
from innernet_tui.ui.resolve.conflict import RegionChoice, Sides

Syntaxes = Callable[[list[str]], list[Syntax]]  # of lines that stand where the block does

OPEN: list[Piece] = [("! ", "conflict")]
_INDENT: list[Piece] = [("  ", "")]
_RAIL_CELLS = 4
_FULL_LINE = 50  # characters; a shorter line was ended on purpose
_WORD = re.compile(r"\S+\s*|\s+")
_CONTEXT_WORDS = 4
_LONGEST_ABRIDGED = 200_000  # characters


class PaneSize(NamedTuple):
    """The most that a pane can show at once."""

    cells: int = 120
    rows: int = 40

    def rows_for(self, text: str) -> int:
        """About how many rows a text takes."""
        return sum(len(line) // max(self.cells - _RAIL_CELLS, 1) + 1 for line in lines_of(text))

    def fits(self, texts: Sequence[str]) -> bool:
        """Whether the texts can stand one under another, each with a title, below a line that says what clashes."""
        return sum(self.rows_for(text) + 1 for text in texts) < self.rows


class Setting(NamedTuple):
    """Where a block is drawn.

    `credits` say who wrote each side. `is_shown_above` says that the sides' pane has the block's lines in view, and
    `place` which of its choice's places the block is, if there are several.
    """

    labels: Sides
    syntaxes: Syntaxes
    room: PaneSize = PaneSize()
    credits: Mapping[str, str] = {}
    is_shown_above: bool = False
    may_abridge: bool = False
    place: str = ""


def own_words(text: str, other: str, sides: Sides) -> list[Range]:
    """What one side of a choice has that neither the other side nor the fork point does.

    Sides that are more like each other than like the fork point are compared with each other alone.
    """
    compared = [other] if are_alike(*sides) else [sides.base, other]
    found = [changed_words(old, text)[1] for old in compared if old]
    return overlap(*found) if len(found) == 2 else found[0] if found else []


def alternatives(part: RegionChoice, setting: Setting) -> Iterator[Row]:
    """One side under the other. Sides that do not fit so are abridged, and failing that stand side by side."""
    pair = [_unwrapped(text, setting.syntaxes) for text in part.options[1:]]
    if setting.may_abridge and not setting.room.fits(pair):
        pair = abridged(pair, 0)
    sides = Sides(part.options.base, *pair)
    base, trunk, branch = sides
    versions = [
        _Version(setting.labels.trunk, "trunk", trunk, own_words(trunk, branch, sides)),
        _Version(setting.labels.branch, "branch", branch, own_words(branch, trunk, sides)),
    ]
    if part.typed is not None:
        versions.insert(0, _Version("what you typed", "modified", part.typed, changed_words(base, part.typed)[1]))
    titles = [version.title(setting.credits.get(version.role, "")) for version in versions]
    texts = [version.lines(setting.syntaxes) for version in versions]
    if setting.room.fits(pair) or part.typed is not None:
        for title, lines in zip(titles, texts, strict=True):
            yield from (title, *lines)
        return
    if not (trunk and branch):  # the side that has nothing goes first, and the other gets the whole width
        empty, full = (0, 1) if branch else (1, 0)
        yield from (titles[empty], titles[full], *texts[full])
        return
    yield Columns(tuple(titles))
    ours, theirs = texts
    for i, j in pair_lines([line.text for line in ours], [line.text for line in theirs]):
        yield Columns((Line() if i is None else ours[i], Line() if j is None else theirs[j]))


def abridged(texts: list[str], base: int) -> list[str]:
    """The texts, with "…" for the middle of each long run of words that they all share."""
    if sum(map(len, texts)) > _LONGEST_ABRIDGED:
        return texts
    words = [_WORD.findall(text) for text in texts]
    keys = [[word.strip() for word in side] for side in words]
    ends = tuple(range(len(side), len(side)) for side in words)
    stretches = [found[1:] for found in gathered(*(hunks(keys[base], side) for side in keys))]
    short = []
    for column, side in enumerate(words):
        kept, done = [], 0
        for stretch in [*stretches, ends]:
            changed = stretch[column]
            shared = side[done : changed.start]
            if len(shared) > 3 * _CONTEXT_WORDS:
                shared[_CONTEXT_WORDS:-_CONTEXT_WORDS] = ["… "]
            kept += shared + side[changed.start : changed.stop]
            done = changed.stop
        short.append("".join(kept))
    return short


def _unwrapped(text: str, syntaxes: Syntaxes) -> str:
    """Each hard-wrapped paragraph as one line, which the screen then wraps to its own width."""
    if may_have_fence(text):
        return text  # its fence may have opened above it, on this side alone
    lines = list(lines_of(text))
    is_prose = [one is syntax.markdown for one in syntaxes(lines)]
    pieces = []
    for n, line in enumerate(lines):
        follows_full_line = n > 0 and is_prose[n - 1] and len(lines[n - 1]) >= _FULL_LINE
        if follows_full_line and is_prose[n] and wraps(lines[n - 1], line):
            pieces.append(f" {line.lstrip('> ')}")
        else:
            pieces.append(f"\n{line}" if n else line)
    return "".join(pieces) + "\n" * text.endswith("\n")


def as_shown_above(labels: Sides) -> Line:
    """What stands for the two texts while the sides' pane has them in view."""
    trunk, branch = (labels.trunk, "trunk strong"), (labels.branch, "branch strong")
    return styled(("Take ", "muted"), trunk, (" or ", "muted"), branch, (", as shown above.", "muted"), gutter=_INDENT)


class _Version(NamedTuple):
    label: str
    role: str
    text: str
    own_words: list[Range]

    def title(self, credit: str) -> Line:
        lacking = ("" if self.text else " has nothing here", "muted")
        name, gutter = (self.label, f"{self.role} strong"), [*_INDENT, ("╭ ", self.role)]
        return styled(name, lacking, (credit and f"  {credit}", "muted"), gutter=gutter, fill=" ")

    def lines(self, syntaxes: Syntaxes) -> list[Line]:
        texts, rail = list(lines_of(self.text)), [*_INDENT, ("│ ", self.role)]
        marked = [] if is_wholly_new(self.text, self.own_words) else self.own_words
        lines = []
        for text, words, colours in zip(texts, by_line(texts, marked), syntaxes(texts), strict=True):
            marks = [] if is_wholly_new(text, words) else [(start, end, f"{self.role}-word") for start, end in words]
            lines.append(Line(text, marks, f"{self.role}-line", rail, colours, rail=rail))
        return lines


def small_edit_lines(
    rewrite: Rewrite, fates: Mapping[str, str], current: SmallEdit | None, labels: Sides, warnings: Sequence[str]
) -> list[Line]:
    """A heading, then a line for each edit. `fates` says what became of an edit, by its text."""
    editor = OTHER[rewrite.side]
    lines = [
        styled(
            (getattr(labels, rewrite.side), f"{rewrite.side} strong"),
            (f" {'rewrote' if rewrite.text.strip() else 'removed'} this · ", "conflict"),
            (f"{count(len(rewrite.edits), 'small edit')} of ", "conflict"),
            (getattr(labels, editor), f"{editor} strong"),
            (" could not be carried", "conflict"),
            gutter=OPEN,
        )
    ]
    for edit in rewrite.edits:
        fate = fates.get(edit.text)
        sign = ("  ✓ ", "added") if fate else ("  ▸ ", "conflict") if edit == current else ("  · ", "muted")
        lines.append(
            styled(
                (edit.before and f"{edit.before} ", "muted"),
                *_redline(edit.old, edit.new, f"{editor}-word"),
                (edit.after and f" {edit.after}", "muted"),
                (f"  {fate}" if fate else "", "note added"),
                gutter=[sign],
            )
        )
    lines += [styled((warning, "note conflict"), gutter=OPEN) for warning in warnings]
    return [*lines, styled(("Let each go, or edit this to apply it by hand.", "note muted"), gutter=_INDENT)]


def _redline(old: str, new: str, role: str) -> Iterator[Piece]:
    done = 0
    for (start, end), (new_start, new_end) in replacements(old, new):
        yield new[done:new_start], "muted"
        yield old[start:end], "removed-line removed struck"
        yield "→" if start < end and new_start < new_end else "", "muted"
        yield new[new_start:new_end], role
        done = new_end
    yield new[done:], "muted"
