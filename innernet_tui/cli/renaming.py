"""The `rename` command."""

import click

from innernet_tui.cli.layout import short
from innernet_tui.cli.options import base_option, branch_option, node_option, page_argument, with_session
from innernet_tui.cli.page_writes import answer_saved
from innernet_tui.cli.session import Session
from innernet_tui.cli.shown import ShownPage, ShownRecords
from innernet_tui.model.pages import TRUNK, Kind, Ref, Saved
from innernet_tui.text.names import name_key
from innernet_tui.text.plurals import count


@click.command()
@page_argument
@click.argument("new_name")
@branch_option()
@base_option
@node_option
@with_session
def rename(session: Session, page: str, new_name: str, branch: str | None, base: str | None, kind: Kind) -> None:
    """Rename a page or a folder. Its log, blame, merges and the links to it follow it.

    A folder's pages move in one commit, and none moves if a new name is taken. Where a page and a folder share a
    name, `ops` is the page and `ops/` the folder.
    """
    saved = session.memory.pages.rename(page, new_name, kind=kind, branch=branch, base=base)
    folder, new_folder = page.removesuffix("/"), new_name.removesuffix("/")
    depth = new_folder.count("/") + 1
    is_folder = saved.pages[0].name.count("/") >= depth
    if is_folder:
        names = {f"{folder}/{entry.name.split('/', depth)[-1]}": entry.name for entry in saved.pages}
        _answer_folder(session, saved, folder, new_folder, branch)
    else:
        names = {page: new_name}
        answer_saved(session, saved, f"Renamed {page} to", new_name, branch)
    _move_records(ShownRecords(session, branch), names, kind)
    relinked = saved.modified - len(saved.pages)
    if relinked > 0:
        session.aside(f"Links to {'them' if is_folder else 'it'} were rewritten on {count(relinked, 'page')}.")
    if not is_folder and _has_pages(session, f"{page}/", new_name, branch, kind):
        session.aside(f"The folder {page}/ stays. Name it with its slash to rename it too.")


def _answer_folder(session: Session, saved: Saved, folder: str, new_folder: str, branch: str | None) -> None:
    if saved.commit is None:
        session.answer(saved, [[(f"{folder}/", "name"), " is unchanged."]])
        return
    where = f"{saved.branch}, where it waits for review" if saved.branch else branch or TRUNK
    moved = f"  Moved {count(len(saved.pages), 'page')} from {folder}/ to "
    session.answer(saved, [[short(saved.commit), moved, (f"{new_folder}/", "name"), f" on {where}."]])


def _move_records(records: ShownRecords, names: dict[str, str], kind: Kind) -> None:
    """A copy that was shown under the old name is still a copy of that page."""
    shown = {new: records.page(Ref(old, kind)) for old, new in names.items()}
    for name, record in ({old: ShownPage() for old in names} | shown).items():
        if records.page(Ref(name, kind)) != record:
            records.keep_page(Ref(name, kind), record)


def _has_pages(session: Session, folder: str, apart_from: str, branch: str | None, kind: Kind) -> bool:
    listed = session.memory.pages.list(branch=branch, kind=kind, contains=folder)
    names = {name_key(entry.name) for entry in listed.pages} - {name_key(apart_from)}
    return any(name.startswith(name_key(folder)) for name in names)
