"""The path that a page has in a folder, and the page that a path holds.

Nearly every name is its own path. For the rest, three escapes make a safe path that leads back to the name:

- `%3F` and the like stand for a character that the system forbids, and `%25` for a `%` that would read as an escape.
- `%~` stands for nothing. It pads a part that would be empty, hidden, `..`, a device or mistaken for a page.
- `%+/` also stands for nothing. It breaks a part that is too long for one file name.
"""

import re
import sys
import unicodedata
from hashlib import sha256

from innernet_tui.model.limits import NAME_CHARACTERS
from innernet_tui.model.pages import Kind, Ref
from innernet_tui.text.names import name_key

SUFFIXES: dict[str, Kind] = {".md": "dimension", ".mdx": "dimension", ".markdown": "dimension", ".node.json": "node"}
_LONGEST_PART = 240  # bytes: leaves room for padding and a suffix within the usual 255

_ESCAPE = re.compile(r"%(22|25|2A|3A|3C|3E|3F|5C|7C)|%\+/|(?<![^/])%~|%~(?![^/])")
_LOOKS_ESCAPED = re.compile(r"%(?=22|25|2A|3A|3C|3E|3F|5C|7C|[+~])")
_FORBIDDEN_ON_WINDOWS = re.compile(r'["*:<>?\\|]')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)
_CHARACTER = re.compile(r"%[0-9A-F]{2}|.", re.DOTALL)


def is_hidden(filename: str) -> bool:
    """Whether an import passes over this file or folder unless asked."""
    return filename.startswith(".") or filename == "node_modules"


def is_page_file(filename: str) -> bool:
    return filename.lower().endswith(tuple(SUFFIXES))


def ref_of(path: str) -> Ref | None:
    """The page or node at a relative path with `/` between its parts, or None for any other file."""
    for suffix, kind in SUFFIXES.items():
        if path[-len(suffix) :].lower() == suffix:
            return Ref(_within_limit(unicodedata.normalize("NFC", unescape(path[: -len(suffix)]).strip())), kind)
    return None


def page_at(path: str) -> Ref:
    """The same, for a path that is known to be a page's."""
    return ref_of(path) or Ref(path)


def identity(ref: Ref) -> Ref:
    """Equal for names that are one page."""
    return Ref(name_key(ref.name), ref.kind)


def path_like(ref: Ref, earlier: str | None) -> str:
    """The path for a page whose file was once `earlier`: that path if it still fits, or else one with its extension."""
    path = path_of(ref)
    if earlier is None or (was := ref_of(earlier)) is None or was.kind != ref.kind:
        return path
    parts = earlier.split("/")
    # The memory keeps whatever path was sent to it, so it is used only if it is as safe as one of ours.
    if was == ref and all(_opened(part) == part and _is_portable(part) for part in parts):
        return earlier
    return path if ref.kind == "node" else f"{path.removesuffix('.md')}.{earlier.rpartition('.')[2]}"


def unescape(path: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)) if match[1] else "", path)


def path_of(ref: Ref, *, windows: bool = sys.platform == "win32") -> str:
    """A relative path that stays inside its folder, whatever the name."""
    name = _LOOKS_ESCAPED.sub("%25", ref.name)
    if windows:
        name = _FORBIDDEN_ON_WINDOWS.sub(lambda match: f"%{ord(match[0]):02X}", name)
    *folders, file = (piece for part in name.split("/") for piece in _broken(part))
    closed = [part + "%~" if part.endswith((".", " ")) or ref_of(part) else part for part in folders]
    suffix = ".node.json" if ref.kind == "node" else ".md"
    return "/".join(map(_opened, [*closed, file])) + suffix


def _is_portable(part: str) -> bool:
    return not _FORBIDDEN_ON_WINDOWS.search(part) and not part.endswith((".", " ")) and len(part.encode()) <= 255


def _within_limit(name: str) -> str:
    """Notion ends each name in an id of 32 digits, so five levels pass the limit. Only the page's own id is kept."""
    if len(name) <= NAME_CHARACTERS:
        return name
    short = re.sub(r" [0-9a-f]{32}(?=/)", "", name)
    if len(short) <= NAME_CHARACTERS:
        return short
    mark = sha256(name.encode(errors="replace")).hexdigest()[:8]
    return f"{short[:90].rstrip('/. ')}~{mark}~{short[-100:].lstrip('/. ')}"


def _opened(part: str) -> str:
    return "%~" + part if not part or is_hidden(part) or _DEVICE.match(part) else part


def _broken(part: str) -> list[str]:
    if len(part.encode()) <= _LONGEST_PART:
        return [part]
    pieces = [""]
    for character in _CHARACTER.findall(part):
        if len((pieces[-1] + character).encode()) > _LONGEST_PART:
            pieces[-1] += "%+"
            pieces.append("")
        pieces[-1] += character
    return pieces
