"""The engine's side of `backend/reviews.py`."""

from collections.abc import Iterator, Sequence

from innernet_tui.engine import lookup
from innernet_tui.engine.branches import anchors
from innernet_tui.engine.branches.diffs import diff_of
from innernet_tui.engine.branches.local_branches import LocalBranches
from innernet_tui.engine.branches.moved_pages import lineage_now
from innernet_tui.engine.branches.three_way import Delta, branch_deltas, by_slot
from innernet_tui.engine.described_commits import described
from innernet_tui.engine.review import looks
from innernet_tui.engine.review.read_state import news_since, only_follows_renames
from innernet_tui.engine.scope import LocalPart
from innernet_tui.engine.store import contents, threads
from innernet_tui.engine.store.read_marks import LOOKS, READ_MARKS, ReadMarkRow
from innernet_tui.engine.store.records import kind_of, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput
from innernet_tui.model.branches import Resolution
from innernet_tui.model.changes import Patch
from innernet_tui.model.pages import Ref
from innernet_tui.model.reviews import AcceptedPage, ReadMark, ReadPage, ReadState, Review, Unseen
from innernet_tui.text.names import name_key

_STAMP_DIGITS = 10  # of each version


class LocalReviews(LocalPart):
    def get(self, branch: str) -> Review:
        with self._scope.reading() as tx:
            chain = lookup.branch_named(tx, branch)
            deltas = branch_deltas(tx, chain)
            marks = [
                ReadMark(delta.shown.name, kind_of(delta.shown.slot), state, _stamp(delta))
                for delta, state in self._states(View(tx, chain), deltas)
            ]
            found = anchors.described(tx, chain, threads.on_branch(tx, chain.name, resolved=True), deltas)
            return Review(diff_of(tx, chain, deltas), tuple(marks), tuple(found), self._scope.author, tx.revision)

    def mark(self, branch: str, read: Sequence[ReadPage] = (), unread: Sequence[Ref] = ()) -> int:
        with self._scope.writing() as tx:
            chain, person = lookup.branch_named(tx, branch), name_key(self._scope.author)
            view, rows = View(tx, chain), []
            for page in read:
                if not all(contents.holds(tx, version) for version in (page.version, page.base) if version):
                    raise InvalidInput(f"{page.name!r} never had that version. Take it from the branch's comparison.")
                lineage = lookup.lineage_named(view, page.name, page.kind)
                rows.append(ReadMarkRow(chain.name, person, lineage, page.name, page.version, page.base))
            READ_MARKS.put(tx, *rows)
            if rows:
                now = {lineage: page.version for lineage, page in view.find_many(row.lineage for row in rows).items()}
                looks.keep(self._scope, view, [row.lineage for row in rows if row.version == now.get(row.lineage)])
            for ref in unread:
                lineage = lookup.lineage_named(view, *ref)
                READ_MARKS.remove(tx, branch=chain.name, person=person, lineage=lineage)
                LOOKS.remove(tx, branch=chain.name, person=person, lineage=lineage)
            if unread:  # and the marks that those pages have from before they moved
                lineages = {lookup.lineage_named(view, *ref) for ref in unread}
                for lineage, row in self._marks(view, branch_deltas(tx, chain)).items():
                    if lineage in lineages:
                        READ_MARKS.remove(tx, branch=chain.name, person=person, lineage=row.lineage)
        return len(read) + len(unread)

    def since_read(self, branch: str, refs: Sequence[Ref]) -> tuple[Patch, ...]:
        with self._scope.reading() as tx:
            chain = lookup.branch_named(tx, branch)
            deltas, view = branch_deltas(tx, chain), View(tx, chain)
            rows, changes = self._marks(view, deltas), by_slot(deltas)
            wanted = (changes.get(slot_of(*ref)) for ref in refs)
            patches = (
                news_since(view, delta, rows[delta.shown.lineage], self._scope.author)
                for delta in wanted
                if delta and delta.shown.lineage in rows
            )
            return tuple(filter(None, patches))

    def look(self, branch: str, head: str, shown: Sequence[Ref] = (), *, whole: bool = True) -> None:
        with self._scope.writing() as tx:
            chain, commit = lookup.branch_named(tx, branch), lookup.commit_named(tx, head)
            if commit.branch != chain.name:
                raise InvalidInput(f"That commit is on {commit.branch}. Give the `head` of {chain.name}'s diff.")
            changes = by_slot(branch_deltas(tx, chain)) if shown else {}
            deltas = filter(None, (changes.get(slot_of(*ref)) for ref in shown))
            pages = [lineage for delta in deltas for lineage in delta.lineages]
            looks.keep(self._scope, View(tx, chain, commit.serial), [*pages, looks.WHOLE] if whole else pages)

    def unseen(self, branch: str) -> Unseen:
        with self._scope.reading() as tx:
            view = View(tx, lookup.branch_named(tx, branch))
            seen, states = looks.Looks(self._scope, view), self._states(view, branch_deltas(tx, view.chain))
            unread = [delta for delta, state in states if state != "read" and not seen.was_shown(delta)]
            pages = tuple(Ref(delta.shown.name, kind_of(delta.shown.slot)) for delta in unread)
            is_guarded = seen.has_looked and self._scope.is_protected(tx)
            new = seen.new_commits({lineage for delta in unread for lineage in delta.lineages}) if is_guarded else []
            return Unseen(view.chain.head_hash, pages, is_guarded, described(tx, new), tuple(seen.changes_in(new)))

    def accept(self, branch: str, resolution: Resolution) -> AcceptedPage:
        with self._scope.writing() as tx:
            chain = lookup.branch_named(tx, branch)
            slot = slot_of(resolution.name, resolution.kind)
            slots = {one for delta in branch_deltas(tx, chain) if slot in delta.slots for one in delta.slots}
            commit = LocalBranches(self._scope).resolve(branch, [resolution]).commit
            with self._scope.reading() as after:  # `tx` still holds the counters from before the commit
                resolved = [
                    one for one in branch_deltas(after, lookup.branch_named(after, branch)) if slots & {*one.slots}
                ]
            self.mark(branch, [_as_it_stands(delta) for delta in resolved])
        return AcceptedPage(commit, self.get(branch))

    def _states(self, view: View, deltas: Sequence[Delta]) -> Iterator[tuple[Delta, ReadState]]:
        rows, has_renames = self._marks(view, deltas), any(delta.change().old_name for delta in deltas)
        for delta in deltas:
            if row := rows.get(delta.shown.lineage):
                yield delta, "changed" if news_since(view, delta, row, self._scope.author) else "read"
            else:
                yield delta, "read" if has_renames and only_follows_renames(view, delta) else "unread"

    def _marks(self, view: View, deltas: Sequence[Delta]) -> dict[int, ReadMarkRow]:
        """By the lineage that each page is listed under. One that moved may have been marked under another."""
        rows = READ_MARKS.rows(view.tx, branch=view.chain.name, person=name_key(self._scope.author))
        listed = {delta.base.lineage: delta.shown.lineage for delta in deltas if delta.base and len(delta.pages) == 1}
        listed |= {delta.shown.lineage: delta.shown.lineage for delta in deltas}
        marks = {listed.get(row.lineage) or lineage_now(view, row.lineage): row for row in rows}
        return marks | {row.lineage: row for row in rows}


def _as_it_stands(delta: Delta) -> ReadPage:
    version, base = (state.version if state else None for state in (delta.branch, delta.base))
    return ReadPage(delta.shown.name, version, base, kind_of(delta.shown.slot))


def _stamp(delta: Delta) -> str:
    return ".".join(state.version[:_STAMP_DIGITS] if state else "" for state in (delta.trunk, delta.base, delta.branch))
