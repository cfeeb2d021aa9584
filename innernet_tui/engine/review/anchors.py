"""Tying a thread to its page and quote, and finding them again after edits and renames."""

from collections.abc import Sequence

from innernet_tui.engine import lookup
from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.branches.moved_pages import lineage_now
from innernet_tui.engine.branches.three_way import Delta, branch_deltas, by_slot
from innernet_tui.engine.scope import iso_time
from innernet_tui.engine.store import contents, threads
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, slot_of
from innernet_tui.engine.store.threads import ThreadRow
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.model.attribution import Label
from innernet_tui.model.comments import Comment, QuotedSide, QuoteLocation, Thread
from innernet_tui.model.pages import Ref
from innernet_tui.text.diff import hunks, split_lines
from innernet_tui.text.quotes import QuoteSpan, find_quote, follow_quote
from innernet_tui.text.truncate import one_line

Sides = dict[QuotedSide, State | None]


def anchored(
    tx: Tx, branch: Chain, row: ThreadRow, page: Ref, quote: str | None, side: QuotedSide | None, line: int | None
) -> ThreadRow:
    """The row of a new thread, with its page and its quote filled in."""
    slot = slot_of(*page)
    delta = by_slot(branch_deltas(tx, branch)).get(slot)
    shown = delta.shown if delta else lookup.state_named(View(tx, branch), *page)
    row = row._replace(lineage=shown.lineage, page=shown.name, kind=page.kind)
    if quote is None:
        return row
    sides: Sides = _sides_of(delta) if delta else {"branch": shown}
    versions = {name: state.version for name, state in sides.items() if state}
    texts = {name: contents.read(tx, version) for name, version in versions.items()}
    for name in [side] if side else texts:
        if places := find_quote(texts.get(name, ""), quote):
            other = texts.get("branch" if name == "base" else "base", "")
            occurrence = _place_meant(places, texts[name], other, line, quote)
            return row._replace(side=name, version=versions[name], quote=quote, occurrence=occurrence)
    raise NotFound(f"{shown.name!r} does not say {one_line(quote, 80)!r} on {branch.name}. Quote it exactly.")


def described(tx: Tx, branch: Chain, rows: Sequence[ThreadRow], deltas: Sequence[Delta]) -> list[Thread]:
    """One branch's threads as they stand now, given the branch's `deltas`."""
    # The second loop wins, so a page is found by its own identity before that of a page that it is in conflict with.
    changes = {state.lineage: delta for delta in deltas for state in _sides_of(delta).values() if state}
    changes |= {delta.shown.lineage: delta for delta in deltas}
    comments = threads.comments_of(tx, [row.id for row in rows])
    found, labels = [], Labels(tx)
    waiting = labels.of_branch(branch) if any(row.quote for row in rows) else Label()
    # Threads on one version are taken together, since comparing two versions is the costly part.
    for row in sorted(rows, key=lambda row: row.version or ""):
        page, location, is_outdated = _found_again(View(tx, branch), row, changes)
        is_resolved = row.resolved_by is not None
        found.append(
            Thread(
                row.id,
                branch.name,
                page,
                row.kind,
                row.quote,
                is_outdated,
                is_resolved,
                tuple(
                    Comment(one.author, one.text, iso_time(one.created_at), **labels.of_comment(one))
                    for one in comments[row.id]
                ),
                location,
                None if is_resolved else row.waits_for,
                row.resolved_by,
                **(waiting if row.quote and row.side == "branch" else Label()),
            )
        )
    return sorted(found, key=lambda thread: thread.id)


def _found_again(
    branch: View, row: ThreadRow, changes: dict[int, Delta]
) -> tuple[str | None, QuoteLocation | None, bool]:
    """The name that a thread's page has now, where its quote stands, and whether what it is about is gone."""
    if row.lineage is None:
        return None, None, False
    lineage = row.lineage if row.lineage in changes else lineage_now(branch, row.lineage)
    if delta := changes.get(lineage):
        name, state = delta.shown.name, _sides_of(delta)[row.side]
    elif state := branch.find(lineage):
        name = state.name
    else:
        return row.page, None, True
    if row.quote is None:
        return name, None, False
    location = _location(branch.tx, row, state) if state else None
    return name, location, not (location and location.text)


def _sides_of(delta: Delta) -> Sides:
    """In the order in which a quote is looked for."""
    return {"branch": delta.branch, "base": delta.base, "trunk": delta.trunk}


def _place_meant(places: list[QuoteSpan], text: str, other: str, line: int | None, quote: str) -> int:
    """The index of the place nearest `line` or, with no line, of the only one that differs from the `other` text."""
    if len(places) == 1:
        return 0
    lines = [place.lines_in(text) for place in places]
    if line is not None:
        return min(range(len(places)), key=lambda index: abs(lines[index][0] - line))
    edits = hunks(split_lines(other), split_lines(text))
    changed = [
        index for index, (first, last) in enumerate(lines) if any(e.b_start < last and first <= e.b_end for e in edits)
    ]
    if len(changed) != 1:
        raise InvalidInput(f"The page says {one_line(quote, 80)!r} {len(places)} times. Quote more, so that it is one.")
    return changed[0]


def _location(tx: Tx, row: ThreadRow, state: State) -> QuoteLocation | None:
    assert row.version is not None and row.quote is not None
    quoted, now = contents.read(tx, row.version), contents.read(tx, state.version)
    places = find_quote(quoted, row.quote)
    if row.occurrence >= len(places):  # `redact` has taken out part of the quote
        return None
    span = follow_quote(quoted, places[row.occurrence], now)
    return QuoteLocation(row.side, *span.lines_in(now), now[span.start : span.end])
