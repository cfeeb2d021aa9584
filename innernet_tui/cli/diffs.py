"""Changes for reading: lists of names, and texts with the changed words marked."""

from collections.abc import Iterable, Iterator

from innernet_tui.cli.layout import subject, table, when
from innernet_tui.cli.output import Line, Span
from innernet_tui.model.changes import Change, Comparison, Patch
from innernet_tui.model.pages import TRUNK, Page, Proposal
from innernet_tui.text.diff import Hunk, hunks, split_lines, split_words
from innernet_tui.text.labels import page_label
from innernet_tui.text.plurals import count

_CONTEXT = 2
_WIDEST_NAME = 90
_LONGEST_UNCHANGED, _KEPT_OF_IT = 2000, 200  # characters within one line
_SIGNS = {"added": "+", "modified": "~", "removed": "-", "conflict": "!"}
# As git's word diff has them. Colour alone would let 14 → 30 be read, or copied, as 1430.
_BRACKETS = {"removed": "[-{}-]", "added": "{{+{}+}}"}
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


def patch_lines(patch: Patch) -> Iterator[Line]:
    yield from change_list([patch.change])
    yield from text_diff(patch.before, patch.after)


def patches_lines(patches: Iterable[Patch]) -> Iterator[Line]:
    for index, patch in enumerate(patches):
        if index:
            yield []
        yield from patch_lines(patch)


def comparison_lines(comparison: Comparison, branch: str) -> Iterator[Line]:
    """A conflict shows each side against the fork point."""
    change = comparison.change
    if change.status != "conflict":
        yield from patch_lines(Patch(change, comparison.base, comparison.branch))
        return
    yield [_title(change), (f"  {_remark(change)} · version {change.version}", "quiet")]
    sides = ((TRUNK, comparison.trunk, comparison.trunk_commit), (branch, comparison.branch, comparison.branch_commit))
    for name, side, commit in sides:
        by = f"  {commit.author} · {when(commit.created_at)} · {subject(commit.message)}" if commit else ""
        if side is None:
            yield [(f"{name} removed it", "strong"), (by, "quiet")]
            continue
        renamed = f", as {side.name}" if comparison.base and side.name != comparison.base.name else ""
        yield [(f"{name}{renamed}:", "strong"), (by, "quiet")]
        yield from text_diff(comparison.base, side)
    if comparison.proposal:
        yield _verdict(comparison.proposal)


def text_diff(before: Page | None, after: Page | None) -> Iterator[Line]:
    old, new = (split_lines(page.content if page else "") for page in (before, after))
    found = hunks(old, new)
    shown = 0
    for index, hunk in enumerate(found):
        start = max(hunk.a_start - _CONTEXT, shown)
        if start > shown:
            yield [(f"  ⋯ line {hunk.b_start - (hunk.a_start - start) + 1:,}", "quiet")]
        yield from _whole(old[start : hunk.a_start], "  ", "")
        yield from _changed(old[hunk.a_start : hunk.a_end], new[hunk.b_start : hunk.b_end])
        shown = min(hunk.a_end + _CONTEXT, found[index + 1].a_start if index + 1 < len(found) else len(old))
        yield from _whole(old[hunk.a_end : shown], "  ", "")


def _title(change: Change) -> Span:
    return (f"{_SIGNS[change.status]} {page_label(change.name, change.kind)}", change.status)


def _remark(change: Change, verdict: str | None = None) -> str:
    remarks = [
        change.reason and _REASONS[change.reason],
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


def _whole(lines: list[str], gutter: str, style: str) -> Iterator[Line]:
    return ([(gutter + _brief(line.removesuffix("\n"), style), style)] for line in lines)


def _brief(text: str, style: str) -> str:
    """Or one changed word would be lost in a line of a megabyte. What changed is never shortened."""
    if style or len(text) <= _LONGEST_UNCHANGED:
        return text
    return f"{text[:_KEPT_OF_IT]} ⋯ {len(text) - 2 * _KEPT_OF_IT:,} characters ⋯ {text[-_KEPT_OF_IT:]}"


def _changed(old: list[str], new: list[str]) -> Iterator[Line]:
    """Mark the words in place, unless so few stay that the two versions read better apart."""
    if old and new:
        a, b = (split_words("".join(lines).removesuffix("\n")) for lines in (old, new))
        spans, done = [], 0
        for hunk in _phrases(hunks(a, b), a):
            spans.append(("".join(a[done : hunk.a_start]), ""))
            spans.append(("".join(a[hunk.a_start : hunk.a_end]), "removed"))
            spans.append(("".join(b[hunk.b_start : hunk.b_end]), "added"))
            done = hunk.a_end
        spans.append(("".join(a[done:]), ""))
        kept = sum(len(text.strip()) for text, style in spans if not style)
        if kept * 3 >= min(sum(map(len, old)), sum(map(len, new))):
            if old[-1].endswith("\n") != new[-1].endswith("\n"):
                spans.append(("\n", "removed" if old[-1].endswith("\n") else "added"))
            yield from _marked(spans)
            return
    yield from _whole(old, "- ", "removed")
    yield from _whole(new, "+ ", "added")


def _phrases(found: list[Hunk], words: list[str]) -> list[Hunk]:
    """Changed words with only a space between them read as one change."""
    joined: list[Hunk] = []
    for hunk in found:
        if joined and words[joined[-1].a_end : hunk.a_start] == [" "]:
            joined[-1] = joined[-1]._replace(a_end=hunk.a_end, b_end=hunk.b_end)
        else:
            joined.append(hunk)
    return joined


def _marked(spans: list[tuple[str, str]]) -> Iterator[Line]:
    line: list[Span] = []
    for text, style in spans:
        parts = text.split("\n")
        for index, part in enumerate(parts):
            if index:
                yield [("~ ", "modified"), *line]
                line = []
            if shown := _brief(part, style) + ("↵" if style and index + 1 < len(parts) else ""):
                line.append((_BRACKETS.get(style, "{}").format(shown), style))
    if line:
        yield [("~ ", "modified"), *line]
