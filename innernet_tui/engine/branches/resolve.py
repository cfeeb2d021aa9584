"""A reviewer's decisions on a branch: settling its conflicts, and dropping its changes."""

from collections.abc import Sequence

from innernet_tui.engine import lookup
from innernet_tui.engine.branches.three_way import Delta, branch_deltas, changes_by_slot
from innernet_tui.engine.pages import save
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import contents, fork_points
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, kind_of, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput, Moved, NotFound, Refused
from innernet_tui.model.branches import Resolution
from innernet_tui.model.changes import Comparison
from innernet_tui.model.pages import ABSENT, PageEntry, Ref, Saved
from innernet_tui.text.names import name_key


def comparison(tx: Tx, delta: Delta, *, proposal: bool) -> Comparison:
    # The fork point first, as the others are stored against it.
    base, trunk, branch = (lookup.page_or_none(tx, state) for state in (delta.base, delta.trunk, delta.branch))
    if not proposal or delta.status != "conflict":
        return Comparison(delta.change(), trunk, base, branch)
    from innernet_tui.engine.pages.proposals import propose

    return Comparison(delta.change(), trunk, base, branch, propose(trunk, base, branch))


def proposed_state(view: View, delta: Delta) -> State | None:
    """The page as its full proposal would leave it, or None if that needs a person."""
    proposal = comparison(view.tx, delta, proposal=True).proposal
    if proposal is None or proposal.content is None:
        return None
    return _with_text(view, delta, proposal.name, proposal.content)


def resolve(scope: Scope, tx: Tx, branch: Chain, resolutions: Sequence[Resolution]) -> Chain:
    if not resolutions:
        raise InvalidInput("There is nothing to resolve. Name at least one conflict.")
    conflicts = {slot: delta for slot, delta in changes_by_slot(tx, branch).items() if delta.status == "conflict"}
    view = View(tx, branch)
    settled: dict[Delta, State | None] = {}
    for resolution in resolutions:
        delta = _conflict_named(conflicts, branch, resolution)
        if delta in settled:
            raise InvalidInput(f"{resolution.name!r} is resolved twice. Give it one resolution.")
        settled[delta] = _outcome(view, delta, resolution)
    return _record(scope, tx, branch, settled)


def accept_proposals(scope: Scope, tx: Tx, branch: Chain) -> Chain:
    view = View(tx, branch)
    conflicts = (delta for delta in branch_deltas(tx, branch) if delta.status == "conflict")
    settled: dict[Delta, State | None] = {delta: state for delta in conflicts if (state := proposed_state(view, delta))}
    return _record(scope, tx, branch, settled) if settled else branch


def drop(scope: Scope, tx: Tx, branch: Chain, ref: Ref) -> Saved:
    changes = changes_by_slot(tx, branch)
    delta = changes.get(slot_of(*ref))
    if delta is None:
        known = {delta.shown.name for delta in changes.values()}
        raise NotFound.among("change to", ref.name, known, f"`innernet-tui branch diff {branch.name}` lists them.")
    writes = save.placed(View(tx, branch), delta.placing(delta.base), delta.placing(delta.branch))
    branch = scope.commit(tx, branch, "save", f"Drop the change to {delta.shown.name}", writes)
    entry = PageEntry((delta.base or delta.shown).name, ref.kind, delta.base.version if delta.base else ABSENT)
    added, removed = int(delta.branch is None), int(delta.base is None)
    return Saved(branch.head_hash, (entry,), added, 1 - added - removed, removed)


def _conflict_named(conflicts: dict[str, Delta], branch: Chain, resolution: Resolution) -> Delta:
    delta = conflicts.get(slot_of(resolution.name, resolution.kind))
    look_again = f"Look at `innernet-tui branch diff {branch.name}`"
    if resolution.version and (delta is None or delta.version != resolution.version):
        raise Moved(f"The conflict in {resolution.name!r} has moved since that version was read. {look_again} again.")
    if delta is None:
        known = {delta.shown.name for delta in conflicts.values()}
        raise NotFound.among("conflict in", resolution.name, known, f"{look_again}.")
    return delta


def _outcome(view: View, delta: Delta, resolution: Resolution) -> State | None:
    name = delta.shown.name
    if resolution.take != "content" and resolution.content is not None:
        raise InvalidInput(f"The resolution of {name!r} has a text and also takes {resolution.take}. Give only one.")
    match resolution.take:
        case "trunk":
            return delta.trunk
        case "branch":
            return delta.branch
        case "proposal":
            if state := proposed_state(view, delta):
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
    text = save.stored_form(resolution.content, name, resolution.kind)
    return _with_text(view, delta, resolution.new_name or proposed_name(*names), text)


def _with_text(view: View, delta: Delta, name: str, text: str) -> State:
    tx = view.tx
    states = [state for state in (delta.branch, delta.trunk, delta.base) if state]
    named = sorted((s for s in states if name_key(s.name) == name_key(name)), key=lambda state: state.name != name)
    if not named:
        raise InvalidInput(f"No side calls the page {name!r}. Resolve it under one of its names, then rename it.")
    sides = [(side, state) for side, state in ((view, delta.branch), (View(tx, tx.trunk), delta.trunk)) if state]
    is_a_side = any(contents.read(tx, state.version) == text for _, state in sides)
    if kind_of(named[0].slot) == "dimension" and not is_a_side:
        text = save.trimmed(text, sides)
    return named[0]._replace(version=contents.add(tx, text, states[0].version), lineage=states[0].lineage)


def _record(scope: Scope, tx: Tx, branch: Chain, settled: dict[Delta, State | None]) -> Chain:
    after: dict[str, State | None] = {}
    before: dict[str, State | None] = {}
    pins = []
    for delta, state in settled.items():
        after |= delta.placing(state)
        before |= delta.placing(delta.branch)
        for slot in delta.slots:
            pin = fork_points.pin(tx, branch, slot, tx.commits)
            pins.append(pin._replace(point=tx.trunk.head, earlier=pin.earlier or pin.point))
    message = f"Resolve {save.named_briefly([delta.shown.name for delta in settled])}"
    return scope.commit(tx, branch, "resolve", message, save.placed(View(tx, branch), after, before), pins)
