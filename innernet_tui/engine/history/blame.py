"""Tracing each line of a page to the commit that wrote it."""

from collections.abc import Iterable
from typing import NamedTuple

from innernet_tui.engine import lookup
from innernet_tui.engine.branches.anchors import threads_behind
from innernet_tui.engine.branches.moved_pages import moved_from
from innernet_tui.engine.described_commits import described
from innernet_tui.engine.history.git_past import PastPage, past_of
from innernet_tui.engine.pages.past_versions import Step, branch_revisions, steps
from innernet_tui.engine.store import commits, contents, git_history
from innernet_tui.engine.store.git_history import GitCommitRow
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


class _Credit(NamedTuple):
    """The commit that wrote a line, and the merge that brought that to trunk, or 0."""

    serial: int
    merge: int = 0


def blame(view: View, state: State) -> Blame:
    tx, page = view.tx, lookup.labelled_page(view, state)
    lines = _lines(page.content)
    authors = [_Credit(0)] * len(lines)
    earlier = moved_from(view, state.lineage)
    history = steps(view, state.lineage, moved_from=earlier)
    _trace(tx, _Version(lines, list(range(len(lines)))), history, None, authors)
    if past := past_of(view, earlier or state.lineage):
        _credit_the_past(past, lines, authors)

    serials = sorted({credit.serial for credit in authors}, reverse=True)
    places = {serial: place for place, serial in enumerate(serials)}
    in_git = _git_commits(tx, set(authors), {0, state.lineage, earlier or 0})
    written = described(tx, commits.with_serials(tx, serials), in_git)
    merged = sorted({credit.merge for credit in authors} - {0}, reverse=True)
    merges, merge_places = described(tx, commits.with_serials(tx, merged)), {at: n for n, at in enumerate(merged)}
    return Blame(
        page,
        written,
        tuple(places[credit.serial] for credit in authors),
        merges,
        tuple(merge_places.get(credit.merge) for credit in authors),
        tuple(threads_behind(view, state, {merge.merged_branch or "" for merge in merges} - {""}, earlier)),
    )


def _git_commits(tx: Tx, credits: set[_Credit], pages: set[int]) -> dict[int, list[GitCommitRow]]:
    """By serial, those that hold this page's lines. What was written on a branch reaches git as its merge."""
    links = git_history.by_serial(tx, list({serial for credit in credits for serial in credit}))
    found: dict[int, list[GitCommitRow]] = {}
    for credit in sorted(credits):
        own = links.get(credit.serial) or links.get(credit.merge, [])
        found.setdefault(credit.serial, []).extend(link for link in own if link.page in pages)
    # A git commit that was made from a merge has the merge's message.
    merges = list({link.serial for own in found.values() for link in own} - found.keys())
    messages = {merge.serial: merge.message for merge in commits.with_serials(tx, merges)}
    for own in found.values():
        own[:] = [link._replace(message=link.message or messages.get(link.serial, "")) for link in own]
    return found


def _credit_the_past(past: PastPage, lines: list[str], authors: list[_Credit]) -> None:
    """Give a line to the git commit that wrote it before an import brought it.

    One that was written in the memory first, and then went to git, keeps its writer.
    """
    tx = past.view.tx
    revisions = [revision for revision in past.view.revisions(past.lineage) if revision.version]
    last_text = _lines(contents.read(tx, revisions[0].version or ""))
    in_past = [_Credit(0)] * len(lines)
    last, _ = _step_back(_Version(lines, list(range(len(lines)))), last_text)
    _trace(tx, last, (Step(revision, None) for revision in revisions), None, in_past)

    serials = list({credit.serial for credit in (*authors, *in_past)} - {0})
    rows = {row.serial: row for row in commits.with_serials(tx, serials)}
    known_to_git = git_history.by_serial(tx, serials)
    for line, (own, older) in enumerate(zip(authors, in_past, strict=True)):
        commit = rows[own.serial]
        is_an_agents = commit.trigger in ("mcp", "fold")
        may_be_imported = commit.serial < past.view.chain.first and commit.serial not in known_to_git
        if older.serial and may_be_imported and not is_an_agents and rows[older.serial].created_at <= commit.created_at:
            authors[line] = older


def _trace(tx: Tx, newer: _Version, history: Iterable[Step], start: list[str] | None, authors: list[_Credit]) -> None:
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


def _credit(tx: Tx, step: Step, written: tuple[list[str], dict[int, int]], authors: list[_Credit]) -> int:
    lines, today = written
    for line in today.values():
        authors[line] = _Credit(step.revision.serial)
    if step.source and today:
        source = step.source
        forked = View(tx, tx.trunk, source.chain.fork).find(step.revision.lineage)
        start = _lines(contents.read(tx, forked.version)) if forked else []
        on_branch = (Step(revision, None) for revision in branch_revisions(source, step.revision))
        _trace(tx, _Version(lines, [today.get(at) for at in range(len(lines))]), on_branch, start, authors)
        for line in today.values():
            authors[line] = authors[line]._replace(merge=step.revision.serial)
    return len(today)


def _lines(text: str) -> list[str]:
    """Adding a line after a last line that had no line end does not rewrite that one."""
    return split_lines(ended(text))
