"""Changes for reading: lists of names, and texts with the changed words marked."""

from collections.abc import Iterable, Iterator, Sequence

from innernet_tui.cli.layout import subject, table, when
from innernet_tui.cli.output import Line, Span
from innernet_tui.model.changes import Comparison, Patch
from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import TRUNK, Proposal
from innernet_tui.text.labels import page_label
from innernet_tui.text.plurals import count

_WIDEST_NAME = 90
_SIGNS = {"added": "+", "modified": "~", "removed": "-", "conflict": "!"}
_ROW_STYLES = {"+": "added", "~": "modified", "-": "removed", " ": ""}
_SPAN_STYLES = {"same": "", "removed": "removed", "added": "added", "note": "name"}
_REASONS = {
    "both_modified": "both edited",
    "both_added": "both added",
    "branch_removed": "removed on the branch, edited on trunk",
    "trunk_removed": "edited on the branch, removed on trunk",
}


def change_list(changes: Iterable[Change], compared: Iterable[Comparison] = ()) -> Iterator[Line]:
    """Conflicts that are `compared` say whether their proposal is whole."""
    verdicts = {found.change: _state(found.proposal) for found in compared if found.proposal}
    rows = ([_title(change), (_remark(change, verdicts.get(change)), "quiet")] for change in changes)
    return table(rows, _WIDEST_NAME)


def patches_lines(patches: Sequence[Patch], *, are_listed: bool = False) -> Iterator[Line]:
    """If the pages `are_listed` above already, one with nothing more to say is left out."""
    is_first = True
    for patch, rows in _rows(patches):
        if rows or not are_listed:
            yield from [] if is_first else [[]]
            yield from change_list([patch.change])
            yield from rows
            is_first = False


def message_lines(message: str) -> Iterator[Line]:
    yield [("The merge's message:", "strong")]
    yield from ([f"  {line}".rstrip()] for line in message.split("\n"))


def conflict_lines(comparison: Comparison, branch: str) -> Iterator[Line]:
    """Each side against the fork point."""
    change = comparison.change
    yield [_title(change), (f"  {_remark(change)} · version {change.version}", "quiet")]
    sides = ((TRUNK, comparison.trunk, comparison.trunk_commit), (branch, comparison.branch, comparison.branch_commit))
    for name, side, commit in sides:
        by = f"  {commit.author} · {when(commit.created_at)} · {subject(commit.message)}" if commit else ""
        if side is None:
            yield [(f"{name} removed it", "strong"), (by, "quiet")]
            continue
        renamed = f", as {side.name}" if comparison.base and side.name != comparison.base.name else ""
        yield [(f"{name}{renamed}:", "strong"), (by, "quiet")]
        for _, rows in _rows([Patch(change, comparison.base, side)]):
            yield from rows
    if comparison.proposal:
        yield _verdict(comparison.proposal)


def _rows(patches: Sequence[Patch]) -> Iterator[tuple[Patch, list[Line]]]:
    from innernet_tui.text.page_diff.printing import printed

    for patch, rows in printed(patches):
        lines: list[Line] = [
            [(f"{sign} ", _ROW_STYLES.get(sign, "name")), *((text, _SPAN_STYLES[kind]) for text, kind in spans)]
            for sign, spans, _ in rows
        ]
        yield patch, lines


def _title(change: Change) -> Span:
    return (f"{_SIGNS[change.status]} {page_label(change.name, change.kind)}", change.status)


def _remark(change: Change, verdict: str | None = None) -> str:
    # One side may have only renamed the page, so "edited" could be untrue.
    is_renamed_in_conflict = change.reason == "both_modified" and change.old_name
    remarks = [
        "both changed" if is_renamed_in_conflict else change.reason and _REASONS[change.reason],
        change.old_name and f"was {change.old_name}",
        "resolved" if change.resolved else verdict,
        change.waits_for and f"waits for {change.waits_for}",
    ]
    return " · ".join(filter(None, remarks))


def _state(proposal: Proposal) -> str:
    return "needs a person" if proposal.content is None else "proposal ready"


def _verdict(proposal: Proposal) -> Line:
    if proposal.content is None:
        return [(_state(proposal), "conflict"), f": {count(proposal.conflicts, 'choice')} to make"]
    return [(_state(proposal), "added"), f": {'; '.join(proposal.reasons)}" if proposal.reasons else ""]


def refusal_lines(changes: Iterable[Change]) -> Iterator[Line]:
    for change in changes:
        if change.refused:
            yield [(change.name, "name"), (f": {change.refused}", "modified")]
