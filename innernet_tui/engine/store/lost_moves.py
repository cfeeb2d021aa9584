"""Keeping read marks honest when one end of a move is later undone.

Ana reads that a section left `ops` for `backups`, and `ops` is marked as read. An agent then takes the section out of
`backups`. `ops` is as she read it, but it now loses a section, which she was never shown. A mark does not say when it
was made, so this cannot be told later. The agent's commit therefore sets her mark back to the fork point's text.

The same goes for `backups` if the agent puts the section back in `ops`: what she read as a move is now new text.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from innernet_tui.engine.store import contents
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.read_marks import READ_MARKS, ReadMarkRow
from innernet_tui.engine.store.records import Record, State, kind_of, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.model.changes import Patch
from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import Page
from innernet_tui.text.names import name_key

_Run = tuple[str, str, str]  # of words


def reopen_other_ends(tx: Tx, branch: Chain, previous_head: int, record: Record) -> None:
    """`record` has just been added to the branch. Those who wrote it in the app have seen what it does."""
    writer = name_key(record.author) if record.trigger == "tui" else None
    marks = [
        mark for mark in READ_MARKS.rows(tx, branch=branch.name) if mark.base != mark.version and mark.person != writer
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
        # For each run of words that the commit changed back to how the fork point has it, the slots where it did.
        self._undone: dict[_Run, set[str]] = {}
        before, after = self._before.get_many(slots), self._after.get_many(slots)
        for slot, base in self._at_fork.items():
            was, now = _version(before.get(slot)), _version(after.get(slot))
            taken_away = self._runs_only_in(was, base, now)
            put_back = self._runs_only_in(base, was) - self._runs_only_in(base, now)
            for run in taken_away | put_back:
                self._undone.setdefault(run, set()).add(slot)

    def undermined(self, marks: Sequence[ReadMarkRow]) -> list[ReadMarkRow]:
        """The marks of pages with text that moved before the commit, and is simply removed or added after it."""
        suspects: dict[str, ReadMarkRow] = {}
        for mark in marks if self._undone else ():
            other_ends: set[str] = set()
            for run in self._runs_only_in(mark.base, mark.version) | self._runs_only_in(mark.version, mark.base):
                other_ends.update(self._undone.get(run, ()))
            if other_ends:
                state = self._after.find(mark.lineage)
                slot = state.slot if state else slot_of(mark.name, "dimension")
                if other_ends != {slot}:
                    suspects[slot] = mark
        if not suspects:
            return []
        bases = self._at_fork | {slot: mark.base for slot, mark in suspects.items()}
        before, after = self._fates(bases, self._before), self._fates(bases, self._after)
        unshown = (before["moved_out"] & after["removed"]) | (before["moved_in"] & after["added"])
        return [suspects[slot] for slot in {slot for slot, _ in unshown} if slot in suspects]

    def _fates(self, bases: Mapping[str, str | None], view: View) -> dict[str, set[tuple[str, str]]]:
        """For each kind of step in the pages' diff, the slot and the text of its sentences or lines."""
        from innernet_tui.text.page_diff import PagesDiff

        states, patches = view.get_many(bases), []
        for slot, base in bases.items():
            old, new = self._page(slot, base), self._page(slot, _version(states.get(slot)))
            patches.append(Patch(Change(slot, kind_of(slot), "modified"), old, new))
        fates: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for page in PagesDiff(patches).pages:
            for difference in page.differences:
                for step in difference.steps:
                    fates[step.kind].add((page.patch.change.name, step.unit.text))
        return fates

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
