"""The pages that a fold is working on, from the transaction that will commit them."""

from collections.abc import Callable, Container
from itertools import islice

from innernet_tui.engine.folding.dated_lists import BLANK_PAGES, has_dated_lines
from innernet_tui.engine.pages import save
from innernet_tui.engine.store import commits, contents
from innernet_tui.engine.store.records import State, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.model.pages import ABSENT, Edit
from innernet_tui.text.names import name_key

_VERSIONS_LOOKED_AT = 50


class WorkingPages:
    def __init__(self, view_of: Callable[[str], View]) -> None:
        """`view_of` gives the view that a slot is read from."""
        self._view_of = view_of
        self._read: dict[str, tuple[State | None, str]] = {}
        self._written: dict[str, tuple[str, str]] = {}
        self._kept_by_folds: dict[str, bool] = {}

    def __getitem__(self, name: str) -> str:
        slot = slot_of(name, "dimension")
        return self._written[slot][1] if slot in self._written else self._stored(name)[1]

    def __setitem__(self, name: str, text: str) -> None:
        self._written[slot_of(name, "dimension")] = name, text

    def edits(self) -> dict[str, Edit]:
        """Checked, and only for the pages that changed."""
        found = ((name, text, *self._stored(name)) for _, (name, text) in sorted(self._written.items()))
        return save.checked(
            [
                Edit(state.name if state else name, text, base=state.version if state else ABSENT)
                for name, text, state, stored in found
                if text != stored
            ]
        )

    def is_kept_by_folds(self, name: str) -> bool:
        """A `decisions` page that people began is theirs, until they merge a fold's lines into it."""
        if name not in self._kept_by_folds:
            self._kept_by_folds[name] = name_key(name) in BLANK_PAGES and self._is_new_or_folded(name)
        return self._kept_by_folds[name]

    def _is_new_or_folded(self, name: str) -> bool:
        state, text = self._stored(name)
        if state is None or has_dated_lines(text):
            return True
        view = self._view_of(state.slot)
        revisions = list(islice(view.revisions(state.lineage, _VERSIONS_LOOKED_AT), _VERSIONS_LOOKED_AT))
        # The oldest of these is the page's first version, or else shows who has been writing it.
        return commits.with_serials(view.tx, [revisions[-1].serial])[0].action == "fold" or text == BLANK_PAGES.get(
            name
        )

    def written_at(self, name: str, says_it: Callable[[str], bool], ignoring: Container[str] = ()) -> int:
        """When the stored page came to say something. 0 if it does not, or if that commit's action is ignored."""
        state = self._stored(name)[0]
        if state is None:
            return 0
        view, serial = self._view_of(state.slot), 0
        for revision in islice(view.revisions(state.lineage, _VERSIONS_LOOKED_AT), _VERSIONS_LOOKED_AT):
            if not revision.version or not says_it(contents.read(view.tx, revision.version)):
                break
            serial = revision.serial
        found = commits.with_serials(view.tx, [serial] if serial else [])
        return found[0].created_at if found and found[0].action not in ignoring else 0

    def _stored(self, name: str) -> tuple[State | None, str]:
        slot = slot_of(name, "dimension")
        if slot not in self._read:
            view = self._view_of(slot)
            state = view.get(slot)
            self._read[slot] = state, contents.read(view.tx, state.version) if state else BLANK_PAGES.get(name, "")
        return self._read[slot]
