"""Files as they are saved: merged as plain text, then written the way that the current file was."""

from innernet_tui.errors import InvalidInput
from innernet_tui.text.decoding import FileFormat, decode_with_format, line_end_of

# git calls a file binary if it has a NUL this early.
_BINARY_CHECK_LENGTH = 8000


def read_sides(files: list[tuple[str, bytes]]) -> tuple[list[str], FileFormat]:
    """The texts of these named files, and the format of the first."""
    decoded = [_decode(name, data) for name, data in files]
    texts = [text for text, _ in decoded]
    line_end = line_end_of(next((text for text in texts if "\n" in text or "\r" in text), ""))
    if line_end:
        texts = [text.replace("\r" if line_end_of(text) == "\r" else "\r\n", "\n") for text in texts]
    return texts, decoded[0][1]._replace(line_end=line_end)


def _decode(name: str, data: bytes) -> tuple[str, FileFormat]:
    """With no BOM, bytes that are not UTF-8 pass through unchanged, as they do in git."""
    binary = InvalidInput(f"Cannot merge binary files: {name}")
    try:
        text, form = decode_with_format(data, "surrogateescape")
        form._replace(line_end="").encode(text)  # broken UTF-16 can be read this way, but not written back
    except (UnicodeDecodeError, InvalidInput):
        raise binary from None
    if "\0" in text[:_BINARY_CHECK_LENGTH]:
        raise binary
    return text, form
