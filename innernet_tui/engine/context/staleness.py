"""What has happened to the files that an excerpt names."""

from collections.abc import Iterator

from innernet_tui.engine import repo_files
from innernet_tui.engine.links.mentions import Mentions
from innernet_tui.engine.links.snapshot import Snapshot
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State
from innernet_tui.engine.store.views import View
from innernet_tui.engine.warnings.findings import not_dismissed
from innernet_tui.engine.warnings.stale_paths import StalePaths, fate
from innernet_tui.text.values.paths import named_paths

_MANY_COMMITS = 5


def notes_on(tx: Tx, state: State, start: int, end: int) -> Iterator[str]:
    """For this stretch of a page. What is gone comes first."""
    pages = Snapshot(Mentions(tx), View(tx, tx.trunk))
    paths = StalePaths(pages)
    for warning in not_dismissed(tx, paths.on(state, start, end)):
        yield f"{warning.place.found} {fate(warning.fix)}"
    for named in named_paths(pages.text(state), start, end):
        path = paths.meant(state, named)
        if path is None or path.endswith("/") or repo_files.path_now(tx, path) != path:
            continue
        commits = repo_files.touching(tx, path)  # a merge only repeats what its commits did
        changes = [one for one in commits if not (one.is_a_bots or one.subject.startswith("Merge "))]
        if len(changes) >= _MANY_COMMITS and len(paths.later_than(state, named, changes)) >= _MANY_COMMITS:
            yield f"{path} has changed in {_MANY_COMMITS} or more commits since this was written"
