"""Linking a git repo to a memory, and looking after the link."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from innernet_tui.cli.inputs import warn_before_writing
from innernet_tui.cli.layout import table
from innernet_tui.cli.options import json_option, with_session
from innernet_tui.cli.output import Line, Status
from innernet_tui.cli.session import Session
from innernet_tui.text.plurals import count

if TYPE_CHECKING:
    from innernet_tui.repo.init import LinkedRepo


@click.command()
@click.option("--hooks-path", is_flag=True, help="Have git run the committed hooks, by core.hooksPath.")
@click.option("--no-docs", is_flag=True, help="Do not follow the repo's guides, and drop those that were followed.")
@click.option("--undo", is_flag=True, help="Take out the hooks and files again. The memory stays.")
@click.option("--keep-files", is_flag=True, help="With --undo: unlink this clone only, not the repo.")
@with_session
def init(session: Session, hooks_path: bool, no_docs: bool, undo: bool, keep_files: bool) -> None:
    """Give a repo of code a memory that its commits feed, or join the one that it has.

    For a repo whose Markdown files are the pages, use `sync`.
    """
    from innernet_tui.repo.clients.launch import warning_of_a_cache
    from innernet_tui.repo.init import link, unlink

    if (undo and (hooks_path or no_docs)) or (keep_files and not undo):
        raise click.UsageError("--keep-files goes with --undo, and --hooks-path and --no-docs do not.")
    if not undo:
        in_a_cache = warning_of_a_cache(sys.executable, "commits are only queued, and not captured")
        if in_a_cache:
            warn_before_writing([in_a_cache])
        linked = link(
            Path.cwd(), session.target._replace(follows_folder=False), hooks_path=hooks_path, docs=not no_docs
        )
        session.answer(linked, [*_linked_lines(linked), *_offer_of_setup()])
        return
    unlinked = unlink(Path.cwd(), keep_files=keep_files)
    said = "Unlinked. The memory itself stays." if unlinked.was_linked or unlinked.files else "Nothing was linked here."
    session.answer(unlinked, [[said], *_listed("undid", unlinked.files)])
    if unlinked.unsent:
        session.aside(f"{count(unlinked.unsent, 'commit')} had not been sent. `innernet-tui init` sends them.")


@click.command()
@json_option
def doctor(as_json: bool) -> int:
    """Check this clone's hooks, queue, server and key, and its agents' set-up."""
    from innernet_tui.repo.doctor import examine

    checks = examine(Path.cwd())
    is_well = all(check.ok for check in checks)
    marks = {True: ("ok", "added"), False: ("FAIL", "error")}
    rows = table([marks[check.ok], (check.name, "name"), check.detail] for check in checks)
    Session(as_json=as_json).answer({"ok": is_well, "checks": checks}, rows)
    return Status.DONE if is_well else Status.ERROR


def _offer_of_setup() -> Iterator[Line]:
    from innernet_tui.repo.clients import setup
    from innernet_tui.repo.clients.formats import CLIENTS

    root = setup.root_for(Path.cwd())
    if not any(setup.is_set_up(client, root) for client in CLIENTS):
        clients = "|".join(setup.clients_in_use(root) or CLIENTS)
        yield ["To start your agent's sessions with this memory: ", (f"innernet-tui agent setup {clients}", "strong")]


def _listed(verb: str, files: Sequence[str]) -> Iterator[Line]:
    for file in files:
        yield [(f"  {verb} ", "quiet"), file]


def _linked_lines(linked: LinkedRepo) -> Iterator[Line]:
    changed = linked.files or linked.hooks_changed or linked.captured
    verb = "Created" if linked.created else "Joined" if changed else "Already linked to"
    yield [f"{verb} the memory ", (linked.slug, "name"), f" ({linked.location})."]
    if linked.captured:
        yield [f"Captured {count(linked.captured, 'commit')}."]
    if linked.guides:
        yield [f"Following {count(linked.guides, 'guide')} of the repo, read-only. `init --no-docs` leaves them out."]
    if linked.guides_dropped:
        yield [f"Dropped {count(linked.guides_dropped, 'guide')}. `init` follows them again."]
    yield from _listed("wrote", linked.files)
    if linked.files:
        yield ["Commit these files, so that teammates join the same memory."]
    for problem in linked.problems:
        yield [("warning: ", "error"), problem]
    if linked.add_to:
        yield []
        yield [(f"This repo has its own hooks in {linked.add_to}, which were left alone.", "strong")]
        yield ["Add each line near the top of its hook. A new hook starts with #!/bin/sh, and is executable."]
        for hook, line in linked.lines.items():
            yield [(f"{hook}:", "name")]
            yield [f"  {line}"]
    elif linked.hooks_changed:
        yield ["From now on every commit is captured. `innernet-tui` opens the memory."]
