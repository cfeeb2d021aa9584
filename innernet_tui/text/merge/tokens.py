"""Prose as tokens, and what each token says.

A token is never split by the merge. So a number, name, path, address, code span, wiki link or link's target is one
token, while the punctuation and emphasis around it are tokens of their own:

    See **[the plans](a/b.md)**, v1.2.    gives    See  **  [  the  plans  ](a/b.md)  **  ,  v1.2  .

Those that say nothing are a sentence's *form*. Two texts that differ only in form say the same.
"""

import html
import re
from collections import Counter
from functools import lru_cache
from itertools import accumulate

from innernet_tui.text.diff import UNSPACED
from innernet_tui.text.markdown.line_shapes import ANGLED, CODE_SPAN, LINK_TAIL, WIKI_LINK
from innernet_tui.text.sentences import QUESTION_MARKS, STOPS

WORD = re.compile(rf"[^\W{UNSPACED}]+|\w")
# Link brackets with their targets, code marks and bold.
MARKUP = re.compile(rf"{LINK_TAIL}|[][`]|\*\*")

PAUSES = ",;:，、：；،؛"
_QUOTES = "\"'“”‘’«»„「」『』"
_FORM = "".join(sorted(set(STOPS) - set(QUESTION_MARKS))) + PAUSES + _QUOTES + "()（）[]*_`|—–…\\"
_PLAIN = rf"(?:&\#?\w{{2,8}};|\\[^\s|]|[^\s{re.escape(_FORM + QUESTION_MARKS)}<~{UNSPACED}])++"
_TOKEN = re.compile(
    rf"""(
        [A-Za-z]++(?=[ \n])                                       # most words, quickly
      | {CODE_SPAN} | {WIKI_LINK} | {LINK_TAIL} | {ANGLED} | \[[ xX]\](?=\s)
      | \{{\{{[^{{}}\n]{{0,300}}+\}}\}} | \{{%[^{{}}\n]{{0,300}}+\}}   # a template's tag
      | (?:(?<![^\s(\["'“‘*])(?:\.\.?|~|\*\.|_++(?=[^\W_]\w*+\.\w))(?=[\w/]))?   # the start of .env, ../a or *.md
        {_PLAIN} (?: (?:[.:?!'’_*\\~–]++|(?<=\d),(?=\d)) {_PLAIN} )*+
      | [〇一二三四五六七八九十百千万億亿]++
      | \*++ | _++ | `++ | ~++ | \.++ | \S
    )(\s*+)""",
    re.VERBOSE,
)
_FORM_TOKEN = re.compile(rf"[{re.escape(_FORM)}-]*|{LINK_TAIL}|</?(?:b|i|em|strong|code|kbd|br) ?/?>")
_SCHEME = re.compile(r"^<?https?://|(?<=\w)/?>?$")
_NOT_THE_ADDRESS = re.compile(r"(?<=^\]\()\./(?=\w)|(?<=\bhttp)s(?=://)|(?:^|(?<=^\]\())<|>(?=\)?$)|(?<=\w)/(?=#|\)?$)")
_SIGNS_TO_SPACES = "".join(sign if WORD.match(sign) else " " for sign in map(chr, range(128)))
_PAIRS = ("[", "]"), ("(", ")"), ("“", "”"), ("«", "»")

_NEGATING_WORDS = {
    "English": r"do(?:es)? not|\w{1,6}n['’]t|cannot|not|no|never|without",
    "German and Dutch": r"nicht|kein(?:e[mnrs]?)?|nie(?:mals)?|ohne|niet|geen|nooit|zonder",
    "French": r"ne|n(?=['’])|pas|jamais|sans|aucune?",
    "Spanish, Portuguese and Italian": r"nunca|jamás|sin|não|sem|non|senza",
    "Nordic": r"inte|ikke|aldrig?|ei",
    "Slavic": r"не|нет|ні|никогда|нельзя|без|nigdy|bez",
    "others": r"değil|yok|δεν|μην|không|tidak|bukan|jangan|لا|ليس|لن|لم|לא|אין|안|못",
}
# These stand inside a word, or in a script whose words have no edge that a pattern can see.
_NEGATING_SIGNS = "[不没沒未勿]|ない|ません|않|없|नहीं|ไม่"
NEGATION = rf"\b(?:{'|'.join(_NEGATING_WORDS.values())})\b|{_NEGATING_SIGNS}"


def words_in(text: str) -> list[str]:
    """Runs of letters and digits. Scripts without spaces go by character."""
    return text.translate(_SIGNS_TO_SPACES).split() if text.isascii() else WORD.findall(text)


def tokens(text: str) -> list[tuple[str, str]]:
    """Each token and the space after it."""
    return _TOKEN.findall(text)


@lru_cache(maxsize=20_000)
def said(token: str) -> str:
    """What a token says, however it is quoted or escaped. It is empty for form."""
    if token.isalnum():
        return token
    bare = html.unescape(token).strip().strip(_QUOTES) if ";" in token else token
    if _FORM_TOKEN.fullmatch(bare):
        return ""
    if bare.startswith("[[") and bare.endswith("]]"):
        return bare[2:-2]
    if bare.startswith(("http", "<http")):
        return _SCHEME.sub("", bare)
    return bare.strip("`") if bare[0] == "`" else re.sub(r"\\(?=\W|_)", "", bare).replace("’", "'").replace("–", "-")


def said_in(text: str) -> list[str]:
    return [word for token, _ in tokens(text) if (word := said(token))]


def is_link_tail(token: str) -> bool:
    return token.startswith(("](", "]["))


def address(token: str) -> str:
    """Where a link's tail or a bare address leads, however it is written: `](./a.md)` is `](a.md)`."""
    return _NOT_THE_ADDRESS.sub("", token).replace("%20", " ")


def unpaired(text: str) -> tuple[int, ...]:
    """How far brackets, quotes, emphasis and code marks are from pairing up, and how deep links nest."""
    found = ["]" if is_link_tail(token) else token for token, _ in tokens(text)]
    count = Counter(found)
    stars, bars = (sum(len(token) * n for token, n in count.items() if not token.strip(mark)) for mark in "*_")
    depth = max(accumulate((token == "[") - (token == "]") for token in found), default=0)
    brackets = (count[opening] - count[closing] for opening, closing in _PAIRS)
    return count["`"] % 2, count["**"] % 2, count['"'] % 2, count["~~"] % 2, stars % 2, bars % 2, depth > 1, *brackets
