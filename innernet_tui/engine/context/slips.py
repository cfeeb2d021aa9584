"""Finding the word that was meant, where a typed word is nowhere in the memory."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase
from typing import get_args

from innernet_tui.engine.store import passages
from innernet_tui.engine.store.database import IndexPart
from innernet_tui.engine.store.projects import Tx
from innernet_tui.text.same_word import plain_form
from innernet_tui.text.terms import WORD, Word, is_unspaced, terms_of

_SHORTEST, _LONGEST = 4, 24
_SHORTEST_WITH_A_WRONG_LETTER = 6  # or "seat" would find "seal"
_MOST_WORDS = 4
_HOLDERS_COUNTED = 50


def corrected(tx: Tx, typed: str, words: Sequence[Word], *, swaps_only: bool = False) -> list[Word]:
    """The words that were read from `typed`, with each slip put right: `refnuds` becomes `refunds`."""
    spellings = {
        terms_of(spelling)[0]: spelling
        for spelling in WORD.findall(plain_form(typed[:2000]))
        if spelling.isalpha() and _SHORTEST <= len(spelling) <= _LONGEST and not is_unspaced(spelling)
    }
    unknown = [word for word in words if word.exact in spellings]
    for part in get_args(IndexPart):
        unknown = [word for word in unknown if not passages.find(tx, part, [word], 1)]
    meant = {word: _meant(tx, spellings[word.exact], swaps_only) for word in unknown[:_MOST_WORDS]}
    return list(dict.fromkeys(meant.get(word) or word for word in words))


def _meant(tx: Tx, spelling: str, swaps_only: bool) -> Word | None:
    """Two letters swapped is the likeliest slip. Among slips of one kind, the commonest word wins."""
    index, ids = tx.sql.text_index, passages.id_range(tx)
    for near in (_swapped(spelling), () if swaps_only else _one_letter_off(spelling)):
        stems = sorted({terms_of(other)[0] for other in near})
        parts: tuple[IndexPart, ...] = ("present", "commits", "handoffs", "threads") if stems else ()
        for part in parts:
            if held := sorted(index.terms_held(part, stems, ids)):
                return max(map(Word, held), key=lambda word: len(index.find(part, [word], ids, _HOLDERS_COUNTED)))
    return None


def _swapped(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))


def _one_letter_off(word: str) -> Iterator[str]:
    letters = ascii_lowercase if word.isascii() else {*word, *map(chr, _neighbours(ord(max(word))))}
    for at in range(1, len(word) + 1):  # the first letter is seldom wrong
        yield from (word[:at] + letter + word[at:] for letter in letters)
        if len(word) >= _SHORTEST_WITH_A_WRONG_LETTER:
            yield word[:at] + word[at + 1 :]
            yield from (word[:at] + letter + word[at + 1 :] for letter in letters)


def _neighbours(code: int) -> Iterator[int]:
    """An alphabet's letters stand together in Unicode."""
    return (near for near in range(code - 32, code + 32) if chr(near).isalpha())
