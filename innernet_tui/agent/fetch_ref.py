"""The text behind a ref."""

import re
from bisect import bisect_left
from itertools import takewhile
from typing import NamedTuple

from innernet_tui.agent.compact_diff import compact_diff
from innernet_tui.backend.memory import Memory
from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.model.pages import Page
from innernet_tui.text import passages
from innernet_tui.text.refs import ParsedRef, parse_ref, ref_to, without_version

_PATCHES = 20


class Fetched(NamedTuple):
    """`stamp` changes whenever the text does. `page` is set if the text is all of one."""

    title: str
    text: str
    stamp: str
    page: Page | None = None


def line_anchor(line: int) -> str:
    """An anchor such as "L12", for the section that holds a line. Headings' anchors are lower case, so none clashes."""
    return f"L{line + 1}"


def fetch(memory: Memory, ref: str) -> Fetched:
    """Agents hold refs as `ref@version`, so that is read as the ref, unless a page has that very name."""
    try:
        return _at(memory, parse_ref(ref))
    except (NotFound, InvalidInput):
        if (bare := without_version(ref)) == ref:
            raise
        return _at(memory, parse_ref(bare))


def _at(memory: Memory, place: ParsedRef) -> Fetched:
    match place.kind:
        case "commit":
            return _commit(memory, place.name)
        case "handoff":
            handoff = memory.handoffs.get(_number(place))
            title = f"Handoff by {handoff.author} in {handoff.scope}, {handoff.created_at}"
            return Fetched(title, handoff.content, place.name)
        case "capture":
            kept = memory.captures.get(_number(place))
            return Fetched(f"Capture by {kept.author}, {kept.happened_at}", kept.content, place.name)
        case "ledger":
            found = memory.history.ledger(place.name)
            lines = [entry.line for entry in found.entries]
            return Fetched(f"The history of {found.name}", "\n".join(lines), str(len(lines)))
    page = memory.pages.read(place.name, kind=place.kind)
    if place.anchor and place.kind == "dimension":
        return _section(page, place.anchor)
    return Fetched(page.name, page.content, page.version, page)


def _number(place: ParsedRef) -> int:
    if not re.fullmatch("[0-9]{1,15}", place.name):
        raise InvalidInput(f"A {place.kind} goes by its number, as in '{place.kind}:3'.")
    return int(place.name)


def _section(page: Page, anchor: str) -> Fetched:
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
    return Fetched(" › ".join((page.name, *start.path[-1:]))[:400], page.content[start.start : last.stop], page.version)


def _capture_number(memory: Memory, commit_number: int) -> int:
    """Find a commit's capture by bisection, as captures and their commits are numbered in the same order."""
    numbers = range(1, memory.captures.list(limit=1).total + 1)
    return 1 + bisect_left(
        numbers, commit_number, key=lambda n: memory.history.commit(memory.captures.get(n).commit).number
    )


def _commit(memory: Memory, name: str) -> Fetched:
    commit = memory.history.commit(name)
    if commit.action == "capture":
        return _at(memory, ParsedRef("capture", str(_capture_number(memory, commit.number))))
    patches = memory.history.patches(commit.hash, limit=_PATCHES)
    lines = [commit.message, ""]
    for one in patches.patches:
        renamed = f" (was {one.change.old_name})" if one.change.old_name else ""
        lines.append(f"{one.change.status} {ref_to(one.change.kind, one.change.name)}{renamed}")
        lines += compact_diff(one.before, one.after)
    if patches.next:
        lines.append(f"… and {patches.total - _PATCHES:,} more pages.")
    title = f"Commit on {commit.branch} by {commit.author}, {commit.created_at}"
    return Fetched(title, "\n".join(lines), commit.hash)
