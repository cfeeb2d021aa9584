"""Git commits as captures."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from innernet_tui.errors import InnernetError
from innernet_tui.folders.asking_git import Git, iso_from_seconds, valid_text
from innernet_tui.model.captures import MOST_MOVES, NewCapture
from innernet_tui.repo.moves import Moves, paths_taken_away
from innernet_tui.text.secret_masking import mask
from innernet_tui.text.tokens import clip

_MESSAGE_CHARACTERS = 100_000
_PATHS = 200
_PATCHES_SINGLY = 40
_LOOKED_BACK = 5000  # commits
_LOG = (
    *("log", "--no-show-signature", "--no-notes", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative"),
    *("--encoding=UTF-8", "--format=%x00%H %P%x00%at %ae%x00%aN%x00%B%x00"),
)
_NAMES = ("--root", "-m", "--first-parent", "--name-status")
# To see a move with edits, git reads the files, which a partial clone may lack. With --filter=tree:0 it lacks even the
# names. The limit keeps a commit that replaces thousands of files from comparing each with each.
_WHAT_TO_LIST = ((*_NAMES, "--find-renames", "-l400"), (*_NAMES, "--find-renames=100%"))


class CloneCommit(NamedTuple):
    """`signature` is the author's time and address, which a rebase, an amend and a cherry-pick all keep."""

    sha: str
    parents: tuple[str, ...]
    signature: str
    author: str
    message: str
    paths: tuple[str, ...]
    moves: Moves = ()
    repeats: int = 0

    @property
    def wording(self) -> str:
        return re.sub(r"\s*^\(cherry picked from commit \w+\)$", "", self.message, flags=re.M)

    @property
    def key(self) -> str:
        """The same on every clone, and for every copy of the commit."""
        return "git:" + hashlib.sha256(f"{self.signature}\n{self.repeats}\n{self.wording}".encode()).hexdigest()[:32]

    def capture(self, branch: str, tags: tuple[str, ...] = (), *, unmerged: bool = False) -> NewCapture:
        return NewCapture(
            mask(self.message[:_MESSAGE_CHARACTERS]) or "(no message)",
            source="git",
            tags=tags,
            key=self.key,
            happened_at=iso_from_seconds(self.signature.partition(" ")[0]),
            sha=self.sha,
            branch=valid_text(branch)[:200],
            unmerged=unmerged,
            git_author=self.author[:200],
            paths=self.paths,
            moves=self.moves,
        )


def read_commits(git: Git, shas: Sequence[str]) -> list[CloneCommit]:
    commits = _with_files(git, shas)
    taken_away = paths_taken_away(git, {commit.sha: commit.moves for commit in commits})
    commits = [commit._replace(moves=taken_away.get(commit.sha, ())) for commit in commits]
    if any(not commit.parents for commit in commits):
        cut_off = _shallow_ends(git)
        commits = [commit._replace(paths=()) if commit.sha in cut_off else commit for commit in commits]
    known = {commit.sha: commit for commit in commits}
    first_parents = {parent for commit in commits for parent in commit.parents[:1]}
    known |= {commit.sha: commit for commit in _listed(git, sorted(first_parents - known.keys()))}
    return [
        commit._replace(repeats=_repeats(git, commit))
        if commit.parents and (parent := known.get(commit.parents[0])) and parent.key == commit.key
        else commit
        for commit in commits
    ]


def with_moves_since(git: Git, commit: CloneCommit, captured: Sequence[str]) -> CloneCommit:
    """After a long pull, the oldest commit that is kept also stands for the moves of those that are passed over."""
    base = git.ask("merge-base", commit.sha, *captured)
    names = git.ask("diff-tree", "-r", "--name-status", "--find-renames", "-l400", base, commit.sha) if base else ""
    moves = paths_taken_away(git, {commit.sha: _moves_in(valid_text(names))})
    back = (("", path) for path in _brought_back(git, base, valid_text(names)))
    return commit._replace(moves=(*moves.get(commit.sha, commit.moves), *back)[:MOST_MOVES])


def _brought_back(git: Git, base: str, names: str) -> list[str]:
    """Of the paths that were added after `base`, those that had gone before it."""
    added = {line.removeprefix("A\t") for line in names.split("\n") if line.startswith("A\t")}
    if not added:
        return []
    before = git.ask(*_LOG, "--format=", "--name-status", "--no-renames", f"--max-count={_LOOKED_BACK}", base, "--")
    changes = set(valid_text(before).split("\n"))
    return sorted(path for path in added if f"D\t{path}" in changes)


def patch_of(git: Git, sha: str, limit: int) -> str:
    """The start of what a commit changed, in `limit` bytes, with secrets masked. "" if this clone cannot tell."""
    if not re.fullmatch("[0-9a-f]{40,64}", sha) or sha in _shallow_ends(git):
        return ""
    patch = git.ask(*_LOG, "--format=", "--root", "-m", "--first-parent", "--patch", "--no-walk", sha, "--")
    return clip(mask(valid_text(patch[: 4 * limit])), limit)


def patch_ids(git: Git, shas: Sequence[str]) -> set[str]:
    """What each commit changed, in a form that does not depend on where it was applied."""
    try:
        return _patch_ids(git, git.run("diff-tree", "-p", "--stdin", text="".join(f"{sha}\n" for sha in shas)))
    except InnernetError:  # a partial clone has the files of only some of them
        return _patch_ids(git, "".join(git.ask("diff-tree", "-p", sha) + "\n" for sha in shas[-_PATCHES_SINGLY:]))


def branch_patch_id(git: Git, base: str, tip: str) -> str:
    """The same for a whole branch, as it would be once squashed."""
    return "".join(_patch_ids(git, git.ask("diff-tree", "-p", base, tip) + "\n"))


def _with_files(git: Git, shas: Sequence[str]) -> list[CloneCommit]:
    for options in _WHAT_TO_LIST:
        with suppress(InnernetError):
            return _listed(git, shas, *options)
    return _listed(git, shas)


def _shallow_ends(git: Git) -> set[str]:
    """The commits where a shallow clone's history is cut off. Each seems to add every file."""
    with suppress(OSError):
        return set((git.folder / git.ask("rev-parse", "--git-path", "shallow")).read_text("ascii").split())
    return set()


def _patch_ids(git: Git, patches: str) -> set[str]:
    return {line.split()[0] for line in git.run("patch-id", "--stable", text=patches).splitlines()}


def _repeats(git: Git, commit: CloneCommit) -> int:
    """How many commits just before this one have its key. A script can repeat a message within one second."""
    before = _parsed(git.run(*_LOG, "--first-parent", "--max-count=500", commit.parents[0], "--"))
    return next((count for count, earlier in enumerate(before) if earlier.key != commit.key), len(before))


def _listed(git: Git, shas: Sequence[str], *options: str) -> list[CloneCommit]:
    if not shas:
        return []
    listing = ("--no-walk=unsorted", "--ignore-missing", "--stdin")
    return _parsed(git.run(*_LOG, *options, *listing, text="".join(f"{sha}\n" for sha in shas)))


def _parsed(log: str) -> list[CloneCommit]:
    fields = valid_text(log).split("\0")[1:]
    commits = []
    for shas, signature, author, message, names in zip(*(fields[start::5] for start in range(5)), strict=True):
        sha, *parents = shas.split()
        changes = [line.split("\t") for line in names.split("\n") if line]  # a status, and one path or two
        paths = tuple(path for change in changes[:_PATHS] for path in change[1:])[:_PATHS]
        commits.append(CloneCommit(sha, tuple(parents), signature, author, message.strip(), paths, _moves_in(names)))
    return commits


def _moves_in(names: str) -> Moves:
    changes = (line.split("\t") for line in names.split("\n") if line.startswith(("D", "R")))
    return tuple((old, "".join(new)) for _, old, *new in changes)[:MOST_MOVES]
