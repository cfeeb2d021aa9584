"""Which files of a checkout took someone else's text from git. An editor may still hold what they had before."""

from pathlib import Path

from innernet_tui.folders.asking_git import Git

# How HEAD's reflog tells of a commit that was made in this clone, also by a rebase.
_MADE_HERE = r"^(commit|revert|[^:]*\((pick|reword|squash|fixup|continue)\))"
_RECENT_COMMITS = 1000


def pulled_paths(folder: Path, old_head: str, head: str) -> set[str]:
    """The paths that commits between the two have changed, other than those commits that were made here."""
    if not old_head or old_head == head:
        return set()
    git, most = Git(folder), f"--max-count={_RECENT_COMMITS}"
    made_here = git.ask("log", "--walk-reflogs", "-E", f"--grep-reflog={_MADE_HERE}", "--format=%H", most).split()
    others = set(git.ask("rev-list", "--no-merges", most, f"{old_head}..{head}", "--", ".").split()) - set(made_here)
    if not others:
        return set()
    asked = "".join(f"{sha}\n" for sha in others)
    changed = git.ask("diff-tree", "--stdin", "-r", "-z", "--name-only", "--relative", "--no-commit-id", text=asked)
    return set(changed.split("\0"))
