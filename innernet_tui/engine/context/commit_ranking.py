"""Which of trunk's commits and captures bear on some words, or touched a file that is named."""

import re
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from innernet_tui.engine.context.relevance import best_first, credit
from innernet_tui.engine.store import passages, reasons
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.reasons import Reason
from innernet_tui.text import ranking
from innernet_tui.text.terms import Word, path_terms, spaced_terms

_MOST_HOLDERS = 1000  # of each word, the newest
_READ = 40
_READ_CHARACTERS = 6000
_USUAL_LENGTH = 700  # bytes of terms
_UNKNOWN_WORD = 0.5  # what a word that no commit has counts for, as a share of the rarest possible
_LEAST_COVERAGE = 0.2
_FLOOR = 0.5  # of the best score
_WITH_A_REASON = 1.25
_REVERT = 1.5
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


def ranked(tx: Tx, words: Sequence[Word], files: Sequence[Word] = ()) -> list[CommitMatch]:
    """Best first, by BM25 with the subject as the title. Of two that score alike, the newer is first."""
    index, ids = tx.sql.text_index, passages.id_range(tx)
    holders = {word: index.find("commits", [word], ids, _MOST_HOLDERS) for word in (*words, *files)}
    weights = {word: ranking.rarity(len(found), tx.commits) for word, found in holders.items() if found}
    touched = {word: weights.pop(word) for word in files if word in weights}
    whole = sum(weights.get(word, _UNKNOWN_WORD * ranking.rarity(1, tx.commits)) for word in words)
    worth: dict[int, float] = {}
    for word, weight in weights.items():
        credit(worth, holders[word], weight)
    for word in touched:
        credit(worth, holders[word], whole or 1)
    likely = best_first(dict(sorted(worth.items(), reverse=True)))[:_READ]
    if len(holders) > 1 and (with_all := index.find("commits", list(weights), ids, _READ // 4) if weights else []):
        likely = list(dict.fromkeys(with_all + likely))  # an old one may be past the holders that were listed
    needles = [needle for word, weight in weights.items() for needle in ranking.weighted(Word(word.exact), weight)]
    found = []
    for reason in reasons.on_trunk(tx, [id - ids.start for id in likely]):
        has_touched = bool(touched) and not {word.exact for word in touched}.isdisjoint(path_terms(reason.paths))
        match = _scored(reason, needles, whole, has_touched)
        if reason.is_told and (match.leads or match.coverage >= _LEAST_COVERAGE):
            found.append(match)
    found.sort(key=lambda match: (-round(match.score, 3), -match.reason.at, -match.reason.serial))
    return [match for match in found if match.score >= _FLOOR * found[0].score]


def _scored(reason: Reason, needles: Sequence[ranking.Weighted], whole: float, has_touched: bool) -> CommitMatch:
    subject, body = spaced_terms(reason.subject), spaced_terms(" ".join(reason.sentences)[:_READ_CHARACTERS])
    counts = ranking.counted(needles, body)
    score = ranking.score(counts, subject, len(body), _USUAL_LENGTH)
    in_subject = sum(weight for needle, weight in needles if needle in subject)
    in_body_alone = sum(word.weight for word, times in counts.items() if times and word.needle not in subject)
    coverage = (in_subject + in_body_alone) / (whole or 1)
    if has_touched:  # a commit of two files says more about one of them than a commit of two hundred
        score += (whole or 1) * (1 + 1 / (1 + log(len(reason.paths)) / 4))
    is_revert = bool(_IS_REVERT.match(reason.subject)) and (has_touched or coverage >= 2 * _LEAST_COVERAGE)
    score *= _REVERT if is_revert else _WITH_A_REASON if reason.sentences else 1
    return CommitMatch(reason, score, coverage, is_revert or has_touched)
