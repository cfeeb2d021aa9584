"""A memory's pages at one moment, as links see them. The moment may be one that a rename or a merge would bring."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from innernet_tui.engine.links.mentions import IndexedLink, Mentions
from innernet_tui.engine.store import contents
from innernet_tui.engine.store.fork_points import PageSides
from innernet_tui.engine.store.records import State, kind_of, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.model.pages import Ref
from innernet_tui.text.links.addresses import declared_paths, page_terms
from innernet_tui.text.links.anchors import Anchors
from innernet_tui.text.links.resolve import Destination, KnownPage, resolve
from innernet_tui.text.links.targets import links_of
from innernet_tui.text.markdown.links import LinkStyle, WrittenLink
from innernet_tui.text.tree import folders_of


def ref_of(state: State) -> Ref:
    return Ref(state.name, kind_of(state.slot))


class Snapshot:
    """A view, with `changes` laid over it. It is the `PageNames` that links are resolved among."""

    def __init__(self, mentions: Mentions, view: View, changes: Mapping[str, State | None] | None = None) -> None:
        self.mentions = mentions
        self.view = view
        self.changes = changes or {}
        self._states = dict(self.changes)
        self._by_lineage: dict[int, State | None] = {state.lineage: state for state in self.changes.values() if state}
        self._is_whole = False  # whether `_states` has every page
        self._known: dict[str, list[KnownPage]] = {}
        self._last_text = ("", "")  # a version and its text
        self._line_starts: dict[str, list[int]] = {}
        self._folders: dict[str, bool] = {}
        self._anchors: dict[str, Anchors] = {}

    def after(self, changes: Mapping[str, State | None]) -> "Snapshot":
        later = Snapshot(self.mentions, self.view, {**self.changes, **changes})
        if self._is_whole:
            later._states, later._is_whole = {**self._states, **changes}, True
        return later

    def state(self, ref: Ref | None) -> State | None:
        if ref is None or "\0" in ref.name:
            return None
        slot = slot_of(*ref)
        if slot not in self._states and not self._is_whole:
            self._states[slot] = self.view.get(slot)
        return self._states.get(slot)

    def states(self, slots: Iterable[str]) -> list[State]:
        """Those that exist, in name order."""
        wanted = sorted(slots)
        unknown = [slot for slot in wanted if slot not in self._states]
        self._states |= dict.fromkeys(unknown) | self.view.get_many(unknown)
        return [state for slot in wanted if (state := self._states[slot])]

    def every_state(self) -> list[State]:
        self._states = {state.slot: state for state in self.view.listed()} | self._states
        self._is_whole = True
        return self.states(self._states)

    def find(self, lineage: int) -> State | None:
        """The page with this identity, under whatever name it has here."""
        if lineage not in self._by_lineage:
            found = self.view.find(lineage)
            self._by_lineage[lineage] = found if found and found.slot not in self.changes else None
        return self._by_lineage[lineage]

    def text(self, state: State) -> str:
        if self._last_text[0] != state.version:
            self._last_text = state.version, contents.read(self.view.tx, state.version)
        return self._last_text[1]

    def has_had_since(self, state: State, line: str) -> int:
        """The serial of the commit since which a page has had this line."""
        serial = self.view.upto
        for revision in self.view.revisions(state.lineage, batch=8):
            if revision.version is None or line not in contents.read(self.view.tx, revision.version):
                break
            serial = revision.serial
        return serial

    def line_starts(self, state: State) -> list[int]:
        if state.version not in self._line_starts:
            self._line_starts[state.version] = [0, *(end.end() for end in re.finditer("\n", self.text(state)))]
        return self._line_starts[state.version]

    def links(self, state: State) -> list[WrittenLink]:
        return links_of(self.text(state), kind_of(state.slot))

    def anchors(self, state: State) -> Anchors:
        if state.version not in self._anchors:
            self._anchors[state.version] = Anchors(self.text(state))
        return self._anchors[state.version]

    def resolve(self, style: LinkStyle, target: str, source: State) -> Destination:
        return resolve(style, target, ref_of(source), self)

    def line_of(self, destination: Destination) -> int | None:
        """The line that a link leads to, or None if its page or its heading is not there."""
        state = self.state(destination.page)
        if state is None:
            return None
        if not destination.anchor or kind_of(state.slot) == "node":
            return 0
        return self.anchors(state).line_of(destination.anchor)

    def links_near(self, pages: Iterable[State]) -> Iterator[tuple[State, list[IndexedLink]]]:
        """Every link of the view's own pages that could lead to one of these, and some others."""
        found: dict[str, list[IndexedLink]] = {}
        for term in {term for state in pages for term in self._terms_of(state)[0]}:
            for slot, links in self.mentions.links_with(self.view, term).items():
                found.setdefault(slot, []).extend(links)
        for state in self.states(found.keys() - self.changes.keys()):
            yield state, sorted(found[state.slot], key=lambda link: link[2])

    def exact(self, ref: Ref) -> Ref | None:
        state = self.state(ref)
        return state and ref_of(state)

    def with_term(self, term: str) -> Sequence[KnownPage]:
        if term not in self._known and term.isprintable():
            details = self.mentions.slots_with(self.view, "names", term)
            kept = ((slot, *json.loads(detail)) for slot, detail in details.items() if slot not in self.changes)
            known = [KnownPage(Ref(name, kind_of(slot)), declared) for slot, name, declared in kept]
            self._known[term] = known + self._placed_by_term.get(term, [])
        return self._known.get(term, ())

    def has_folder(self, path: str) -> bool:
        if self._is_whole:
            return slot_of(path, "dimension") + "/" in self._every_folder
        if path not in self._folders and path.isprintable():
            prefix = slot_of(path, "dimension") + "/"
            changed = self._changed_by_folder.get(prefix, [])
            slots = [slot for slot in changed if self.changes[slot]]
            if not slots:
                following = self.view.listed("d:", after=prefix, limit=1 + len(changed))
                slots = [state.slot for state in following if state.slot not in self.changes]
            self._folders[path] = any(slot.startswith(prefix) for slot in slots)
        return self._folders.get(path, False)

    def _terms_of(self, state: State) -> tuple[set[str], KnownPage]:
        declared = declared_paths(state.name, self.text(state))
        return page_terms(state.name, declared), KnownPage(ref_of(state), declared)

    @cached_property
    def _placed_by_term(self) -> dict[str, list[KnownPage]]:
        placed: dict[str, list[KnownPage]] = {}
        for terms, page in (self._terms_of(state) for state in self.changes.values() if state):
            for term in terms:
                placed.setdefault(term, []).append(page)
        return placed

    @cached_property
    def _every_folder(self) -> set[str]:
        return {folder for slot, state in self._states.items() if state for folder in folders_of(slot)}

    @cached_property
    def _changed_by_folder(self) -> dict[str, list[str]]:
        changed: dict[str, list[str]] = {}
        for slot in self.changes:
            for folder in folders_of(slot):
                changed.setdefault(folder, []).append(slot)
        return changed


def branch_snapshot(mentions: Mentions, view: View, pages: Iterable[PageSides]) -> Snapshot:
    """A branch's pages. One that it moved by removing it and adding another has the removed one's lineage."""
    moved = {
        page.branch.slot: page.branch._replace(lineage=page.lineage)
        for page in pages
        if page.branch and page.branch.lineage != page.lineage
    }
    return Snapshot(mentions, view, moved)
