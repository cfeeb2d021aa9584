"""Reading pages and nodes."""

import click

from innernet_tui.backend.paging import batches
from innernet_tui.cli.layout import markdown
from innernet_tui.cli.options import (
    at_option,
    branch_option,
    node_option,
    page_argument,
    with_session,
)
from innernet_tui.cli.session import Session
from innernet_tui.cli.shown import ShownRecords
from innernet_tui.model.limits import LIST_ROWS
from innernet_tui.model.pages import Kind, Ref
from innernet_tui.text.labels import page_label


@click.command()
@click.argument("contains", default="")
@branch_option()
@at_option
@click.option("--node", "nodes", is_flag=True, help="List only the nodes.")
@with_session
def pages(session: Session, contains: str, branch: str | None, at: str | None, nodes: bool) -> None:
    """List the pages and nodes, or those whose name CONTAINS a text."""
    at = session.checked_commit(at, branch)
    listed = batches(
        lambda cursor: session.memory.pages.list(
            branch=branch, at=at, kind="node" if nodes else None, contains=contains, cursor=cursor, limit=LIST_ROWS
        )
    )
    found = [page for batch in listed for page in batch.pages]
    session.answer(
        {"pages": found, "next": None, "total": len(found)},
        ([page.name if nodes else page_label(page.name, page.kind)] for page in found),
    )


@click.command()
@page_argument
@branch_option()
@at_option
@node_option
@with_session
def show(session: Session, page: str, branch: str | None, at: str | None, kind: Kind) -> None:
    """Print a page. Piped, it is the exact text."""
    found = session.memory.pages.read(page, kind=kind, branch=branch, at=session.checked_commit(at, branch))
    if at is None:
        ShownRecords(session, branch).add_version(Ref(found.name, kind), found.version)
    session.answer_text(found, markdown(found.content), found.content)
