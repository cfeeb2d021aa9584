"""The files outside the store in which this machine keeps a user's text: drafts, and a clone's capture queue."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from innernet_tui.engine.store.records import digest
from innernet_tui.errors import InnernetError
from innernet_tui.folders.atomic_write import replacing
from innernet_tui.repo.clone import FOLDER, LOG, Clone
from innernet_tui.text.redaction import Redactor
from innernet_tui.ui.kit.draft_files import drafts_folder


def files_holding(redactor: Redactor) -> list[Path]:
    return [file for file in _files() if _redacted(file, redactor) is not None]


def redact_file(file: Path, redactor: Redactor) -> None:
    if (data := _redacted(file, redactor)) is not None:
        with replacing(file, durable=True) as stream:
            stream.write(data)


def _files() -> Iterator[Path]:
    found = list(drafts_folder().rglob("*"))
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
    if file.suffix == ".json" and not file.name.startswith("edit-") and "-edit-" not in file.name:
        with suppress(ValueError):
            old = json.loads(text)
            new = _in_json(old, redactor)
            return None if new == old else json.dumps(new).encode()
    redacted = redactor.in_text(text)
    return None if redacted == text else redacted.encode(errors="surrogateescape")


def _in_json(old: Any, redactor: Redactor) -> Any:
    if isinstance(old, list):
        return [_in_json(value, redactor) for value in old]
    if isinstance(old, str):
        return old if redactor.is_only_in_an_id(old) else redactor.in_text(old)
    if not isinstance(old, dict):
        return old
    new = {key: _in_json(value, redactor) for key, value in old.items()}
    # A draft names the version that it started from, and a conflict's draft has a hash of the conflict's texts.
    if new.get("original") != old.get("original") and "base" in new:
        new["base"] = digest(new["original"].encode(errors="replace"))
    if new != old and "digest" in new:
        new["digest"] = ""
    return new
