"""The values that were replaced, and by what: as an edit shows it, or as a ledger or one `supersede` says it."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from innernet_tui.model.pages import Ref
from innernet_tui.text import ledger
from innernet_tui.text.values.patterns import Value, values_in
from innernet_tui.text.values.statements import LONGEST_LINE, PageStatements, StatedValue

_MOST_VALUES = 400  # an edit that takes more away from one page is a new table, not a changed fact
_LEAD = re.compile(r"\s*(?:[-*+]|\|)[\s*_`]*")
# The first word of a sentence, where `_could_be_a_fact` would not take it for a name.
_PLAIN_START = re.compile(r"(?m)(?:^[-*] |(?<=[a-z]{3}\. ))(?!\w+days?\b)[A-Z][a-z]++(?= [a-z]++(?<!s) )")
_STAMP = re.compile(r"updated|reviewed|modified|revised|edited|as of|copyright|©|^\W*date\W*$", re.IGNORECASE)
WORDS_AND_CODE = ("name", "code")

_ENTRY = re.compile(r"(?:— (?P<topic>[^→]{0,200}?): )?\bwas (?P<was>[^→]+) → now (?P<now>.+)", re.DOTALL)


class Replacement(NamedTuple):
    """With no `new`, the thing that `old` names was taken off a list."""

    old: StatedValue
    new: StatedValue | None


class PageEdit:
    def __init__(self, before: PageStatements, after: PageStatements) -> None:
        self.before = before
        self.after = after

    @cached_property
    def removed_lines(self) -> list[int]:
        return _lines_only_in(self.before, self.after)

    @cached_property
    def added_lines(self) -> list[int]:
        return _lines_only_in(self.after, self.before)

    @cached_property
    def added(self) -> list[StatedValue]:
        return self.after.on_lines(self.added_lines)

    @cached_property
    def removed_terms(self) -> set[str]:
        """A quick look, which reads no structure: all that might have been replaced."""
        text = "\n".join(self.before.lines[number][:LONGEST_LINE] for number in self.removed_lines)
        return {term for value in values_in(_PLAIN_START.sub(" ", text)) for term in value.terms}

    @cached_property
    def added_terms(self) -> set[str]:
        """As quick a look. Any line might be one of code, which is a value as a whole."""
        lines = {self.after.lines[number].strip(" \t$") for number in self.added_lines}
        return lines.union(*(value.terms for value in self._added_at_a_glance))

    @property
    def adds_an_amount(self) -> bool:
        return any(value.sort not in WORDS_AND_CODE for value in self._added_at_a_glance)

    @cached_property
    def _added_at_a_glance(self) -> list[Value]:
        return list(values_in("\n".join(self.after.lines[number][:LONGEST_LINE] for number in self.added_lines)))

    def replacements(self, wanted: set[str] | None = None) -> list[Replacement]:
        """Those whose old value has one of the `wanted` terms."""
        if not self.removed_terms or (wanted is not None and wanted.isdisjoint(self.removed_terms)):
            return []
        removed = self.before.on_lines(self.removed_lines)
        if len(removed) > _MOST_VALUES or len(self.added) > 10 * _MOST_VALUES:
            return []
        found = []
        for old in removed:
            is_wanted = wanted is None or old.value.terms[0] in wanted
            if is_wanted and _could_be_a_fact(old) and not self._still_stands(old):
                new = self._successor(old, removed)
                if new or self._was_struck_off(old):
                    found.append(_without_shared_start(old, new))
        return found

    def _successor(self, old: StatedValue, removed: list[StatedValue]) -> StatedValue | None:
        scored = [(_likeness(old, new), new) for new in self.added if _same_sort(old.value, new.value)]
        score, new = max(scored, key=lambda pair: (pair[0], _is_equal(old, pair[1])), default=(0, None))
        if new is None or not score or _is_equal(old, new) or not _could_be_a_fact(new):
            return None
        # A value that was there already, as when two change places, is nobody's successor.
        if any(_is_equal(other, new) and _likeness(other, new) for other in removed):
            return None
        if old.value.sort in WORDS_AND_CODE and not _retires(old, new):
            return None
        return new

    def _was_struck_off(self, old: StatedValue) -> bool:
        """Whether it led an item, as `Hobby` leads `- Hobby: free`, and nothing took the item's place."""
        if old.value.sort != "name" or not _LEAD.fullmatch(old.before) or not re.match(r"[*_ ]*[:|—–]", old.after):
            return False
        around = [
            self.before.lines[number] for number in (old.line - 1, old.line + 1) if number < len(self.before.lines)
        ]
        return "\n".join(around) in self.after.text and any(_LEAD.match(line) for line in around)

    def _still_stands(self, old: StatedValue) -> bool:
        if old.value.sort in WORDS_AND_CODE:
            whole = re.compile(rf"(?<![\w/-]){re.escape(old.written)}(?![\w/-])", re.IGNORECASE)
            return whole.search(self.after.prose) is not None
        same = self._added_by_key.get(old.value.key, ())
        return any(_is_equal(old, new) and _likeness(old, new) >= 2 for new in same)

    @cached_property
    def _added_by_key(self) -> dict[str, list[StatedValue]]:
        found: dict[str, list[StatedValue]] = {}
        for stated in self.added:
            found.setdefault(stated.value.key, []).append(stated)
        return found


def _lines_only_in(page: PageStatements, other: PageStatements) -> list[int]:
    others = set(other.lines)
    return [number for number, line in enumerate(page.lines) if line not in others]


def _is_equal(one: StatedValue, other: StatedValue) -> bool:
    return one.value.key == other.value.key and (one.value.sort != "date" or one.value.unit == other.value.unit)


def _same_sort(old: Value, new: Value) -> bool:
    if {old.sort, new.sort} <= {"number", "version"}:
        return old.unit == new.unit
    return old.sort == new.sort


def _could_be_a_fact(stated: StatedValue) -> bool:
    sort = stated.value.sort
    if stated.is_code or (sort == "date" and _STAMP.search(stated.before)):
        return False
    if sort == "code":
        return True
    if stated.before.count("[") > stated.before.count("]"):
        return False  # a link's text or a footnote's number
    if sort != "name":
        return True
    if stated.is_in_heading or re.fullmatch("[A-Z]{2}", stated.written):
        return False  # titles are capitalised and reworded freely, and two letters stand for too many things
    if not stated.starts_sentence or not stated.written.istitle() or " " in stated.written:
        return True
    # Any word is capitalised at the start of a sentence. It is a name in `Dana owns billing` and in `- Hobby: free`.
    is_subject = re.match(r" [a-z]+s ", stated.after) and not stated.written.endswith(("s", "ing"))
    return bool(is_subject or re.match(r"[*_ ]*[:|—–]", stated.after))


def _likeness(old: StatedValue, new: StatedValue) -> float:
    """2 or more if the two stand in the same spot of much the same sentence, and 0 if they are about other things.

    In between, the sentence was rewritten. That is enough for an amount or date, but not for a name or code.
    """
    shared, either = old.words & new.words, old.words | new.words
    if not either or old.before.count("|") != new.before.count("|"):
        return 0
    overlap = len(shared) / len(either)
    if overlap >= 0.6 and old.neighbours == new.neighbours:
        return 2 + overlap
    if old.value.sort in WORDS_AND_CODE or not (old.value.unit or old.value.sort not in ("number", "version")):
        return 0
    is_table = "|" in old.before and "|" in new.before  # its rows are alike, and each is about another thing
    near = old.near_words & new.near_words
    is_alike = near and len(near) >= min(2, len(old.near_words)) and 2 * len(shared) >= len(old.words)
    return overlap if is_alike and not is_table else 0


def _retires(old: StatedValue, new: StatedValue) -> bool:
    """Whether the old name or code is wrong from now on. Often a sentence just names something else, or more of it."""
    if old.written.startswith("http"):
        return _has_moved(old.written, new.written)
    if old.value.sort == "code":
        is_one_of_a_list = sum(value.sort == "code" for value in values_in(old.before + " " + old.after)) > 2
        return not is_one_of_a_list and new.written not in old.page.prose
    # `Slack` to `Slack Connect`, `Github` to `GitHub` and `PM` to `Project Manager` leave what others say true.
    short, long = sorted((old.value.key, new.value.key), key=len)
    is_shortened = len(short) < 6 and re.match(".*".join(map(re.escape, short.removesuffix("s"))), long) is not None
    return re.sub(r"\W|s\b", "", short) not in re.sub(r"\W|s\b", "", long) and not is_shortened


def _has_moved(old: str, new: str) -> bool:
    """Whether the new URL looks like the same web page after a move, which keeps the last part of its path.

    A URL that was replaced by a quite different one is not stale: the writer may only have found a better page.
    """
    before, after = (re.sub("[?#].*|/[a-z]{2}-[a-z]{2}(?=/)", "", url).rstrip("/").split("/")[2:] for url in (old, new))
    # A plain word such as `issues` ends too many addresses to tell.
    names = [[part for part in parts[1:] if not part.isalpha()][-1:] for parts in (before, after)]
    return "?" not in old and before != after and before[-1:] == after[-1:] and names[0] == names[1] != []


def _without_shared_start(old: StatedValue, new: StatedValue | None) -> Replacement:
    """`Ask Dana` to `Ask Lee` replaces only `Dana`: the first word is capitalised because it starts the sentence."""
    first = old.written.partition(" ")[0] + " "
    if new is None or old.value.sort != "name" or not old.starts_sentence or not new.written.startswith(first):
        return Replacement(old, new)

    def shortened(stated: StatedValue) -> StatedValue:
        value = stated.value._replace(key=stated.value.key.partition(" ")[2], start=stated.value.start + len(first))
        return StatedValue(stated.page, value, stated.line, is_code=False)

    return Replacement(shortened(old), shortened(new)) if " " in old.written else Replacement(old, new)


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
