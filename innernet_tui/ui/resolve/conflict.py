"""What the resolver works on: three versions of one page, and their merge as blocks of whole lines, made of parts."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from innernet_tui.model.changes import Comparison
from innernet_tui.model.pages import TRUNK, Kind
from innernet_tui.model.quick_dataclass import quick_dataclass
from innernet_tui.model.regions import Origin, Region, RegionState, Span
from innernet_tui.text.diff import split_lines
from innernet_tui.text.merge import merge_page
from innernet_tui.text.merge.both_sides import both, both_by_line

FORK_POINT = "fork point"
Choice = Literal["trunk", "branch", "base", "both", "both_reversed", "typed"]
_LINE_ENDS = {"", "\n"}
_LONGEST_RUN = 100  # blocks; a run is drawn all at once


class Sides(NamedTuple):
    base: str
    trunk: str
    branch: str


@quick_dataclass
class Conflict:
    """A text is None where the page does not exist. `labels` name the sides, and `names` the page on each."""

    name: str
    kind: Kind
    base: str | None
    trunk: str | None
    branch: str | None
    labels: Sides
    names: Sides | None = None

    @classmethod
    def of(cls, comparison: Comparison, branch: str) -> "Conflict":
        change, pages = comparison.change, (comparison.base, comparison.trunk, comparison.branch)
        base, trunk, ours = (page.content if page else None for page in pages)
        first = next(page.name for page in pages if page)
        names = Sides(*(page.name if page else first for page in pages))
        return cls(change.name, change.kind, base, trunk, ours, Sides(FORK_POINT, TRUNK, branch), names)

    @property
    def texts(self) -> Sides:
        return Sides(self.base or "", self.trunk or "", self.branch or "")

    @property
    def is_removal(self) -> bool:
        return self.trunk is None or self.branch is None

    @property
    def summary(self) -> str:
        if self.is_removal:
            _, trunk, branch = self.labels
            removed, kept, text = (trunk, branch, self.branch) if self.trunk is None else (branch, trunk, self.trunk)
            return f"removed on {removed}, {'renamed' if text == self.base else 'edited'} on {kept}"
        if self.base is None:
            return "both added it"
        if self.names and len(set(self.names)) > 1:
            done = ["renamed" if name != self.names.base else "edited" for name in self.names[1:]]
            return f"{done[0]} on {self.labels.trunk}, {done[1]} on {self.labels.branch}"
        return "both edited"


class RegionChoice(NamedTuple):
    """A region of the merge, with what someone chose for it. `options` is the text that each side's key gives.

    `typed` is text that the user wrote here. With no choice made, it waits: the page has moved since, or a
    rewrite's other small edits are still open. Parts with one non-zero `choice_number` are decided together.
    """

    state: RegionState
    options: Sides
    proposal: tuple[Span, ...] = ()
    why: str = ""
    group: int = 0
    choice: Choice | None = None
    typed: str | None = None
    choice_number: int = 0

    @property
    def undecided(self) -> bool:
        return self.state == "conflict" and self.choice is None

    @property
    def contested(self) -> bool:
        return self.state in ("conflict", "proposed")

    @property
    def spans(self) -> tuple[Span, ...]:
        if self.choice is None:
            return self.proposal
        if self.choice == "typed":
            return (Span(self.typed or "", "base"),)
        if self.choice == "both":
            return both(self.options.trunk, self.options.branch)
        if self.choice == "both_reversed":
            return both(self.options.trunk, self.options.branch, first="branch")
        return (Span(getattr(self.options, self.choice), self.choice),)

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


class ResultBlock(NamedTuple):
    """`raw` is the lines that it covers on each side. `touched` says that it holds someone's work.

    Besides text, a block may stand for the page's `name`, or for the whole `page` where a side removed it.
    The first block of a rewrite has the `fates` of the other side's small edits: each one's text, and its outcome.
    """

    raw: Sides
    parts: tuple[RegionChoice, ...]
    role: Literal["text", "name", "page"] = "text"
    touched: bool = False
    fates: tuple[tuple[str, str], ...] = ()

    @property
    def unchanged(self) -> bool:
        return not self.touched and len(self.parts) == 1 and self.parts[0].state == "unchanged"

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)

    def draft(self) -> str:
        """Its text, to be edited. While a part is undecided, that is both sides' versions of the lines that differ."""
        if not any(part.undecided for part in self.parts):
            return self.text
        versions = Sides(
            *("".join(part.options[side] if part.undecided else part.text for part in self.parts) for side in range(3))
        )
        waiting = "".join(part.typed or "" for part in self.parts if part.undecided)
        if waiting:
            return waiting
        return both_by_line(versions.trunk, versions.branch)


def joined(sides: Iterable[Sides]) -> Sides:
    return Sides(*map("".join, zip(Sides("", "", ""), *sides, strict=True)))


def unchanged(text: str) -> RegionChoice:
    return RegionChoice("unchanged", Sides(text, text, text), (Span(text, "base"),))


def block_of(parts: Sequence[RegionChoice]) -> ResultBlock:
    return ResultBlock(parts[0].options if len(parts) == 1 else joined(part.options for part in parts), tuple(parts))


def blocks_of(conflict: Conflict) -> tuple[ResultBlock, ...]:
    texts = conflict.texts
    if conflict.is_removal:
        body = [ResultBlock(texts, (RegionChoice("conflict", texts, why=conflict.summary),), "page")]
    else:
        regions = merge_page(conflict.kind, *texts).regions
        body = list(_grouped(map(_part_of, regions)))
    names = conflict.names
    return (ResultBlock(names, (_name_part(names),), "name"), *body) if names and len(set(names)) > 1 else tuple(body)


def _part_of(region: Region) -> RegionChoice:
    state, base, trunk, branch, result, why, group, choice_number = region
    return RegionChoice(state, Sides(base, trunk, branch), result, why, group, None, None, choice_number)


def _name_part(names: Sides) -> RegionChoice:
    if len(set(names)) == 3:
        return RegionChoice("conflict", names, why="both renamed it")
    origin: Origin = "both" if names.trunk == names.branch else "trunk" if names.branch == names.base else "branch"
    return RegionChoice("clean", names, (Span(names.trunk if origin == "trunk" else names.branch, origin),))


def _grouped(parts: Iterable[RegionChoice]) -> Iterator[ResultBlock]:
    """A block ends where a line does, whichever side is taken."""
    held: list[RegionChoice] = []
    for part in parts:
        base, trunk, branch = part.options
        if not held and {base[-1:], trunk[-1:], branch[-1:]} <= _LINE_ENDS:  # whole lines, as most are
            yield ResultBlock(part.options, (part,))
            continue
        if part.state != "unchanged":
            ends = all(text.endswith("\n") for text in part.options)
            held.append(part)
            if ends:
                yield block_of(held)
                held = []
            continue
        text = part.options.base
        if held:
            rest, feed, text = text.partition("\n")
            held.append(unchanged(rest + feed))
            if not feed:
                continue
            yield block_of(held)
        lines, feed, start = text.rpartition("\n")
        if feed:
            yield block_of([unchanged(lines + feed if start else text)])
        held = [unchanged(start)] if start else []
    if held:
        yield block_of(held)


def merged(blocks: Sequence[ResultBlock]) -> ResultBlock:
    """One undecided part in place of several blocks. Taking a side in it keeps the edits that merged."""
    parts = [part for block in blocks for part in block.parts]
    states = {part.state for part in parts}
    at_stake = states & {"conflict"} or states & {"proposed"} or states
    options = joined(part.options if part.state in at_stake else Sides(*[part.text] * 3) for part in parts)
    role = blocks[0].role if blocks else "text"
    group = next((part.group for part in parts if part.group), 0)
    return ResultBlock(
        joined(block.raw for block in blocks), (RegionChoice("conflict", options, group=group),), role, touched=True
    )


def split_up(blocks: Iterable[ResultBlock], numbers: Container[int]) -> tuple[ResultBlock, ...]:
    """The blocks, with the regions of these choices each a choice of its own."""
    result = []
    for block in blocks:
        if any(part.choice_number in numbers for part in block.parts):
            parts = (part._replace(choice_number=0) if part.choice_number in numbers else part for part in block.parts)
            result.append(block._replace(parts=tuple(parts), fates=()))
        else:
            result.append(block)
    return tuple(result)


def clashing_runs(blocks: Sequence[ResultBlock]) -> list[range]:
    """The undecided blocks, with those of one choice that only blank lines part as one run."""
    runs: list[range] = []
    last_number = 0  # of the last run's choice, while that run may go on
    for index, block in enumerate(blocks):
        numbers = [part.choice_number for part in block.parts if part.undecided]
        if not numbers:
            if last_number and block.text.strip():
                last_number = 0
            continue
        if last_number and numbers[0] == last_number and len(runs[-1]) < _LONGEST_RUN:
            runs[-1] = range(runs[-1].start, index + 1)
        else:
            runs.append(range(index, index + 1))
        last_number = numbers[-1]
    return runs


def by_line(blocks: Iterable[ResultBlock]) -> list[ResultBlock]:
    """With each unchanged line as a block of its own."""
    return [
        piece
        for block in blocks
        for piece in ([block_of([unchanged(line)]) for line in split_lines(block.text)] if block.unchanged else [block])
    ]


def compacted(blocks: Iterable[ResultBlock]) -> tuple[ResultBlock, ...]:
    """The reverse of `by_line`."""
    result: list[ResultBlock] = []
    for is_unchanged, run in groupby(blocks, key=lambda block: block.unchanged):
        group = list(run)
        result += [block_of([unchanged("".join(block.raw.base for block in group))])] if is_unchanged else group
    return tuple(result)
