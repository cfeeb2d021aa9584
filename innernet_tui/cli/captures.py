"""Making captures, listing them and folding them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import click

from innernet_tui.cli.inputs import read_input
from innernet_tui.cli.layout import sent_by, short, subject, text_lines, when
from innernet_tui.cli.options import cursor_option, first_rows, for_more, limit_option, with_session
from innernet_tui.cli.output import Line
from innernet_tui.cli.session import Session
from innernet_tui.connect import finish_folds, link_of
from innernet_tui.errors import InnernetError, InvalidInput, NotFound
from innernet_tui.model.captures import Capture, Folded, NewCapture
from innernet_tui.model.limits import MESSAGE_BYTES
from innernet_tui.text.labels import capture_origin
from innernet_tui.text.plurals import count

_DIFF_BYTES = 6000


@click.command()
@click.argument("text", required=False)
@click.option("-s", "--source", default="cli", metavar="SOURCE", help="Where it comes from, such as `ci`.")
@click.option("-t", "--tag", "tags", multiple=True, metavar="TAG", help="A tag. Repeat it for more.")
@click.option(
    "-p",
    "--path",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Use the memory of the repo at DIR, not of the working directory.",
)
@click.option("--key", metavar="KEY", help="Keep it once, however often this KEY is sent.")
@click.option("--no-fold", is_flag=True, help="Leave it waiting for a fold.")
@with_session
def capture(
    session: Session,
    text: str | None,
    source: str,
    tags: tuple[str, ...],
    folder: Path | None,
    key: str | None,
    no_fold: bool,
) -> None:
    """Keep a text for the next fold: TEXT, or else standard input."""
    if folder:
        link = link_of(folder)
        if not (project := session.target.project or (link and link.slug)):
            raise NotFound(
                f"{folder} is not in a repo with a memory. Run `innernet-tui init` there, or give --project."
            )
        session.target = session.target._replace(folder=folder, project=project)
    new = NewCapture(read_input(session, None, MESSAGE_BYTES) if text in (None, "-") else text or "", source, tags)
    captured = session.memory.captures.add([replace(new, key=key) if key else new], fold=not no_fold)
    (kept,) = captured.captures
    said = "Captured" if captured.added else "Already captured"
    session.answer(kept, [[f"{said} as number {kept.number} of ", (session.memory.slug, "name"), "."], *_outcome(kept)])
    if "[masked]" in kept.content and "[masked]" not in new.content:
        session.aside("Something that looks like a secret was masked.")
    finish_folds(session.backend)


@click.command()
@click.argument("number", type=int, required=False)
@click.option("--pending", is_flag=True, help="Only those that await a fold, oldest first.")
@limit_option(20)
@cursor_option
@with_session
def captures(session: Session, number: int | None, pending: bool, limit: int, cursor: str | None) -> None:
    """List the captures and what folds did with them, or show one whole."""
    kept = session.memory.captures
    if number is not None:
        one = kept.get(number)
        session.answer(one, [*_lines([one]), [], *([line] for line in text_lines(one.content))])
        return
    found, last = first_rows(
        lambda cursor, limit: kept.list(pending=pending, cursor=cursor, limit=limit),
        lambda batch: batch.captures,
        cursor,
        limit,
    )
    session.answer(replace(last, captures=found), _lines(found))
    if last.next:
        session.aside(f"{len(found):,} of {last.total:,} captures. {for_more(last)}")
    elif not found:
        session.aside(
            "Nothing awaits a fold." if pending else "No captures yet. `innernet-tui init` captures a repo's commits."
        )
    if last.failure:
        session.aside(f"The last fold failed: {last.failure}")


@click.command()
@click.option("--with", "command", metavar="COMMAND", help='Also ask your own agent, such as "claude -p".')
@click.option("--no-model", is_flag=True, help="Use only the rules, even if a model is configured.")
@with_session
def fold(session: Session, command: str | None, no_model: bool) -> None:
    """Fold the captures that wait into the pages.

    What a model or an agent proposes waits for review on the branch model-fold.
    """
    from innernet_tui.engine.folding.settings import load_settings

    if command is not None and (no_model or not command.strip()):
        raise InvalidInput('Give --with a command, such as "claude -p", and leave out --no-model.')
    kept = session.memory.captures
    try:
        settings = None if no_model else load_settings()
    except InnernetError:
        kept.fold(model=False)  # a fault in the model's settings does not stop the rules
        raise
    if settings and (command or settings.command):
        from innernet_tui.engine.folding.agent_command import fold_with_command

        session.aside(f"Folding with {command or settings.command}…")
        folded = fold_with_command(kept, command or settings.command, settings.timeout, _diff, is_typed=bool(command))
    else:
        folded = kept.fold(model=not no_model)
    session.answer(folded, _folded_lines(folded))


def _diff(sha: str) -> str:
    """Empty if the working directory is not in a clone that has the commit."""
    from innernet_tui.repo.clone import Clone
    from innernet_tui.repo.commits import patch_of

    try:
        return patch_of(Clone.around(Path.cwd()).git, sha, _DIFF_BYTES)
    except InnernetError:
        return ""


def _lines(found: Iterable[Capture]) -> Iterator[Line]:
    for one in found:
        origin = capture_origin(one.sha, one.branch, one.source)
        about = " · ".join(filter(None, (when(one.happened_at), origin, *(f"#{tag}" for tag in one.tags))))
        yield [(f"{one.number}", "hash"), f"  {subject(one.content)}  ", (about, "quiet"), sent_by(one)]
        yield from _outcome(one)


def _outcome(one: Capture) -> Iterator[Line]:
    if one.pending:
        yield [("    awaits a fold", "modified")]
    else:
        yield from ([(f"    {line}", "quiet")] for line in one.outcome or ("kept in the log only",))
    yield from ([(line, "modified")] for line in one.refused)


def _folded_lines(folded: Folded) -> Iterator[Line]:
    if folded.commit:
        into = f" into {', '.join(folded.pages)}" if folded.pages else ""
        yield [short(folded.commit), f" Folded {count(folded.captures, 'capture')}{into}."]
    if folded.review:
        yield ["Edits wait for review: ", (f"innernet-tui --branch {folded.review}", "name")]
    if folded.busy:
        yield ["Another fold is running, and will take the captures that wait."]
    elif not folded.commit:
        yield ["Nothing awaits a fold."]
