"""A field that both sides changed, in front matter or a node. Two kinds can be settled: stamps, and sets of tags."""

import re

from innernet_tui.model.regions import Region, Span
from innernet_tui.text.diff import hunks
from innernet_tui.text.merge.regions import proposed
from innernet_tui.text.merge.subjects import subjects
from innernet_tui.text.stamps import later_stamp

_KEY = re.compile(r"""([A-Za-z][\w -]*?) *[:=] *["']?[^"'\n]*?["']?\s*""")
# These lists are sets. Others, such as "size: [4, 3]", may give each place a meaning.
_TAGS = re.compile(r"((?:tags|aliases|categories|keywords|labels) *[:=] *\[)([^][{}\n]*)\]\s*", re.IGNORECASE)
_TAG = re.compile(r"""(?:"[^"]*"|'[^']*'|[^,\s])(?:[^,]*[^,\s])?""")


def field_name(line: str) -> str:
    """The key on a line of front matter, if it is one at the top level."""
    field = _KEY.fullmatch(line[:200])
    return field[1] if field else ""


def merge_field(base: str, trunk: str, branch: str) -> Region | None:
    return _later_stamp(base, trunk, branch) or _both_tags(base, trunk, branch)


def _both_tags(base: str, trunk: str, branch: str) -> Region | None:
    fields = [found for line in (base, trunk, branch) if (found := _TAGS.fullmatch(line))]
    if len(fields) < 3 or len({field[1] for field in fields}) > 1:
        return None
    was, ours, theirs = (_TAG.findall(field[2]) for field in fields)
    tags = merge_strings(was, ours, theirs)
    if tags is None or len({tag.strip("\"'") for tag in tags}) < len(tags):
        return None
    if ours == sorted(ours) and theirs == sorted(theirs):
        tags.sort()
    line = fields[0][1] + ", ".join(tags) + trunk[trunk.rindex("]") :]
    return proposed(base, trunk, branch, [Span(line, "both")], "the edits touch different items")


def _later_stamp(base: str, trunk: str, branch: str) -> Region | None:
    """Of two dates on which the page was last touched, the later is true of the merged page."""
    key = field_name(trunk.lstrip())
    later = later_stamp(trunk, branch)
    if later is None or (base and field_name(base.lstrip()) != key):
        return None
    kept = Span(later, "trunk" if later == trunk else "branch")
    return proposed(base, trunk, branch, [kept], f"both set {key!r}; the later stands")


def merge_strings(was: list[str], a: list[str], b: list[str]) -> list[str] | None:
    """Both sides' additions and removals. None if two additions are rivals, or if a side repeats or reorders items."""
    before, here, there = set(was), set(a), set(b)
    if (len(before), len(here), len(there)) != (len(was), len(a), len(b)):
        return None
    # An item that both sides took out may have been reworded, by one of them or by each in its own way.
    if before - here - there and here - before != there - before:
        return None
    if _subjects(here - there - before) & _subjects(there - here - before):
        return None
    for side, has in ((a, here), (b, there)):
        if [item for item in side if item in before] != [item for item in was if item in has]:
            return None
    added: dict[int, list[str]] = {}
    for side in (a, b):
        for hunk in hunks(was, side):
            added.setdefault(hunk.a_end, []).extend(side[hunk.b_start : hunk.b_end])
    merged = [item for n in range(len(was) + 1) for item in (*added.get(n, ()), *was[n : n + 1])]
    return [item for item in dict.fromkeys(merged) if item not in before or (item in here and item in there)]


def _subjects(items: set[str]) -> set[str]:
    return {name for item in items for name in subjects(item, item=True)}
