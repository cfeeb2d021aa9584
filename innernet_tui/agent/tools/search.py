"""Context, search and fetch."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Annotated
from urllib.parse import quote, unquote

from pydantic import Field

from innernet_tui.agent import fetch_ref
from innernet_tui.agent.size_limits import LONG_TEXT, part_of
from innernet_tui.agent.tool import Cursor
from innernet_tui.agent.tool_call import ToolCall
from innernet_tui.model.context import DEFAULT_BUDGET, SMALLEST_BUDGET, Context
from innernet_tui.model.search import Hit
from innernet_tui.text.refs import ref_to
from innernet_tui.text.tokens import BYTES_PER_TOKEN

_SCHEME = "innernet://"
_RESULTS = 20
_LARGEST_BUDGET = LONG_TEXT // BYTES_PER_TOKEN


@dataclass(frozen=True, slots=True)
class SearchResult:
    """`past` marks a ledger line: what it says was superseded."""

    id: str
    title: str
    text: str
    url: str
    past: bool


@dataclass(frozen=True, slots=True)
class SearchResults:
    """`loose` says that nothing has every word, so these are the best matches for some of them."""

    results: tuple[SearchResult, ...]
    next: str | None
    loose: bool = False


@dataclass(frozen=True, slots=True)
class FetchedDocument:
    """`version` is set once all of a page has been given."""

    id: str
    title: str
    text: str
    url: str
    version: str | None
    next: str | None


def context(
    call: ToolCall,
    intent: Annotated[str, Field(description="Your question or task, with the words a page would use for it.")] = "",
    known: Annotated[Sequence[str], Field(description="`ref@version` of what you still hold from before.")] = (),
    budget: Annotated[int, Field(description=f"In tokens, {SMALLEST_BUDGET} to {_LARGEST_BUDGET}.")] = DEFAULT_BUDGET,
) -> Context:
    """Start here. The current picture for an intent: the sections that matter in `focus`, refs to `fetch` in
    `periphery`, the repo line, the newest handoff and the last three changes. It has trunk's pages and the commits
    that say why; a file's path finds the commits that touched it, and an ask about the past ("what was…") gets pages'
    history too. An empty intent gives an overview. Matching is mostly by words: add synonyms; if the answer is missing,
    ask again in other words, with `known`. `threads` are comments that wait for your answer, by innernet_comment."""
    return call.memory.context(intent, budget=min(budget, call.room // BYTES_PER_TOKEN), known=known)


def search(call: ToolCall, query: str, cursor: Cursor = "") -> SearchResults:
    """Find trunk's sections, nodes, handoffs and commits that have the words of `query`, best first. `fetch` a
    result's `id` for its text. With no project named, it searches them all."""
    slugs = [call.named] if call.named else [project.slug for project in call.backend.projects(limit=_RESULTS).projects]
    each = _RESULTS // max(len(slugs), 1)
    found = {slug: call.backend.memory(slug).search(query, cursor=cursor or None, limit=each) for slug in slugs}
    is_loose = all(hits.loose for hits in found.values() if hits.hits) and any(hits.hits for hits in found.values())
    found = {slug: hits for slug, hits in found.items() if hits.loose == is_loose}
    in_turn = zip_longest(
        *([_result(slug, hit) for hit in hits.hits if not hit.branch] for slug, hits in found.items())
    )
    following = next((hits.next for hits in found.values() if hits.next), None)
    return SearchResults(tuple(filter(None, chain.from_iterable(in_turn))), following, is_loose)


def fetch(
    call: ToolCall,
    id: Annotated[str, Field(description="A search result's `id`, or a `ref` from innernet_context.")],
    cursor: Cursor = "",
) -> FetchedDocument:
    """Read one thing from trunk: "PAGE", "PAGE#SECTION", "node:ID", "ledger:PAGE" (all its history lines ever),
    "commit:HASH" (its message and changes), "capture:NUMBER" or "handoff:NUMBER"."""
    ref = id
    if id.startswith(_SCHEME):
        call.named, _, ref = map(unquote, id.removeprefix(_SCHEME).partition("/"))
    found = fetch_ref.fetch(call.memory, ref)
    text, following = part_of(found.text, found.stamp, cursor, call.room)
    whole = None if following else found.page
    if whole:
        call.remember_read(whole, "")
    return FetchedDocument(
        id, found.title, text, _url(call.memory.slug, ref), whole.version if whole else None, following
    )


def _result(slug: str, hit: Hit) -> SearchResult:
    url = _url(slug, ref_to(hit.kind, hit.name, fetch_ref.line_anchor(hit.line) if hit.kind == "dimension" else ""))
    what = ref_to(hit.kind, hit.name)
    return SearchResult(url, f"{what} › {hit.title}" if hit.title else what, hit.snippet, url, hit.past)


def _url(slug: str, ref: str) -> str:
    return f"{_SCHEME}{quote(slug)}/{quote(ref, safe='/:#')}"
