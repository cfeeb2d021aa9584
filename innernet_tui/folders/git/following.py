"""Rule 1: the memory follows one git branch, as it is published.

This finds the memory's source for a clone, tells how the clone's tip stands to the memory's, and moves that on. What
git's files mean as pages is up to a `Reader`.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from typing import Literal, NamedTuple, Protocol

from innernet_tui.backend.folders import Folders
from innernet_tui.errors import Forbidden, Moved, NotFound
from innernet_tui.folders.git.line import after_a_rewrite, commits_in_line
from innernet_tui.folders.git.log import GitChange, History, HistoryCommit
from innernet_tui.folders.git.repository import Repository
from innernet_tui.folders.record import GitRecord
from innernet_tui.folders.working_folder import Progress
from innernet_tui.model.folders import SOURCE_ID_START, FileOutcome, Sender, SentFile
from innernet_tui.model.git import GitFile, GitSource, PublishedCommit, Reading, SourceKind, Taken
from innernet_tui.model.limits import MB, MESSAGE_BYTES, NAME_CHARACTERS
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.labels import short_hash

# "behind" is also a clone that cannot tell.
Standing = Literal["level", "ahead", "rewritten", "behind"]

# A batch is one transaction and one request, so others get their turn and memory stays flat.
_BATCH_COMMITS, _BATCH_CHARACTERS = 200, 4 * MB
_DROPPED_KEPT = 20
_TRIES = 3


class Batch(NamedTuple):
    """Commits for one call, and the tip that they lead to. A run that is stopped goes on from there."""

    tip: HistoryCommit
    commits: list[PublishedCommit]


class Reader(Protocol):
    def whole(self, commit: str) -> list[GitFile]:
        """Every file of a commit."""

    def changed(self, commits: Sequence[Sequence[GitChange]]) -> Iterator[list[GitFile]]:
        """The files after each commit's changes."""


class Follower:
    """`branch` is the memory's. After `choose`, `tip` is the git branch's as this clone has it, or "" if it has none.

    `source` is None until the memory has taken a first tip.
    """

    def __init__(
        self, repository: Repository, prefix: str, kind: SourceKind, branch: str, folders: Folders, record: GitRecord
    ) -> None:
        self.repository, self._kind, self._branch = repository, kind, branch
        self._folders, self._record = folders, record
        git = repository.git
        self.history = History(git, prefix, repository.is_partial and not git.may_fetch)
        self.git_branch = self.ref = self.tip = ""
        self.reload()
        self.commits = 0  # how many of those taken in changed a page
        self.first: Taken | None = None  # what became of the first tip's files
        self.outcomes: dict[str, FileOutcome] = {}
        self.is_forbidden = False  # the user's role does not let them move the tip

    @property
    def waits_on(self) -> str | None:
        return self.source.waits_on if self.source else None

    def reload(self) -> None:
        self._sources: Sequence[GitSource] = ()
        with suppress(NotFound):  # the project is yet to be made
            self._sources = self._folders.sources()
        self.source = self.source_of(self._branch)

    def source_of(self, branch: str) -> GitSource | None:
        """The one that this branch of the memory has for this repository and folder."""
        wanted = (branch, self._kind, self.history.prefix)
        candidates = [one for one in self._sources if one.id and (one.branch, one.kind, one.prefix) == wanted]
        for source in candidates:
            if source.id == self._record.source:
                return source
        repository = self.repository
        for source in candidates:
            has_its_address = source.remote and source.remote == repository.address_hash(source.git_branch)
            if has_its_address or repository.git.commit_named(source.tip):
                return source
        root = repository.first_commit(repository.head) if candidates and repository.head else ""
        return next((source for source in candidates if root and source.root == root), None)

    def followed_branch(self) -> str:
        """The git branch that the memory follows, or "".

        A shallow clone from another address cannot tell whether a source is its own. So that it does not publish a
        draft, it keeps to that source's branch all the same.
        """
        if self.source:
            return self.source.git_branch
        wanted = (self._branch, self._kind, self.history.prefix)
        alike = [one.git_branch for one in self._sources if one.id and (one.branch, one.kind, one.prefix) == wanted]
        return alike[0] if alike and self.repository.is_shallow else ""

    def tip_of_an_old_import(self) -> str:
        """How far 0.3.0's `import --git` had come, if that is on the way to this clone's tip."""
        for source in self._sources:
            is_for_here = not source.id and (source.branch, source.prefix) == (self._branch, self.history.prefix)
            if (
                is_for_here
                and source.tip.isalnum()
                and self.tip
                and self.repository.is_ancestor(source.tip, of=self.tip)
            ):
                return source.tip
        return ""

    def choose(self, git_branch: str, ref: str) -> None:
        self.git_branch, self.ref = git_branch, ref
        self.tip = self.repository.head if ref == "HEAD" else self.repository.refs.get(ref, "")

    def standing(self) -> Standing:
        source, git = self.source, self.repository.git
        assert source is not None
        if self.tip == source.tip:
            return "level"
        if not self.tip or not git.commit_named(source.tip):
            return "behind"
        is_ahead = self.repository.is_ancestor(source.tip, of=self.tip)
        if source.dropped and self._record.dropped != source.dropped[-1]:
            # A clone that has not fetched since a force-push still has the commits that it dropped. If that only
            # wound the branch back, the clone even seems ahead.
            brought_back = set(source.dropped).intersection(git.shas([self.tip], [source.tip], -1))
            if any(not is_ahead or self.repository.is_ancestor(source.tip, of=sha) for sha in brought_back):
                return "behind"
        if is_ahead:
            return "ahead"
        if self.git_branch != source.git_branch:
            return "rewritten"
        if self.tip == self._record.tip or self.ref == "HEAD":
            return "behind"
        # It is a force-push only if this clone saw the memory's tip first, and its own tip after that.
        seen = [self._record.tip] if self._record.tip else []
        seen += self.repository.earlier_tips(self.ref)
        return "behind" if git.shas([source.tip], seen, 1) else "rewritten"

    def why_behind(self) -> str:
        assert self.source is not None
        if not self.tip:
            return f"this clone has no branch {self.git_branch}. Fetch it, or name another with --git-branch."
        return (
            f"the memory has {self.git_branch} as of {short_hash(self.source.tip)}, and this clone does not. "
            "Run `git pull`. "
            f"If that is no help, `sync --git-branch {self.git_branch}` starts afresh from what this clone has."
        )

    def begin(self, sender: Sender, reader: Reader, start: str, reading: Reading, *, message: str = "") -> None:
        """Give the memory its first tip. With no `start`, that is before git's first commit."""
        repository, prefix = self.repository, self.history.prefix
        root, remote = repository.first_commit(self.tip), repository.address_hash(self.git_branch)
        name = sha256(repr((self._branch, self._kind, prefix, root or remote or self.tip)).encode()).hexdigest()
        source = GitSource(SOURCE_ID_START + name[:12], self._branch, self._kind, prefix, root, remote, self.git_branch)
        if not start:
            self.source = source
            return
        lacks_the_past = self._kind == "pages" and self._branch == TRUNK and not self.tip_of_an_old_import()
        source = replace(source, past=start if lacks_the_past else "")
        present = PublishedCommit("", "", 0, message, tuple(reader.whole(start)))
        self._take(sender, self._at(source, self.history.commit(start)), [present], reading)

    def start_afresh(self, sender: Sender, reader: Reader) -> None:
        """For a clone that cannot tell what lies between the tips. If its own is the older, no text changes."""
        assert self.source is not None
        tip = self.history.commit(self.tip)
        commit = published(tip, reader.whole(tip.sha))
        source = replace(self._at(self.source, tip), dropped=())
        self._take(sender, source, [commit], "whole" if self.is_newer() else "adopt")

    def stop(self, sender: Sender) -> None:
        """Only guides can be given up, as they are no pages."""
        assert self.source is not None
        self._take(sender, replace(self.source, tip=""), [], "whole")

    def is_newer(self) -> bool:
        """By the commits' dates, which is all that there is to go by when the clone lacks the memory's tip."""
        assert self.source is not None
        return bool(self.tip) and self.history.commit(self.tip).committed_at > self.source.committed_at

    def catch_up(
        self, sender: Sender, reader: Reader, own: Sequence[SentFile] = (), progress: Progress | None = None
    ) -> Standing:
        """Take what is new, and try again what had to wait. Someone who may not write to trunk stays "ahead"."""
        for tries_left in reversed(range(_TRIES)):
            assert self.source is not None
            standing = self.standing() if self.source.tip else "ahead"
            try:
                if standing in ("ahead", "rewritten"):
                    self._move_tip(sender, reader, standing, own, progress)
                if standing != "behind":
                    self._retry(sender, reader, own)
            except Forbidden:
                self.is_forbidden = True
                break
            except Moved:
                if not tries_left:
                    raise
                self.reload()
            else:
                standing = "behind" if standing == "behind" else "level"
                break
        self.note_if_level()
        return standing

    def note_if_level(self) -> None:
        if self.source:
            self._record.source = self.source.id
        if self.source and self.source.tip == self.tip:
            self._record.tip, self._record.dropped = self.tip, "".join(self.source.dropped[-1:])

    def bring_the_past(self, sender: Sender, reader: Reader, progress: Progress | None) -> None:
        """The commits from before the first tip. They change no page."""
        assert self.source is not None
        past = self.source.past
        if not past or self.repository.is_shallow or not self.repository.git.commit_named(past):
            return
        for last, batch in _batches(commits_in_line(self.history, self.source.past_tip, past), reader, progress):
            source = replace(self.source, past_tip=last.sha, past="" if last.sha == past else past)
            self._take(sender, source, batch, "past")

    def batches(self, reader: Reader, standing: Standing, progress: Progress | None) -> Iterable[Batch]:
        """The commits from the memory's tip to this clone's."""
        assert self.source is not None
        if standing == "ahead":
            return _batches(commits_in_line(self.history, self.source.tip, self.tip), reader, progress)
        tip = self.history.commit(self.tip)
        return _batches([(tip, after_a_rewrite(self.history, self.source.tip, tip))], reader, None)

    def take_late(self, sender: Sender, commits: Sequence[PublishedCommit], own: Sequence[SentFile] = ()) -> None:
        """Files of the tip that the memory is at already."""
        assert self.source is not None
        self._take(sender, replace(self.source, git_branch=self.git_branch), commits, "commits", own)

    def _move_tip(
        self, sender: Sender, reader: Reader, standing: Standing, own: Sequence[SentFile], progress: Progress | None
    ) -> None:
        assert self.source is not None
        dropped = self.source.dropped
        if standing == "rewritten":
            first_dropped = self.repository.git.shas([self.source.tip], [self.tip], -1)[:1]
            dropped = (*dropped, *first_dropped)[-_DROPPED_KEPT:]
        reading: Reading = "commits" if self.source.tip else "history"
        for last, commits in self.batches(reader, standing, progress):
            self._take(sender, replace(self._at(self.source, last), dropped=dropped), commits, reading, own)

    def _retry(self, sender: Sender, reader: Reader, own: Sequence[SentFile]) -> None:
        """The page may have changed since, or its clash been settled. Those that have only just clashed have not."""
        assert self.source is not None
        paths = set(self.source.unsettled) - self.outcomes.keys()
        commits = self.last_commits_of(reader, paths) if paths else []
        if commits or self.source.git_branch != self.git_branch:
            self.take_late(sender, commits, own)

    def last_commits_of(self, reader: Reader, paths: set[str]) -> list[PublishedCommit]:
        """These files as of the tip, each credited to the last commit that changed it."""
        blobs = self.history.files(self.tip)
        changed = reader.changed([[GitChange(path, path, "unknown", blobs.get(path))] for path in sorted(paths)])
        return [published(self.history.last_change(self.tip, path), next(changed)) for path in sorted(paths)]

    def _take(
        self,
        sender: Sender,
        source: GitSource,
        commits: Sequence[PublishedCommit],
        reading: Reading,
        own: Sequence[SentFile] = (),
    ) -> None:
        paths = {file.path for commit in commits for file in commit.files}
        after = self.source.tip if self.source else ""
        own = [file for file in own if file.path in paths or file.content is None]
        taken = self._folders.take(sender, source, commits, after=after, reading=reading, own=own)
        self.source = taken.source
        self._record.source = source.id
        for path in {path for commit in commits for file in commit.files for path in (file.path, file.old_path)}:
            if path in self.outcomes and self.outcomes[path].result in ("refused", "waits"):
                del self.outcomes[path]  # what an earlier batch met, this one may have mended
        outcomes = taken.files
        if after or reading not in ("present", "adopt"):
            self.commits += taken.commits
        else:
            self.first = taken
            outcomes = tuple(outcome for outcome in outcomes if outcome.result in ("waits", "refused"))
        self.outcomes.update({outcome.path: outcome for outcome in outcomes})

    def _at(self, source: GitSource, commit: HistoryCommit) -> GitSource:
        return replace(source, git_branch=self.git_branch, tip=commit.sha, committed_at=commit.committed_at)


def published(commit: HistoryCommit, files: Sequence[GitFile]) -> PublishedCommit:
    from innernet_tui.text.secret_check import without_secrets

    author = "".join(character for character in commit.author if character.isprintable()).strip()
    message = without_secrets(commit.message[: MESSAGE_BYTES // 8], keep_allowed=True).strip()
    created_at = min(commit.authored_at, time.time_ns() // 1_000_000)
    return PublishedCommit(
        commit.sha,
        author[:NAME_CHARACTERS] or "unknown",
        created_at,
        message or f"Commit {short_hash(commit.sha)}",
        tuple(files),
    )


def _batches(
    line: Iterable[tuple[HistoryCommit, list[HistoryCommit]]], reader: Reader, progress: Progress | None
) -> Iterable[Batch]:
    steps, size = list(line), 0
    changed = reader.changed([one.changes for _, in_its_place in steps for one in in_its_place])
    batch: list[PublishedCommit] = []
    for done, (commit, in_its_place) in enumerate(steps, 1):
        for one in in_its_place:
            if files := next(changed):
                batch.append(published(one, files))
                size += sum(len(file.content or "") for file in files)
        if len(batch) >= _BATCH_COMMITS or size >= _BATCH_CHARACTERS or done == len(steps):
            yield Batch(commit, batch)
            batch, size = [], 0
        if progress:
            progress(done, len(steps))
