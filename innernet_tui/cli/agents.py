"""What agents use: the MCP server, and the context that it gives."""

from collections.abc import Iterator
from functools import partial

import click

from innernet_tui.backend.indexing import when_indexed
from innernet_tui.cli.layout import markdown, sent_by, short, text_lines
from innernet_tui.cli.options import branch_option, target_options, with_session
from innernet_tui.cli.output import Line, progress
from innernet_tui.cli.session import Session
from innernet_tui.connect import named_project
from innernet_tui.connect.worktree import origin_of
from innernet_tui.model.context import DEFAULT_BUDGET, Context
from innernet_tui.text.labels import quoted
from innernet_tui.text.plurals import count


@click.command()
@target_options
def mcp(db: str | None, remote: str | None, project: str | None) -> None:
    """Serve the memory to an agent: MCP over standard input and output."""
    from innernet_tui.agent.server import serve_stdio

    with Session(db, remote, project, as_json=False, trigger="mcp") as session:
        serve_stdio(lambda: session.backend, named_project(session.target))


@click.command()
@click.argument("intent", nargs=-1)
@click.option("--budget", default=DEFAULT_BUDGET, metavar="TOKENS", help=f"At most this (default {DEFAULT_BUDGET}).")
@click.option("--known", multiple=True, metavar="REF@VERSION", help="Leave out what you hold; may be repeated.")
@branch_option()
@with_session
def context(session: Session, intent: tuple[str, ...], budget: int, known: tuple[str, ...], branch: str | None) -> None:
    """Print the current picture for an intent, as an agent gets it.

    It has the pages and the commits that bear on INTENT, which may be a file's path. With none, it is an overview.
    """
    ask = partial(session.memory.context, " ".join(intent), budget=budget, known=known, branch=branch, **origin_of())
    with progress("Indexing") as report:
        found = when_indexed(ask, report, session.aside)
    session.answer(found, _lines(found))
    session.aside(
        f"{found.tokens:,} of {budget:,} tokens." + ("" if found.matched else " No match: this is an overview.")
    )


@click.command()
@click.option("--off", is_flag=True, help="Go back to words alone, and drop the vectors.")
@with_session
def embed(session: Session, off: bool) -> None:
    """Let `context` match a project by meaning as well as by words.

    It needs the `embed` extra. It downloads a 23 MB model from Hugging Face once, and reads every page with it on this
    machine. Run it again after a large import; it goes on from where it stopped.
    """
    from innernet_tui.engine.embedding import update

    memory = session.local_memory
    memory.revision()  # a mistyped project downloads nothing
    if off:
        update.turn_off(memory.scope)
        session.answer({"on": False, "embedded": 0}, [[f"{memory.slug} matches by words alone."]])
        return
    with progress("Embedding") as report:
        done = update.turn_on(memory.scope, report)
    said = f"{memory.slug} matches by meaning too. Embedded {count(done, 'passage')}."
    session.answer({"on": True, "embedded": done}, [[said]])


def _lines(found: Context) -> Iterator[Line]:
    if found.notice:
        yield [(found.notice, "strong")]
    if found.threads_waiting:
        from innernet_tui.cli.comments import thread_lines

        yield [(f"Waiting for your answer: {count(found.threads_waiting, 'thread')}", "strong")]
        yield from thread_lines(found.threads)
        yield []
    for excerpt in found.focus:
        is_unsaid = excerpt.sender not in excerpt.content  # a commit's or a thread's text names its sender
        yield [(excerpt.ref, "name"), (f"@{excerpt.version}", "quiet"), sent_by(excerpt) if is_unsaid else ""]
        for note in excerpt.stale:
            yield [("stale: ", "modified"), note]
        yield from markdown(excerpt.content)
        yield []
    for heading, refs in (("See also", [pointer.ref for pointer in found.periphery]), ("Known", found.known)):
        if refs:
            yield [(f"{heading}: ", "strong"), ", ".join(refs)]
    if repo := found.repo:
        yield [("Repo: ", "strong"), f"{repo.branch} ", short(repo.sha), f" {repo.subject}", sent_by(repo)]
    if found.changes:
        yield [("Last changes:", "strong")]
    for change in found.changes:
        first, *rest = text_lines(change.reason) or [""]
        yield [
            "  ",
            (change.ref, "hash"),
            f" {change.date} {change.sender or change.author}: {first}",
            *((f"  {page}", "quiet") for page in change.pages),
        ]
        yield from ([f"    {line}"] for line in rest if line)
    if handoff := found.handoff:
        who = handoff.sender or handoff.author
        since = f"{handoff.ref}, {handoff.scope}, {who}, {handoff.date}, {count(handoff.behind, 'commit')} ago"
        yield [("Handoff: ", "strong"), (since, "quiet")]
        yield from markdown(quoted(handoff.content) if handoff.unreviewed else handoff.content)
