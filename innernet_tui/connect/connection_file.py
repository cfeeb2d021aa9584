"""A repo's `.innernet/connection.json`, which names its memory."""

from pathlib import Path
from typing import NamedTuple

from innernet_tui.errors import InvalidInput

LINK_FILE = ".innernet/connection.json"

_LONGEST = 1 << 16


class RepoLink(NamedTuple):
    """`root` is the folder that holds `.innernet`. With no `server`, the memory is in the local store."""

    slug: str
    server: str | None
    root: Path

    @property
    def file(self) -> Path:
        return self.root / LINK_FILE


def find_link(folder: Path | None = None) -> RepoLink | None:
    """The link of `folder` or the nearest one above it. A repo inside another does not take the outer one's."""
    root = find_root(folder)
    return read_link(root / LINK_FILE, root) if root and (root / LINK_FILE).is_file() else None


def find_root(folder: Path | None = None) -> Path | None:
    """The nearest folder that has a link, or is the top of a work tree."""
    try:
        start = Path.cwd() if folder is None else folder.resolve()
        for root in (start, *start.parents):
            if (root / LINK_FILE).is_file() or (root / ".git").exists():
                return root
    except OSError:  # the working directory was removed, or is not ours to search
        pass
    return None


def read_link(file: Path, root: Path) -> RepoLink:
    """A link that cannot be read is an error, because going on without it would pick the wrong memory."""
    import json

    from innernet_tui.text.decoding import decode

    way_out = 'Make it read like {"slug": "atlas", "server": "https://memory.example.com"}; "server" is optional.'
    try:
        with file.open("rb") as stream:
            found = json.loads(decode(stream.read(_LONGEST), str(file)))
    except OSError as error:
        raise InvalidInput(f"Cannot read {file}: {error.strerror}. Make it readable.") from None
    except (ValueError, RecursionError):
        raise InvalidInput(f"{file} is not valid JSON. {way_out}") from None
    fields = {name.lower(): value for name, value in found.items()} if isinstance(found, dict) else {}
    slug, server = fields.get("slug"), fields.get("server")
    if not isinstance(slug, str) or not slug.strip():
        raise InvalidInput(f"{file} names no slug. {way_out}")
    if not isinstance(server, str | None):
        raise InvalidInput(f"The server in {file} is not a URL. {way_out}")
    return RepoLink(slug.strip(), (server or "").strip() or None, root)
