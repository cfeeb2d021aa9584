"""Which commits to capture when HEAD has moved.

Every hook means the same thing here: compare HEAD with what this clone has seen. So it does not matter which hooks
an operation fires, and one that was missed is made up for by the next.
"""

import re
from dataclasses import replace
from typing import Any, NamedTuple

from innernet_tui.folders.asking_git import Git
from innernet_tui.folders.git.repository import USUAL_BRANCHES, Repository
from innernet_tui.model.captures import OUTDATED, NewCapture
from innernet_tui.repo.commits import CloneCommit, branch_patch_id, patch_ids, read_commits, with_moves_since
from innernet_tui.repo.releases import new_releases

PULLED_AT_ONCE = 40

_MAIN_TIPS = 20
_BRANCHES = 30
_COMMITS_OF_A_BRANCH = 300
_MAY_STATE_A_CHANGE = re.compile(r"(?i) from .* to |→|[-=]>")


class HookEvent(NamedTuple):
    """Where HEAD was when a hook ran. `branch` is "" if it was detached."""

    hook: str
    sha: str
    branch: str


class UnmergedBranch(NamedTuple):
    """A branch whose commits went out as work in progress. `patch` is the id that squashing it would give."""

    tip: str
    patch: str


class SeenCommits:
    """What this clone has captured so far, as `seen.json` keeps it."""

    def __init__(self, stored: dict[str, Any]) -> None:
        # Commits of the main branch that were captured, each standing for all that led to it.
        self.main: list[str] = stored.get("main", [])
        # Where the main branch was when it was last checked out here, to notice an amend or a rebase.
        self.own_tip: str = stored.get("own_tip", "")
        # Branches that were merged or deleted. They stay here until a capture has told the memory so.
        self.finished: list[str] = stored.get("over", [])
        self.tags: list[str] = list(stored.get("tags", []))
        self.branches = {name: UnmergedBranch(*branch) for name, branch in stored.get("branches", {}).items()}

    def missed(self, git: Git, head: str) -> int:
        """How many of the commits that lead to `head` were not captured, up to what one sync takes."""
        captured = [*self.main, *(branch.tip for branch in self.branches.values())]
        return len(git.shas([head], captured, PULLED_AT_ONCE)) if head else 0

    def as_json(self) -> dict[str, Any]:
        return {
            "main": self.main[-_MAIN_TIPS:],
            "own_tip": self.own_tip,
            "tags": list(self.tags),
            "branches": dict(list(self.branches.items())[-_BRANCHES:]),
            "over": self.finished[-_BRANCHES:],
        }


class NewCommits:
    def __init__(self, git: Git, seen: SeenCommits, first_branch: str) -> None:
        self._git, self._seen = git, seen
        repository = Repository(git)
        ours = tuple(f"{place}/" for place in ("refs/heads", *_REMOTES))  # not those of other people's forks
        self._refs = {ref: sha for ref, sha in repository.refs.items() if ref.startswith(ours)}
        self._main = main_branch(repository, first_branch)
        self.main_tips = [self._refs[ref] for ref in _refs_of(self._main) if ref in self._refs]

    def after(self, event: HookEvent, limit: int = PULLED_AT_ONCE) -> list[NewCapture]:
        """Captures for the main branch's new commits, then for those only on HEAD's branch. Marks them all as seen."""
        git, seen, on_main = self._git, self._seen, event.branch == self._main
        bases = [event.sha] if on_main else self._bases(event.sha)
        merged = self._newly_on_main(event.sha, bases, limit)
        told = [*self.main_tips, *seen.main, *(branch.tip for branch in seen.branches.values())]
        unmerged = [] if on_main else git.shas([event.sha], told, limit)
        commits = read_commits(git, [*merged, *unmerged])
        if len(merged) == limit and seen.main:
            commits[0] = with_moves_since(git, commits[0], seen.main)
        last = seen.branches.get(event.branch)
        reworded = self._reworded(seen.own_tip if on_main else last.tip if last else "", event.sha, commits)
        landed = self._finished(bases, merged) if merged else []
        closed = tuple(name for name in seen.finished[-_BRANCHES:] if name != event.branch)
        places, outdated = self._places(commits, unmerged)

        captures = []
        for commit in commits:
            is_own = commit.key in reworded or (commit.sha == event.sha and event.hook != "post-merge")
            tags: tuple[str, ...] = ("init",) if event.hook == "init" else () if is_own else ("pull",)
            if commit.sha in outdated:
                tags += (OUTDATED,)
            is_unmerged = commit.sha in unmerged
            capture = commit.capture(event.branch if is_unmerged else self._main, tags, unmerged=is_unmerged)
            closes = closed if merged and commit.sha == merged[-1] else ()
            replaces, place = reworded.get(commit.key, ""), places.get(commit.sha, "")
            captures.append(replace(capture, replaces=replaces, closes=closes, place=place))

        seen.main = [*(tip for tip in seen.main if tip not in bases), *bases]
        if on_main:
            seen.own_tip = event.sha
            seen.finished = [] if merged and event.hook == "post-commit" else seen.finished
        elif unmerged:
            seen.finished = list(closed)
            seen.branches.pop(event.branch, None)
            seen.branches[event.branch] = UnmergedBranch(
                event.sha, branch_patch_id(git, bases[0], event.sha) if bases else ""
            )
        return [*(commit.capture(self._main) for commit in read_commits(git, landed)), *captures]

    def releases(self) -> list[NewCapture]:
        return new_releases(self._git, self._seen.tags, self.main_tips, self._refs)

    def _places(self, commits: list[CloneCommit], unmerged: list[str]) -> tuple[dict[str, str], set[str]]:
        """What a branch does to a value says nothing of the main branch, so the two are checked apart."""
        if not any(_MAY_STATE_A_CHANGE.search(commit.message) for commit in commits):
            return {}, set()
        from innernet_tui.repo.fact_places import places  # it loads the fold's rules

        main = places(self._git, [commit for commit in commits if commit.sha not in unmerged])
        branch = places(self._git, [commit for commit in commits if commit.sha in unmerged])
        return main.standing | branch.standing, main.outdated | branch.outdated

    def _newly_on_main(self, head: str, bases: list[str], limit: int) -> list[str]:
        """At most `limit` new commits, oldest first. If there are more, those on the first-parent line are kept.

        That line says what landed. Three merged pull requests of 20 steps each give their three merges and the newest
        37 steps. When a pull itself makes a merge, the remote's line is behind its second parent, and counts as well.
        """
        git, known = self._git, self._seen.main
        newest = git.shas(bases, known, limit)
        # `init` wants the newest of any line: the reasons are in the steps, and merges alone would fill its limit.
        if len(newest) < limit or limit > PULLED_AT_ONCE:
            return newest
        pulled = [sha for tip in self.main_tips for sha in git.ask("merge-base", head, tip).split()]
        line = git.shas([*bases, *pulled], known, limit, first_parents=True)
        on_line, is_new = set(line), set(newest)
        others = [sha for sha in newest if sha not in on_line]
        passed_over = set(others[: len(others) - (limit - len(line))])
        return [sha for sha in line if sha not in is_new] + [sha for sha in newest if sha not in passed_over]

    def _bases(self, sha: str) -> list[str]:
        """The newest commits of the main branch that `sha` has."""
        return self._git.ask("merge-base", "--all", sha, *self.main_tips).split() if self.main_tips else []

    def _reworded(self, old_tip: str, new_tip: str, commits: list[CloneCommit]) -> dict[str, str]:
        """Map the key of each reworded commit to the key of its earlier wording."""
        if not old_tip or not commits:
            return {}
        dropped = read_commits(self._git, self._git.shas([old_tip], [new_tip], PULLED_AT_ONCE))
        old_keys, new_keys = ({commit.key for commit in side} for side in (dropped, commits))
        gone = [commit for commit in dropped if commit.key not in new_keys]
        found = {}
        for new in reversed(commits):
            twins = [old for old in gone if old.signature == new.signature or old.wording == new.wording]
            if twins and new.key not in old_keys:
                found[new.key] = twins[-1].key
                gone.remove(twins[-1])
        return found

    def _finished(self, bases: list[str], merged: list[str]) -> list[str]:
        """Mark the branches that were merged, squashed or deleted as finished.

        Returns the commits that landed with them, less those that are in `merged` already.
        """
        git, seen = self._git, self._seen
        squashes = patch_ids(git, merged) if seen.branches else set()
        landed = []
        for name, branch in list(seen.branches.items()):
            has_landed = branch.patch in squashes or not git.shas([branch.tip], bases, 1)
            if has_landed:
                landed += [sha for sha in git.shas([branch.tip], seen.main, _COMMITS_OF_A_BRANCH) if sha not in merged]
            if has_landed or (name and not any(ref in self._refs for ref in _refs_of(name))):
                seen.finished = [*seen.finished, name] if name else seen.finished
                del seen.branches[name]
        return list(dict.fromkeys(landed))


_REMOTES = ("refs/remotes/origin", "refs/remotes/upstream")


def main_branch(repository: Repository, first_branch: str) -> str:
    usual = (name for name in USUAL_BRANCHES if f"refs/heads/{name}" in repository.refs)
    return repository.main_branch() or next(usual, first_branch)


def _refs_of(branch: str) -> list[str]:
    return [f"{place}/{branch}" for place in ("refs/heads", *_REMOTES)]
