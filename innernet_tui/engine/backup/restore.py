"""Loading a backup into a new project, in short turns so that other writers get theirs.

The project has a hidden slug until it is whole. That slug comes from the file, so a restore that was cut short
goes on from where it stopped.
"""

from collections.abc import Iterable
from hashlib import sha256
from tempfile import TemporaryFile
from time import monotonic, sleep
from typing import Any

from innernet_tui.engine.backup.reader import Checked, check, note_from, read_lines, record_from, row_from, slug_in
from innernet_tui.engine.projects import claim, project_from
from innernet_tui.engine.store import chains, contents, handoffs, journal, projects
from innernet_tui.engine.store.database import Database
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.side_tables import every_side_table
from innernet_tui.errors import InvalidInput
from innernet_tui.model.projects import Project
from innernet_tui.text.names import clean_slug

TURN_SECONDS = 1.5
_PAUSE_SECONDS = 0.12  # a writer that waits for SQLite tries again every 0.1 s


def restore(database: Database, backup: Iterable[bytes], slug: str | None) -> Project:
    with TemporaryFile() as file:
        fingerprint = sha256()
        for chunk in backup:
            file.write(chunk)
            fingerprint.update(chunk)
        own_slug = slug_in(file)
        slug = clean_slug(slug or own_slug, "project's slug")
        with database.transaction("create") as sql:
            claim(sql, slug)
        checked = check(file)
        hidden = f"{projects.HIDDEN}{slug} {fingerprint.hexdigest()}"
        lines = read_lines(file)
        _header, genesis = next(lines), next(lines)
        latest: dict[str, str] = {}
        while True:
            with database.transaction("write") as sql:
                claim(sql, slug)
                tx = projects.enter(sql, hidden) or projects.add(sql, (hidden, *checked.about))
                _load(tx, genesis, checked, latest)
                turn_ends = monotonic() + TURN_SECONDS
                for line in lines:
                    _load(tx, line, checked, latest)
                    if monotonic() >= turn_ends:
                        break
                else:
                    _require_sound_side_tables(tx)
                    projects.rename(tx, slug)
                    return project_from(projects.describe(tx))
            sleep(_PAUSE_SECONDS)


def _require_sound_side_tables(tx: Tx) -> None:
    for table in every_side_table().values():
        for fault in table.check(tx):
            raise InvalidInput(f"The backup is damaged ({fault.rstrip('.')}). Nothing was restored. Use another copy.")


def _load(tx: Tx, line: dict[str, Any], checked: Checked, latest: dict[str, str]) -> None:
    """Keep a line, unless it is already there. `latest` has each slot's last text, to compress the next against."""
    if "text" in line:
        latest[line["slot"]] = contents.add(tx, line["text"], latest.get(line["slot"]))
    elif "commit" in line:
        if (record := record_from(line["commit"])).serial > tx.commits:
            chain = tx.trunk if tx.commits and not checked.forks[record.branch] else chains.named(tx, record.branch)
            journal.append(tx, chain, record, checked.forks[record.branch])
    elif "row" in line:
        every_side_table()[line["table"]].put_unchecked(tx, row_from(line))
    elif (note := note_from(line["handoff"])).number > tx.handoffs:
        handoffs.append(tx, note)
