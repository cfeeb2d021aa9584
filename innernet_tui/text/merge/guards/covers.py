"""What a pronoun, a tick, a signature or a link's target speaks of, and whether the merged page still has that."""

import re
from collections import Counter
from functools import lru_cache

from innernet_tui.text.markdown.headings import Section
from innernet_tui.text.markdown.line_shapes import links_with_words
from innernet_tui.text.merge.guards.meaning import means_the_same, wording
from innernet_tui.text.merge.guards.outline import Block, Outline, Place
from innernet_tui.text.merge.spelling import same_words
from innernet_tui.text.merge.subjects import PERSON, points_back
from innernet_tui.text.merge.tokens import said_in, words_in
from innernet_tui.text.stamps import introduces_a_stamp

# The start and end of some text in its writer's page.
Stretch = tuple[int, int]

_TICK = re.compile(r"\[[xX]\]|[✅✔✓☑]|\bDONE\b|~~(?!~)(?<!~~~)")
_BOX = re.compile(r"\[[ xX]\]")
_SIGNATURE = (
    r"(?:(?:\w++ ){1,2}(?:approved|signed)\b|approv|sign(?:ed|ature|.?off)|accepted|agreed|authori[sz]ed"
    r"|confirmed|(?:review|verifi|check)ed.by|reviewer"
    r"|(?:done|paid|completed?|verified|reviewed|checked|ok|lgtm)(?: ?\d| by\b|[^\w\n]*+$|[.!]| *\|))"
)
_SIGNED = re.compile(rf"\W*+(?:stat(?:us|e)\W++)?{_SIGNATURE}", re.IGNORECASE)
# A quick test for text that may have a tick or a signature.
SIGN_OFF = re.compile(rf"{_TICK.pattern}|(?:^|[.:|] )[^\w\n]*+{_SIGNATURE}", re.IGNORECASE | re.MULTILINE)
_LONGEST_SIGNATURE = 10  # words
_AMOUNT = re.compile(r"\D?\d[\d.,]*\D{0,3}")


def lost_subject(own: Place, got: Place) -> Stretch | None:
    """The sentences that a pronoun points back to, if they changed. "She" may point past several, to a name."""
    if own.block.kind not in ("paragraph", "item") or not points_back(own.sentence.text):
        return None
    is_person = PERSON.search(own.sentence.text)
    if not is_person and own.block.kind == "item" and own.opens_block:
        return None  # the items of a list seldom speak of each other
    was, now = (place.sentences_before()[0 if is_person else -1 :] for place in (own, got))
    meant, said = (wording(" ".join(sentence.text for sentence in side)) for side in (was, now))
    if is_person:
        is_same = {*filter(str.istitle, meant)} == {*filter(str.istitle, said)} and means_the_same(meant[:2], said[:2])
    else:
        is_same = means_the_same(meant, said)
    return (was[0].start, own.sentence.start) if was and not is_same else None


def lost_cover(own: Place, got: Place, base: str) -> Stretch | None:
    """What a new tick or signature covers, if that changed. `base` is the text that the edit was made to."""
    block, text = own.block, own.sentence.text
    if block.kind == "row":
        return (block.start, block.end) if _lost_cell(block, got.block, base) else None
    is_signature = _SIGNED.match(text) and len(text.split()) <= _LONGEST_SIGNATURE and text not in base
    if is_signature and own.opens_block:  # on a line of its own, it covers the amounts of its section
        is_lost = _lost_an_amount(own.page, block.section, got.page, got.block.section)
        return (block.section.start, block.section.end) if is_lost else None
    first_words = set(words_in(_TICK.sub("", text))[:2])
    was_ticked = any(_TICK.search(line) and first_words <= set(words_in(line)) for line in base.split("\n"))
    if not block.is_prose or not (is_signature or (_TICK.search(text) and not was_ticked)):
        return None
    meant, said = (wording(_BOX.sub("", page.text[at.start : page.end_below(at)])) for page, at, _ in (own, got))
    return None if same_words(meant, said) else (block.start, own.page.end_below(block))


@lru_cache(maxsize=1)  # a section may have thousands of signatures
def _lost_an_amount(written: Outline, was: Section, merged: Outline, now: Section) -> bool:
    return bool(_amounts(written.text[was.start : was.end]) - _amounts(merged.text[now.start : now.end]))


def _amounts(text: str) -> Counter[str]:
    words = (word for line in text.split("\n") if not introduces_a_stamp(line) for word in said_in(line))
    return Counter(filter(_AMOUNT.fullmatch, words))


def _lost_cell(row: Block, merged: Block, base: str) -> bool:
    """A cell that is filled in leans on the row's first cell. A tick or a signature leans on all that are filled."""
    head = next((parent.text for parent in row.parents if parent.kind == "row"), "|" * row.text.count("|"))
    titles, old, own, got = (text.strip().split("|")[1:] for text in (head, base, row.text, merged.text))
    if not len(titles) == len(old) == len(own) == len(got):
        return False
    edited = [n for n, cell in enumerate(own) if cell.strip() and wording(cell) != wording(old[n])]
    changed = [n for n, cell in enumerate(own) if cell.strip() and not same_words(wording(cell), wording(got[n]))]
    if any(_signs(titles[n], own[n]) for n in edited):
        return not all(_signs(titles[n], got[n]) and not _signs("", own[n]) for n in changed)
    return 0 in changed and any(not old[n].strip() for n in edited)


def _signs(title: str, cell: str) -> bool:
    return bool(_TICK.search(cell) or _SIGNED.match(cell) or _SIGNED.match(title))


def misleads(base: str, own: str, result: str) -> bool:
    """Whether a side gave a link its target, and the other side made the link name something else.

    "[the guide](b.md)" may become "[our book](b.md)". But a word that the new target has must stay, as "ana" in
    "people.md#ana". So must a name or a number, unless the file only moved. A new link was made for its very words.
    """
    old, links, merged = map(links_with_words, (base, own, result))
    old_tails = [tail for _, tail in old]
    for words, tail in links:
        labels = [said_in(label) for label, other in merged if other == tail]
        if tail in old_tails or not labels:
            continue
        lost = _shown_words(own) - _shown_words(result)
        if lost & set(words_in(tail.casefold())) - set(words_in("".join(old_tails).casefold())):
            return True
        names = {word.casefold() for word in words_in(words) if not word.islower() or f"@{word}" in words}
        only_moved = _file_name(tail) in map(_file_name, old_tails)
        lost_a_name = names & lost and not only_moved
        if (len(links) > len(old) or lost_a_name) and not any(same_words(said_in(words), label) for label in labels):
            return True
    return False


def _file_name(tail: str) -> str:
    return re.split("[/(]", tail)[-1]


def _shown_words(text: str) -> set[str]:
    return set(words_in(" ".join(said_in(text)).casefold()))
