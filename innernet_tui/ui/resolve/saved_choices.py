"""Someone's choices as plain data, and the way back onto a page that may have moved since.

A choice carries over if the three texts under it are the same. Typed text always does: where they are not, it
waits in an undecided part.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from innernet_tui.model.regions import Span
from innernet_tui.ui.resolve.conflict import (
    Choice,
    RegionChoice,
    ResultBlock,
    Sides,
    by_line,
    compacted,
    joined,
    merged,
    split_up,
)
from innernet_tui.ui.resolve.external_edit import EDITED_CLASH

Offsets = tuple[int, int, int]


class SavedBlock(NamedTuple):
    """A block that holds someone's work, and where it starts in each of the three texts."""

    start: Offsets
    block: ResultBlock


def kept(blocks: Sequence[ResultBlock]) -> list[SavedBlock]:
    return [SavedBlock(start, block) for start, block in zip(_edges(blocks), blocks, strict=False) if block.touched]


def from_json(data: Any) -> list[SavedBlock]:
    """`SavedBlock` is tuples all the way down, so `json` writes it as it is."""
    return [SavedBlock((base, trunk, branch), _block(*block)) for (base, trunk, branch), block in data]


def _block(raw: Any, parts: Any, role: Any, touched: Any, fates: Any = ()) -> ResultBlock:
    return ResultBlock(Sides(*raw), tuple(_part(*part) for part in parts), role, touched, tuple(map(tuple, fates)))


def _part(state: Any, options: Any, proposal: Any, *rest: Any) -> RegionChoice:
    return RegionChoice(state, Sides(*options), tuple(Span(*span) for span in proposal), *rest)


def restored(fresh: Sequence[ResultBlock], work: Sequence[SavedBlock]) -> tuple[tuple[ResultBlock, ...], int]:
    """The blocks with the work in place, and how many pieces of it need another look."""
    # An edit may have cut an unchanged stretch anywhere; a choice alone never does.
    edited = any(part.typed is not None or part.why == EDITED_CLASH for _, block in work for part in block.parts)
    units = by_line(fresh) if edited else list(fresh)
    edges = _edges(units)
    in_base = [edge[0] for edge in edges]
    blocks: list[ResultBlock] = []
    at = moved = 0
    for start, block in work:
        # Every unit that touches the block's stretch of the fork point, and is not spoken for.
        first = max(bisect_left(in_base, start[0]), at)
        last = max(bisect_right(in_base, start[0] + _sizes(block)[0]) - 1, first)
        first, last = min(first, len(units)), min(last, len(units))
        same = [run for index in range(first, last + 1) if (run := _same_run(units, index, last, block)) is not None]
        if same:
            run = min(same, key=lambda run: sum(abs(a - b) for a, b in zip(edges[run.start], start, strict=True)))
            block = _renumbered(block, units[run.start : run.stop])
        else:
            moved += 1
            if not has_typing(block):
                continue
            run, block = _waiting(units, range(first, last), block)
        if run.start < at:  # a removed page is one block, which earlier text already waits in
            earlier = blocks.pop().parts[0]
            block = block._replace(
                parts=(earlier._replace(typed=f"{earlier.typed or ''}{block.draft()}", choice=None),)
            )
        blocks += [*units[at : run.start], block]
        at = run.stop
    blocks += units[at:]
    return compacted(split_up(blocks, _made_in_part(fresh, blocks))), moved


def _renumbered(saved: ResultBlock, units: Sequence[ResultBlock]) -> ResultBlock:
    """A saved block with the groups and choices of the merge as it is now, whose numbers may all be new."""
    now = [part for unit in units for part in unit.parts]
    if [part.options for part in now] == [part.options for part in saved.parts] and now:
        pairs = zip(now, saved.parts, strict=True)
        parts = [old._replace(group=new.group, choice_number=new.choice_number) for new, old in pairs]
    else:
        group = next((part.group for part in now if part.group), 0)
        parts = [part._replace(group=group if part.group else 0, choice_number=0) for part in saved.parts]
    return saved._replace(parts=tuple(parts))


def _made_in_part(fresh: Sequence[ResultBlock], blocks: Sequence[ResultBlock]) -> set[int]:
    """The choices whose regions were not all decided alike. They stay split, so that one key does not undo that."""
    were, are = _made(fresh), _made(blocks)
    return {number for number, made in are.items() if len(set(made)) > 1 or len(made) != len(were[number])}


def _made(blocks: Sequence[ResultBlock]) -> dict[int, list[Choice | None]]:
    made: dict[int, list[Choice | None]] = defaultdict(list)
    for block in blocks:
        for part in block.parts:
            if part.choice_number:
                made[part.choice_number].append(part.choice)
    return made


def _same_run(units: Sequence[ResultBlock], start: int, limit: int, block: ResultBlock) -> range | None:
    """The units from `start` on that hold exactly the block's three texts."""
    stop, missing = start, sum(map(len, block.raw))
    while missing > 0 and stop < limit:
        if stop == start and not all(map(str.startswith, block.raw, units[start].raw)):
            return None  # a long choice has thousands of units to start from
        stop, missing = stop + 1, missing - sum(map(len, units[stop].raw))
    run = units[start:stop]
    is_same = not missing and joined(unit.raw for unit in run) == block.raw
    stands_alone = any(other.role != "text" for other in (block, *run)) or (units and units[-1].role == "page")
    fits = [unit.role for unit in run] == [block.role] if stands_alone else stop >= _names(units)
    return range(start, stop) if is_same and fits else None


def _waiting(units: Sequence[ResultBlock], near: range, block: ResultBlock) -> tuple[range, ResultBlock]:
    """Typed text takes the place of the same lines of the fork point. Any others stay, and it waits beside them."""
    run = range(max(near.start, _names(units)), max(near.stop, _names(units)))
    if units and units[-1].role == "page":
        run = range(len(units) - 1, len(units))
    elif not block.raw.base or joined(units[index].raw for index in run).base != block.raw.base:
        run = range(run.stop, run.stop)
    whole = merged(units[run.start : run.stop])
    part = whole.parts[0]._replace(typed=block.draft(), why="the page has moved since you typed here")
    return run, whole._replace(parts=(part,))


def _names(units: Sequence[ResultBlock]) -> int:
    """How many units come before the text."""
    return int(bool(units) and units[0].role == "name")


def has_typing(block: ResultBlock) -> bool:
    return any(
        part.why == EDITED_CLASH or (part.typed is not None and part.choice in (None, "typed")) for part in block.parts
    )


def _sizes(block: ResultBlock) -> Offsets:
    return (0, 0, 0) if block.role == "name" else (len(block.raw.base), len(block.raw.trunk), len(block.raw.branch))


def _edges(blocks: Sequence[ResultBlock]) -> list[Offsets]:
    return list(zip(*map(accumulate, zip((0, 0, 0), *map(_sizes, blocks), strict=True)), strict=True))
