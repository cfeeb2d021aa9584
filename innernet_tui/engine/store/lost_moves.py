"""Keeping read marks honest when text that moved is later taken away.

Ana reads that a section left `ops` for `backups`, and `ops` is marked as read. An agent then takes the section out of
`backups`. `ops` is as she read it, but it now loses a section, which she was never shown. A mark does not say when it
was made, so this cannot be told later. The agent's commit therefore sets her mark back to the fork point's text.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from innernet_tui.engine.store import contents
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.read_marks import READ_MARKS, ReadMarkRow
from innernet_tui.engine.store.records import Record, State, kind_of, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.model.changes import Change, Patch
from innernet_tui.model.pages import Page
from innernet_tui.text.names import name_key

_Run = tuple[str, str, str]  # of words


def reopen_their_sources(tx: Tx, branch: Chain, previous_head: int, record: Record) -> None:
    """`record` has just been added to the branch. Those who wrote it in the app have seen what it removes."""
    writer = name_key(record.author) if record.trigger == "tui" else None
    marks = [
        mark
        for mark in READ_MARKS.rows(tx, branch=branch.name)
        if mark.base and mark.base != mark.version and mark.person != writer
    ]
    if not marks:
        return
    commit = _Commit(tx, branch, previous_head, [write.slot for write in record.writes])
    for _, own in groupby(marks, lambda mark: mark.person):
        READ_MARKS.put_unchecked(tx, *(mark._replace(version=mark.base) for mark in commit.undermined(list(own))))


class _Commit:
    def __init__(self, tx: Tx, branch: Chain, previous_head: int, slots: Sequence[str]) -> None:
        self._tx = tx
        self._before, self._after = View(tx, branch, previous_head), View(tx, branch)
        forked = View(tx, tx.trunk, branch.fork).get_many(slots)
        self._at_fork = {slot: _version(forked.get(slot)) for slot in slots}
        # For each run of words that the branch had added and the commit took away, the slots that lost it.
        self._taken: dict[_Run, set[str]] = {}
        now = self._after.get_many(slots)
        for slot, was in self._before.get_many(slots).items():
            for run in self._runs_only_in(was.version, self._at_fork[slot], _version(now.get(slot))):
                self._taken.setdefault(run, set()).add(slot)

    def undermined(self, marks: Sequence[ReadMarkRow]) -> list[ReadMarkRow]:
        """The marks of pages with text that moved before the commit, and is simply removed after it."""
        suspects: dict[str, ReadMarkRow] = {}
        for mark in marks if self._taken else ():
            losers: set[str] = set()
            for run in self._runs_only_in(mark.base, mark.version):
                losers.update(self._taken.get(run, ()))
            if losers:
                state = self._after.find(mark.lineage)
                slot = state.slot if state else slot_of(mark.name, "dimension")
                if losers != {slot}:
                    suspects[slot] = mark
        if not suspects:
            return []
        bases = self._at_fork | {slot: mark.base for slot, mark in suspects.items()}
        lost = set(self._units(bases, self._before, "moved_out")) & set(self._units(bases, self._after, "removed"))
        return [suspects[slot] for slot in {slot for slot, _ in lost} if slot in suspects]

    def _units(self, bases: Mapping[str, str | None], view: View, fate: str) -> Iterator[tuple[str, int]]:
        """The slot and the offset of each old sentence or line that has this fate in the pages' diff."""
        from innernet_tui.text.page_diff import PagesDiff

        states, patches = view.get_many(bases), []
        for slot, base in bases.items():
            old, new = self._page(slot, base), self._page(slot, _version(states.get(slot)))
            patches.append(Patch(Change(slot, kind_of(slot), "modified"), old, new))
        for page in PagesDiff(patches).pages:
            for difference in page.differences:
                for step in difference.steps:
                    if step.kind == fate:
                        units = step.match.old if step.match else [step.unit]
                        yield from ((page.patch.change.name, unit.start) for unit in units)

    def _page(self, slot: str, version: str | None) -> Page | None:
        return Page(slot, contents.read(self._tx, version), version, kind_of(slot)) if version else None

    def _runs_only_in(self, version: str | None, *others: str | None) -> set[_Run]:
        """From the lines of a text that the others lack. It is a quick way to rule most pages out."""
        if version is None or version in others:
            return set()
        elsewhere: set[str] = set()
        for other in filter(None, others):
            elsewhere.update(contents.read(self._tx, other).split("\n"))
        lines = contents.read(self._tx, version).split("\n")
        words = " ".join(line for line in lines if line not in elsewhere).split()
        return set(zip(words, words[1:], words[2:], strict=False))


def _version(state: State | None) -> str | None:
    return state.version if state else None
