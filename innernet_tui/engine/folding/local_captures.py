"""Captures: each is a trunk commit with the text attached."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import cast

from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.branches import refusals
from innernet_tui.engine.folding.own_captures import kept_before, may_mark
from innernet_tui.engine.list_limits import position, rows_wanted
from innernet_tui.engine.scope import Scope, iso_time
from innernet_tui.engine.store import captures as store
from innernet_tui.engine.store import contents
from innernet_tui.engine.store.details import CommitDetails
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.senders import Writer
from innernet_tui.errors import InvalidInput, NotFound, TooLarge
from innernet_tui.model.captures import (
    CAPTURES_AT_ONCE,
    MOST_MOVES,
    Capture,
    Captured,
    CaptureList,
    Folded,
    ModelEdit,
    ModelInput,
    NewCapture,
    RepoLine,
)
from innernet_tui.model.limits import MESSAGE_BYTES
from innernet_tui.model.pages import Edit
from innernet_tui.text.decoding import normalise
from innernet_tui.text.names import clean_name
from innernet_tui.text.plurals import count
from innernet_tui.text.truncate import one_line, truncate

_MOST_LABELS = 50
_MOST_PATHS = 200
_MODEL_INPUT_BYTES = 40_000
_SUBJECT_CHARACTERS = 300


class LocalCaptures:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def add(self, captures: Sequence[NewCapture], *, fold: bool = True) -> Captured:
        if len(captures) > CAPTURES_AT_ONCE:
            raise TooLarge(f"One call takes at most {CAPTURES_AT_ONCE:,} captures. Send them in batches.")
        checked = [_checked(capture) for capture in captures]
        with self._scope.writing() as tx:
            before, last_commit = store.total(tx), tx.commits
            numbers, landed = _keep(self._scope, tx, checked, before)
            added = store.total(tx) - before
        if fold and checked:
            from innernet_tui.engine.folding.run import fold_by_itself

            fold_by_itself(self._scope.unheld())
        with self._scope.reading() as tx:
            kept = _described(tx, numbers)
            if self._scope.actor.is_agent and len(kept) == 1:
                kept = (replace(kept[0], refused=refusals.repeated_since(self._scope, tx, last_commit)),)
            return Captured(kept, added, landed)

    def get(self, number: int) -> Capture:
        with self._scope.reading() as tx:
            _require_known(tx, [number])
            return _described(tx, [number])[0]

    def list(
        self, *, pending: bool = False, contains: str = "", cursor: str | None = None, skip: int = 0, limit: int = 50
    ) -> CaptureList:
        limit, last = rows_wanted(limit, skip), position(cursor)
        with self._scope.reading() as tx:
            total, waiting = store.total(tx), store.total_pending(tx)
            numbers: Sequence[int]
            listed = waiting if pending else total
            if contains.strip():
                matching = store.with_subject(tx, contains.strip(), only_pending=pending)
                later = [n for n in matching if last is None or (n > last if pending else n < last)]
                numbers, listed = later[skip:], len(matching)
            elif pending:
                numbers = store.pending(tx, limit + 1, last or 0, skip)
            else:
                numbers = range(min(total, total if last is None else last - 1) - skip, 0, -1)
            return CaptureList(
                _described(tx, numbers[:limit]),
                str(numbers[limit - 1]) if len(numbers) > limit else None,
                listed,
                waiting,
                store.turn(tx).failure or None,
            )

    def repo(self) -> RepoLine | None:
        with self._scope.reading() as tx:
            return Labels(tx).repo_line()

    def fold(self, *, model: bool = True) -> Folded:
        from innernet_tui.engine.folding.run import fold

        return fold(self._scope.unheld(), model=model)

    def for_model(self, *, after: int = 0) -> ModelInput:
        from innernet_tui.engine.folding import model_fold

        with self._scope.reading() as tx:
            numbers = model_fold.unread(self._scope, tx, min(after, store.total(tx)))
        return model_fold.input_for(self._scope, numbers, _MODEL_INPUT_BYTES)

    def propose(self, numbers: Sequence[int], pages: Sequence[str], edits: Sequence[ModelEdit]) -> Folded:
        from innernet_tui.engine.folding import model_fold

        if not 1 <= len(numbers) <= model_fold.BATCH:
            raise InvalidInput(f"Name the 1 to {model_fold.BATCH} captures that the model was shown.")
        with self._scope.writing() as tx:
            _require_known(tx, numbers)
            self._require_own(tx, numbers)
            return model_fold.take_edits(self._scope, tx, sorted(set(numbers)), pages, edits)

    def fold_with(self, numbers: Sequence[int], edits: Sequence[Edit], *, message: str = "") -> Folded:
        from innernet_tui.engine.branches import held
        from innernet_tui.engine.folding.apply_edits import commit_fold
        from innernet_tui.engine.pages import save

        if not numbers:
            raise InvalidInput("A fold names at least one capture. To change pages alone, save them.")
        checked = save.checked(edits)
        outcome = f"folded by {self._scope.author}"
        if checked:
            outcome += f" into {save.named_briefly([edit.name for edit in checked.values()])}"
        with self._scope.writing() as tx:
            _require_known(tx, numbers)
            if checked and self._scope.is_held(tx):
                branch = held.chain_for(self._scope, tx, None, list(checked))
                last_commit = tx.commits
                save.save(self._scope, tx, branch, checked, message, "fold")
                refused = refusals.repeated_since(self._scope, tx, last_commit)
                outcomes = {number: [f"{outcome} on {branch.name}"] for number in may_mark(self._scope, tx, numbers)}
                folded = commit_fold(self._scope, tx, {}, outcomes) if outcomes else Folded(None)
                return replace(folded, review=branch.name, refused=refused)
            self._require_own(tx, numbers)
            return commit_fold(self._scope, tx, checked, {number: [outcome] for number in numbers}, message=message)

    def _require_own(self, tx: Tx, numbers: Sequence[int]) -> None:
        if len(may_mark(self._scope, tx, numbers)) < len(numbers):
            self._scope.refuse_if_held(tx, "mark another's capture as folded")


def _checked(capture: NewCapture) -> tuple[NewCapture, int | None]:
    """The capture as it will be stored, and when it happened."""
    from innernet_tui.text.secret_masking import mask

    content = normalise(
        mask(normalise(capture.content, "The capture", MESSAGE_BYTES)), "The capture", MESSAGE_BYTES
    ).strip()
    if not content:
        raise InvalidInput("The capture is empty. Say what happened.")
    if capture.sha and not re.fullmatch("[0-9a-fA-F]{7,64}", capture.sha):
        raise InvalidInput(f"{capture.sha[:70]!r} is not a git commit's sha. Give 7 to 64 hex digits.")
    cleaned = replace(
        capture,
        content=content,
        source=_label(capture.source, "source"),
        tags=_labels(capture.tags, "tag"),
        key=clean_name(capture.key, "capture's key"),
        sha=capture.sha.lower(),
        branch=_label(capture.branch, "git branch"),
        replaces=capture.replaces and clean_name(capture.replaces, "capture's key"),
        closes=_labels(capture.closes, "git branch"),
        git_author=_printable(mask(capture.git_author[:1000])),
        paths=tuple(filter(None, (_printable(path) for path in capture.paths[:_MOST_PATHS]))),
        moves=tuple((_printable(old), _printable(new)) for old, new in capture.moves[:MOST_MOVES]),
        release=_label(capture.release, "git tag"),
        place=_printable(mask(capture.place[:1000])).replace("`", "'"),
    )
    return cleaned, _milliseconds(capture.happened_at) if capture.happened_at else None


@lru_cache(maxsize=32)  # a batch repeats its source, tags and branch
def _label(text: str, what: str) -> str:
    from innernet_tui.text.secret_masking import mask

    return clean_name(mask(clean_name(text, what))[:200], what) if text.strip() else ""


def _labels(texts: Sequence[str], what: str) -> tuple[str, ...]:
    if len(texts) > _MOST_LABELS:
        raise TooLarge(f"A capture may name a {what} at most {_MOST_LABELS} times. Leave some out.")
    return tuple(dict.fromkeys(filter(None, (_label(text, what) for text in texts))))


def _printable(text: str) -> str:
    """Git allows nearly anything in a name or a path, and an odd one is no reason to refuse the commit."""
    plain = text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text[:1000])
    return one_line(plain[:1000], _SUBJECT_CHARACTERS)


def _milliseconds(time: str) -> int:
    try:
        parsed = datetime.fromisoformat(time)
        return max(0, int(parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp() * 1000))
    except ValueError:
        raise InvalidInput(f"{time[:40]!r} is not a time. Write it like 2026-09-12T14:30:00Z.") from None


def _keep(scope: Scope, tx: Tx, captures: Sequence[tuple[NewCapture, int | None]], last: int) -> tuple[list[int], int]:
    """Each capture's number, and how many landed."""
    numbers: list[int] = []
    landed: dict[int, NewCapture] = {}
    for capture, happened in captures:
        known, key = kept_before(scope, tx, capture)
        if known:
            numbers.append(known.number)
            # A held writer's hook also sends the commits that they pull, so another's is passed over and not refused.
            if known.unmerged and not capture.unmerged and may_mark(scope, tx, [known.number]):
                landed[known.number] = capture
            continue
        last += 1
        numbers.append(last)
        given = {name: value for name, value in _fields_of(capture) if value and name not in ("content", "happened_at")}
        # A clock that runs ahead must not shield a fact from everything that follows.
        at = scope.clock() if happened is None else min(happened, scope.clock())
        details = cast(CommitDetails, given | {"key": key, "number": last, "at": at})
        scope.commit(
            tx, tx.trunk, "capture", _subject(capture), details=details, attachment=contents.add(tx, capture.content)
        )
    if landed:
        tip, news = landed[next(reversed(landed))], CommitDetails(landed=list(landed))
        if tip.sha and numbers[-1] in landed:
            news["repo"] = (tip.branch, tip.sha, _subject(tip))
        message = f"{count(len(landed), 'captured commit')} reached {tip.branch or 'the main branch'}"
        scope.commit(tx, tx.trunk, "save", message, details=news)
    _keep_the_tip(scope, tx, [capture for capture, _ in captures])
    return numbers, len(landed)


def _keep_the_tip(scope: Scope, tx: Tx, sent: Sequence[NewCapture]) -> None:
    """`init` may bring commits that are older than those known. They must not be taken for where the repo stands."""
    tip = next((capture for capture in reversed(sent) if capture.sha and "init" in capture.tags), None)
    line = store.repo_line(tx) if tip else None
    if tip is None or line is None or line.sha == tip.sha:
        return
    rows = (store.known_as(tx, "", line.sha), store.known_as(tx, tip.key, tip.sha))
    kept = store.numbered(tx, [row.number for row in rows if row])
    if len(kept) == 2 and kept[0].row.number > kept[1].row.number and kept[0].details["at"] < kept[1].details["at"]:
        details = CommitDetails(repo=(tip.branch, tip.sha, _subject(tip)))
        scope.commit(tx, tx.trunk, "fold", "Take in the repo's older commits", details=details)


def _fields_of(capture: NewCapture) -> Iterator[tuple[str, object]]:
    """`asdict` would copy each path."""
    return ((field.name, getattr(capture, field.name)) for field in fields(capture))


def _subject(capture: NewCapture) -> str:
    return truncate(capture.content.partition("\n")[0].strip(), _SUBJECT_CHARACTERS)


def _require_known(tx: Tx, numbers: Sequence[int]) -> None:
    total = store.total(tx)
    for number in numbers:
        if not 1 <= number <= total:
            raise NotFound(f"No capture {number}. `innernet-tui captures` lists them.")


def _described(tx: Tx, numbers: Sequence[int]) -> tuple[Capture, ...]:
    labels = Labels(tx)
    return tuple(
        Capture(
            number=kept.row.number,
            content=contents.read(tx, kept.version),
            source=kept.details.get("source", ""),
            tags=tuple(kept.details.get("tags", ())),
            author=kept.author,
            created_at=iso_time(kept.created_at),
            happened_at=iso_time(kept.details["at"]),
            commit=kept.commit,
            sha=kept.row.sha,
            branch=kept.details.get("branch", ""),
            unmerged=bool(kept.row.unmerged),
            pending=kept.fold is None,
            fold=kept.fold,
            outcome=tuple(kept.row.outcome.splitlines()),
            git_author=kept.details.get("git_author", ""),
            paths=tuple(kept.details.get("paths", ())),
            moves=tuple((old, new) for old, new in kept.details.get("moves", ())),
            **labels.of_writer(Writer(kept.author, kept.details.get("sender", ""))),
        )
        for kept in store.numbered(tx, numbers)
    )
