"""Tracing each line of a page to the commit that wrote it."""

from collections.abc import Iterable
from typing import NamedTuple

from innernet_tui.engine import lookup
from innernet_tui.engine.branches.moved_pages import moved_from
from innernet_tui.engine.described_commits import described
from innernet_tui.engine.pages.past_versions import Step, branch_revisions, steps
from innernet_tui.engine.store import commits, contents
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State
from innernet_tui.engine.store.views import View
from innernet_tui.model.history import Blame
from innernet_tui.text.diff import hunks, split_lines
from innernet_tui.text.lines import ended


class _Version(NamedTuple):
    """A version's lines and, for each, the line of today's page that it became, if that is still untraced."""

    lines: list[str]
    becomes: list[int | None]


def blame(view: View, state: State) -> Blame:
    tx, page = view.tx, lookup.page_of(view.tx, state)
    lines = _lines(page.content)
    authors = [0] * len(lines)
    history = steps(view, state.lineage, moved_from=moved_from(view, state.lineage))
    _trace(tx, _Version(lines, list(range(len(lines)))), history, None, authors)
    serials = sorted(set(authors), reverse=True)
    places = {serial: place for place, serial in enumerate(serials)}
    return Blame(page, described(tx, commits.with_serials(tx, serials)), tuple(places[serial] for serial in authors))


def _trace(tx: Tx, newer: _Version, history: Iterable[Step], start: list[str] | None, authors: list[int]) -> None:
    """Walk back from `newer`, the first of `history`. Lines already in `start` keep the author that they have."""
    untraced = len(newer.becomes) - newer.becomes.count(None)
    writer: Step | None = None
    texts = contents.Walk(tx)
    for step in history:
        version = step.revision.version
        if writer:
            newer, written = _step_back(newer, _lines(texts.read(version)) if version else [])
            untraced -= _credit(tx, writer, written, authors)
        if not untraced:
            return
        writer = step
    if writer:
        _credit(tx, writer, _step_back(newer, start or [])[1], authors)


def _step_back(newer: _Version, lines: list[str]) -> tuple[_Version, tuple[list[str], dict[int, int]]]:
    """The older version, and what was written since: the newer lines, and which of them are which today."""
    becomes, written = newer.becomes.copy(), {}
    for old_start, old_end, new_start, new_end in reversed(hunks(lines, newer.lines)):
        written.update({at: line for at in range(new_start, new_end) if (line := becomes[at]) is not None})
        becomes[new_start:new_end] = [None] * (old_end - old_start)
    return _Version(lines, becomes), (newer.lines, written)


def _credit(tx: Tx, step: Step, written: tuple[list[str], dict[int, int]], authors: list[int]) -> int:
    lines, today = written
    for line in today.values():
        authors[line] = step.revision.serial
    if step.source and today:
        source = step.source
        forked = View(tx, tx.trunk, source.chain.fork).find(step.revision.lineage)
        start = _lines(contents.read(tx, forked.version)) if forked else []
        on_branch = (Step(revision, None) for revision in branch_revisions(source, step.revision))
        _trace(tx, _Version(lines, [today.get(at) for at in range(len(lines))]), on_branch, start, authors)
    return len(today)


def _lines(text: str) -> list[str]:
    """Adding a line after a last line that had no line end does not rewrite that one."""
    return split_lines(ended(text))
