"""Renaming a page, or every page in a folder, with the links to them."""

from collections.abc import Mapping

from innernet_tui.engine import lookup
from innernet_tui.engine.links.mentions import Mentions
from innernet_tui.engine.links.rewrites import rewrites_for
from innernet_tui.engine.links.snapshot import Snapshot
from innernet_tui.engine.pages import old_copies, save
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, kind_of, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import AlreadyExists, InvalidInput, NotFound
from innernet_tui.model.pages import Edit, PageEntry, Ref, Saved

_BATCH = 500


def rename(scope: Scope, tx: Tx, chain: Chain, ref: Ref, new_name: str, base: str | None) -> Saved:
    """One commit empties the old slot and fills the new one with the same lineage, which is what makes it a rename."""
    view = View(tx, lookup.writable(chain))
    page = view.get(slot_of(*ref))
    if page:
        if base not in (None, page.version):
            save.refuse_stale(view, {page.slot: Edit(page.name, None, ref.kind, base)}, {page.slot: page})
        moved = _named(page, new_name)
        return _commit(scope, view, {page: moved}, f"Rename {page.name} to {moved.name}")

    folder = ref.name.removesuffix("/")
    inside = _pages_in(view, slot_of(folder, ref.kind) + "/")
    if not inside and folder != ref.name:
        raise NotFound(f"No folder {folder[:200]!r}. `innernet-tui pages` lists what there is.")
    if not inside:
        raise lookup.missing_page(view, *ref)
    if base is not None:
        raise InvalidInput(f"{folder!r} is a folder, which has no version. Rename it without one.")
    new_folder, depth = save.clean(new_name.removesuffix("/"), ref.kind), folder.count("/") + 1
    moves = {old: _named(old, f"{new_folder}/{old.name.split('/', depth)[-1]}") for old in inside}
    return _commit(scope, view, moves, f"Rename {folder}/ to {new_folder}/")


def _named(state: State, name: str) -> State:
    kind = kind_of(state.slot)
    name = save.clean(name, kind)
    return state._replace(slot=slot_of(name, kind), name=name)


def _pages_in(view: View, prefix: str) -> list[State]:
    found: list[State] = []
    while True:
        batch = view.listed(prefix, after=found[-1].slot if found else "", limit=_BATCH)
        inside = [state for state in batch if state.slot.startswith(prefix)]
        found += inside
        if len(inside) < _BATCH:
            return found


def _commit(scope: Scope, view: View, moves: Mapping[State, State], message: str) -> Saved:
    before = {old.slot: old for old, new in moves.items() if old != new}
    placed = {new.slot: new for old, new in moves.items() if old != new}
    if not placed:
        return Saved(None, _entries(moves, {}))
    _refuse_taken(list(view.get_many(placed.keys() - before.keys()).values()), len(placed))
    mentions, after = Mentions(view.tx), {**dict.fromkeys(before), **placed}
    relinked = rewrites_for(Snapshot(mentions, view), after)
    writes = save.writes_for({**after, **relinked}, before)
    # Under a name that trunk has used, the page may count as a new text for trunk's, which it has never seen.
    arrived = {new.slot: relinked.get(new.slot, new) for old, new in moves.items() if new.slot != old.slot}
    shifts = old_copies.doubts(view, arrived, renamed=True) if view.chain.fork else []
    chain = scope.commit(view.tx, view.chain, "save", message, writes, shifts)
    mentions.keep(scope)
    return Saved(chain.head_hash, _entries(moves, relinked), modified=len({*placed, *relinked}))


def _refuse_taken(taken: list[State], moving: int) -> None:
    if not taken:
        return
    noun, names = lookup.noun(kind_of(taken[0].slot)), save.named_briefly([repr(one.name) for one in sorted(taken)])
    there = f"There is already a {noun} {names}" if len(taken) == 1 else f"There are already {noun}s {names}"
    nothing_moved = ", so nothing was moved" if moving > 1 else ""
    raise AlreadyExists(f"{there}{nothing_moved}. Choose another name.")


def _entries(moves: Mapping[State, State], relinked: Mapping[str, State]) -> tuple[PageEntry, ...]:
    states = (relinked.get(new.slot, new) for new in moves.values())
    return tuple(PageEntry(state.name, kind_of(state.slot), state.version) for state in states)
