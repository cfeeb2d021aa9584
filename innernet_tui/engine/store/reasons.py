"""Trunk's commits as reasons: what was said, and which pages it touched."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from innernet_tui.engine.store import contents
from innernet_tui.engine.store.capture_details import CaptureDetails
from innernet_tui.engine.store.database import rows_among
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.senders import Writer, commit_writer
from innernet_tui.text.commit_messages import body_sentences, is_a_bot, without_diffstat
from innernet_tui.text.intents import are_about_one_thing
from innernet_tui.text.refs import ref_to

_PAGES_NAMED = 3
_READ_CHARACTERS = 20_000
_LOOKED_AT = 60


class Reason(NamedTuple):
    """A commit's message or a capture's text, less trailers. For a git commit, `at` and `author` are git's own."""

    serial: int
    hash: str
    ref: str
    action: str
    at: int
    author: str
    subject: str
    sentences: tuple[str, ...]
    sha: str
    paths: tuple[str, ...]
    moves: tuple[tuple[str, str], ...]
    git_branch: str
    unmerged: bool
    writer: Writer
    set_a_fact: bool
    is_from_init: bool

    @property
    def is_told(self) -> bool:
        """A fold's message is only a count: the captures that it took say why."""
        return self.action not in ("genesis", "fold")

    @property
    def is_a_bots(self) -> bool:
        return bool(self.sha) and is_a_bot(self.author)

    def supersedes(self, other: "Reason") -> bool:
        is_later = (self.at, self.serial) > (other.at, other.serial)
        return is_later and self.unmerged <= other.unmerged and are_about_one_thing(self.subject, other.subject)


def newest(tx: Tx, limit: int) -> list[Reason]:
    """By when they happened, since a repo's old commits and tags may have been captured only just now. No bot's."""
    rows = tx.sql.all(
        """SELECT serial, created_at, details FROM commits WHERE chain_id = ? AND action NOT IN ('genesis', 'fold')
        AND COALESCE(details, '') NOT LIKE ? ORDER BY number DESC LIMIT ?""",
        (tx.trunk.id, '%[bot]"%', _LOOKED_AT),  # or a run of the commonest kind would be all that is looked at
    )
    times: list[tuple[int, int]] = []
    not_backdated = 0
    shas: set[str] = set()
    for serial, created_at, stored in rows:
        details: CaptureDetails = json.loads(stored or "{}")
        if "release" not in details and not is_a_bot(details.get("git_author", "")):
            if (sha := details.get("sha", "")) and sha in shas:
                continue  # a contributor's capture of a commit that a person has captured too
            shas.add(sha)
            times.append((details["at"] if "init" in details.get("tags", ()) else created_at, serial))
            not_backdated += times[-1][0] == created_at
        if not_backdated == limit:
            break
    return on_trunk(tx, [serial for _, serial in sorted(times, reverse=True)[:limit]])


def on_trunk(tx: Tx, serials: Sequence[int]) -> list[Reason]:
    """Those of a few commits that are trunk's, in the order asked for."""
    statement = """SELECT serial, hash, action, created_at, author, via, message, attachment, details FROM commits
        WHERE project_id = ? AND chain_id + 0 = ? AND serial IN"""
    rows = list(rows_among(tx.sql, statement, (tx.project, tx.trunk.id), serials))
    about: dict[int, CaptureDetails] = {row[0]: json.loads(row[-1]) for row in rows if row[-2]}
    states = _capture_states(tx, [details["number"] for details in about.values()])
    found = {}
    for serial, hash, action, created_at, author, trigger, message, attached, stored in rows:
        details = about.get(serial, {})
        text, files = without_diffstat(contents.read(tx, attached.hex())) if attached else (message, ())
        subject, _, body = text[:_READ_CHARACTERS].strip().partition("\n")
        unmerged, outcome = states.get(details.get("number", 0), (False, ""))
        found[serial] = Reason(
            serial=serial,
            hash=hash.hex(),
            ref=ref_to("capture", str(details["number"])) if attached else ref_to("commit", hash.hex()),
            action=action,
            at=details.get("at", created_at),
            author=details.get("git_author", author),
            subject=subject,
            sentences=tuple(body_sentences(body)) if body else (),
            sha=details.get("sha", ""),
            paths=tuple(details.get("paths", files)),
            moves=tuple((old, new) for old, new in details.get("moves", ())),
            git_branch=details.get("branch", ""),
            unmerged=unmerged,
            writer=commit_writer(author, trigger, stored),
            set_a_fact=", in facts" in outcome or ", in releases" in outcome,
            is_from_init="init" in details.get("tags", ()),
        )
    return [found[serial] for serial in serials if serial in found]


def pages_touched(tx: Tx, serial: int) -> list[tuple[str, str]]:
    """The slots and names of the first few."""
    statement = "SELECT slot, name FROM changes WHERE project_id = ? AND serial = ? ORDER BY slot LIMIT ?"
    return tx.sql.all(statement, (tx.project, serial, _PAGES_NAMED))


def _capture_states(tx: Tx, numbers: Sequence[int]) -> dict[int, tuple[bool, str]]:
    """Whether each is unmerged now, and its outcome."""
    statement = "SELECT number, unmerged, outcome FROM captures WHERE project_id = ? AND number IN"
    rows = rows_among(tx.sql, statement, (tx.project,), numbers)
    return {number: (bool(unmerged), outcome) for number, unmerged, outcome in rows}
