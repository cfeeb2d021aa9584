"""Reading and writing pages and nodes. What writes is imported on first use, so that a read starts quickly."""

from collections.abc import Callable, Collection, Sequence

from innernet_tui.engine import lookup
from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.list_limits import rows_wanted
from innernet_tui.engine.scope import LocalPart, iso_time
from innernet_tui.engine.store import contents, guides
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import kind_of, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.model.pages import ABSENT, Edit, Kind, Page, PageEntry, PageList, Ref, Saved
from innernet_tui.text.names import name_key
from innernet_tui.text.secret_check import without_secrets

Writer = Callable[[Tx, Chain], Saved]


class LocalPages(LocalPart):
    def list(
        self,
        *,
        branch: str | None = None,
        at: str | None = None,
        kind: Kind | None = None,
        contains: str = "",
        cursor: str | None = None,
        skip: int = 0,
        limit: int = 200,
    ) -> PageList:
        limit = rows_wanted(limit, skip)
        prefix, contains = slot_of("", kind) if kind else "", name_key(contains)
        with self._scope.reading() as tx:
            view = self._view(tx, branch, at)
            states = view.listed(prefix, contains, cursor or "", skip, limit + 1)
            total, label = view.total(prefix, contains), Labels(tx).of_branch(view.branch_of())
        entries = tuple(PageEntry(state.name, kind_of(state.slot), state.version) for state in states[:limit])
        return PageList(entries, states[limit - 1].slot if len(states) > limit else None, total, **label)

    def read(self, name: str, *, kind: Kind = "dimension", branch: str | None = None, at: str | None = None) -> Page:
        return self.read_many([Ref(name, kind)], branch=branch, at=at)[0]

    def read_many(self, refs: Sequence[Ref], *, branch: str | None = None, at: str | None = None) -> tuple[Page, ...]:
        with self._scope.reading() as tx:
            view = self._view(tx, branch, at)
            states = (guides.named(tx, ref.name) or lookup.state_named(view, *ref) for ref in refs)
            return tuple(lookup.labelled_page(view, state) for state in states)

    def versions(
        self, refs: Sequence[Ref], *, branch: str | None = None, at: str | None = None
    ) -> tuple[PageEntry, ...]:
        by_slot = {slot_of(*ref): ref for ref in refs}
        with self._scope.reading() as tx:
            view = self._view(tx, branch, at)
            states = view.get_many(by_slot)
            return tuple(
                PageEntry(state.name, ref.kind, state.version) if state else PageEntry(*ref, ABSENT)
                for slot, ref in by_slot.items()
                if (state := states.get(slot)) or view.last_lineage(slot)
            )

    def save(self, edits: Sequence[Edit], *, branch: str | None = None, message: str = "") -> Saved:
        from innernet_tui.engine.pages import save

        checked = save.checked(edits)
        return self._write(branch, checked, lambda tx, chain: save.save(self._scope, tx, chain, checked, message))

    def rename(
        self, name: str, new_name: str, *, kind: Kind = "dimension", branch: str | None = None, base: str | None = None
    ) -> Saved:
        from innernet_tui.engine.pages.renaming import rename

        ref = Ref(name, kind)
        return self._write(branch, None, lambda tx, chain: rename(self._scope, tx, chain, ref, new_name, base))

    def supersede(
        self,
        name: str,
        old: str,
        new: str,
        *,
        topic: str = "",
        branch: str | None = None,
        base: str | None = None,
        message: str = "",
    ) -> Saved:
        from innernet_tui.engine.pages import save
        from innernet_tui.engine.pages.ledger_limit import SUPERSEDE
        from innernet_tui.text import facts

        def write(tx: Tx, chain: Chain) -> Saved:
            page = lookup.page_of(tx, lookup.state_named(View(tx, chain), name, "dimension"))
            # From the text that the caller saw, so that a stale supersede comes back with a proposal.
            seen = contents.read(tx, base) if base and contents.holds(tx, base) else page.content
            today = iso_time(self._scope.clock())[:10]
            text = facts.supersede(seen, old, new, date=today, page=page.name, topic=topic)
            edits = save.checked([Edit(page.name, text, base=base or page.version)])
            told = "\n\n".join(filter(None, (message.strip(), f"{_gist(old)} → {_gist(new)}")))
            return save.save(self._scope, tx, chain, edits, f"{SUPERSEDE}{page.name}: {told}", limits_ledgers=True)

        return self._write(branch, [slot_of(name, "dimension")], write)

    def _view(self, tx: Tx, branch: str | None, at: str | None) -> View:
        return lookup.view_of(tx, branch, at)

    def _write(self, branch: str | None, slots: Collection[str] | None, writer: Writer) -> Saved:
        """Every write goes through here. `slots` are those that it depends on, or None if that may be any."""
        with self._scope.writing() as tx:
            return writer(tx, lookup.chain_named(tx, branch))


def _gist(text: str) -> str:
    line = " ".join(without_secrets(text).split())
    return line if len(line) <= 40 else line[:39] + "…"
