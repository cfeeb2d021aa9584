"""Front matter that says when a page was last touched: of two such dates, the later is true of the merged page."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from innernet_tui.model.regions import Region, Span
from innernet_tui.text.merge.regions import proposed

_FIELD = re.compile(r"""(?P<key>[A-Za-z][\w -]*?) *[:=] *["']?(?P<value>[^"'\n]*?)["']?\s*""")
# Only what has been done counts. "review", "next_review", "date" and "created" may each be meant as they stand.
_DONE = "modified|updated|edited|changed|reviewed|touched|revised|verified|checked"
_STAMP = re.compile(rf"(?:date)?(?:last(?:mod|update|edit|review|change|{_DONE})|{_DONE})(?:at|on|date|time)?")
_FORMATS = "%Y/%m/%d", "%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y", "%Y-%m-%d %H:%M:%S %z"


def field_name(line: str) -> str:
    """The key on a line of front matter, if it is one at the top level."""
    field = _FIELD.fullmatch(line[:200])
    return field["key"] if field else ""


def later_stamp(base: str, trunk: str, branch: str) -> Region | None:
    """The proposal for one line of front matter, if each side set the same stamp on it."""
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
