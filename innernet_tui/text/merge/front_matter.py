"""A line of front matter that both sides changed. Two kinds can be settled: "last touched" stamps, and tags."""

import re

from innernet_tui.model.regions import Region, Span
from innernet_tui.text.merge.regions import proposed
from innernet_tui.text.merge.string_lists import merge_strings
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
