"""The page `overview` follows the README, as a checkout's pages follow their files: see `folders/git/following.py`."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import datetime

from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import Forbidden, Moved, NotFound
from innernet_tui.folders.git.following import Batch, Follower, Reader, Standing, published
from innernet_tui.folders.git.log import GitChange
from innernet_tui.folders.git.repository import Repository
from innernet_tui.folders.record import GitRecord
from innernet_tui.folders.working_folder import Progress
from innernet_tui.model.folders import Sender
from innernet_tui.model.git import GitFile, PublishedCommit
from innernet_tui.model.log import LogFilter
from innernet_tui.model.pages import TRUNK
from innernet_tui.repo.clone import Clone
from innernet_tui.repo.new_commits import main_branch
from innernet_tui.repo.readme import PAGE, page_of_blob, readme_at

STARTED = "Start from the README"

_RECORD = "readme.json"
_SENDER = Sender("readme", "the README", "import")
# The messages that say that `overview` came from a README. Those that 0.3.0 wrote name its blob.
_TAKEN_IN = re.compile(r"(?:Start from|Follow|Merge in) the README(?:\n\nREADME-blob: (?P<blob>[0-9a-f]{40,64}))?")


class PublishedReadme:
    """The README on the main branch, as this clone has it. It is a `Reader` of one file."""

    def __init__(self, clone: Clone) -> None:
        self._clone, self.repository = clone, Repository(clone.git)
        self.git_branch = main_branch(self.repository, clone.require_pin().first_branch)
        self.ref = self.repository.published_ref(self.git_branch)
        tip = self.repository.refs.get(self.ref)
        self.file = readme_at(clone.git, tip) if tip else None
        self.text: str | None = None

    @property
    def is_news(self) -> bool:
        """This needs only git, so most commits do not ask the memory."""
        kept = self._clone.read(_RECORD)
        return self.file is not None and (self.file.blob != kept.get("blob") or "git" not in kept)

    def follow(self, memory: Memory, *, is_new: bool = False) -> list[str]:
        """Returns lines for the sync log. A memory that `is_new` has the work tree's README, which may be newer."""
        if self.file is None:
            return []
        record = GitRecord(**self._clone.read(_RECORD).get("git", {}))
        self.text = page_of_blob(self._clone.git, self.file.blob)
        follower = _ReadmeFollower(self.repository, "", "readme", TRUNK, memory.folders, record)
        follower.path = self.file.path
        follower.choose(self.git_branch, self.ref)
        with suppress(Forbidden, Moved):  # someone else takes it in
            if self.text and follower.source is None:
                self._begin(memory, follower, is_new)
            if self.text and follower.source:
                if follower.standing() == "behind" and follower.is_newer():
                    follower.start_afresh(_SENDER, self)
                follower.catch_up(_SENDER, self)
        self._clone.write(_RECORD, {"blob": self.file.blob, "git": asdict(record)})
        if any(outcome.result == "waits" for outcome in follower.outcomes.values()):
            return [f"the README's change waits on the branch {follower.waits_on}"]
        return [f"{PAGE} follows the README"] if follower.commits or (follower.first and follower.first.commit) else []

    def whole(self, commit: str) -> list[GitFile]:
        return [GitFile(f"{PAGE}.md", PAGE, content=self.text)]

    def changed(self, changes: Sequence[GitChange]) -> list[GitFile]:
        return self.whole("")

    def _begin(self, memory: Memory, follower: "_ReadmeFollower", is_new: bool) -> None:
        try:
            commits = memory.history.log(where=LogFilter(PAGE, text="the README")).commits
        except NotFound:
            follower.begin(_SENDER, self, follower.tip, "present", message=STARTED)
            return
        for commit in commits:
            taken_in = _TAKEN_IN.fullmatch(commit.message)
            if taken_in is None:
                continue
            now, last_change = self.text, follower.last_change()
            if not is_new and last_change.created_at / 1000 + 1 > datetime.fromisoformat(commit.created_at).timestamp():
                earlier = page_of_blob(self._clone.git, taken_in["blob"]) if taken_in["blob"] else None
                self.text = earlier or memory.pages.read(PAGE, at=commit.hash).content
            follower.begin(_SENDER, self, follower.tip, "adopt")
            if self.text != now:
                self.text = now
                follower.take_late(_SENDER, [replace(last_change, files=tuple(self.whole("")))])
            return  # with no such commit, people wrote the page themselves, and it is theirs


class _ReadmeFollower(Follower):
    """Whatever lies between two tips is one step."""

    path = ""

    def last_change(self) -> PublishedCommit:
        commit = self.history.last_change(self.tip, self.path)
        return replace(published(commit, ()), message="Follow the README", created_at=commit.committed_at)

    @override
    def batches(self, reader: Reader, standing: Standing, progress: Progress | None) -> Iterable[Batch]:
        return [Batch(self.history.commit(self.tip), self.last_commits_of(reader, set()))]

    @override
    def last_commits_of(self, reader: Reader, paths: set[str]) -> list[PublishedCommit]:
        return [replace(self.last_change(), files=tuple(reader.whole(self.tip)))]
