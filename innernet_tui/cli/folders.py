"""Getting folders of Markdown in and out."""

from collections.abc import Iterator
from pathlib import Path

import click

from innernet_tui.cli import output
from innernet_tui.cli.folder_lines import (
    ask_about,
    is_answered_by_init,
    personal_option,
    some_of,
    tell_passed_over,
    verbose_option,
    waiting_file_lines,
    withheld_lines,
)
from innernet_tui.cli.layout import short
from innernet_tui.cli.options import at_option, branch_option, message_option, not_empty, with_session
from innernet_tui.cli.output import Line, Status
from innernet_tui.cli.session import Session
from innernet_tui.connect import choose_project, named_project
from innernet_tui.folders.export_folder import Exported, export_folder
from innernet_tui.folders.import_folder import Imported, import_folder
from innernet_tui.folders.reports import Doubt
from innernet_tui.text.plurals import count

_folder_argument = click.argument("folder", metavar="DIR", type=click.Path(readable=False), callback=not_empty)


@click.command("import")
@_folder_argument
@branch_option()
@click.option("--git", is_flag=True, help="Also bring in the folder's git history.")
@click.option("--prune", is_flag=True, help="Also remove the imported pages whose files are gone.")
@click.option("--force", is_flag=True, help="Prune even if DIR has under a tenth of the imported pages.")
@click.option("--hidden", is_flag=True, help="Also read hidden files and folders, and node_modules.")
@personal_option
@message_option
@verbose_option
@with_session
def import_(session: Session, folder: str, verbose: bool, branch: str | None, message: str, **flags: bool) -> int:
    """Save what a folder of Markdown has changed, in one commit.

    `DIR/a/b.md` becomes the page `a/b`, and `DIR/x.node.json` the node `x`. The project is made if need be: in an
    empty store it is named after DIR, unless `--project` names it. Edits made in the memory meanwhile are kept. A
    clash waits on a branch, and a file that cannot be read is named; either exits 1.
    """
    backend, project = session.backend, named_project(session.target)
    if project is None and backend.projects(limit=1).total:
        project = choose_project(backend, session.target)

    def ask(doubt: Doubt) -> None:
        if not is_answered_by_init(doubt, Path(folder), project):
            ask_about(doubt)

    with output.progress("Importing") as report:
        imported = import_folder(
            backend,
            Path(folder),
            project=project,
            branch=branch,
            message=message,
            progress=report,
            ask=ask,
            **flags,
        )
    session.answer(imported, _imported_lines(imported, verbose))
    tell_passed_over(session, imported.refused, imported.skipped, verbose, few=5)
    return Status.NEEDS_A_PERSON if imported.conflicts or imported.refused else Status.DONE


@click.command()
@_folder_argument
@branch_option()
@at_option
@click.option("--force", is_flag=True, help="Also overwrite edited files, after keeping their text on a branch.")
@verbose_option
@with_session
def export(session: Session, folder: str, branch: str | None, at: str | None, force: bool, verbose: bool) -> int:
    """Write the pages and nodes as files under DIR.

    Files that nobody touched follow their pages' edits, renames and removals. An edited file is left as it is, and if
    its page has changed too, this exits 1. Other files in DIR are left alone.
    """
    at = session.checked_commit(at, branch)
    with output.progress("Exporting") as report:
        exported = export_folder(
            session.backend, session.memory.slug, Path(folder), branch=branch, at=at, force=force, progress=report
        )
    session.answer(exported, _exported_lines(exported, verbose))
    tell_passed_over(session, exported.refused, (), verbose)
    return Status.NEEDS_A_PERSON if exported.left or exported.refused else Status.DONE


def _imported_lines(imported: Imported, verbose: bool) -> Iterator[Line]:
    project = (imported.project, "name")
    if imported.created:
        yield ["Created project ", project, "."]
    if imported.history:
        yield [f"Brought in {count(imported.history, 'commit')} from git."]
    if imported.commit:
        counts = {state: getattr(imported, state) for state in ("added", "modified", "removed", "unchanged")}
        summary = ", ".join(f"{number:,} {state}" for state, number in counts.items() if number)
        yield [short(imported.commit), "  Imported into ", project, f" on {imported.branch}: {summary}."]
    elif imported.stale or imported.conflicts or imported.refused:
        yield [f"Nothing {'else' if imported.history else 'new'} was imported into ", project, "."]
    else:
        yield [project, f" {'now' if imported.history else 'already'} matches the {count(imported.unchanged, 'file')}."]
    if imported.merged:
        yield [f"Merged with edits made in the memory: {', '.join(imported.merged)}."]
    if imported.stale:
        yield [f"Newer in the memory, and kept: {some_of(imported.stale, verbose)}. `export` updates the files."]
    yield from waiting_file_lines(imported.conflicts, imported.waits_on)


def _exported_lines(exported: Exported, verbose: bool) -> Iterator[Line]:
    removed = f"; removed {exported.removed:,}" if exported.removed else ""
    unchanged = f"; {exported.unchanged:,} already up to date" if exported.unchanged else ""
    yield [f"Wrote {count(exported.written, 'file')} to {exported.folder}{removed}{unchanged}."]
    if exported.kept_on:
        yield [
            f"The text that was in {some_of(exported.kept, verbose)} is on the branch ",
            (exported.kept_on, "name"),
            ".",
        ]
    yield from withheld_lines(exported.withheld, verbose)
    if exported.edited:
        yield [f"Left with edits that are not imported yet: {some_of(exported.edited, verbose)}."]
    if exported.left:
        yield [("Not updated", "conflict"), f", as they have text of their own: {some_of(exported.left, verbose)}."]
        yield ["`import` it and settle any clash, or `export --force` to keep it on a branch and overwrite."]
