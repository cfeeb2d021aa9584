"""Asking the endpoint about every capture that waits for it. One process does so at a time, across servers."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from innernet_tui.engine.folding import endpoint, model_fold, review_branch
from innernet_tui.engine.folding.settings import FoldSettings
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import captures
from innernet_tui.engine.store.captures import FoldTurn
from innernet_tui.engine.store.projects import Tx
from innernet_tui.errors import InnernetError, InvalidInput, Unavailable
from innernet_tui.model.captures import Folded

_TURN_SECONDS = 30
_FAILURES_IN_A_ROW = 2  # one may be the batch's fault; two mean that the endpoint is down
_QUESTION_BYTES = 8000  # with the instructions and the reply, this fits Ollama's default window of 4,096 tokens


class _Busy(Exception):
    """Another process has the turn. It goes on until nothing waits, so it will take these captures too."""


class ModelTurn:
    def __init__(self, scope: Scope, settings: FoldSettings) -> None:
        self._scope = scope
        self._settings = settings
        self._holder = os.urandom(8).hex()
        self._tried: set[int] = set()
        self._failure: InnernetError | None = None
        self._failures_in_a_row = 0

    def run(self, *, retry: bool) -> Folded:
        """With `retry`, captures that it failed on before are sent again."""
        done = Folded(None)
        try:
            while numbers := self._next_batch(retry):
                folded = self._fold(numbers)
                done = replace(done.then(folded), captures=done.captures + folded.captures)
        except _Busy:
            return replace(done, busy=True)
        except BaseException:
            with suppress(InnernetError, _Busy), self._scope.writing() as tx:
                self._take_turn(tx)
                captures.set_turn(tx, FoldTurn())
            raise
        if self._failure:
            raise self._failure
        return done

    def _next_batch(self, retry: bool) -> list[int]:
        """The turn ends in the transaction that finds nothing waiting, so no capture falls between two turns."""
        with self._scope.writing() as tx:
            self._take_turn(tx)
            numbers = model_fold.marked(tx, model_fold.WAITS, self._tried)
            if retry and not numbers:
                numbers = model_fold.marked(tx, model_fold.FAILED, self._tried)
            if numbers and self._failures_in_a_row < _FAILURES_IN_A_ROW:
                self._tried.update(numbers)
                return numbers
            failure = str(self._failure or "") if self._tried else captures.turn(tx).failure
            captures.set_turn(tx, FoldTurn(failure=failure))
            return []

    def _fold(self, numbers: list[int]) -> Folded:
        scope = self._scope
        try:
            with self._renewing_the_turn():
                given = model_fold.input_for(scope, numbers, _QUESTION_BYTES)
                edits = endpoint.ask(self._settings, given) if given.pages else []
        except (Unavailable, InvalidInput) as error:
            self._failure = type(error)(f"{error} (The rules folded the captures. Fold again to ask again.)")
            self._failures_in_a_row += 1
            with scope.writing() as tx:
                self._take_turn(tx)
                model_fold.mark_failed(scope, tx, numbers)
            return Folded(None)
        self._failures_in_a_row = 0
        with scope.writing() as tx:
            self._take_turn(tx)
            if model_fold.are_read(tx, numbers):  # by a process that took over while this one was stalled
                return Folded(None)
            done = model_fold.take_edits(scope, tx, numbers, [page.name for page in given.pages], edits)
            may_merge = self._settings.merge and not scope.is_protected(tx)
            branch = done.review or ""
            is_the_models = branch.startswith(review_branch.FOR_A_MODEL.name)
            if may_merge and is_the_models and review_branch.merge_if_clean(scope, tx, branch):
                return replace(done, review=None)
            return done

    def _take_turn(self, tx: Tx) -> None:
        """A turn is short and is renewed, so that one left by a killed process soon runs out."""
        turn, now = captures.turn(tx), self._scope.clock()
        if turn.holder != self._holder and turn.expires_at > now:
            raise _Busy
        captures.set_turn(tx, FoldTurn(self._holder, now + _TURN_SECONDS * 1000, turn.failure))

    @contextmanager
    def _renewing_the_turn(self) -> Iterator[None]:
        done = threading.Event()

        def keep_renewing() -> None:
            while not done.wait(_TURN_SECONDS / 3):
                with suppress(InnernetError, _Busy), self._scope.writing() as tx:
                    self._take_turn(tx)

        renewer = threading.Thread(target=keep_renewing, daemon=True)
        renewer.start()
        try:
            yield
        finally:
            done.set()
            renewer.join()
