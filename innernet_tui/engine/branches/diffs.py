"""A branch's diff, which names each edit that a removal would lose, and each text that was refused before."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.branches.comparing import last_commit
from innernet_tui.engine.branches.refusals import Proposed, Refusals
from innernet_tui.engine.branches.three_way import Delta
from innernet_tui.engine.store import contents
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.fork_points import look
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State
from innernet_tui.engine.store.views import View
from innernet_tui.model.changes import Diff
from innernet_tui.model.page_change import Change, ChangeStatus
from innernet_tui.text.labels import short_hash
from innernet_tui.text.truncate import one_line

_MOST_NAMED = 200  # each costs a comparison of two texts
_MOST_PLACES = 3
_QUOTE = 60  # characters


def diff_of(tx: Tx, branch: Chain, found: Iterable[Delta]) -> Diff:
    lists: dict[ChangeStatus, list[Change]] = {"added": [], "modified": [], "removed": [], "conflict": []}
    named = 0
    deltas = list(found)
    for delta, change in zip(deltas, with_refusals(tx, deltas), strict=True):
        lost_edit = _lost_edit(tx, branch, delta) if named < _MOST_NAMED else None
        if lost_edit:
            change = replace(change, lost_edit=lost_edit)
            named += 1
        lists[delta.status].append(change)
    added, modified, removed, conflicts = map(tuple, lists.values())
    label = Labels(tx).of_branch(branch if any(lists.values()) else None)
    return Diff(added, modified, removed, conflicts, branch.head_hash, **label)


def with_refusals(tx: Tx, deltas: Sequence[Delta]) -> list[Change]:
    lines = Refusals(tx).of([Proposed.by(delta) for delta in deltas])
    changes = (delta.change() for delta in deltas)
    return [replace(change, refused=line) if line else change for change, line in zip(changes, lines, strict=True)]


def _lost_edit(tx: Tx, branch: Chain, delta: Delta) -> str | None:
    """Also once the conflict is resolved for the removal, as it is the merge that loses the edit."""
    if delta.status == "conflict" and delta.base and delta.branch and not delta.trunk:
        return _edit(View(tx, branch), delta.base, delta.branch)
    if delta.branch or not delta.trunk:
        return None
    if delta.status == "conflict":
        return _edit(View(tx, tx.trunk), delta.base, delta.trunk)
    for page in delta.pages:
        if page.trunk == delta.trunk and page.fork_point.was_resolved:
            before = View(tx, tx.trunk, page.fork_point.oldest).find(page.lineage)
            return _edit(View(tx, tx.trunk), before, delta.trunk)
    return None


def _edit(side: View, before: State | None, after: State) -> str | None:
    """Such as: "a month" → "a year" (ana, 3f2a1b9c on trunk)."""
    if look(before) == look(after):
        return None
    places = _changed_words(*(contents.read(side.tx, state.version) if state else "" for state in (before, after)))
    if before and before.name != after.name:
        places.insert(0, f"renamed to {after.name}")
    if len(places) > _MOST_PLACES:
        places[_MOST_PLACES:] = [f"and {len(places) - _MOST_PLACES:,} more"]
    what, commit = ", ".join(places) or "spacing only", last_commit(side, after, before)
    return f"{what} ({commit.author}, {short_hash(commit.hash)} on {commit.branch})" if commit else what


def _changed_words(before: str, after: str) -> list[str]:
    from innernet_tui.text.diff import hunks  # slow to import, and most diffs lose nothing

    old, new, places = before.split(), after.split(), []
    for hunk in hunks(old, new):
        # One word of what stayed says where: "a month" → "a year".
        place = old[hunk.a_start - 1 : hunk.a_start]
        removed, added = old[hunk.a_start : hunk.a_end], new[hunk.b_start : hunk.b_end]
        if removed and added:
            places.append(f"{_quoted(place + removed)} → {_quoted(place + added)}")
        else:
            places.append(f"added {_quoted(added)}" if added else f"took out {_quoted(removed)}")
    return places


def _quoted(words: list[str]) -> str:
    return f'"{one_line(" ".join(words), _QUOTE, whole_words=True)}"'
