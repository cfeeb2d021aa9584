"""Getting folders of Markdown in and out."""

from collections.abc import Iterator
from pathlib import Path

import click

from innernet_tui.cli import output
from innernet_tui.cli.layout import short
from innernet_tui.cli.options import at_option, branch_option, message_option, not_empty, with_session
from innernet_tui.cli.output import Line
from innernet_tui.cli.session import Session
from innernet_tui.connect import choose_project, named_project
from innernet_tui.folders.export_folder import export_folder
from innernet_tui.folders.import_folder import Imported, import_contents, read_folder
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.plurals import count

_folder_argument = click.argument("folder", metavar="DIR", type=click.Path(readable=False), callback=not_empty)
_MOST_SKIPPED_SHOWN = 5


@click.command("import")
@_folder_argument
@branch_option()
@click.option("--prune", is_flag=True, help="Also remove the pages that DIR lacks.")
@click.option("--force", is_flag=True, help="Prune even if DIR has under a tenth of the memory's pages.")
@click.option("--hidden", is_flag=True, help="Also read hidden files and folders, and node_modules.")
@message_option
@with_session
def import_(
    session: Session, folder: str, branch: str | None, prune: bool, force: bool, hidden: bool, message: str
) -> None:
    """Save a folder of Markdown in one commit.

    `DIR/a/b.md` becomes the page `a/b`, and `DIR/x.node.json` the node `x`. The project is made if need be: in an
    empty store it is named after DIR, unless `--project` names it. If any file is refused, nothing is written.
    """
    with output.progress("Importing") as report:
        contents = read_folder(Path(folder), hidden=hidden, progress=report)
        backend = session.backend
        project = named_project(session.target)
        if project is None and backend.projects(limit=1).total:
            project = choose_project(backend, session.target)
        imported = import_contents(
            backend, contents, project=project, branch=branch, prune=prune, force=force, message=message
        )
    session.answer(imported, _imported_lines(imported, branch))
    for skipped in imported.skipped[:_MOST_SKIPPED_SHOWN]:
        session.aside(f"Skipped {skipped.path}: {skipped.why}.")
    if len(imported.skipped) > _MOST_SKIPPED_SHOWN:
        session.aside(f"Skipped {len(imported.skipped) - _MOST_SKIPPED_SHOWN:,} more; --json lists them.")


@click.command()
@_folder_argument
@branch_option()
@at_option
@click.option("--force", is_flag=True, help="Overwrite files that differ.")
@with_session
def export(session: Session, folder: str, branch: str | None, at: str | None, force: bool) -> None:
    """Write the pages and nodes as files under DIR.

    Every file is checked before any is written. Other files in DIR are left alone.
    """
    at = session.checked_commit(at, branch)
    with output.progress("Exporting") as report:
        exported = export_folder(session.memory, Path(folder), branch=branch, at=at, force=force, progress=report)
    unchanged = f"; {exported.unchanged:,} already up to date" if exported.unchanged else ""
    session.answer(exported, [[f"Wrote {count(exported.written, 'file')} to {folder}{unchanged}."]])


def _imported_lines(imported: Imported, branch: str | None) -> Iterator[Line]:
    if imported.created:
        yield ["Created project ", (imported.project, "name"), "."]
    if imported.commit is None:
        yield [(imported.project, "name"), f" already matches the {count(imported.unchanged, 'file')}."]
        return
    counts = {state: getattr(imported, state) for state in ("added", "modified", "removed", "unchanged")}
    summary = ", ".join(f"{number:,} {state}" for state, number in counts.items() if number)
    yield [short(imported.commit), "  Imported into ", (imported.project, "name"), f" on {branch or TRUNK}: {summary}."]
