"""Finding the pages that mention something, without reading them all.

A table holds the terms of trunk's pages as of one commit. A lookup trusts it for each page that is still the same in
the view that is asked about, and reads the others. So an answer never depends on how far behind the table is, a save
never pays for it, and a store that cannot be written still answers. A call that had to read many of trunk's pages
leaves their terms in the table afterwards.
"""

import json
from contextlib import suppress

from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import contents, journal, mention_rows
from innernet_tui.engine.store.database import in_batches
from innernet_tui.engine.store.mention_rows import Subject
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, kind_of, to_json
from innernet_tui.engine.store.views import View
from innernet_tui.errors import StoreError, Unavailable
from innernet_tui.model.pages import Ref
from innernet_tui.progress import on_progress
from innernet_tui.text.links.addresses import declared_paths, page_terms
from innernet_tui.text.links.resolve import link_terms
from innernet_tui.text.links.targets import links_of
from innernet_tui.text.markdown.links import LinkStyle

_WORTH_KEEPING = 16  # pages; fewer are read again more quickly than they are written
_LONGEST_TERM = 200  # PostgreSQL limits the size of a key

Terms = dict[str, str]  # each term of a page, with a detail
IndexedLink = tuple[LinkStyle, str, int]  # a style, a target and a line


class Mentions:
    """For the length of one transaction."""

    def __init__(self, tx: Tx) -> None:
        self.tx = tx
        self._head, self._head_hash = tx.trunk.head, tx.trunk.head_hash
        self._progress: dict[Subject, int] = {}
        self._terms: dict[tuple[Subject, State], Terms] = {}
        self._unindexed: dict[tuple[Subject, int, int], tuple[set[str], dict[str, dict[str, str]]]] = {}
        self._worth_keeping: dict[Subject, dict[str, Terms]] = {}

    def slots_with(self, view: View, subject: Subject, term: str) -> dict[str, str]:
        """The view's pages that have a term, each with its detail."""
        unindexed, by_term = self._read_unindexed(view, subject)
        term = term[:_LONGEST_TERM]
        indexed = mention_rows.with_term(self.tx, subject, term)
        return {slot: detail for slot, detail in indexed.items() if slot not in unindexed} | by_term.get(term, {})

    def links_with(self, view: View, term: str) -> dict[str, list[IndexedLink]]:
        return {slot: json.loads(detail) for slot, detail in self.slots_with(view, "links", term).items()}

    def keep(self, scope: Scope) -> None:
        """Write what was read of trunk, in turns short enough to let other writers in.

        Rows of a page that changed after the table's commit are never trusted, so stopping halfway does no harm.
        """
        with suppress(StoreError, Unavailable):
            for subject, pages in self._worth_keeping.items():
                self._keep(scope, subject, pages)

    def _keep(self, scope: Scope, subject: Subject, pages: dict[str, Terms]) -> None:
        for slots in in_batches(sorted(pages)):
            with scope.writing() as tx:
                # After a `redact` the commit has another hash, and what was read may hold the removed text.
                is_same_log = tx.commits >= self._head and journal.record(tx, self._head).hash() == self._head_hash
                if not is_same_log or mention_rows.progress(tx, subject) != self._progress[subject]:
                    return
                newer = mention_rows.changed_after(tx, slots, self._head)
                mention_rows.replace(tx, subject, {slot: pages[slot] for slot in slots if slot not in newer})
                if slots[-1] == max(pages):
                    mention_rows.save_progress(tx, subject, self._head)

    def _read_unindexed(self, view: View, subject: Subject) -> tuple[set[str], dict[str, dict[str, str]]]:
        key = (subject, view.chain.id, view.upto)
        if key in self._unindexed:
            return self._unindexed[key]
        if subject not in self._progress:
            self._progress[subject] = mention_rows.progress(self.tx, subject)
            behind = self._apart_from_table(View(self.tx, self.tx.trunk), subject)
            if len(behind) >= _WORTH_KEEPING:
                self._worth_keeping[subject] = self._read(View(self.tx, self.tx.trunk), subject, behind)
        slots = self._apart_from_table(view, subject)
        by_term: dict[str, dict[str, str]] = {}
        for slot, terms in self._read(view, subject, slots).items():
            for term, detail in terms.items():
                by_term.setdefault(term, {})[slot] = detail
        self._unindexed[key] = slots, by_term
        return slots, by_term

    def _apart_from_table(self, view: View, subject: Subject) -> set[str]:
        table = View(self.tx, self.tx.trunk, self._progress[subject])
        trunk = View(self.tx, self.tx.trunk)
        return table.slots_apart_from(trunk) | view.slots_apart_from(trunk)

    def _read(self, view: View, subject: Subject, slots: set[str]) -> dict[str, Terms]:
        states = view.get_many(slots)
        unread = [state for state in states.values() if (subject, state) not in self._terms]
        for done, state in enumerate(unread, 1):
            self._terms[subject, state] = _terms_of(self.tx, subject, state)
            on_progress.get()(done, len(unread))
        return {slot: self._terms[subject, states[slot]] if slot in states else {} for slot in slots}


def _terms_of(tx: Tx, subject: Subject, state: State) -> Terms:
    ref, text = Ref(state.name, kind_of(state.slot)), contents.read(tx, state.version)
    if subject == "names":
        declared = declared_paths(state.name, text)
        return {term[:_LONGEST_TERM]: to_json([state.name, declared]) for term in page_terms(state.name, declared)}
    if subject == "values":
        from innernet_tui.text.values.statements import PageStatements  # slow to import, and links do without

        return {term[:_LONGEST_TERM]: "" for term in PageStatements(ref, text).terms()}
    by_term: dict[str, dict[tuple[LinkStyle, str], int]] = {}
    for link in links_of(text, ref.kind):
        for term in link_terms(link.style, link.target, ref.name):
            if term.isprintable():
                by_term.setdefault(term[:_LONGEST_TERM], {}).setdefault((link.style, link.target), link.line)
    return {term: to_json([(*link, line) for link, line in found.items()]) for term, found in by_term.items()}
