"""Comments on a branch."""

from typing import Annotated

from pydantic import Field

from innernet_tui.agent.tool_call import ToolCall
from innernet_tui.backend.paging import batches
from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.model.comments import Thread
from innernet_tui.model.limits import LIST_ROWS
from innernet_tui.model.pages import Kind
from innernet_tui.text.fitting import shortened_thread


def comment(
    call: ToolCall,
    name: Annotated[str, Field(description="The branch's name.")],
    text: str = "",
    thread: Annotated[int | None, Field(description="The `id` of the thread to answer.")] = None,
    dimension_name: Annotated[str, Field(description="For a new thread: the page that it is about.")] = "",
    quote: Annotated[str, Field(description="For a new thread: the words of that page that it is about.")] = "",
    resolve: Annotated[bool, Field(description="Close the thread, once you have done what it asks.")] = False,
    kind: Kind = "dimension",
) -> Thread:
    """Answer a reviewer's thread on a branch, or start one to ask a question. innernet_branch_diff lists the open
    threads. If one asks for a change, make it on the branch first, then say here what you did."""
    comments = call.memory.comments
    if thread is None:
        if resolve:
            raise InvalidInput("`resolve` closes a thread, so it needs that thread's id as `thread`.")
        done = comments.start(name, text, page=dimension_name or None, kind=kind, quote=quote or None)
    else:
        listed = batches(lambda cursor: comments.list(name, resolved=True, cursor=cursor, limit=LIST_ROWS))
        if not any(one.id == thread for batch in listed for one in batch.threads):
            raise NotFound(f"The branch {name!r} has no thread {thread}. innernet_branch_diff lists its threads.")
        is_only_closing = resolve and not text.strip()
        done = comments.resolve(thread) if is_only_closing else comments.reply(thread, text, resolve=resolve)
    return shortened_thread(done, call.room // 4)
