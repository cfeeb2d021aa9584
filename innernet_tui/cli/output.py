"""Everything that a command prints goes through here, so users' text never reaches a terminal as it is."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from time import monotonic
from typing import Final

import click

from innernet_tui.errors import InnernetError

Span = str | tuple[str, str]  # text, or text and a key of _STYLES
Line = Sequence[Span]

# The terminal's own sixteen colours, which suit its light or dark background.
_STYLES = {
    "": "",
    "strong": "1",
    "quiet": "2",
    "hash": "33",
    "name": "36",
    "heading": "1;36",
    "added": "32",
    "removed": "31",
    "modified": "33",
    "conflict": "1;35",
    "match": "1;4",
    "error": "1;31",
}


class Status:
    """Exit statuses. The last two are what a shell reports for a program that the signal ended."""

    DONE: Final = 0
    NEEDS_A_PERSON: Final = 1  # a conflict is left, a file was refused, or `check` has a warning
    ERROR: Final = 2
    INTERRUPTED: Final = 130
    PIPE_CLOSED: Final = 141


def prepare_streams() -> None:
    """A pipe or file gets UTF-8 and LF whatever the locale. A terminal gets `?` for what it cannot show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if stream.isatty():
                stream.reconfigure(errors="replace")
            else:
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    if sys.platform == "win32" and (has_colour() or has_colour(err=True)):
        import colorama

        colorama.just_fix_windows_console()  # the classic console takes colour codes only once it is told to


def abandon_stdout() -> None:
    """Point standard output at the null device, so that Python does not fail on a closed pipe again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def input_is_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def is_terminal(*, err: bool = False) -> bool:
    stream = sys.stderr if err else sys.stdout
    return stream is not None and stream.isatty()


def has_colour(*, err: bool = False) -> bool:
    return is_terminal(err=err) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def print_lines(lines: Iterable[Line], *, err: bool = False) -> None:
    colour = has_colour(err=err)
    rendered = ("".join(_render(span, colour) for span in line) for line in lines)
    while block := list(islice(rendered, 500)):
        click.echo("\n".join(block), err=err, color=True)


def print_exactly(text: str) -> None:
    click.echo(text.encode(), nl=False)


def print_json(value: object) -> None:
    import json

    from innernet_tui.json_values import to_json

    # Escaping all but ASCII keeps the document valid and harmless on any terminal.
    terminal = is_terminal()
    click.echo(json.dumps(to_json(value), ensure_ascii=terminal, indent=2 if terminal else None), color=True)


def fail(error: InnernetError, *, as_json: bool) -> None:
    from innernet_tui.json_values import error_json

    with suppress(OSError):
        print_lines([[("error: ", "error"), str(error)]], err=True)
    try:
        if as_json:
            print_json(error_json(error))
        click.echo(nl=False)  # flushes
    except OSError:
        abandon_stdout()


@contextmanager
def progress(verb: str, *, after: float = 0.1) -> Iterator[Callable[[int, int], None]]:
    """Yield `report(done, total)`. It keeps one line up to date on a terminal, once `after` seconds have passed."""
    due, width = monotonic() + after, 0
    shown = is_terminal(err=True)

    def clear() -> None:
        nonlocal width
        if width:
            click.echo(f"\r{' ' * width}\r", nl=False, err=True)
        width = 0

    def report(done: int, total: int) -> None:
        nonlocal due, width
        if shown and (monotonic() >= due or (done == total and total >= 100)):
            line = f"{verb} [{'#' * (24 * done // total):<24}] {done:,} of {total:,}"
            due, width = monotonic() + 0.05, max(width, len(line))
            click.echo(f"\r{line:<{width}}", nl=False, err=True)
        if done == total:
            clear()

    try:
        yield report
    finally:
        clear()


def _render(span: Span, colour: bool) -> str:
    text, style = (span, "") if isinstance(span, str) else span
    if not (text.isascii() and text.isprintable()):
        from innernet_tui.text.visible import visible

        text = visible(text).replace("\n", "␊")
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour and style and text else text
