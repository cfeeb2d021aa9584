"""What is broken in a memory as it stands: dead links, and values that a ledger calls superseded."""

from collections.abc import Iterator
from functools import cache

from innernet_tui.engine.links.page_links import describe
from innernet_tui.engine.links.snapshot import Snapshot, ref_of
from innernet_tui.engine.store.records import State, kind_of
from innernet_tui.engine.warnings.findings import line_place, not_dismissed, place_of, quoted, warning_id
from innernet_tui.engine.warnings.stale_values import Sighting, narrowed, stale_value
from innernet_tui.model.links import PageWarning, TextPlace
from innernet_tui.model.pages import Ref
from innernet_tui.text.values.matching import is_same_value, is_stale, is_told_as_past
from innernet_tui.text.values.replacements import places_of_phrase, superseded_in, values_replaced
from innernet_tui.text.values.statements import PageStatements


def memory_warnings(pages: Snapshot) -> tuple[PageWarning, ...]:
    states = pages.every_state()
    found = [warning for state in states for warning in _dead_links(pages, state)]
    return not_dismissed(pages.view.tx, [*found, *_superseded(pages, states)])


def still_stated(pages: Snapshot, old: str, new: str) -> tuple[TextPlace, ...]:
    """Each place with a value of `old` that `new` lacks, in any spelling. If it has none, each with `old` itself."""
    changes = values_replaced(old, new)
    if not changes:
        spans = ((state, places_of_phrase(_statements(pages, state), old)) for state in pages.every_state())
        return tuple(place_of(pages, state, *span) for state, found in spans for span in found)
    places = []
    for change in changes:
        term = change.old.value.terms[0]
        for state in pages.states(pages.mentions.slots_with(pages.view, "values", term)):
            for stated in _statements(pages, state).with_term(term):
                if is_same_value(change.old, stated) and not is_told_as_past(stated, change.new):
                    places.append(narrowed(Sighting(pages, state, stated), change.old).place())
    return tuple(places)


def _statements(pages: Snapshot, state: State) -> PageStatements:
    return PageStatements(ref_of(state), pages.text(state))


def _dead_links(pages: Snapshot, state: State) -> Iterator[PageWarning]:
    for link in pages.links(state):
        found = describe(pages, state, link)
        if link.is_unused or found.status in ("found", "file", "outside"):
            continue
        target = pages.state(Ref(found.page, found.kind)) if found.page else None
        if found.status == "ambiguous":
            why = f"that could be {' or '.join(found.candidates[:4])}"
        else:
            why = f"{found.page} has no such heading" if target else "there is no such page"
        yield PageWarning(
            "dead_link",
            state.name,
            f"{state.name} links to {quoted(link.target)}, but {why}.",
            warning_id(state, "link", link.target),
            place_of(pages, state, link.start, link.end),
            target and line_place(pages, target, 0),
        )


def _superseded(pages: Snapshot, states: list[State]) -> Iterator[PageWarning]:
    @cache
    def statements(state: State) -> PageStatements:
        return _statements(pages, state)

    for state in states:
        if kind_of(state.slot) == "node" or "→" not in pages.text(state):
            continue
        for entry, change in superseded_in(statements(state)):
            cause = place_of(pages, state, entry.start, entry.start + len(entry.text.partition("\n")[0]))
            term = change.old.value.terms[0]
            now = f" by {quoted(change.new.written)}" if change.new else ""
            for other in pages.states(pages.mentions.slots_with(pages.view, "values", term)):
                for stated in statements(other).with_term(term):
                    if is_stale(change, stated, is_rare=True, is_new=True):
                        but = f"the ledger of {state.name} has that superseded{now} on {entry.date}"
                        yield stale_value(narrowed(Sighting(pages, other, stated), change.old), but, cause, change.new)
