"""Turning edits into one commit."""

from collections.abc import Mapping, Sequence

from innernet_tui.engine import lookup
from innernet_tui.engine.pages import moves, old_copies
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import contents, guides
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.details import CommitDetails
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, Write, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput, StaleWrite
from innernet_tui.model.actors import Action
from innernet_tui.model.pages import ABSENT, Edit, Kind, PageEntry, Saved
from innernet_tui.text.names import clean_page_name


def checked(edits: Sequence[Edit]) -> dict[str, Edit]:
    """Edits by slot, with names and texts as they will be stored. Needs no lock, so it comes first."""
    by_slot: dict[str, Edit] = {}
    for edit in edits:
        name = clean(edit.name, edit.kind)
        slot = slot_of(name, edit.kind)
        if slot in by_slot:
            both = f"{by_slot[slot].name!r} and {name!r}"
            raise InvalidInput(f"{both} are one {lookup.noun(edit.kind)}, as letter case does not count. Rename one.")
        content = None if edit.content is None else contents.stored_form(edit.content, name, edit.kind)
        by_slot[slot] = Edit(name, content, edit.kind, edit.base)
    return by_slot


def save(
    scope: Scope,
    tx: Tx,
    chain: Chain,
    edits: Mapping[str, Edit],
    message: str,
    action: Action = "save",
    details: CommitDetails | None = None,
    *,
    limits_ledgers: bool = False,
) -> Saved:
    """Commit `checked` edits. With `details` there is a commit even if no page changes."""
    view = View(tx, lookup.writable(chain))
    before = view.get_many(edits)
    guides.refuse_writes(tx, (edit.name for slot, edit in edits.items() if slot not in before))
    refuse_stale(view, edits, before)
    limits_ledgers = limits_ledgers or action == "fold"
    after = {slot: _state_after(view, slot, edit, before.get(slot), limits_ledgers) for slot, edit in edits.items()}
    after |= moves.keeping_identity(view, before, after)
    changed = {slot: state for slot, state in after.items() if state != before.get(slot)}
    entries = tuple(
        PageEntry(state.name if state else edit.name, edit.kind, state.version if state else ABSENT)
        for edit, state in zip(edits.values(), after.values(), strict=True)
    )
    if not changed and not details:
        return Saved(None, entries)
    added = sum(slot not in before for slot in changed)
    removed = sum(state is None for state in changed.values())
    writes = writes_for(changed, before)
    if not message.strip():
        verb = "Add" if added == len(changed) else "Remove" if removed == len(changed) else "Update"
        message = f"{verb} {named_briefly([write.name for write in writes])}"
    unversioned = {slot: state for slot, state in changed.items() if edits[slot].base is None}
    shifts = old_copies.doubts(view, unversioned) if chain.fork and unversioned else []
    chain = scope.commit(tx, chain, action, message, writes, shifts, details=details)
    return Saved(chain.head_hash, entries, added, len(changed) - added - removed, removed)


def placed(view: View, after: Mapping[str, State | None], before: Mapping[str, State | None]) -> list[Write]:
    """The writes that bring in pages from elsewhere. One whose identity another page here has starts a new log."""
    staying = {state.lineage for slot, state in after.items() if state and _same_page(state, before.get(slot))}
    distinct = dict(after)
    for slot, state in after.items():
        if state and not _same_page(state, before.get(slot)):
            if state.lineage in staying or ((twin := view.find(state.lineage)) and twin.slot not in after):
                distinct[slot] = state._replace(lineage=view.tx.new_lineage())
            staying.add(state.lineage)
    return writes_for(distinct, before)


def writes_for(after: Mapping[str, State | None], before: Mapping[str, State | None]) -> list[Write]:
    """An emptied slot names the lineage of its page only if the page is gone, and not if it moved to another slot."""
    living = {state.lineage for state in after.values() if state}
    writes = []
    for slot, state in after.items():
        if state:
            writes.append(Write(*state))
        elif gone := before.get(slot):
            writes.append(Write(slot, gone.name, None, None if gone.lineage in living else gone.lineage))
        else:
            writes.append(Write(slot, slot[2:], None, None))
    return writes


def named_briefly(names: Sequence[str]) -> str:
    if len(names) > 3:
        return f"{names[0]}, {names[1]} and {len(names) - 2} more"
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def _same_page(state: State, other: State | None) -> bool:
    return other is not None and other.lineage == state.lineage


def clean(name: str, kind: Kind) -> str:
    return clean_page_name(name, "node's id" if kind == "node" else "page's name")


def _state_after(view: View, slot: str, edit: Edit, before: State | None, limits_ledger: bool) -> State | None:
    if edit.content is None:
        if before is None and edit.base is None:
            raise lookup.missing_page(view, edit.name, edit.kind)
        return None
    if before:
        text = edit.content
        if limits_ledger and edit.kind == "dimension":
            from innernet_tui.engine.pages import ledger_limit

            text = ledger_limit.limited(text, view, before)
        return before._replace(version=contents.add(view.tx, text, before.version))
    # A page that comes back under its old name takes up its old log, as a file does in git.
    lineage = view.last_lineage(slot)
    if lineage is None or view.find(lineage):
        lineage = view.tx.new_lineage()
    return State(slot, edit.name, contents.add(view.tx, edit.content), lineage)


def refuse_stale(view: View, edits: Mapping[str, Edit], current: Mapping[str, State]) -> None:
    moved = [
        (edit, state)
        for slot, edit in edits.items()
        if edit.base not in (None, state.version if (state := current.get(slot)) else ABSENT)
    ]
    if moved:
        from innernet_tui.engine.pages.proposals import stale

        names = named_briefly([repr(edit.name) for edit, _ in moved])
        raise StaleWrite(
            f"{names} changed since the version that this write started from, so nothing was written. "
            "Merge your edit with the current text, then save again with its version.",
            tuple(stale(view, edit, state) for edit, state in moved),
        )
