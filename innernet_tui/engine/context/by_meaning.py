"""Ranking by meaning and words together, for a project that has turned it on."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from innernet_tui.engine.context.relevance import PassageMatch
from innernet_tui.engine.embedding import load_model, update
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import passages
from innernet_tui.engine.store.projects import Tx
from innernet_tui.errors import Unavailable
from innernet_tui.text.terms import Word

_UNRELATED = 0.3  # a cosine that texts about different things reach
_FLOOR = 0.5  # of the best cosine
_PLACES_THAT_COUNT = 10  # a piece in this place is worth half of the first
_WORDS_WEIGHT = 0.7  # with more, questions that are asked in other words are lost
_NEIGHBOUR_WEIGHT = 0.3


class IntentVector(NamedTuple):
    """An intent's vector if it has one, and what the caller should know if matching by meaning falls short."""

    vector: bytes = b""
    notice: str | None = None


def vector_of(scope: Scope, intent: str, words: Sequence[Word], *, is_behind: bool) -> IntentVector:
    """Call it outside a transaction. The model knows English, so an intent in another script is left to its words."""
    if 2 * sum(word.exact.isascii() for word in words) <= len(words):
        return IntentVector()
    try:
        model = load_model()
    except Unavailable as error:
        return IntentVector(notice=f"Matched by words alone. {error}")
    waiting = update.catch_up(scope, model) if is_behind else 0
    notice = f"{waiting:,} passages are matched by words alone until `innernet-tui embed` has read them."
    return IntentVector(model.vector(intent), notice if waiting else None)


def fused(tx: Tx, vector: bytes, by_words: Sequence[PassageMatch], wanted: int) -> list[PassageMatch]:
    """Best first, by reciprocal rank: each piece has a place by its words and one by its meaning.

    So the best few of either kind are always sent. Words find names and codes, which the model cannot tell apart.
    """
    from innernet_tui.engine.embedding.model import Nearness

    nearness = Nearness(tx, vector)
    worded = {match.row.id: match.scores for match in by_words}
    near = passages.with_ids(tx, [id for id in nearness.nearest(wanted) if id not in worded])
    cosines = {row: nearness.of(row.id) for row in (*(match.row for match in by_words), *near)}
    least_cosine = max([_UNRELATED, *(_FLOOR * cosine for each in cosines.values() for cosine in each)])
    for_words, for_meaning = _worth_by_place(worded.values()), _worth_by_place(cosines.values())
    found = []
    for row, each in cosines.items():
        word_scores = worded.get(row.id) or [0.0] * len(each)
        if each:
            scores = [
                _WORDS_WEIGHT * for_words.get(score, 0) + for_meaning.get(cosine, 0)
                if score or cosine > least_cosine
                else 0
                for score, cosine in zip(word_scores, each, strict=True)
            ]
        else:  # it still waits for its vectors, and is taken to be as near as its words suggest
            scores = [(1 + _WORDS_WEIGHT) * for_words.get(score, 0) for score in word_scores]
        if any(scores):
            found.append(PassageMatch(row, _with_neighbours(scores)))
    return sorted(found, key=lambda match: (-max(match.scores), match.row.slot, match.row.start))


def _worth_by_place(scores: Iterable[Sequence[float]]) -> dict[float, float]:
    """What each score is worth, going by its place among them all."""
    best_first = sorted((score for each in scores for score in each if score > 0), reverse=True)
    worth: dict[float, float] = {}
    for place, score in enumerate(best_first):
        worth.setdefault(score, 1 / (_PLACES_THAT_COUNT + place))
    return worth


def _with_neighbours(scores: Sequence[float]) -> list[float]:
    """An answer often stands just before or after the piece that matches."""
    return [
        (1 - _NEIGHBOUR_WEIGHT) * score + _NEIGHBOUR_WEIGHT * max(scores[max(number - 1, 0) : number + 2])
        for number, score in enumerate(scores)
    ]
