"""Tying a thread to its page and quote, and finding them again after edits and renames."""

from collections.abc import Sequence, Set
from dataclasses import replace
from itertools import groupby, islice, takewhile

from innernet_tui.engine import lookup
from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.branches.moved_pages import lineage_now
from innernet_tui.engine.branches.three_way import Delta, branch_deltas, by_slot
from innernet_tui.engine.scope import iso_time
from innernet_tui.engine.store import contents, threads
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, kind_of, slot_of
from innernet_tui.engine.store.senders import SENDERS
from innernet_tui.engine.store.threads import CommentRow, ThreadRow
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.model.attribution import Label
from innernet_tui.model.comments import Comment, QuotedSide, QuoteLocation, Thread
from innernet_tui.model.pages import Ref
from innernet_tui.text.diff import hunks, split_lines
from innernet_tui.text.quotes import QuoteSpan, find_quote, follow_quote, follow_sentence
from innernet_tui.text.truncate import one_line

Sides = dict[QuotedSide, State | None]

_MOST_SAVES_FOLLOWED = 20
_MOST_PAGES_SEARCHED = 50  # for a sentence that left its page
_MOST_THREADS_TRIED = 100  # for a sentence that came from another page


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


def of_rows(tx: Tx, rows: Sequence[ThreadRow]) -> list[Thread]:
    """Threads of any branches as they stand now, oldest first."""
    found: list[Thread] = []
    for name, own in groupby(sorted(rows, key=lambda row: row.branch), key=lambda row: row.branch):
        branch = lookup.branch_named(tx, name)
        found += described(tx, branch, list(own), branch_deltas(tx, branch))
    return sorted(found, key=lambda thread: thread.id)


def threads_behind(view: View, page: State, merged: Set[str] = frozenset(), earlier: int | None = None) -> list[Thread]:
    """The threads that say why a page reads as it does, each with its `location` in that text.

    They are all that the branches `merged` have on the page or on themselves, and from any other branch that was merged
    by then, or is the one viewed, those whose sentence stands here, wherever it began. `earlier` is a lineage that the
    page had before.
    """
    tx = view.tx
    # A page that both sides added has another lineage on the branch.
    namesakes = [View(tx, lookup.branch_named(tx, name)).get(page.slot) for name in merged]
    lineages = {page.lineage, earlier or 0, *(state.lineage for state in namesakes if state)}
    own = threads.on_pages(tx, lineages, merged)
    others = [row for row in threads.written_with(view, page.lineage, _MOST_THREADS_TRIED) if row not in own]
    branches = {name: lookup.branch_named(tx, name) for name in {row.branch for row in own + others}}
    landed = {name for name, one in branches.items() if one.status == "merged" and one.status_serial <= view.upto}
    text = contents.read(tx, page.version)
    locations: dict[ThreadRow, QuoteLocation | None] = {}
    for row in sorted(own + others):
        if row.branch in {*merged, *landed, view.chain.name}:
            has_moved = row in others
            location = _place_in(view, page, text, row, branches[row.branch], has_moved=has_moved)
            if location or (row.branch in merged and not has_moved):
                locations[row] = location
    found = []
    for (row, location), thread in zip(locations.items(), of_rows(tx, list(locations)), strict=True):
        is_outdated = row.quote is not None and not (location and location.text)
        found.append(replace(thread, page=thread.page and page.name, location=location, outdated=is_outdated))
    return found


def _place_in(
    view: View, page: State, text: str, row: ThreadRow, branch: Chain, *, has_moved: bool
) -> QuoteLocation | None:
    """Where `page` has a thread's sentence. One from another page must have left that, and be new here since."""
    tx = view.tx
    quoted, span = _as_quoted(tx, row)
    if span is None:
        return None
    home = _text_of(view, row.lineage or 0) if has_moved else text
    if row.side == "branch" and not follow_sentence([(quoted, home)], span):
        quoted, span = _last_seen(View(tx, branch), row, quoted, span)
    changes = [(quoted, home)]
    if has_moved:
        then = View(tx, branch, threads.head_when_started(tx, branch, row.id))
        changes.append((_text_of(then, page.lineage), text))
    found = follow_sentence(changes, span)
    return _location("trunk", found[1], text) if found and found[0] == len(changes) - 1 else None


def _text_of(view: View, lineage: int) -> str:
    state = view.find(lineage)
    return contents.read(view.tx, state.version) if state else ""


def described(tx: Tx, branch: Chain, rows: Sequence[ThreadRow], deltas: Sequence[Delta]) -> list[Thread]:
    """One branch's threads as they stand now, given the branch's `deltas`."""
    # The second loop wins, so a page is found by its own identity before that of a page that it is in conflict with.
    changes = {state.lineage: delta for delta in deltas for state in _sides_of(delta).values() if state}
    changes |= {delta.shown.lineage: delta for delta in deltas}
    comments = threads.comments_of(tx, [row.id for row in rows])
    edited = {(one.thread, one.number) for one in SENDERS.among(tx, "thread", comments) if one.edited_at is not None}
    found, labels = [], Labels(tx)
    waiting = labels.of_branch(branch) if any(row.quote for row in rows) else Label()

    def comment_of(row: CommentRow) -> Comment:
        is_edited = (row.thread, row.number) in edited
        return Comment(row.author, row.text, iso_time(row.created_at), is_edited, **labels.of_comment(row))

    # Threads on one version are taken together, since comparing two versions is the costly part.
    for row in sorted(rows, key=lambda row: row.version or ""):
        page, location, is_outdated = _found_again(View(tx, branch), row, changes)
        is_resolved, is_merged = row.resolved_by is not None, branch.status == "merged"
        has_landed = is_merged and location is not None and location.text == row.quote
        found.append(
            Thread(
                row.id,
                branch.name,
                page,
                row.kind,
                row.quote,
                is_outdated,
                is_resolved,
                tuple(map(comment_of, comments[row.id])),
                location,
                None if is_resolved or is_merged else row.waits_for,
                row.resolved_by,
                is_merged,
                **(waiting if row.quote and row.side == "branch" and not has_landed else Label()),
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
    delta = changes.get(lineage)
    state = _sides_of(delta)[row.side] if delta else branch.find(lineage)
    name = delta.shown.name if delta else state.name if state else row.page
    if row.quote is None:
        return name, None, not (delta or state)
    quoted, span = _as_quoted(branch.tx, row)
    if span is None:
        return name, None, True
    now = contents.read(branch.tx, state.version) if state else ""
    if row.side == "branch" and not follow_sentence([(quoted, now)], span):
        quoted, span = _last_seen(branch, row, quoted, span)
        others = [] if follow_sentence([(quoted, now)], span) else _changed_since(branch, row, state)
        found = follow_sentence([(quoted, now), *((old, new) for _, old, new in others)], span) if others else None
        if found and found[0]:
            name, _, now = others[found[0] - 1]
            location = _location(row.side, found[1], now)
            return name, location, not location.text
    if state is None:
        return name, None, True
    location = _location(row.side, follow_quote(quoted, span, now), now)
    return name, location, not location.text


def _last_seen(branch: View, row: ThreadRow, text: str, span: QuoteSpan) -> tuple[str, QuoteSpan]:
    """Follow a quote save by save, since a few rounds of rewording leave little of the sentence as quoted."""
    revisions = islice(branch.revisions(row.lineage or 0, since=branch.chain.fork), _MOST_SAVES_FOLLOWED)
    later = list(takewhile(lambda revision: revision.version != row.version, revisions))
    for newer in (contents.read(branch.tx, one.version) for one in reversed(later) if one.version):
        found = follow_sentence([(text, newer)], span)
        if found and found[1].start < found[1].end:
            text, span = newer, found[1]
    return text, span


def _changed_since(branch: View, row: ThreadRow, own: State | None) -> list[tuple[str, str, str]]:
    """The other pages that were written after the thread began: each one's name, its text then, and its text now."""
    tx = branch.tx
    then = View(tx, branch.chain, threads.head_when_started(tx, branch.chain, row.id))
    written = branch.get_many(sorted(then.slots_apart_from(branch))).values()
    pages = [state for state in written if state != own and kind_of(state.slot) == row.kind][:_MOST_PAGES_SEARCHED]
    before = {id: contents.read(tx, old.version) for id, old in then.find_many(one.lineage for one in pages).items()}
    return [(page.name, before.get(page.lineage, ""), contents.read(tx, page.version)) for page in sorted(pages)]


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


def _as_quoted(tx: Tx, row: ThreadRow) -> tuple[str, QuoteSpan | None]:
    """The text that was quoted from, and the place. There is none once `redact` has taken out part of the quote."""
    text = contents.read(tx, row.version) if row.version else ""
    places = find_quote(text, row.quote or "")
    return text, places[row.occurrence] if row.occurrence < len(places) else None


def _location(side: QuotedSide, span: QuoteSpan, text: str) -> QuoteLocation:
    return QuoteLocation(side, *span.lines_in(text), text[span.start : span.end])
