"""Which of trunk's commits and captures bear on an intent, or touched a file that it names."""

import re
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from innernet_tui.engine.context.files import is_code
from innernet_tui.engine.context.relevance import best_first, credit
from innernet_tui.engine.indexing.documents import BY_A_BOT, FILES_OF_A_TOPIC
from innernet_tui.engine.store import passages, reasons
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.reasons import Reason
from innernet_tui.text import ranking
from innernet_tui.text.intents import Intent
from innernet_tui.text.synonyms import synonyms_of
from innernet_tui.text.terms import Word, path_terms, spaced_terms

_MOST_HOLDERS = 1000  # of each word, the newest
_READ = 40
_NEWS = 10
_READ_CHARACTERS = 6000
_USUAL_LENGTH = 700  # bytes of terms
_UNKNOWN_WORD = 0.5  # what a word that no commit has counts for, as a share of the rarest possible
_LEAST_COVERAGE = 0.2
_FLOOR = 0.5  # of the best score
_WITH_A_REASON = 1.25
_REVERT = 1.5
_OF_A_BOT = 0.5
_MOST_OF_BOTS = 2
_WITHOUT_CODE = 0.5  # to a question of where
_NEWEST, _NEWEST_IF_ASKED = 0.1, 1.0  # what the newest match gains over the oldest
_IS_REVERT = re.compile(
    r"(?i)(?:[\w/() -]{1,30}: )?(?:revert|back(?:ed)? ?out|roll(?:ed)? ?back|undo)\w*\b(?!: (?!\"))|revert:"
)


class CommitMatch(NamedTuple):
    """`coverage` is the share of the intent that it has, with rare words counting most.

    It `leads` if it reverted what the intent speaks of, or touched a file that the intent names.
    """

    reason: Reason
    score: float
    coverage: float
    leads: bool


def newest(tx: Tx) -> list[CommitMatch]:
    return [CommitMatch(reason, 1, 1, leads=False) for reason in reasons.newest(tx, _NEWS)]


def ranked(tx: Tx, asked: Intent) -> list[CommitMatch]:
    """Best first, by BM25 with the subject and the author as the title. Of two that score alike, the newer is first."""
    index, ids, words = tx.sql.text_index, passages.id_range(tx), asked.topic

    def holding(word: Word) -> list[int]:
        return index.find("commits", [word], ids, _MOST_HOLDERS)

    synonyms = synonyms_of(words)
    titled = {word: holding(ranking.marked(word, ranking.IN_TITLE)) for word in (*words, *synonyms)}
    holders = {word: list({*holding(word), *titled.get(word, ())}) for word in (*titled, *asked.files)}
    weights = {word: ranking.rarity(len(found), tx.commits) for word, found in holders.items() if found}
    weights = ranking.with_synonyms_lighter(weights, synonyms)
    touched = {word: weights.pop(word) for word in asked.files if word in weights}
    whole = sum(weights.get(word, _UNKNOWN_WORD * ranking.rarity(1, tx.commits)) for word in words)
    worth: dict[int, float] = {}
    for word, weight in weights.items():
        credit(worth, holders[word], weight)
        credit(worth, titled[word], weight / 2)
    for word in touched:
        credit(worth, holders[word], whole or 1)
    if len(worth) > _READ:
        worth |= {id: worth[id] * _OF_A_BOT for id in worth.keys() & holding(BY_A_BOT)}
    likely = best_first(dict(sorted(worth.items(), reverse=True)))[:_READ]
    if len(known := [word for word in words if word in weights]) > 1:  # an old one may be past those listed
        likely = list(dict.fromkeys(index.find("commits", known, ids, _READ // 4) + likely))

    needles = [ranking.weighted(word, weight, synonyms.get(word))[0] for word, weight in weights.items()]
    told = [reason for reason in reasons.on_trunk(tx, [id - ids.start for id in likely]) if reason.is_told]
    told.sort(key=lambda reason: (reason.at, reason.serial), reverse=True)
    found = []
    for place, reason in enumerate(told):
        has_touched = bool(touched) and not {word.exact for word in touched}.isdisjoint(path_terms(reason.paths))
        match = _scored(reason, needles, whole, has_touched)
        if match.leads or match.coverage >= _LEAST_COVERAGE:
            found.append(match._replace(score=match.score * _fitness(reason, asked, 1 - place / len(told))))
    found.sort(key=lambda match: -match.score)
    # However few its words, the last word on the best match's subject comes with it.
    if later := [match for match in found if match.reason.supersedes(found[0].reason)]:
        last = max(later, key=lambda match: (match.reason.at, match.reason.serial))
        found.remove(last)
        found.insert(1, last._replace(score=found[0].score))
    floor = _FLOOR * found[0].score if found else 0
    of_bots = [match for match in found if match.reason.is_a_bots and match.score >= floor * _OF_A_BOT][:_MOST_OF_BOTS]
    return [match for match in found if match in of_bots or (match.score >= floor and not match.reason.is_a_bots)]


def _scored(reason: Reason, needles: Sequence[ranking.Weighted], whole: float, has_touched: bool) -> CommitMatch:
    subject = spaced_terms(f"{reason.subject} {reason.author if reason.sha else ''}")
    files = reason.paths if len(reason.paths) <= FILES_OF_A_TOPIC else ()
    body = spaced_terms(" ".join([*files, *reason.sentences])[:_READ_CHARACTERS])
    counts = ranking.counted(needles, body)
    score = ranking.score(counts, subject, len(body), _USUAL_LENGTH)
    had = sorted((word for word in needles if counts[word] or word.needle in subject), key=lambda word: word.weight)
    coverage = sum({word.meaning: word.weight for word in had}.values()) / (whole or 1)
    if has_touched:  # a commit of two files says more about one of them than a commit of two hundred
        score += (whole or 1) * (1 + 1 / (1 + log(len(reason.paths)) / 4))
    is_revert = bool(_IS_REVERT.match(reason.subject)) and (has_touched or coverage >= 2 * _LEAST_COVERAGE)
    score *= _REVERT if is_revert else _WITH_A_REASON if reason.sentences else 1
    return CommitMatch(reason, score, coverage, is_revert or has_touched)


def _fitness(reason: Reason, asked: Intent, newness: float) -> float:
    """What the score is multiplied by, whatever the words. `newness` runs from 0 to 1, for the newest match."""
    fitness = 1 + newness * (_NEWEST_IF_ASKED if asked.wants == "news" else _NEWEST)
    if reason.is_a_bots:
        fitness *= _OF_A_BOT
    if asked.wants == "place" and not any(map(is_code, reason.paths)):
        fitness *= _WITHOUT_CODE
    return fitness
