"""What a line is about, apart from what it says of that. Two new lines with a subject in common are rivals."""

import re
import unicodedata

from innernet_tui.text.facts import fact_in
from innernet_tui.text.merge.tokens import MARKUP, NEGATION, words_in
from innernet_tui.text.sentences import STOPS, sentences
from innernet_tui.text.stamps import leading_date

# Starts the subject of a statement, to tell it from a key, and stands in it for the word that is left open.
OPEN = "…"

# The pronouns by which a sentence takes its subject from an earlier one.
_PERSONS = "[Hh]e|[Ss]he|[Hh]is|[Hh]er|him|Er|Sie|Il|Elle|Él|Ella|Ele|Ela|Lui|Lei|Hij|Zij|Она?"
_THINGS = "Its?|They|Their|This|These|Those|That|Both|Otherwise|(?:And|But|So|Then|Also|However),? (?:its?|they|this)"
PERSON = re.compile(rf"\b(?:{_PERSONS})\b")
THING = re.compile(r"\b(?:[Ii]ts?|[Tt]hey|them|[Tt]heir)\b")
PRONOUN = re.compile(rf"\b(?:{_PERSONS}|{_THINGS})\b|{THING.pattern}")
# A sentence may bring in its own thing: "Open a ticket and assign it".
_OWN_THING = re.compile(r"\b(?:an?|your) [^,]{1,80} (?:and|or|but) [^,]{0,80}$")

_NUMBER = r"\d[\d.,:/-]*+[a-z]*+|\b(?:two|three|four|five|six|seven|eight|nine|ten)\b|[〇一二三四五六七八九十百千万]+"
_UNIT = r" (?:[kmgt]i?b|ms|secs?|mins?|(?:second|minute|hour|day|week|month|year)s?)\b"
# Each of these starts a word or is no small letter, and saying so first saves trying them all at every place.
_ASIDE = re.compile(rf"(?:\b|(?![a-z ]))(?:{MARKUP.pattern}|{NEGATION}|(?P<amount>(?:{_NUMBER})(?:{_UNIT})?))")
_ORNAMENT = re.compile(r"\s*+(?:\[[ xX]\])?[^\w*`\[<|]*+")
_SEPARATOR = re.compile(r"^(\*\*[^*:]{1,60}\*\*)\s++(?![:=—–→-])|\s(?:[=—–→-]|--|->)\s|\s?::?(?!//|(?<=\d:)\d)\s*+")
_CATEGORIES = {"note", "todo", "fixme", "tip", "warning", "example", "see", "see also"}
_KEYED_OR_WHOLE = re.compile(rf":\W|：|^\W*+[^a-z].*[{STOPS}]|[.!?] ")
_MOST_WORDS = 12


def subjects(line: str, *, item: bool) -> set[str]:
    """The subjects of a line. `item` says that it is a list item, in which a fragment counts as a statement.

    A keyed fact has its key: "price: $12" gives "price". Any other statement is taken without its negations and
    amounts, once whole and once with each word left open. "We use Postgres" and "We don't use MySQL" then share "we use
    …".
    """
    if not (item or _KEYED_OR_WHOLE.search(line)):
        return set()
    text = _ORNAMENT.sub("", unicodedata.normalize("NFKC", line), 1).rstrip()
    if item and leading_date(text):
        return {OPEN + normal_name(text)}
    key = normal_name(fact_in(_SEPARATOR.sub(r"\1: ", text[:99], 1) if item else text).key)
    if key and key not in _CATEGORIES:
        return {key}
    found: set[str] = set()
    for number, sentence in enumerate(sentences(text[len(key) :])):
        is_whole = not sentence[0].islower() and sentence[-1] in STOPS
        words = _bare(sentence) if item or is_whole else []
        is_a_reference = number > 0 and words == ["0"]  # such as "(#12)" after a changelog's entry
        if words and not is_a_reference:
            found.add(OPEN + (whole := " ".join(words)))
            # Of two words the first is the subject: "staging down" and "search down" can both be so.
            if len(words) <= _MOST_WORDS and len(set(words) - {"0"}) > 1:
                start = len(words[0]) + 1 if len(words) < 3 else 0
                for word in words[len(words) < 3 :]:
                    end = start + len(word)
                    found.add(f"{OPEN} {whole[:start]}{OPEN}{whole[end:]}")
                    start = end + 1
    return found


def points_back(sentence: str) -> bool:
    """Whether it has a pronoun for something before it. In "Ask Bo if he minds", the sentence has the name itself."""
    person, thing = PERSON.search(sentence), THING.search(sentence)
    is_unnamed = person and not re.search(r"[ (\[][A-Z]", sentence[: person.start()])
    lacks_its_thing = thing and not _OWN_THING.search(sentence, 0, thing.start())
    return bool(is_unnamed or lacks_its_thing or PRONOUN.match(sentence.lstrip("*_(")))


def normal_name(name: str) -> str:
    """A name whatever its case, markup and word separators. C, C++ and C# stay apart."""
    return " ".join(re.findall(r"[^\W_]+[+#]*", name.casefold()))


def _bare(sentence: str) -> list[str]:
    return words_in(_ASIDE.sub(lambda found: " 0 " if found["amount"] else " ", sentence.casefold()))
