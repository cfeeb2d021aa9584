"""Search."""

from collections.abc import Iterator

import click

from innernet_tui.backend.indexing import when_indexed
from innernet_tui.cli.layout import sent_by, short
from innernet_tui.cli.options import (
    TakesText,
    branch_option,
    cursor_option,
    first_rows,
    for_more,
    limit_option,
    with_session,
)
from innernet_tui.cli.output import Line, Span, progress
from innernet_tui.cli.session import Session
from innernet_tui.model.search import Hit, Hits
from innernet_tui.text.labels import page_label


@click.command(cls=TakesText)
@click.argument("query", nargs=-1, required=True)
@branch_option()
@limit_option(20)
@cursor_option
@with_session
def search(session: Session, query: tuple[str, ...], branch: str | None, limit: int, cursor: str | None) -> None:
    """Find words in pages, nodes, commits, handoffs and comments.

    The best match comes first. If nothing has every word, the nearest matches are listed.
    Any text is a valid query. Put `--` before one that looks like an option.
    """

    def fetch(cursor: str | None, limit: int) -> Hits:
        return session.memory.search(" ".join(query), branch=branch, cursor=cursor, limit=limit)

    with progress("Indexing") as report:
        hits, last = when_indexed(
            lambda: first_rows(fetch, lambda batch: batch.hits, cursor, limit), report, session.aside
        )
    if last.loose:
        session.aside("Nothing has every word as typed. These are the best matches.")
    session.answer(Hits(hits, last.next, last.loose), (line for hit in hits for line in _lines(hit)))
    if last.next:
        session.aside(for_more(last))
    elif not hits:
        session.aside("Nothing matches.")


def _lines(hit: Hit) -> Iterator[Line]:
    place: Line
    if hit.kind == "commit":
        place = ["commit ", short(hit.name), (f" on {hit.branch}" if hit.branch else "", "quiet")]
    elif hit.kind in ("handoff", "thread"):
        place = [(f"{hit.kind} {hit.name}", "hash"), (f" on {hit.branch}" if hit.branch else "", "quiet")]
    else:
        place = [(page_label(hit.name, hit.kind), "name"), (f":{hit.line + 1}", "quiet")]
    title, past = f"  {hit.title}" if hit.title else "", "  (superseded)" if hit.past else ""
    yield [*place, (title, "strong"), (past, "quiet"), sent_by(hit)]

    snippet, done = hit.snippet.replace("\n", " "), 0
    spans: list[Span] = ["  "]
    for start, end in hit.marks:
        spans += [snippet[done:start], (snippet[start:end], "match")]
        done = end
    yield [*spans, snippet[done:]]
