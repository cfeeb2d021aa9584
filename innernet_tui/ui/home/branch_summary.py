"""The right side for a branch: its summary, its changes, and their diff. And for the branches put away."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from innernet_tui.backend.memory import Memory
from innernet_tui.model.branches import Branch, BranchList
from innernet_tui.model.changes import Comparison, Patch, PatchList
from innernet_tui.model.comments import Thread
from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import Ref
from innernet_tui.text.labels import whose_turn
from innernet_tui.text.plurals import count
from innernet_tui.ui.history.documents import SHOWN, patch_parts
from innernet_tui.ui.history.marks import change_mark, change_name, describe, more_line, refusal_lines
from innernet_tui.ui.home.pane import PaneScreen
from innernet_tui.ui.home.summaries import LISTED, section
from innernet_tui.ui.kit.documents.document import Document, Part, Stack
from innernet_tui.ui.kit.documents.lines import Line, Piece, styled
from innernet_tui.ui.kit.documents.name_columns import NamedRow, Table
from innernet_tui.ui.kit.frame.labels import ago, first_line
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.preview.screen import Preview
from innernet_tui.ui.threads import thread_document

_QUICK = 20_000  # bytes; a longer page's proposal and word counts wait for the review
_DIFFED = 250_000  # and past this, so does its diff, and its texts are not fetched
_THREADS_SHOWN = 5
_MERGED_AT_ONCE = 2  # conflicts whose proposals a key can wait for


class _Found(NamedTuple):
    """The first of `total` changes, and the texts of those that are `quick`, and of the `longer` ones."""

    changes: Sequence[Change]
    total: int
    quick: Mapping[Change, Comparison]
    longer: Mapping[Change, Comparison]
    threads: Sequence[Thread]


def _fetch(memory: Memory, branch: Branch) -> _Found:
    name = branch.name

    def compare(wanted: Sequence[Change], longest: int) -> dict[Change, Comparison]:
        refs = [Ref(change.name, change.kind) for change in wanted]
        found = memory.branches.compare(name, refs, proposals=longest == _QUICK, longest=longest) if refs else ()
        return {one.change: one for one in found}

    diff = memory.branches.diff(name)
    changes = [*diff.conflicts, *sorted(diff.clean, key=lambda change: (change.kind, change.name.casefold()))]
    quick = compare(first := changes[:SHOWN], _QUICK)
    longer = compare([one for one in first if one not in quick], _DIFFED)
    threads = memory.comments.list(name, limit=_THREADS_SHOWN).threads if branch.open_threads else ()
    return _Found(changes[:LISTED], len(changes), quick, longer, threads)


def _words(sides: Comparison) -> list[Piece]:
    old, new = (Counter(page.content.split("\n") if page else ()) for page in (sides.base, sides.branch))
    before, after = (Counter(" ".join(lines.elements()).split()) for lines in (old - new, new - old))
    gained, lost = (after - before).total(), (before - after).total()
    unit = "" if gained + lost == 0 else "word" if gained + lost == 1 else "words"
    return [(f"+{gained} " * bool(gained), "added"), (f"−{lost} " * bool(lost), "removed"), (unit, "muted")]


def _row(change: Change, sides: Comparison | None) -> NamedRow:
    row = partial(NamedRow, change_mark(change), Name(change_name(change)))
    if change.status != "conflict":
        words = _words(sides) if sides else []
        return row([("resolved  ", "added"), *words], [("resolved", "added")]) if change.resolved else row(words, words)
    why = (describe(change), "muted")
    if sides is None:
        return row([why], [("in conflict", "muted")])
    is_proposed = sides.proposal is not None and sides.proposal.content is not None
    state = ("proposal ready", "added") if is_proposed else ("needs a person", "removed")
    return row([state, (" · ", "muted"), why], [state])


def _intro(branch: Branch) -> list[Part]:
    return [*map(Line, branch.summary.splitlines()), Line()] if branch.summary else []


def _document(home: PaneScreen, branch: Branch, found: _Found) -> Document:
    changes, total, quick, longer, threads = found
    rows = Table([_row(change, quick.get(change)) for change in changes], home.detail)
    parts = [*_intro(branch), *refusal_lines(changes), rows]
    if total > len(changes):
        parts.append(more_line(total - len(changes)))
    elif not total:
        parts.append(styled(("Nothing differs from trunk yet.", "note")))
    if threads:
        parts += section(count(branch.open_threads, "open thread"), whose_turn(branch))
        parts += [thread_document(thread, with_quote=True) for thread in threads]
    fetched = (quick.get(change) or longer.get(change) for change in changes)
    patches = [Patch(one.change, one.base, one.branch) for one in fetched if one]
    return Stack([*parts, *patch_parts(patches, total)])


def branch_preview(home: PaneScreen, branch: Branch) -> Preview:
    memory = home.viewpoint.memory
    subject, signature = (memory.slug, "branch", branch.name), f"{branch.author}, forked {ago(branch.created_at)}"
    if branch.status == "merged":

        def merged(found: PatchList | None) -> Document:
            return Stack([*_intro(branch)[:-1], *(patch_parts(found.patches, found.total) if found else ())])

        fetch = partial(memory.history.patches, branch.merge_commit, limit=SHOWN) if branch.merge_commit else None
        return Preview(subject, f"{branch.name} · merged", merged, fetch, branch, signature)
    state = "parked" if branch.status == "parked" else f"trunk is {branch.behind:,} ahead" if branch.behind else ""
    is_small = branch.added + branch.modified + branch.removed <= SHOWN and branch.conflicts <= _MERGED_AT_ONCE
    is_instant = is_small and not home.base.connection.has_delay  # a worker thread would take as long as reading it
    return Preview(
        subject,
        " · ".join(filter(None, (branch.name, state))),
        partial(_document, home, branch),
        partial(_fetch, memory, branch),
        branch,
        signature,
        meanwhile=None if is_instant else lambda: Stack([*_intro(branch), styled(("loading…", "note"))]),
    )


def put_away_preview(home: PaneScreen, revision: str) -> Preview:
    memory = home.viewpoint.memory

    def fetch() -> dict[str, BranchList]:
        listed = partial(memory.branches.list, limit=LISTED)
        return {"Parked": listed(status="parked"), "Merged": listed(status="merged")}

    def row(branch: Branch) -> NamedRow:
        summary = [(first_line(branch.summary), "muted")]
        return NamedRow(("", ""), Name(branch.name), summary, summary)

    def build(lists: dict[str, BranchList]) -> Document:
        parts: list[Part] = [styled(("A parked branch keeps everything, and can be revived.", "note"))]
        for title, put_away in lists.items():
            if put_away.total:
                parts += [*section(title), Table(list(map(row, put_away.branches)), home.detail)]
            if put_away.total > LISTED:
                parts.append(more_line(put_away.total - LISTED))
        return Stack(parts)

    return Preview((memory.slug, "put_away"), "Put away", build, fetch, revision, meanwhile=lambda: build({}))
