"""Unfinished work, kept in private files so that quitting or a crash loses none of it."""

import errno
import hashlib
import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import platformdirs

from innernet_tui.errors import StoreError
from innernet_tui.text.decoding import BadBytes, decode_with_format

_RAW_BYTE = re.compile("[\udc80-\udcff]")
_THIS_APP = os.urandom(6).hex()  # two apps on one page each keep their own draft, so neither discards the other's
_FLUSHER = ThreadPoolExecutor(1, "drafts")  # it finishes before the program does
_UNFLUSHED: set[Path] = set()
_THROWAWAY: list[Path] = []
_IN_USE = Lock() if os.name == "nt" else nullcontext()  # Windows will not replace or remove a file that is open


def has_raw_bytes(text: str) -> bool:
    """Whether it was read from a file that is not UTF-8."""
    return _RAW_BYTE.search(text) is not None


@contextmanager
def throwaway_drafts() -> Iterator[None]:
    """For a memory that will be deleted: its drafts go with it, and the user's own stay out of its sight."""
    with tempfile.TemporaryDirectory(prefix="innernet-drafts-", ignore_cleanup_errors=True) as folder:
        _THROWAWAY.append(Path(folder))
        try:
            yield
        finally:
            _THROWAWAY.remove(Path(folder))


def drafts_folder() -> Path:
    if _THROWAWAY:
        return _THROWAWAY[-1]
    return platformdirs.user_state_path("innernet-tui", appauthor=False) / "drafts"


def _read(path: Path) -> dict[str, Any] | None:
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return data if isinstance(data, dict) else None


def _decoded(path: Path, errors: BadBytes) -> str:
    return decode_with_format(path.read_bytes(), errors)[0]


def _flush(path: Path) -> None:
    """A saved draft outlasts the program at once, and a power cut after this, which no key waits for."""
    _UNFLUSHED.discard(path)
    with suppress(OSError):  # it has been discarded, or this system cannot open a folder
        with _IN_USE, path.open("r+b") as file:
            os.fsync(file.fileno())
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


class DraftFile:
    """The one draft that a key names, such as `DraftFile(location, project, branch, kind, page, purpose)`.

    `filename` is what an outside editor sees. What it saves must be UTF-8 and gets plain line ends, unless the
    text is `like` a file that has other bytes, or mixed line ends, of its own.
    """

    def __init__(self, *key: str | None, filename: str = "draft.md", like: str = "") -> None:
        self._key = key
        self._errors: BadBytes = "surrogateescape" if has_raw_bytes(like) else "strict"
        self._line_end = "\r\n" if "\r\n" in like else "\n"
        self.digest = digest = hashlib.sha256(json.dumps(key).encode()).hexdigest()[:24]
        self._root = drafts_folder()
        self._path = self._root / f"{digest}.{_THIS_APP}.json"
        self._editor_folder = self._root / digest
        self._lent = self._editor_folder / ("edit-" + re.sub(r"[^\w.-]+", "-", filename)[-50:])

    def load(self) -> dict[str, Any] | None:
        """This app's draft. With none, it takes over the newest that another left."""
        with suppress(OSError, ValueError):
            if not self._path.exists():
                left = (path for path in self._root.iterdir() if path.name.startswith(f"{self.digest}."))
                max(left, key=os.path.getmtime).replace(self._path)
        return _read(self._path)

    def save(self, data: dict[str, Any]) -> None:
        """Replace the draft, whole or not at all. Raises `StoreError` if the disk will not take it."""
        with self._writing():
            handle, temporary = tempfile.mkstemp(dir=self._root, suffix=".part")
            try:
                with os.fdopen(handle, "w", encoding="ascii") as file:
                    file.write(json.dumps(data | {"key": self._key}))
                with _IN_USE:
                    Path(temporary).replace(self._path)
            finally:
                Path(temporary).unlink(missing_ok=True)
        if self._path not in _UNFLUSHED:
            _UNFLUSHED.add(self._path)
            _FLUSHER.submit(_flush, self._path)

    def discard(self) -> None:
        with suppress(OSError), _IN_USE:
            self._path.unlink()
        self.take_back()

    def lend(self, text: str) -> Path:
        """A file for an outside editor, in a folder of its own, where the editor may also save by renaming."""
        with self._writing():
            self._editor_folder.mkdir(mode=0o700, exist_ok=True)
            self._lent.write_bytes(text.encode(errors="surrogateescape"))
        return self._lent

    def rescued(self) -> str | None:
        """What the lent file holds. After a crash, this is what the editor last saved."""
        try:
            return _decoded(self._lent, self._errors).replace("\r\n", self._line_end)
        except OSError:
            return None

    def rescued_if_readable(self) -> str | None:
        """The same, but a file that cannot be decoded is set aside."""
        try:
            return self.rescued()
        except UnicodeDecodeError:
            self.set_aside()
            return None

    def set_aside(self) -> Path:
        """Move the lent file to where no later edit will replace it."""
        with self._writing():
            return self._lent.replace(self._root / f"{time.time_ns()}-{self._lent.name}")

    def take_back(self) -> None:
        shutil.rmtree(self._editor_folder, ignore_errors=True)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
            yield
        except OSError as error:
            way_out = "Free some space" if error.errno == errno.ENOSPC else "Make it writable"
            raise StoreError(f"Cannot keep a draft in {self._root}: {error.strerror}. {way_out}.") from None


class StoredDraft(NamedTuple):
    """A draft as it lies in the folder. `lent` is what an outside editor saved."""

    path: Path
    key: tuple[Any, ...]
    data: dict[str, Any]
    lent: str | None

    @property
    def digest(self) -> str:
        return self.path.name.partition(".")[0]

    @property
    def project(self) -> str | None:
        """Its slug. A merge tool's draft has none, and nor has a file that was set aside."""
        return self.key[1] if len(self.key) > 2 else None

    def discard(self) -> None:
        with suppress(OSError), _IN_USE:
            self.path.unlink()
        shutil.rmtree(self.path.with_name(self.digest), ignore_errors=True)


def stored_drafts() -> list[StoredDraft]:
    """Every app's, newest first, and the files that were set aside. Of several with one key, the newest."""
    found: dict[str, StoredDraft] = {}
    folder, dated = drafts_folder(), []
    for path in folder.glob("*"):
        with suppress(OSError):  # another app has just discarded it
            dated.append((path.stat().st_mtime_ns, path))
    for _, path in sorted(dated, reverse=True):
        stem = path.name.partition(".")[0]
        with suppress(OSError):
            if "-edit-" in stem:
                found[stem] = StoredDraft(path, (), {}, _decoded(path, "surrogateescape"))
            elif path.suffix == ".json" and stem not in found and (data := _read(path)):
                lent = (_decoded(file, "surrogateescape") for file in sorted(folder.glob(f"{stem}/edit-*")))
                found[stem] = StoredDraft(path, tuple(data.get("key", ())), data, next(lent, None))
    return list(found.values())
