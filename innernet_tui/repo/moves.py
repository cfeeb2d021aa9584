"""Which paths a commit took away. Only the clone can tell, as a memory never sees the whole tree."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from innernet_tui.folders.asking_git import Git
from innernet_tui.folders.ignored import would_be_ignored
from innernet_tui.model.captures import MOST_MOVES
from innernet_tui.text.tree import folders_of

Moves = tuple[tuple[str, str], ...]  # each old path, with its new one or ""


def paths_taken_away(git: Git, file_moves: dict[str, Moves]) -> dict[str, Moves]:
    """By sha, the folders that a commit emptied, such as `src/old/`, and then its files.

    A path is left out if it can still be used: a symlink now leads there, or git ignores it, as with `.env`.
    """
    moves = {sha: {**_folder_moves(files), **dict(files)} for sha, files in file_moves.items()}
    asked = {f"{sha}:{old.rstrip('/')}": (sha, old) for sha in moves for old in moves[sha]}
    if not asked:
        return {}
    answers = set(git.ask("cat-file", "--batch-check=found", "--follow-symlinks", text="\n".join(asked)).split("\n"))
    ignored = _ignored(git, {old for _, old in asked.values()})
    for name, (sha, old) in asked.items():
        # A partial clone may give no answer, and then only the files are sure.
        is_gone = f"{name} missing" in answers if any(answers) else not old.endswith("/")
        if old in ignored or not is_gone:
            del moves[sha][old]
    return {sha: tuple(left.items())[:MOST_MOVES] for sha, left in moves.items()}


def _folder_moves(files: Moves) -> dict[str, str]:
    """A folder went where over half of its files did, under the same names. Otherwise it was removed."""
    places: dict[str, Counter[str]] = defaultdict(Counter)
    for old, new in files:
        for folder in folders_of(old):
            inside = old.removeprefix(folder)
            places[folder][new.removesuffix(inside) if new.endswith(f"/{inside}") else ""] += 1
    return {
        folder: next((new for new, count in counts.items() if 2 * count > counts.total()), "")
        for folder, counts in places.items()
    }


def _ignored(git: Git, paths: Iterable[str]) -> set[str]:
    """By the rules of the main work tree. git refuses the whole question if one path lies behind a symlink."""
    root = git.folder.parent if git.is_git_directory else git.folder
    reached = [path for path in paths if not any((root / folder).is_symlink() for folder in folders_of(f"{path}."))]
    return would_be_ignored(root, reached)
