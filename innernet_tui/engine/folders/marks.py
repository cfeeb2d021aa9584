"""Telling whether a project is still the one that a folder last saw, and has only grown since."""

from innernet_tui.engine.store import commits
from innernet_tui.engine.store.commits import last_redaction
from innernet_tui.engine.store.projects import Tx


def latest_mark(tx: Tx) -> str:
    return _mark(tx, tx.commits)


def continues(tx: Tx, mark: str) -> bool:
    """False if the project was made anew, or restored from a backup older than `mark`."""
    serial = serial_of(mark)
    if not 1 <= serial <= tx.commits:
        return not mark
    now = _mark(tx, serial)
    # A redaction changes hashes, and keeps each commit's number and time.
    return now == mark or (now.rpartition(".")[0] == mark.rpartition(".")[0] and last_redaction(tx, serial) > 0)


def serial_of(mark: str) -> int:
    """The project's latest commit when the mark was made, or 0."""
    serial = mark.partition(".")[0]
    return int(serial) if serial.isascii() and serial.isdigit() and len(serial) < 18 else 0


def _mark(tx: Tx, serial: int) -> str:
    commit = commits.with_serial(tx, serial)
    return f"{serial}.{commit.created_at}.{commit.hash.hex()}"
