"""The keyed facts that a capture states. What is not plainly a fact is left alone.

A git commit is read strictly, since it describes a change to code: `frontend: dark mode` says where the work was
done, and not what the frontend is. Text that someone captured by hand, or marked `fact:`, is taken at its word.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from innernet_tui.engine.folding import phrases, vocabulary
from innernet_tui.engine.folding.parsed_capture import ParsedCapture, plain, split_scope
from innernet_tui.text.commit_messages import paragraphs
from innernet_tui.text.facts import fact_in
from innernet_tui.text.names import name_key

Home = Literal["facts", "releases"]

_MOST_STATEMENTS = 100
_NUMBER = r"(?:[<>=~^!]{1,2} ?)?v?\d[\w.*+!-]*"
_VERSION = rf"(?:{_NUMBER}(?:, ?[<>=~^!]{{1,2}} ?\d[\w.*+-]*)*|[0-9a-f]{{7,40}})"
_BUMP = re.compile(
    r"(?i)(?:bump(?:s|ed)?|(?:upgrade|update|downgrade)[sd]?|pin(?:s|ned)?) (?:up )?(?:the )?"
    rf"(?P<topic>(?:\S+ ){{0,3}}?\S+?)(?: requirement)?(?::? (?:from |(?=\S+ ?(?:→|->)))(?P<was>{_VERSION}))?"
    rf"(?: to (?:version )?|==| ?(?:→|->) ?)(?P<now>(?:(?-i:[A-Z][a-z]+) )?{_VERSION})"
    r"(?=$|[,;]| (?:for|to|and|because|since|so) |\s*\()"
)
_FINAL_TAG = re.compile(r"(?i)(?:(?:release|rel|version)[-_/]?)?v?(\d+(?:\.\d+)+)")
_RELEASE = re.compile(r"(?i)(?:released?|version):? (?:version )?v?(\d+\.\d[\w.+-]*)")
_DEPLOY = re.compile(
    r"(?i)deploy(?:ed)? (?:version )?(v?\d[\w.+-]*|[0-9a-f]{7,40})(?: (?:to|on) (?:the )?([\w-]{1,30}))?"
)
_ROLLBACK = re.compile(r"(?i)roll(?:ed)? ?back (?:([\w-]{1,30}) )?to (v?\d[\w.+-]*)(?: (?:on|in) ([\w-]{1,30}))?")
# An emoji, a ticket or a kind of commit. Unlike a scope, these do not narrow what the subject is about.
_LEAD = re.compile(r"(?:[^\w*`]{1,3} |\[[A-Z]{2,10}-\d+\] |[A-Z]{2,10}-\d+:? |(?i:feat|chore|fact|decision)!?: )*")
_MARKED = re.compile(r"(?i)\b(?:fact|decision): ")
_TRAILER = re.compile(r"[A-Z][a-z]*(?:-\w+)+:")


class Statement(NamedTuple):
    """`home` is the page for a topic that no page has yet. With none, it may only update a fact that is known.

    With `must_match`, it does even that only where `was` is the value that stands.
    """

    topic: str
    now: str
    was: str = ""
    home: Home | None = "facts"
    must_match: bool = False


def statements(capture: ParsedCapture) -> list[Statement]:
    """One for each topic. The subject's wins over the body's."""
    if capture.release:
        final = _FINAL_TAG.fullmatch(capture.release)
        return [Statement("version", final[1], home="releases")] if final else []
    if vocabulary.is_tentative(plain(capture.subject)):
        return []
    found: dict[str, Statement] = {}
    for statement in (*_in_subject(capture), *_in_body(capture)):
        topic = " ".join(re.sub("[`\"']", "", statement.topic).split())
        if fact_in(f"- {topic}: x").key == topic and statement.now:
            found.setdefault(name_key(topic), statement._replace(topic=topic, was=_with_unit(statement)))
    return list(found.values())[:_MOST_STATEMENTS]


def is_version(value: str) -> bool:
    return bool(re.fullmatch(_VERSION, value.strip("`")))


def same(one: str, other: str) -> bool:
    """Whether two spellings are one value."""
    return _comparable(one) == _comparable(other)


def _comparable(value: str) -> str:
    bare = " ".join(re.sub(r"[`*\"']|(?<=\D)-", " ", name_key(value)).split()).rstrip(".")
    return re.sub(r"^v(?=\d)|^(?:an?|the) ", "", bare)


def _with_unit(statement: Statement) -> str:
    """In "14 → 30 days", the old value is 14 days."""
    unit = re.fullmatch(r"[\d.,]+( ?[^\W\d]+|%)", statement.now)
    return statement.was + unit[1] if unit and re.fullmatch(r"[\d.,]+", statement.was) else statement.was


def _in_subject(capture: ParsedCapture) -> Iterator[Statement]:
    subject = plain(capture.subject)
    line = _LEAD.sub("", subject, count=1)
    is_commit = capture.is_commit and not _MARKED.search(subject.removesuffix(line))
    scope, action = split_scope(line)
    if line.lower().startswith(("bump ", "switch ", "change ")):  # "Switch pricing: per seat → flat" has no scope
        scope, action = "", line
    if is_commit and vocabulary.is_about_tests_or_docs(split_scope(subject)[0], capture.files):
        return
    if not is_commit and (release := _RELEASE.fullmatch(line)):
        yield Statement("version", release[1].rstrip("."), home="releases")
    elif deploy := _DEPLOY.fullmatch(action):
        yield _deployed(deploy[1], deploy[2])
    elif not is_commit and (back := _ROLLBACK.fullmatch(action)):
        yield _deployed(back[2], back[1] or back[3])
    elif bump := _BUMP.match(action):
        yield from _bumped(bump, is_commit)
    elif said := list(phrases.in_sentence(action, is_commit=is_commit)):
        # Under a scope, "the timeout" is that part's timeout. It is the page's only if the page has the old value.
        yield from _only_where_named(said) if scope and is_commit else _facts(said)
    else:
        yield from _in_line(line, is_commit)


def _in_body(capture: ParsedCapture) -> Iterator[Statement]:
    """Paragraphs that are all `topic: value` lines. The last word on a topic comes first."""
    for paragraph in reversed(paragraphs(capture.body)):
        lines = paragraph.split("\n")
        if all(fact_in(line).key and not re.search(r"^\s|:\s{2}", line) for line in lines):
            for line in reversed(lines):
                if marked := _MARKED.match(line):
                    yield from _in_line(line[marked.end() :], is_commit=False)
                elif not _TRAILER.match(line):
                    said = _in_line(line, capture.is_commit)
                    # A commit's body is full of measurements: "user: 2.1s -> 1.4s".
                    yield from (one._replace(home=None, must_match=True) for one in said) if capture.is_commit else said


def _in_line(line: str, is_commit: bool) -> Iterator[Statement]:
    """In a commit, `topic: value` is a new fact only as a price, or as one amount in place of another."""
    for said in phrases.in_line(line):
        if not is_commit or said.now[0] in "$€£" or vocabulary.are_amounts(said.was, said.now):
            yield Statement(said.topic, said.now, said.was)
        else:
            yield from _only_where_named([said])


def _bumped(found: re.Match[str], is_commit: bool) -> Iterator[Statement]:
    """A package's version gets no line of its own: the manifest has it, and changes without saying so."""
    topic, was, now = found["topic"], (found["was"] or "").rstrip("."), found["now"].rstrip(".")
    if topic.lower() in ("version", "package version", "project version"):
        return  # releases come from tags
    is_a_floor = re.fullmatch(r"(?i)msrv|minimum .*version", topic)
    is_a_fact = is_a_floor or (not is_commit and "." not in now)
    yield Statement(topic, now, was, "facts" if is_a_fact else None)


def _deployed(version: str, place: str | None) -> Statement:
    topic = f"deployed to {re.sub('(?i)^prod$', 'production', place)}" if place else "deployed"
    return Statement(topic, version, home="releases")


def _facts(found: Iterable[phrases.Said]) -> Iterator[Statement]:
    for said in found:
        yield Statement(
            said.topic, said.now, said.was, "facts" if said.sure else None, bool(said.was and not said.sure)
        )


def _only_where_named(found: Iterable[phrases.Said]) -> Iterator[Statement]:
    return (Statement(said.topic, said.now, said.was, None, must_match=True) for said in found if said.was)
