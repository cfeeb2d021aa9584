"""What you have not read yet: others' changes on trunk, and a branch's."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import click

from innernet_tui.backend.paging import batches
from innernet_tui.cli.diffs import change_list, message_lines, patches_lines, refusal_lines
from innernet_tui.cli.handoffs import handoff_lines
from innernet_tui.cli.layout import short, when
from innernet_tui.cli.options import branch_argument, with_session
from innernet_tui.cli.output import Line
from innernet_tui.cli.session import Session
from innernet_tui.model.changes import Patch
from innernet_tui.model.inbox import InboxList
from innernet_tui.model.limits import LIST_ROWS
from innernet_tui.model.pages import Ref
from innernet_tui.model.reviews import ReadPage
from innernet_tui.text.labels import short_hash
from innernet_tui.text.plurals import count

_PAGES_A_CALL = 50


@click.command()
@click.option("--seen", is_flag=True, help="Catch up: what is listed now leaves the inbox.")
@click.option("--take-back", "author", metavar="AUTHOR", help="Reverse this author's changes, in one commit.")
@with_session
def inbox(session: Session, seen: bool, author: str | None) -> None:
    """List what others changed on trunk since you caught up, and unreviewed handoffs."""
    box = session.memory.inbox
    if author is not None:
        if seen:
            raise click.UsageError("Give --seen or --take-back, not both.")
        saved = box.take_back(author=author)
        changed = count(len(saved.pages), "page")
        session.answer(saved, [[short(saved.commit or ""), f"  Took back {author}'s changes to {changed}."]])
        return
    listed = list(batches(lambda cursor: box.list(cursor=cursor, limit=LIST_ROWS)))
    found = replace(listed[0], changes=tuple(change for batch in listed for change in batch.changes), next=None)
    if seen:
        box.catch_up(found.head, handoff=max((one.number for one in found.handoffs), default=0))
    session.answer(found, _inbox_lines(found))
    if seen or not (found.total or found.handoffs):
        session.aside("You are caught up.")
    elif not found.total:
        session.aside("--seen catches up.")
    else:
        session.aside(f"`innernet-tui diff {short_hash(found.since)} trunk` shows the texts, and --seen catches up.")


@click.command()
@branch_argument
@with_session
def read(session: Session, name: str) -> None:
    """Show what you have not read of a branch, and mark it as read.

    Of a page that changed after you read it, it shows only what is new. It ends with the merge's message.
    """
    memory = session.memory
    review = memory.reviews.get(name)
    refs = [Ref(mark.name, mark.kind) for mark in review.marks if mark.state != "read"]
    patches, shown = [], []
    for start in range(0, len(refs), _PAGES_A_CALL):
        some = refs[start : start + _PAGES_A_CALL]
        known = {(one.change.name, one.change.kind): one.before for one in memory.reviews.since_read(name, some)}
        for found in memory.branches.compare(name, some):
            change = found.change
            patches.append(Patch(change, known.get((change.name, change.kind), found.base), found.branch))
            version, base = (page.version if page else None for page in (found.branch, found.base))
            shown.append(ReadPage(change.name, version, base, change.kind))
    message = memory.branches.merge_message(name) if review.marks else ""
    refused = refusal_lines(one.change for one in patches)
    lines = chain(refused, patches_lines(patches), [[]] if patches else [], message_lines(message) if message else [])
    session.answer({"patches": patches, "message": message}, lines)
    memory.reviews.mark(name, shown)  # after printing, so that a closed pipe marks nothing
    memory.reviews.look(name, review.diff.head)
    if not patches:
        session.aside(f"You have read all of {name}.")


def _inbox_lines(found: InboxList) -> Iterator[Line]:
    for index, author in enumerate(found.authors):
        if index:
            yield []
        about = f"  {count(author.commits, 'commit')}, last {when(author.last_at)}: {author.message}"
        yield [(author.author, "name"), (about, "quiet")]
        for line in change_list(one.change for one in found.changes if author.author in one.authors):
            yield ["  ", *line]
    if found.authors and found.handoffs:
        yield []
    yield from handoff_lines(found.handoffs)
