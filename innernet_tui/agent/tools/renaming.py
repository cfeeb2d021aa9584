"""Renaming a page or a folder."""

from innernet_tui.agent.tool import ToolCall
from innernet_tui.agent.tools.pages import SaveReply
from innernet_tui.text.plurals import count


def rename(call: ToolCall, dimension_name: str, new_name: str, branch: str = "") -> SaveReply:
    """Rename a page, or a folder (`ops/`). Its links, its history and others' edits follow, as they would not after a
    removal and a new page."""
    saved = call.memory.pages.rename(dimension_name, new_name, branch=branch or None)
    steps = []
    if saved.commit:
        relinked = max(saved.modified - len(saved.pages), 0)
        steps.append(f"Moved {count(len(saved.pages), 'page')}, and rewrote links on {count(relinked, 'other')}.")
    steps += saved.refused
    if saved.branch:
        steps.append(f"This waits for a person's review on the branch {saved.branch!r}.")
    # The caller may never have read these pages, so it gets no version to replace them with.
    return SaveReply(saved.commit, (), modified=saved.modified, branch=saved.branch, next_step=" ".join(steps) or None)
