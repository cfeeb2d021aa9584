"""Commits in the focus: who said what and when, in whole sentences."""

from collections.abc import Iterable, Mapping, Sequence

from innernet_tui.engine.context.budget import Packer
from innernet_tui.engine.context.files import FileLines
from innernet_tui.engine.context.reverts import revert_of
from innernet_tui.engine.scope import iso_time
from innernet_tui.engine.store.reasons import Reason
from innernet_tui.model.context import Excerpt
from innernet_tui.text.commit_messages import names_a_cause
from innernet_tui.text.terms import Word, spaced_terms
from innernet_tui.text.tokens import GAP, clip, size

_MOST_COMMITS = 10
_SHARES = (0.36, 0.24, 0.2)  # of the room, for each of the best few
_SHARE_OF_THE_REST = 0.12
_SHORTEST = 160


def room_wanted(found: Sequence[Reason]) -> int:
    """About what they would take whole."""
    return sum(_SHORTEST + len("".join([one.subject, *one.sentences, *one.paths[:3]])) for one in found[:_MOST_COMMITS])


def add(packer: Packer, found: Iterable[Reason], words: Sequence[Word], room: int) -> bool:
    """Spend `room` at most, and say whether there was anything to tell."""
    floor = max(packer.room - room, 0)
    # A squashed, merged or cherry-picked copy says the same again.
    distinct: dict[object, Reason] = {}
    reverts: dict[int, Reason | None] = {}
    for reason in found:
        revert = reverts[reason.serial] = revert_of(packer.tx, reason)
        for one in (reason, revert) if revert and len(distinct) < len(_SHARES) else (reason,):
            distinct.setdefault((one.subject, *one.sentences[:2]), one)
        if len(distinct) >= _MOST_COMMITS:
            break
    told = list(distinct.values())
    files = FileLines(packer.tx, told, words)
    for rank, reason in enumerate(told):
        if packer.known.has(reason.ref):
            packer.hold(reason.ref)
            continue
        share = _SHARES[rank] if rank < len(_SHARES) else _SHARE_OF_THE_REST
        text = message(reason, words, max(int(room * share), _SHORTEST))
        label = packer.labels.of_writer(reason.writer)
        content = f"{_signature(reason, label.get('sender'), reverts.get(reason.serial))}: {text}\n{files.of(reason)}"
        packer.add(Excerpt(reason.ref, reason.hash[:8], content.strip(), **label), floor)
    packer.put_in_order([reason.ref for reason in _newer_first(told, reverts)])
    return bool(told)


def _newer_first(best_first: Sequence[Reason], reverts: Mapping[int, Reason | None]) -> list[Reason]:
    """Each moves up to stand before the older ones that it reverts, or that speak of the same thing."""
    ordered: list[Reason] = []
    for reason in best_first:
        outdated = (reason == reverts.get(other.serial) or reason.supersedes(other) for other in ordered)
        ordered.insert(next((place for place, is_so in enumerate(outdated) if is_so), len(ordered)), reason)
    return ordered


def message(reason: Reason, words: Sequence[Word], room: int) -> str:
    """The subject, and as many sentences as fit: the first, then those with the words, then those that give a cause."""
    subject = clip(reason.subject, room)
    room -= size(f"{subject}\n\n {GAP}")
    sentences = reason.sentences[:200]
    needles = [f" {word.exact} ".encode() for word in words]

    def worth(number: int) -> float:
        terms = spaced_terms(sentences[number]) if needles else b""
        shared = sum(needle in terms for needle in needles)
        return shared / 2 + names_a_cause(sentences[number]) + 3 / (1 + number)

    kept = set()
    for number in sorted(range(len(sentences)), key=worth, reverse=True):
        cost = size(sentences[number]) + (0 if number == 0 or number - 1 in kept else size(GAP))
        if cost <= room:
            kept.add(number)
            room -= cost
    parts: list[str] = []
    for number, sentence in enumerate(sentences):
        if number in kept:
            parts.append(sentence)
        elif parts[-1:] != [GAP]:
            parts.append(GAP)
    return f"{subject}\n\n{' '.join(parts)}" if parts else subject


def _signature(reason: Reason, sender: str | None, revert: Reason | None) -> str:
    """Such as "2025-03-01 Ana (1a2b3c4)". A `sender` stands in place of git's author, which is only their word."""
    remarks = (
        reason.sha[:7],
        f"on {clip(reason.git_branch, 60) or 'a branch'}, not merged" if reason.unmerged else "",
        f"reverted {iso_time(revert.at)[:10]} by {revert.ref}" if revert else "",
    )
    said = ", ".join(filter(None, remarks))
    return f"{iso_time(reason.at)[:10]} {sender or reason.author}" + (f" ({said})" if said else "")
