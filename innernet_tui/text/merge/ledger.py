"""The ledger merges as a set of dated lines: what a side added stays, and what a side dropped goes."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from innernet_tui.model.regions import Origin, Region, Span
from innernet_tui.text import ledger
from innernet_tui.text.diff import hunks
from innernet_tui.text.lines import may_have_fence
from innernet_tui.text.markdown.headings import headings
from innernet_tui.text.merge.regions import conflict, proposed, uncontested

_LineKey = tuple[str, int]

_BULLET_OR_DASH = re.compile(r"^\s?[*+•]|(?<!\S)(?:[-–—]+>?|→)(?!\S)")


class LedgerPage(NamedTuple):
    """A page cut in four: its body, the heading with the space around it, a run of dated lines, and the rest."""

    body: str
    heading: str
    lines: str
    rest: str
    entries: list[ledger.DatedLine]


def split_ledgers(base: str, trunk: str, branch: str) -> tuple[LedgerPage, LedgerPage, LedgerPage] | None:
    """The three pages' parts, if both sides changed a ledger or one started it."""
    old, ours, theirs = pages = _split_page(base), _split_page(trunk), _split_page(branch)
    if not (ours.entries or theirs.entries) or (old.heading and not (ours.heading and theirs.heading)):
        return None
    # Dated lines below an undated one merge as prose, which is sound only if every version draws the line there.
    borders = {page.rest.lstrip().partition("\n")[0] for page in pages}
    if len(borders) > 1 and any(ledger.entries(f"# history\n{page.rest}") for page in pages):
        return None
    elsewhere = any(_has_history(page.body) for page in (ours, theirs) if not page.heading)
    return None if elsewhere and not _has_history(old.body) else pages


def _has_history(body: str) -> bool:
    return "history" in body.casefold() and any(_bare(heading.title) == "history" for heading in headings(body))


def _split_page(page: str) -> LedgerPage:
    # Only the last heading matters, so a long page is read in full only if a fence might hide that heading.
    last = page.rfind("\n#") + 1
    heading = ledger.history_heading(page[last:])
    if heading and may_have_fence(page):
        last, heading = 0, ledger.history_heading(page)
    if heading is None:
        return LedgerPage(page, "", "", "", [])
    top = last + heading.start
    above = page[:top].rstrip()
    body, section = page[: page.index("\n", len(above)) + 1] if above else "", page[top:]
    entries = ledger.entries(section)
    gaps = (n for n, (above, entry) in enumerate(pairwise(entries), 1) if section[above.end : entry.start].strip())
    entries = entries[: next(gaps, None)]
    start, end = (entries[0].start, entries[-1].end) if entries else (len(section), len(section))
    return LedgerPage(body, page[len(body) : top] + section[:start], section[start:end], section[end:], entries)


def merge_ledger(
    old: LedgerPage, ours: LedgerPage, theirs: LedgerPage, merge: Callable[[str, str, str], list[Region]]
) -> list[Region]:
    """The regions below the body. `merge` is for the text around the dated lines."""
    tops = old.heading, ours.heading, theirs.heading
    if not old.heading and ours.heading != theirs.heading and _bare(ours.heading) == _bare(theirs.heading) != "":
        top = [proposed(*tops, [Span(max(tops[1:]), "both")], "both started the history")]
    else:
        top = merge(*tops)
    return [*top, _merge_entries(old, ours, theirs), *merge(old.rest, ours.rest, theirs.rest)]


def _bare(heading: str) -> str:
    return heading.strip("#*_: \n").casefold()


def _merge_entries(old: LedgerPage, ours: LedgerPage, theirs: LedgerPage) -> Region:
    """A line is kept if both sides still have it, or if either added it.

    With base [Jan, Feb], trunk [Feb, Mar] and branch [Jan, Feb, Apr], the result holds Feb, Mar and Apr.
    """
    texts = old.lines, ours.lines, theirs.lines
    if region := uncontested(*texts):
        return region
    was, a, b = _keyed(old), _keyed(ours), _keyed(theirs)
    ours_reworded, theirs_reworded = _reworded(was, a), _reworded(was, b)
    if any(ours_reworded[key] != theirs_reworded[key] for key in ours_reworded.keys() & theirs_reworded.keys()):
        return conflict(*texts, "both reworded one history line")
    new: list[tuple[str, Span]] = []
    for key, entry in (a | b).items():
        if key not in was:
            origin: Origin = "branch" if key not in a else "both" if key in b else "trunk"
            new.append((entry.date, Span(max(entry.text, a.get(key, entry).text), origin)))
    kept = [
        (entry.date, Span(max({a[key].text, b[key].text} - {entry.text}, default=entry.text), "base"))
        for key, entry in was.items()
        if key in a and key in b
    ]
    rising = all(ledger.is_oldest_first(page.entries) for page in (old, ours, theirs))
    lines = [span for _, span in sorted(kept + new if rising else new + kept, key=lambda x: x[0], reverse=not rising)]
    gap = "\n\n" if all("\n\n" in text for text in texts[1:]) else "\n"
    result = [Span(text + (gap if n < len(lines) else "\n"), origin) for n, (text, origin) in enumerate(lines, 1)]
    return proposed(*texts, result, "both sides' history lines, in date order")


def _keyed(page: LedgerPage) -> dict[_LineKey, ledger.DatedLine]:
    """The lines by identity: their words without bullet, dashes, arrows and wrapping, and a count to tell repeats
    apart.
    """
    seen: Counter[str] = Counter()
    keyed = {}
    for entry in page.entries:
        plain = " ".join(_BULLET_OR_DASH.sub(" ", entry.text).split())
        seen[plain] += 1
        keyed[plain, seen[plain]] = entry
    return keyed


def _reworded(
    was: dict[_LineKey, ledger.DatedLine], now: dict[_LineKey, ledger.DatedLine]
) -> dict[_LineKey, set[_LineKey]]:
    """For each line that gave way to new lines of the same date, or of the same words, those lines."""
    before, after = list(was), list(now)
    found: dict[_LineKey, set[_LineKey]] = {}
    for hunk in hunks([text for text, _ in before], [text for text, _ in after]):
        new: dict[str, set[_LineKey]] = {}
        for key in after[hunk.b_start : hunk.b_end]:
            for trait in now[key].date, _undated(key):
                new.setdefault(trait, set()).add(key)
        for key in before[hunk.a_start : hunk.a_end]:
            if successors := new.get(was[key].date) or new.get(_undated(key)):
                found[key] = successors
    return found


def _undated(key: _LineKey) -> str:
    return key[0].partition(" ")[2]
