"""Writing pages and nodes."""

from contextlib import suppress

import click

from innernet_tui.cli.inputs import TEXT_FILE, read_input
from innernet_tui.cli.layout import short
from innernet_tui.cli.merging_save import save_from_shown
from innernet_tui.cli.options import (
    TakesText,
    base_option,
    branch_option,
    message_option,
    node_option,
    page_argument,
    with_session,
)
from innernet_tui.cli.output import Line
from innernet_tui.cli.session import Session
from innernet_tui.cli.shown import ShownPage, ShownRecords
from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.json_values import to_json
from innernet_tui.model.limits import PAGE_BYTES
from innernet_tui.model.pages import ABSENT, TRUNK, Edit, Kind, Ref, Saved
from innernet_tui.text.plurals import count


@click.command()
@page_argument
@click.argument("file", type=TEXT_FILE, required=False)
@branch_option()
@message_option
@base_option
@node_option
@click.option("--allow-empty", is_flag=True, help="Let an empty input blank a page that has text.")
@with_session
def save(
    session: Session,
    page: str,
    file: str | None,
    branch: str | None,
    message: str,
    base: str | None,
    kind: Kind,
    allow_empty: bool,
) -> None:
    """Write a page from FILE, or from standard input.

    If the page has changed since `show` gave it to you, the two edits are merged, and a clash is refused.
    With `--base`, a page that has moved is left alone, and the error's JSON carries its current text and a
    proposal. `--base absent` creates a page but never replaces one.
    """
    edit = Edit(page, read_input(session, file, PAGE_BYTES), kind, base)
    if edit.content == "" and not allow_empty:  # as a failed command before the pipe leaves it
        with suppress(NotFound):
            if session.memory.pages.read(page, kind=kind, branch=branch).content:
                raise InvalidInput(
                    f"The input is empty, and would blank {page!r}. If you mean that, add --allow-empty."
                )
    saved, was_merged = save_from_shown(session, edit, branch, message)
    answer_saved(session, saved, "Created" if saved.added else "Saved", page, branch)
    if was_merged:
        session.aside("The page had changed since it was shown to you. That change was kept, and your copy lacks it.")


@click.command()
@page_argument
@branch_option()
@message_option
@base_option
@node_option
@with_session
def remove(session: Session, page: str, branch: str | None, message: str, base: str | None, kind: Kind) -> None:
    """Remove a page. The log keeps it, and `undo` brings it back."""
    found = session.memory.pages.read(page, kind=kind, branch=branch)
    edit = Edit(found.name, None, kind, base)
    answer_saved(session, session.memory.pages.save([edit], branch=branch, message=message), "Removed", page, branch)
    ShownRecords(session, branch).keep_page(Ref(page, kind), ShownPage())


@click.command()
@page_argument
@click.argument("new_name")
@branch_option()
@base_option
@node_option
@with_session
def rename(session: Session, page: str, new_name: str, branch: str | None, base: str | None, kind: Kind) -> None:
    """Rename a page. Its log, blame, merges and the links to it follow it."""
    saved = session.memory.pages.rename(page, new_name, kind=kind, branch=branch, base=base)
    records = ShownRecords(session, branch)
    shown = records.page(Ref(page, kind))
    records.keep_page(Ref(page, kind), ShownPage())
    records.keep_page(Ref(new_name, kind), shown)
    answer_saved(session, saved, f"Renamed {page} to", new_name, branch)
    if saved.modified > 1:
        session.aside(f"Links to it were rewritten on {count(saved.modified - 1, 'page')}.")


@click.command(cls=TakesText)
@page_argument
@click.argument("old")
@click.argument("new")
@click.option("--topic", default="", help="What the ledger line calls the fact.")
@branch_option()
@base_option
@with_session
def supersede(
    session: Session, page: str, old: str, new: str, topic: str, branch: str | None, base: str | None
) -> None:
    """Replace the fact OLD with NEW, and note it in the page's ledger."""
    saved = session.memory.pages.supersede(page, old, new, topic=topic, branch=branch, base=base)
    places = session.memory.links.still_stated(old, new, branch=saved.branch or branch) if saved.commit else ()
    lines = _saved_lines(saved, "Superseded a fact in", page, branch)
    if places:
        from innernet_tui.cli.links import place_line

        lines += [["The old value still stands in:"], *map(place_line, places)]
    session.answer({**to_json(saved), "still_stated": places}, lines)


def answer_saved(session: Session, saved: Saved, did: str, page: str, branch: str | None) -> None:
    session.answer(saved, _saved_lines(saved, did, page, branch))


def _saved_lines(saved: Saved, did: str, page: str, branch: str | None) -> list[Line]:
    if saved.commit is None:
        return [[(page, "name"), " is unchanged."]]
    versions = "".join(f"  version {entry.version}" for entry in saved.pages if entry.version != ABSENT)
    where = f" on {saved.branch}, where it waits for review." if saved.branch else f" on {branch or TRUNK}."
    return [[short(saved.commit), f"  {did} ", (page, "name"), where, (versions, "quiet")]]
