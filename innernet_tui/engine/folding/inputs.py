"""What a fold reads before it takes the write lock: its captures, and the pages that they bear on."""

import re
from collections.abc import Iterable, Sequence

from innernet_tui.engine.folding.dated_lists import BLANK_PAGES, LISTS
from innernet_tui.engine.folding.parsed_capture import ParsedCapture, parse_capture
from innernet_tui.engine.folding.statements import Statement
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import captures, contents
from innernet_tui.engine.store.captures import StoredCapture
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.text.names import name_key

_HITS = 30


def parsed(tx: Tx, kept: StoredCapture, *, with_earlier: bool = True) -> ParsedCapture:
    details, capture = kept.details, parse_capture(contents.read(tx, kept.version))

    def earlier(key: str = "", sha: str = "") -> ParsedCapture | None:
        found = captures.known_as(tx, key, sha) if with_earlier else None
        return parsed(tx, captures.numbered(tx, [found.number])[0], with_earlier=False) if found else None

    reverted = re.search(r"This reverts commit ([0-9a-f]{40,64})", capture.body)
    return capture._replace(
        number=kept.row.number,
        files=tuple(details.get("paths", capture.files)),
        release=details.get("release", ""),
        sender=details.get("sender", ""),
        at=details["at"],
        sha=kept.row.sha,
        branch=details.get("branch", ""),
        unmerged=bool(kept.row.unmerged),
        tags=tuple(details.get("tags", ())),
        closes=(*capture.closes, *details.get("closes", ())),
        replaced=earlier(key=details.get("replaces", "")),
        reverted=earlier(sha=reverted[1]) if reverted else None,
    )


def mentions(scope: Scope, said: Iterable[Statement]) -> dict[str, Sequence[str]]:
    """For each topic that folds do not already keep on some page, the pages that have its words."""
    with scope.reading() as tx:
        topics = {name_key(statement.topic) for statement in said if statement.home or statement.was}
        unplaced = [
            topic for topic in topics if not (heard := captures.heard(tx, topic)) or not _exists(tx, heard.page)
        ]
    if not unplaced:
        return {}
    from innernet_tui.engine.search import search

    def pages_with(topic: str) -> list[str]:
        """`overview` follows the README instead."""
        hits = search(scope, f"{topic} ", None, _HITS, loosely=False).hits
        names = (hit.name for hit in hits if hit.kind == "dimension" and not hit.past)
        return [name for name in dict.fromkeys(names) if name_key(name) not in (*LISTS, "overview")]

    return {topic: pages_with(topic) for topic in unplaced}


def is_prose(name: str) -> bool:
    return name_key(name) not in BLANK_PAGES


def _exists(tx: Tx, page: str) -> bool:
    return View(tx, tx.trunk).get(slot_of(page, "dimension")) is not None
