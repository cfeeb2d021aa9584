"""Which paths a commit took away. Only the clone can tell, as a memory never sees the whole tree."""

from collections.abc import Iterable, Sequence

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
    asked = [(sha, old) for sha in moves for old in moves[sha]]
    if not asked:
        return {}
    names = "".join(f"{sha}:{old.rstrip('/')}\n" for sha, old in asked)
    listed = git.ask("cat-file", "--batch-check=found", "--follow-symlinks", text=names).split("\n")
    answers = (line for line in listed if line == "found" or line.endswith(" missing") or _is_a_link(line))
    ignored = _ignored(git, {old for _, old in asked})
    for sha, old in asked:
        answer = next(answers, None)  # a partial clone may not know, and then only the files are sure
        is_gone = answer.endswith(" missing") if answer else not old.endswith("/")
        if old in ignored or not is_gone:
            del moves[sha][old]
    return {sha: tuple(left.items())[:MOST_MOVES] for sha, left in moves.items()}


def _is_a_link(line: str) -> bool:
    """git's answer for a symlink that leads nowhere in the tree. A second line follows, with the target."""
    word, _, size = line.partition(" ")
    return word in ("symlink", "dangling", "loop", "notdir") and size.isdigit()


def _folder_moves(files: Sequence[tuple[str, str]]) -> dict[str, str]:
    """A folder went where over half of its files did, under the same names. Otherwise it was removed."""
    places: dict[str, list[str]] = {}
    for old, new in files:
        for folder in folders_of(old):
            inside = old.removeprefix(folder)
            places.setdefault(folder, []).append(new.removesuffix(inside) if new.endswith(f"/{inside}") else "")
    middle = {folder: sorted(found)[len(found) // 2] for folder, found in places.items()}  # a majority covers it
    return {
        folder: new if 2 * places[folder].count(new) > len(places[folder]) else "" for folder, new in middle.items()
    }


def _ignored(git: Git, paths: Iterable[str]) -> set[str]:
    """By the rules of the main work tree. git refuses the whole question if one path lies behind a symlink."""
    root = git.folder.parent if git.is_git_directory else git.folder
    reached = [path for path in paths if not any((root / folder).is_symlink() for folder in folders_of(f"{path}."))]
    return would_be_ignored(root, reached)
