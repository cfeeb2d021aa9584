"""Whether a later commit of the main branch took a commit back."""

import re

from innernet_tui.engine.repo_files import on_main
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.reasons import Reason
from innernet_tui.text.terms import Word, query_words

_REVERT = Word("revert")
_SHORT_SHA = 7
_MOST_TURNS = 4
# "This reverts commit 1a2b3c4.", "Revert #12 and #13", and GitHub's "Reverts team/atlas#12".
_NAME = r"(?:[0-9a-f]{7,64}|[\w./-]*#\d+)\b"
_REVERTS = re.compile(
    rf"(?i)(?<!partially )(?<!partly )\breverts?:? (?:commits? |PR )?({_NAME}(?:(?:,|,? and) {_NAME})*)"
)
_PULL_REQUEST = re.compile(r"\((#\d+)\)$|^Merge pull request (#\d+)")


def revert_of(tx: Tx, commit: Reason, turns: int = _MOST_TURNS) -> Reason | None:
    """A revert that was itself reverted does not count.

    It is known by the sha, the pull request or the subject that it names, as a rebase or a squash changes the sha.
    """
    if not commit.sha or not turns:
        return None
    number = "".join(found.groups("")) if (found := _PULL_REQUEST.search(commit.subject)) else ""
    short = commit.sha[:_SHORT_SHA]
    ways = ([Word(short, short)], query_words(f"{number} "), query_words(f"{commit.subject} "))
    for other in (other for words in ways if words for other in on_main(tx, [_REVERT, *words], commit.serial)):
        if _takes_back(other, commit, number) and not revert_of(tx, other, turns - 1):
            return other
    return None


def _takes_back(later: Reason, commit: Reason, number: str) -> bool:
    said = " ".join([later.subject, *later.sentences])
    for name in re.findall(_NAME, " ".join(_REVERTS.findall(said))):
        if commit.sha.startswith(name) or (number and name.endswith(number)):
            return True
    # Many commits may be called "Fix a typo", and a revert touches the files of the one that it means.
    has_its_files = not (later.paths and commit.paths) or not set(later.paths).isdisjoint(commit.paths)
    return has_its_files and bool(
        re.match(rf'(?i)(?:\S+: )?revert:? "?{re.escape(commit.subject)}(?:"|$)', later.subject)
    )
