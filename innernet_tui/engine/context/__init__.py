"""The current picture for an intent, within a budget. It reads trunk only."""

from collections.abc import Sequence

from innernet_tui.engine.context import frame, overview, past, relevance
from innernet_tui.engine.context.budget import Packer
from innernet_tui.engine.context.known import Known
from innernet_tui.engine.context.relevance import PassageMatch
from innernet_tui.engine.indexing import indexed
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import vectors
from innernet_tui.engine.store.projects import Tx
from innernet_tui.errors import InvalidInput
from innernet_tui.model.context import LARGEST_BUDGET, SMALLEST_BUDGET, Context
from innernet_tui.text.intents import Intent, read_intent
from innernet_tui.text.tokens import BYTES_PER_TOKEN, clip, size

# The most that each part may take of the budget. What one leaves goes to the focus.
_FRAME_SHARE = 0.15
_OVERVIEW_FRAME_SHARE = 0.4
_PAST_SHARE = 0.5
_LONGEST_NOTICE = 400
_TOKENS_PER_CANDIDATE = 70


def context(scope: Scope, intent: str, budget: int, known: Sequence[str]) -> Context:
    if not SMALLEST_BUDGET <= budget <= LARGEST_BUDGET:
        raise InvalidInput(f"The budget must be from {SMALLEST_BUDGET} to {LARGEST_BUDGET:,} tokens.")
    asked, held = read_intent(intent), Known(known)
    wanted = max(relevance.CANDIDATES, budget // _TOKENS_PER_CANDIDATE)
    with indexed(scope) as tx:
        embedded = vectors.progress(tx)
        if embedded is None:
            return _picture(tx, asked, relevance.ranked(tx, "present", asked.words, wanted), budget, held)
        is_behind = embedded.trunk != tx.trunk.head

    from innernet_tui.engine.context import by_meaning

    vector, notice = by_meaning.sense_of(scope, intent, asked.words, is_behind=is_behind)
    with indexed(scope) as tx:
        found = relevance.ranked(tx, "present", asked.words, wanted)
        if vector:
            found = by_meaning.fused(tx, vector, found, len(asked.words), wanted)
        return _picture(tx, asked, found, budget, held, notice)


def _picture(
    tx: Tx, asked: Intent, found: list[PassageMatch], budget: int, known: Known, notice: str | None = None
) -> Context:
    room = budget * BYTES_PER_TOKEN
    packer = Packer(tx, room, known)
    if notice:
        packer.spend(size(notice := clip(notice, _LONGEST_NOTICE)))
    share = _FRAME_SHARE if found else _OVERVIEW_FRAME_SHARE
    repo, handoff, changes = frame.around(packer, int(room * share))
    matched = bool(found)
    if asked.about_past:
        matched |= past.add(packer, asked.words, found, int(room * _PAST_SHARE))
    if matched:
        packer.fill(found)
    else:
        overview.add(packer)
    focus, periphery, held = packer.finish()
    tokens = -(-(room - packer.room) // BYTES_PER_TOKEN)
    return Context(focus, periphery, repo, handoff, changes, held, matched, asked.about_past, tokens, notice)
