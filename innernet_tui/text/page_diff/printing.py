"""A diff as lines of text, for the commands and for agents."""

from collections.abc import Hashable, Iterable, Iterator, Sequence

from innernet_tui.model.changes import Patch
from innernet_tui.text.page_diff import PageDiff, PagesDiff
from innernet_tui.text.page_diff.outline import outline
from innernet_tui.text.page_diff.rows import Row, Span, entry_rows, heading_text, row_above

# As git's word diff has them. Colour alone would let 14 → 30 be read, or copied, as 1430.
_BRACKETS = {"removed": "[-{}-]", "added": "{{+{}+}}"}


def printed(
    patches: Sequence[Patch], *, others: Sequence[Patch] = (), most_pages: int | None = None
) -> Iterator[tuple[Patch, list[Row]]]:
    """Each page's rows, for reading from the top. A page whose every edit repeats an earlier page's has none.

    The `others` are not printed, but text may move and edits repeat there. A repeat names `most_pages`.
    """
    known: set[Hashable] = set()
    for page in PagesDiff([*patches, *others]).pages[: len(patches)]:
        yield page.patch, list(_page_rows(page, known, most_pages))


def plain(rows: Iterable[Row]) -> list[str]:
    return [f"{row.sign} {''.join(span.text for span in row.spans)}" for row in rows]


def _page_rows(page: PageDiff, known: set[Hashable], most_pages: int | None) -> Iterator[Row]:
    """The repeats that it shows are added to `known`."""
    entries = [entry._replace(recalled=()) for entry in outline(page, known) if entry.has_news or entry.introduced]
    known.update(repeat.key for entry in entries for repeat in entry.introduced)
    heading, floor = None, 0
    for entry in entries:
        difference = entry.difference
        if not difference.is_form:
            above = page.new.heading_above(difference.line)
            is_apart = (page.new.text_from(floor) or 0) < difference.new_lines.start
            if is_apart and above and above != heading and above.line >= floor:
                yield Row(" ", [Span(f"⋯ line {difference.line + 1:,}  ", "note"), Span(heading_text(above))])
            elif is_apart:
                yield Row(" ", [Span("⋯", "note")])
            yield from filter(None, [row_above(difference, floor)])
            heading, floor = above, difference.new_lines.stop
        yield from map(_bracketed, entry_rows(entry, most_pages=most_pages))


def _bracketed(row: Row) -> Row:
    """A row that came or went as a whole has its sign to say so."""
    if row.sign in "+-":
        return row
    return row._replace(spans=[Span(_BRACKETS.get(kind, "{}").format(text), kind) for text, kind in row.spans])
