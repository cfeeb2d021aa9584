"""What git ignores in a folder, and the copies that sync tools and editors leave beside a file."""

import glob
import os
import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from innernet_tui.errors import InnernetError, InvalidInput
from innernet_tui.text.decoding import decode_with_format

_COPY = (
    r"\.sync-conflict-\d"  # Syncthing
    r"|(?i:\([^/]*\b(?:conflicted copy|case conflict|selective sync conflict)\b[^/]*\))"  # Dropbox, Nextcloud, Obsidian
    r"|(?i:[_ .(-]conflict(?:ed)?[ _-]+\(?\d{4})|\(SFConflict |\[(?i:conflict(?:ed)?)[ \d]*\]|\(conflicted[ \d]*\)"
    r"|_(?:BACKUP|BASE|LOCAL|REMOTE)_\d+\."  # git mergetool
    r"|(?i:\.(?:bak|backup|orig)\.(?:md|mdx|markdown|node\.json)$)|^~\$"
)
_BACKUP_FOLDERS = ("logseq/bak", "logseq/version-files", "__MACOSX", "@eaDir", "#recycle", "$RECYCLE.BIN")

# Takes a path below the folder, which ends in "/" for a folder.
IsIgnored = Callable[[str], bool]


def is_copy(filename: str) -> bool:
    return re.search(_COPY, filename) is not None


def is_backup_folder(path: str) -> bool:
    return f"/{path}".endswith(tuple(f"/{name}" for name in _BACKUP_FOLDERS))


def is_in_git(folder: Path) -> bool:
    inside = Path(os.path.realpath(folder))  # a relative path, such as ".", has none of its real parents
    return any(os.path.lexists(place / ".git") for place in (inside, *inside.parents))


def asked_of_git(folder: Path) -> IsIgnored | None:
    """None if git is missing or will not read this repository."""
    from innernet_tui.folders.asking_git import Git

    try:
        listed = Git(folder).run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    except (InnernetError, OSError):
        return None
    ignored = set(listed.split("\0"))
    # Whoever names a folder that git ignores as a whole, such as `build/docs`, means its files.
    return None if "./" in ignored else ignored.__contains__


def would_be_ignored(folder: Path, paths: Sequence[str]) -> set[str]:
    """Which of these paths git would ignore, whether or not there are such files."""
    from innernet_tui.folders.asking_git import Git

    asked = "".join(f"./{path}\0" for path in paths)  # a leading colon would be read as magic
    answer = Git(folder).ask("check-ignore", "-z", "--no-index", "--stdin", text=asked)
    return {path.removeprefix("./") for path in answer.split("\0")[:-1]}


def read_from(gitignore: Path) -> IsIgnored:
    """One `.gitignore`, for where git cannot be asked. As in git, the last pattern that matches decides."""
    try:
        lines = decode_with_format(gitignore.read_bytes(), "surrogateescape")[0].splitlines()
    except (OSError, ValueError):
        raise InvalidInput(f"Cannot read {gitignore}. Make it readable, so that what it lists stays out.") from None
    rules = [line.rstrip() for line in reversed(lines) if line.strip() and not line.startswith("#")]

    def is_ignored(path: str) -> bool:
        deciding = next((rule for rule in rules if _matches(rule.removeprefix("!"), path)), "!")
        return not deciding.startswith("!")

    return is_ignored


def _matches(pattern: str, path: str) -> bool:
    if pattern.endswith("/") and not path.endswith("/"):
        return False
    pattern = re.sub(r"\\(.)", lambda escaped: glob.escape(escaped[1]), pattern.rstrip("/")).replace("[^", "[!")
    parts = path.rstrip("/").split("/")
    if "/" not in pattern:
        return fnmatchcase(parts[-1], pattern)
    # How many of the path's parts the pattern so far can have used up. `**` stands for any number of folders.
    used = {0}
    for piece in re.sub(r"/\*\*$", "/**/*", pattern).lstrip("/").split("/"):
        if piece == "**":
            used = set(range(min(used, default=len(parts)), len(parts)))
        else:
            used = {count + 1 for count in used if count < len(parts) and fnmatchcase(parts[count], piece)}
    return len(parts) in used
