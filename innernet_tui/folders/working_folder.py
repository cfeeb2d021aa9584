"""A folder beside its record: which files have changed, and what the memory said about them.

Import, export and sync are built on this. Import sends the changes, export receives the memory's, and sync does both.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from innernet_tui.errors import InvalidInput
from innernet_tui.folders import record
from innernet_tui.folders.file_text import FileText, read_text
from innernet_tui.folders.filenames import identity, page_at
from innernet_tui.folders.personal import PersonalFiles
from innernet_tui.folders.record import FileRecord, FolderRecord
from innernet_tui.folders.scan import FolderScan, Skipped, lasting_stamp, scan, stamp_of
from innernet_tui.folders.state_paths import record_path
from innernet_tui.model.folders import Base, FileOutcome, FolderView, Purpose, Sender, Sent, SentFile
from innernet_tui.model.pages import TRUNK, Ref
from innernet_tui.text.names import clean_page_name, name_key, slugify

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Backend

Progress = Callable[[int, int], None]  # done, and in all
PERSONAL = "personal (type: user)"


class WorkingFolder:
    def __init__(self, backend: Backend, project: str, folder: Path, purpose: Purpose, branch: str | None) -> None:
        self.folder, self.branch, self.purpose = folder, branch, purpose
        self.memory = backend.memory(project)
        self.title = title_of(folder)
        self.record = FolderRecord()
        self.source = ""  # set while its files are judged as those of a checkout
        self.listing = FolderScan()
        self.texts: dict[str, FileText] = {}  # of the files that differ from their record, or have none
        self.refused: list[Skipped] = []
        self._stamps: dict[str, str] = {}
        self._pulled: set[str] = set()
        self.record_path = record_path(folder, backend.location, self.memory.slug)
        self._stored, self._is_kept = "", True

    @contextmanager
    def held(self) -> Iterator[None]:
        """Lock the folder and load its record, to change either."""
        with ExitStack() as stack:
            try:
                stack.enter_context(record.locked(self.record_path, self.folder))
                self.load()
            except record.NoPlaceForRecord:
                if self.purpose == "sync":
                    raise
                self._is_kept = False  # a script with no home still imports and exports, as a fresh checkout does
            yield

    def load(self) -> None:
        """If a run was killed while it wrote files, find out which of them it had replaced or removed."""
        self.record, self._stored = record.load(self.record_path)
        for path, arrival in self.record.arriving.items():
            was = self.record.files.get(path)
            if not (self.folder / arrival.part).exists() and self.version_now(path) not in (None, was and was.version):
                arrived = FileRecord(arrival.base, arrival.base.version)
                self.record.files[path] = was.after_receiving(arrival.base) if was else arrived
        for path, part in self.record.leaving.items():
            if (self.folder / part).exists():
                self.record.files.pop(path, None)
        self.record.arriving, self.record.leaving = {}, {}

    def save(self) -> None:
        if self._is_kept:
            self._stored = record.store(self.record_path, self.record, self._stored)

    def forget(self) -> None:
        """Start afresh, for a project that is not the one on record."""
        self.record = FolderRecord()

    @property
    def sender(self) -> Sender:
        return Sender(self.record.id, self.title, self.purpose, self.record.mark, self.record.waits_on, self.source)

    def scan(self, *, hidden: bool = False) -> None:
        if self.folder.exists() and not self.folder.is_dir():
            raise InvalidInput(f"{self.folder} is a file. Name a folder, or use `save` for one page.")
        if self.folder.exists() or self.purpose == "import":
            self.listing = scan(self.folder, hidden=hidden, known=self.record.files)
            self.refused = list(self.listing.unreadable)
            # To ignore a part of the folder and then delete it removes no page. It is only no longer kept here.
            for path in self.listing.ignored_among(self.missing()):
                self.listing.unseen.add(path)
                self.record.waiting.discard(path)
                self.note(path, None)

    def look(self, *, at: str | None = None, known: str = "", corrects: bool = True) -> FolderView:
        """Ask the memory for its pages and, if it `corrects`, take in what the record has missed."""
        kept = self.record
        view = self.memory.folders.look(
            self.sender,
            branch=self.branch,
            at=at,
            number=kept.number,
            waiting=sorted(kept.waiting),
            known=known,
        )
        if view.continues and corrects:
            kept.waiting = {file.path for file in view.files if file.waits_on}
            for file in view.files:
                kept.waits_on = file.waits_on or kept.waits_on
                # A move that waited along with its file's text is still to be sent.
                is_in_place = file.base and name_key(file.base.name) == name_key(page_at(file.path).name)
                entry = file.base and FileRecord(file.base, file.base.version if is_in_place else "")
                self.note(file.path, self._still_waiting(file.path, entry) if file.waits_on else entry)
            kept.number, kept.met = view.number, kept.met if kept.mark else view.number
        return view

    def read(self, *, personal: bool = True, also: Iterable[str] = (), progress: Progress | None = None) -> None:
        """Read the files whose stamps have changed, and those in `also`, which are sent even if they have not.

        Without `personal`, such files stay out of the memory.
        """
        files, kept = self.listing.files, self.record
        self.texts = {}
        self._drop_moved_away()
        # To an import, a file that was last sent to another branch may be news although nobody has touched it.
        elsewhere = (path for path, entry in kept.files.items() if entry.base.branch not in (TRUNK, self.branch))
        resent = kept.waiting.union(also, elsewhere if self.purpose == "import" else ())
        wanted = [
            path
            for path, status in files.items()
            if path in resent or (entry := kept.files.get(path)) is None or entry.stamp != stamp_of(status)
        ]
        twins = self._twins([path for path in wanted if path not in kept.files])
        personal_files = PersonalFiles(self.folder)
        for done, path in enumerate(wanted, 1):
            self._stamps[path] = lasting_stamp(files[path])
            try:
                text = self._read(path, twins)
            except InvalidInput as error:
                self.refused.append(Skipped(path, str(error)))
                self.listing.leave_out(path)
                continue
            entry = kept.files.get(path)
            if entry and entry.version == text.version and path not in resent:
                kept.files[path] = entry._replace(stamp=self._stamps[path])
            elif not personal and personal_files.include(path, text.text):
                self.listing.skipped.append(Skipped(path, PERSONAL))
                self.listing.leave_out(path)
            else:
                self.texts[path] = text
            if progress:
                progress(done, len(wanted))

    def note_pull(self, head: str) -> None:
        """For a checkout that is now at `head`: what git brought from others was received, like the memory's text."""
        if self.texts:
            from innernet_tui.folders.pulled import pulled_paths

            self._pulled = pulled_paths(self.folder, self.record.git.head, head)

    def missing(self) -> list[str]:
        """The files on record that are gone for certain."""
        absent = (self.record.files.keys() | self.record.waiting) - self.listing.files.keys()
        return sorted(path for path in absent if not self.listing.covers(path))

    def changes(self, removed: Iterable[str] = ()) -> list[SentFile]:
        """The files to send. The memory works out which of those `removed` were only moved."""
        files = []
        for path, text in self.texts.items():
            modified_at = self.listing.files[path].st_mtime_ns // 1_000_000
            files.append(replace(self.as_sent(path), content=text.text, modified_at=modified_at))
        return files + [self.as_sent(path) for path in removed]

    def send(self, files: list[SentFile], message: str = "") -> Sent:
        sender = self.sender
        if sender.is_new:
            self.save()  # after a kill, the folder's id is how it finds what had landed
        sent = self.memory.folders.send(sender, files, branch=self.branch, message=message)
        self.record.mark, self.record.number, self.record.waits_on = sent.mark, sent.number, sent.waits_on
        self.take(sent.files)
        self.save()
        return sent

    def take(self, outcomes: Iterable[FileOutcome]) -> None:
        for outcome in outcomes:
            path, base, text = outcome.path, outcome.base, self.texts.get(outcome.path)
            if outcome.result == "refused":
                self.refused.append(Skipped(path, outcome.why))
                continue
            if outcome.old_path:
                self.note(outcome.old_path, None)
                self.record.waiting.discard(outcome.old_path)
            if outcome.result == "waits":
                self.record.waiting.add(path)
                self.note(path, self._still_waiting(path, base and FileRecord(base, base.version)))
            else:
                self.record.waiting.discard(path)
                entry = FileRecord(base, text.version, self._stamps[path]) if base and text else None
                if entry and outcome.result in ("unchanged", "stale"):
                    entry = entry._replace(before=self._before_no_news(path, entry.version))
                self.note(path, entry)
                self.texts.pop(path, None)

    def _still_waiting(self, path: str, entry: FileRecord | None) -> FileRecord | None:
        """A file that waits has not sent all of its edit, so what it had received before still counts."""
        return entry._replace(before=self._before(path)) if entry else None

    def _before(self, path: str) -> Base | None:
        """The file's base before all that it has received since it last sent an edit."""
        was = self.record.files.get(path)
        if was is None:
            return None
        if was.before is None and path in self._pulled:
            return was.base
        return was.before

    def _before_no_news(self, path: str, version: str) -> Base | None:
        """The same, once the memory has found nothing new in this version of the file."""
        was = self.record.files.get(path)
        if was is None or was.version == version or path in self._pulled:
            return self._before(path)
        if self.source:
            return None  # its user has sent an edit by way of git
        return was.before or was.base  # it has received the page's text by another way, such as a shared drive

    def note(self, path: str, entry: FileRecord | None) -> None:
        if self.record.files.get(path) != entry:
            self.record.agreed_at = ""
        if entry:
            self.record.files[path] = entry
        else:
            self.record.files.pop(path, None)

    def version_now(self, path: str) -> str | None:
        with suppress(InvalidInput):
            if (self.folder / path).is_file():
                return read_text(self.folder, path, page_at(path).kind).version
        return None

    def as_sent(self, path: str) -> SentFile:
        entry = self.record.files.get(path)
        base, waits = entry.base if entry else None, path in self.record.waiting
        return SentFile(path, *page_at(path), base=base, waits=waits, before=self._before(path))

    def _drop_moved_away(self) -> None:
        """A run that was killed while a file followed its page has left both files. To delete one is no removal."""
        files = self.record.files
        if missing := [path for path in self.missing() if path in files and path not in self.record.waiting]:
            present = {entry.base.page for path, entry in files.items() if path in self.listing.files} - {0}
            for path in missing:
                if files[path].base.page in present:
                    self.note(path, None)

    def _read(self, path: str, twins: dict[str, str]) -> FileText:
        if path in twins:
            raise InvalidInput(
                f"{twins[path]} and {path} would be one page: letter case, Unicode form and the file's extension "
                "do not tell names apart. Rename one."
            )
        name, kind = page_at(path)
        clean_page_name(name, "file's name")
        return read_text(self.folder, path, kind)

    def _twins(self, new: list[str]) -> dict[str, str]:
        """For each new file whose page another file has, that other file."""
        recorded = (path for path in self.listing.files if path in self.record.files)
        first: dict[Ref, str] = {identity(page_at(path)): path for path in recorded} if new else {}
        return {path: other for path in new if (other := first.setdefault(identity(page_at(path)), path)) != path}


def default_slug(folder: Path) -> str:
    return slugify(title_of(folder)) or "memory"


def title_of(folder: Path) -> str:
    name = "".join(character for character in folder.resolve().name if character.isprintable())
    return name.strip()[:100] or "folder"
