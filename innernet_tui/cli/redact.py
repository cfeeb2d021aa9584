"""Taking a text out of a project's history."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path

import click

from innernet_tui.cli import output
from innernet_tui.cli.inputs import confirm, read_input, yes_option
from innernet_tui.cli.layout import table
from innernet_tui.cli.options import with_session
from innernet_tui.cli.session import Session
from innernet_tui.folders.state_paths import records_of
from innernet_tui.model.limits import MESSAGE_BYTES
from innernet_tui.model.redaction import Occurrence, Redaction
from innernet_tui.progress import reported_to
from innernet_tui.text.plurals import count
from innernet_tui.text.redaction import Redactor

_MOST_SHOWN = 30
_OUT_OF_REACH = (
    "Earlier backups and exports, other projects, git repositories.",
    "Other machines' drafts, records and linked folders, other clones' queues, and a server's log.",
)


@click.command()
@click.option("--dry-run", is_flag=True, help="Show where the text is, and change nothing.")
@yes_option
@with_session
def redact(session: Session, dry_run: bool, yes: bool) -> None:
    """Remove a text, such as a token, from all of a project's history.

    The text comes on standard input, and several lines are one text. It shows where the text is, and asks. Hashes
    change from the first commit that held it, and this cannot be undone. On a server only an owner may.
    """
    from innernet_tui.cli import local_traces

    text = _given_text(session)
    redactor, memory = Redactor(text), session.memory
    files = local_traces.files_holding(redactor, memory.slug)
    was_asked = False
    if dry_run or not yes:
        result = _redact(session, text, dry_run=True)
        if dry_run:
            return _answer(session, result, files, _findings(memory.slug, result, files))
        if was_asked := bool(result.found or result.removes or files):
            output.print_lines(_findings(memory.slug, result, files), err=True)
            confirm("Replace it with [redacted], for good?")

    result = _redact(session, text, dry_run=False)
    for file in files:
        local_traces.redact_file(file, redactor)
    shown = [] if was_asked else list(_findings(memory.slug, result, files))
    if result.found or result.removes or files:
        shown.append([("Redacted.", "added"), " Revoke the secret as well."])
    return _answer(session, result, files, shown)


def _redact(session: Session, text: str, *, dry_run: bool) -> Redaction:
    verb = "Searching" if dry_run else "Redacting"
    if session.backend.location.startswith("http") and output.is_terminal(err=True):  # a server tells no progress
        output.print_lines([[(f"{verb} on the server. A large project takes a minute.", "quiet")]], err=True)
    with output.progress(verb, after=1) as report, reported_to(report):
        result = session.memory.redact(text, dry_run=dry_run)
    # Without the name in its record, a folder would send that file again as a new one.
    records = records_of(session.backend.location, session.memory.slug)
    redactor = Redactor(text)
    named = [record for record in records if redactor.is_in(record.read_text("ascii", "replace"))]
    left = (f"{record}, a folder's record, while a file there has the text in its name." for record in named)
    return replace(result, unreached=(*result.unreached, *left))


def _given_text(session: Session) -> str:
    """Never an argument, which the shell's history and other users would see."""
    if output.input_is_terminal():
        return str(click.prompt("The text to remove (pipe in one of several lines)", hide_input=True, err=True))
    return read_input(session, None, MESSAGE_BYTES)


def _findings(slug: str, result: Redaction, files: list[Path]) -> Iterator[output.Line]:
    if not result.found:
        yield ["The text is nowhere in ", (slug, "name"), ". Letter case counts."]
    else:
        rehashed = f"{count(result.commits, 'commit')} {'gets' if result.commits == 1 else 'get'} a new hash"
        yield ["The text is in ", (slug, "name"), f", where {rehashed}:"]
        yield from table(
            [(found.kind, "quiet"), (found.name, "name"), _how_many(found)] for found in result.found[:_MOST_SHOWN]
        )
    if len(result.found) > _MOST_SHOWN:
        yield [(f"and in {len(result.found) - _MOST_SHOWN:,} more places, which --dry-run --json lists", "quiet")]
    for file in files:
        yield ["It is in ", (str(file), "name")]
    yield from ([f"The store's copy from before its upgrade, {name}, is removed with it."] for name in result.removes)


def _how_many(found: Occurrence) -> str:
    if found.kind in ("page", "node"):
        return count(found.count, "version")
    return "" if found.name else count(found.count, "row")


def _answer(session: Session, result: Redaction, files: list[Path], lines: Iterable[output.Line]) -> None:
    unreached = [*result.unreached, *_linked_folders(session), *_OUT_OF_REACH]
    # With nothing found there is nothing to warn of, unless the store's own erasing failed.
    told = unreached if result.found or files else result.unreached
    shown = [*lines, *([(f"Out of reach: {sentence}", "quiet")] for sentence in told)]
    session.answer(asdict(result) | {"files": list(map(str, files)), "unreached": unreached}, shown)


def _linked_folders(session: Session) -> list[str]:
    from innernet_tui.folders.links import links_to

    linked = links_to(session.backend.location, session.memory.slug)
    return [f"The linked folder {link.folder}, until its next `sync`." for link in linked]
