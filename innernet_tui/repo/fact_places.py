"""Where a commit's "from X to Y" holds today.

"Raise the disk size from 50 GB to 100 GB" does not say whose disk, and may be years old. Its diff does: it wrote
`disk_size = 100` in `ci/runner.tf`. If that is still the file's one `disk_size`, the file is the fact's *place*.
With no place the commit starts no line, unless it is about the whole project, as "Switch pricing from…" is.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from innernet_tui.engine.folding.parsed_capture import ParsedCapture, parse_message
from innernet_tui.engine.folding.rules import RevertFact, SetFact, propose
from innernet_tui.engine.folding.statements import Statement, is_side_file
from innernet_tui.folders.asking_git import Git
from innernet_tui.repo.commits import CloneCommit
from innernet_tui.text.names import name_key
from innernet_tui.text.values.words import topic_words

_MOST_FILES = 10
_LINES_OF_A_SETTING = 3
_SMALLER_UNITS = (1, 60, 1000, 3600)  # code may count minutes or hours in seconds, and seconds in milliseconds
_PROSE_FILE = re.compile(r"(?i)\.(?:md|rst|adoc)$|(?:^|/)change(?:s|log)")


class Places(NamedTuple):
    """By sha: the file in which a commit's value still stands, and the commits whose value has gone from theirs."""

    standing: dict[str, str]
    outdated: set[str]


def places(git: Git, commits: Sequence[CloneCommit]) -> Places:
    """`commits` are oldest first, and end at their branch's tip."""
    found = Places({}, set())
    said = [(commit, statement) for commit in commits for statement in _statements(commit)]
    for commit, statement in said:
        file = _file_of(git, commit, statement) if statement.home == "facts" and statement.was else ""
        if not file:
            continue
        # The last word on a topic answers for the earlier ones, which are its history.
        topic = name_key(statement.topic)
        last, last_said = [(one, its) for one, its in said if name_key(its.topic) == topic and file in one.paths][-1]
        if _still_stand(git, _written(git, last, last_said, file), file, tip=commits[-1].sha):
            found.standing[commit.sha] = file
        else:
            found.outdated.add(commit.sha)
    return found


def _statements(commit: CloneCommit) -> Iterator[Statement]:
    """Those that would set their topic's line, supposing that the commit has a place."""
    subject = parse_message(commit.message).subject
    if not re.search(r"(?i) to |→|[-=]>", subject):
        return
    supposed = ParsedCapture(subject, sha=commit.sha, files=commit.paths, place="somewhere")
    for edit in propose(supposed):
        if isinstance(edit, SetFact) and not edit.statement.must_match:
            yield edit.statement
        elif isinstance(edit, RevertFact) and not edit.statement.must_match:
            yield Statement(edit.statement.topic, now=edit.statement.was, was=edit.statement.now, home=None)


def _file_of(git: Git, commit: CloneCommit, said: Statement) -> str:
    """Of several that got the value, the one nearest the top."""
    files = sorted(_setting_files(commit), key=lambda file: file.count("/"))
    return next((file for file in files[:_MOST_FILES] if _written(git, commit, said, file)), "")


def _setting_files(commit: CloneCommit) -> list[str]:
    """Tests and a changelog only follow a value, but a handbook has nothing except prose."""
    files = [file for file in commit.paths if not is_side_file(file)]
    return [file for file in files if not _PROSE_FILE.search(file)] or files


def _written(git: Git, commit: CloneCommit, said: Statement, file: str) -> list[str]:
    """The lines of the file in which the commit wrote the value. None, if this clone lacks the file."""
    removed, added = _diff(git, commit.sha, file)
    # A line with both values tells of the change, as a comment does, and stays whatever becomes of the code.
    with_new = [line for line in added if _has(line, said.now) and not _has(line, said.was) and line not in removed]
    is_an_amount = bool(re.match(r"\W?\d", said.now))
    is_small = len(added) <= _LINES_OF_A_SETTING and len(_setting_files(commit)) == 1
    if not with_new:
        # Only the message speaks. "To 5s" is not believed of `delay = 4`, and a name that no line has is a description.
        is_in_doubt = any(re.search(r"\d", line) for line in added) if is_an_amount else bool(said.place)
        return added if is_small and not is_in_doubt else []
    # Only the setting's name shows what a number counts. `range(4)` and `maxLength: 250` do not.
    if is_an_amount and not _names(said.topic, [file.rpartition("/")[2], *with_new]):
        return []
    if any(_has(line, said.was) for line in removed):
        # Code mentions a name for many reasons. A larger commit does not show that one file is where it was set.
        return with_new if is_small or is_an_amount or not said.place else []
    # "Increase the delay from 1s to 15s" is a range if it brings in the 1, or if the 15 was there before.
    is_a_range = any(_has(line, said.was) for line in added) or any(_has(line, said.now) for line in removed)
    return with_new if is_small and not is_a_range else []


def _diff(git: Git, sha: str, file: str) -> tuple[list[str], list[str]]:
    """The lines that a commit removed from a file, and those that it added."""
    patch = git.ask("diff-tree", "--patch", "--unified=0", f"{sha}^", sha, "--", f":(top,literal){file}")
    hunks = patch.partition("\n@@")[2]
    removed, added = ("\n".join(re.findall(rf"(?m)^[{sign}](.*)", hunks)) for sign in "-+")
    return _lines(removed), _lines(added)


def _still_stand(git: Git, written: Sequence[str], file: str, tip: str) -> bool:
    """Whether the file has these lines and no others like them. Among many a `memory: …`, which one is meant?"""
    shapes = {_shape(line) for line in written}
    alike = [line for line in _lines(git.ask("cat-file", "blob", f"{tip}:{file}")) if _shape(line) in shapes]
    return bool(written) and sorted(alike) == sorted(written)


def _names(topic: str, code: Sequence[str]) -> bool:
    """The stem of "memory" is "memori", which its own line would lack."""
    return any(word.removesuffix("i") in line.lower() for word in topic_words(topic) for line in code)


def _lines(text: str) -> list[str]:
    """Those that have words and are no comment, however they are spaced."""
    return [" ".join(line.split()) for line in text.split("\n") if re.match(r"(?!(?:\s*#|\s*//+|\s+\*) )\W*\w", line)]


def _shape(line: str) -> str:
    """`memory: 512M` and `memory: 1.5G` have one shape."""
    return re.sub(r"\b\d[\w.]*", "0", line)


def _has(line: str, value: str) -> bool:
    """`LIMIT = 2_000` has "2,000 requests" and "2s", and `import okhttp3` has "OkHttp". No line has an empty value."""
    line, value = (re.sub(r"(?<=\d)[,_](?=\d{3})", "", text.lower()) for text in (line, value))
    amount = re.match(r"\W?(\d+(?:\.\d+)?)", value)
    if amount:
        spellings = [float(amount[1]) * unit for unit in ((1,) if value.isdecimal() else _SMALLER_UNITS)]
        return any(float(number) in spellings for number in re.findall(r"\d+(?:\.\d+)?", line))
    words = re.findall(r"[^\W_]+", value)
    return bool(words) and all(word in line for word in words)
