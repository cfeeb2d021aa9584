"""Reading text under a limit, so that a huge or endless input costs no more than the limit."""

from os import PathLike
from pathlib import Path
from typing import BinaryIO

from innernet_tui.errors import InvalidInput, TooLarge
from innernet_tui.model.limits import MB
from innernet_tui.text.decoding import decode, normalise

# Limits count the stored text, in UTF-8 with LF. In UTF-16, a CRLF is four bytes for one.
_WIDEST_FORM = 4


def read_file(path: str | PathLike[str], limit: int) -> str:
    return _as_text(read_bytes(Path(path), str(path), limit), str(path), limit)


def read_stream(stream: BinaryIO, source: str, limit: int) -> str:
    return _as_text(_bytes_within(stream, source, limit), source, limit)


def read_bytes(path: Path, source: str, limit: int) -> bytes:
    """Messages call the file `source`."""
    try:
        with path.open("rb") as stream:
            return _bytes_within(stream, source, limit)
    except OSError as error:
        raise InvalidInput(f"Cannot read {source}: {error.strerror}.") from None


def _as_text(data: bytes, source: str, limit: int) -> str:
    return normalise(decode(data, source), source, limit)


def _bytes_within(stream: BinaryIO, source: str, limit: int) -> bytes:
    most = limit * _WIDEST_FORM + 2
    data = stream.read(1 << 16)  # asking for `most` at once would allocate it for every small file
    if len(data) == 1 << 16:
        data += stream.read(most + 1 - len(data))
    if len(data) > most:
        raise TooLarge(f"{source} is over the limit of {limit // MB} MB. Split it or shorten it.")
    return data
