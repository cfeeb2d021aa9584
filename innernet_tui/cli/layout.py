"""Pieces that readable answers share: counts, times, tables and page text."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from innernet_tui.cli.output import Line, Span
from innernet_tui.model.attribution import Attributed
from innernet_tui.text.labels import short_hash
from innernet_tui.text.truncate import truncate


def short(commit: str) -> Span:
    return (short_hash(commit), "hash")


def when(timestamp: str) -> str:
    """In the reader's time zone, to the minute."""
    return datetime.fromisoformat(timestamp).astimezone().isoformat(" ", "minutes")[:16]


def subject(text: str) -> str:
    return truncate(text.lstrip().partition("\n")[0], 200)


def table(rows: Iterable[Sequence[Span]], widest: int = 40) -> Iterator[Line]:
    """Align the columns. One very long cell pushes only its own row out."""
    rows = list(rows)
    sizes = [[_cells(span) for span in row[:-1]] for row in rows]
    widths = [min(max(column), widest) for column in zip(*sizes, strict=True)]
    for row, taken in zip(rows, sizes, strict=True):
        line: list[Span] = []
        for span, size, width in zip(row, taken, widths, strict=False):
            if width:
                line += [span, " " * (max(width - size, 0) + 2)]
        yield [*line, row[-1]] if _text(row[-1]) else line[:-1]


def text_lines(text: str) -> list[str]:
    """Only a line feed ends a line; `str.splitlines` would also split at form feeds and the like."""
    return text.removesuffix("\n").split("\n") if text else []


def markdown(text: str) -> Iterator[Line]:
    """The source, line for line, with its headings marked."""
    from innernet_tui.text.markdown.headings import headings

    marked = {heading.line for heading in headings(text)}
    for number, line in enumerate(text_lines(text)):
        yield [(line, "heading" if number in marked else "")]


def _text(span: Span) -> str:
    return span if isinstance(span, str) else span[0]


def _cells(span: Span) -> int:
    text = _text(span)
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # most answers are ASCII, and need not wait for Rich to load

    from innernet_tui.text.visible import visible

    return cell_len(visible(text))


def sent_by(text: Attributed) -> Span:
    """For the end of a line that names no author."""
    return f"  {text.sender}" if text.unreviewed else "", "modified"
