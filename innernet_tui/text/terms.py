"""Words as the search index holds them. The same rules read texts and queries, on every database.

A word gives its stem and its spelling, in their plain form (see `same_word`). A `camelCase` name gives its parts as
well. A script that is written without spaces gives each pair of characters: `按用量` is `按用`, `用量` and `量`.
"""

import re
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from threading import get_ident
from typing import NamedTuple

import Stemmer

from innernet_tui.text.same_word import plain_form

_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u1049\u1780-\u17d3\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003134f"
)
_VOWEL_SIGNS = "\u0900-\u0963\u0981-\u0dff\u0f71-\u0fbc"  # part of a word, though Python does not take them for letters
WORD = re.compile(rf"[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]+|[{_VOWEL_SIGNS}]+)+(?:(?:\+\+|#)(?!\w))?")
is_unspaced = re.compile(f"[{_UNSPACED}]").match
_CAMEL_CASE = re.compile(r"[A-Za-z0-9]*?(?:[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2})[A-Za-z0-9]*")
_CAMEL_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+[0-9]*(?![a-z])|[A-Z]?[a-z]+[0-9]*")
_PATH = re.compile(r"[\w.@+-]*(?:[/\\][\w.@+-]+)+|[\w.-]*\w\.[A-Za-z]\w{0,9}\b|\.\w{3,}|\b[A-Z][a-z]+file\b")
_ASCII_GAPS = bytes(code if code > 127 or chr(code).isalnum() or chr(code) in "+#" else 32 for code in range(256))

_SCRIPTS = (("\u0400", "\u04ff", "russian"), ("\u0600", "\u06ff", "arabic"), ("\u0900", "\u097f", "hindi"))
_LONGEST_TERM = 64
_MOST_WORDS = 32
_LONGEST_QUERY = 2000
_MOST_REMEMBERED = 200_000


class Word(NamedTuple):
    """One word of a query. A text has it if it has the term `exact`, or one that starts with `prefix`."""

    exact: str
    prefix: str = ""


class _TermsOfChunks(dict[bytes, bytes]):
    """The terms of each stretch between spaces or punctuation, each followed by a space.

    Indexing spends its time here. Nearly every stretch was seen before, and then no Python code runs for it.
    """

    def __missing__(self, chunk: bytes) -> bytes:
        text = chunk.decode(errors="replace")
        words = [text.lower()] if chunk.isalnum() else WORD.findall(plain_form(text))
        if not (text.islower() or text[1:].islower() or text.isupper()):
            words += [part.lower() for part in camel_parts(text)]
        terms = "".join([f"{term} " for word in words for term in terms_of(word)]).encode()
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        if len(chunk) <= _LONGEST_TERM:
            self[chunk] = terms
        return terms


_TERMS_OF_CHUNKS = _TermsOfChunks()


def spaced_terms(text: str) -> bytes:
    """The text's terms, with a space before and after each."""
    chunks = text.encode(errors="replace").translate(_ASCII_GAPS).split()
    return b" " + b"".join(map(_TERMS_OF_CHUNKS.__getitem__, chunks))


def index_terms(text: str) -> str:
    """The text's terms, with spaces between."""
    return spaced_terms(text).decode().strip()


def query_words(query: str, most: int = _MOST_WORDS) -> list[Word]:
    """Nothing in a query is syntax. Its last word may be unfinished, so it also matches as a prefix."""
    plain = plain_form(query[:_LONGEST_QUERY])
    found = WORD.findall(plain)[:most]
    words: list[Word] = []
    for position, word in enumerate(found, 1):
        terms = terms_of(word)
        if is_unspaced(word):
            words += [Word(pair) for pair in terms[:-1][:most]] or [Word(word, word)]
        else:
            is_unfinished = position == len(found) and plain.endswith(word) and len(word) > 1
            words.append(Word(terms[0], terms[-1] if is_unfinished else ""))
    return list(dict.fromkeys(words))


def camel_parts(text: str) -> list[str]:
    """`getUserProfile` gives get, User and Profile. A word that has no such parts gives none."""
    names = (name for name in re.findall("[A-Za-z0-9]+", text) if len(name) <= _LONGEST_TERM)
    parts = (_CAMEL_PART.findall(name) for name in names if _CAMEL_CASE.fullmatch(name))
    return [part for each in parts if len(each) > 1 for part in each]


@lru_cache(maxsize=1 << 15)
def terms_of(word: str) -> tuple[str, ...]:
    """Of a word in its plain form. The stem comes first, and then the spelling if that differs."""
    if is_unspaced(word):
        return tuple(word[start : start + 2] for start in range(len(word)))
    spelling = word[:_LONGEST_TERM]
    stem: str = _stemmer(_language_of(spelling), get_ident()).stemWord(spelling)
    return (spelling,) if stem in (spelling, "") else (stem, spelling)


@lru_cache(maxsize=64)
def _stemmer(language: str, _thread: int) -> Stemmer.Stemmer:
    """A stemmer must not be shared between threads."""
    return Stemmer.Stemmer(language, 0)


def _language_of(word: str) -> str:
    """The script is all there is to go by, so every word in Latin letters is taken for English."""
    if word.isascii():
        return "english"
    return next((language for first, last, language in _SCRIPTS if first <= word[0] <= last), "english")


def path_terms(paths: Iterable[str]) -> Iterator[str]:
    """A term for each way to name these files: `a/b/c.py` is also `b/c.py` and `c.py`, and lies in `a/b`."""
    for path in paths:
        parts = path.split("/")[-12:]
        yield from (_path_term("/".join(parts[start:])) for start in range(len(parts)))
        yield from (_path_term("/".join(parts[:end])) for end in range(2, len(parts)))


def path_words(query: str) -> list[Word]:
    """A word for each file or folder that the query may name."""
    named = (path.replace("\\", "/").removeprefix("./").rstrip(".") for path in _PATH.findall(query[:_LONGEST_QUERY]))
    return [path_word(path) for path in dict.fromkeys(named)][:8]


def path_word(path: str) -> Word:
    return Word(_path_term(path))


def whole_path_word(path: str) -> Word:
    """For this path from the root, and no other that ends like it."""
    return path_word(f"/{path}")


def _path_term(path: str) -> str:
    """No word has an underscore, so this is never taken for one."""
    return f"path_{zlib.crc32(plain_form(path).encode(errors='replace')):x}"
