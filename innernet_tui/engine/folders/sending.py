"""One send of a folder's files, from the comparison to the record."""

from collections.abc import Callable, Sequence

from innernet_tui.engine.folders import land, marks
from innernet_tui.engine.folders.decide import Judge
from innernet_tui.engine.folders.waiting import Waiting
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import sent_files
from innernet_tui.engine.store.details import CommitDetails
from innernet_tui.engine.store.views import View
from innernet_tui.model.folders import Sender, Sent, SentFile


def plan(scope: Scope, view: View, sender: Sender, files: Sequence[SentFile]) -> Sent:
    tx = view.tx
    decisions = _judge(scope, view, sender, Waiting(tx, sender), files).decisions()
    outcomes = tuple(land.outcome_of(view, decision) for decision in decisions)
    return Sent(outcomes, None, view.chain.name, sender.waits_on, sent_files.last_number(tx), marks.latest_mark(tx))


def send(
    scope: Scope, view: View, sender: Sender, files: Sequence[SentFile], message: str, to_write: Callable[[View], View]
) -> Sent:
    """`to_write` gives the branch to write to, which it may have to start."""
    from innernet_tui.engine.folders.checkout_edits import CheckoutJudge

    tx, waiting = view.tx, Waiting(view.tx, sender)
    judge = _judge(scope, view, sender, waiting, files)
    decisions = judge.decisions()
    waiting.join([decision.origin.row for decision in decisions if decision.origin.row], scope.author)
    waiting.withdraw(scope, land.withdrawn(waiting, decisions))

    details = CommitDetails(folder=sender.folder)
    if isinstance(judge, CheckoutJudge):
        details["checkout_of"] = sender.source
        if judge.put_back:
            details["put_back"] = judge.put_back
    if any(decision.lands for decision in decisions):
        view = to_write(view)
    after, pages = land.commit(scope, view, decisions, message or land.message_for(sender, decisions), details)
    land.keep_bases(after, decisions)
    waiting.place(scope, after, land.clashes(waiting, decisions))

    outcomes = tuple(land.outcome_of(after, one, pages.get(one.file.path)) for one in decisions)
    relayered = judge.remember(outcomes, decisions) if isinstance(judge, CheckoutJudge) else set()
    if sender.purpose != "keep":
        land.remember(after, sender, scope.author, waiting, list(zip(decisions, outcomes, strict=True)), relayered)
    commit = None if after is view else after.chain.head_hash
    return Sent(outcomes, commit, after.chain.name, waiting.branch, sent_files.last_number(tx), marks.latest_mark(tx))


def _judge(scope: Scope, view: View, sender: Sender, waiting: Waiting, files: Sequence[SentFile]) -> Judge:
    if sender.source:
        # A plain folder's `status` starts without it.
        from innernet_tui.engine.folders.checkout_edits import CheckoutJudge

        return CheckoutJudge(view, sender, scope.author, waiting, files)
    return Judge(view, sender, scope.author, waiting, files)
