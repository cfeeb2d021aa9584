"""Which files are about one person, and so stay off a shared memory."""

import re
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from innernet_tui.errors import InvalidInput
from innernet_tui.folders.file_text import read_text

_MARK = r"""(?m)^[ \t]*type: *["']?user["']? *$"""
_INDEX = "MEMORY.md"
_LINK_TO_A_NEIGHBOUR = r"\]\((?:\./)?([^()/\n]+\.md)\)"


def is_an_agents_folder(folder: Path) -> bool:
    return re.search(r"/\.claude[^/]*/projects/[^/]+/memory$", folder.resolve().as_posix()) is not None


def is_personal(folder: Path, path: str, text: str) -> bool:
    """Claude Code marks what it remembers about its user with `type: user`, and sums up each file in its index.

    So the index's line `- [Me](me.md): likes tea` is as personal as `me.md`, and may be if that file cannot be read.
    """
    file = PurePosixPath(path)
    if _is_marked(text):
        return True
    if file.name != _INDEX:
        return False
    listed = [str(file.parent / unquote(name)) for name in re.findall(_LINK_TO_A_NEIGHBOUR, text)]
    try:
        return any(
            not (folder / other).is_file() or _is_marked(read_text(folder, other, "dimension").text) for other in listed
        )
    except (InvalidInput, OSError):
        return True


def _is_marked(text: str) -> bool:
    from innernet_tui.text.markdown.front_matter import front_matter_end

    return "user" in text and re.search(_MARK, text[: front_matter_end(text)]) is not None
