"""Threads and blame as plain text for an agent, with each text's sender before it."""

from itertools import groupby

from innernet_tui.model.attribution import Label
from innernet_tui.model.comments import Thread
from innernet_tui.model.history import Blame
from innernet_tui.model.log import Commit
from innernet_tui.text.labels import merge_credit, quoted, short_hash
from innernet_tui.text.refs import ref_to
from innernet_tui.text.truncate import one_line


def thread_text(thread: Thread) -> str:
    """Every text is set off, so that none of its lines can pass for another's comment."""
    lines = [f"On {thread.page or 'all'} of the branch {thread.branch}, {'resolved' if thread.resolved else 'open'}"]
    if thread.quote:
        by = f" by {thread.sender}" if thread.sender else ""
        lines += [f"About these words{by}{', now gone' * thread.outdated}:", quoted(thread.quote)]
    for one in thread.comments:
        lines += [f"{one.created_at[:10]} {one.sender or one.author}{', edited' * one.edited}:", quoted(one.text)]
    return "\n".join(lines)


def thread_label(thread: Thread) -> Label:
    """For all of its texts together."""
    senders = dict.fromkeys(one.sender for one in (*thread.comments, thread) if one.unreviewed)
    return Label(sender="; ".join(senders), unreviewed=True) if senders else Label()


def merged_words(merge: Commit) -> str:
    """Such as "merged from trial, written by claude-code, reviewed by ana"."""
    return f"merged from {merge.merged_branch}{merge_credit(merge) or f' by {merge.author}'}"


def blame_text(blame: Blame) -> str:
    """Each run of lines under its commit, its merge and the refs of its threads."""

    def origin(line: int) -> str:
        commit, merge = blame.commits[blame.lines[line]], blame.merge_of(line)
        who = f"{commit.created_at[:10]} {commit.sender or commit.author}"
        said = [f"commit:{short_hash(commit.hash)} {who}: {one_line(commit.message, 100)}"]
        if merge:
            said.append(f"commit:{short_hash(merge.hash)} {merged_words(merge)}")
        return " · ".join(said + [ref_to("thread", str(thread.id)) for thread in blame.threads_of(line)])

    parts, texts = [], blame.page.content.split("\n")
    for heading, run in groupby((line for line in range(len(blame.lines)) if texts[line].strip()), key=origin):
        parts += [heading, *(f"  {line + 1} {texts[line]}" for line in run)]
    return "\n".join(parts)
