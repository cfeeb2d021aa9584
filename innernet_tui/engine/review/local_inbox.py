"""The engine's side of `backend/inbox.py`.

A page without others' changes is worked out as an undo is, by a three-way merge for each run of their commits, newest
first. Say an agent turns "A. B." into "A1. B.", and the reader then makes it "A1. B2.". Reversing the agent's run on
today's text gives "A. B2.". The inbox shows that against today's text, so the reader's own edit is neither shown nor
taken back.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from innernet_tui.engine import lookup
from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.described_commits import described
from innernet_tui.engine.handoffs import LocalHandoffs
from innernet_tui.engine.list_limits import position, rows_wanted
from innernet_tui.engine.pages import save
from innernet_tui.engine.scope import Scope, iso_time
from innernet_tui.engine.store import commits, contents
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.read_marks import (
    CAUGHT_UP,
    SEEN_HANDOFFS,
    CaughtUpRow,
    SeenHandoffRow,
    TrunkWrite,
    trunk_writes,
)
from innernet_tui.engine.store.records import State, digest, kind_of, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput, Moved, NotFound, Refused
from innernet_tui.model.changes import Patch
from innernet_tui.model.inbox import InboxAuthor, InboxChange, InboxList, InboxPatch
from innernet_tui.model.page_change import Change, ChangeStatus
from innernet_tui.model.pages import ABSENT, TRUNK, Page, PageEntry, Ref, Saved
from innernet_tui.text.names import name_key
from innernet_tui.text.truncate import one_line

_FIRST_LOOK = 1000  # commits, for someone who has never caught up
_COMMITS_SHOWN = 5  # with each page


class Overlap(Exception):
    """A later edit that is to stay changed the same text."""


def credited(write: TrunkWrite) -> str:
    """A fold runs under the name of whoever set it off, but they did not write it."""
    return f"{write.author} (fold)" if write.trigger == "fold" else write.author


class UnseenPage(NamedTuple):
    """`start` is the page before the first of `writes`, which is by someone else. The last is how it stands now."""

    start: State | None
    writes: list[TrunkWrite]

    @property
    def now(self) -> State | None:
        return self.writes[-1].state

    @property
    def shown(self) -> State | None:
        """None for a page that came and went."""
        return self.now or self.start

    def without(self, tx: Tx, is_taken_back: Callable[[TrunkWrite], bool]) -> Page | None:
        """The page with those writes reversed, or None if it would not exist. Raises `Overlap`."""
        runs, before = [], self.start
        for taken_back, run in groupby(self.writes, key=is_taken_back):
            after = list(run)[-1].state
            if taken_back:
                runs.append((before, after))
            before = after
        page = lookup.page_or_none(tx, self.now)
        for before, after in reversed(runs):
            page = _reversed(page, lookup.page_or_none(tx, before), lookup.page_or_none(tx, after))
        return page

    def change_from(self, old_name: str | None) -> Change:
        """`old_name` is None if the page did not exist."""
        shown = self.shown
        assert shown is not None
        status: ChangeStatus = "removed" if self.now is None else "added" if old_name is None else "modified"
        return Change(shown.name, kind_of(shown.slot), status, None if old_name == shown.name else old_name)


def _reversed(now: Page | None, before: Page | None, after: Page | None) -> Page | None:
    if now == after:
        return before
    if before in (now, after):
        return now
    if now is None or before is None or after is None:
        raise Overlap
    from innernet_tui.text.merge import merge_page

    text = merge_page(now.kind, after.content, now.content, before.content).text
    if text is None:
        raise Overlap
    return Page(before.name if now.name == after.name else now.name, text, digest(text.encode()), now.kind)


class LocalInbox:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._person = name_key(scope.author)

    def list(self, *, cursor: str | None = None, limit: int = 200) -> InboxList:
        start = position(cursor) or 0
        end = start + rows_wanted(limit)
        with self._scope.reading() as tx:
            since = self._caught_up(tx)
            changes, serials = [], dict[str, set[int]]()
            for page in self._unseen(tx, since, trunk_writes(tx, since)):
                if (change := self._change(tx, page)) is not None:
                    changes.append(change)
                    for write in filter(self._is_others, page.writes):
                        serials.setdefault(credited(write), set()).add(write.serial)
            authors = _authors(tx, serials, changes)
            rank = {author.author: place for place, author in enumerate(authors)}
            changes.sort(key=lambda one: (rank[one.authors[0]], slot_of(one.change.name, one.change.kind)))
            unreviewed = Labels(tx).unreviewed_handoffs(after=self._seen_handoff(tx)) if not start else []
            return InboxList(
                since=commits.with_serial(tx, since).hash.hex(),
                head=tx.trunk.head_hash,
                commits=sum(author.commits for author in authors),
                authors=authors,
                changes=tuple(changes[start:end]),
                next=str(end) if end < len(changes) else None,
                total=len(changes),
                handoffs=tuple(map(LocalHandoffs(self._scope).get, unreviewed[:limit])),
            )

    def compare(self, refs: Sequence[Ref]) -> tuple[InboxPatch, ...]:
        found = []
        with self._scope.reading() as tx:
            for page in self._unseen_among(tx, refs):
                before, now = self._before(tx, page), lookup.page_or_none(tx, page.now)
                if before != now:
                    serials = [write.serial for write in reversed(page.writes) if self._is_others(write)]
                    patch = Patch(page.change_from(before.name if before else None), before, now)
                    found.append(InboxPatch(patch, described(tx, commits.with_serials(tx, serials[:_COMMITS_SHOWN]))))
        return tuple(found)

    def take_back(self, *, pages: Sequence[Ref] = (), author: str | None = None, head: str | None = None) -> Saved:
        if not pages and author is None:
            raise InvalidInput("Name the pages to take back, or an author.")

        def is_taken_back(write: TrunkWrite) -> bool:
            return self._is_others(write) and author in (None, credited(write))

        with self._scope.writing() as tx:
            since, seen = self._caught_up(tx), _trunk_serial(tx, head)
            unseen = self._unseen_among(tx, pages) if pages else self._unseen(tx, since, trunk_writes(tx, since))
            restored: list[tuple[UnseenPage, Page | None]] = []
            for page in unseen:
                assert page.shown is not None
                if any(write.serial > seen for write in filter(is_taken_back, page.writes)):
                    raise Moved(f"{page.shown.name!r} has changed again since you looked. Look at the inbox again.")
                try:
                    wanted = page.without(tx, is_taken_back)
                except Overlap:
                    raise Refused(
                        f"Later edits to {page.shown.name!r} overlap what you would take back, so nothing was written. "
                        "Edit the page, or `undo` the commit to settle it in the resolver."
                    ) from None
                if wanted != lookup.page_or_none(tx, page.now):
                    restored.append((page, wanted))
            if not restored:
                raise NotFound("Your inbox has no such change to take back. `innernet-tui inbox` lists what it has.")
            return self._restore(tx, restored, author)

    def catch_up(self, head: str | None = None, *, handoff: int | None = None) -> str:
        with self._scope.writing() as tx:
            serial = _trunk_serial(tx, head)
            CAUGHT_UP.put(tx, CaughtUpRow(self._person, serial))
            seen = tx.handoffs if handoff is None else min(handoff, tx.handoffs)
            if seen > self._seen_handoff(tx):
                SEEN_HANDOFFS.put(tx, SeenHandoffRow(self._person, seen))
            return commits.with_serial(tx, serial).hash.hex()

    def _is_others(self, write: TrunkWrite) -> bool:
        if write.trigger in ("mcp", "fold"):
            return True
        if write.is_history:
            return False
        writer = write.author.rpartition(", via ")[0] or write.author  # "Robin, via dana" is Robin's git commit
        return self._person not in (name_key(writer), name_key(write.author))

    def _caught_up(self, tx: Tx) -> int:
        """The serial of the last commit that is not in the inbox."""
        for row in CAUGHT_UP.rows(tx, person=self._person):
            return row.serial
        first = commits.first_of_its_own(tx, after=max(tx.trunk.length - _FIRST_LOOK, 1))
        return commits.along(tx, tx.trunk.id, first - 1, 1)[0].serial if first else tx.trunk.head

    def _seen_handoff(self, tx: Tx) -> int:
        return max((row.number for row in SEEN_HANDOFFS.rows(tx, person=self._person)), default=0)

    def _unseen(self, tx: Tx, since: int, writes: Sequence[TrunkWrite]) -> Sequence[UnseenPage]:
        by_page: dict[int, list[TrunkWrite]] = {}
        for write in writes:
            by_page.setdefault(write.lineage, []).append(write)
        then = View(tx, tx.trunk, since)
        same_name = then.get_many(own[0].state.slot for own in by_page.values() if own[0].state)
        known = {state.lineage: state for state in same_name.values()}
        pages = []
        for lineage, own in by_page.items():
            first = next((index for index, write in enumerate(own) if self._is_others(write)), None)
            if first is not None:
                start = own[first - 1].state if first else known.get(lineage) or then.find(lineage)
                pages.append(UnseenPage(start, own[first:]))
        return [page for page in pages if page.shown]

    def _unseen_among(self, tx: Tx, refs: Sequence[Ref]) -> Sequence[UnseenPage]:
        since, trunk = self._caught_up(tx), View(tx, tx.trunk)
        lineages = dict.fromkeys(filter(None, (trunk.last_lineage(slot_of(*ref)) for ref in refs)))
        return self._unseen(tx, since, [write for lineage in lineages for write in trunk_writes(tx, since, lineage)])

    def _before(self, tx: Tx, page: UnseenPage) -> Page | None:
        """Where the reader has since edited the very text that others changed, the diff shows both."""
        try:
            return page.without(tx, self._is_others)
        except Overlap:
            return lookup.page_or_none(tx, page.start)

    def _change(self, tx: Tx, page: UnseenPage) -> InboxChange | None:
        """Texts are read only for a page that the reader has edited too."""
        others = [write for write in page.writes if self._is_others(write)]
        before = page.start if len(others) == len(page.writes) else self._before(tx, page)
        if _name_and_version(before) == _name_and_version(page.now):
            return None
        stamp = ".".join(side.version[:10] if side else "" for side in (before, page.now))
        authors = tuple(dict.fromkeys(map(credited, reversed(others))))
        return InboxChange(page.change_from(before.name if before else None), authors, stamp)

    def _restore(self, tx: Tx, restored: Sequence[tuple[UnseenPage, Page | None]], author: str | None) -> Saved:
        trunk = View(tx, tx.trunk)
        after: dict[str, State | None] = {page.now.slot: None for page, _ in restored if page.now}
        entries = []
        for page, wanted in restored:
            assert page.shown is not None
            if wanted is None:
                entries.append(PageEntry(page.shown.name, page.change_from(None).kind, ABSENT))
                continue
            slot = slot_of(wanted.name, wanted.kind)
            if after[slot] if slot in after else trunk.get(slot):
                raise Refused(f"Another page is now called {wanted.name!r}, so nothing was written. Rename it first.")
            version = contents.add(tx, wanted.content, page.shown.version)
            after[slot] = State(slot, wanted.name, version, page.shown.lineage)
            entries.append(PageEntry(wanted.name, wanted.kind, version))
        whose = f"{author}'s" if author else "the"
        message = f"Take back {whose} changes to {save.named_briefly([entry.name for entry in entries])}"
        chain = self._scope.commit(tx, tx.trunk, "save", message, save.placed(trunk, after, trunk.get_many(after)))
        added, removed = sum(not page.now for page, _ in restored), sum(not wanted for _, wanted in restored)
        return Saved(chain.head_hash, tuple(entries), added, len(restored) - added - removed, removed)


def _name_and_version(page: Page | State | None) -> tuple[str, str] | None:
    return (page.name, page.version) if page else None


def _trunk_serial(tx: Tx, head: str | None) -> int:
    if head is None:
        return tx.trunk.head
    commit = lookup.commit_named(tx, head)
    if commit.branch != TRUNK:
        raise InvalidInput(f"That commit is on {commit.branch}. Name one of trunk's, such as the inbox's `head`.")
    return commit.serial


def _authors(tx: Tx, serials: dict[str, set[int]], changes: Sequence[InboxChange]) -> tuple[InboxAuthor, ...]:
    names = sorted(serials, key=lambda name: -max(serials[name]))
    newest = commits.with_serials(tx, [max(serials[name]) for name in names])
    pages = Counter(author for change in changes for author in change.authors)
    return tuple(
        InboxAuthor(name, len(serials[name]), pages[name], iso_time(commit.created_at), _subject(commit.message))
        for name, commit in zip(names, newest, strict=True)
    )


def _subject(message: str) -> str:
    return one_line(message[:1000].lstrip().partition("\n")[0], 200)
