"""Running a fold.

Captures are read and a model is asked outside the write lock. The edits are then applied, in one transaction, to the
pages as they stand at that moment, so nothing that was written meanwhile is lost.
"""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from innernet_tui.engine.folding import inputs, rules
from innernet_tui.engine.folding.apply_edits import EditApplier
from innernet_tui.engine.folding.commit import commit_fold, trim_ledgers
from innernet_tui.engine.folding.edits import Answer, Proposed, RevertFact, SetFact
from innernet_tui.engine.folding.parsed_capture import ParsedCapture
from innernet_tui.engine.folding.settings import FoldSettings, load_settings
from innernet_tui.engine.folding.working_pages import WorkingPages
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import captures
from innernet_tui.engine.store.captures import FoldTurn
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InnernetError
from innernet_tui.model.captures import CAPTURES_AT_ONCE, Folded

_SHOWN_TO_A_MODEL = 12
_TURN_SECONDS = 30
_THREAD = "fold"


class _Busy(Exception):
    """Another fold has the turn. It goes on until nothing is pending, so it will take these captures too."""


def fold(scope: Scope, *, model: bool) -> Folded:
    return _Fold(scope).run(model=model)


def fold_by_itself(scope: Scope) -> None:
    """After captures arrive. Whoever sent them neither waits for a model nor hears of a failure, which is kept."""

    def quietly() -> None:
        with suppress(Exception):
            fold(scope, model=True)

    try:
        settings = load_settings()
    except InnernetError:
        settings = FoldSettings()  # the fold meets the same fault, and records it
    if settings.auto and settings.url:
        threading.Thread(target=quietly, name=_THREAD, daemon=False).start()
    elif settings.auto:
        quietly()


def wait_for_folds() -> None:
    """For a process that is about to close its store."""
    for thread in threading.enumerate():
        if thread.name == _THREAD:
            thread.join()


class _Fold:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._holder = os.urandom(8).hex()
        self._settings = FoldSettings()
        self._done = Folded(None)

    def run(self, *, model: bool) -> Folded:
        try:
            self._settings = load_settings() if model else FoldSettings()
            while self._round():
                pass
        except _Busy:
            return Folded(self._done.commit, self._done.captures, self._done.pages, self._done.review, busy=True)
        except BaseException as error:
            self._give_up(str(error) if isinstance(error, InnernetError) else f"It stopped on {type(error).__name__}.")
            raise
        return self._done

    def _round(self) -> bool:
        """Make one commit, and say whether captures still wait."""
        scope = self._scope
        with scope.reading() as tx:
            most = _SHOWN_TO_A_MODEL if self._settings.url else CAPTURES_AT_ONCE
            batch = captures.numbered(tx, captures.pending(tx, most))
            notes = sorted((inputs.parsed(tx, kept) for kept in batch), key=lambda capture: capture.at)
        if not notes and self._done.commit is None:
            return False
        proposed = [(capture, list(rules.propose(capture))) for capture in notes]
        facts = (edit for _, edits in proposed for edit in edits if isinstance(edit, SetFact | RevertFact))
        mentions = inputs.mentions(scope, (edit.statement for edit in facts))
        answers = self._ask_the_model(notes) if self._settings.url else []
        with scope.writing() as tx:
            self._require_turn(tx)
            # An agent may have folded one meanwhile, or it may have landed: the next round sees it as it is now.
            now = captures.numbered(tx, [kept.row.number for kept in batch])
            same = {old.row.number for old, new in zip(batch, now, strict=True) if old.row == new.row}
            if current := [(capture, edits) for capture, edits in proposed if capture.number in same]:
                trunk = View(tx, tx.trunk)
                self._commit(tx, EditApplier(tx, WorkingPages(lambda _: trunk), mentions), current, answers)
            waiting = bool(captures.pending(tx, 1))
            if captures.turn(tx) != FoldTurn() and not (waiting and self._settings.url):
                captures.set_turn(tx, FoldTurn())
            return waiting

    def _commit(
        self,
        tx: Tx,
        desk: EditApplier,
        proposed: Sequence[tuple[ParsedCapture, Sequence[Proposed]]],
        answers: Sequence[Answer],
    ) -> None:
        outcomes = {
            capture.number: [line for edit in edits for line in desk.apply(edit, capture)]
            for capture, edits in proposed
        }
        edits, waits_on = desk.drafts.edits(), None
        if answers:
            from innernet_tui.engine.folding import review_branch

            notes = {capture.number: capture for capture, _ in proposed}
            current = [(notes[number], edit) for number, edit in answers if number in notes]
            said, waits_on = review_branch.propose_on_branch(self._scope, tx, current)
            for (capture, _), outcome in zip(current, said, strict=True):
                outcomes[capture.number].append(outcome)
        done = commit_fold(self._scope, tx, edits, outcomes, desk.heard)
        trim_ledgers(self._scope, tx, edits)
        if waits_on and self._settings.merge and review_branch.merge_if_clean(self._scope, tx, waits_on):
            waits_on = None
        pages = tuple(dict.fromkeys(self._done.pages + done.pages))
        self._done = Folded(done.commit, self._done.captures + done.captures, pages, waits_on or self._done.review)

    def _ask_the_model(self, notes: Sequence[ParsedCapture]) -> list[Answer]:
        from innernet_tui.engine.folding import endpoint, review_branch

        notes = [
            capture for capture in notes if not (capture.unmerged or capture.is_bare_merge or rules.is_upkeep(capture))
        ]
        pages = review_branch.pages_for(self._scope, notes) if notes else {}
        if not pages:
            return []
        with self._holding_the_turn():
            return list(endpoint.ask(self._settings, notes, pages))

    @contextmanager
    def _holding_the_turn(self) -> Iterator[None]:
        """A short turn that is renewed, so that one left by a killed process soon runs out."""
        done = threading.Event()

        def renew() -> None:
            with self._scope.writing() as tx:
                self._require_turn(tx)
                captures.set_turn(tx, FoldTurn(self._holder, self._scope.clock() + _TURN_SECONDS * 1000))

        def keep_renewing() -> None:
            while not done.wait(_TURN_SECONDS / 3):
                with suppress(InnernetError, _Busy):
                    renew()

        renew()
        (renewer := threading.Thread(target=keep_renewing, daemon=True)).start()
        try:
            yield
        finally:
            done.set()
            renewer.join()

    def _require_turn(self, tx: Tx) -> None:
        turn = captures.turn(tx)
        if turn.holder != self._holder and turn.expires_at > self._scope.clock():
            raise _Busy

    def _give_up(self, failure: str) -> None:
        with suppress(InnernetError, _Busy), self._scope.writing() as tx:
            self._require_turn(tx)
            captures.set_turn(tx, FoldTurn(failure=failure))
