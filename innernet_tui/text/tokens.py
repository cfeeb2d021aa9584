"""What text costs an agent. Models differ, so the measure is a plain one: four bytes of compact JSON a token."""

from json import JSONEncoder
from json.encoder import encode_basestring

BYTES_PER_TOKEN = 4
GAP = "[…]"

compact_json = JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def size(text: str) -> int:
    """Its bytes as a JSON string."""
    return len(encode_basestring(text).encode())


def start_of(text: str, room: int) -> str:
    """As much of it as fits in `room` bytes of JSON."""
    kept, room = text[: max(room, 0)], max(room, size(""))
    while (taken := size(kept)) > room:
        kept = kept[: len(kept) * room // taken]
    return kept


def clip(text: str, room: int) -> str:
    """The text if it fits, or else its first words and a mark."""
    if len(text) <= room and size(text) <= room:
        return text
    kept = start_of(text, room - len(f" {GAP}".encode()))
    whole_words = max(kept.rfind(" "), kept.rfind("\n"))
    return f"{kept[:whole_words] if whole_words > len(kept) // 2 else kept} {GAP}"
