"""Which passages, and which pieces of them, bear on some words. Any of the words will do; rare ones count most."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from innernet_tui.engine.store import guides, passages
from innernet_tui.engine.store.database import IndexPart
from innernet_tui.engine.store.passages import PassageRow
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import slot_of
from innernet_tui.text import ranking
from innernet_tui.text.synonyms import synonyms_of
from innernet_tui.text.terms import Word

_MOST_HOLDERS = 600  # a word in more passages than this is looked for only in titles and beside other words
_SLIGHT = 0.15  # a word worth less than this share of the rarest is passed over

CANDIDATES = 30  # passages to weigh

_PAGES_READ = 6
_PASSAGES_OF_A_PAGE = 60
_PASSAGE_WEIGHT = 0.15
_NEIGHBOUR_WEIGHT = 0.2
_AROUND_WEIGHT = 0.4  # of the passage and the page
_FLOOR = 0.25  # of the best piece's score

_RECENT_CHANGES = slot_of("recent-changes", "dimension")
NEWS_PAGES = (slot_of("in-progress", "dimension"), _RECENT_CHANGES, slot_of("releases", "dimension"))
# Whoever asks is working on the repo, and most of its guides are for its users.
_FOR_CONTRIBUTORS = re.compile(r"(?i)g:(?:.*/)?(?:contribut|agents\.|claude\.|hacking|develop|architecture|internals)")
_PREFERRED = 1.25
_REPEATS_COMMITS = 0.5
_FROM_THE_REPO = (slot_of("overview", "dimension"), *NEWS_PAGES)
_WRITTEN_HERE = 1.5  # beside guides: a page that was written for this memory is short, and says a thing once


class Candidates(NamedTuple):
    """`listed` has the passages that hold each word. The `unlisted` words are in too many, or stand alone."""

    ids: list[int]
    listed: dict[ranking.Weighted, list[int]]
    unlisted: list[ranking.Weighted]


def candidates(tx: Tx, part: IndexPart, words: Sequence[Word], wanted: int) -> Candidates:
    """From the text index alone: what each word is worth, and which passages to read."""
    find = partial(passages.find, tx, part)
    synonyms = synonyms_of(words)
    held = {word: holders for word in (*words, *synonyms) if (holders := find([word], _MOST_HOLDERS))}
    if not held:
        return Candidates([], {}, [])
    total = passages.total(tx)
    weights = {word: ranking.rarity(_how_many(holders, total), total) for word, holders in held.items()}
    weights = ranking.with_synonyms_lighter(weights, synonyms)
    least = _SLIGHT * max(weights.values())
    telling = sorted((word for word in held if weights[word] >= least), key=weights.__getitem__, reverse=True)
    needles = {word: ranking.weighted(word, weights[word], synonyms.get(word)) for word in telling}

    def titled(word: Word, limit: int) -> list[int]:
        return find([ranking.marked(word, ranking.IN_TITLE)], limit)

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
        together = find(common[:count], wanted) if count > 1 else held[common[0]][:wanted]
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


class PassageMatch(NamedTuple):
    """`scores` has one for each piece of the passage: 0 if it is not worth sending."""

    row: PassageRow
    scores: list[float]


class _Read(NamedTuple):
    row: PassageRow
    title: bytes
    body: bytes
    counts: ranking.Counts


def ranked(
    tx: Tx,
    part: IndexPart,
    words: Sequence[Word],
    wanted: int = CANDIDATES,
    *,
    wants_news: bool = False,
    has_guides: bool = True,
) -> list[PassageMatch]:
    """Best first. A piece scores for its own words, and for those of its neighbours, its passage and its page."""
    likely = candidates(tx, part, words, wanted)
    is_among_guides = part == "present" and guides.last_number(tx) > 0
    if is_among_guides:  # they are so many that they would crowd out the memory's own pages
        rows = passages.with_ids(tx, candidates(tx, part, words, _MOST_HOLDERS).ids)
        of_pages = [row.id for row in rows if not guides.is_guide(row.slot)][:wanted]
        likely = likely._replace(ids=list(dict.fromkeys(likely.ids + of_pages)) if has_guides else of_pages)
    if not likely.ids:
        return []
    pages = _by_page(tx, likely.ids, likely)
    page_scores = {slot: _page_score(read) for slot, read in sorted(pages.items())}
    if likely.listed:
        best = sorted(page_scores, key=page_scores.__getitem__, reverse=True)[:_PAGES_READ]
        for slot, read in _by_page(tx, _beside(tx, best, likely), likely).items():
            pages[slot] += read
            page_scores[slot] = _page_score(pages[slot])
    scored = []
    for slot, of_page in page_scores.items():
        for one in pages[slot]:
            own = ranking.score(one.counts, one.title, len(one.body))
            scored.append((-of_page - own, slot, one.row.start, of_page + _PASSAGE_WEIGHT * own, one))
    found = []
    for place, (_, slot, _, around, one) in enumerate(sorted(scored)):
        is_written_here = is_among_guides and not (guides.is_guide(slot) or slot in _FROM_THE_REPO)
        if place < wanted or is_written_here:
            standing = _WRITTEN_HERE if is_written_here else _standing(slot, wants_news)
            found.append(PassageMatch(one.row, [score * standing for score in _piece_scores(one, around)]))
    found = sorted(found, key=lambda match: -max(match.scores))[:wanted]
    floor = _FLOOR * max(found[0].scores) if found else 0
    return [PassageMatch(row, [score if score >= floor else 0 for score in scores]) for row, scores in found]


def _standing(slot: str, wants_news: bool) -> float:
    """What a page's scores are multiplied by. `recent-changes` has every word, and only repeats the commits."""
    if slot in NEWS_PAGES and wants_news:
        return _PREFERRED
    if slot == _RECENT_CHANGES:
        return _REPEATS_COMMITS
    return _PREFERRED if _FOR_CONTRIBUTORS.match(slot) else 1


def _by_page(tx: Tx, ids: list[int], likely: Candidates) -> dict[str, list[_Read]]:
    """A listed word is counted only where the index says that it is."""
    words = {id: list(likely.unlisted) for id in ids}
    for word, holders in likely.listed.items():
        for id in words.keys() & holders:
            words[id].append(word)
    pages: dict[str, list[_Read]] = {}
    for row, terms in passages.with_terms(tx, ids):
        title, body = ranking.title_and_body(terms)
        pages.setdefault(row.slot, []).append(_Read(row, title, body, ranking.counted(words[row.id], body)))
    return pages


def _beside(tx: Tx, slots: list[str], likely: Candidates) -> list[int]:
    """These pages' other passages with a listed word: the answer is often beside the words that were asked."""
    others = {id for slot in slots for id in passages.ids_in_slot(tx, slot, _PASSAGES_OF_A_PAGE)} - set(likely.ids)
    return sorted({id for holders in likely.listed.values() for id in others.intersection(holders)})


def _page_score(read: list[_Read]) -> float:
    counts: ranking.Counts = {}
    length = 0
    for _, title, body, own in read:
        length += len(title) + len(body)
        for word, times in own.items():
            counts[word] = counts.get(word, 0) + times + (word.needle in title)
    return ranking.score(counts, b"", length, ranking.USUAL_PAGE)


def _piece_scores(read: _Read, around: float) -> list[float]:
    _, title, body, counts = read
    pieces = body.split(b"\n")
    each = [ranking.counted(counts, piece) for piece in pieces] if len(pieces) > 1 else [counts]
    own = [
        ranking.score(found, title, len(piece), ranking.USUAL_PIECE) for piece, found in zip(pieces, each, strict=True)
    ]
    scores = []
    for number, score in enumerate(own):
        neighbours = own[max(number - 1, 0) : number] + own[number + 1 : number + 2]
        scores.append(score + _NEIGHBOUR_WEIGHT * max(neighbours, default=0) + _AROUND_WEIGHT * around)
    return scores
