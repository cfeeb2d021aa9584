"""What the commands have shown this user, so that a later command replaces only what they saw.

Each record is a small JSON file in the user's state folder. A record that cannot be read or written is passed over:
`show` must work in a sandbox that cannot write.
"""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import platformdirs

from innernet_tui.cli.session import Session
from innernet_tui.connect import author
from innernet_tui.errors import InnernetError
from innernet_tui.folders.atomic_write import replacing
from innernet_tui.model.pages import TRUNK, Ref
from innernet_tui.text.names import name_key

_VERSIONS = 20
_PROJECT_KEY = "project"  # under which each record names its store and project


def shown_folder() -> Path:
    return platformdirs.user_state_path("innernet-tui", appauthor=False) / "shown"


def project_of(record: Path) -> tuple[str, str] | tuple[None, None]:
    """Its store and slug. A record from 0.3.0 does not say."""
    try:
        location, slug = json.loads(record.read_bytes())[_PROJECT_KEY]
    except (OSError, ValueError, TypeError, KeyError):
        return None, None
    return location, slug


@dataclass
class ShownPage:
    """What this user may hold a copy of, for one page on one branch."""

    # The version that their last save wrote, if they had been shown the page, then those shown since. Oldest first.
    versions: list[str] = field(default_factory=list)
    # The text that their last save sent, if it had to be merged. The memory has no such version.
    sent: str | None = None
    # The version that their last save wrote, even if they have never been shown the page.
    saved: str = ""
    # Whether their last save was refused, and the version that they were shown after that.
    refused: bool = False
    shown_after_refusal: str = ""
    # Whether `redact` took a text out of `sent`, which their copy may still hold.
    is_redacted: bool = False

    @property
    def holds_a_copy(self) -> bool:
        return bool(self.versions) or self.sent is not None


@dataclass
class SavedFile:
    """The `text` of a folder's file when `save` last sent it. That holds while the folder's record has this `base`."""

    base: str = ""
    text: str = ""
    is_redacted: bool = False


class ShownRecords:
    def __init__(self, session: Session, branch: str | None) -> None:
        self._place = [author(), session.backend.location, name_key(session.memory.slug), name_key(branch or TRUNK)]

    def page(self, ref: Ref) -> ShownPage:
        try:
            return ShownPage(**self._read(ref))
        except TypeError:
            return ShownPage()

    def keep_page(self, ref: Ref, page: ShownPage) -> None:
        self._write(ref, asdict(page))

    def add_version(self, ref: Ref, version: str) -> None:
        page = self.page(ref)
        if version not in page.versions:
            page.versions.append(version)
            del page.versions[_VERSIONS // 2 : -_VERSIONS // 2]  # a copy is most likely of an early or a late one
        if page.refused:
            page.shown_after_refusal = version
        self.keep_page(ref, page)

    def saved_file(self, file: Path) -> SavedFile:
        try:
            return SavedFile(**self._read(file))
        except TypeError:
            return SavedFile()

    def keep_saved_file(self, file: Path, saved: SavedFile) -> None:
        self._write(file, asdict(saved))

    def conflicts(self) -> dict[str, list[str]]:
        """For each of the branch's conflicts, the versions of it and of its sides that were shown last."""
        return self._read(None)

    def keep_conflicts(self, conflicts: dict[str, list[str]]) -> None:
        self._write(None, conflicts)

    def _file(self, ref: Ref | Path | None) -> Path:
        subject = str(ref) if isinstance(ref, Path) else ref and [ref.kind, name_key(ref.name)]
        key = json.dumps([*self._place, subject])
        return shown_folder() / hashlib.sha256(key.encode()).hexdigest()[:32]

    def _read(self, ref: Ref | Path | None) -> dict[str, Any]:
        try:
            found = json.loads(self._file(ref).read_bytes())
        except (OSError, ValueError):
            return {}
        return {key: found[key] for key in found if key != _PROJECT_KEY} if isinstance(found, dict) else {}

    def _write(self, ref: Ref | Path | None, record: dict[str, Any]) -> None:
        if record == self._read(ref):
            return
        file = self._file(ref)
        with suppress(OSError, InnernetError):
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(file) as stream:
                stream.write(json.dumps(record | {_PROJECT_KEY: self._place[1:3]}).encode())
