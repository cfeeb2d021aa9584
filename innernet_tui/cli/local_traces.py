"""The files outside the store in which this machine keeps a user's text: drafts, records, and a clone's queue."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from innernet_tui.cli.shown import project_of, shown_folder
from innernet_tui.engine.store.records import digest
from innernet_tui.errors import InnernetError
from innernet_tui.folders import record
from innernet_tui.folders.atomic_write import replacing
from innernet_tui.folders.state_paths import records_of
from innernet_tui.repo.clone import FOLDER, LOG, Clone
from innernet_tui.text.redaction import Redactor
from innernet_tui.ui.kit.draft_files import drafts_folder, stored_drafts


def files_holding(redactor: Redactor, slug: str) -> list[Path]:
    """Another project keeps the text in its pages, so its drafts and records have to keep it too."""
    return [file for file in _files(slug) if _redacted(file, redactor) is not None]


def redact_file(file: Path, redactor: Redactor) -> None:
    if (data := _redacted(file, redactor)) is not None:
        with replacing(file, durable=True) as stream:
            stream.write(data)


def forget_project(location: str, slug: str) -> None:
    """Remove a deleted project's drafts and records."""
    for file in records_of(location, slug):
        record.forget_files(file)
    going: list[Path] = []
    for draft in stored_drafts():
        if draft.key[:2] == (location, slug):
            draft.discard()
            going += drafts_folder().glob(f"{draft.digest}.*")
    going += [file for file in shown_folder().glob("*") if project_of(file) == (location, slug)]
    for file in going:
        with suppress(OSError):
            file.unlink()


def _files(slug: str) -> Iterator[Path]:
    """A project goes by its slug alone here, as one store may be reached both by its path and through a server."""
    of_others = {draft.digest for draft in stored_drafts() if draft.project not in (None, slug)}
    drafts = (file for file in drafts_folder().glob("*") if file.name.partition(".")[0] not in of_others)
    found = [file for draft in drafts for file in (draft, *draft.rglob("*"))]
    found += [file for file in shown_folder().glob("*") if project_of(file)[1] in (None, slug)]
    with suppress(InnernetError):  # this is no git work tree
        clone = Clone.around(Path.cwd())
        found += [*clone.outbox.glob("*"), *clone.refused.glob("*"), clone.folder / LOG, clone.root / FOLDER / LOG]
    return (file for file in sorted(found) if file.is_file() and not file.is_symlink())


def _redacted(file: Path, redactor: Redactor) -> bytes | None:
    """None if the file does not hold the text."""
    try:
        text = file.read_bytes().decode(errors="surrogateescape")
    except FileNotFoundError:  # it was sent or discarded just now
        return None
    is_lent = file.name.startswith("edit-") or "-edit-" in file.name
    if (file.suffix == ".json" and not is_lent) or file.parent == shown_folder():
        with suppress(ValueError):
            old = json.loads(text)
            new = _in_json(old, redactor)
            if new == old:
                return None
            is_a_sent_text = file.parent == shown_folder() and ("sent" in new or "text" in new)
            return json.dumps(new | {"is_redacted": True} if is_a_sent_text else new).encode()
    redacted = redactor.in_text(text)
    return None if redacted == text else redacted.encode(errors="surrogateescape")


def _in_json(old: Any, redactor: Redactor) -> Any:
    if isinstance(old, list):
        return [_in_json(value, redactor) for value in old]
    if isinstance(old, str):
        return old if redactor.is_only_in_an_id(old) else redactor.in_text(old)
    if not isinstance(old, dict):
        return old
    # A key such as `dimension:plan` has a page's name in it.
    new = {redactor.in_name(key) if ":" in key else key: _in_json(value, redactor) for key, value in old.items()}
    # A draft names the version that it started from, and a conflict's draft has a hash of the conflict's texts.
    if new.get("original") != old.get("original") and "base" in new:
        new["base"] = digest(new["original"].encode(errors="replace"))
    if new != old and "digest" in new:
        new["digest"] = ""
    return new
