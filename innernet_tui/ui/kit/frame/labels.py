"""Times and messages as the screen words them."""

from datetime import UTC, datetime

_UNITS = (("y", "year", 365 * 86400), ("mo", "month", 30 * 86400), ("d", "day", 86400), ("h", "hour", 3600))
_MINUTE = ("m", "minute", 60)


def _age(time: str) -> tuple[int, str, str]:
    seconds = (datetime.now(UTC) - datetime.fromisoformat(time)).total_seconds()
    letter, word, size = next((unit for unit in _UNITS if seconds >= unit[2]), _MINUTE)
    return max(int(seconds // size), 0), letter, word


def age(time: str) -> str:
    """`3d`, three cells wide for a list's column."""
    number, letter, _ = _age(time)
    return f"{number}{letter}".rjust(3) if number else "now"


def ago(time: str) -> str:
    """`3 days ago`."""
    number, _, word = _age(time)
    return f"{number} {word}{'s' * (number > 1)} ago" if number else "just now"


def local_time(time: str) -> str:
    return datetime.fromisoformat(time).astimezone().strftime("%Y-%m-%d %H:%M")


def first_line(text: str) -> str:
    """The first line that has words, without a heading's marks."""
    return next((words for line in text[:1000].split("\n") if (words := line.strip().lstrip("#").strip())), "")
