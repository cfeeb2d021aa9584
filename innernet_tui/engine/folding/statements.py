"""The keyed facts that a capture states. What is not plainly a fact is left alone."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from innernet_tui.engine.folding import phrases, vocabulary
from innernet_tui.engine.folding.parsed_capture import ParsedCapture, paragraphs, plain, split_scope
from innernet_tui.text.facts import fact_in
from innernet_tui.text.names import name_key

Home = Literal["facts", "dependencies", "releases"]

_MOST_STATEMENTS = 100
_NUMBER = r"(?:[<>=~^!]{1,2} ?)?v?\d[\w.*+!-]*"
_VERSION = rf"(?:{_NUMBER}(?:, ?[<>=~^!]{{1,2}} ?\d[\w.*+-]*)*|[0-9a-f]{{7,40}})"
_BUMP = re.compile(
    rf"(?i)(?:^(?:bump(?:s|ed)?|(?:upgrade|update|downgrade)[sd]?|pin(?:s|ned)?) (?:up )?|, (?:and )?| and )"
    rf"(?P<topic>(?:\S+ ){{0,2}}?\S+?)(?: requirement)?(?::? (?:from |(?=\S+ ?(?:→|->)))(?P<was>{_VERSION}))?"
    rf"(?: to (?:version )?|==| ?(?:→|->) ?)(?P<now>(?:(?-i:[A-Z][a-z]+) )?{_VERSION})"
    r"(?: in /(?P<folder>\S+))?(?=$|[,;]| (?:in|with|for|to|and|because|since|so|recursively|across) |\s*\()"
)
_LISTED_BUMP = re.compile(
    rf"(?m)^(?:Updates `(?P<topic>[^`\n]+)`|Bumps \[(?P<linked>[^]\n]+)\]\(\S+\))"
    rf" from (?P<was>{_VERSION}) to (?P<now>{_VERSION})$"
)
_RELEASE = re.compile(
    r"(?i)(?:(?:prepare )?(?:release[ds]?|version):? (?:version )?|(?=v\d))v?(\d+\.\d[\w.+-]*)(?: release)?"
)
_DEPLOY = re.compile(
    r"(?i)deploy(?:ed)? (?:version )?(v?\d[\w.+-]*|[0-9a-f]{7,40})(?: (?:to|on) (?:the )?([\w-]{1,30}))?"
)
_ROLLBACK = re.compile(r"(?i)roll(?:ed)? ?back (?:([\w-]{1,30}) )?to (v?\d[\w.+-]*)(?: (?:on|in) ([\w-]{1,30}))?")
_LEAD = re.compile(  # an emoji, a ticket or a kind of commit
    r"(?:[^\w*`]{1,3} |\[[\w -]{1,20}\] |[A-Z]{2,10}-\d+:? |(?i:feat|chore|fact|decision)(?:\(.*?\))?!?: )*"
)
_QUANTITY = re.compile(r"(?i)(?:price|fee|cost|rate|limit|quota|timeout|threshold|discount|margin|tax|ratio)s?")
_MANIFEST = re.compile(
    r"(?i)lock|requirements|package\.json|\.toml|setup\.(?:py|cfg)|go\.mod|gemfile|pom\.xml|workflows/"
)


class Statement(NamedTuple):
    """`home` is the page for a topic that no page has yet. With none, it may only update a fact that is known."""

    topic: str
    now: str
    was: str = ""
    home: Home | None = "facts"


def statements(capture: ParsedCapture) -> list[Statement]:
    """One for each topic. The subject's wins over the body's."""
    found: dict[str, Statement] = {}
    if vocabulary.is_tentative(plain(capture.subject)):
        return []
    for statement in (*_in_subject(capture), *_in_body(capture)):
        topic = " ".join(re.sub("[`\"']", "", statement.topic).split())
        if fact_in(f"- {topic}: x").key == topic and statement.now:
            found.setdefault(name_key(topic), statement._replace(topic=topic))
    return list(found.values())[:_MOST_STATEMENTS]


def is_version(value: str) -> bool:
    return bool(re.fullmatch(_VERSION, value.strip("`")))


def same(one: str, other: str) -> bool:
    """Whether two spellings are one value."""
    return _comparable(one) == _comparable(other)


def _comparable(value: str) -> str:
    return re.sub(
        r"^v(?=\d)|^(?:an?|the) ", "", " ".join(re.sub(r"[`*\"']|(?<=\D)-", " ", name_key(value)).split()).rstrip(".")
    )


def _in_subject(capture: ParsedCapture) -> Iterator[Statement]:
    action = split_scope(capture.subject)[1]
    line = _LEAD.sub("", plain(capture.subject), count=1)
    action = line if line.lower().startswith(("bump ", "switch ", "change ")) else action  # "Bump version: 1 → 2"
    if release := _RELEASE.fullmatch(action) or _RELEASE.fullmatch(plain(capture.subject)):
        yield Statement("version", release[1].rstrip("."), home="releases")
    elif deploy := _DEPLOY.fullmatch(action):
        yield _deployed(deploy[1], deploy[2])
    elif (back := _ROLLBACK.fullmatch(action)) and not capture.is_commit:
        yield _deployed(back[2], back[1] or back[3])
    elif (first := _BUMP.match(action)) and action[0] not in ", ":
        yield from (_bump(found, capture) for found in (first, *_BUMP.finditer(action, first.end())))
    else:
        said = list(phrases.in_sentence(action, is_commit=capture.is_commit))
        yield from _facts(said or phrases.in_line(line, is_commit=capture.is_commit))


def _in_body(capture: ParsedCapture) -> Iterator[Statement]:
    folder = re.search(r" in /(\S+)", plain(capture.subject))
    for found in _LISTED_BUMP.finditer(capture.body):
        topic = _in_folder(found["topic"] or found["linked"], folder[1] if folder else None)
        yield Statement(topic, _tidy(found["now"]), _tidy(found["was"]), "dependencies")
    parts = paragraphs(capture.body)
    for before, paragraph in reversed(list(pairwise(["", *parts]))):
        lines = paragraph.split("\n")
        if paragraph.startswith("* ") and capture.is_commit:  # a squashed commit's steps, of which the last counts
            yield from (found for found in _in_subject(ParsedCapture(lines[0][2:200])) if found.topic == "version")
        elif capture.is_commit and before.endswith(":") and len(before.split()) > 2:
            continue  # an example, or a program's output
        elif all(fact_in(line).key and not re.search(r"^\s|:\s{2}", line) for line in lines):
            for line in reversed(lines):
                if not re.match(r"[A-Z][a-z]*(?:-\w+)+:", line):  # a trailer
                    yield from _facts(phrases.in_line(line, is_commit=capture.is_commit))


def _bump(found: re.Match[str], capture: ParsedCapture) -> Statement:
    topic, was, now = re.sub("(?i)^the ", "", found["topic"]), _tidy(found["was"] or ""), _tidy(found["now"])
    if topic.lower() in ("version", "package version", "project version"):
        return Statement("version", now.removeprefix("v"), was.removeprefix("v"), "releases")
    is_package = "." in now or "/" in topic or any(_MANIFEST.search(file) for file in capture.files)
    is_package = is_package and " " not in topic and topic.upper() != "MSRV" and not _QUANTITY.fullmatch(topic)
    is_named = bool(was) or " " not in topic or bool(re.search(r"(?i)\b(?:minimum|version)\b", topic))
    return Statement(
        _in_folder(topic, found["folder"]), now, was, "dependencies" if is_package else "facts" if is_named else None
    )


def _deployed(version: str, place: str | None) -> Statement:
    topic = f"deployed to {re.sub('(?i)^prod$', 'production', place)}" if place else "deployed"
    return Statement(topic, version, home="releases")


def _facts(found: Iterable[phrases.Said]) -> Iterator[Statement]:
    return (Statement(said.topic, said.now, said.was, "facts" if said.sure else None) for said in found)


def _in_folder(topic: str, folder: str | None) -> str:
    return f"{topic} ({folder})" if folder else topic


def _tidy(version: str) -> str:
    version = version.rstrip(".")
    return version[:7] if re.fullmatch("[0-9a-f]{40}", version) else version
