"""The one check for secrets that every new commit passes. A restore and a redaction go around it."""

from collections.abc import Iterator
from functools import partial

from innernet_tui.engine.store import contents, journal
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.database import count
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import Record, Write, kind_of, to_json
from innernet_tui.engine.store.views import View
from innernet_tui.text.secret_check import refuse_secrets, without_secrets

# These write their own messages, which quote the log. Nobody could reword one, so a secret in it is masked.
_QUOTE_THE_LOG = ("merge", "undo", "fold")
# These only put together pages that are already stored.
_BRING_NO_NEW_TEXT = ("merge", "undo")


def screened(tx: Tx, chain: Chain | None, record: Record) -> Record:
    """The record as it may be stored, or `SecretFound`. `chain` is None if the record starts one."""
    if chain and record.action not in _BRING_NO_NEW_TEXT:
        for write in record.writes:
            _check_write(tx, chain, record, write)
    if record.action in _QUOTE_THE_LOG or "undoes" in record.details:
        details = record.details.copy()
        if "summary" in details:
            details["summary"] = without_secrets(details["summary"], keep_allowed=True)
        return record._replace(message=without_secrets(record.message, keep_allowed=True), details=details)
    if record.details:
        refuse_secrets(to_json(record.details), "a name, summary or label")
    refuse_secrets(record.message, "the message", lambda: [write.name for write in record.writes])
    return record


def _check_write(tx: Tx, chain: Chain, record: Record, write: Write) -> None:
    if write.version is None:
        return
    noun = "node" if kind_of(write.slot) == "node" else "page"
    refuse_secrets(write.name, f"a {noun}'s name", lambda: [write.name] if View(tx, chain).get(write.slot) else [])
    if write.version in tx.new_versions:
        known = partial(_texts_behind, tx, chain, record, write)
        refuse_secrets(contents.read(tx, write.version), f"the {noun} {write.name!r}", known)


def _texts_behind(tx: Tx, chain: Chain, record: Record, write: Write) -> Iterator[str]:
    """What a write may have been made from: its page here and on trunk, under any name, and the captures folded."""

    for view in (View(tx, chain), View(tx, tx.trunk)):
        for state in (view.get(write.slot), view.find(write.lineage or 0)):
            if state:
                yield contents.read(tx, state.version)
    for number, _outcome in record.details.get("folded", ()):
        serial = count(tx.sql, "SELECT serial FROM captures WHERE project_id = ? AND number = ?", (tx.project, number))
        if attachment := journal.record(tx, serial).attachment:
            yield contents.read(tx, attachment)
