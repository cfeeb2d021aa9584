"""Running a fold: first the rules, and then a model if one is set up.

Captures are read and a model is asked outside the write lock. The edits are then applied, in one transaction, to the
pages as they stand at that moment, so nothing that was written meanwhile is lost.
"""

import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from innernet_tui.engine.folding import rules
from innernet_tui.engine.folding.apply_edits import EditApplier, WorkingPages, commit_fold, trim_ledgers
from innernet_tui.engine.folding.page_text import is_a_list
from innernet_tui.engine.folding.parsed_capture import ParsedCapture, read_capture
from innernet_tui.engine.folding.rules import Proposed, RevertFact, SetFact
from innernet_tui.engine.folding.settings import FoldSettings, load_settings
from innernet_tui.engine.folding.statements import Statement
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import captures
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InnernetError
from innernet_tui.model.captures import CAPTURES_AT_ONCE, Folded
from innernet_tui.text.names import name_key

_THREAD = "fold"
_HITS = 30
_FEW_PAGES = 8

_Proposals = Sequence[tuple[ParsedCapture, Sequence[Proposed]]]


def fold(scope: Scope, *, model: bool) -> Folded:
    try:
        settings = load_settings() if model else FoldSettings()
    except InnernetError as error:
        _by_rules(scope, has_model=False)
        _keep_failure(scope, str(error))
        raise
    done = _by_rules(scope, has_model=bool(settings.url))
    if not settings.url:
        _keep_failure(scope, "")
        return done
    return done.then(_by_model(scope, settings, retry=True))


def fold_by_itself(scope: Scope) -> None:
    """After captures arrive. Whoever sent them neither waits for a model nor hears of a failure, which is kept."""

    def ask_quietly(settings: FoldSettings) -> None:
        with suppress(Exception):
            _by_model(scope, settings, retry=False)

    with suppress(Exception):
        try:
            settings = load_settings()
        except InnernetError:
            fold(scope, model=True)  # it meets the same fault, and records it
            return
        if settings.auto and settings.url:
            _by_rules(scope, has_model=True)
            threading.Thread(target=ask_quietly, args=(settings,), name=_THREAD, daemon=False).start()
        elif settings.auto:
            fold(scope, model=False)


def wait_for_folds() -> None:
    """For a process that is about to close its store."""
    for thread in threading.enumerate():
        if thread.name == _THREAD:
            thread.join()


def _by_model(scope: Scope, settings: FoldSettings, *, retry: bool) -> Folded:
    from innernet_tui.engine.folding.endpoint import ModelTurn  # it loads httpx and pydantic

    return ModelTurn(scope, settings).run(retry=retry)


def _by_rules(scope: Scope, *, has_model: bool) -> Folded:
    done, waiting = Folded(None), True
    try:
        while waiting:
            folded, waiting = _round(scope, has_model)
            done = replace(done.then(folded), captures=done.captures + folded.captures)
    except Exception as error:
        _keep_failure(
            scope, str(error) if isinstance(error, InnernetError) else f"It stopped on {type(error).__name__}."
        )
        raise
    return done


def _round(scope: Scope, has_model: bool) -> tuple[Folded, bool]:
    """Make one commit, and say whether captures still wait."""
    with scope.reading() as tx:
        sender = scope.held_sender(tx)
        batch = captures.numbered(tx, captures.pending(tx, CAPTURES_AT_ONCE, sent_by=sender))
        parsed = sorted((read_capture(tx, kept) for kept in batch), key=lambda capture: capture.at)
    if not parsed:
        return Folded(None), False
    proposed = [(capture, list(rules.propose(capture))) for capture in parsed]
    facts = (edit for _, edits in proposed for edit in edits if isinstance(edit, SetFact | RevertFact))
    mentions = _mentions(scope, (edit.statement for edit in facts))
    with scope.writing() as tx:
        # Another fold may have taken one meanwhile, or it may have landed: the next round sees it as it is now.
        now = captures.numbered(tx, [kept.row.number for kept in batch])
        unchanged = {old.row.number for old, new in zip(batch, now, strict=True) if old.row == new.row}
        current = [(capture, edits) for capture, edits in proposed if capture.number in unchanged]
        done = _commit(scope, tx, current, mentions, has_model) if current else Folded(None)
        return done, bool(captures.pending(tx, 1, sent_by=sender))


def _mentions(scope: Scope, said: Iterable[Statement]) -> dict[str, Sequence[str]]:
    """For each topic that folds do not already keep on some page, the pages that may state it."""
    with scope.reading() as tx:
        trunk, unplaced = View(tx, tx.trunk), []
        for topic in {name_key(statement.topic) for statement in said}:
            heard = captures.heard(tx, topic)
            if not heard or not trunk.get(slot_of(heard.page, "dimension")):
                unplaced.append(topic)
        first_pages = [page.name for page in trunk.listed(slot_of("", "dimension"), limit=_FEW_PAGES + 1)]

    def pages_with(topic: str) -> list[str]:
        if len(first_pages) <= _FEW_PAGES:  # to search them, a new memory would first index all its commits
            return first_pages
        from innernet_tui.engine.search import search

        hits = search(scope, f"{topic} ", None, _HITS, for_a_fold=True).hits
        return list(dict.fromkeys(hit.name for hit in hits if hit.kind == "dimension" and not hit.past))

    def may_state_facts(name: str) -> bool:
        return not is_a_list(name) and name_key(name) != "overview"  # `overview` follows the README instead

    return {topic: list(filter(may_state_facts, pages_with(topic))) for topic in unplaced}


def _commit(
    scope: Scope, tx: Tx, proposed: _Proposals, mentions: Mapping[str, Sequence[str]], has_model: bool
) -> Folded:
    trunk = View(tx, tx.trunk)
    applier = EditApplier(tx, WorkingPages(lambda _: trunk), mentions)
    outcomes = {
        capture.number: [line for edit in edits for line in applier.apply(edit, capture)] for capture, edits in proposed
    }
    branch = None
    if applier.for_review:
        from innernet_tui.engine.folding import review_branch  # it loads the merge

        branch = review_branch.propose(scope, tx, review_branch.FOR_THE_RULES, applier.for_review, mentions, outcomes)
    if has_model:
        from innernet_tui.engine.folding import model_fold

        for capture, _ in proposed:
            if model_fold.is_worth_reading(capture):
                outcomes[capture.number].append(model_fold.WAITS)
    edits = applier.pages.edits()
    done = commit_fold(scope, tx, edits, outcomes, applier.facts)
    trim_ledgers(scope, tx, tx.trunk, edits)
    return replace(done, review=branch)


def _keep_failure(scope: Scope, failure: str) -> None:
    """For `captures` and `doctor` to show. An empty one clears the last."""
    with suppress(InnernetError):
        with scope.reading() as tx:
            if captures.turn(tx).failure == failure:
                return
        with scope.writing() as tx:
            turn = captures.turn(tx)
            captures.set_turn(tx, turn._replace(failure=failure))
