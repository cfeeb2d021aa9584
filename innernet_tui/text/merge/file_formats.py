"""Files as they are saved: merged as plain text, then written the way that the current file was."""

import codecs
from typing import NamedTuple

from innernet_tui.errors import InvalidInput

_ENCODING_BY_BOM = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
# git calls a file binary if it has a NUL this early.
_BINARY_CHECK_LENGTH = 8000


class FileFormat(NamedTuple):
    """`line_end` is empty for a file that mixes them: its own are then kept as part of the text."""

    bom: bytes
    encoding: str
    line_end: str

    def encode(self, text: str) -> bytes:
        if self.line_end not in ("", "\n"):
            text = text.replace("\n", self.line_end)
        try:
            return self.bom + text.encode(self.encoding, "surrogateescape" if self.encoding == "utf-8" else "strict")
        except UnicodeEncodeError:
            raise InvalidInput("The files are in different encodings. Save them all as UTF-8.") from None


def read_sides(files: list[tuple[str, bytes]]) -> tuple[list[str], FileFormat]:
    """The texts of these named files, and the format of the first."""
    decoded = [_decode(name, data) for name, data in files]
    bom, encoding, _ = decoded[0]
    line_end = _line_end(next((text for _, _, text in decoded if "\n" in text or "\r" in text), ""))
    texts = [text for _, _, text in decoded]
    if line_end:
        texts = [text.replace("\r" if _line_end(text) == "\r" else "\r\n", "\n") for text in texts]
    return texts, FileFormat(bom, encoding, line_end)


def _decode(name: str, data: bytes) -> tuple[bytes, str, str]:
    """With no BOM, bytes that are not UTF-8 pass through unchanged, as they do in git."""
    bom = next((bom for bom in _ENCODING_BY_BOM if data.startswith(bom)), b"")
    encoding = _ENCODING_BY_BOM.get(bom, "utf-8")
    try:
        text = data[len(bom) :].decode(encoding, "surrogateescape" if encoding == "utf-8" else "strict")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text[:_BINARY_CHECK_LENGTH]:
        raise InvalidInput(f"Cannot merge binary files: {name}")
    return bom, encoding, text


def _line_end(text: str) -> str:
    feeds, pairs = text.count("\n"), text.count("\r\n")
    if not feeds and "\r" in text:
        return "\r"
    return "\n" if not pairs else "\r\n" if pairs == feeds else ""
