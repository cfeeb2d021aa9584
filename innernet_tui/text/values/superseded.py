"""The values that a ledger, or one `supersede`, says were replaced."""

import re
from collections.abc import Iterator

from innernet_tui.model.pages import Ref
from innernet_tui.text import ledger
from innernet_tui.text.values.replacements import Replacement
from innernet_tui.text.values.statements import PageStatements, StatedValue

_ENTRY = re.compile(r"(?:— (?P<topic>[^→]{0,200}?): )?\bwas (?P<was>[^→]+) → now (?P<now>.+)", re.DOTALL)


def values_replaced(old: str, new: str) -> list[Replacement]:
    """Each value of `old` that `new` lacks, with the value of its sort that only `new` has."""
    before, after = (PageStatements(Ref(""), " ".join(text.split())).on_lines([0]) for text in (old, new))
    gone = [stated for stated in before if all(stated.value[:3] != other.value[:3] for other in after)]
    come = [stated for stated in after if all(stated.value[:3] != other.value[:3] for other in before)]
    found = []
    for stated in gone:
        is_first_word = stated.value.sort == "name" and stated.starts_sentence and stated.written.istitle()
        if is_first_word and stated.words:
            continue
        successor = next((other for other in come if other.value.sort == stated.value.sort), None)
        if successor:
            come.remove(successor)
        found.append(Replacement(stated, successor))
    return found


def superseded_in(page: PageStatements) -> Iterator[tuple[ledger.DatedLine, Replacement]]:
    """A value that a later line brings back is not superseded. One that was replaced twice gets the latest successor.

    A ledger line is too short to say what its value is about. So the old value is put back into the sentence that now
    has the new one, and is read there.
    """
    brought_back: set[str] = set()
    latest: dict[str, StatedValue] = {}
    for entry in ledger.newest_first(ledger.entries(page.text)):
        parts = _ENTRY.search(entry.text)
        for old, new in values_replaced(parts["was"], parts["now"]) if parts else ():
            if new is None or old.value.key in brought_back:
                continue
            if new.value.key not in latest:
                brought_back.add(new.value.key)
            current = latest.setdefault(old.value.key, latest.get(new.value.key, new))
            topic = parts["topic"] or "" if parts else ""
            yield entry, Replacement(_in_context(page, old, current, topic), current)


def _in_context(page: PageStatements, old: StatedValue, new: StatedValue, topic: str) -> StatedValue:
    standing = [stated for stated in page.with_term(new.value.terms[0]) if stated.value.key == new.value.key]
    home = standing[0] if len(standing) == 1 and not old.words else old
    lead = f"# {topic}\n{' '.join(home.before.split())} "
    sentence = PageStatements(page.ref, f"{lead}{old.written}{home.after}")
    value = old.value._replace(start=len(lead), end=len(lead) + len(old.written))
    return StatedValue(sentence, value, 1, is_code=False)


def places_of_phrase(page: PageStatements, phrase: str) -> list[tuple[int, int]]:
    """As whole words, in any letter case and wrapping."""
    words = phrase.split()
    if not words or max(words, key=len).lower() not in page.text.lower():
        return []
    pattern = r"(?<![0-9A-Za-z])" + r"\s+".join(map(re.escape, words)) + r"(?![0-9A-Za-z])"
    return [found.span() for found in re.finditer(pattern, page.prose, re.IGNORECASE)]
