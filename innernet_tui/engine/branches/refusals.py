"""A reviewer's no: keeping it, giving its reason, and knowing the same text when it comes again.

Dropping or parking someone else's change refuses it, and so does taking trunk's side against it. An undo or a revival
lifts that, but only a person's lifts a person's. The reason is the body of that commit's message, with what people said
in the threads that were open then or are now.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from innernet_tui.engine import lookup
from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.branches.three_way import Delta
from innernet_tui.engine.scope import Scope, iso_time
from innernet_tui.engine.store import commits, contents, journal, refusals, senders, threads
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.commits import CommitRow
from innernet_tui.engine.store.details import details_from
from innernet_tui.engine.store.fork_points import by_lineage
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, kind_of
from innernet_tui.engine.store.refusals import REFUSALS, RefusalRow
from innernet_tui.engine.store.threads import ThreadRow
from innernet_tui.engine.store.views import View
from innernet_tui.text.truncate import one_line

# Any refusal is looked for on its own page. Looking on other pages reads their texts, so it has limits.
_NEWEST_ON_ANY_PAGE = 30
_PAGES_COMPARED = 100
_FEWEST_WORDS = 3  # of a sentence that counts on another page
_MOST_IN_A_REPLY = 5
_QUOTE, _REASON = 120, 600  # characters


class Proposed(NamedTuple):
    """One page before and after a change. None is an absent page."""

    before: State | None
    after: State | None

    @classmethod
    def by(cls, delta: Delta) -> "Proposed":
        return cls(delta.base, delta.branch) if delta.branch else cls(delta.base or delta.shown, None)

    @property
    def page(self) -> State:
        page = self.after or self.before
        assert page is not None
        return page


def with_reason(subject: str, reason: str) -> str:
    return f"{subject}\n\n{reason.strip()}"


def keep(scope: Scope, tx: Tx, branch: Chain, changes: Iterable[Proposed]) -> None:
    """Record what the branch's newest commit turned down. Taking back one's own change is no refusal."""
    if scope.is_held(tx):
        return
    me, open_now, rows = (scope.author, scope.actor.kind), threads.on_branch(tx, branch.name, resolved=False), []
    for change in changes:
        page = change.page
        writers = senders.branch_writers(tx, branch, page.lineage)
        if any(writer.is_fold or (writer.author, writer.kind) != me for writer in writers):
            row = RefusalRow(
                branch.head, page.lineage, branch.name, page.name, kind_of(page.slot), *_versions(change), ""
            )
            rows.append(row._replace(threads=" ".join(str(one.id) for one in open_now if _is_about(one, row))))
    REFUSALS.put_unchecked(tx, *rows)


def repeated_since(scope: Scope, tx: Tx, serial: int) -> tuple[str, ...]:
    """For a reply: what was refused before, of all that this writer has saved after that commit."""
    if not refusals.newest(tx, 1):
        return ()
    changes: list[Proposed] = []
    for _, record in journal.records(tx, serial + 1, tx.commits):
        if record.action in ("save", "fold") and record.author == scope.author:
            chain, slots = lookup.chain_named(tx, record.branch), [write.slot for write in record.writes]
            views = View(tx, chain, record.serial - 1), View(tx, chain, record.serial)
            before, after = (by_lineage(view.get_many(slots).values()) for view in views)
            changes += (Proposed(before.get(lineage), after.get(lineage)) for lineage in before | after)
    return tuple(islice(filter(None, Refusals(tx).of(changes)), _MOST_IN_A_REPLY))


class Refusals:
    """One transaction's reading of them."""

    def __init__(self, tx: Tx) -> None:
        self._tx = tx
        self._claims: dict[tuple[str | None, str | None], dict[str, str]] = {}
        self._branches: dict[str, _RefusedOn] = {}

    def of(self, changes: Sequence[Proposed]) -> list[str]:
        """For each change, a line on its newest refusal, or "" if it has none."""
        newest = refusals.newest(self._tx, _NEWEST_ON_ANY_PAGE)
        if not newest:
            return [""] * len(changes)
        by_page: dict[str, list[RefusalRow]] = {}
        for row in REFUSALS.among(self._tx, "page", {change.page.name for change in changes}):
            by_page.setdefault(row.page, []).append(row)
        lines = []
        for index, change in enumerate(changes):
            rows = {*by_page.get(change.page.name, ()), *(newest if index < _PAGES_COMPARED else ())}
            repeats = (self._line(row, change) for row in sorted(rows, reverse=True) if self.stands(row))
            lines.append(next(filter(None, repeats), ""))
        return lines

    def stands(self, row: RefusalRow) -> bool:
        on, commit = self._on(row), self.commit(row)
        is_a_persons = "sender" not in details_from(commit.details)
        if commit.action == "park":
            last = on.last_status_by_a_person if is_a_persons else on.branch.status_serial
            return on.branch.status != "merged" and last <= row.serial
        return commit.hash.hex() not in (on.undone_by_a_person if is_a_persons else on.undone)

    def commit(self, row: RefusalRow) -> CommitRow:
        known = self._on(row).commits
        if row.serial not in known:
            known[row.serial] = commits.with_serial(self._tx, row.serial)
        return known[row.serial]

    def gist(self, row: RefusalRow) -> str:
        """Its first sentence, if it has one."""
        return one_line(next(iter(self._claimed(row.kept, row.proposed).values()), ""), _QUOTE)

    def reason(self, row: RefusalRow) -> str:
        commit, labels, open_then = self.commit(row), Labels(self._tx), row.threads.split()
        found = [
            thread
            for thread in self._on(row).threads
            if str(thread.id) in open_then or (thread.resolved_by is None and _is_about(thread, row))
        ]
        if len(found) > 1:  # each of two drops from one page has its own thread, which quotes what went
            kept, proposed = (" ".join(self._text(version).split()) for version in (row.kept, row.proposed))
            quotes = {thread: " ".join((thread.quote or "").split()) for thread in found}
            on_the_change = [thread for thread, quote in quotes.items() if (quote in kept) != (quote in proposed)]
            found = on_the_change if commit.action != "park" and on_the_change else found
        said = ["Trunk's text was kept." if commit.action == "resolve" else commit.message.partition("\n\n")[2]]
        for comments in threads.comments_of(self._tx, [thread.id for thread in found]).values():
            for comment in (comment for comment in comments if not labels.of_comment(comment)):
                said.append(comment.text if comment.author == commit.author else f"{comment.author}: {comment.text}")
        return one_line(" · ".join(filter(None, said))[: 4 * _REASON], _REASON)

    def _line(self, row: RefusalRow, change: Proposed) -> str:
        from innernet_tui.text.claims import REMOVES

        page, versions = change.page, _versions(change)
        is_same_page = row.lineage == page.lineage or (row.page, row.kind) == (page.name, kind_of(page.slot))
        shared = []
        if row.kind == kind_of(page.slot) == "dimension":
            refused = self._claimed(row.kept, row.proposed)
            for key in self._claimed(*versions):
                counts_anywhere = len(key.split()) >= _FEWEST_WORDS and not key.startswith(REMOVES)
                if key in refused and (is_same_page or counts_anywhere):
                    shared.append(refused[key])
        is_same_text = (
            is_same_page and row.proposed == versions[1] and (row.kept != row.proposed or row.page == page.name)
        )
        if not (shared or is_same_text):
            return ""
        commit, reason = self.commit(row), self.reason(row)
        who, day = Labels(self._tx).of_commit(commit).get("sender", commit.author), iso_time(commit.created_at)[:10]
        what = one_line(shared[0], _QUOTE) if shared else "this change"
        why = f"Reason: {reason}" if reason else "No reason was given."
        return f"Refused before: {who} turned down {what} in {row.page} on {day}. {why}"

    def _claimed(self, before: str | None, after: str | None) -> dict[str, str]:
        from innernet_tui.text.claims import claims  # slow to import, and most memories have no refusal

        if (before, after) not in self._claims:
            self._claims[before, after] = claims(self._text(before), self._text(after))
        return self._claims[before, after]

    def _text(self, version: str | None) -> str:
        return contents.read(self._tx, version) if version else ""

    def _on(self, row: RefusalRow) -> "_RefusedOn":
        if row.branch not in self._branches:
            self._branches[row.branch] = _RefusedOn(self._tx, lookup.chain_named(self._tx, row.branch))
        return self._branches[row.branch]


class _RefusedOn:
    """What all of one branch's refusals share, read once."""

    def __init__(self, tx: Tx, branch: Chain) -> None:
        self._tx, self.branch = tx, branch
        self.commits: dict[int, CommitRow] = {}

    @cached_property
    def undone(self) -> set[str]:
        return refusals.undone(self._tx, self.branch)

    @cached_property
    def undone_by_a_person(self) -> set[str]:
        return refusals.undone(self._tx, self.branch, by_a_person=True)

    @cached_property
    def last_status_by_a_person(self) -> int:
        return refusals.last_status_by_a_person(self._tx, self.branch)

    @cached_property
    def threads(self) -> list[ThreadRow]:
        return threads.on_branch(self._tx, self.branch.name, resolved=True)


def _versions(change: Proposed) -> tuple[str | None, str | None]:
    before, after = (state.version if state else None for state in change)
    return before, after


def _is_about(thread: ThreadRow, row: RefusalRow) -> bool:
    return thread.lineage in (None, row.lineage) or (thread.page, thread.kind) == (row.page, row.kind)
