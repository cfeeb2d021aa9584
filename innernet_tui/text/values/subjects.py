"""What a value is about, and the signs that two equal values are about different things."""

import re
from itertools import pairwise
from posixpath import basename

from innernet_tui.text.stamps import MONTHS
from innernet_tui.text.values.statements import StatedValue
from innernet_tui.text.values.words import COMMON_WORDS, are_alike, stem, topic_words

# They say how or when a thing is measured or used, and not which thing it is.
_MEASURES = """
    last long length period window duration expire valid keep kept retain store live cost price charge pay fee limit
    maximum minimum default standard set run running listen port serve host available start begin end close due happen
    held allow give offer include require version work day week month year hour minute second time number everything
    ask contact email message ping reach send help question channel owner own manage
    monday tuesday wednesday thursday friday saturday sunday
"""
_ANYONE = "customer user employee staff people contributor developer engineer hire project repo library app code"
GENERAL_WORDS = frozenset(topic_words(" ".join([_MEASURES, *MONTHS])))
# These say little, and serve as the subject only of a sentence that has no other.
_WEAK_WORDS = frozenset(topic_words(f"{_ANYONE} team service free paid discount timeout allowance budget"))

_COMMANDS = "run open install use set call send check add visit point connect go browse post make try build deploy"
_SPEAKS_TO_ALL = re.compile(
    r"(?i)[\W\d]*(?:(?:first|now|please|just|always|the|this|our|new) )?"
    rf"(?:we|you|everything|everyone|all|services|(?:{'|'.join(_ANYONE.split())})s?|{'|'.join(_COMMANDS.split())}|$)\b"
)
_SPEAKS_FOR_ITS_PAGE = re.compile(r"(?i)\W*(?:we|our|i|my|this|these)\b")
_NAMES_SOMETHING = re.compile(
    r"\w [A-Z][a-z]+ (?:\w+ ){0,2}(?:at|on) |^\W*(?!Every)[A-Z]\w+ (?:is|runs|listens) |\bthe (?:\w+ ){1,2}(?:on|in) $"
)
_SINGLES_OUT = re.compile(
    r"^\W*(?:For|In) (?P<lead>[^,]*?)(?:,| the )|^\W*(?:The )?(?P<kind>\w+) \w+ (?:is|are|lasts?|costs?) "
)


def subject_of(stated: StatedValue) -> frozenset[str]:
    """The telling words of its clause, or else of its sentence, or else of its heading.

    A name bears on its whole sentence, as in `For billing, write to Dana`.
    """
    ignored = GENERAL_WORDS | {stated.value.unit, stem(stated.label), *topic_words(stated.written)}
    clause = stated.words if stated.value.sort == "name" else frozenset(topic_words(" ".join(stated.clause)))
    if names_one_thing(stated) and holds_for_all(stated):
        return clause - ignored - _WEAK_WORDS
    choices = (words - ignored for words in (clause - _WEAK_WORDS, clause, stated.words, stated.heading_words))
    return next(filter(None, choices), frozenset())


def names_one_thing(stated: StatedValue) -> bool:
    """Code, a port, a version and a product do. But `Dana` may own billing no more, and still be on call."""
    written, before = stated.written, stated.before
    if stated.value.sort == "code":
        is_a_contact = "@" in written or written.startswith("#")
        return len(written) > 5 and not written.isalpha() and not is_a_contact
    if stated.value.sort == "name":
        return bool(re.search(r"[a-z][A-Z]", written) or re.search(r"\b(?:on|via|[uU]ses?|using|with) $", before))
    follows_a_name = re.search(r"[A-Z][\w.]+ (?:version )?$", before) and not _SPEAKS_TO_ALL.fullmatch(before.strip())
    return stated.label == "port" or bool(stated.label and follows_a_name)


def holds_for_all(stated: StatedValue) -> bool:
    """`We use Node 18` and `Open port 8080` do. `The cache runs on Redis` and `We use Redis for the cache` do not.

    An address that names no service is taken for the project's own: `It proxies to localhost:8080`.
    """
    before, after = stated.clause
    is_an_address = stated.label == "port" and before.endswith(":")
    is_general = is_an_address or before.endswith(" run ") or _SPEAKS_TO_ALL.match(before)
    is_narrowed = _NAMES_SOMETHING.search(before) or re.search(r"\bfor (?!all|every)", before + after)
    return stated.is_code or bool(is_general and not is_narrowed)


def is_about_another(old: StatedValue, other: StatedValue) -> bool:
    """`Audit logs` are not `request logs`. For an amount, `trial data` and `school trials` are not `the trial`."""
    before, after = other.clause
    mine, theirs = _qualifiers(old.clause[0]), _qualifiers(before)
    if any(mine[word] != theirs[word] for word in mine.keys() & theirs.keys()):
        return True
    if other.value.sort in ("name", "code") or other.label:
        return False
    if _role(old) != _role(other):
        return True
    subject = subject_of(old)
    narrowing = [word for word, first in theirs.items() if first in subject and re.search(r" (?:is|are) ", before)]
    for found in (_SINGLES_OUT.search(other.before), re.match(r" for (\w+)", after)):
        narrowing += topic_words(found[found.lastindex or 0]) if found else []
    return not (old.words | old.heading_words | GENERAL_WORDS | _WEAK_WORDS).issuperset(narrowing)


def _qualifiers(text: str) -> dict[str, str]:
    """Each topic word that directly follows another, with that one. `Logs expire` is a noun and its verb."""
    pairs = pairwise(re.findall(r"\w+|[^\w\s*_]", text.lower()))
    words = (pair for pair in pairs if all(word.isalpha() and word not in COMMON_WORDS for word in pair))
    return {stem(word): stem(first) for first, word in words if not re.search("[^s]s$", first)}


def _role(stated: StatedValue) -> list[str]:
    """`Every 14 days`, `by 14 days` and `14 days into` do not say how long a thing lasts."""
    around = f"{stated.before[-12:].lower()}\0{stated.after[:8]}"
    return re.findall(r"\b(?:every|by|another|extra) \0|\0 into\b", around) if stated.value.sort == "duration" else []


def are_parallel(one: StatedValue, other: StatedValue) -> bool:
    """Whether each speaks only for its own row, section or page, as two teams do in `We work in 2 week cycles`."""
    if is_in_one_section(one, other):
        return one.before.startswith("|") and other.before.startswith("|")
    names = one.page.ref.name, other.page.ref.name
    if re.match(r"\W*(?:This|These) ", one.before) and not names_one_thing(one):
        return True
    if names[0] == names[1] and one.words == other.words:
        return True
    titles = (frozenset(topic_words(basename(name))) for name in names)
    is_titled_alike = _are_siblings(one.heading_words, other.heading_words) or _are_siblings(*titles)
    is_filed_alike = all("/" in name for name in names) and names[0] != names[1]
    says_we, says_the_same = bool(_SPEAKS_FOR_ITS_PAGE.match(other.before)), are_alike(one.words, other.words)
    return (is_titled_alike and (says_we or says_the_same)) or (is_filed_alike and says_we and says_the_same)


def _are_siblings(one: frozenset[str], other: frozenset[str]) -> bool:
    """As `Kitchen team` and `Garden team` are."""
    return bool(one & other and one - other and other - one)


def is_in_one_section(one: StatedValue, other: StatedValue) -> bool:
    return one.page.ref == other.page.ref and one.heading_words == other.heading_words
