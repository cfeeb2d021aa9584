"""The `branch` commands for reviewing: reading the diff, and settling or dropping what is in it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

import click

from innernet_tui.cli.diffs import change_list, conflict_lines, message_lines, patches_lines, refusal_lines
from innernet_tui.cli.inputs import TEXT_FILE, read_input
from innernet_tui.cli.layout import markdown, short
from innernet_tui.cli.links import warning_lines
from innernet_tui.cli.options import (
    branch_argument,
    node_option,
    page_argument,
    reason_option,
    suggest_pages,
    with_session,
)
from innernet_tui.cli.output import Line, Status, print_lines
from innernet_tui.cli.page_writes import answer_saved
from innernet_tui.cli.session import Session
from innernet_tui.cli.shown import ShownRecords
from innernet_tui.errors import InnernetError, InvalidInput, Moved, NotFound, Refused
from innernet_tui.json_values import to_json
from innernet_tui.model.branches import Resolution, Take
from innernet_tui.model.changes import Comparison, Patch
from innernet_tui.model.limits import PAGE_BYTES
from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import TRUNK, Kind, Ref
from innernet_tui.text.names import name_key
from innernet_tui.text.plurals import count

_PAGES_A_CALL = 50

_LISTED = "listed"  # marks that the whole list was shown, so any other conflict has come up since


@click.command()
@branch_argument
@click.argument("page", required=False, shell_complete=suggest_pages)
@node_option
@click.option("--texts/--no-texts", default=None, help="Show the texts too. Default: yes, but not with --json.")
@click.option("--check", is_flag=True, help="Exit with 1 if there are conflicts.")
@with_session
def diff(session: Session, name: str, page: str | None, kind: Kind, texts: bool | None, check: bool) -> int:
    """Show what a merge would do, for the branch or one PAGE.

    Each side is compared with the fork point.
    `+` added, `~` modified, `-` removed, `!` conflict, `←` `→` moved, `≈` form only, `×` repeated.
    With --json, the texts are in `comparisons`.
    """
    found = session.memory.branches.diff(name, warnings=True)
    changes = found.conflicts + found.clean
    shape = to_json(found)
    comparisons: Iterator[Comparison] = iter(())
    conflicts: list[Comparison] = []
    if page is not None:
        conflicts = [_compare(session, name, Ref(page, kind))]
        comparisons = iter(conflicts)
    elif texts or not session.as_json:
        conflicts = list(_compare_all(session, name, found.conflicts))
        if texts is not False:
            comparisons = chain(conflicts, _compare_all(session, name, found.clean))
    _remember_conflicts(session, name, conflicts if page or texts is not False else (), found.conflicts)
    if session.as_json and (texts or page is not None):
        shape = {**shape, "comparisons": list(comparisons)}
    warnings = [one for one in found.warnings or () if page is None or name_key(one.page) == name_key(page)]
    lines = _diff_lines(name, changes if page is None else (), conflicts, comparisons)
    session.answer(shape, chain(lines, [[]] if warnings else [], warning_lines(warnings)))
    session.name_sender(found)
    if not changes:
        session.aside(f"{name} has nothing to merge.")
    has_texts = page is not None or (not session.as_json if texts is None else texts)
    if changes and has_texts and page is None and not session.as_json:
        print_lines([[], *message_lines(session.memory.branches.merge_message(name))], err=True)
    shown = [Ref(page, kind)] if page is not None else [Ref(change.name, change.kind) for change in changes]
    with suppress(InnernetError):  # a diff must work on a store that cannot be written
        session.memory.reviews.look(name, found.head, shown if has_texts else (), whole=page is None)
    return Status.NEEDS_A_PERSON if check and found.conflicts else Status.DONE


@click.command()
@branch_argument
@page_argument
@node_option
@with_session
def conflict(session: Session, name: str, page: str, kind: Kind) -> None:
    """Print a proposal, with markers around what needs a person.

    Edit it, then hand it to `branch resolve --file FILE --base VERSION`. The version goes to standard error.
    """
    comparison = _compare(session, name, Ref(page, kind))
    change = comparison.change
    if change.status != "conflict":
        raise Refused(f"{change.name!r} is {change.status} on {name}, with no conflict. `branch diff` shows it.")
    _remember_conflicts(session, name, [comparison])
    text, size = _with_markers(comparison, name)
    shape = {**to_json(change), "content": text, "marker_size": size, "proposal": comparison.proposal}
    session.answer_text(shape, markdown(text), text)
    session.aside(f"version {change.version}")


@click.command()
@branch_argument
@page_argument
@click.option("--trunk", is_flag=True, help="Take trunk's side of the whole page.")
@click.option("--branch-side", is_flag=True, help="Take the branch's side of the whole page.")
@click.option("--proposal", is_flag=True, help="Accept the proposal, if it leaves no conflict.")
@click.option("--file", type=TEXT_FILE, metavar="FILE", help="Take this text; `-` is standard input. Needs --base.")
@click.option("--remove", is_flag=True, help="Remove the page. Needs --base.")
@click.option("--base", metavar="VERSION", help="The conflict's version: refuse if either side has moved since.")
@click.option("--as", "new_name", metavar="NAME", help="With --file, the name to keep where a side renamed the page.")
@node_option
@with_session
def resolve(
    session: Session,
    name: str,
    page: str,
    trunk: bool,
    branch_side: bool,
    proposal: bool,
    file: str | None,
    remove: bool,
    base: str | None,
    new_name: str | None,
    kind: Kind,
) -> None:
    """Settle one conflict, on the branch. Trunk changes only when the branch is merged."""
    if sum([trunk, branch_side, proposal, file is not None, remove]) != 1:
        raise click.UsageError("Give one of --trunk, --branch-side, --proposal, --file and --remove.")
    take: Take = "trunk" if trunk else "branch" if branch_side else "proposal" if proposal else "content"
    if take == "content" and base is None:
        raise click.UsageError("--file and --remove need --base VERSION, which `branch diff` gives for each conflict.")
    if base is None and (trunk or branch_side):
        base = _version_to_take(session, name, Ref(page, kind), take)
    content = None
    if file is not None:
        content = read_input(session, file, PAGE_BYTES)
        _refuse_markers(content, _compare(session, name, Ref(page, kind)), name)
    resolved = session.memory.branches.resolve(name, [Resolution(page, take, kind, content, base, new_name)])
    left = len(resolved.diff.conflicts)
    rest = f"{count(left, 'conflict')} left." if left else f"{name} is ready to merge."
    session.answer(resolved, [[short(resolved.commit), "  Resolved ", (page, "name"), f". {rest}"]])


@click.command()
@branch_argument
@page_argument
@click.option("--head", metavar="COMMIT", help="Refuse if the branch has moved past this commit.")
@node_option
@reason_option
@with_session
def drop(session: Session, name: str, page: str, head: str | None, kind: Kind, reason: str) -> None:
    """Take one page's change out of a branch. The branch's log keeps it."""
    saved = session.memory.branches.drop(name, Ref(page, kind), head=full_hash(session, head), reason=reason)
    answer_saved(session, saved, "Dropped the change to", page, name)


def full_hash(session: Session, commit: str | None) -> str | None:
    return None if commit is None else session.memory.history.commit(commit).hash


def lost_edit_lines(changes: Iterable[Change]) -> Iterator[Line]:
    for change in changes:
        if change.lost_edit:
            loses = "would lose" if change.status == "conflict" else "loses"
            yield ["Removing ", (change.name, "name"), f" {loses} an edit: {change.lost_edit}"]


def _compare(session: Session, name: str, ref: Ref) -> Comparison:
    if found := session.memory.branches.compare(name, [ref], proposals=True):
        return found[0]
    listed = session.memory.branches.diff(name)
    names = [change.name for change in listed.conflicts + listed.clean if change.kind == ref.kind]
    raise NotFound.among(f"change on {name} to", ref.name, names, "`branch diff` lists the changes.")


def _compare_all(session: Session, name: str, changes: tuple[Change, ...]) -> Iterator[Comparison]:
    for start in range(0, len(changes), _PAGES_A_CALL):
        refs = [Ref(change.name, change.kind) for change in changes[start : start + _PAGES_A_CALL]]
        yield from session.memory.branches.compare(name, refs, proposals=True)


def _diff_lines(
    name: str, changes: tuple[Change, ...], conflicts: list[Comparison], comparisons: Iterator[Comparison]
) -> Iterator[Line]:
    yield from change_list(changes, conflicts)
    yield from lost_edit_lines(changes)
    yield from refusal_lines(changes or [comparison.change for comparison in conflicts])
    gap: list[Line] = [[]] if changes else []
    clean = []
    for comparison in comparisons:
        if comparison.change.status == "conflict":
            yield from chain(gap, conflict_lines(comparison, name))
        else:
            clean.append(Patch(comparison.change, comparison.base, comparison.branch))
    if clean:
        yield from chain(gap, patches_lines(clean, are_listed=bool(changes)))


def _with_markers(comparison: Comparison, name: str) -> tuple[str, int]:
    from innernet_tui.text.merge import markers, merge_page

    trunk, base, branch = (
        page.content if page else "" for page in (comparison.trunk, comparison.base, comparison.branch)
    )
    pieces: list[str | markers.Clash] = [markers.Clash(trunk, base, branch)]
    if comparison.trunk and comparison.branch:
        pieces = markers.pieces(merge_page(comparison.change.kind, base, trunk, branch))
    labels = (
        TRUNK if comparison.trunk else f"{TRUNK} (removed)",
        "fork point",
        name if comparison.branch else f"{name} (removed)",
    )
    return markers.render(pieces, labels)


def _refuse_markers(content: str, comparison: Comparison, name: str) -> None:
    from innernet_tui.text.merge import markers

    _, size = _with_markers(comparison, name)
    if left := sum(isinstance(piece, markers.Clash) for piece in markers.parse(content, size)):
        raise InvalidInput(
            f"The text still has {count(left, 'conflict')} between markers. Settle each, then try again."
        )


def _remember_conflicts(
    session: Session, branch: str, compared: Iterable[Comparison], listed: Iterable[Change] | None = None
) -> None:
    """`compared` were shown with their texts. A list shows no text, so it never stands in for an earlier look."""
    records = ShownRecords(session, branch)
    seen = records.conflicts()
    if listed is not None:
        seen = {_LISTED: []} | {_key(change): seen.get(_key(change), [change.version or ""]) for change in listed}
    for comparison in compared:
        seen[_key(comparison.change)] = [side.version for side in (comparison.trunk, comparison.branch) if side]
    records.keep_conflicts(seen)


def _version_to_take(session: Session, branch: str, ref: Ref, take: str) -> str | None:
    """The conflict's version, to resolve it by.

    Taking one side drops the other, so the other must be as the user last saw it. A user who has never looked, as in a
    script, is not refused.
    """
    found = session.memory.branches.compare(branch, [ref])
    if not found or found[0].change.status != "conflict":
        return None
    change = found[0].change
    dropped, side = (found[0].branch, branch) if take == "trunk" else (found[0].trunk, TRUNK)
    if dropped is None:
        return change.version
    conflicts = ShownRecords(session, branch).conflicts()
    page = ShownRecords(session, side).page(Ref(dropped.name, ref.kind))
    seen = {*conflicts.get(_key(change), ()), *page.versions}
    has_looked = bool(seen) or _LISTED in conflicts
    if has_looked and not {change.version, dropped.version} & {*seen, page.saved}:
        raise Moved(
            f"{change.name!r} changed on {side} since you looked, and taking the other side would drop that. "
            f"Look again with `innernet-tui branch diff {branch}`, then take a side."
        )
    return change.version


def _key(change: Change) -> str:
    return f"{change.kind}:{name_key(change.name)}"
