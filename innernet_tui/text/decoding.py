"""The one way from bytes to text and back, and from any text to the form that a memory stores.

Bytes are UTF-8 unless a byte order mark (BOM) names UTF-16. Nothing is guessed.
"""

from typing import Literal, NamedTuple

from innernet_tui.errors import InvalidInput, TooLarge
from innernet_tui.model.limits import MB

# With "surrogateescape", bytes that are not UTF-8 pass through the text and come out again unchanged.
BadBytes = Literal["strict", "surrogateescape"]


class FileFormat(NamedTuple):
    """How a file was saved, so that new text can be written the same way.

    `line_end` is empty for a file that mixes line ends. `encode` then leaves the text's own as they are.
    """

    bom: bytes = b""
    encoding: str = "utf-8"
    line_end: str = "\n"

    def encode(self, text: str) -> bytes:
        """The bytes of a text whose lines end in LF."""
        if self.line_end not in ("", "\n"):
            text = text.replace("\n", self.line_end)
        try:
            return self.bom + text.encode(self.encoding, "surrogateescape" if self.encoding == "utf-8" else "strict")
        except UnicodeEncodeError:
            raise InvalidInput("The files are in different encodings. Save them all as UTF-8.") from None


def decode_with_format(data: bytes, bad_bytes: BadBytes = "strict") -> tuple[str, FileFormat]:
    """The text with its line ends as they are, and how it was saved. Raises `UnicodeDecodeError`."""
    import webencodings  # most commands decode nothing, and start sooner without it

    text, encoding = webencodings.decode(data, "utf-8", errors=bad_bytes)
    bom = "\ufeff".encode(encoding.name)
    return text, FileFormat(bom if data.startswith(bom) else b"", encoding.name, line_end_of(text))


def decode(data: bytes, source: str) -> str:
    """The text with its line ends as they are. If the bytes are not text, the message names `source`."""
    try:
        text, _ = decode_with_format(data)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InvalidInput(f"{source} is not UTF-8 text (line {line}). Save it as UTF-8 and try again.") from None
    _refuse_nul(text, source)
    return text


def line_end_of(text: str) -> str:
    """LF, CRLF or CR if every line ends that way, and "" if LF and CRLF are mixed."""
    if "\r" not in text:
        return "\n"
    feeds, pairs = text.count("\n"), text.count("\r\n")
    if not feeds:
        return "\r"
    if not pairs:
        return "\n"
    return "\r\n" if pairs == feeds else ""


def require_text(text: str, what: str) -> bytes:
    """The text's UTF-8, if every store can hold it."""
    _refuse_nul(text, what)
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise InvalidInput(f"{what} is not valid Unicode. Give it as UTF-8.") from None


def _refuse_nul(text: str, what: str) -> None:
    if "\0" in text:
        raise InvalidInput(f"{what} has NUL bytes, so it is binary or UTF-16 with no BOM. Save it as UTF-8.")


def normalise(text: str, what: str, limit: int) -> str:
    """Text as it is stored: no BOM, LF line ends, and at most `limit` bytes."""
    text = text.lstrip("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if len(text) > limit or len(require_text(text, what)) > limit:
        raise TooLarge(f"{what} is over the limit of {limit // MB} MB. Split it or shorten it.")
    return text
