"""The facts that a capture states outright. Anything else is left for `context` to find.

| a commit says | and so |
|---|---|
| fact: region: Europe | starts the line `region`, or changes it |
| Move hosting from Heroku to Fly | does the same for `hosting` |
| Raise the timeout from 30s to 60s | does the same for `timeout` in the file that got the value, its *place* |
| Set the timeout to 5 seconds | changes a line `timeout`, and starts none |
| Bump ruff from 0.1 to 0.2 | changes a line `ruff` only if it says 0.1 |
| frontend: dark mode | states nothing: it says where the work was done |

A commit is read strictly, since it describes a change to code. Text that is captured by hand is taken at its word.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from innernet_tui.engine.folding.parsed_capture import ParsedCapture, plain, split_scope
from innernet_tui.model.captures import OUTDATED
from innernet_tui.text.commit_messages import paragraphs
from innernet_tui.text.facts import fact_in
from innernet_tui.text.names import name_key
from innernet_tui.text.sentences import sentences
from innernet_tui.text.values.stated_changes import StatedChange, changes_in
from innernet_tui.text.values.words import COMMON_WORDS

_MOST_STATEMENTS = 100
_LONGEST_LINE = 300  # characters
_LONGEST_VALUE = 10  # words, unless it is marked as a fact

# An emoji, a ticket or a kind of commit. Unlike a scope, these do not narrow what the subject is about.
_LEAD = re.compile(r"(?:[^\w*`]{1,3} |\[[A-Z]{2,10}-\d+\] |[A-Z]{2,10}-\d+:? |(?i:feat|fix|perf|chore)!?: )*")
_FINAL_TAG = re.compile(r"(?i)(?:(?:release|rel|version)[-_/]?)?v?(\d+(?:\.\d+)+)")
_DEPLOY = re.compile(
    r"(?i)deploy(?:ed)? (?:version )?(v?\d[\w.+-]*|[0-9a-f]{7,40})(?: (?:to|on) (?:the )?([\w-]{1,30}))?"
)
_ROLLBACK = re.compile(r"(?i)roll(?:ed)? ?back (?:([\w-]{1,30}) )?to (v?\d[\w.+-]*)(?: (?:on|in) ([\w-]{1,30}))?")
_SETS = re.compile(
    r"(?i)(?P<verb>set|raise|lower|increase|decrease|reduce|extend|shorten|change|move|switch|migrate|revert)"
    r" (?:the |our )?(?P<topic>(?:\S+ ){0,3}?\S+)(?: back)? to (?P<now>\S+(?: \S+)?)"
)
_WITH_THE_OLD_VALUE = re.compile(r"(?i)(.+?) \(was:? (.+)\)")
_REASON = re.compile(r",? (?i:because|so that) | [-–—] (?=\w+ )")
_TENTATIVE = re.compile(
    r"(?i)\?$|^\W*(?:propos(?:al|ed)|rfc|wip|draft|todo|idea|maybe|experiment|question)(?:\(.*?\))?(?:!?:|\])"
    r"|: (?:maybe|perhaps|probably|tbd|should|could)\b"
)
# "Reminder: renew the domain", "parser: fix a crash" and "Acme: they want SSO" only look like `key: value`.
_LABEL = re.compile(
    r"(?i)(?:notes?|reminder|fyi|warning|error|bug|fix|feat|chore|docs?|tests?|refactor|perf|update|summary|example"
    r"|rule|convention|gotcha|caveat|caution|important|tip|lesson|finding"
    r"|before|after|reason|why|see|decision|\w+(?:-\w+)*-by|(?:talked|spoke|met|call|meeting) .*)"
)
_REMARK = re.compile(r"(?i)(?:we|they|he|she|i|it|you|add|fix|remove|update|use|make)(?:e?d|e?s)? ")

_AMOUNT = re.compile(r"[$€£]\d.*|\d[\d,]*(?:\.\d+)?(?:%|(?i:[mµn]?s|(?:sec|min|hr)s?|[mhd]|[kmgt]i?b?)| [^\W\d]+)")
_BUMP_VERBS = ("bump", "updat", "upgrad", "downgrad", "revert")
_COUNTED = re.compile(
    r"(?i)(?:^| )(?:limit|quota|cap|max|maximum|port|price|retries|seats|replicas|workers|size|length|count)\b(?![-/])"
)
_COUNTING_VERBS = ("increas", "decreas", "reduc", "lower", "doubl", "halv")
_NARROWED = re.compile(r" (?:in|on|when|if|during|under|and|with) ")  # "to 60s in tests" holds only there
_CODE = re.compile(
    r"[`\"/_<>()\[\]=]|::|\w\.[a-z]|\b(?:struct|enum|class|module|constant|variable|method|string|nil|null)s?\b"
)
_PROJECTS_CHOICE = re.compile(
    r"(?i)pricing|billing|payments|licen[cs]e|hosting|region|database|queue|framework|frontend"
)
_DESCRIPTION = re.compile(r"(?i)(?:the|an?|our|its|old|new|latest|\w+ing) |(?:\S+ ){4}")  # and not a name
_SIDE_SCOPE = re.compile(r"(?i)\b(?:docs?|test\w*|ci|style|cleanup|refactor|lint|bench\w*|examples?|readme)\b")
_SIDE_FILE = re.compile(
    r"(?i)(?:^|/)(?:(?:[\w-]*[_-])?tests?_*|specs?|\.\w+|examples?|bench\w*|migrat\w+)/"
    r"|(?:^|/)test_|[._](?:test|spec)\.|\.lock$|^docs?/"
)
_JOINING_WORDS = {"of", "for", "per", "to", "on", "in", "the", "first"}
# "Change the default from A to B" means nothing away from its diff.
_VAGUE = re.compile(
    r"(?i)\b(?:defaults?$|links?|urls?|names?|code|examples?|docs?|readme|ci|tests?|all|some|few|more|remaining|data"
    r"|linter|scores?|coverage|versions?|badges?|when|if|views?|pages?$)\b"
)


class Statement(NamedTuple):
    """`home` is the page for a topic that no page has yet. With none, it may only change a line that is there.

    With `must_match`, it does even that only where `was` is the value that stands.
    """

    topic: str
    now: str
    was: str = ""
    home: Literal["facts", "releases"] | None = "facts"
    must_match: bool = False
    place: str = ""


def statements(capture: ParsedCapture) -> list[Statement]:
    """One for each topic. The subject's wins over the body's."""
    if capture.release:
        final = _FINAL_TAG.fullmatch(capture.release)
        return [Statement("version", final[1], home="releases")] if final else []
    if is_tentative(capture.subject):
        return []
    found: dict[str, Statement] = {}
    for statement in (*_in_subject(capture), *_in_body(capture)):
        topic = " ".join(re.sub("[`\"']", "", statement.topic).split())
        if fact_in(f"- {topic}: x").key == topic and statement.now:
            found.setdefault(name_key(topic), statement._replace(topic=topic))
    return list(found.values())[:_MOST_STATEMENTS]


def after_mark(mark: str, line: str) -> str:
    """What follows a mark such as `fact:` at the start of a line. Empty if the line has no such mark."""
    fact = fact_in(_LEAD.sub("", line, count=1))
    return fact.value if fact.key.lower() == mark else ""


def is_tentative(line: str) -> bool:
    """A question or a proposal, which settles nothing."""
    return bool(_TENTATIVE.search(plain(line)))


def is_about_tests_or_docs(scope: str, files: Sequence[str]) -> bool:
    """Such a commit says nothing of the product: "test: set timeout to 5 seconds"."""
    return bool(_SIDE_SCOPE.search(scope)) or (bool(files) and all(map(is_side_file, files)))


def is_side_file(path: str) -> bool:
    return bool(_SIDE_FILE.search(path))


def same(one: str, other: str) -> bool:
    """Whether two spellings are one value."""
    return _comparable(one) == _comparable(other)


def _comparable(value: str) -> str:
    bare = " ".join(re.sub(r"[`*\"']|(?<=\D)-", " ", name_key(value)).split()).rstrip(".")
    return re.sub(r"^v(?=\d)|^(?:an?|the) ", "", bare)


def _in_subject(capture: ParsedCapture) -> list[Statement]:
    line = _LEAD.sub("", plain(capture.subject), count=1)
    if marked := after_mark("fact", line):
        return _in_marked_line(marked)
    line = after_mark("decision", line) or line
    scope, action = split_scope(line)
    if any(":" not in change.subject for change in changes_in(line)):  # "Switch pricing: per seat → flat" has no scope
        scope, action = "", line
    if capture.is_commit and is_about_tests_or_docs(scope, capture.files):
        return []
    if deploy := _DEPLOY.fullmatch(action):
        return [_deployed(deploy[1], deploy[2])]
    if not capture.is_commit and (back := _ROLLBACK.fullmatch(action)):
        return [_deployed(back[2], back[1] or back[3])]
    if changes := changes_in(action):
        # Under a scope, "the timeout" is that part's timeout. Only a place can say which that is.
        is_scoped = bool(scope) and capture.is_commit
        return [_changed(change, capture, is_scoped) for change in changes if not _NARROWED.search(change.now)]
    if sets := _SETS.fullmatch(line):
        return _set_anew(sets["verb"].lower(), sets["topic"], sets["now"])
    return _in_keyed_line(line, capture)


def _in_body(capture: ParsedCapture) -> Iterator[Statement]:
    """The `key: value` lines that open a paragraph. The last word on a topic comes first."""
    found: list[Statement] = []
    for paragraph in paragraphs(capture.body):
        for line in paragraph.split("\n"):
            if not fact_in(line).key or line[0].isspace():
                break
            if marked := after_mark("fact", line):
                found += _in_marked_line(marked)
            elif not capture.is_commit:  # a commit's body is full of measurements: "user: 2.1s -> 1.4s"
                found += _in_keyed_line(line, capture)
    return reversed(found)


def _in_marked_line(line: str) -> list[Statement]:
    return list(_keyed_values(line)) or [_statement_of(change) for change in changes_in(line)]


def _in_keyed_line(line: str, capture: ParsedCapture) -> list[Statement]:
    """In a commit, `key: …` is nearly always a scope. It counts only as "trial: 14 → 30 days" does."""
    found = []
    for said in _keyed_values(line):
        is_a_topic = re.fullmatch(r"[^\W\d][\w ./-]*", said.topic) and not _LABEL.fullmatch(said.topic)
        is_a_value = len(said.now.split()) <= _LONGEST_VALUE and ": " not in said.now and not _REMARK.match(said.now)
        if not is_a_topic or not is_a_value or is_tentative(line):
            break
        if not capture.is_commit:
            found.append(said)
        elif said.was:
            found.append(_changed(StatedChange(said.topic, said.was, said.now), capture))
    return found


def _keyed_values(line: str) -> Iterator[Statement]:
    """`topic: value`, or several with semicolons between."""
    for part in re.split(r"; (?=[^;:]+: )", line[:_LONGEST_LINE]):
        key, written, _ = fact_in(part)
        if not key or not sentences(written):
            return
        value = _REASON.split(sentences(written)[0])[0].rstrip(". ")
        readings = (*changes_in(f"change value: {value}"), *changes_in(f"value {value}"))
        changes = [change for change in readings if change.subject == "value"]  # not "mail: timeout from 5s to 9s"
        may_be_a_range = re.match(r"(?i)from [$€£]?\d", value)  # "hours: from 9 to 5"
        if old := _WITH_THE_OLD_VALUE.fullmatch(value):
            yield Statement(key, old[1], old[2])
        elif changes and not may_be_a_range and len(re.findall("→|[-=]>", value)) < 2:  # or it is a series
            yield _statement_of(changes[0]._replace(subject=key))
        else:
            yield Statement(key, value)


def _deployed(version: str, place: str | None) -> Statement:
    topic = f"deployed to {re.sub('(?i)^prod$', 'production', place)}" if place else "deployed"
    return Statement(topic, version, home="releases")


def _set_anew(verb: str, topic: str, now: str) -> list[Statement]:
    """With no old value it starts no line. It is read so that a line which is there does not go stale."""
    is_a_name = " " not in now and (now[0].isupper() or verb in ("switch", "migrate"))
    if is_a_name or now.isdecimal() or _AMOUNT.fullmatch(now):
        return [Statement(topic, now, home=None)]
    return []


def _statement_of(change: StatedChange) -> Statement:
    """In "14 → 30 days", the old value is 14 days."""
    was = change.was
    unit = re.fullmatch(r"[\d.,]+( ?[^\W\d]+|%)", change.now)
    if unit and re.fullmatch(r"[\d.,]+", was):
        was += unit[1]
    return Statement(change.subject, change.now, was)


def _changed(change: StatedChange, capture: ParsedCapture, is_scoped: bool = False) -> Statement:
    statement = _statement_of(change)
    change = change._replace(was=statement.was)
    if not _is_a_bump(change) and (not capture.is_commit or _is_worth_a_line(change, capture)):
        # With no files there is nothing to check, so it is taken at its word.
        if not is_scoped and (not capture.files or _PROJECTS_CHOICE.fullmatch(change.subject)):
            return statement
        if capture.place:
            return statement._replace(place=capture.place)
    return statement._replace(home=None, must_match=True)


def _is_a_bump(change: StatedChange) -> bool:
    """A version gets no line of its own: the manifest has it, and changes without saying so."""
    if _are_amounts(change):
        return False
    is_a_version = change.now[0].isdigit() or re.sub(r"[\d.x]", "", change.was) == re.sub(r"[\d.x]", "", change.now)
    return is_a_version or change.verb in _BUMP_VERBS


def _are_amounts(change: StatedChange) -> bool:
    """Numbers with no unit are amounts in "the rate limit from 18 to 20", but not in "Node from 18 to 20"."""
    if re.fullmatch(r"[\d,]+", change.was + change.now):
        is_a_name = change.subject.split()[-1].istitle()
        return bool(_COUNTED.search(change.subject)) or (change.verb in _COUNTING_VERBS and not is_a_name)
    return bool(_AMOUNT.fullmatch(change.was) and _AMOUNT.fullmatch(change.now))


def _is_worth_a_line(change: StatedChange, commit: ParsedCapture) -> bool:
    """A new amount, a switch, or a move between named things. Any other change is the code's own business."""
    follows_its_verb = re.search(rf"(?i)\b{change.verb}.*{re.escape(change.subject)}", commit.subject)
    # In "Finish switch from Travis to CircleCI", nothing is called Finish.
    if OUTDATED in commit.tags or not follows_its_verb or not _is_a_plain_topic(change.subject):
        return False
    if _are_amounts(change):
        return f"{change.now} for " not in commit.subject  # or it holds for that one case
    capitals_inside = re.findall(r"[a-z][A-Z][a-z]", f"{change.was} {change.now}")  # one may be a name: GitHub
    if len(capitals_inside) > 1 or re.search(r"[a-z][A-Z]", change.subject) or _CODE.search(" ".join(change)):
        return False
    if any(_DESCRIPTION.match(value) for value in (change.was, change.now)):
        return False
    are_names = change.was[0].isupper() and change.now[0].isupper()
    if _PROJECTS_CHOICE.fullmatch(change.subject):
        return are_names or change.verb in ("switch", "chang", "migrat")  # not "Move pricing from header to footer"
    return change.verb == "switch" or (are_names and change.verb in ("mov", "migrat"))


def _is_a_plain_topic(subject: str) -> bool:
    """A noun phrase such as "grace period of unpaid accounts", and no scrap of a sentence such as "workers again"."""
    words = subject.lower().split()
    small = [word for word in words if word in COMMON_WORDS]
    only_join = set(small) <= _JOINING_WORDS and words[0] not in small and words[-1] not in small
    has_a_word = re.search(r"(?<!\w)[^\W\d]+(?!\w)", subject)  # "pg0" names a thing, and not what it has
    return bool(only_join and has_a_word and re.fullmatch(r"[\w`. -]+", subject) and not _VAGUE.search(subject))
