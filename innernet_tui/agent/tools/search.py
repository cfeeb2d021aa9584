"""Context, search and fetch."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import chain, takewhile, zip_longest
from typing import Annotated, NamedTuple
from urllib.parse import quote, unquote
from zlib import crc32

from pydantic import Field

from innernet_tui.agent.diff_parts import edits_text
from innernet_tui.agent.size_limits import LONG_TEXT, part_of
from innernet_tui.agent.tool import ToolCall
from innernet_tui.backend.memory import Memory
from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.model.attribution import Attributed
from innernet_tui.model.captures import Capture
from innernet_tui.model.context import DEFAULT_BUDGET, SMALLEST_BUDGET, Context
from innernet_tui.model.pages import Page
from innernet_tui.model.quick_dataclass import quick_dataclass
from innernet_tui.model.search import Hit
from innernet_tui.text import passages
from innernet_tui.text.refs import ParsedRef, parse_ref, ref_to, without_version
from innernet_tui.text.thread_text import blame_text, thread_label, thread_text
from innernet_tui.text.tokens import BYTES_PER_TOKEN

_SCHEME = "innernet://"
_RESULTS = 20
_LARGEST_BUDGET = LONG_TEXT // BYTES_PER_TOKEN

_PATCHES = 20


@quick_dataclass
class SearchResult(Attributed):
    """`past` marks a ledger line: what it says was superseded."""

    id: str
    title: str
    text: str
    url: str
    past: bool


@quick_dataclass
class SearchResults:
    """`loose` says that nothing has every word, so these are the best matches for some of them."""

    results: tuple[SearchResult, ...]
    next: str | None
    loose: bool = False


@quick_dataclass
class FetchedDocument(Attributed):
    """`version` is set once all of a page has been given."""

    id: str
    title: str
    text: str
    url: str
    version: str | None
    next: str | None


def context(
    call: ToolCall,
    intent: str = "",
    known: Annotated[Sequence[str], Field(description="`ref@version` of what you still hold.")] = (),
    budget: Annotated[int, Field(description=f"In tokens, {SMALLEST_BUDGET} to {_LARGEST_BUDGET}.")] = DEFAULT_BUDGET,
    branch: str = "",
) -> Context:
    """Start here. Give your question, task or a file's path as `intent`, or none for an overview. You get the sections
    and commits that matter in `focus`, refs to `fetch` in `periphery`, your handoff, the last changes, and
    `threads` that wait for your answer. A question about the past gets history too. Matching is mostly by words: if the
    answer is missing, ask again in other words, with `known`."""
    budget = min(budget, call.room // BYTES_PER_TOKEN)
    return call.memory.context(intent, budget=budget, known=known, branch=branch or None, **call.origin)


def search(call: ToolCall, query: str, branch: str = "", cursor: str = "") -> SearchResults:
    """Find sections, nodes, handoffs, comments and commits by their words, best first. With no project named, it
    searches them all."""
    named = call.memory.slug if branch else call.named
    slugs = [named] if named else [project.slug for project in call.backend.projects(limit=_RESULTS).projects]
    each = _RESULTS // max(len(slugs), 1)
    found = {
        slug: call.backend.memory(slug).search(query, branch=branch or None, cursor=cursor or None, limit=each)
        for slug in slugs
    }
    is_loose = all(hits.loose for hits in found.values() if hits.hits) and any(hits.hits for hits in found.values())
    found = {slug: hits for slug, hits in found.items() if hits.loose == is_loose}
    in_turn = zip_longest(
        *([_result(slug, branch, hit) for hit in hits.hits if _is_given(hit)] for slug, hits in found.items())
    )
    following = next((hits.next for hits in found.values() if hits.next), None)
    return SearchResults(tuple(filter(None, chain.from_iterable(in_turn))), following, is_loose)


def fetch(
    call: ToolCall,
    id: str,
    branch: str = "",
    cursor: str = "",
) -> FetchedDocument:
    """Read a search result's `id`, or a ref: PAGE, PAGE#SECTION, node:ID, ledger:PAGE (all its history), blame:PAGE,
    commit:HASH, guide:PATH, thread:N, capture:N or handoff:N. Use it for all of a text that ends in […]."""
    ref = id
    if id.startswith(_SCHEME):
        place, _, ref = id.removeprefix(_SCHEME).partition("/")
        slug, _, on = place.partition("@")
        call.named, branch, ref = unquote(slug), unquote(on) or branch, unquote(ref)
    found = _text_behind(call.memory, ref, branch or None)
    text, following = part_of(found.text, found.stamp, cursor, call.room)
    whole = None if following else found.page
    if whole:
        call.remember_read(whole, branch)
    url, version = _url(call.memory.slug, branch, ref), whole.version if whole else None
    return FetchedDocument(id, found.title, text, url, version, following, **found.source.label)


def _is_given(hit: Hit) -> bool:
    return hit.kind != "commit" or not hit.branch


def _result(slug: str, branch: str, hit: Hit) -> SearchResult:
    url = _url(slug, branch, ref_to(hit.kind, hit.name, _line_anchor(hit.line) if hit.kind == "dimension" else ""))
    what = ref_to(hit.kind, hit.name)
    return SearchResult(url, f"{what} › {hit.title}" if hit.title else what, hit.snippet, url, hit.past, **hit.label)


def _url(slug: str, branch: str, ref: str) -> str:
    on = f"@{quote(branch, safe='')}" if branch else ""
    return f"{_SCHEME}{quote(slug)}{on}/{quote(ref, safe='/:#')}"


class _Fetched(NamedTuple):
    """`stamp` changes whenever the text does. `source` has its label. `page` is set if the text is all of one."""

    title: str
    text: str
    stamp: str
    source: Attributed = Attributed()
    page: Page | None = None


def _line_anchor(line: int) -> str:
    """An anchor like "L12", for the section that holds a line. Headings' anchors are lower case, so none clashes."""
    return f"L{line + 1}"


def _text_behind(memory: Memory, ref: str, branch: str | None) -> _Fetched:
    """Agents hold refs as `ref@version`, so that is read as the ref, unless a page has that very name."""
    try:
        return _at(memory, parse_ref(ref), branch)
    except (NotFound, InvalidInput):
        if (bare := without_version(ref)) == ref:
            raise
        return _at(memory, parse_ref(bare), branch)


def _at(memory: Memory, place: ParsedRef, branch: str | None = None) -> _Fetched:
    match place.kind:
        case "commit":
            return _commit(memory, place.name)
        case "handoff":
            handoff = memory.handoffs.get(_number(place))
            title = f"Handoff by {handoff.sender or handoff.author} in {handoff.scope}, {handoff.created_at}"
            return _Fetched(title, handoff.content, place.name, handoff)
        case "capture":
            kept = memory.captures.get(_number(place))
            title = f"Capture by {kept.sender or kept.author}, {kept.happened_at}"
            return _Fetched(title, _with_files(kept), place.name, kept)
        case "thread":
            thread = memory.comments.get(_number(place))
            text = thread_text(thread)
            return _Fetched(f"Thread {thread.id}", text, str(crc32(text.encode())), Attributed(**thread_label(thread)))
        case "blame":
            blame = memory.history.blame(place.name, branch=branch)
            text = blame_text(blame)
            return _Fetched(f"Who wrote {blame.page.name}", text, str(crc32(text.encode())), blame.page)
        case "ledger":
            found = memory.history.ledger(place.name, branch=branch)
            lines = [entry.line for entry in found.entries]
            return _Fetched(f"The history of {found.name}", "\n".join(lines), str(len(lines)), found)
    page = memory.pages.read(place.name, kind=place.kind, branch=branch)
    if place.anchor and place.kind == "dimension":
        return _section(page, place.anchor)
    return _Fetched(page.name, page.content, page.version, page, page)


def _with_files(capture: Capture) -> str:
    fates = {old: f"{old} (moved to {new})" if new else f"{old} (removed)" for old, new in capture.moves}
    files = "\n".join(fates.get(path, path) for path in capture.paths)
    return f"{capture.content}\n\nFiles:\n{files}" if files else capture.content


def _number(place: ParsedRef) -> int:
    if not re.fullmatch("[0-9]{1,15}", place.name):
        raise InvalidInput(f"A {place.kind} goes by its number, as in '{place.kind}:3'.")
    return int(place.name)


def _section(page: Page, anchor: str) -> _Fetched:
    """From the passage that `anchor` names to the end of its section, with its subsections."""
    found = passages.passages(page.content, page.kind)
    anchors = list(passages.anchors(found))
    if re.fullmatch("L[0-9]{1,9}", anchor):
        # A long line is in several passages, and this is the one that it starts in.
        offset = len(page.content) - len(page.content.split("\n", max(int(anchor[1:]) - 1, 0))[-1])
        first = max(sum(passage.start <= offset for passage in found) - 1, 0)
    elif (slug := anchor if anchor in anchors else passages.anchor_for(anchor)) in anchors:
        first = anchors.index(slug)
    else:
        raise NotFound.among("section", anchor[:200], anchors, f"Fetch {ref_to(page.kind, page.name)!r} whole.")
    start = found[first]

    def belongs(passage: passages.Passage) -> bool:
        is_below = passage.path[: len(start.path)] == start.path if start.path else not passage.path
        return is_below and (start.past or not passage.past)

    last = list(takewhile(belongs, found[first:]))[-1]
    return _Fetched(
        " › ".join((page.name, *start.path[-1:]))[:400], page.content[start.start : last.stop], page.version, page
    )


def _capture_number(memory: Memory, commit_number: int) -> int:
    """Find a commit's capture by bisection, as captures and their commits are numbered in the same order."""
    numbers = range(1, memory.captures.list(limit=1).total + 1)
    return 1 + bisect_left(
        numbers, commit_number, key=lambda n: memory.history.commit(memory.captures.get(n).commit).number
    )


def _commit(memory: Memory, name: str) -> _Fetched:
    commit = memory.history.commit(name)
    if commit.action == "capture":
        return _at(memory, ParsedRef("capture", str(_capture_number(memory, commit.number))))
    patches = memory.history.patches(commit.hash, limit=_PATCHES)
    lines = [commit.message, "", edits_text(patches.patches)]
    if patches.next:
        lines.append(f"… and {patches.total - _PATCHES:,} more pages.")
    title = f"Commit on {commit.branch} by {commit.sender or commit.author}, {commit.created_at}"
    return _Fetched(title, "\n".join(lines), commit.hash, patches if patches.unreviewed and patches.total else commit)
