"""How a changed page is named in a list."""

from collections.abc import Iterable

from innernet_tui.model.page_change import Change
from innernet_tui.text.labels import page_label
from innernet_tui.ui.kit.documents.lines import Line, Piece, styled

MARKS = {"conflict": ("!", "error"), "added": ("+", "success"), "modified": ("~", "warning"), "removed": ("-", "error")}
"""Each status's mark, and its tone outside a document. Inside one, the status is its role."""
_ALWAYS_FITS = 36  # characters

_REFUSALS_SHOWN = 3


def label(change: Change) -> str:
    return page_label(change.name, change.kind)


def change_name(change: Change) -> str:
    return f"{change.old_name} → {label(change)}" if change.old_name else label(change)


def change_mark(change: Change) -> Piece:
    return f"{MARKS[change.status][0]} ", change.status


def change_title(change: Change) -> list[Piece]:
    """For a line that is cut at its end. A long name's folders come last, so that they are what is lost."""
    if len(name := change_name(change)) <= _ALWAYS_FITS:
        return [change_mark(change), (name, "strong")]
    folder, slash, own = label(change).rpartition("/")
    rest = (f"  {folder}{slash}" if folder else "") + (f"  was {change.old_name}" if change.old_name else "")
    return [change_mark(change), (own, "strong"), (rest, "muted")]


def more_line(number: int | None) -> Line:
    return styled((f"  and {number:,} more" if number else "  and more", "note"))


_REASONS = {
    "both_modified": "both edited",
    "both_added": "both added it",
    "branch_removed": "removed on the branch, edited on trunk",
    "trunk_removed": "removed on trunk, edited on the branch",
}


def describe(change: Change) -> str:
    """What happened to a page, in a few words."""
    words = _REASONS[change.reason] if change.reason else "edited" if change.status == "modified" else change.status
    if change.old_name:
        words = "both changed it" if change.reason == "both_modified" else words  # one may have only renamed it
        words = f"renamed from {change.old_name}" + ("" if change.status == "modified" else f", {words}")
    return f"resolved, {words}" if change.resolved else words


def refusal_lines(changes: Iterable[Change]) -> list[Line]:
    """The first few that were refused before, and a blank line."""
    refused = [change for change in changes if change.refused]
    lines = [
        styled((f"{label(change)}: ", "modified strong"), change.refused, gutter=[(" ", "")])
        for change in refused[:_REFUSALS_SHOWN]
    ]
    if len(refused) > len(lines):
        lines.append(more_line(len(refused) - len(lines)))
    return [*lines, Line()] if lines else []
