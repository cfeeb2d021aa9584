"""The `comment` commands: threads on a branch."""

from collections.abc import Iterable, Iterator

import click

from innernet_tui.backend.paging import batches
from innernet_tui.cli.inputs import read_input
from innernet_tui.cli.layout import sent_by, text_lines, when
from innernet_tui.cli.options import TakesText, node_option, suggest_branches, suggest_pages, with_session
from innernet_tui.cli.output import Line
from innernet_tui.cli.session import Session
from innernet_tui.model.comments import Thread, ThreadList
from innernet_tui.model.limits import LIST_ROWS, MESSAGE_BYTES
from innernet_tui.model.pages import Kind
from innernet_tui.text.labels import page_label, thread_state
from innernet_tui.text.truncate import one_line

_branch_argument = click.argument("branch", shell_complete=suggest_branches)
_id_argument = click.argument("id", type=click.IntRange(min=1))


@click.group()
def comment() -> None:
    """Comment on a branch, and answer or resolve its threads."""


@comment.command(cls=TakesText)
@_branch_argument
@click.argument("text")
@click.option("--page", metavar="PAGE", shell_complete=suggest_pages, help="Comment on this page.")
@click.option("--quote", metavar="TEXT", help="With --page: on this passage of it, which the thread then follows.")
@node_option
@with_session
def add(session: Session, branch: str, text: str, page: str | None, quote: str | None, kind: Kind) -> None:
    """Start a thread on a branch, a page or a passage. For TEXT, `-` is standard input."""
    thread = session.memory.comments.start(branch, _text(session, text), page=page, kind=kind, quote=quote)
    session.answer(thread, thread_lines([thread]))


@comment.command("list")
@_branch_argument
@click.option("--all", "every", is_flag=True, help="Also list the resolved threads.")
@with_session
def list_(session: Session, branch: str, every: bool) -> None:
    """List a branch's open threads, oldest first."""
    comments = session.memory.comments
    listed = batches(lambda cursor: comments.list(branch, resolved=every, cursor=cursor, limit=LIST_ROWS))
    threads = tuple(thread for batch in listed for thread in batch.threads)
    session.answer(ThreadList(threads, None, len(threads)), thread_lines(threads))
    if not threads:
        session.aside(f"{branch} has no threads." if every else f"{branch} has no open threads.")


@comment.command(cls=TakesText)
@_id_argument
@click.argument("text")
@click.option("--resolve", is_flag=True, help="Resolve the thread with this reply.")
@with_session
def reply(session: Session, id: int, text: str, resolve: bool) -> None:
    """Answer a thread. A resolved one opens again."""
    thread = session.memory.comments.reply(id, _text(session, text), resolve=resolve)
    session.answer(thread, thread_lines([thread]))


@comment.command(cls=TakesText)
@_id_argument
@click.argument("text")
@with_session
def edit(session: Session, id: int, text: str) -> None:
    """Replace your last comment in a thread."""
    thread = session.memory.comments.edit(id, _text(session, text))
    session.answer(thread, thread_lines([thread]))


@comment.command()
@_id_argument
@with_session
def delete(session: Session, id: int) -> None:
    """Delete your last comment in a thread. Its only comment takes the thread with it."""
    thread = session.memory.comments.delete(id)
    session.answer(thread, thread_lines([thread]) if thread.comments else [[f"Deleted thread {id}."]])


@comment.command()
@_id_argument
@with_session
def resolve(session: Session, id: int) -> None:
    """Close a thread."""
    session.answer(session.memory.comments.resolve(id), [[f"Resolved thread {id}."]])


@comment.command()
@_id_argument
@with_session
def reopen(session: Session, id: int) -> None:
    """Open a resolved thread again."""
    session.answer(session.memory.comments.reopen(id), [[f"Reopened thread {id}."]])


def thread_lines(threads: Iterable[Thread]) -> Iterator[Line]:
    for index, thread in enumerate(threads):
        if index:
            yield []
        place = page_label(thread.page, thread.kind) if thread.page else thread.branch
        line = f":{thread.location.first_line}" if thread.location else ""
        state = thread_state(thread) + (" · its text is gone" if thread.outdated else "")
        yield [(f"thread {thread.id}", "hash"), "  ", (place, "name"), (f"{line} · {state}", "quiet")]
        if thread.quote:
            yield [(f"  > {one_line(thread.quote, 300)}", "quiet"), sent_by(thread)]
        for said in thread.comments:
            edited = " · edited" if said.edited else ""
            yield ["  ", (said.sender or said.author, "name"), (f"  {when(said.created_at)}{edited}", "quiet")]
            yield from ([f"    {text}"] for text in text_lines(said.text))


def _text(session: Session, text: str) -> str:
    return read_input(session, None, MESSAGE_BYTES) if text == "-" else text
