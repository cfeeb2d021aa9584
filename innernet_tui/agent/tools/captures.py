"""Captures, and folding them into the pages."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Annotated, Any

from pydantic import Field

from innernet_tui.agent.guarded_edits import NOTHING, guarded_edits, plain_edits, saving
from innernet_tui.agent.size_limits import ROWS, SHORT_TEXT
from innernet_tui.agent.tool import ToolCall
from innernet_tui.errors import InvalidInput
from innernet_tui.model.captures import Capture, CaptureList, Folded, NewCapture
from innernet_tui.model.quick_dataclass import quick_dataclass
from innernet_tui.text.tokens import clip

_LISTED = 15
_FEW = 5


@quick_dataclass
class FoldReply(Folded):
    """`branch` repeats `review`, under the name that every write uses for where it waits."""

    branch: str | None = None
    next_step: str | None = None


def capture(
    call: ToolCall,
    content: str,
    tags: Sequence[str] = (),
    fold: Annotated[bool, Field(description="False leaves it pending, for innernet_fold.")] = True,
    user_words: Annotated[str, Field(description="What the user said, word for word.")] = "",
) -> Capture:
    """Keep a raw finding (a decision and its reason, or `key: value`). A fold works it into the pages, and `outcome`
    says how."""
    if user_words.strip() and user_words.strip() not in content:
        content = f"{content.rstrip()}\n\nThe user's words: “{' '.join(user_words.split())}”"
    captured = call.memory.captures.add([NewCapture(content, call.client, tuple(tags))], fold=fold)
    return _clipped(captured.captures[0], SHORT_TEXT)


def capture_list(
    call: ToolCall,
    pending: Annotated[bool, Field(description="False lists the folded ones too, newest first.")] = True,
    cursor: str = "",
) -> CaptureList:
    """List the captures that await a fold, oldest first."""
    found = call.memory.captures.list(pending=pending, cursor=cursor or None, limit=_LISTED)
    return replace(found, captures=tuple(_clipped(one, call.room // 2 // _LISTED) for one in found.captures))


def fold(
    call: ToolCall,
    captures: Sequence[int] = (),
    dimensions: Mapping[str, str | None] = NOTHING,
    nodes: Mapping[str, dict[str, Any] | str | None] = NOTHING,
    versions: Mapping[str, str] = NOTHING,
    message: str = "",
    allow_removal: bool = False,
) -> FoldReply:
    """Save the pages that you rewrote from these `captures` (by number), and mark them folded. Other arguments are as
    in innernet_save_context. With none, the built-in rules fold what is pending."""
    edits, note = plain_edits(dimensions, nodes), None
    if captures:
        edits, note = guarded_edits(call, edits, versions, "", allow_removal=allow_removal)
        with saving(call, edits, ""):
            folded = call.memory.captures.fold_with(captures, edits, message=message)
    elif edits:
        raise InvalidInput("Name the `captures` that these pages fold. For other edits, use innernet_save_context.")
    else:
        folded = call.memory.captures.fold(model=False)
    return FoldReply(**asdict(replace(folded, pages=folded.pages[:ROWS])), branch=folded.review, next_step=note)


def _clipped(kept: Capture, room: int) -> Capture:
    outcome = tuple(clip(line, SHORT_TEXT // 2) for line in kept.outcome[:_FEW])
    return replace(kept, content=clip(kept.content, room), tags=kept.tags[: 2 * _FEW], outcome=outcome)
