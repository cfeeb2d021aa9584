"""The log's filter as it is typed: `page:pricing by:claude trigger:mcp free tier`."""

import re
from typing import cast, get_args

from innernet_tui.errors import InvalidInput
from innernet_tui.model.actors import Trigger
from innernet_tui.model.log import LogFilter
from innernet_tui.model.pages import Ref

# A value is a word, or is quoted with any quote inside it doubled. The closing quote may be still to come.
_FIELD = r'(?i)(?<!\S)(page|node|trigger|author|by):(?:"((?:[^"]|"")*)"?|(\S*))'


def parse_filter(query: str) -> LogFilter | None:
    if not query:  # the first screen need not compile the pattern
        return None
    fields = {name.lower(): quoted.replace('""', '"') or word for name, quoted, word in re.findall(_FIELD, query)}
    where = LogFilter(
        page=fields.get("node") or fields.get("page") or None,
        kind="node" if fields.get("node") else "dimension",
        trigger=_trigger(fields.get("trigger", "")),
        author=fields.get("author") or fields.get("by") or None,
        text=" ".join(re.sub(_FIELD, "", query).split()) or None,
    )
    return None if where == LogFilter() else where


def page_query(ref: Ref) -> str:
    name = ref.name if re.fullmatch(r'[^\s"]+', ref.name) else '"' + ref.name.replace('"', '""') + '"'
    return f"{'node' if ref.kind == 'node' else 'page'}:{name}"


def _trigger(start: str) -> Trigger | None:
    """Its first letters are enough."""
    if not start:
        return None
    for trigger in get_args(Trigger):
        if trigger.startswith(start.lower()):
            return cast(Trigger, trigger)
    raise InvalidInput(f"No trigger {start!r}. Use one of: {', '.join(get_args(Trigger))}.")
