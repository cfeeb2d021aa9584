"""Rechecking every hash, and everything that is derived from the log."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from innernet_tui.engine.backup.replay import Replay
from innernet_tui.engine.folding.replay import ReplayedCaptures
from innernet_tui.engine.indexing import check
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import captures, chains, contents, handoffs, journal, pinned_pages, projects
from innernet_tui.engine.store.database import NoTextSearch
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.side_tables import every_side_table
from innernet_tui.errors import StoreError
from innernet_tui.model.history import Verdict

_MOST_PROBLEMS = 200
_UNREADABLE = (ValueError, TypeError, LookupError, AttributeError)


def verify(scope: Scope) -> Verdict:
    with scope.reading() as tx:
        verdict = _verify_history(tx)
    if not verdict.ok:
        return verdict
    try:
        with scope.reading() as tx:
            faults = list(islice(check.faults(tx), _MOST_PROBLEMS))
    except NoTextSearch:
        raise
    except (StoreError, *_UNREADABLE):
        faults = ["The search index cannot be read."]
    problems = tuple(f"{fault} `innernet-tui reindex` builds it anew." for fault in faults)
    return replace(verdict, ok=not problems, problems=problems)


def _verify_history(tx: Tx) -> Verdict:
    if damage := tx.sql.damage():
        return Verdict(False, 0, 0, 0, tuple(f"The database file is damaged: {line}" for line in damage))
    intact = dict(contents.check_all(tx))
    replay, captured = Replay(), ReplayedCaptures()
    checks = chain(
        _log(tx, replay, captured, intact),
        _project(tx, replay),
        _chains(tx, replay),
        _handoffs(tx),
        _captures(tx, captured),
        _side_tables(tx, intact),
    )
    problems: list[str] = []
    try:
        problems.extend(islice(checks, _MOST_PROBLEMS))
    except _UNREADABLE as error:
        problems.append(f"A row after commit number {replay.serial} cannot be read: {error}")
    return Verdict(not problems, tx.commits, len(intact), tx.handoffs, tuple(problems))


def _log(tx: Tx, replay: Replay, captured: ReplayedCaptures, intact: dict[str, bool]) -> Iterator[str]:
    for first, last in journal.batches(tx.commits):
        for hash, record in journal.records(tx, first, last):
            yield from replay.follow(hash, record)
            yield from (f"Commit {hash[:12]} {fault}." for fault in captured.follow(record))
            names = {write.version: repr(write.name) for write in record.writes}
            for version in record.versions():
                if not intact.get(version):
                    fault = "damaged" if version in intact else "missing"
                    yield f"The text of {names.get(version, 'the capture')} in commit {hash[:12]} is {fault}."
    if replay.serial != tx.commits:
        yield f"The log ends at commit number {replay.serial}, but {tx.commits} were written."


def _project(tx: Tx, replay: Replay) -> Iterator[str]:
    about = journal.record(tx, 1).details
    if projects.describe(tx)[1:] != (about["name"], about["type"], about["tagline"], about["created_at"]):
        yield "The project's name, type, tagline or date does not match the log."
    if tx.lineages < replay.lineages or handoffs.listed(tx, 1 << 62, 1, skip=tx.handoffs):
        yield "The project's count of pages or handoffs is too low."


def _chains(tx: Tx, replay: Replay) -> Iterator[str]:
    stored = {chain.name: chain for chain in chains.every(tx)}
    for name in sorted(stored.keys() | replay.chains.keys()):
        kept, logged = stored.get(name), replay.chains.get(name)
        if kept is None or logged is None or kept[2:] != logged.summary() or journal.misnumbered(tx, kept):
            yield f"The head, status or numbering of {name} does not match the log."
        if kept and logged:
            heads = journal.heads(tx, kept)
            for slot in sorted(heads.keys() | logged.heads.keys()):
                if heads.get(slot) != logged.heads.get(slot):
                    yield f"The current version of {slot[2:]!r} on {name} does not match the log."
    for _, slot in pinned_pages.misnoted(tx):
        yield f"Whether {slot[2:]!r} is pinned does not match its text."


def _handoffs(tx: Tx) -> Iterator[str]:
    for first, last in journal.batches(tx.handoffs, 50):
        found = {kept.record.number: kept for kept in handoffs.between(tx, first, last)}
        for number in range(first, last + 1):
            if number not in found:
                yield f"Handoff {number} is missing."
            elif found[number].record.hash() != found[number].hash:
                yield f"Handoff {number} does not match its hash."


def _captures(tx: Tx, captured: ReplayedCaptures) -> Iterator[str]:
    stored = captures.every(tx)
    for number in sorted(stored.keys() | captured.rows.keys()):
        if stored.get(number) != captured.rows.get(number):
            yield f"The state of capture {number} does not match the log."
    if captures.repo_line(tx) != captured.repo_line:
        yield "The repo line does not match the log."
    if captures.all_heard(tx) != captured.heard:
        yield "The dates of folded facts do not match the log."


def _side_tables(tx: Tx, intact: dict[str, bool]) -> Iterator[str]:
    for table in every_side_table().values():
        for row, hash in table.rows_with_hashes(tx):
            yield from table.faults(row, hash, tx.commits, lambda version: intact.get(version, False))
        yield from table.check(tx)
