"""Ranking by meaning and words together, for a project that has turned it on."""

from collections.abc import Sequence
from typing import NamedTuple

from innernet_tui.engine.context.relevance import PassageMatch
from innernet_tui.engine.embedding import load_model, update
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import passages
from innernet_tui.engine.store.projects import Tx
from innernet_tui.errors import Unavailable
from innernet_tui.text.terms import Word

_UNRELATED = 0.3  # a cosine that texts about different things reach
_FLOOR = 0.5  # of the best piece's score


class Sense(NamedTuple):
    """An intent's vector if it has one, and what the caller should know if matching by meaning falls short."""

    vector: bytes = b""
    notice: str | None = None


def sense_of(scope: Scope, intent: str, words: Sequence[Word], *, is_behind: bool) -> Sense:
    """Call it outside a transaction. The model knows English, so an intent in another script is left to its words."""
    if 2 * sum(word.exact.isascii() for word in words) <= len(words):
        return Sense()
    try:
        model = load_model()
    except Unavailable as error:
        return Sense(notice=f"Matched by words alone. {error}")
    waiting = update.catch_up(scope, model) if is_behind else 0
    notice = f"{waiting:,} passages are matched by words alone until `innernet-tui embed` has read them."
    return Sense(model.vector(intent), notice if waiting else None)


def fused(tx: Tx, vector: bytes, by_words: Sequence[PassageMatch], word_count: int, wanted: int) -> list[PassageMatch]:
    """Best first. A piece scores its cosine, and a share for its words."""
    from innernet_tui.engine.embedding.nearest import Nearness

    nearness = Nearness(tx, vector)
    worded = {match.row.id: match.scores for match in by_words}
    near = passages.with_ids(tx, [id for id in nearness.nearest(wanted) if id not in worded])
    cosines = {row: nearness.of(row.id) for row in (*(match.row for match in by_words), *near)}
    nearest = max([_UNRELATED, *(cosine for each in cosines.values() for cosine in each)])
    best_words = max(by_words[0].scores) if by_words else 1
    words_weight = 1 / word_count**2  # a term or two are meant literally; a sentence is not
    found = []
    for row, each in cosines.items():
        shares = [score / best_words for score in worded.get(row.id) or [0] * len(each)]
        # A passage that still waits for its vectors is taken to be as near as its words suggest.
        pairs = zip(each or [nearest * share for share in shares], shares, strict=True)
        scores = [
            max(cosine, 0) + share * words_weight if share or cosine > _UNRELATED else 0 for cosine, share in pairs
        ]
        found.append(PassageMatch(row, scores))
    best = max((max(match.scores) for match in found), default=0)
    if by_words:  # the model cannot tell one name or code from another, so the words' best piece is always sent
        found[0].scores[by_words[0].scores.index(best_words)] = best
    found = [
        PassageMatch(row, [s if s >= _FLOOR * best else 0 for s in scores]) for row, scores in found if any(scores)
    ]
    return sorted(found, key=lambda match: (-max(match.scores), match.row.slot, match.row.start))
