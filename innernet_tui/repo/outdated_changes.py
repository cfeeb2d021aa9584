"""Which "from X to Y" messages the repository itself contradicts.

"Raise the timeout from 30s to 60s" was true when it was written. If its line `timeout = 60` has since been changed,
and no later message said so, a fact made of it would be wrong. So the newest commit on each topic is held against the
code, and if it fails, the commits on that topic start no fact. The earlier ones need no look: they are its history.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from innernet_tui.engine.folding.parsed_capture import parse_message
from innernet_tui.engine.folding.rules import RevertFact, SetFact, propose
from innernet_tui.engine.folding.statements import Statement
from innernet_tui.folders.asking_git import Git
from innernet_tui.repo.commits import GitCommit
from innernet_tui.text.names import name_key

_MAY_STATE_A_CHANGE = re.compile(r"(?i) to |→|[-=]>")
_LINES_OF_A_SETTING = 10


class _Diff(NamedTuple):
    """Lines without their indentation, so that one which was only moved or indented is in both."""

    removed: set[str]
    added: set[str]


def outdated(git: Git, commits: Sequence[GitCommit]) -> set[str]:
    """The shas of those that must start no fact. `commits` are oldest first, and end at the main branch's tip."""
    newest: dict[str, tuple[GitCommit, Statement]] = {}
    starting: dict[str, list[str]] = {}
    for commit in commits:
        for statement in _statements(commit):
            topic = name_key(statement.topic)
            newest[topic] = commit, statement
            if statement.home == "facts" and statement.was:
                starting.setdefault(topic, []).append(commit.sha)
    found: set[str] = set()
    for topic, shas in starting.items():
        if _is_contradicted(git, *newest[topic], tip=commits[-1].sha):
            found.update(shas)
    return found


def _statements(commit: GitCommit) -> Iterator[Statement]:
    """Those that would set their topic's line, whatever it says."""
    if not _MAY_STATE_A_CHANGE.search(commit.message):
        return
    for edit in propose(parse_message(commit.message)._replace(sha=commit.sha, files=commit.paths)):
        if isinstance(edit, SetFact) and not edit.statement.must_match:
            yield edit.statement
        elif isinstance(edit, RevertFact) and not edit.statement.must_match:
            yield Statement(edit.statement.topic, now=edit.statement.was, was=edit.statement.now, home=None)


def _is_contradicted(git: Git, commit: GitCommit, said: Statement, tip: str) -> bool:
    """An empty commit is not, and neither is one whose files this clone lacks."""
    if not commit.parents or not commit.paths:
        return False
    made = _diff(git, commit.parents[0], commit.sha, commit.paths)
    since = _diff(git, commit.sha, tip, commit.paths)
    gone = since.removed - since.added
    with_old = {line for line in made.added if _has(line, said.was)}
    with_new = {line for line in made.added if _has(line, said.now)}
    # A line with both values tells of the change, as a changelog does, and stays whatever becomes of the code.
    setting = with_new - with_old
    if setting and any(_has(line, said.was) for line in made.removed):
        return len(setting & gone) >= len(setting - gone)
    # "Increase the delay from 1s to 15s" is a range if it brings in the 1, or if the 15 was there before.
    is_a_range = with_old - with_new or any(_has(line, said.now) for line in made.removed)
    if setting and is_a_range:
        return True
    # "Cut the build time from 9 to 2 minutes" is a measurement if it took many lines and none of them had the 9.
    if re.match(r"\W?\d", said.now) and len(made.added) > _LINES_OF_A_SETTING:
        return True
    # The code spells the values otherwise, as 120 for "2 minutes", so any of its lines may be the one.
    return bool(made.added & gone)


def _diff(git: Git, old: str, new: str, paths: Sequence[str]) -> _Diff:
    patch = git.ask("diff-tree", "--patch", "--unified=0", old, new, "--", *(f":(top,literal){path}" for path in paths))
    diff = _Diff(set(), set())
    for line in patch.split("\n"):
        text = line[1:].strip()
        if not re.search(r"\w", text) or line.startswith(("--- ", "+++ ")):
            continue
        if line[0] == "-":
            diff.removed.add(text)
        elif line[0] == "+":
            diff.added.add(text)
    return diff


def _has(line: str, value: str) -> bool:
    """`LIMIT = 2_000` has "2,000 requests", and `import okhttp3` has "OkHttp". No line has an empty value."""
    line, value = (re.sub(r"(?<=\d)[,_](?=\d{3})", "", text.lower()) for text in (line, value))
    amount = re.match(r"\W?(\d+(?:\.\d+)?)", value)
    if amount:
        return amount[1] in re.findall(r"\d+(?:\.\d+)?", line)
    words = re.findall(r"[^\W_]+", value)
    return bool(words) and all(word in line for word in words)
