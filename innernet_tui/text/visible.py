"""Keep users' control characters away from the terminal, and mark the characters that it would not show.

Each becomes one symbol that is one cell wide, so offsets into the text stay true.
"""

import re

_CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff"
_IN_TEXT = re.compile(f"[{_CONTROLS}]")
_IN_LINE = re.compile(f"[\t\n{_CONTROLS}]")

# Unicode's default ignorable code points, and its marks for annotations. A model reads them, and a person sees nothing.
_HIDDEN = (
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0"
    "\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_PICTURE = "[\xa9\xae\u203c\u2049\u2122\u2139\u2190-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
_IDEOGRAPH = "[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
# From Hebrew and Arabic through the scripts of India to Myanmar, then Khmer and Mongolian.
_SHAPED = "[\u0591-\u061b\u061d-\u109f\u1780-\u17b3\u17b6-\u180a\u1810-\u18af\ufb1d-\ufdff\ufe70-\ufefc]"
_FLAGS = "|".join("".join(chr(0xE0000 + ord(letter)) for letter in land) for land in ("gbeng", "gbsct", "gbwls"))
# A whole run of them is left alone if it is one of these. None has room to spell anything.
_NEEDED = "|".join(
    [
        f"(?<={_PICTURE})(?:\ufe0f?\u200d(?={_PICTURE})|[\ufe0e\ufe0f])",  # an emoji's style, and joined emoji
        "(?<=[0-9#*])\ufe0f(?=\u20e3)",  # a keycap
        f"(?<=\U0001f3f4)(?:{_FLAGS})\U000e007f",  # the flags of England, Scotland and Wales
        f"(?<={_IDEOGRAPH})[\ufe00-\ufe02\U000e0100-\U000e011f]",  # an ideograph's variant
        f"(?<={_SHAPED})[\u061c\u180b-\u180f\u200b-\u200f\ufe00]",  # joining, word breaks and direction
        f"[\u061c\u200c-\u200f](?={_SHAPED})",
    ]
)


def visible(text: str) -> str:
    """Show control characters and those that do not show as symbols. Tabs and line feeds stay."""
    return _mark_hidden(_IN_TEXT.sub(_symbol, text))


def visible_line(text: str) -> str:
    """The same for text that must stay on one line, such as a name: tabs and line feeds are shown too."""
    return _mark_hidden(_IN_LINE.sub(_symbol, text))


def _mark_hidden(text: str) -> str:
    """Its patterns are compiled only when a text needs them."""
    if text.isascii() or not re.search(_HIDDEN, text):
        return text
    return re.sub(f"(?:{_NEEDED})(?!{_HIDDEN})|({_HIDDEN}+)", lambda run: "�" * len(run[1]) if run[1] else run[0], text)


def _symbol(match: re.Match[str]) -> str:
    code = ord(match[0])
    if code < 0x20:
        return chr(0x2400 + code)
    if code == 0x7F:
        return "␡"
    if code in (0x2028, 0x2029):
        return "↵"
    return "⇄" if 0x202A <= code <= 0x2069 else "�"
