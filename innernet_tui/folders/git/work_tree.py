"""Rules 2 and 3: whether a checkout's files count now, and what git explains of each."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from innernet_tui.errors import InnernetError
from innernet_tui.folders.asking_git import Git
from innernet_tui.folders.filenames import is_page_file
from innernet_tui.folders.git.following import Follower
from innernet_tui.folders.git.pages import GitPages
from innernet_tui.folders.git.repository import Repository
from innernet_tui.folders.record import GitRecord
from innernet_tui.model.folders import InGit, SentFile

ON_A_DETACHED_HEAD = "on a detached HEAD"

_MOST_LOOK_UPS = 50_000  # of a file on another branch


class WorkTree:
    """A folder in a git work tree. `tracked` are its pages, and `sparse` those that a sparse checkout leaves out."""

    def __init__(self, top: Path, prefix: str, *, may_fetch: bool) -> None:
        self.prefix = prefix
        self.repository = Repository(Git(top, may_fetch=may_fetch))
        self.tracked: set[str] = set()
        self.sparse: set[str] = set()
        self.unmerged: str | None = None
        place = [f":(literal){prefix}"] if prefix else []
        # An entry is `TAG MODE BLOB STAGE`, a tab and the path.
        for entry in self.repository.git.run("ls-files", "-z", "-t", "--stage", "--", *place).split("\0")[:-1]:
            about, _, path = entry.partition("\t")
            path = path.removeprefix(prefix)
            if about[-1] != "0":
                self.unmerged = self.unmerged or path
            if about[2:5] == "100" and is_page_file(path):
                self.tracked.add(path)
                if about[0] == "S":
                    self.sparse.add(path)

    def why_paused(self, git_branch: str, tip: str) -> str | None:
        repository = self.repository
        if deed := repository.under_way():
            return f"{deed} is under way"
        if self.unmerged:
            return f"{self.unmerged} is unmerged"
        if repository.branch == git_branch:
            return None
        if repository.branch or not repository.head:
            return f"on {repository.branch or repository.git.head()[1]}"
        # jj keeps HEAD detached, at the parent of the change that is being worked on.
        if (repository.git.folder / ".jj").is_dir():
            start = repository.refs.get(f"refs/heads/{git_branch}", tip)
            if start and repository.is_ancestor(start, of=repository.head):
                return None
        return ON_A_DETACHED_HEAD

    def what_ends_the_pause(self, git_branch: str, tip: str) -> str:
        """The way out of what `why_paused` has said."""
        repository = self.repository
        if repository.under_way():
            return "The files count again when that is finished or aborted."
        if self.unmerged:
            return "The files count again when that is resolved, and staged with `git add`."
        if not tip and f"refs/heads/{git_branch}" not in repository.refs:
            return (
                f"The memory follows {git_branch}, which this clone does not have. "
                "Fetch it or, if it was renamed, run `sync --git-branch NAME`."
            )
        return f"The files count again when you are back on {git_branch}."


def work_tree_of(folder: Path, *, was_a_checkout: bool, may_fetch: bool = False) -> WorkTree | None:
    """None for a plain folder. One that was a checkout still is on a branch that has none of its pages."""
    folder = folder.resolve()
    nearest = next(place for place in (folder, *folder.parents) if place.is_dir())
    try:
        top, prefix = Git(nearest).run("rev-parse", "--show-toplevel", "--show-prefix").split("\n")[:2]
        prefix += "".join(f"{part}/" for part in folder.relative_to(nearest).parts)
        tree = WorkTree(Path(top), prefix, may_fetch=may_fetch)
    except InnernetError:
        if was_a_checkout:
            raise
        return None
    return tree if was_a_checkout or (tree.tracked and tree.repository.head) else None


class Explanation:
    """What git has done to the files since the last sync. `base` is the last published commit that HEAD builds on."""

    def __init__(self, follower: Follower, pages: GitPages, record: GitRecord, commit_to: str | None) -> None:
        self._repository, self._history = follower.repository, follower.history
        self._follower, self._pages, self._record, self._commit_to = follower, pages, record, commit_to
        self.base = self._published_base()
        self.stashes = self._stashes()

    def note(self) -> None:
        self._record.head, self._record.base, self._record.stashes = self._repository.head, self.base, self.stashes

    def note_new_stashes(self) -> bool:
        """Whether there are any. They are noted before the send, so that a kill cannot hide that one is dropped."""
        new = self.stashes.keys() - self._record.stashes.keys()
        self._record.stashes = self._record.stashes | {path: [] for path in new}
        return bool(new)

    @cached_property
    def to_send_again(self) -> set[str]:
        """The files that mean something else now, even if their text is the same."""
        paths = self._changed(self._record.base, self.base) | self._restashed
        return {path for path in paths if self._pages.is_page(path)}

    def explained(self, files: Sequence[SentFile]) -> list[SentFile]:
        head = self._repository.head
        gits = self.to_send_again | self._changed(self._record.head, head)
        explained = {}
        for file in files:
            path = file.path
            published = self._pages.text_at(self.base, path) if self.base else None
            stashed = tuple(self._pages.text_at(commit, path) for commit in self.stashes.get(path, ()))
            if file.content == published:
                explained[path] = InGit(None, True, True, stashed)
                continue
            is_gits = path in gits or file.content in (self._pages.text_at(commit, path) for commit in (head, ""))
            explained[path] = InGit(published, False, is_gits, stashed)

        edited = [file for file in files if file.content is not None and not explained[file.path].is_as_published]
        for path, branch in self._on_other_branches(edited).items():
            explained[path] = replace(explained[path], is_gits_doing=True, other_branch=branch)
        return [replace(file, git=explained[file.path]) for file in files]

    def _published_base(self) -> str:
        """Commits that a force-push has dropped are still not this user's, so earlier tips count too."""
        git, head, tip = self._repository.git, self._repository.head, self._follower.tip
        if head == tip or not tip:
            return tip
        earlier = self._repository.earlier_tips(self._follower.ref)
        if self._record.base and git.commit_named(self._record.base):
            earlier.append(self._record.base)
        bases = git.ask("merge-base", "--all", head, tip, *dict.fromkeys(earlier)).split()
        return bases[0] if len(bases) == 1 else git.ask("merge-base", head, tip)

    def _changed(self, old: str, new: str) -> set[str]:
        """The pages that differ between two commits. If the older is unknown, that is all of them."""
        if old == new or not new:
            return set()
        if not old or not self._repository.git.commit_named(old):
            return set(self._history.files(new))
        return {change.path for change in self._history.changes(old, new, renames=False)}

    def _stashes(self) -> dict[str, list[str]]:
        """By path, the commits that have its stashed text."""
        if "refs/stash" not in self._repository.refs:
            return {}
        held: dict[str, list[str]] = {}
        for line in self._repository.git.ask("rev-list", "--walk-reflogs", "--parents", "refs/stash").splitlines():
            stash, *parents = line.split()
            for change in self._history.changes(parents[0], stash, renames=False) if parents else ():
                held.setdefault(change.path, []).append(stash)
            for untracked in parents[2:]:
                for path in self._history.files(untracked):
                    held.setdefault(path, []).append(untracked)
        return held

    @cached_property
    def _restashed(self) -> set[str]:
        was = self._record.stashes
        return {path for path in was.keys() | self.stashes.keys() if was.get(path) != self.stashes.get(path)}

    def _on_other_branches(self, files: Sequence[SentFile]) -> dict[str, str]:
        """By path, a git branch that has just this text, where HEAD does not."""
        repository, prefix = self._repository, self._history.prefix
        files = [file for file in files if file.content != self._pages.text_at(repository.head, file.path)]
        followed = (self._follower.git_branch, self._commit_to)
        branches: dict[str, str] = {}
        for ref, sha in repository.refs.items():
            name = ref.split("/", 2 if ref.startswith("refs/heads/") else 3)[-1]
            if ref != "refs/stash" and name not in followed:
                branches.setdefault(sha, name)
        pairs = [(file, sha) for sha in branches for file in files][:_MOST_LOOK_UPS]
        if not pairs:
            return {}
        asked = "".join(f"{sha}:{prefix}{file.path}\n" for file, sha in pairs)
        answers = repository.git.ask("cat-file", "--batch-check=%(objectname)", text=asked).split("\n")
        found, tried = {}, set()
        for (file, sha), blob in zip(pairs, answers, strict=False):
            if blob.isalnum() and (file.path, blob) not in tried:
                tried.add((file.path, blob))
                if self._pages.text_at(sha, file.path) == file.content:
                    found[file.path] = branches[sha]
        return found
