"""Reading a page's file, and giving new text the form in which that file was saved."""

import re
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from innernet_tui.folders.limited_read import read_bytes
from innernet_tui.model.limits import PAGE_BYTES
from innernet_tui.model.pages import Kind
from innernet_tui.text.decoding import decode, decode_with_format, normalise

_VERSION_DIGITS = 40


class FileText(NamedTuple):
    """`text` is as a memory would store it, and `version` is what it would call it."""

    data: bytes
    text: str
    version: str


def read_text(folder: Path, path: str, kind: Kind) -> FileText:
    """Raises `InvalidInput`, which names the file."""
    data = read_bytes(folder / path, path, PAGE_BYTES)
    text = text_of(data, path, kind)
    return FileText(data, text, sha256(text.encode()).hexdigest()[:_VERSION_DIGITS])


def text_of(data: bytes, path: str, kind: Kind) -> str:
    was_never_written = not data.strip(b"\0")  # after a crash, a file may have its length and none of its bytes
    text = "" if was_never_written else normalise(decode(data, path), path, PAGE_BYTES)
    if kind == "node":
        from innernet_tui.text.nodes import canonical_node

        text = canonical_node(text, path)
    return text


def saved_like(old: bytes, text: str) -> bytes:
    """`text` in the encoding and line ends of `old`. Where those were mixed, each line that stays keeps its own."""
    before, form = decode_with_format(old)
    if form.line_end:
        return form.encode(text)
    from innernet_tui.text.diff import hunks, split_lines

    ended = re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", before)
    plain = [line.replace("\r\n", "\n").replace("\r", "\n") for line in ended]
    lines = split_lines(text)
    for old_start, old_end, new_start, new_end in reversed(hunks(plain, lines)):
        end = "\r\n" if ended[min(old_start, len(ended) - 1)].endswith("\r\n") else "\n"
        ended[old_start:old_end] = [line.replace("\n", end) for line in lines[new_start:new_end]]
    return form.encode("".join(ended))
