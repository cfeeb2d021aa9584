"""What became of agents' proposals: the merges that landed them, and the refusals."""

from collections.abc import Iterator
from functools import cache
from itertools import chain, groupby, islice

from innernet_tui.engine import lookup
from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.branches.refusals import Refusals
from innernet_tui.engine.scope import Scope, iso_time
from innernet_tui.engine.store import commits, journal, refusals, senders
from innernet_tui.engine.store.commits import CommitRow
from innernet_tui.engine.store.details import details_from
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.refusals import RefusalRow
from innernet_tui.engine.store.senders import Writer
from innernet_tui.model.branches import Answer

_MERGES_LOOKED_AT, _REFUSALS_LOOKED_AT = 100, 1000
_PAGES_NAMED = 10


def answers(scope: Scope, tx: Tx, limit: int) -> tuple[Answer, ...]:
    @cache
    def writers(branch: str) -> list[Writer]:
        return senders.branch_writers(tx, lookup.chain_named(tx, branch))

    def is_yours(branch: str) -> bool:
        return any((writer.author, writer.kind) == (scope.author, scope.actor.kind) for writer in writers(branch))

    labels, refused, undone = Labels(tx), Refusals(tx), refusals.undone(tx, tx.trunk)
    decisions: list[tuple[CommitRow, str, list[RefusalRow]]] = []
    for merge in commits.with_serials(tx, refusals.newest_merges(tx, _MERGES_LOOKED_AT)):
        details = details_from(merge.details)
        if merge.hash.hex() not in undone and "merged" in details:
            decisions.append((merge, details["merged"], []))
    for _, group in groupby(refusals.newest(tx, _REFUSALS_LOOKED_AT), key=lambda row: row.serial):
        rows = sorted(group, key=lambda row: row.page)
        if refused.stands(rows[0]):
            decisions.append((refused.commit(rows[0]), rows[0].branch, rows))
    decisions.sort(key=lambda decision: (not is_yours(decision[1]), -decision[0].serial))

    def described(commit: CommitRow, branch: str, rows: list[RefusalRow]) -> Iterator[Answer]:
        """A refusal gives an answer for each of its reasons."""
        who = labels.of_commit(commit).get("sender", commit.author)
        about = (branch, is_yours(branch), who, iso_time(commit.created_at))
        if not rows and (pages := [write.name for write in journal.record(tx, commit.serial).writes]):
            yield Answer(*about, "landed", tuple(pages[:_PAGES_NAMED]), len(pages))
        by_reason: dict[str, list[RefusalRow]] = {}
        for row in rows:
            by_reason.setdefault(refused.reason(row), []).append(row)
        for reason, same in sorted(by_reason.items(), key=lambda item: not item[0]):
            names = tuple(row.page for row in same[:_PAGES_NAMED])
            label = labels.of_branch(lookup.chain_named(tx, branch), same[0].lineage)
            yield Answer(*about, "turned down", names, len(same), refused.gist(same[0]), reason, **label)

    of_agents = (
        described(commit, branch, rows)
        for commit, branch, rows in decisions
        if is_yours(branch) or any(writer.kind or writer.is_fold for writer in writers(branch))
    )
    return tuple(islice(chain.from_iterable(of_agents), limit))
