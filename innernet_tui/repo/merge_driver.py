"""Merging three files in git's place: git's own result where it has one, and else the prose merge."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from innernet_tui.errors import InvalidInput

LARGEST_FILE = 10_000_000


def prose_merge(
    files: list[tuple[str, bytes]], labels: tuple[str, str, str], style: str | None, favour: str | None, size: int
) -> tuple[bytes, int]:
    """The merged file and its number of conflicts. `files` are ours, base and theirs, each with its name."""
    # Imported late: most merges are settled by git, and need not wait for these.
    from innernet_tui.text.merge import markers, merge_text
    from innernet_tui.text.merge.file_formats import read_sides

    (ours, base, theirs), form = read_sides(files)
    # Line ends or an encoding may be all that git stumbled on.
    plain = [text.encode(errors="surrogateescape") for text in (ours, base, theirs)]
    if plain != [data for _, data in files] and (merged := git_merge(plain, [])) is not None:
        return form.encode(merged.decode(errors="surrogateescape")), 0
    prose = merge_text(base, ours, theirs)
    pieces = markers.pieces_by_region(prose) if favour else markers.pieces(prose)
    if favour:
        pieces = markers.for_git(pieces, trim=False) if favour == "union" else pieces
        pieces = [piece if isinstance(piece, str) else _favoured(piece.trunk, piece.branch, favour) for piece in pieces]
    if not style and any(isinstance(piece, markers.Clash) for piece in pieces):
        style = (_git("config", "merge.conflictStyle") or b"").decode(errors="replace").strip()
    pieces = markers.for_git(pieces, trim=style != "diff3")
    text, _ = markers.render(
        pieces, labels, size=size if size > 0 else markers.GIT_SIZE, diff3=style in ("diff3", "zdiff3")
    )
    return form.encode(text), sum(isinstance(piece, markers.Clash) for piece in pieces)


def _favoured(ours: str, theirs: str, favour: str) -> str:
    from innernet_tui.text.merge.both_sides import both_by_line

    return both_by_line(ours, theirs) if favour == "union" else ours if favour == "ours" else theirs


def leave_to_git(names: tuple[str, str, str], labels: tuple[str, str, str], size: int, favour: str | None) -> int:
    """Do with files that the driver refused what git does without one. The status is 0, or 1 for a conflict.

    Text is merged by lines. A binary file stays as ours and is a conflict, unless a side is favoured.
    """
    options = [*(f"-L{label}" for label in labels), f"--marker-size={size}", *([f"--{favour}"] if favour else [])]
    if _git("merge-file", "-q", *options, "--", *names) is not None:
        return 0
    try:
        if favour == "theirs":
            shutil.copyfile(names[2], names[0])
    except OSError:
        return 1
    return 0 if favour in ("ours", "theirs") else 1


def git_merge(sides: list[bytes], options: list[str]) -> bytes | None:
    """What git makes of the files, if it finds no conflict. Only git itself can promise git's bytes."""
    with TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("ours", "base", "theirs")]
        for path, data in zip(paths, sides, strict=True):
            path.write_bytes(data)
        return _git("merge-file", "-p", *options, *map(str, paths))


def read_file(name: str) -> bytes:
    with Path(name).open("rb") as stream:
        data = stream.read(LARGEST_FILE + 1)
    _refuse_if_large(name, len(data))
    return data


def _refuse_if_large(name: str, size: int) -> None:
    if size > LARGEST_FILE:
        raise InvalidInput(
            f"{name} is over {LARGEST_FILE // 10**6} MB, too large to merge as prose. Use `git merge-file`."
        )


def read_blob(name: str) -> bytes:
    _refuse_if_large(name, int(_object("cat-file", "-s", "--", name)))
    return _object("cat-file", "blob", "--", name)


def store_blob(data: bytes) -> bytes:
    """Its id, as a line."""
    return _object("hash-object", "-w", "--stdin", given=data)


def _git(*arguments: str, given: bytes = b"") -> bytes | None:
    """git's output, or None if it fails or is not installed. A merge driver needs the `GIT_*` that `Git` drops."""
    try:
        done = subprocess.run(["git", *arguments], input=given, capture_output=True, check=False)
    except OSError:
        return None
    return None if done.returncode else done.stdout


def _object(*arguments: str, given: bytes = b"") -> bytes:
    if (answer := _git(*arguments, given=given)) is None:
        raise InvalidInput(f"`git {' '.join(arguments)}` failed. Run this in a repository that has the three blobs.")
    return answer
