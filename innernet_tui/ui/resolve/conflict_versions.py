"""A change's versions, ready to be shown in either layout."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from innernet_tui.ui.diff.changed_lines import Stretch
from innernet_tui.ui.diff.document import DiffDocument, Versions
from innernet_tui.ui.kit.documents.document import Spot
from innernet_tui.ui.resolve.blocks import ResultBlock
from innernet_tui.ui.resolve.conflict import Sides
from innernet_tui.ui.resolve.resolver import Resolver

_LEAD_LINES = 6


def versions_of(resolver: Resolver) -> Versions:
    """A side that has no such page gets no column, so what remains shows the edit that is at stake."""
    conflict = resolver.conflict
    base = (conflict.labels.base, conflict.base, "removed")
    trunk = (conflict.labels.trunk, conflict.trunk, "trunk")
    branch = (conflict.labels.branch, conflict.branch, "branch")
    if conflict.branch is None:
        return Versions(conflict.kind, 1, trunk, base)
    if conflict.trunk is None:
        return Versions(conflict.kind, 0, base, branch)
    if conflict.base is None:
        return Versions(conflict.kind, 0, trunk, branch)
    return Versions(conflict.kind, 1, trunk, base, branch, known=_stretches(resolver.fresh))


def _stretches(blocks: Sequence[ResultBlock]) -> list[Stretch]:
    """The merge's changed blocks, as lines of trunk, the fork point and the branch."""
    found: list[Stretch] = []
    trunk = base = branch = 0
    for block in blocks:
        if block.unchanged:
            size = _lines_in(block.raw.base)
            trunk, base, branch = trunk + size, base + size, branch + size
        elif block.role == "text":
            raw = block.raw
            ends = trunk + _lines_in(raw.trunk), base + _lines_in(raw.base), branch + _lines_in(raw.branch)
            same = _same_lines(raw)
            found.append(tuple(map(range, (trunk + same, base + same, branch + same), ends)))
            trunk, base, branch = ends
    return found


def _same_lines(raw: Sides) -> int:
    """A node's region starts on the line before its key, where the comma is."""
    first = raw.base[: raw.base.find("\n") + 1]
    return int(bool(first) and raw.trunk.startswith(first) and raw.branch.startswith(first) and len(set(raw)) > 1)


def _lines_in(text: str) -> int:
    return text.count("\n") + (text[-1:] not in "\n")


def current_spot(resolver: Resolver, versions: Versions, document: DiffDocument) -> Spot | None:
    """Where the resolver's current region stands among the sides."""
    part, blocks = resolver.part, resolver.blocks
    if part is None or not versions.stretches or blocks[resolver.at.block].role == "name":
        return None
    if blocks[resolver.at.block].role == "page":
        return next(document.spots(0))
    shown = list(_sides_to_show(versions, part.options)) or [(versions.base, 0)]
    column, side = max(shown, key=lambda one: len(_long_lead(part.options, one[1])))
    before = "".join(earlier.options[side] for earlier in blocks[resolver.at.block].parts[: resolver.at.part])
    before += _long_lead(part.options, side)
    line = sum(block.raw[side].count("\n") for block in blocks[: resolver.at.block] if block.role == "text")
    return document.spot_of(column, line + before.count("\n"), len(before.rpartition("\n")[2]))


def _long_lead(options: tuple[str, str, str], side: int) -> str:
    """What a side left alone at a region's start, if that would keep its edit out of view.

    Where one side rewrote a section and the other fixed a word deep in it, that word is what the choice is about.
    """
    if not side or options[side].count("\n") < _LEAD_LINES:
        return ""
    pairs = zip(options[0].split("\n"), options[side].removesuffix("\n").split("\n")[:-1], strict=False)
    lead = [f"{line}\n" for line, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
    return "".join(lead) if len(lead) >= _LEAD_LINES else ""


def _sides_to_show(versions: Versions, options: tuple[str, str, str]) -> Iterator[tuple[int, int]]:
    """Each side that wrote something in a region: its column, and its index among the options."""
    for column, shown in enumerate(versions.sides):
        side = {"trunk": 1, "branch": 2}.get(shown.role)
        if side and options[side] not in ("", options[0]):
            yield column, side
