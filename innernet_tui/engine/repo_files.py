"""What the main branch's captured commits did to a path. A folder's ends in `/`. It is read from the search index."""

from collections.abc import Iterator, Sequence

from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.store import passages, reasons
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.reasons import Reason
from innernet_tui.text import ranking
from innernet_tui.text.terms import Word, path_word, whole_path_word

_MOST_MOVES = 10  # of one file
_NEWEST = 20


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
    """The main branch's last few commits that left something at a path, newest first."""
    for commit in on_main(tx, [whole_path_word(path)], after):
        left = {*commit.paths, *(new for _, new in commit.moves)} - {old for old, _ in commit.moves}
        if path in left or (path.endswith("/") and any(one.startswith(path) for one in left)):
            yield commit


def moving(tx: Tx, path: str, after: int = 0) -> Iterator[Reason]:
    """The last few that moved or removed it, newest first."""
    moved_away = ranking.marked(path_word(path), ranking.IN_TITLE)
    return (commit for commit in on_main(tx, [moved_away], after) if path in dict(commit.moves))


def namesakes(tx: Tx, ending: str) -> set[str]:
    """The paths that lately had a file, and that end like this: in `kiln.py`, or in `src/kiln.py`."""
    paths = (path for commit in on_main(tx, [path_word(ending)], 0) for path in commit.paths)
    return {path for path in paths if f"/{path}".endswith(f"/{ending}")}


def path_now(tx: Tx, path: str, after: int = 0) -> str | None:
    """Where the main branch has a file that it had at commit number `after`. None if it has removed it since."""
    for _ in range(_MOST_MOVES):
        move = next(moving(tx, path, after), None)
        if move is None or any(touching(tx, path, move.serial)):
            break
        path, after = dict(move.moves)[path], move.serial
        if not path:
            return None
    return path
