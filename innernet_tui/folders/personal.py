"""Which files are about one person, and so stay out of a memory, which may be shared now or later."""

import posixpath
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from innernet_tui.errors import InvalidInput
from innernet_tui.folders.file_text import read_text

# These take more than a YAML reader would. Agents write front matter that is not valid, and it is as personal.
_FRONT_MATTER = r"(?ms)\s*+(?:---|\+\+\+)(.*?)^(?:---|\.\.\.|\+\+\+)"
_MARK = r"""(?imx)
    (?: ^[ \t?-]*+ | (?P<in_braces>[{,])\s*+ ) (?:\w+\.)? ["']?type["']? \s*+[:=]
    (?: \s | \#.* | [&!]\S* | [|>][\d+-]* | [\[-] )*+  # comments, anchors, tags, a block or a list
    ["']?user["']? (?(in_braces) \s*+[,}\]\#] | [ \t]*+(?:[,}\]\#]|$) )
"""
_ALIAS = r"""&(\S+)\s+["']?user\b"""
_INDEX = "MEMORY.md"


def is_an_agents_folder(folder: Path) -> bool:
    return re.search(r"/\.claude[^/]*/projects/[^/]+/memory$", folder.resolve().as_posix()) is not None


class PersonalFiles:
    """Claude Code marks what it remembers about its user with `type: user`, and sums up each file in its index.

    So the index's line `- [Me](me.md): likes tea` is as personal as `me.md`, and may be if that file cannot be read.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._has_the_mark = cache(_has_the_mark)  # git's history may have many versions of an index

    def include_in_git(self, path: str, text: str) -> bool:
        """A note's versions from before it got the mark are as personal."""
        return self.include(path, text) or bool(self._has_the_mark(self._folder / path))

    def include(self, path: str, text: str) -> bool:
        parent, name = posixpath.split(path)
        if _is_marked(text):
            return True
        if name.lower() != _INDEX.lower():
            return False
        listed = [self._has_the_mark(self._folder / parent / other) for other in _listed(text)]
        if any(listed) or (None in listed and name == _INDEX):  # a `memory.md` with a dead link may be about RAM
            return True
        return any(map(self._has_the_mark, (self._folder / parent).glob("*.md")))


def _has_the_mark(file: Path) -> bool | None:
    """None if it cannot be read."""
    try:
        return _is_marked(read_text(file.parent, file.name, "dimension").text) if file.is_file() else None
    except (InvalidInput, OSError):
        return None


def _listed(index: str) -> list[str]:
    from innernet_tui.text.markdown.links import links

    paths = []
    for link in links(index):
        path = unquote(link.target.partition("#")[0])
        if link.style == "wiki" and "/" in path:  # a bare name may be in any folder
            path = path.removesuffix(".md") + ".md"
        if path.endswith(".md") and ":" not in path and not path.startswith(("/", "../")):
            paths.append(path)
    return paths


def _is_marked(text: str) -> bool:
    if not (found := re.match(_FRONT_MATTER, text)):
        return False
    front_matter = found[1]
    if alias := re.search(_ALIAS, front_matter):
        front_matter = front_matter.replace(f"*{alias[1]}", "user")
    return re.search(_MARK, front_matter) is not None
