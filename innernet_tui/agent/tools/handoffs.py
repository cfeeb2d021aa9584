"""Handoffs."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from innernet_tui.agent.size_limits import SHORT_TEXT
from innernet_tui.agent.tool import Cursor, ToolCall
from innernet_tui.errors import NotFound
from innernet_tui.model.handoffs import DEFAULT_SCOPE, Handoff, Trail
from innernet_tui.text.tokens import clip

ScopeName = Annotated[str, Field(description="Keeps parallel streams of work apart.")]

_TRAIL = 10


def write(call: ToolCall, content: str, scope: ScopeName = DEFAULT_SCOPE) -> Handoff:
    """Leave "where I left off" for the next session: what is done, what is next, what to watch for. Write one at the
    end of your work. Every handoff is kept."""
    return _clipped(call.memory.handoffs.write(content, scope=scope or DEFAULT_SCOPE), SHORT_TEXT)


def read(
    call: ToolCall, scope: ScopeName = DEFAULT_SCOPE, history: bool = False, cursor: Cursor = ""
) -> Handoff | Trail:
    """Read the newest handoff or, with `history`, the trail, newest first. `behind` counts trunk's commits since. If
    one ends in […], `fetch` "handoff:NUMBER" for all of it. Before the first handoff, the trail is empty."""
    handoffs, scope = call.memory.handoffs, scope or DEFAULT_SCOPE
    if not history:
        try:
            return _clipped(handoffs.read(scope=scope), call.room)
        except NotFound:
            if call.memory.overview(limit=1).scopes:  # the error names the scopes that have one
                raise
            return Trail((), None, 0)
    trail = handoffs.trail(scope=scope, cursor=cursor or None, limit=_TRAIL)
    return replace(trail, handoffs=tuple(_clipped(handoff, call.room // _TRAIL) for handoff in trail.handoffs))


def _clipped(handoff: Handoff, room: int) -> Handoff:
    return replace(handoff, content=clip(handoff.content, room))
