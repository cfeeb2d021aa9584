"""What a pronoun, a tick, a signature or a link's target speaks of, and whether the merged page still has that."""

import re
from collections import Counter
from functools import lru_cache

from rapidfuzz import fuzz, process

from innernet_tui.text.markdown.headings import Section
from innernet_tui.text.markdown.line_shapes import links_with_words
from innernet_tui.text.merge.guards.meaning import means_the_same, wording
from innernet_tui.text.merge.guards.outline import NOT_SHOWN, Block, Outline, Place
from innernet_tui.text.merge.spelling import same_words
from innernet_tui.text.merge.subjects import PERSON, points_back
from innernet_tui.text.merge.tokens import said_in, words_in
from innernet_tui.text.stamps import introduces_a_stamp

# The start and end of some text in its writer's page.
Stretch = tuple[int, int]

_TICK = re.compile(r"\[[xX]\]|[✅✔✓☑👍]|\bDONE\b|~~(?!~)(?<!~~~)")
_BOX = re.compile(r"\[[ xX]\]")
_SIGNATURE = (
    r"(?:(?:\w++ ){1,2}(?:approved|signed)\b|approv|sign(?:ed|ature|.?off)|accepted|agreed|authori[sz]ed"
    r"|confirmed|(?:review|verifi|check)ed.by|reviewer"
    r"|(?:done|paid|completed?|verified|reviewed|checked|ok|lgtm)(?: ?\d| by\b|[^\w\n]*+$|[.!]| *\|))"
)
_SIGNED = re.compile(rf"\W*+(?:stat(?:us|e)\W++)?{_SIGNATURE}", re.IGNORECASE)
# A quick test for text that may have a tick or a signature.
SIGN_OFF = re.compile(rf"{_TICK.pattern}|(?:^|[.:|] )[^\w\n]*+{_SIGNATURE}", re.IGNORECASE | re.MULTILINE)
_OPEN_CELL = re.compile(r"[\W_]*+(?:tb[acd]|to.?do|pending|open|waiting|no|not yet|none|n/a)?[\W_]*+", re.IGNORECASE)
_LONGEST_SIGNATURE = 10  # words
_ARTICLES = {"a", "an", "the", "this", "our", "your"}
_AMOUNT = re.compile(r"\D?\d[\d.,]*\D{0,3}")


def lost_subject(own: Place, got: Place) -> Stretch | None:
    """The sentences that a pronoun points back to, if they changed. "She" may point past several, to a name."""
    text = NOT_SHOWN.sub("", own.sentence.text)
    if own.block.kind not in ("paragraph", "item") or not points_back(text):
        return None
    is_person = PERSON.search(text)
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
    if is_signature and own.opens_block:
        return _lost_amounts(own.page, block.section, got.page, got.block.section)
    first_words = set(words_in(_TICK.sub("", text))[:2])
    was_ticked = any(_TICK.search(line) and first_words <= set(words_in(line)) for line in base.split("\n"))
    if not block.is_prose or not (is_signature or (_TICK.search(text) and not was_ticked)):
        return None
    meant, said = (wording(_BOX.sub("", page.text[at.start : page.end_below(at)])) for page, at, _ in (own, got))
    return None if same_words(meant, said) else (block.start, own.page.end_below(block))


@lru_cache(maxsize=1)  # a section may have thousands of signatures
def _lost_amounts(written: Outline, was: Section, merged: Outline, now: Section) -> Stretch | None:
    """A signature on a line of its own covers its section's amounts, or the page's if the section has none."""
    if signed := _amounts(written.text[was.start : was.end]):
        return (was.start, was.end) if signed - _amounts(merged.text[now.start : now.end]) else None
    return (0, len(written.text)) if _amounts(written.text) - _amounts(merged.text) else None


def _amounts(text: str) -> Counter[str]:
    lines = (line for line in text.split("\n") if not (introduces_a_stamp(line) or _SIGNED.match(line)))
    return Counter(word for line in lines for word in said_in(line) if _AMOUNT.fullmatch(word))


def _lost_cell(row: Block, merged: Block, base: str) -> bool:
    """An edited cell leans on its column's title. A tick or a signature leans on all cells that are filled.

    A cell that is filled in, or gains a name, may sign under any title. It leans on the first cell and on amounts.
    """
    heads = (next((up.text for up in block.parents if up.kind == "row"), "") for block in (row, merged))
    titles, new_titles = (_cells(head) if head else [""] * len(_cells(row.text)) for head in heads)
    if len(titles) != len(new_titles) or (row.text, titles) == (merged.text, new_titles):
        return False
    old_row = process.extract(row.text, base.split("\n"), scorer=fuzz.ratio, limit=1)[0][0]
    old, own, got = (_cells(text, len(titles)) for text in (old_row, row.text, merged.text))
    edited = [n for n, cell in enumerate(own) if cell and wording(cell) != wording(old[n])]
    changed = [n for n, cell in enumerate(own) if cell and not same_words(wording(cell), wording(got[n]))]
    if not all(means_the_same(wording(titles[n]), wording(new_titles[n])) for n in edited):
        return True
    if any(_signs(titles[n], own[n]) for n in edited):
        return not all(_signs(titles[n], got[n]) and not _signs("", own[n]) for n in changed)
    short = (n for n in edited if not old[n] or len(own[n].split()) <= _LONGEST_SIGNATURE)
    filled = [own[n] for n in short if _OPEN_CELL.fullmatch(old[n]) or _names(old[n]) < _names(own[n])]
    may_sign = any(words_in(cell) and not _AMOUNT.fullmatch(cell) for cell in filled)
    return bool(filled) and any(n == 0 or (may_sign and re.search(r"\d", own[n] + got[n])) for n in changed)


def _cells(row: str, width: int = 0) -> list[str]:
    """A row may leave out its outer pipes, and empty cells at its end."""
    cells = re.split(r"(?<!\\)\|", row.strip().lstrip("> ").removeprefix("|").removesuffix("|"))
    return [cell.strip() for cell in cells + [""] * width][: width or None]


def _signs(title: str, cell: str) -> bool:
    return bool(_TICK.search(cell) or _SIGNED.match(cell) or _SIGNED.match(title))


def misleads(base: str, own: str, result: str) -> bool:
    """Whether a side gave a link its target, and the other side made the link name something else.

    "[the guide](b.md)" may become "[our book](b.md)". But a word that the new target has must stay, as "ana" in
    "people.md#ana". Unless the file only moved, no name or number may go or come either, and the words may not
    still be about the old target, as "[billing rules](travel.md)" is. A new link was made for its very words.
    """
    old, links, merged = map(links_with_words, (base, own, result))
    old_tails = [tail for _, tail in old]
    for words, tail in links:
        labels = [label for label, other in merged if other == tail]
        if tail in old_tails or not labels:
            continue
        in_target, in_old_target = (set(words_in(text.casefold())) for text in (tail, "".join(old_tails)))
        lost = _shown_words(own) - _shown_words(result)
        if lost & in_target - in_old_target:
            return True
        if any(same_words(said_in(words), said_in(label)) for label in labels):
            continue
        is_renamed = _names(words) & lost or _names(" ".join(labels)) - _shown_words(own) - in_target - _ARTICLES
        names_old_target = (_shown_words(" ".join(labels)) & in_old_target) - in_target
        only_moved = _file_name(tail) in map(_file_name, old_tails)
        if len(links) > len(old) or (not only_moved and (is_renamed or names_old_target)):
            return True
    return False


def _names(label: str) -> set[str]:
    return {word.casefold() for word in words_in(label) if not word.islower() or f"@{word}" in label}


def _file_name(tail: str) -> str:
    """A folder's own page goes by the folder's name."""
    return re.split("[/(]", re.sub(r"(?i)/(?:readme\.md|_?index\.\w+)?(?=[#)])", "", tail))[-1]


def _shown_words(text: str) -> set[str]:
    return set(words_in(" ".join(said_in(text)).casefold()))
