"""The values that were replaced, and by what: as an edit shows it, or as a ledger or one `supersede` says it."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from innernet_tui.model.pages import Ref
from innernet_tui.text import ledger
from innernet_tui.text.markdown.line_shapes import BULLET
from innernet_tui.text.stamps import introduces_a_stamp
from innernet_tui.text.values.patterns import Value, values_in, words_after_names
from innernet_tui.text.values.stated_changes import change_in_ledger_line
from innernet_tui.text.values.statements import LONGEST_LINE, PageStatements, StatedValue

_MOST_VALUES = 400  # an edit that takes more away from one page is a new table, not a changed fact
_LEAD = re.compile(rf"\s*(?:{BULLET}|\|)[\s*_`]*")
# The first word of a heading or a sentence, where `_could_be_a_fact` would not take it for a name.
_PLAIN_START = re.compile(
    rf"(?m)^#{{1,6}} \w++|(?:^{BULLET} |^\n|(?<=[a-z]{{3}}\. ))[A-Z][a-z]++(?= [a-z]++(?:(?<!s) |[,.]))"
)
_ENDS_A_LABEL = re.compile(r"[*_ ]*[:|—–]")
_WORD = re.compile(r"[^\W_]{1,20}")
_SAME_SPOT = 2  # see `_likeness`
WORDS_AND_CODE = ("name", "code")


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
        """All that might have been replaced."""
        return {term for value, _ in self._suspects for term in value.terms}

    @cached_property
    def _suspects(self) -> list[tuple[Value, str]]:
        lines = self.before.lines
        # A paragraph's first line keeps the blank one above it, for `_PLAIN_START`.
        removed = ("\n" * (not lines[at - 1]) + lines[at][:LONGEST_LINE] for at in self.removed_lines)
        return [suspect for line in removed for suspect in _suspects_on(line)]

    def replacements(self) -> list[Replacement]:
        # Finding sentences is slow. Only what stands before `owns` can replace `Dana` in `Dana owns billing`.
        next_words = {word for _, word in self._suspects}
        if "" not in next_words and next_words.isdisjoint(words_after_names(self.after.text)):
            return []
        removed = self.before.on_lines(self.removed_lines)
        if len(removed) > _MOST_VALUES or len(self.added) > 10 * _MOST_VALUES:
            return []
        found = []
        for old in removed:
            word = _word_after_name(self.before.prose, old.value)
            near = self._added_by_next_word.get(word, []) if word else self.added
            if word and (not near or word not in next_words):
                continue
            if not _could_be_a_fact(old) or self._still_stands(old):
                continue
            new = self._successor(old, near, removed)
            if new:
                found.append(_without_shared_start(old, new))
            elif self._was_struck_off(old):
                found.append(Replacement(old, None))
        return found

    @cached_property
    def _added_by_next_word(self) -> dict[str, list[StatedValue]]:
        found: dict[str, list[StatedValue]] = {}
        for new in self.added:
            if word := _WORD.search(self.after.prose, new.value.end, new.value.end + 60):
                found.setdefault(word[0], []).append(new)
        return found

    def _successor(self, old: StatedValue, near: list[StatedValue], removed: list[StatedValue]) -> StatedValue | None:
        candidates = [new for new in near if _same_sort(old.value, new.value) and _likeness(old, new)]
        if not candidates:
            return None
        new = max(candidates, key=lambda new: (_likeness(old, new), _is_equal(old, new)))
        # A value that was there already is nobody's successor: the old one itself, or two that changed places.
        was_there = any(_is_equal(other, new) and _likeness(other, new) for other in removed)
        if was_there or not _could_be_a_fact(new):
            return None
        if old.value.sort in WORDS_AND_CODE and not _retires(old, new):
            return None
        return new

    def _was_struck_off(self, old: StatedValue) -> bool:
        """Whether it led an item, as `Hobby` leads `- Hobby: free`, and nothing took the item's place."""
        leads_an_item = _LEAD.fullmatch(old.before) and _ENDS_A_LABEL.match(old.after)
        if old.value.sort != "name" or not leads_an_item:
            return False
        lines = self.before.lines
        around = [lines[number] for number in (old.line - 1, old.line + 1) if number < len(lines)]
        has_closed_up = "\n".join(around) in self.after.text
        return has_closed_up and any(_LEAD.match(line) for line in around)

    def _still_stands(self, old: StatedValue) -> bool:
        if old.value.sort in WORDS_AND_CODE:
            whole = re.compile(rf"(?<![\w/-]){re.escape(old.written)}(?![\w/-])", re.IGNORECASE)
            return whole.search(self.after.prose) is not None
        return any(_is_equal(old, new) and _likeness(old, new) >= _SAME_SPOT for new in self.added)


@lru_cache(maxsize=4096)  # as trunk moves on, each open branch sees the same lines removed again
def _suspects_on(line: str) -> list[tuple[Value, str]]:
    """A quick look at its values, which reads no structure. A name comes with the word after it."""
    plain_ends = {word.end() for word in _PLAIN_START.finditer(line)}
    values = (value for value in values_in(line) if value.sort != "name" or value.end not in plain_ends)
    return [(value, _word_after_name(line, value)) for value in values]


def _lines_only_in(page: PageStatements, other: PageStatements) -> list[int]:
    others = set(other.lines)
    return [number for number, line in enumerate(page.lines) if line not in others]


def _word_after_name(text: str, value: Value) -> str:
    word = _WORD.match(text, value.end + 1) if value.sort == "name" and text.startswith(" ", value.end) else None
    return word[0] if word else ""


def _is_equal(one: StatedValue, other: StatedValue) -> bool:
    is_another_year = one.value.sort == "date" and one.value.unit != other.value.unit
    return one.value.key == other.value.key and not is_another_year


def _same_sort(old: Value, new: Value) -> bool:
    if {old.sort, new.sort} <= {"number", "version"}:
        return old.unit == new.unit
    return old.sort == new.sort


def _could_be_a_fact(stated: StatedValue) -> bool:
    sort = stated.value.sort
    if stated.is_code:
        return False
    if sort == "code":
        return True
    if sort == "date" and introduces_a_stamp(stated.before):
        return False
    if stated.before.count("[") > stated.before.count("]"):
        return False  # a link's text or a footnote's number
    return sort != "name" or _is_surely_a_name(stated)


def _is_surely_a_name(stated: StatedValue) -> bool:
    if stated.is_in_heading:
        return False  # titles are capitalised and reworded freely
    if re.fullmatch("[A-Z]{2}", stated.written):
        return False  # two letters stand for too many things
    if not _is_first_word(stated) or " " in stated.written:
        return True
    # It is a name in `Dana owns billing` and in `- Hobby: free`, but not in `Testing takes time`.
    is_subject = re.match(r" [a-z]+s ", stated.after) and not stated.written.endswith(("s", "ing"))
    return bool(is_subject or _ENDS_A_LABEL.match(stated.after))


def _is_first_word(stated: StatedValue) -> bool:
    """Whether it may have its capital only because it starts the sentence."""
    return stated.value.sort == "name" and stated.starts_sentence and stated.written.istitle()


def _likeness(old: StatedValue, new: StatedValue) -> float:
    """`_SAME_SPOT` or more if the two stand alike in much the same sentence, and 0 if they are about other things.

    In between, the sentence was rewritten. That is enough for an amount or date, but not for a name or code.
    """
    shared, either = old.words & new.words, old.words | new.words
    column = old.before.count("|")
    if column != new.before.count("|") or not (either or re.search(r"\w", old.before)):
        return 0
    overlap = len(shared) / len(either) if either else 1
    if overlap >= 0.6 and old.neighbours == new.neighbours:
        return _SAME_SPOT + overlap
    is_bare_number = old.value.sort in ("number", "version") and not old.value.unit
    if old.value.sort in WORDS_AND_CODE or is_bare_number:
        return 0
    if column:
        return 0  # a table's rows are alike, and each is about another thing
    keeps_its_topic = len(shared) > 1 or shared == old.words
    keeps_half = 2 * len(shared) >= len(old.words)
    return overlap if keeps_its_topic and keeps_half else 0


def _retires(old: StatedValue, new: StatedValue) -> bool:
    """Whether the old name or code is wrong from now on. Often a sentence just names something else, or more of it."""
    if all(one.written.startswith(("http://", "https://")) for one in (old, new)):
        # A site that moved keeps its paths. Otherwise the writer may only have found a better page.
        (host, *path), (new_host, *new_path) = (re.split(r":\d+|/", one.written)[2:] for one in (old, new))
        return host.removeprefix("www.") != new_host.removeprefix("www.") and path == new_path
    if old.value.sort == "code":
        is_one_of_a_list = sum(value.sort == "code" for value in old.other_values) > 2
        return not is_one_of_a_list and new.written not in old.page.prose
    # `Slack` to `Slack Connect`, `Github` to `GitHub` and `PM` to `Project Manager` leave what others say true.
    short, long = sorted((old.value.key, new.value.key), key=len)
    is_part_of_it = _letters(long).startswith(_letters(short)) or f" {short}" in long
    is_its_initials = len(short) < 6 and re.match(".*".join(map(re.escape, short.removesuffix("s"))), long)
    return not (is_part_of_it or is_its_initials)


def _letters(name: str) -> str:
    """Without spaces, signs and plurals."""
    return re.sub(r"\W|s\b", "", name)


def _without_shared_start(old: StatedValue, new: StatedValue) -> Replacement:
    """`Ask Dana` to `Ask Lee` replaces only `Dana`: the first word is capitalised because it starts the sentence."""
    first = old.written.partition(" ")[0]
    opens_the_sentence = old.value.sort == "name" and old.starts_sentence
    if not (opens_the_sentence and new.written.startswith(f"{first} ")):
        return Replacement(old, new)

    def shortened(stated: StatedValue) -> StatedValue:
        key, start = stated.value.key.partition(" ")[2], stated.value.start + len(first) + 1
        return StatedValue(stated.page, stated.value._replace(key=key, start=start), stated.line, is_code=False)

    return Replacement(shortened(old), shortened(new))


def values_replaced(old: str, new: str) -> list[Replacement]:
    """Each value of `old` that `new` lacks, with the value of its sort that only `new` has."""
    before, after = (PageStatements(Ref(""), " ".join(text.split())).on_lines([0]) for text in (old, new))
    kept = {stated.value.meaning for stated in before} & {stated.value.meaning for stated in after}
    arrived = [stated for stated in after if stated.value.meaning not in kept]
    found = []
    for stated in before:
        if stated.value.meaning in kept or (_is_first_word(stated) and stated.words):
            continue
        successor = next((other for other in arrived if other.value.sort == stated.value.sort), None)
        if successor:
            arrived.remove(successor)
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
        change = change_in_ledger_line(entry.text)
        if change is None:
            continue
        for old, new in values_replaced(change.was, change.now):
            if new is None or old.value.key in brought_back:
                continue
            if new.value.key not in latest:
                brought_back.add(new.value.key)
            current = latest.setdefault(old.value.key, latest.get(new.value.key, new))
            yield entry, Replacement(_in_context(page, old, current, change.subject), current)


def _in_context(page: PageStatements, old: StatedValue, new: StatedValue, topic: str) -> StatedValue:
    standing = page.with_value(new.value)
    has_one_home = len(standing) == 1 and not old.words
    home = standing[0] if has_one_home else old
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
