"""Values that a merge would leave standing beside their successors.

A value that one side replaced is looked for in the other side's new text, on any page. One that the branch replaced is
also looked for in its own new text, and in the rest of that page. Older text elsewhere is not read: the same value
there is nearly always about something else. Last, both sides may add one statement with different values.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from innernet_tui.engine.links.snapshot import Snapshot, ref_of
from innernet_tui.engine.store.records import State
from innernet_tui.engine.warnings.findings import place_of, quoted, warning_id
from innernet_tui.engine.warnings.sides import MergeSides
from innernet_tui.model.links import PageWarning, TextPlace
from innernet_tui.model.pages import Ref
from innernet_tui.text.values.fixes import sure_fix
from innernet_tui.text.values.matching import is_same_value, is_stale, rival_key
from innernet_tui.text.values.patterns import values_on_line
from innernet_tui.text.values.replacements import WORDS_AND_CODE, PageEdit, Replacement
from innernet_tui.text.values.statements import LONGEST_LINE, PageStatements, StatedValue
from innernet_tui.text.values.subjects import are_parallel
from innernet_tui.text.values.words import are_alike

# These keep the work in step with the text: every place is compared with every change of its value.
_MOST_PLACES = 200  # a value in more places than this is a common word or number, not one fact
_MOST_CHANGES = 20  # of one value; a sweep makes the same change on every page

# Every open branch reads the same edits of trunk, and most replace no value. These did not: a kind and two versions.
_replace_nothing: set[tuple[str, str, str]] = set()
_MOST_REMEMBERED = 10_000


class Sighting(NamedTuple):
    side: Snapshot
    state: State
    stated: StatedValue

    def place(self) -> TextPlace:
        return place_of(self.side, self.state, self.stated.value.start, self.stated.value.end)


@dataclass
class _Edit:
    """One side's change to a page."""

    pages: Snapshot
    before: State | None
    after: State

    @cached_property
    def text(self) -> PageEdit:
        return PageEdit(statements(self.pages, self.before), statements(self.pages, self.after))


class _Side:
    """What trunk or the branch has written since the fork."""

    def __init__(self, pages: Snapshot, changes: list[tuple[State | None, State | None]]) -> None:
        self.pages = pages
        self._changes = changes
        self.edits = [_Edit(pages, old, new) for old, new in changes if new]
        self._found: dict[str, list[Sighting]] = {}

    def newly_stale(self, change: Replacement, *, is_unaware: bool) -> list[Sighting]:
        stale = (one for one in self._newly_stating(change.old) if is_stale(change, one.stated, is_unaware=is_unaware))
        return [one for one in stale if one.stated.sentence not in self._earlier_text]

    def _newly_stating(self, old: StatedValue) -> list[Sighting]:
        if old.value.key not in self._found:
            lines = self.lines_by_term[old.value.terms[0]] if old.value.terms[0] in self.terms else []
            places = (
                (edit, stated)
                for edit, line in (lines if len(lines) <= _MOST_PLACES else ())
                for stated in edit.text.after.places_of(old.value, [line])
            )
            self._found[old.value.key] = [
                Sighting(self.pages, edit.after, stated)
                for edit, stated in islice(places, _MOST_PLACES)
                if not stood_in(edit.text.before, stated)
            ]
        return self._found[old.value.key]

    @cached_property
    def terms(self) -> set[str]:
        """Those of its new lines."""
        lines = (edit.text.after.lines[number] for edit in self.edits for number in edit.text.added_lines)
        return set[str]().union(*(_terms_on(line[:LONGEST_LINE]) for line in lines))

    @cached_property
    def lines_by_term(self) -> dict[str, list[tuple[_Edit, int]]]:
        found: dict[str, list[tuple[_Edit, int]]] = {}
        for edit in self.edits:
            for number in edit.text.added_lines:
                for term in _terms_on(edit.text.after.lines[number][:LONGEST_LINE]):
                    found.setdefault(term, []).append((edit, number))
        return found

    @cached_property
    def _earlier_text(self) -> str:
        """A sentence that was moved from another page, or only wrapped anew, is not new."""
        return " ".join(word for old, _ in self._changes if old for word in self.pages.text(old).split())

    def decisions(self) -> Iterator[tuple[object, Sighting]]:
        """The amounts and dates that are new to a page, and that are not one more of a pattern that it has."""
        for edit in self.edits:
            before, after = edit.text.before, edit.text.after
            added = (after.lines[number][:LONGEST_LINE] for number in edit.text.added_lines)
            has_an_amount = any(value.sort not in WORDS_AND_CODE for line in added for value in values_on_line(line))
            for stated in edit.text.added[:_MOST_PLACES] if has_an_amount else ():
                if not (key := rival_key(stated)):
                    continue
                lead = stated.before.strip()
                if lead not in before.text and after.text.count(lead) == 1:
                    yield key, Sighting(self.pages, edit.after, stated)


@lru_cache(maxsize=1024)  # a branch's lines are read again each time trunk moves
def _terms_on(line: str) -> set[str]:
    """A quick look, which reads no structure. Any word may be a name, and any line code."""
    terms = {line.strip(" \t$"), *re.findall(r"\w+", line.lower())}
    return terms.union(*(value.terms for value in values_on_line(line)))


def stale_values(sides: MergeSides) -> Iterator[PageWarning]:
    ours = _Side(sides.branch, [(change.base, change.branch) for change in sides.changes])
    theirs = _Side(sides.trunk, sides.trunk_edits)
    yield from _replaced(sides, ours, theirs)
    yield from _replaced(sides, theirs, ours)
    yield from _decided_twice(ours, theirs)


def _replaced(sides: MergeSides, changer: _Side, other: _Side) -> Iterator[PageWarning]:
    is_branch = changer.pages is sides.branch
    in_all = Counter[str]()
    for edit in changer.edits:
        on_this_page = Counter[str]()
        for change in _replacements(edit, None if is_branch else other):
            key, stale = change.old.value.key, list[Sighting]()
            in_all[key] += 1
            on_this_page[key] += 1
            reads_own_text = is_branch and change.new is not None
            if in_all[key] <= _MOST_CHANGES:
                stale += other.newly_stale(change, is_unaware=True)
                stale += changer.newly_stale(change, is_unaware=False) if reads_own_text else []
            if reads_own_text and on_this_page[key] <= _MOST_CHANGES:
                stale += _left_on_the_page(sides, edit, change)
            yield from (_warning(sides, changer.pages, edit, change, sighting) for sighting in stale)


def _replacements(edit: _Edit, only_if_in: _Side | None) -> list[Replacement]:
    """With `only_if_in`, an edit is not read closely unless that side's new text has a term that it removed."""
    key = edit.before and (ref_of(edit.after).kind, edit.before.version, edit.after.version)
    if key is None or key in _replace_nothing:
        return []
    terms = edit.text.removed_terms
    if terms and only_if_in and terms.isdisjoint(only_if_in.terms):
        return []
    found = edit.text.replacements() if terms else []
    if not found:
        if len(_replace_nothing) >= _MOST_REMEMBERED:
            _replace_nothing.clear()
        _replace_nothing.add(key)
    return found


def _left_on_the_page(sides: MergeSides, edit: _Edit, change: Replacement) -> Iterator[Sighting]:
    """Less the lines that trunk has taken out since."""
    for stated in edit.text.after.with_value(change.old.value)[:_MOST_PLACES]:
        on_trunk = sides.trunk.find(edit.after.lineage) if is_stale(change, stated, is_unaware=False) else None
        if on_trunk and stated.page.lines[stated.line] in sides.trunk.text(on_trunk):
            yield Sighting(sides.branch, edit.after, stated)


def _warning(sides: MergeSides, changer: Snapshot, edit: _Edit, change: Replacement, sighting: Sighting) -> PageWarning:
    who, old, new = changer.view.chain.name, change.old, change.new
    if new:
        cause = Sighting(changer, edit.after, new).place()
        says = f"{who} changed {quoted(old.written)} to {quoted(new.written)} in {edit.after.name}"
    else:
        assert edit.before is not None
        cause = Sighting(sides.fork, edit.before, old).place()
        says = f"{who} removed it from {edit.after.name}"
    can_fix = sighting.side is sides.branch or sighting.state.slot not in sides.conflicts
    return stale_value(sighting, says, cause, sure_fix(change, sighting.stated) if can_fix else None)


def _decided_twice(branch: _Side, trunk: _Side) -> Iterator[PageWarning]:
    """Either may be the right one, so there is no fix."""
    ours_by_key = dict(branch.decisions()) if trunk.edits else {}
    for key, theirs in trunk.decisions() if ours_by_key else ():
        ours = ours_by_key.get(key)
        if ours and not is_same_value(ours.stated, theirs.stated) and not are_parallel(ours.stated, theirs.stated):
            says = f"{theirs.state.name} on trunk now says {quoted(theirs.stated.written)}"
            yield stale_value(ours, says, theirs.place(), None)


def statements(pages: Snapshot, state: State | None) -> PageStatements:
    return PageStatements(ref_of(state), pages.text(state)) if state else PageStatements(Ref(""), "")


def stood_in(earlier: PageStatements, stated: StatedValue) -> bool:
    """Whether the page said this before. A sentence that was only touched up is not new."""
    return any(are_alike(other.words, stated.words) for other in earlier.with_value(stated.value))


def stale_value(sighting: Sighting, but: str, cause: TextPlace, fix: str | None) -> PageWarning:
    state, stated = sighting.state, sighting.stated
    return PageWarning(
        "stale_value",
        state.name,
        f"{state.name} says {quoted(stated.written)}, but {but}.",
        warning_id(state, "value", stated.value.key, stated.sentence),
        sighting.place(),
        cause,
        fix,
    )
