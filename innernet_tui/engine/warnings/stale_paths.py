"""Paths that a page or a guide names, and that the repo's main branch has since moved or removed."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial

from innernet_tui.engine import repo_files
from innernet_tui.engine.links.snapshot import Snapshot, ref_of
from innernet_tui.engine.store import guides
from innernet_tui.engine.store.commits import with_serials
from innernet_tui.engine.store.reasons import Reason
from innernet_tui.engine.store.records import State
from innernet_tui.engine.warnings.findings import place_of, warning_id
from innernet_tui.model.links import PageWarning
from innernet_tui.model.pages import GUIDE
from innernet_tui.text.links.targets import split_suffix
from innernet_tui.text.values.paths import NamedPath, is_given_as_present, is_in_code, named_paths, opens_as_a_record
from innernet_tui.text.values.statements import PageStatements

# A manual speaks of its reader's files, such as `.tool/config.yml`. So there, only the repo's source code counts.
_FOR_USERS = re.compile(
    rf"(?i)overview$|{GUIDE}(?!(?:.*/)?(?:agents?|claude|gemini|copilot-instructions|contributing|hacking"
    r"|develop(?:ing|ment)|testing|codeowners)(?:\.\w+)?$)"
)
_A_MAP_OF_THE_CODE = re.compile(r"(?i)[/:](?:readme\.\w+$|arch/)|architecture|codebase|internals")
_A_TOOLS_SETTINGS = re.compile(r"\.(?!git)\w")
_SOURCE_CODE = re.compile(
    r"^(?:src|lib|pkg|internal|packages|crates|tests?)/."
    r"|^[^.].*\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|swift|cs|c|cc|cpp|h|php|exs?|vue|svelte|sh)$"
)


def fate(new: str | None) -> str:
    return f"has moved to {new}" if new else "was removed"


def _only_quotes(state: State, page: PageStatements, named: NamedPath) -> bool:
    """The repo's own files are full of paths that show how something looks or once was, and send nobody there.

    No list of names knows every report and to-do list. So a link counts anywhere, and other paths only with their
    folder, in a guide whose name says that it tells of today's code. A manual's fenced code is a sample.
    """
    if named.is_linked:
        return False
    is_guide = guides.is_guide(state.slot)
    if not _FOR_USERS.match(state.name):
        return is_guide and named.is_a_name_alone
    if is_guide and (not _A_MAP_OF_THE_CODE.search(state.name) or opens_as_a_record(page.text)):
        return True
    return named.is_a_name_alone or is_in_code(page, named)


class StalePaths:
    """The search index must be up to date."""

    def __init__(self, pages: Snapshot) -> None:
        self._pages, tx = pages, pages.view.tx
        self._was_there = cache(lambda path: any(repo_files.touching(tx, path)) or any(repo_files.moving(tx, path)))
        self._namesakes = cache(partial(repo_files.namesakes, tx))
        self._now = cache(partial(repo_files.path_now, tx))

    def meant(self, state: State, named: NamedPath) -> str | None:
        """The first reading that the repo really had. A file's name alone means the one file that has had it."""
        if named.is_a_name_alone and not named.written.endswith("/"):
            namesakes = self._namesakes(named.written)
            return next(iter(namesakes)) if len(namesakes) == 1 else None
        readings = named.readings(state.name.removeprefix(GUIDE))
        if named.is_linked and guides.is_guide(state.slot):
            readings = readings[:1]  # a link leads to one place, even if no capture has told of that
        return next((path for one in readings for path in (one, f"{one}/") if self._was_there(path)), None)

    def later_than(self, state: State, named: NamedPath, commits: Iterable[Reason]) -> list[Reason]:
        """Those that came after the line was written. A guide is as old as its file's last commit."""
        tx = self._pages.view.tx
        if guides.is_guide(state.slot):
            last = next(repo_files.touching(tx, state.name.removeprefix(GUIDE)), None)
            serial, time = (last.serial, last.at) if last else (0, 0)
        else:
            serial = self._pages.has_had_since(state, place_of(self._pages, state, named.start, named.end).text)
            time = with_serials(tx, [serial])[0].created_at
        # `init` may bring old commits after a page was written.
        return [one for one in commits if one.serial > serial and (one.at >= time or not one.is_from_init)]

    def on(self, state: State, start: int = 0, end: int | None = None) -> Iterator[PageWarning]:
        """One for each place. Those of one path have one id."""
        page = PageStatements(ref_of(state), self._pages.text(state))
        for named in named_paths(page.text, start, end):
            if named.is_linked and split_suffix(named.written)[1] and not guides.is_guide(state.slot):
                continue  # a link to a page is for `dead_link` to judge
            old = self.meant(state, named)
            if old is None or (new := self._now(old)) == old or self._may_mean_another(state, named, old, new):
                continue
            if is_given_as_present(page, named, new) and not _only_quotes(state, page, named):
                yield PageWarning(
                    "stale_path",
                    state.name,
                    f"{state.name} names {old}, but that {fate(new)}.",
                    warning_id(state, "path", old, state.name if guides.is_guide(state.slot) else ""),
                    place_of(self._pages, state, named.start, named.end),
                    fix=new and named.respelled(state.name.removeprefix(GUIDE), old, new),
                )

    def _may_mean_another(self, state: State, named: NamedPath, old: str, new: str | None) -> bool:
        """`Gemfile` may be anyone's, and `src/index.ts` any package's. So `old` must have gone after it was written."""
        if named.is_linked:
            return False
        if new is None and guides.is_guide(state.slot) and _A_TOOLS_SETTINGS.match(named.written):
            return True
        tx = self._pages.view.tx
        move = next(repo_files.moving(tx, old))
        edits = [one.serial for one in repo_files.touching(tx, state.name.removeprefix(GUIDE))]
        if _FOR_USERS.match(state.name) and (not _SOURCE_CODE.search(old) or min(edits, default=0) > move.serial):
            return True
        is_sure = not (named.is_a_name_alone or self._namesakes(named.written) - {old})
        only_gained_a_folder = f"/{new}".rstrip("/").endswith(f"/{named.written}".rstrip("/"))
        if is_sure and not only_gained_a_folder:
            return False
        if only_gained_a_folder and named.is_a_name_alone:
            return True
        # A long pull passes over commits, so a guide that no capture has touched may be of any age.
        is_dated = bool(edits) or not guides.is_guide(state.slot)
        return not (is_dated and self.later_than(state, named, [move]))
