"""The current picture for an intent, within a budget."""

from collections.abc import Sequence
from dataclasses import replace

from innernet_tui.backend.comments import Comments
from innernet_tui.engine import lookup
from innernet_tui.engine.context import commit_ranking, frame, past, relevance, slips, why
from innernet_tui.engine.context.budget import Known, Packer
from innernet_tui.engine.context.commit_ranking import CommitMatch
from innernet_tui.engine.context.relevance import PassageMatch
from innernet_tui.engine.indexing import searching
from innernet_tui.engine.repo_files import touching
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import guides, vectors
from innernet_tui.engine.store.commits import with_serials
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import slot_of
from innernet_tui.errors import InvalidInput
from innernet_tui.model.context import LARGEST_BUDGET, SMALLEST_BUDGET, Context, Excerpt
from innernet_tui.model.handoffs import Origin
from innernet_tui.model.pages import GUIDE
from innernet_tui.text.commit_messages import names_a_cause
from innernet_tui.text.fitting import fitting_threads, size_of
from innernet_tui.text.intents import Intent, read_intent
from innernet_tui.text.refs import parse_ref
from innernet_tui.text.terms import spaced_terms
from innernet_tui.text.tokens import BYTES_PER_TOKEN, clip, size

_MOST_THREADS = 10

# The most that each part may take of the budget. What one leaves goes to the focus.
_FRAME_SHARE = 0.15
_OVERVIEW_FRAME_SHARE = 0.4
_PAST_SHARE = 0.5
_THREADS_SHARE = 0.25
_COMMITS_SHARE = 0.45
_WEAK_COMMITS_SHARE = 0.15
_STRONG = 0.4  # the share of an intent that a commit must have to earn the larger part
_LONGEST_NOTICE = 400
_TOKENS_PER_CANDIDATE = 70


def context(
    scope: Scope, comments: Comments, intent: str, budget: int, known: Sequence[str], branch: str | None, origin: Origin
) -> Context:
    """The threads that wait for the caller may take two fifths of the budget. Those that do not fit are counted."""
    waiting = comments.waiting(limit=_MOST_THREADS)
    room = min(budget * 2 // 5, budget - SMALLEST_BUDGET) * BYTES_PER_TOKEN
    threads = fitting_threads(waiting.threads, room)
    if size_of(threads) > room:
        threads = ()
    tokens = -(-size_of(threads) // BYTES_PER_TOKEN)
    found = _context(scope, intent, budget - tokens, known, branch, origin)
    return replace(found, threads=threads, threads_waiting=waiting.total, tokens=found.tokens + tokens)


def _context(
    scope: Scope, intent: str, budget: int, known: Sequence[str], branch: str | None, origin: Origin
) -> Context:
    if not SMALLEST_BUDGET <= budget <= LARGEST_BUDGET:
        raise InvalidInput(f"The budget must be from {SMALLEST_BUDGET} to {LARGEST_BUDGET:,} tokens.")
    asked, held = read_intent(intent), Known(known)
    wanted = max(relevance.CANDIDATES, budget // _TOKENS_PER_CANDIDATE)
    with searching(scope, branch) as tx:
        embedded = vectors.progress(tx)
        if not asked.wants_any_news:
            asked = asked._replace(words=slips.corrected(tx, intent, asked.words, swaps_only=True))
        pending = None if lookup.chain_named(tx, branch).fork else _pending_notice(tx)
        if embedded is None:
            return _picture(tx, asked, _passages(tx, asked, wanted), budget, held, origin, pending)
        is_behind = embedded.trunk != tx.trunk.head

    from innernet_tui.engine.context import by_meaning

    vector, notice = by_meaning.vector_of(scope, intent, asked.words, is_behind=is_behind)
    with searching(scope, branch) as tx:
        found = _passages(tx, asked, wanted)
        if vector:
            found = by_meaning.fused(tx, vector, found, wanted)
        return _picture(tx, asked, found, budget, held, origin, " ".join(filter(None, (pending, notice))) or None)


def _passages(tx: Tx, asked: Intent, wanted: int) -> list[PassageMatch]:
    if asked.wants_any_news and (news := frame.openings(tx, relevance.NEWS_PAGES)):
        return news
    words = asked.topic if asked.wants == "place" and asked.topic else asked.words
    return relevance.ranked(tx, "present", words, wanted, wants_news=asked.wants == "news")


def _pending_notice(tx: Tx) -> str | None:
    """No excerpt could tell a held agent of a removal that waits, or of a change that is beside the point."""
    if tx.overlay.branch is None:
        return None
    from innernet_tui.engine.pages.save import named_briefly

    states = guides.with_trunk(tx, tx.overlay.pages)
    names = [state.name for state in sorted(states.values())]
    return f"Your changes to {named_briefly(names)} wait for review on {tx.overlay.branch}. Only you read them here."


def _picture(
    tx: Tx, asked: Intent, found: list[PassageMatch], budget: int, known: Known, origin: Origin, notice: str | None
) -> Context:
    room = budget * BYTES_PER_TOKEN
    packer = Packer(tx, room, known)
    if notice:
        packer.spend(size(notice := clip(notice, _LONGEST_NOTICE)))
    share = _FRAME_SHARE if found else _OVERVIEW_FRAME_SHARE
    repo, handoff, changes = frame.around(packer, origin, int(room * share))
    commits = commit_ranking.newest(tx) if asked.wants_any_news else commit_ranking.ranked(tx, asked)
    has_threads = False
    if asked.asks_why or asked.about_past:
        from innernet_tui.engine.context import discussions

        has_threads = discussions.add(packer, asked.topic, found, int(room * _THREADS_SHARE))
    if asked.about_past:
        told = [match.reason for match in commits]
        matched = past.add(packer, asked.topic, found, told, int(room * _PAST_SHARE)) or bool(found)
        packer.fill(found)
    else:
        commits = [match for match in commits if _holds_now(match)]
        matched = bool(found or commits)
        _add_the_present(packer, asked, found, commits, room)
    packer.put_first(lambda excerpt: parse_ref(excerpt.ref).kind != "thread")
    matched = matched or has_threads
    if not matched:
        frame.add_overview(packer)
    focus, periphery, held = packer.finish()
    tokens = -(-(room - packer.room) // BYTES_PER_TOKEN)
    return Context(focus, periphery, repo, handoff, changes, held, matched, asked.about_past, tokens, notice)


def _add_the_present(
    packer: Packer, asked: Intent, found: Sequence[PassageMatch], commits: Sequence[CommitMatch], room: int
) -> None:
    """The pages leave the commits their share, and the commits may have whatever else the pages leave."""
    if not commits:
        packer.fill(found)
        return
    told = [match.reason for match in commits]
    best = commits[0]
    may_answer = best.coverage >= _STRONG and not best.reason.is_a_bots and asked.wants != "steps"
    share = _COMMITS_SHARE if best.leads or may_answer else _WEAK_COMMITS_SHARE
    packer.fill(found, keep=min(int(room * share), why.room_wanted(told)) + packer.for_pointers)
    why.add(packer, told, asked.topic, packer.room - packer.for_pointers)
    _order(packer, asked, commits)


def _holds_now(match: CommitMatch) -> bool:
    """A bare "price: $12" may have been superseded, and a page has the value that stands. A reason stays true."""
    reason = match.reason
    gives_a_reason = bool(reason.sentences) or names_a_cause(reason.subject)
    if reason.action == "capture":
        return gives_a_reason or match.leads or not reason.set_a_fact
    return gives_a_reason and reason.action in ("save", "merge", "undo")


def _order(packer: Packer, asked: Intent, commits: Sequence[CommitMatch]) -> None:
    """The pages come first, unless the best commit leads, has more of the words, or has as many and is the newer.

    How to do a thing is for the pages to say.
    """
    times = {match.reason.ref: match.reason.at for match in commits}
    page = packer.first(lambda excerpt: parse_ref(excerpt.ref).kind in ("dimension", "node"))
    commit = packer.first(lambda excerpt: _is_a_commit(excerpt))
    if page is None or commit is None:
        return

    def words_in(excerpt: Excerpt) -> int:
        terms = spaced_terms(excerpt.content)
        return sum(f" {word.exact} ".encode() in terms for word in asked.words)

    lead = -1 if asked.wants == "steps" else words_in(commit) - words_in(page)
    if commits[0].leads or lead > 0 or (lead == 0 and times.get(commit.ref, 0) > _written_at(packer.tx, page.ref)):
        packer.put_first(lambda excerpt: _is_a_commit(excerpt))


def _written_at(tx: Tx, ref: str) -> int:
    """When a page last changed, or the last commit touched a guide's file."""
    kind, name, _ = parse_ref(ref)
    slot = slot_of(name, "node" if kind == "node" else "dimension")
    view = lookup.searched_in(tx, slot)
    if state := view.get(slot):
        return with_serials(tx, [next(view.revisions(state.lineage, batch=1)).serial])[0].created_at
    return next((commit.at for commit in touching(tx, name.removeprefix(GUIDE))), 0)


def _is_a_commit(excerpt: Excerpt) -> bool:
    return parse_ref(excerpt.ref).kind in ("capture", "commit")
