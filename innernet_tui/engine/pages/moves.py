"""Seeing a rename in a page that is removed and one much like it that is added. `text/moved_texts.py` has the rule."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from posixpath import dirname

from innernet_tui.engine.store import contents
from innernet_tui.engine.store.records import State, kind_of
from innernet_tui.engine.store.views import View

_SMALL_MEMORY = 200  # pages
_NEIGHBOURS = 12


def keeping_identity(view: View, before: Mapping[str, State], after: Mapping[str, State | None]) -> dict[str, State]:
    """The pages that one save moves, by their new slots, each with the lineage of the page that it was."""
    gone = [state for slot, state in before.items() if after[slot] is None]
    new = [state for slot, state in after.items() if state and slot not in before]
    return {moved.slot: moved._replace(lineage=old.lineage) for old, moved in moved_states(view, gone, new, after)}


def moved_states(
    view: View, gone: Collection[State], new: Collection[State], changes: Mapping[str, State | None]
) -> list[tuple[State, State]]:
    """Each page that moved, before and after. The pages that stay are the view's, with `changes` laid over them."""
    pairs = []
    for kind in ("dimension", "node"):
        olds = {state.slot: state for state in gone if kind_of(state.slot) == kind}
        news = {state.slot: state for state in new if kind_of(state.slot) == kind}
        if olds and news:
            pairs += _pairs(view, olds, news, changes)
    return pairs


def _pairs(
    view: View, olds: Mapping[str, State], news: Mapping[str, State], changes: Mapping[str, State | None]
) -> list[tuple[State, State]]:
    from innernet_tui.text.moved_texts import pair_moves  # most saves move nothing

    def texts(states: Mapping[str, State]) -> dict[str, str]:
        return {slot[2:]: contents.read(view.tx, state.version) for slot, state in states.items()}

    prefix = next(iter(olds))[:2]

    def staying(likely: Mapping[str, str]) -> Iterator[str]:
        slots = [prefix + name for pair in likely.items() for name in pair]
        return staying_texts(view, slots, {**changes, **dict.fromkeys([*olds, *news])})

    found = pair_moves(texts(olds), texts(news), staying)
    return [(olds[prefix + old], news[prefix + new]) for old, new in found.items()]


def staying_texts(view: View, slots: Collection[str], changes: Mapping[str, State | None]) -> Iterator[str]:
    """The texts of the pages that those in `slots`, all of one kind, may be confused with.

    In a small memory that is every page. In a large one it is those that changed too, and those near in name, which is
    where pages from one template are kept. So a move costs the same however much the memory holds.
    """
    prefix = next(iter(slots))[:2]
    near = view.listed(prefix, limit=_SMALL_MEMORY + 1)
    if len(near) > _SMALL_MEMORY:
        near = [state for start in _starts(slots) for state in view.listed(prefix, after=start, limit=_NEIGHBOURS)]
    states = {state.slot: state for state in near} | dict(changes)
    versions = {state.version for slot, state in states.items() if state and slot.startswith(prefix)}
    return (contents.read(view.tx, version) for version in versions)


def _starts(slots: Iterable[str]) -> set[str]:
    """Where to list from, for one page of each folder. For `team/hr-ana`: `team/`, `team/hr-`, and that name itself."""
    starts = set()
    for slot in {dirname(slot): slot for slot in sorted(slots)}.values():
        starts |= {slot[:2], slot}
        starts |= {slot[: mark.end()] for mark in re.finditer("[/ _-]", slot)}
    return starts
