"""From the text index alone: what each word of an intent is worth, and which passages to read."""

from collections.abc import Sequence
from typing import NamedTuple

from innernet_tui.engine.store import passages
from innernet_tui.engine.store.database import IndexPart
from innernet_tui.engine.store.projects import Tx
from innernet_tui.text import ranking
from innernet_tui.text.terms import Word

_MOST_HOLDERS = 600  # a word in more passages than this is looked for only in titles and beside other words
_SLIGHT = 0.15  # a word worth less than this share of the rarest is passed over


class Candidates(NamedTuple):
    """`listed` has the passages that hold each word. The `unlisted` words are in too many, or stand alone."""

    ids: list[int]
    listed: dict[ranking.Weighted, list[int]]
    unlisted: list[ranking.Weighted]


def candidates(tx: Tx, part: IndexPart, words: Sequence[Word], wanted: int) -> Candidates:
    index, ids = tx.sql.text_index, passages.id_range(tx)
    held = {word: holders for word in words if (holders := index.find(part, [word], ids, _MOST_HOLDERS))}
    if not held:
        return Candidates([], {}, [])
    total = passages.total(tx)
    weights = {word: ranking.rarity(_how_many(holders, total), total) for word, holders in held.items()}
    least = _SLIGHT * max(weights.values())
    telling = sorted((word for word in held if weights[word] >= least), key=weights.__getitem__, reverse=True)
    needles = {word: ranking.weighted(word, weights[word]) for word in telling}

    def titled(word: Word, limit: int) -> list[int]:
        return index.find(part, [ranking.marked(word, ranking.IN_TITLE)], ids, limit)

    if len(telling) == 1:
        holders = held[telling[0]]
        chosen = (
            list(dict.fromkeys(titled(telling[0], wanted) + holders[:wanted])) if len(holders) > wanted else holders
        )
        return Candidates(chosen[:wanted], {}, needles[telling[0]])

    common = [word for word in telling if len(held[word]) == _MOST_HOLDERS]
    worth: dict[int, float] = {}
    for word in telling:
        if word not in common:
            credit(worth, held[word], weights[word])
        credit(worth, titled(word, _MOST_HOLDERS), weights[word] / 2)
    for count in range(len(common), 0, -1):
        together = index.find(part, common[:count], ids, wanted) if count > 1 else held[common[0]][:wanted]
        credit(worth, together, sum(weights[word] for word in common[:count]))
        if len(together) == wanted:
            break
    listed = {needle: held[word] for word in telling if word not in common for needle in needles[word]}
    return Candidates(best_first(worth)[:wanted], listed, [needle for word in common for needle in needles[word]])


def credit(worth: dict[int, float], holders: Sequence[int], amount: float) -> None:
    """Most holders have no worth yet, and are added without a loop."""
    raised = {id: worth[id] + amount for id in worth.keys() & holders}
    worth.update(dict.fromkeys(holders, amount))
    worth.update(raised)


def best_first(worth: dict[int, float]) -> list[int]:
    return sorted(worth, key=worth.__getitem__, reverse=True)


def _how_many(holders: list[int], total: int) -> float:
    """Past the most that are listed, a guess from how close together their ids are."""
    if len(holders) < _MOST_HOLDERS:
        return len(holders)
    return max(total * _MOST_HOLDERS / (holders[0] - holders[-1] + 1), _MOST_HOLDERS)
