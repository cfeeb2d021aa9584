"""Writing and reading handoffs."""

from collections.abc import Iterable, Iterator

import click

from innernet_tui.cli.inputs import TEXT_FILE, read_input
from innernet_tui.cli.layout import markdown, when
from innernet_tui.cli.options import TakesText, cursor_option, first_rows, for_more, limit_option, with_session
from innernet_tui.cli.output import Line
from innernet_tui.cli.session import Session
from innernet_tui.connect.worktree import origin_of
from innernet_tui.model.handoffs import DEFAULT_SCOPE, Handoff, Trail
from innernet_tui.model.limits import MESSAGE_BYTES
from innernet_tui.text.labels import quoted, short_hash
from innernet_tui.text.plurals import count

_scope_option = click.option(
    "--scope", default=DEFAULT_SCOPE, metavar="SCOPE", help=f"The line of work (default `{DEFAULT_SCOPE}`)."
)


@click.group()
def handoff() -> None:
    """Say where you left the work, or read where others did."""


@handoff.command(cls=TakesText)
@click.argument("text", required=False)
@click.option("--file", type=TEXT_FILE, metavar="FILE", help="Read the text from this file.")
@_scope_option
@with_session
def write(session: Session, text: str | None, file: str | None, scope: str) -> None:
    """Leave a handoff: TEXT, or else standard input. Earlier ones are kept."""
    if text is not None and file is not None:
        raise click.UsageError("Give TEXT or --file, not both.")
    content = read_input(session, file, MESSAGE_BYTES) if text is None or text == "-" else text
    written = session.memory.handoffs.write(content, scope=scope, **origin_of())
    session.answer(written, [[f"Left handoff {written.number} in scope ", (written.scope, "name"), "."]])


@handoff.command()
@_scope_option
@click.option("--history", is_flag=True, help="List the scope's trail, newest first.")
@click.option("--all", "every_scope", is_flag=True, help="List the trail of every scope.")
@limit_option(50)
@cursor_option
@with_session
def read(session: Session, scope: str, history: bool, every_scope: bool, limit: int, cursor: str | None) -> None:
    """Print the newest handoff of a scope. Piped, it is the exact text."""
    handoffs = session.memory.handoffs
    if not (history or every_scope or cursor):
        newest = handoffs.read(scope=scope)
        session.answer_text(newest, handoff_lines([newest]), newest.content)
        return
    trail, last = first_rows(
        lambda cursor, limit: handoffs.trail(scope=None if every_scope else scope, cursor=cursor, limit=limit),
        lambda batch: batch.handoffs,
        cursor,
        limit,
    )
    session.answer(Trail(trail, last.next, last.total), handoff_lines(trail))
    if last.next:
        session.aside(f"{len(trail):,} of {last.total:,} handoffs. {for_more(last)}")
    elif not trail:
        session.aside("No handoffs here. `--all` lists every scope.")


def handoff_lines(handoffs: Iterable[Handoff]) -> Iterator[Line]:
    for index, note in enumerate(handoffs):
        if index:
            yield []
        since = f"{count(note.behind, 'commit')} since: innernet-tui diff {short_hash(note.head)} trunk"
        yield [
            (f"handoff {note.number}", "hash"),
            f" · {note.scope} · ",
            f"git branch {note.git_branch} · " if note.git_branch else "",
            (note.sender or note.author, "name"),
            (f" · {when(note.created_at)} · {since if note.behind else 'trunk has not moved since'}", "quiet"),
        ]
        yield from markdown(quoted(note.content) if note.unreviewed else note.content)
