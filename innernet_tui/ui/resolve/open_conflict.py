"""A conflict being worked on: its versions as they are shown, and the draft that makes the work outlast the app."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import Any

from innernet_tui.ui.diff.changed_lines import Stretch
from innernet_tui.ui.diff.document import DiffDocument, Versions
from innernet_tui.ui.kit.documents.document import Spot
from innernet_tui.ui.kit.documents.source import Source
from innernet_tui.ui.kit.draft_files import DraftFile
from innernet_tui.ui.page_language import language_of
from innernet_tui.ui.resolve.conflict import Conflict, RegionChoice, ResultBlock, Sides, clashing_runs
from innernet_tui.ui.resolve.resolver import Resolver
from innernet_tui.ui.resolve.saved_choices import SavedBlock, from_json, has_typing

_LEAD_LINES = 6


class OpenConflict:
    """`earlier` is the same page's case from before a side moved.

    `unread` is text that an outside editor saved and the resolver has not taken: the editor failed, the markers
    were broken, or the app died. The editor opens on it next time.
    """

    resolver: Resolver
    unread: str | None

    def __init__(self, conflict: Conflict, draft: DraftFile, earlier: "OpenConflict | None" = None) -> None:
        self.conflict, self.draft = conflict, draft
        if earlier:
            work, self.unread, digest = earlier.resolver.kept(), earlier.unread, earlier._digest
        else:
            work, self.unread, digest = _load(draft)
        if self.unread is not None and digest != self._digest:
            # Taking it now would put back what a side has changed since, so it waits for a look.
            typed = RegionChoice("conflict", Sides("", "", ""), choice="typed", typed=self.unread)
            work.append(SavedBlock((0, 0, 0), ResultBlock(Sides(conflict.base or "", "", ""), (typed,), touched=True)))
            self.unread = None
        self.resolver = Resolver(conflict, work)

    @cached_property
    def versions(self) -> Versions:
        return versions_of(self.resolver)

    @cached_property
    def source(self) -> Source:
        """The fork point's text."""
        shown = (side.source for side in self.versions.sides if side.role == "removed")
        return next(shown, Source("", language_of(self.conflict.kind)))

    @cached_property
    def _digest(self) -> str:
        return hashlib.sha256(json.dumps(self.conflict.texts).encode()).hexdigest()

    def keep(self, typing: str | None = None, *, lending: bool = False) -> None:
        """Bring the draft up to date. Call it with `lending` before an outside editor opens."""
        work = self.resolver.kept(typing)
        unread = self.unread is not None or lending
        if work or unread:
            self.draft.save({"work": work, "unread": self.unread, "digest": self._digest if unread else ""})
            self.draft.take_back()
        else:
            self.draft.discard()


def typed_text(data: dict[str, Any], lent: str | None) -> str | None:
    """All that was typed in a case's draft, here or in an outside editor, which saved the file that it was `lent`."""
    typed = [kept.block.draft() for kept in _work_in(data) if has_typing(kept.block)]
    return "\n".join(filter(None, [*typed, lent or data.get("unread")])) or None


def release(draft: DraftFile) -> bool:
    """The draft's conflict is gone, and so are its choices. True if it stays, because it holds typed text."""
    if (data := draft.load()) is None:
        return False
    if typed_text(data, draft.rescued_if_readable()) is None:
        draft.discard()
        return False
    return True


def _load(draft: DraftFile) -> tuple[list[SavedBlock], str | None, str]:
    data = draft.load() or {}
    return _work_in(data), draft.rescued_if_readable() or data.get("unread"), data.get("digest", "")


def _work_in(data: dict[str, Any]) -> list[SavedBlock]:
    try:
        return from_json(data.get("work", ()))
    except (TypeError, ValueError):  # not a resolver's draft
        return []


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
    """The merge's changed blocks, as lines of trunk, the fork point and the branch. A clashing run is one stretch."""
    found: list[Stretch] = []
    going_on = {index for run in clashing_runs(blocks) for index in run[1:]}
    trunk = base = branch = 0
    for index, block in enumerate(blocks):
        if block.unchanged:
            size = _lines_in(block.raw.base)
            trunk, base, branch = trunk + size, base + size, branch + size
        elif block.role == "text":
            raw = block.raw
            ends = trunk + _lines_in(raw.trunk), base + _lines_in(raw.base), branch + _lines_in(raw.branch)
            if index in going_on:
                starts = [lines.start for lines in found.pop()]
            else:
                same = _same_lines(raw)
                starts = [trunk + same, base + same, branch + same]
            found.append(tuple(map(range, starts, ends)))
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
