"""A line of front matter that both sides changed. Two kinds can be settled: "last touched" stamps, and tags."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from innernet_tui.model.regions import Region, Span
from innernet_tui.text.merge.regions import proposed
from innernet_tui.text.merge.string_lists import merge_strings

_FIELD = re.compile(r"""(?P<key>[A-Za-z][\w -]*?) *[:=] *["']?(?P<value>[^"'\n]*?)["']?\s*""")
# Only what has been done counts. "review", "next_review", "date" and "created" may each be meant as they stand.
_DONE = "modified|updated|edited|changed|reviewed|touched|revised|verified|checked"
_STAMP = re.compile(rf"(?:date)?(?:last(?:mod|update|edit|review|change|{_DONE})|{_DONE})(?:at|on|date|time)?")
_FORMATS = "%Y/%m/%d", "%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y", "%Y-%m-%d %H:%M:%S %z"
# These lists are sets. Others, such as "size: [4, 3]", may give each place a meaning.
_TAGS = re.compile(r"((?:tags|aliases|categories|keywords|labels) *[:=] *\[)([^][{}\n]*)\]\s*", re.IGNORECASE)
_TAG = re.compile(r"""(?:"[^"]*"|'[^']*'|[^,\s])(?:[^,]*[^,\s])?""")


def field_name(line: str) -> str:
    """The key on a line of front matter, if it is one at the top level."""
    field = _FIELD.fullmatch(line[:200])
    return field["key"] if field else ""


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
    ours, theirs = _time(trunk), _time(branch)
    if (
        not (ours and theirs)
        or field_name(trunk) != field_name(branch)
        or field_name(base or trunk) != field_name(trunk)
    ):
        return None
    later = Span(trunk, "trunk") if (ours, trunk) > (theirs, branch) else Span(branch, "branch")
    return proposed(base, trunk, branch, [later], f"both set {field_name(trunk)!r}; the later stands")


def _time(line: str) -> datetime | None:
    """A date such as 01/02/2026 could be two days, so it is none. A time with no zone is taken as UTC."""
    field = _FIELD.fullmatch(line) if len(line) < 200 else None
    if not field or not _STAMP.fullmatch(re.sub("[ _-]", "", field["key"].lower())):
        return None
    for form in (None, *_FORMATS):
        with suppress(ValueError):
            time = datetime.strptime(field["value"], form) if form else datetime.fromisoformat(field["value"])
            return time.replace(tzinfo=time.tzinfo or UTC)
    return None
