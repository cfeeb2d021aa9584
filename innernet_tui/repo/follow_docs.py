"""The README and the guides follow git, as a checkout's pages follow their files: see `folders/git/following.py`."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from typing import ClassVar

from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import Forbidden, Moved, NotFound
from innernet_tui.folders.git.following import Batch, Follower, Reader, Standing, published
from innernet_tui.folders.git.log import GitChange
from innernet_tui.folders.git.repository import Repository
from innernet_tui.folders.record import GitRecord
from innernet_tui.folders.working_folder import Progress
from innernet_tui.model.folders import Sender
from innernet_tui.model.git import GitFile, PublishedCommit, SourceKind
from innernet_tui.model.log import LogFilter
from innernet_tui.model.pages import TRUNK
from innernet_tui.repo.clone import Clone
from innernet_tui.repo.guides import guides_at, read_guides
from innernet_tui.repo.new_commits import main_branch
from innernet_tui.repo.readme import PAGE, page_of_blob, readme_at
from innernet_tui.text.plurals import count

STARTED = "Start from the README"

# The messages that say that `overview` came from a README. Those that 0.3.0 wrote name its blob.
_TAKEN_IN = re.compile(r"(?:Start from|Follow|Merge in) the README(?:\n\nREADME-blob: (?P<blob>[0-9a-f]{40,64}))?")


class PublishedDocs(ABC):
    """Some files of the main branch, as this clone has it. Each kind is a source, and the `Reader` of that."""

    kind: ClassVar[SourceKind]

    def __init__(self, clone: Clone) -> None:
        self._clone, self._repository = clone, Repository(clone.git)
        self._git_branch = main_branch(self._repository, clone.require_record().first_branch)
        self._ref = self._repository.published_ref(self._git_branch)
        self._tip = self._repository.refs.get(self._ref, "")
        self._record_file = f"{self.kind}.json"
        self._kept = clone.read(self._record_file)
        self._record = GitRecord(**self._kept.get("git", {}))
        self._sender = Sender(self.kind, "the README" if self.kind == "readme" else clone.name[:100], "import")

    @property
    @abstractmethod
    def mark(self) -> str:
        """It changes with the files, and is "" if there is nothing to follow."""

    @abstractmethod
    def follow(self, memory: Memory) -> list[str]:
        """Returns lines for the sync log."""

    @abstractmethod
    def whole(self, commit: str) -> list[GitFile]: ...

    @abstractmethod
    def step(self, follower: Follower) -> PublishedCommit:
        """Whatever lies between the memory's tip and this clone's, as one commit."""

    def changed(self, commits: Sequence[Sequence[GitChange]]) -> Iterator[list[GitFile]]:
        return (self.whole(self._tip) for _ in commits)

    @property
    def is_news(self) -> bool:
        """This needs only git, so most commits do not ask the memory."""
        return bool(self.mark) and (self.mark != self._kept.get("blob") or "git" not in self._kept)

    def _follower(self, memory: Memory) -> Follower:
        follower = _OneStepFollower(self._repository, "", self.kind, TRUNK, memory.folders, self._record)
        follower.choose(self._git_branch, self._ref)
        return follower

    def _catch_up(self, follower: Follower) -> None:
        if follower.standing() == "behind" and follower.is_newer():
            follower.start_afresh(self._sender, self)
        follower.catch_up(self._sender, self)

    def _remember(self, **more: object) -> None:
        self._clone.write(self._record_file, {"blob": self.mark, "git": asdict(self._record), **more})


class _OneStepFollower(Follower):
    @override
    def batches(self, reader: Reader, standing: Standing, progress: Progress | None) -> Iterable[Batch]:
        return [Batch(self.history.commit(self.tip), self.last_commits_of(reader, set()))]

    @override
    def last_commits_of(self, reader: Reader, paths: set[str]) -> list[PublishedCommit]:
        assert isinstance(reader, PublishedDocs)
        return [reader.step(self)]


class PublishedReadme(PublishedDocs):
    """It is the page `overview`, which people may edit too."""

    kind = "readme"

    def __init__(self, clone: Clone) -> None:
        super().__init__(clone)
        self._file = readme_at(clone.git, self._tip) if self._tip else None
        self._text: str | None = None

    @property
    @override
    def mark(self) -> str:
        return self._file.blob if self._file else ""

    @override
    def follow(self, memory: Memory, *, is_new: bool = False) -> list[str]:
        """A memory that `is_new` has the work tree's README, which may be newer."""
        if self._file is None:
            return []
        self._text = page_of_blob(self._clone.git, self._file.blob)
        follower = self._follower(memory)
        with suppress(Forbidden, Moved):  # someone else takes it in
            if self._text and follower.source is None:
                self._begin(memory, follower, is_new)
            if self._text and follower.source:
                self._catch_up(follower)
        self._remember()
        if any(outcome.result == "waits" for outcome in follower.outcomes.values()):
            return [f"the README's change waits on the branch {follower.waits_on}"]
        return [f"{PAGE} follows the README"] if follower.commits or (follower.first and follower.first.commit) else []

    @override
    def whole(self, commit: str) -> list[GitFile]:
        return [GitFile(f"{PAGE}.md", PAGE, content=self._text)]

    @override
    def step(self, follower: Follower) -> PublishedCommit:
        assert self._file is not None
        commit = follower.history.last_change(self._tip, self._file.path)
        step = published(commit, self.whole(self._tip))
        return replace(step, message="Follow the README", created_at=commit.committed_at)

    def _begin(self, memory: Memory, follower: Follower, is_new: bool) -> None:
        try:
            commits = memory.history.log(where=LogFilter(PAGE, text="the README")).commits
        except NotFound:
            follower.begin(self._sender, self, follower.tip, "present", message=STARTED)
            return
        for commit in commits:
            taken_in = _TAKEN_IN.fullmatch(commit.message)
            if taken_in is None:
                continue
            now, last_change = self._text, self.step(follower)
            if not is_new and last_change.created_at / 1000 + 1 > datetime.fromisoformat(commit.created_at).timestamp():
                earlier = page_of_blob(self._clone.git, taken_in["blob"]) if taken_in["blob"] else None
                self._text = earlier or memory.pages.read(PAGE, at=commit.hash).content
            follower.begin(self._sender, self, follower.tip, "adopt")
            if self._text != now:
                self._text = now
                follower.take_late(self._sender, [last_change])
            return  # with no such commit, people wrote the page themselves, and it is theirs


class PublishedGuides(PublishedDocs):
    """Only `init` begins to follow them, so a clone that was linked without them sends none."""

    kind = "guides"

    def __init__(self, clone: Clone) -> None:
        super().__init__(clone)
        self._is_wanted = bool(self._kept)
        self._unread: list[str] = self._kept.get("unread", [])

    @cached_property
    def _blobs(self) -> dict[str, str]:
        return guides_at(self._clone.git, self._tip) if self._tip else {}

    @property
    @override
    def mark(self) -> str:
        return sha256(repr(self._blobs).encode()).hexdigest() if self._is_wanted and self._tip else ""

    @property
    @override
    def is_news(self) -> bool:
        """A partial clone may have fetched by now what it lacked."""
        return super().is_news or any(not file.is_unread for file in self._read(self._unread))

    def begin(self, memory: Memory) -> int:
        """Returns how many guides the memory has of this repo."""
        self._is_wanted = True
        return self._follow(memory, may_begin=True)

    @override
    def follow(self, memory: Memory) -> list[str]:
        followed = self._follow(memory, may_begin=not self._record.source)  # `init` may have come before any commit
        return [f"the memory follows {count(followed, 'guide')}"] if followed else []

    def stop(self, memory: Memory) -> int:
        """Returns how many guides the memory had of this repo. Other clones then send no more."""
        follower = self._follower(memory)
        (self._clone.folder / self._record_file).unlink(missing_ok=True)
        if follower.source is None:
            return 0
        had = follower.source.guides
        follower.stop(self._sender)
        return had

    @override
    def whole(self, commit: str) -> list[GitFile]:
        return self._noting_unread(self._read(self._blobs))

    @override
    def step(self, follower: Follower) -> PublishedCommit:
        assert follower.source is not None
        before = guides_at(self._clone.git, follower.source.tip)
        changed = [path for path in before | self._blobs if before.get(path) != self._blobs.get(path)]
        files = self._noting_unread(self._read([*changed, *self._unread]))
        return PublishedCommit("", "", 0, "", tuple(files))

    def _follow(self, memory: Memory, *, may_begin: bool) -> int:
        follower = self._follower(memory)
        with suppress(Forbidden, Moved):  # someone else takes them in
            if follower.source is None and may_begin and self._tip:
                follower.begin(self._sender, self, self._tip, "present")
                follower.note_if_level()
            elif follower.source:
                if self._unread and follower.standing() == "level":
                    follower.take_late(self._sender, [self.step(follower)])
                self._catch_up(follower)
        self._remember(unread=self._unread)
        return follower.source.guides if follower.source else 0

    def _read(self, paths: Iterable[str]) -> list[GitFile]:
        return read_guides(self._clone.git, {path: self._blobs.get(path) for path in paths})

    def _noting_unread(self, files: list[GitFile]) -> list[GitFile]:
        self._unread = [file.path for file in files if file.is_unread]
        return files
