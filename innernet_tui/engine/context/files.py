"""The files that commits touched, under the paths that they have today."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from math import sqrt

from innernet_tui.engine.repo_files import path_now
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.reasons import Reason
from innernet_tui.text.terms import Word, spaced_terms

_NAMED = 3
_LOOKED_AT = 8
_BESIDE_THE_CODE = re.compile(
    r"(?i)(?:^|[/_.-])(?:tests?|specs?|docs?|examples?|lock|snap)(?:$|[/_.-])|\.(?:mdx?|rst)$"
)


def is_code(path: str) -> bool:
    return not _BESIDE_THE_CODE.search(path)


class FileLines:
    """A line for each of some commits. A file comes sooner if it is code, has the words, or others touched it too."""

    def __init__(self, tx: Tx, commits: Sequence[Reason], words: Sequence[Word]) -> None:
        self._now = cache(partial(path_now, tx))
        self._needles = [f" {word.exact} ".encode() for word in words]
        self._shared = Counter[str]()
        for commit in commits:
            self._shared.update(dict.fromkeys(commit.paths, 1 / sqrt(len(commit.paths) or 1)))

    def of(self, commit: Reason) -> str:
        """Such as "Files: src/kiln.py, old.py (removed) +2"."""
        moved = {old for old, new in commit.moves if new}
        paths = sorted((path for path in commit.paths if path not in moved), key=self._worth, reverse=True)
        now = {path: self._now(path, commit.serial - 1) for path in paths[:_LOOKED_AT]}
        named = [*dict.fromkeys(filter(None, now.values())), *(f"{path} (removed)" for path in now if not now[path])]
        more = len(paths) - len(named[:_NAMED])
        return f"Files: {', '.join(named[:_NAMED])}{f' +{more}' if more else ''}" if named else ""

    def _worth(self, path: str) -> tuple[int, float]:
        terms = spaced_terms(path)
        return 2 * is_code(path) + sum(needle in terms for needle in self._needles), self._shared[path]
