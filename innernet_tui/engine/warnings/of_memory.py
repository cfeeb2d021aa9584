"""What is broken in a memory as it stands: dead links, stale paths, and values that a ledger calls superseded."""

from collections.abc import Iterator
from functools import cache, partial

from innernet_tui.engine.links.snapshot import Snapshot
from innernet_tui.engine.store import captures, guides, mention_rows
from innernet_tui.engine.store.records import State, kind_of
from innernet_tui.engine.store.views import View
from innernet_tui.engine.warnings.findings import not_dismissed, place_of, quoted
from innernet_tui.engine.warnings.stale_paths import StalePaths
from innernet_tui.engine.warnings.stale_values import Sighting, stale_value, statements, stood_in
from innernet_tui.engine.warnings.standing_links import StandingLinks
from innernet_tui.model.links import Checked, PageWarning, TextPlace
from innernet_tui.text.values.fixes import sure_fix
from innernet_tui.text.values.matching import is_same_value, is_stale
from innernet_tui.text.values.replacements import places_of_phrase, superseded_in, values_replaced
from innernet_tui.text.values.stance import is_a_record, is_current


def check_memory(pages: Snapshot) -> Checked:
    states = pages.every_state()
    links = StandingLinks(pages, mention_rows.last_in_empty_slots(pages.view))
    found, tx = [*links.dead_on(states), *_superseded(pages, states)], pages.view.tx
    if captures.repo_line(tx):
        paths = StalePaths(pages)
        found += [warning for state in (*states, *guides.every(tx)) for warning in paths.on(state)]
    return Checked(not_dismissed(tx, found), links.unwritten())


def still_stated(pages: Snapshot, old: str, new: str) -> tuple[TextPlace, ...]:
    """Each place with a value of `old` that `new` lacks, in any spelling. If it has none, each with `old` itself."""
    changes = values_replaced(old, new)
    if not changes:
        read = ((state, statements(pages, state)) for state in pages.every_state())
        found = ((page, place_of(pages, state, *span)) for state, page in read for span in places_of_phrase(page, old))
        return tuple(place for page, place in found if not is_a_record(page, place.line - 1))
    return tuple(
        Sighting(pages, state, stated).place()
        for was, now in changes
        for state in pages.states(pages.mentions.slots_with(pages.view, "values", was.value.terms[0]))
        for stated in statements(pages, state).with_value(was.value)
        if is_same_value(was, stated) and is_current(stated, now)
    )


def _superseded(pages: Snapshot, states: list[State]) -> Iterator[PageWarning]:
    """On the ledger's own page, and in text that other pages have gained since the ledger's line."""
    read = cache(partial(statements, pages))
    for state in states:
        if kind_of(state.slot) == "node" or "→" not in pages.text(state):
            continue
        for entry, change in superseded_in(read(state)):
            line = entry.text.partition("\n")[0]
            cause = place_of(pages, state, entry.start, entry.start + len(line))
            now = f" by {quoted(change.new.written)}" if change.new else ""
            but = f"the ledger of {state.name} has that superseded{now} on {entry.date}"
            then = cache(partial(_when_written, pages, state, line))
            for other in pages.states(pages.mentions.slots_with(pages.view, "values", change.old.value.terms[0])):
                for stated in read(other).with_value(change.old.value):
                    if not is_stale(change, stated, is_unaware=other != state):
                        continue
                    earlier = None if other == state else then().find(other.lineage)
                    if earlier is None or not stood_in(read(earlier), stated):
                        yield stale_value(Sighting(pages, other, stated), but, cause, sure_fix(change, stated))


def _when_written(pages: Snapshot, state: State, line: str) -> Snapshot:
    """The memory just after the commit since which the page has had this line."""
    tx = pages.view.tx
    return Snapshot(pages.mentions, View(tx, tx.trunk, pages.has_had_since(state, line)))
