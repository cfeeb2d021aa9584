"""A page's links, and warnings."""

from collections.abc import Iterator, Sequence
from itertools import chain

import click

from innernet_tui.cli.options import branch_option, node_option, page_argument, with_session
from innernet_tui.cli.output import Line, Status
from innernet_tui.cli.session import Session
from innernet_tui.errors import NotFound
from innernet_tui.model.links import PageLink, PageWarning, TextPlace, UnwrittenPage
from innernet_tui.model.pages import Kind
from innernet_tui.text.labels import page_label
from innernet_tui.text.plurals import count

_EVERY_LINK = "links"
_MOST_UNWRITTEN = 20


@click.command()
@page_argument
@branch_option()
@node_option
@with_session
def links(session: Session, page: str, branch: str | None, kind: Kind) -> None:
    """List a page's links, and the pages that link to it."""
    found = session.memory.links.of(page, kind=kind, branch=branch)
    lines: list[Line] = [[(count(len(found.links), "link"), "heading")]]
    lines += [[(f"{link.line:>5}  ", "quiet"), link.target, *_leads_to(link)] for link in found.links]
    lines += [[], [(count(len(found.backlinks), "backlink"), "heading")]]
    lines += [
        ["  ", (page_label(back.page, back.kind), "name"), (f":{back.line}", "quiet")] for back in found.backlinks
    ]
    session.answer(found, lines)


@click.command()
@branch_option()
@click.option(
    "--fix",
    "to_fix",
    metavar="[ID]",
    multiple=True,
    is_flag=False,
    flag_value=_EVERY_LINK,
    help="First write the fix that this warning shows. With no ID, that of every dead link and stale path.",
)
@click.option("--dismiss", "to_dismiss", metavar="ID", multiple=True, help="First dismiss this warning for good.")
@click.option("--restore", "to_restore", metavar="ID", multiple=True, help="First take back a dismissal.")
@with_session
def check(
    session: Session, branch: str | None, to_fix: Sequence[str], to_dismiss: Sequence[str], to_restore: Sequence[str]
) -> int:
    """List dead links, stale paths and superseded values, or what a branch's merge would break.

    Exits with 1 if there is a warning. A wiki link to a page that was never written is listed apart, and is none.
    """
    links = session.memory.links
    fixes_every_link, to_fix = _EVERY_LINK in to_fix, [id for id in to_fix if id != _EVERY_LINK]
    known = {warning.id for warning in links.warnings(branch=branch)} if to_dismiss or to_fix else set()
    for id in (*to_fix, *to_dismiss):
        if id not in known:
            raise NotFound(f"No warning {id[:40]!r} here. Run `check` with the same --branch to see their ids.")
    for id in to_restore:
        links.dismiss(id, undo=True)
    for id in to_dismiss:
        links.dismiss(id)
    for id in to_fix:
        links.fix(id, branch=branch)
    if fixes_every_link and (saved := links.fix_links(branch=branch)).commit:
        session.aside(f"Fixed the links of {count(len(saved.pages), 'page')}.")
    checked = links.check(branch=branch)
    found = checked.warnings
    session.answer(checked, chain(warning_lines(found), _unwritten_lines(checked.unwritten)))
    way_on = " Pass an id to --fix or --dismiss." if found else ""
    session.aside(f"{count(len(found), 'warning') if found else 'No warnings'}.{way_on}")
    return Status.NEEDS_A_PERSON if found else Status.DONE


def _unwritten_lines(unwritten: Sequence[UnwrittenPage]) -> Iterator[Line]:
    if unwritten:
        yield [(f"Not written yet: {count(len(unwritten), 'page')}", "heading")]
    for page in unwritten[:_MOST_UNWRITTEN]:
        first, *others = page.linked_from
        more = f" and {len(others):,} more" if others else ""
        yield ["  ", (page.name, "name"), (f"  from {first}{more}", "quiet")]
    if len(unwritten) > _MOST_UNWRITTEN:
        yield [(f"  and {len(unwritten) - _MOST_UNWRITTEN:,} more; --json names them", "quiet")]


def warning_lines(warnings: Sequence[PageWarning]) -> Iterator[Line]:
    for warning in warnings:
        yield [("warning: ", "modified"), warning.message, (f"  {warning.id}", "hash")]
        yield from (place_line(place) for place in (warning.place, warning.cause) if place)
        if warning.fix is not None:
            yield [("  fix: ", "quiet"), (warning.fix, "added")]


def place_line(place: TextPlace) -> Line:
    before, found, after = place.text.partition(place.found) if place.found else (place.text, "", "")
    where = f"  {page_label(place.page, place.kind)}:{place.line}"
    return [(where, "name"), "  ", before, (found, "strong"), after]


def _leads_to(link: PageLink) -> Line:
    page = page_label(link.page or "", link.kind)
    match link.status:
        case "found":
            return ["  → ", (page, "name")]
        case "missing_heading":
            return ["  → ", (page, "name"), ("  no such heading", "removed")]
        case "missing":
            return [("  no such page", "removed")]
        case "ambiguous":
            return [("  ambiguous: ", "conflict"), ", ".join(link.candidates)]
    return []
