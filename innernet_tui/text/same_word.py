"""When two spellings are the same word. Search, the filters and finding in a page all go by this.

These do not matter: letter case, Unicode form and width, invisible characters, accents and vowel points, the script
of a digit, and a script's interchangeable letters. So `Réunion` is `reunion`, and `ＡＰＩ` is `api`.
A mark that makes another letter does matter, as in Thai, Hindi or the voiced kana.
"""

import re
import unicodedata
from functools import cache
from itertools import chain

_INVISIBLE = "\xad\u034f\u061c\u180b-\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufe00-\ufe0f\ufeff"
_ACCENTS = "\u0300-\u036f\u0483-\u0487\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20f0\ufe20-\ufe2f"
_HEBREW_POINTS = "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
_ARABIC_VOWELS = "\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e4\u06e7\u06e8\u06ea-\u06ed"
_NUKTAS = "\u093c\u09bc\u0a3c\u0abc\u0b3c"
_IGNORED = f"[{_INVISIBLE}{_ACCENTS}{_HEBREW_POINTS}{_ARABIC_VOWELS}{_NUKTAS}\U000e0100-\U000e01ef]"
_VARIANTS = {
    "ø": "o",
    "ł": "l",
    "đ": "d",
    "ð": "d",
    "ħ": "h",
    "ı": "i",
    "æ": "ae",
    "œ": "oe",
    "’": "'",
    "‘": "'",
    **dict(zip("ךםןףץ", "כמנפצ", strict=True)),  # Hebrew's final forms
    **dict(zip("ٱىیکةەہ", "اييكههه", strict=True)),  # Arabic, and the same letters on a Persian or an Urdu keyboard
    "\u0901": "\u0902",  # Hindi's two marks for a nasal vowel
    **{chr(code): chr(code - 0x60) for code in range(0x30A1, 0x30F7)},  # katakana as hiragana
}
# Where the characters are that stand for another.
_BLOCKS = ((0x41, 0xF00), (0x1E00, 0x2200), (0x3000, 0x3190), (0xFB00, 0xFC00), (0xFE70, 0xFFEF))
_LONGEST_PATTERN = 200


class _PlainForms(dict[int, str]):
    """A table for `str.translate` that learns each character when it first meets it."""

    def __missing__(self, code: int) -> str:
        parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        kept = re.sub(_IGNORED, "", parts)
        self[code] = "".join(str(int(part)) if part.isdecimal() else _VARIANTS.get(part, part) for part in kept)
        return self[code]


_PLAIN_FORMS = _PlainForms()


def plain_form(text: str) -> str:
    """Equal for two spellings of the same words. A filter is `plain_form(typed) in plain_form(text)`."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", text.translate(_PLAIN_FORMS))


def plain_form_with_offsets(text: str) -> tuple[str, list[int]]:
    """With where in the text each of its characters came from, and then the text's length."""
    clusters: list[tuple[int, str]] = []
    for at, character in enumerate(text):
        form = _PLAIN_FORMS[ord(character)]
        joins = form and clusters and (unicodedata.category(form[0])[0] == "M" or "\u1161" <= form[0] <= "\u11ff")
        if joins:
            clusters[-1] = clusters[-1][0], clusters[-1][1] + form
        elif form:
            clusters.append((at, form))
    forms = [(at, unicodedata.normalize("NFC", form)) for at, form in clusters]
    return "".join(form for _, form in forms), [*(at for at, form in forms for _ in form), len(text)]


def any_spelling(typed: str, *, keep_case: bool = False) -> str:
    """A regular expression, for Python or PostgreSQL, that finds what was typed in text that is not made plain."""
    parts = []
    for character in unicodedata.normalize("NFKC", typed[:_LONGEST_PATTERN]):
        is_upper = character.isupper() if keep_case else None
        parts += [(letter, is_upper) for letter in plain_form(character)]
    pattern = ""
    for (before, _), (letter, is_upper), (after, _) in zip(
        [("", None), *parts], parts, [*parts[1:], ("", None)], strict=False
    ):
        # ß stands for two letters. It is matched as the first s, and looked back at as the second.
        starts_pair, ends_pair = (
            _spellings().get(pair, "") * (len(pair) == 2) for pair in (letter + after, before + letter)
        )
        ways = [_one_of(letter, is_upper, starts_pair)]
        if ends_pair:
            ways.append(f"(?<=[{ends_pair}])")
        if len(pieces := unicodedata.normalize("NFD", letter)) > 1:
            ways.append("".join(_one_of(piece, None) for piece in pieces))
        pattern += f"(?:{'|'.join(ways)}){_IGNORED}*"
    return pattern + re.escape(typed[_LONGEST_PATTERN:]) or re.escape(typed)


def _one_of(letter: str, is_upper: bool | None, also: str = "") -> str:
    spellings = {letter, *_spellings().get(letter, ""), *also}
    spellings |= {one.upper() for one in spellings if plain_form(one.upper()) == letter and len(one.upper()) == 1}
    wanted = sorted(one for one in spellings if is_upper in (None, one.isupper())) or [letter]
    return f"[{re.escape(''.join(wanted))}]"


@cache
def _spellings() -> dict[str, str]:
    """For a plain form, the other characters that have it."""
    found: dict[str, str] = {}
    for character in map(chr, chain.from_iterable(range(*block) for block in _BLOCKS)):
        form = plain_form(character)
        if form != character:
            found[form] = found.get(form, "") + character
    return found
