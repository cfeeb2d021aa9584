"""Search: the present first, then ledger lines, then handoffs, threads and commits, newest first."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from innernet_tui.engine import lookup
from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.context import commit_ranking, relevance, slips
from innernet_tui.engine.context.relevance import candidates
from innernet_tui.engine.indexing import searching
from innernet_tui.engine.list_limits import position, rows_wanted
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import commits, contents, guides, handoffs, passages
from innernet_tui.engine.store.database import IndexPart
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import kind_of
from innernet_tui.engine.store.threads import COMMENTS, THREADS
from innernet_tui.model.pages import TRUNK
from innernet_tui.model.search import Hit, Hits
from innernet_tui.text import ranking
from innernet_tui.text.intents import read_intent
from innernet_tui.text.snippets import snippet
from innernet_tui.text.terms import Word, path_words, query_words

_MOST_SCORED = 200
_MOST_LOOSE = 60
_PAGES_FIRST = 7
_LOOSE_OTHERS = 2

_Found = list[tuple[IndexPart, int]]


def search(
    scope: Scope, query: str, cursor: str | None, limit: int, branch: str | None = None, *, for_a_fold: bool = False
) -> Hits:
    """A fold wants only what trunk has with every word, and no guide, as it could not edit that."""
    start = position(cursor) or 0
    end = start + rows_wanted(limit)
    words = query_words(query)
    with searching(scope.unheld() if for_a_fold else scope, branch) if words or branch else scope.reading() as tx:
        found = _with_every_word(tx, words, path_words(query), end + 1, not for_a_fold) if words else []
        is_loose = not for_a_fold and bool(words) and not found
        if is_loose:
            words, found = _best_matches(tx, query, words)
        hits: list[Hit] = []
        for part, run in groupby(found[start:end], key=lambda one: one[0]):
            hits += _DESCRIBE[part](tx, [id for _, id in run], words, part)
        return Hits(tuple(hits), str(end) if len(found) > end else None, is_loose and bool(found))


def _with_every_word(
    tx: Tx, words: Sequence[Word], files: Sequence[Word], limit: int, has_guides: bool = True
) -> _Found:
    found: _Found = []
    for part, describe in _DESCRIBE.items():
        if len(found) < limit:
            wanted = limit - len(found)
            is_ranked = describe is _pages
            ids = (
                _best_first(tx, part, words, wanted, has_guides)
                if is_ranked
                else passages.find(tx, part, words, wanted)
            )
            if part == "commits" and len(files) == 1:
                ids = sorted({*ids, *passages.find(tx, part, files, limit)}, reverse=True)
            found += [(part, id) for id in ids]
    return found


def _best_matches(tx: Tx, query: str, words: list[Word]) -> tuple[list[Word], _Found]:
    """For a query that nothing matches whole: put its slips right, or else rank by some of its words, as context does.

    Each page's best passage comes before any page's second, and the best few commits come after the first pages.
    """
    meant = slips.corrected(tx, query, words)
    if meant != words and (found := _with_every_word(tx, meant, (), _MOST_SCORED)):
        return meant, found
    intent = read_intent(query)
    telling = intent.words if meant == words else slips.corrected(tx, query, intent.words)
    best_of_pages: dict[str, int] = {}
    matches = relevance.ranked(tx, "present", telling, _MOST_LOOSE)
    for match in matches:
        best_of_pages.setdefault(match.row.slot, match.row.id)
    in_pages = dict.fromkeys([*best_of_pages.values(), *(match.row.id for match in matches if any(match.scores))])
    pages: _Found = [("present", id) for id in in_pages]
    ids = passages.id_range(tx)
    in_commits = commit_ranking.ranked(tx, intent._replace(words=telling))
    told: _Found = [("commits", ids[match.reason.serial]) for match in in_commits]
    left: _Found = [("handoffs", id) for id in candidates(tx, "handoffs", telling, _LOOSE_OTHERS).ids]
    said: _Found = [("threads", id) for id in candidates(tx, "threads", telling, _LOOSE_OTHERS).ids]
    past: _Found = [("past", match.row.id) for match in relevance.ranked(tx, "past", telling, _LOOSE_OTHERS)]
    first = [*pages[:_PAGES_FIRST], *told[:_LOOSE_OTHERS], *left[:1], *said[:1]]
    return telling, list(dict.fromkeys([*first, *pages, *past, *left, *said, *told]))


def _best_first(tx: Tx, part: IndexPart, words: Sequence[Word], limit: int, has_guides: bool) -> list[int]:
    """However many passages have the words, only the likeliest are scored. The rest follow, newest first."""
    if not (found := passages.find(tx, part, words, _MOST_SCORED + 1)):
        return []
    needles = [needle for word in words for needle in ranking.weighted(word)]

    def speaking(ids: list[int]) -> Iterator[tuple[float, str, int, int]]:
        """What each is sorted by, and its id. It may owe words to the headings above it, but not all of them."""
        for placed, terms in passages.with_terms(tx, ids):
            if guides.is_guide(placed.slot) and not has_guides:
                continue
            title, body = ranking.title_and_body(terms)
            if any((counts := ranking.counted(needles, body)).values()):
                yield -ranking.score(counts, title, len(body)), placed.slot, placed.start, placed.id

    likely = found if len(found) <= _MOST_SCORED else _likeliest(tx, part, words)
    ranked, looked_at, wanted = [row[-1] for row in sorted(speaking(likely))], set(likely), _MOST_SCORED + 1
    while len(ranked) < limit and len(found) == wanted:
        found = passages.find(tx, part, words, wanted := 4 * wanted)
        ranked += sorted((row[-1] for row in speaking([id for id in found if id not in looked_at])), reverse=True)
        looked_at.update(found)
    return ranked[:limit]


def _likeliest(tx: Tx, part: IndexPart, words: Sequence[Word]) -> list[int]:
    """Those with all the words in their heading, then with one there, then with each repeated, then the newest."""
    in_title = [ranking.marked(word, ranking.IN_TITLE) for word in words]
    one_in_title = [[*words, word] for word in in_title[:3] if len(words) > 1]
    likely: dict[int, None] = {}
    for tier in (in_title, *one_in_title, [ranking.marked(word, ranking.REPEATED) for word in words], words):
        if len(likely) < _MOST_SCORED:
            likely.update(dict.fromkeys(passages.find(tx, part, tier, _MOST_SCORED)))
    return list(likely)[:_MOST_SCORED]


def _pages(tx: Tx, ids: list[int], words: list[Word], part: IndexPart) -> Iterator[Hit]:
    found = passages.with_ids(tx, ids)
    states = guides.with_trunk(tx, {passage.slot for passage in found})
    texts = {slot: contents.read(tx, state.version) for slot, state in states.items()}
    labels, view = Labels(tx), lookup.searched(tx)
    for passage in found:
        text, marks, line = snippet(texts[passage.slot][passage.start : passage.stop], words)
        state, line = states[passage.slot], passage.line + line
        label = labels.of_page(view, state)
        yield Hit(kind_of(state.slot), state.name, passage.title, line, text, marks, part == "past", **label)


def _handoffs(tx: Tx, ids: list[int], words: list[Word], _: IndexPart) -> Iterator[Hit]:
    for id in ids:
        handoff = handoffs.listed(tx, id - passages.id_range(tx).start, 1)[0].record
        text, marks, line = snippet(handoff.content, words)
        yield Hit("handoff", str(handoff.number), handoff.scope, line, text, marks, **Labels(tx).of_handoff(handoff))


def _threads(tx: Tx, ids: list[int], words: list[Word], _: IndexPart) -> Iterator[Hit]:
    """Each by its comment with the most matches, which is also whose label it has."""
    for id in ids:
        (row,) = THREADS.rows(tx, id=id - passages.id_range(tx).start)
        each = ((snippet(comment.text, words), comment) for comment in COMMENTS.rows(tx, thread=row.id))
        (text, marks, _line), comment = max(each, key=lambda one: len(one[0][1]))
        label = Labels(tx).of_comment(comment)
        yield Hit("thread", str(row.id), row.page or "", 0, text, marks, branch=row.branch, **label)


def _commits(tx: Tx, ids: list[int], words: list[Word], _: IndexPart) -> Iterator[Hit]:
    for commit in commits.with_serials(tx, [id - passages.id_range(tx).start for id in ids]):
        ((_serial, message, attached, details),) = passages.messages(tx, commit.serial, commit.serial)
        text, marks, line = snippet(contents.read(tx, attached) if attached else message, words)
        subject, branch = message.partition("\n")[0][:200], None if commit.branch == TRUNK else commit.branch
        capture = json.loads(details)["number"] if details else None
        label = Labels(tx).of_commit(commit)
        yield Hit("commit", commit.hash.hex(), subject, line, text, marks, branch=branch, capture=capture, **label)


_DESCRIBE: dict[IndexPart, Callable[[Tx, list[int], list[Word], IndexPart], Iterator[Hit]]] = {
    "present": _pages,
    "past": _pages,
    "handoffs": _handoffs,
    "threads": _threads,
    "commits": _commits,
}
