"""Diffs that fit an agent's window: a branch's in parts, with its threads and warnings, and a page's as lines."""

import re
from collections.abc import Sequence
from dataclasses import replace

from innernet_tui.agent.size_limits import LONG_ROWS, ROWS, SHORT_TEXT
from innernet_tui.agent.tool import ToolCall
from innernet_tui.errors import InvalidInput
from innernet_tui.json_values import to_json
from innernet_tui.model.changes import Diff, Patch
from innernet_tui.model.comments import Thread
from innernet_tui.model.links import PageWarning, TextPlace
from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import Page, Ref
from innernet_tui.model.quick_dataclass import quick_dataclass
from innernet_tui.text.fitting import fitting, fitting_threads
from innernet_tui.text.page_diff import LONGEST_TOGETHER, MOST_PAGES_TOGETHER
from innernet_tui.text.page_diff.printing import plain, printed
from innernet_tui.text.refs import ref_to
from innernet_tui.text.tokens import clip, compact_json

# Where the changes and the warnings go on, and then the threads' own cursor, or "end".
_CURSOR = re.compile(r"([0-9]{1,9})(?:\.([0-9]{1,9})\.(.*))?")
_END = "end"
_MOST_NAMED = 40  # pages of a repeat


@quick_dataclass
class DiffPart(Diff):
    """Some of a diff's `total` changes, conflicts first."""

    total: int
    next: str | None


@quick_dataclass
class ReviewPart(DiffPart):
    """`next` goes on with whichever of the changes, the open threads and the warnings has more.

    `edits` is the diff of this part's pages, less the conflicts, as far as there is room.
    """

    threads: tuple[Thread, ...]
    edits: str = ""


def diff_part(call: ToolCall, branch: str, whole: Diff, start: int = 0) -> DiffPart:
    changes = whole.conflicts + whole.clean
    shown = fitting(changes[start : start + ROWS], call.room * 2 // 5)
    added, modified, removed, conflicts = (
        tuple(change for change in shown if change.status == status)
        for status in ("added", "modified", "removed", "conflict")
    )
    call.remember_conflicts(conflicts, branch)
    end = start + len(shown)
    following = str(end) if end < len(changes) else None
    return DiffPart(added, modified, removed, conflicts, whole.head, len(changes), following, **whole.label)


def review_part(call: ToolCall, branch: str, cursor: str) -> ReviewPart:
    place = _CURSOR.fullmatch(cursor or "0")
    if not place:
        raise InvalidInput("That is not a cursor of this list. Pass its `next` unchanged.")
    whole = call.memory.branches.diff(branch, warnings=True)
    part = diff_part(call, branch, whole, int(place[1]))
    every, start = whole.warnings or (), int(place[2] or 0)
    warnings = fitting([_bounded(warning) for warning in every[start : start + LONG_ROWS]], call.room // 5)
    threads, threads_next = _threads(call, branch, place[3] or "")
    has_more = part.next or start + len(warnings) < len(every) or threads_next != _END
    following = f"{part.next or part.total}.{start + len(warnings)}.{threads_next}" if has_more else None
    changes = part.added, part.modified, part.removed, part.conflicts
    review = ReviewPart(*changes, part.head, part.total, following, threads, warnings=warnings, **whole.label)
    room = call.room - len(compact_json(to_json(review)).encode())
    return replace(review, edits=_clean_edits(call, branch, whole, part, room))


def bounded_place(place: TextPlace) -> TextPlace:
    return replace(place, found=clip(place.found, SHORT_TEXT // 2), text=clip(place.text, SHORT_TEXT // 2))


def _threads(call: ToolCall, branch: str, cursor: str) -> tuple[tuple[Thread, ...], str]:
    if cursor == _END:
        return (), _END
    listed = call.memory.comments.list(branch, cursor=cursor or None, limit=LONG_ROWS)
    shown = fitting_threads(listed.threads, call.room * 2 // 5)
    if len(shown) < len(listed.threads):  # only the list itself knows the cursor that follows these
        listed = call.memory.comments.list(branch, cursor=cursor or None, limit=len(shown))
    return shown, listed.next or _END


def _bounded(warning: PageWarning) -> PageWarning:
    message, cause = clip(warning.message, SHORT_TEXT), warning.cause and bounded_place(warning.cause)
    return replace(warning, message=message, place=bounded_place(warning.place), cause=cause)


def edits_text(patches: Sequence[Patch], others: Sequence[Patch] = ()) -> str:
    """The diff that a person reads, with a line before each page's."""
    lines = []
    for patch, rows in printed(patches, others=others, most_pages=_MOST_NAMED):
        change = patch.change
        renamed = f" (was {change.old_name})" if change.old_name else ""
        lines += [f"{change.status} {ref_to(change.kind, change.name)}{renamed}", *plain(rows)]
    return "\n".join(lines)


def side_edits(change: Change, base: Page | None, side: Page | None) -> str:
    """What one side did to a page."""
    ((_, rows),) = printed([Patch(change, base, side)])
    return "\n".join(plain(rows))


def _clean_edits(call: ToolCall, branch: str, whole: Diff, part: DiffPart, room: int) -> str:
    """The other parts' pages are compared too, so that moves and counts are those that a person sees."""
    if not part.clean:
        return ""
    own = set(part.clean)
    others = [change for change in whole.clean[:MOST_PAGES_TOGETHER] if change not in own]
    return clip(edits_text(_patches(call, branch, part.clean), _patches(call, branch, others, LONGEST_TOGETHER)), room)


def _patches(call: ToolCall, branch: str, changes: Sequence[Change], longest: int | None = None) -> list[Patch]:
    patches = []
    for start in range(0, len(changes), ROWS):
        refs = [Ref(change.name, change.kind) for change in changes[start : start + ROWS]]
        for one in call.memory.branches.compare(branch, refs, longest=longest):
            patches.append(Patch(one.change, one.base, one.branch))
    return patches
