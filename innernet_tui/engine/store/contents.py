"""Texts, stored once by hash. A new version is compressed against the one before, in chains of bounded length."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import suppress

import zstandard

from innernet_tui.engine.store.database import Row
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import HASH_BYTES, digest
from innernet_tui.errors import StoreError
from innernet_tui.model.limits import PAGE_BYTES
from innernet_tui.model.pages import Kind
from innernet_tui.text.decoding import normalise

_LONGEST_CHAIN = 16
_CHAIN_BYTES = 8 << 20  # reading a version inflates about this much at most
_CACHE_BYTES = 8 << 20
_FRAME_HEADER_BYTES = 18  # at most
_BAD_FRAME = (zstandard.ZstdError, TypeError, ValueError, MemoryError)  # a damaged one may claim any size


class _Cache:
    """The texts used last. A version names the same bytes in every store, so one cache serves them all."""

    def __init__(self) -> None:
        self._texts: OrderedDict[bytes, bytes] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def get(self, version: bytes) -> bytes | None:
        with self._lock:
            if (data := self._texts.get(version)) is not None:
                self._texts.move_to_end(version)
            return data

    def put(self, version: bytes, data: bytes) -> None:
        with self._lock:
            if version not in self._texts:
                self._texts[version] = data
                self._size += len(data)
            while self._size > _CACHE_BYTES:
                self._size -= len(self._texts.popitem(last=False)[1])


_cache = _Cache()


def holds(tx: Tx, version: str) -> bool:
    """Whether this project has that text. Ask before reading a version that a caller named."""
    is_hash = len(version) == 2 * HASH_BYTES and not version.strip("0123456789abcdef")
    return is_hash and _locate(tx, version) is not None


def read(tx: Tx, version: str) -> str:
    return _read(tx, bytes.fromhex(version), _cache).decode()


class Walk:
    """For reading a page's versions from the newest back: each comes with its bases, which are wanted next."""

    def __init__(self, tx: Tx) -> None:
        self._tx = tx
        self._passed: dict[bytes, bytes] = {}

    def read(self, version: str) -> str:
        key = bytes.fromhex(version)
        if key not in self._passed:
            if (data := _cache.get(key)) is not None:
                return data.decode()
            start, links = _links(self._tx, key, _cache)
            self._passed = _inflated(start or b"", links)
        return _checked(key, self._passed.get(key)).decode()


def size(tx: Tx, version: str) -> int:
    """A text's bytes, without inflating it."""
    statement = f"SELECT substr(data, 1, {_FRAME_HEADER_BYTES}) FROM contents WHERE project_id = ? AND version = ?"
    row = tx.sql.one(statement, (tx.project, bytes.fromhex(version)))
    try:
        return zstandard.frame_content_size(row[0] if row else b"")
    except _BAD_FRAME:
        raise _damaged(version) from None


def stored_form(content: str, name: str, kind: Kind) -> str:
    what = f"The node {name!r}" if kind == "node" else f"The page {name!r}"
    text = normalise(content, what, PAGE_BYTES)
    if kind == "node":
        from innernet_tui.text.nodes import canonical_node

        return normalise(canonical_node(text, what), what, PAGE_BYTES)
    return text


def add(tx: Tx, text: str, like: str | None = None) -> str:
    """Store a text, which is probably `like` another version, and return its own."""
    data = text.encode()
    version = digest(data)
    if _locate(tx, version) is not None:
        return version
    base_id, depth, base = None, 0, b""
    if like and (found := _locate(tx, like)) and found[1] < min(_LONGEST_CHAIN, _CHAIN_BYTES // (len(data) + 1)):
        base_id, depth, base = found[0], found[1] + 1, _read(tx, bytes.fromhex(like), _cache)
    tx.sql.run(
        "INSERT INTO contents (project_id, version, base_id, depth, data) VALUES (?, ?, ?, ?, ?)",
        (tx.project, bytes.fromhex(version), base_id, depth, _compress(data, base)),
    )
    _cache.put(bytes.fromhex(version), data)
    tx.new_versions.add(version)
    return version


def check_all(tx: Tx) -> Iterator[tuple[str, bool]]:
    """Every stored version, and whether the bytes on disk still hash to it."""
    from_disk = _Cache()
    # Oldest first, so that each text's base has just been read.
    for _, version in sorted(tx.sql.all("SELECT id, version FROM contents WHERE project_id = ?", (tx.project,))):
        try:
            _read(tx, version, from_disk)
        except StoreError:
            yield version.hex(), False
        else:
            yield version.hex(), True


def _locate(tx: Tx, version: str) -> tuple[int, int] | None:
    statement = "SELECT id, depth FROM contents WHERE project_id = ? AND version = ?"
    return tx.sql.one(statement, (tx.project, bytes.fromhex(version)))


def _read(tx: Tx, version: bytes, cache: _Cache) -> bytes:
    if (data := cache.get(version)) is not None:
        return data
    start, links = _links(tx, version, cache)
    with suppress(*_BAD_FRAME):
        if start is None:  # five times as quick, but it can only begin at a chain's first text
            data = zstandard.ZstdDecompressor().decompress_content_dict_chain([packed for _, packed in links])
        else:
            data = _inflated(start, links).get(version)
    cache.put(version, data := _checked(version, data))
    return data


def _links(tx: Tx, version: bytes, cache: _Cache) -> tuple[bytes | None, list[Row]]:
    """The nearest of a version's bases that is in the cache, and the compressed texts from there on."""
    # The data stays out of the recursion and of SQL's sorting, each of which would copy it.
    rows = tx.sql.all(
        f"""WITH RECURSIVE links (id, base_id, depth) AS (
            SELECT id, base_id, depth FROM contents WHERE project_id = ? AND version = ?
            UNION ALL
            SELECT c.id, c.base_id, c.depth FROM links JOIN contents c ON c.id = links.base_id AND c.depth < links.depth
        ) SELECT c.depth, c.version, c.data FROM links {tx.sql.seek("contents", "c", "c.id = links.id")}""",
        (tx.project, version),
    )
    links = [row[1:] for row in sorted(rows, reverse=True)]
    for place, link in enumerate(links[1:], 1):
        if (known := cache.get(link[0])) is not None:
            return known, links[:place][::-1]
    return None, links[::-1]


def _inflated(data: bytes, links: list[Row]) -> dict[bytes, bytes]:
    """Each link's text, as far as they can be read. `data` is the first one's base."""
    texts = {}
    with suppress(*_BAD_FRAME):
        for version, packed in links:
            texts[version] = data = zstandard.ZstdDecompressor(_dictionary(data)).decompress(packed)
    return texts


def _checked(version: bytes, data: bytes | None) -> bytes:
    if data is None or digest(data) != version.hex():
        raise _damaged(version.hex())
    return data


def _damaged(version: str) -> StoreError:
    return StoreError(f"The text {version[:12]} is damaged. Run `innernet-tui verify`, and restore a backup.")


def _compress(data: bytes, base: bytes) -> bytes:
    # The window and the hash table must cover the whole base, or a large page's edit is stored as a full copy.
    span = max((len(data) + len(base)).bit_length(), 10)
    parameters = zstandard.ZstdCompressionParameters.from_level(
        3, source_size=len(data), dict_size=len(base), window_log=span, hash_log=min(span, 22), write_dict_id=False
    )
    return zstandard.ZstdCompressor(compression_params=parameters, dict_data=_dictionary(base)).compress(data)


def _dictionary(base: bytes) -> zstandard.ZstdCompressionDict | None:
    return zstandard.ZstdCompressionDict(base, dict_type=zstandard.DICT_TYPE_RAWCONTENT) if base else None
