"""Quick checks on a text's lines. They are kept out of `diff`, whose import would slow every save."""

_BLOCK = 512  # characters


def ended(text: str) -> str:
    """With a line feed after its last line, if it has any lines."""
    return text if text[-1:] in "\n" else text + "\n"


def may_have_fence(text: str) -> bool:
    return "```" in text or "~~~" in text


def new_lines(text: str, old: str) -> set[str]:
    """Every line of `text` that `old` lacks. One that `old` has only far from the edit may be among them.

    Splitting a long page into lines is slow, so the start and the end that both share are passed over in blocks.
    """
    room, head, tail = min(len(text), len(old)) - _BLOCK, 0, 0
    while head <= room and text.startswith(old[head : head + _BLOCK], head):
        head += _BLOCK
    while head + tail <= room and text.endswith(old[-tail - _BLOCK : len(old) - tail], 0, len(text) - tail):
        tail += _BLOCK
    start, end = text.rfind("\n", 0, head) + 1, text.find("\n", len(text) - tail)
    after = len(text) - end if end >= 0 else 0
    return set(text[start : len(text) - after].split("\n")).difference(old[start : len(old) - after].split("\n"))
