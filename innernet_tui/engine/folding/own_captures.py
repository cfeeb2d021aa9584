"""What one writer's captures may do to another's."""

from collections.abc import Sequence

from innernet_tui.engine import repo_files
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import captures
from innernet_tui.engine.store.captures import CaptureRow
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import digest
from innernet_tui.model.captures import NewCapture


def kept_before(scope: Scope, tx: Tx, capture: NewCapture) -> tuple[CaptureRow | None, str]:
    """The capture that this one repeats, if any, and the key to keep it under otherwise.

    Anyone can send any words under a real commit's key or sha. So an unreviewed capture stands for a person's only if
    it says the same, and changes no path's fate: only a person's capture is believed about that. Otherwise the person's
    is kept too, under a key that their next try will come to again.
    """
    key, known = capture.key, captures.known_as(tx, capture.key, capture.sha)
    while known and not scope.actor.is_agent:
        (kept,) = captures.numbered(tx, [known.number])
        says_the_same = kept.version == digest(capture.content.encode())
        if not kept.details.get("sender") or (says_the_same and not _moves_or_brings_back(tx, capture)):
            break
        key = digest(key.encode())
        known = captures.known_as(tx, key)
    return known, key


def _moves_or_brings_back(tx: Tx, capture: NewCapture) -> bool:
    return bool(capture.moves) or any(repo_files.path_now(tx, path) != path for path in capture.paths)


def may_mark(scope: Scope, tx: Tx, numbers: Sequence[int]) -> list[int]:
    """Those that this writer may mark as merged, folded or read by a model.

    For a held writer, only those that they sent as such: what a fold makes of any other may land on trunk.
    """
    if not scope.is_held(tx):
        return list(numbers)
    sent = (kept for kept in captures.numbered(tx, numbers) if kept.author == scope.author)
    return [kept.row.number for kept in sent if kept.details.get("sender") == scope.actor.kind]
