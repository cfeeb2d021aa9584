"""Values that a merge would leave standing beside their successors.

Three things are looked for: the branch's new text states what trunk replaced; any page states what the branch
replaced; and both sides add one statement with different values.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from innernet_tui.engine.links.snapshot import Snapshot, ref_of
from innernet_tui.engine.store.records import State
from innernet_tui.engine.warnings.findings import place_of, quoted, warning_id
from innernet_tui.engine.warnings.sides import MergeSides
from innernet_tui.model.links import PageWarning, TextPlace
from innernet_tui.model.pages import Ref
from innernet_tui.text.values.matching import is_same_value, is_stale, respelled, rival_key
from innernet_tui.text.values.replacements import WORDS_AND_CODE, PageEdit, Replacement
from innernet_tui.text.values.statements import PageStatements, StatedValue

_MOST_PAGES = 200  # a value on more pages than this is a common word or number, not one fact
_NO_PAGE = PageStatements(Ref(""), "")


class SideEdit(NamedTuple):
    """One side's change to a page."""

    side: Snapshot
    before: State | None
    after: State
    edit: PageEdit


class Sighting(NamedTuple):
    side: Snapshot
    state: State
    stated: StatedValue

    def place(self) -> TextPlace:
        return place_of(self.side, self.state, self.stated.value.start, self.stated.value.end)


class StaleValues:
    def __init__(self, sides: MergeSides) -> None:
        self._sides = sides
        self._pages: dict[State, PageStatements] = {}
        self._ours = [self._edit(sides.branch, base, new) for _, base, new, _ in sides.changes if new]

    def warnings(self) -> Iterator[PageWarning]:
        yield from self._replaced_by_the_branch()

        theirs = [self._edit(self._sides.trunk, old, new) for old, new in self._sides.trunk_edits if new]
        yield from self._replaced_by_trunk(theirs)
        yield from self._decided_twice(theirs)

    def _replaced_by_the_branch(self) -> Iterator[PageWarning]:
        sightings = cache(lambda term: list(self._after_the_merge(term)))  # many pages may replace one value
        for ours in self._ours:
            for change in ours.edit.replacements():
                for sighting in sightings(change.old.value.terms[0]):
                    is_new = self._is_new(sighting)
                    if is_new and sighting.side is self._sides.branch:
                        continue  # whoever replaced the value wrote this knowing so
                    if change.new is None and not is_new:
                        continue
                    is_rare = is_new and self._was_only_on(ours.before, change)
                    if is_stale(change, sighting.stated, is_rare=is_rare, is_new=is_new):
                        yield self._stale(ours, change, sighting)

    def _replaced_by_trunk(self, trunks: list[SideEdit]) -> Iterator[PageWarning]:
        adding: dict[str, list[SideEdit]] = {}
        for ours in self._ours:
            for term in ours.edit.added_terms:
                adding.setdefault(term, []).append(ours)
        wanted = set(adding)
        sightings = cache(lambda term: self._newly_stated(term, adding.get(term, [])))
        for theirs in trunks:
            for change in theirs.edit.replacements(wanted):
                found = sightings(change.old.value.terms[0])
                is_rare = bool(found) and self._was_only_on(theirs.before, change)
                for sighting in found:
                    if is_stale(change, sighting.stated, is_rare=is_rare, is_new=True):
                        yield self._stale(theirs, change, sighting)

    def _newly_stated(self, term: str, edits: list[SideEdit]) -> list[Sighting]:
        added = (Sighting(ours.side, ours.after, stated) for ours in edits for stated in ours.edit.added)
        found = [sighting for sighting in added if term in sighting.stated.value.terms and self._is_new(sighting)]
        return found if len({sighting.state for sighting in found}) <= _MOST_PAGES else []

    def _decided_twice(self, trunks: list[SideEdit]) -> Iterator[PageWarning]:
        ours_by_key = {key: sighting for ours in self._ours for key, sighting in self._decisions(ours)}
        for theirs in trunks if ours_by_key else ():
            for key, other in self._decisions(theirs):
                ours = ours_by_key.get(key)
                if ours is None or is_same_value(ours.stated, other.stated):
                    continue
                if (
                    ours.state.lineage == other.state.lineage
                    and ours.stated.heading_words != other.stated.heading_words
                ):
                    continue
                says = f"{other.state.name} on trunk now says {quoted(other.stated.written)}"
                yield stale_value(ours, says, other.place(), other.stated)

    def _decisions(self, side: SideEdit) -> Iterator[tuple[object, Sighting]]:
        """The statements that are new to a page, and that are not one more of a pattern that it has."""
        for stated in side.edit.added if side.edit.adds_an_amount else ():
            if key := rival_key(stated):
                lead = stated.before.strip()
                if lead not in side.edit.before.text and side.edit.after.text.count(lead) == 1:
                    yield key, Sighting(side.side, side.after, stated)

    def _after_the_merge(self, term: str) -> Iterator[Sighting]:
        sides = self._sides
        slots = sides.trunk.mentions.slots_with(sides.trunk.view, "values", term)
        if len(slots) > _MOST_PAGES:
            return
        for state in sides.trunk.states(slots):
            change = sides.by_trunk_slot.get(state.slot)
            if change is None:
                yield from (Sighting(sides.trunk, state, stated) for stated in self._page(state).with_term(term))
                continue
            if change.branch is None:
                continue
            # Of a page that both sides have, a line is left if both keep it, or if trunk wrote it.
            on_trunk = self._page(state)
            for stated in self._page(change.branch).with_term(term):
                if stated.page.lines[stated.line] in on_trunk.lines:
                    yield Sighting(sides.branch, change.branch, stated)
            for stated in on_trunk.with_term(term) if change.is_conflict else ():
                if self._is_new(sighting := Sighting(sides.trunk, state, stated)):
                    yield sighting

    def _is_new(self, sighting: Sighting) -> bool:
        """Whether the page did not say this at the fork. A sentence that was only touched up is not new."""
        old = self._sides.fork.find(sighting.state.lineage)
        if old is None:
            return True
        stated = sighting.stated
        said = self._page(old).with_term(stated.value.terms[0])
        return old.version != sighting.state.version and not any(
            other.value.key == stated.value.key
            and 2 * len(other.words & stated.words) >= len(other.words | stated.words)
            for other in said
        )

    def _was_only_on(self, page: State | None, change: Replacement) -> bool:
        if change.old.value.sort not in WORDS_AND_CODE:
            return False
        trunk = self._sides.trunk
        slots = trunk.mentions.slots_with(trunk.view, "values", change.old.value.terms[0])
        others = (state for state in self._sides.fork.states(slots) if page is None or state.lineage != page.lineage)
        return not any(change.old.written in self._page(state).prose for state in others)

    def _stale(self, changer: SideEdit, change: Replacement, sighting: Sighting) -> PageWarning:
        who, old, new = changer.side.view.chain.name, change.old, change.new
        if new:
            cause = Sighting(changer.side, changer.after, new).place()
            says = f"{who} changed {quoted(old.written)} to {quoted(new.written)} in {changer.after.name}"
        else:
            assert changer.before is not None
            cause = Sighting(self._sides.fork, changer.before, old).place()
            says = f"{who} removed it from {changer.after.name}"
        can_fix = sighting.side is self._sides.branch or sighting.state.slot not in self._sides.conflicts
        return stale_value(narrowed(sighting, old), says, cause, new if can_fix else None)

    def _edit(self, side: Snapshot, before: State | None, after: State) -> SideEdit:
        return SideEdit(side, before, after, PageEdit(self._page(before) if before else _NO_PAGE, self._page(after)))

    def _page(self, state: State) -> PageStatements:
        if state not in self._pages:
            self._pages[state] = PageStatements(ref_of(state), self._sides.trunk.text(state))
        return self._pages[state]


def narrowed(sighting: Sighting, old: StatedValue) -> Sighting:
    """Only the old name, where it stands among other capitalised words."""
    stated = sighting.stated
    at = stated.written.lower().find(old.value.key)
    if old.value.sort != "name" or at < 0:
        return sighting
    start = stated.value.start + at
    value = stated.value._replace(key=old.value.key, start=start, end=start + len(old.written))
    return sighting._replace(stated=StatedValue(stated.page, value, stated.line, is_code=stated.is_code))


def stale_value(sighting: Sighting, but: str, cause: TextPlace, new: StatedValue | None) -> PageWarning:
    state, stated = sighting.state, sighting.stated
    return PageWarning(
        "stale_value",
        state.name,
        f"{state.name} says {quoted(stated.written)}, but {but}.",
        warning_id(state, "value", stated.value.key, stated.sentence),
        sighting.place(),
        cause,
        respelled(new, stated.written) if new else None,
    )
