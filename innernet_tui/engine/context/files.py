"""The files that commits touched, under the paths that they have today."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from math import sqrt

from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.store import passages, reasons
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.reasons import Reason
from innernet_tui.text import ranking
from innernet_tui.text.terms import Word, path_word, spaced_terms

_NAMED = 3
_LOOKED_AT = 8
_MOST_MOVES = 10  # of one file
_NEWEST = 20
_BESIDE_THE_CODE = re.compile(
    r"(?i)(?:^|[/_.-])(?:tests?|specs?|docs?|examples?|lock|snap)(?:$|[/_.-])|\.(?:mdx?|rst)$"
)


def is_code(path: str) -> bool:
    return not _BESIDE_THE_CODE.search(path)


def on_main(tx: Tx, words: Sequence[Word], after: int) -> Iterator[Reason]:
    """The last few commits of the main branch that have these words and are later than number `after`, newest first.

    What they say is told with other commits, where no label would show. So no unreviewed one is among them.
    """
    ids = passages.id_range(tx)
    for id in tx.sql.text_index.find("commits", words, ids[after + 1 :], _NEWEST):
        for commit in reasons.on_trunk(tx, [id - ids.start]):
            if not (commit.unmerged or Labels(tx).of_writer(commit.writer).get("unreviewed")):
                yield commit


def touching(tx: Tx, path: str, after: int = 0) -> Iterator[Reason]:
    """The main branch's last few commits to a file, newest first."""
    return (commit for commit in on_main(tx, [path_word(path)], after) if path in commit.paths)


def path_now(tx: Tx, path: str, after: int = 0) -> str | None:
    """Where the main branch has a file that it had at commit number `after`. None if it has removed it since."""
    for _ in range(_MOST_MOVES):
        moved_away = ranking.marked(path_word(path), ranking.IN_TITLE)
        moves = (one for one in on_main(tx, [moved_away], after) if path in dict(one.moves))
        move = next(moves, None)
        if move is None or any(touching(tx, path, move.serial)):
            break
        path, after = dict(move.moves)[path], move.serial
        if not path:
            return None
    return path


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
