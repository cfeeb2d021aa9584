"""Keeping a memory safe: verify, backup and restore."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click

from innernet_tui.cli import output
from innernet_tui.cli.options import with_session
from innernet_tui.cli.output import Status
from innernet_tui.cli.session import Session
from innernet_tui.errors import AlreadyExists, InvalidInput, StoreError
from innernet_tui.folders.atomic_write import replacing
from innernet_tui.text.plurals import count


@click.command()
@with_session
def verify(session: Session) -> int:
    """Recheck every hash and index. Exits with 2 if anything is damaged."""
    verdict = session.memory.verify()
    checked = ", ".join(
        [count(verdict.commits, "commit"), count(verdict.contents, "text"), count(verdict.handoffs, "handoff")]
    )
    if verdict.ok:
        session.answer(verdict, [[(session.memory.slug, "name"), (" is intact", "added"), f": {checked}."]])
        return Status.DONE
    session.answer(verdict, ([("! ", "conflict"), problem] for problem in verdict.problems))
    problems = count(len(verdict.problems), "problem")
    way_out = "Keep the store as it is, and `restore` a backup into another."
    if all("reindex`" in problem for problem in verdict.problems):
        way_out = "Only the search index is at fault."
    output.fail(StoreError(f"{session.memory.slug} is damaged: {problems} in {checked}. {way_out}"), as_json=False)
    return Status.ERROR


@click.command()
@with_session
def reindex(session: Session) -> None:
    """Build the search index anew from the log.

    For a server, run it on the server's own store.
    """
    memory = session.local_memory
    memory.reindex()
    session.answer({"project": memory.slug}, [["Built the search index of ", (memory.slug, "name"), " anew."]])


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, readable=False))
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@with_session
def backup(session: Session, file: str, force: bool) -> None:
    """Copy a project with all its history to FILE.

    Others can go on writing. FILE appears once it is complete, readable by you alone. `-` is standard output.
    """
    memory = session.memory
    if file == "-":
        if session.as_json or output.is_terminal():
            raise InvalidInput("A backup is binary. Name a FILE, or pipe it without --json.")
        for chunk in memory.backup():
            click.echo(chunk, nl=False)
        return
    path = Path(file)
    if path.exists():
        store = Path(session.backend.location)
        if store.exists() and path.samefile(store):
            raise InvalidInput(f"{file} is the store itself. Name another file.")
        if not path.is_file():
            raise InvalidInput(f"{file} is not a regular file. Name one, or `-` for standard output.")
        if not force:
            raise AlreadyExists(f"{file} exists. Name another file, or pass --force to replace it.")
    with _private_files(), replacing(path.resolve(), durable=True) as stream:
        Path(stream.name).chmod(0o600)  # it was given the mode of the file that it replaces
        size = sum(map(stream.write, memory.backup()))
    session.answer(
        {"project": memory.slug, "file": file, "bytes": size},
        [["Backed up ", (memory.slug, "name"), f" to {file} ({count(size, 'byte')})."]],
    )


@contextmanager
def _private_files() -> Iterator[None]:
    """Files made meanwhile are readable by their owner alone from their first moment."""
    before = os.umask(0o077)
    try:
        yield
    finally:
        os.umask(before)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, readable=False))
@with_session
def restore(session: Session, file: str) -> None:
    """Bring a backup back, with the same hashes.

    It never replaces a project: `--project` gives it another slug. `-` is standard input.
    """
    if file == "-" and (sys.stdin is None or sys.stdin.isatty()):
        raise InvalidInput("A backup is binary. Name a FILE, or pipe it in.")
    with click.open_file(file, "rb") as stream:
        chunks = iter(partial(stream.read, 1 << 20), b"")
        try:
            project = session.backend.restore(chunks, slug=session.target.project)
        except AlreadyExists as error:
            raise AlreadyExists(f"{error} `--project SLUG` restores it under another.") from None
    session.answer(project, [["Restored project ", (project.slug, "name"), "."]])
