"""What an ask about the past adds to the focus: whole ledgers, and the trunk commits that say why."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from innernet_tui.engine import lookup
from innernet_tui.engine.context import relevance, why
from innernet_tui.engine.context.budget import Packer, cost, excerpt_version
from innernet_tui.engine.context.relevance import PassageMatch
from innernet_tui.engine.indexing import ledgers
from innernet_tui.engine.store import reasons
from innernet_tui.engine.store.reasons import Reason
from innernet_tui.engine.store.records import State, digest, kind_of
from innernet_tui.engine.store.views import View
from innernet_tui.model.context import Excerpt
from innernet_tui.text.refs import ref_to
from innernet_tui.text.terms import Word, index_terms
from innernet_tui.text.tokens import GAP, clip, size

_PAGES = 3
_COMMITS = 8
_COMMITS_PER_PAGE = 3
_LEDGER_SHARE = 0.6


def add(
    packer: Packer, words: Sequence[Word], present: Sequence[PassageMatch], mentioning: Sequence[Reason], room: int
) -> bool:
    """Spend `room` at most, and say whether there was anything to tell."""
    tx, floor = packer.tx, max(packer.room - room, 0)
    in_ledgers = relevance.ranked(tx, "past", words)
    slots = [match.row.slot for match in (*in_ledgers[:1], *present[:1], *in_ledgers) if any(match.scores)]
    # "What changed?" names no subject, so it is about the newest commits and their pages.
    newest = [] if words else reasons.newest(tx, _COMMITS)
    slots += [slot for reason in newest for slot, _ in reasons.pages_touched(tx, reason.serial)]
    states = lookup.searched(tx).get_many(slots)
    pages = [states[slot] for slot in dict.fromkeys(slots) if slot in states][:_PAGES]

    for state in pages:
        if kind_of(state.slot) == "dimension":
            _add_ledger(packer, state, words, int((packer.room - floor) * _LEDGER_SHARE))
    commits = chain(newest, mentioning, _touching(View(tx, tx.trunk), pages))
    has_told = why.add(packer, commits, words, packer.room - floor)
    return bool(pages) or has_told


def _add_ledger(packer: Packer, state: State, words: Sequence[Word], room: int) -> None:
    """All of it if it fits; if not, the lines with most of the words, and then the newest."""
    ref, view = ref_to("ledger", state.name), lookup.searched_in(packer.tx, state.slot)
    label = packer.labels.of_branch(view.branch_of(), state.lineage)
    lines = [clip(line, max(room // 2, 100)) for _, line in ledgers.current(view, state.lineage)]
    if not lines:
        return
    room -= cost(Excerpt(ref, "01234567", GAP, **label))
    kept = set()
    for number in sorted(range(len(lines)), key=lambda number: -_shared(lines[number], words)):
        if (room := room - size(lines[number])) < 0:
            break
        kept.add(number)
    content = "\n".join([*(lines[number] for number in sorted(kept)), *([GAP] if len(kept) < len(lines) else [])])
    fingerprint = bytes.fromhex(digest(content.encode()))
    if packer.known.pieces(fingerprint):
        packer.hold(ref)
    elif kept:
        packer.add(Excerpt(ref, excerpt_version(fingerprint), content, **label))
    else:
        packer.point([ref])


def _shared(text: str, words: Sequence[Word]) -> int:
    return len({word.exact for word in words}.intersection(index_terms(text).split()))


def _touching(trunk: View, pages: Sequence[State]) -> Iterator[Reason]:
    for state in pages:
        revisions = islice(trunk.revisions(state.lineage, _COMMITS_PER_PAGE), _COMMITS_PER_PAGE)
        wrote_it = reasons.on_trunk(trunk.tx, [revision.serial for revision in revisions])
        yield from (reason for reason in wrote_it if reason.is_told)
