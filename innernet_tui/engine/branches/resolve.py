"""A reviewer's decisions on a branch: settling its conflicts, and dropping its changes."""

from collections.abc import Collection, Sequence

from innernet_tui.engine import lookup
from innernet_tui.engine.branches import refusals
from innernet_tui.engine.branches.comparing import Links, comparison, links_when_needed
from innernet_tui.engine.branches.rearranging import Rearrangement
from innernet_tui.engine.branches.refusals import Proposed
from innernet_tui.engine.branches.three_way import Delta, by_slot, compared_pages, deltas, named
from innernet_tui.engine.pages import save
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import contents
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.fork_points import PageSides, look
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput, Moved, NotFound, Refused
from innernet_tui.model.branches import Resolution
from innernet_tui.model.pages import ABSENT, Edit, PageEntry, Ref, Saved
from innernet_tui.text.names import name_key


def proposed_state(view: View, delta: Delta, links: Links | None = None) -> State | None:
    """The page as its full proposal would leave it, or None if that needs a person."""
    proposal = comparison(view.tx, delta, proposal=True, links=links or links_when_needed(view)).proposal
    if proposal is None or proposal.content is None:
        return None
    return _with_text(view, delta, proposal.name, proposal.content)


def resolve(scope: Scope, tx: Tx, branch: Chain, resolutions: Sequence[Resolution]) -> Chain:
    if not resolutions:
        raise InvalidInput("There is nothing to resolve. Name at least one conflict.")
    touched = compared_pages(tx, branch)
    conflicts = by_slot([delta for delta in deltas(touched) if delta.status == "conflict"])
    view = View(tx, branch)
    links = links_when_needed(view)
    settled: dict[Delta, State | None] = {}
    for resolution in resolutions:
        delta = _conflict_named(conflicts, branch, resolution)
        if delta in settled:
            raise InvalidInput(f"{resolution.name!r} is resolved twice. Give it one resolution.")
        settled[delta] = _outcome(view, delta, resolution, links)
    overruled = [delta for delta, outcome in settled.items() if _overrules(view, delta, outcome, links)]
    branch = _record(scope, view, touched, settled)
    refusals.keep(scope, tx, branch, map(Proposed.by, overruled))
    return branch


def accept_proposals(scope: Scope, tx: Tx, branch: Chain, only: Collection[int] | None = None) -> Chain:
    """Resolve each conflict that has a full proposal: all of them, or those in the lineages `only`."""
    view, touched = View(tx, branch), compared_pages(tx, branch)
    links = links_when_needed(view)
    settled: dict[Delta, State | None] = {}
    for delta in deltas(touched):
        is_wanted = delta.status == "conflict" and (only is None or not delta.lineages.isdisjoint(only))
        if is_wanted and (state := proposed_state(view, delta, links)):
            settled[delta] = state
    return _record(scope, view, touched, settled) if settled else branch


def drop(scope: Scope, tx: Tx, branch: Chain, ref: Ref, reason: str) -> Saved:
    touched = compared_pages(tx, branch)
    (delta,) = named(deltas(touched), [ref], f"`innernet-tui branch diff {branch.name}` lists them.")
    moves = Rearrangement(tx, branch, touched)
    for page in delta.pages:
        moves.take_out(page.branch)
    for page in delta.pages:
        if page.other_bases or (page.base and not moves.is_free(page.base.slot)):
            # It has no one version or name to go back to. Trunk's leaves nothing to merge just as well.
            moves.shift(page.lineage)
            moves.put(page.trunk)
        else:
            moves.put(page.base)
    branch = moves.commit(scope, "save", refusals.with_reason(f"Drop the change to {delta.shown.name}", reason))
    refusals.keep(scope, tx, branch, [Proposed.by(delta)])
    was = delta.pages[0].base if delta.is_over_a_name else delta.base
    now = View(tx, branch).get(was.slot) if was else None
    entry = PageEntry((was or delta.shown).name, ref.kind, now.version if now else ABSENT)
    added, removed = int(delta.branch is None), int(was is None)
    return Saved(branch.head_hash, (entry,), added, 1 - added - removed, removed)


def drop_part(scope: Scope, tx: Tx, branch: Chain, ref: Ref, edits: Sequence[Edit], reason: str) -> Saved:
    checked = save.checked(edits)
    proposed = View(tx, branch).get_many(checked)
    others = f" and {len(edits) - 1:,} more" if len(edits) > 1 else ""
    saved = save.save(scope, tx, branch, checked, refusals.with_reason(f"Drop a change to {ref.name}{others}", reason))
    branch = lookup.branch_named(tx, branch.name)
    kept = View(tx, branch).get_many(checked)
    changed = [slot for slot in checked if kept.get(slot) != proposed.get(slot)]
    refusals.keep(scope, tx, branch, (Proposed(kept.get(slot), proposed.get(slot)) for slot in changed))
    return saved


def _overrules(view: View, delta: Delta, outcome: State | None, links: Links) -> bool:
    """Whether nothing is left of the branch's change. If even the proposal is trunk's text, trunk has it already."""
    if look(outcome) != look(delta.trunk):
        return False
    return outcome is None or look(proposed_state(view, delta, links)) != look(outcome)


def _conflict_named(conflicts: dict[str, Delta], branch: Chain, resolution: Resolution) -> Delta:
    delta = conflicts.get(slot_of(resolution.name, resolution.kind))
    look_again = f"Look at `innernet-tui branch diff {branch.name}`"
    if resolution.version and (delta is None or delta.version != resolution.version):
        raise Moved(f"The conflict in {resolution.name!r} has moved since that version was read. {look_again} again.")
    if delta is None:
        known = {delta.shown.name for delta in conflicts.values()}
        raise NotFound.among("conflict in", resolution.name, known, f"{look_again}.")
    return delta


def _outcome(view: View, delta: Delta, resolution: Resolution, links: Links) -> State | None:
    name = delta.shown.name
    if resolution.take != "content" and resolution.content is not None:
        raise InvalidInput(f"The resolution of {name!r} has a text and also takes {resolution.take}. Give only one.")
    match resolution.take:
        case "trunk":
            return delta.trunk
        case "branch":
            return delta.branch
        case "proposal":
            if state := proposed_state(view, delta, links):
                return state
            raise Refused(f"The proposal for {name!r} has a conflict left. Take a side, or give the resolved text.")
    if not resolution.version:
        raise InvalidInput(
            f"A resolution with its own text must name the conflict's version, from the diff of {name!r}."
        )
    if resolution.content is None:
        return None
    from innernet_tui.engine.pages.proposals import proposed_name

    names = (state and state.name for state in (delta.trunk, delta.base, delta.branch))
    text = contents.stored_form(resolution.content, name, resolution.kind)
    return _with_text(view, delta, resolution.new_name or proposed_name(*names), text)


def _with_text(view: View, delta: Delta, name: str, text: str) -> State:
    tx = view.tx
    states = [state for state in (delta.branch, delta.trunk, delta.base) if state]
    named = sorted((s for s in states if name_key(s.name) == name_key(name)), key=lambda state: state.name != name)
    if not named:
        raise InvalidInput(f"No side calls the page {name!r}. Resolve it under one of its names, then rename it.")
    return named[0]._replace(version=contents.add(tx, text, states[0].version), lineage=states[0].lineage)


def _record(scope: Scope, view: View, touched: Sequence[PageSides], settled: dict[Delta, State | None]) -> Chain:
    """Commit each conflict's outcome. Only the page that was shown as trunk's side is shifted: it alone was seen."""
    moves = Rearrangement(view.tx, view.chain, touched)
    for delta in settled:
        moves.take_out(delta.branch)
        if delta.is_over_a_name and delta.trunk:
            moves.take_out(view.find(delta.trunk.lineage))
    for delta, outcome in settled.items():
        (page,) = delta.pages
        seen = delta.trunk.lineage if delta.trunk else page.lineage
        moves.shift(seen)
        if not (delta.is_over_a_name and page.trunk):
            moves.put(outcome and outcome._replace(lineage=seen))
        elif outcome == delta.trunk:
            # Trunk's page keeps the name, so the branch's rename is off. Its text stays, under its old name.
            moves.put(outcome)
            moves.put_aside(delta.shown._replace(lineage=page.lineage))
        else:
            moves.put(outcome and outcome._replace(lineage=page.lineage))
    return moves.commit(scope, "resolve", f"Resolve {save.named_briefly([delta.shown.name for delta in settled])}")
