"""What a command takes from its user: a text from a file or standard input, and a yes before a final step."""

import sys

import click

from innernet_tui.cli import output
from innernet_tui.cli.session import Session
from innernet_tui.errors import InvalidInput, Refused
from innernet_tui.folders.limited_read import read_file, read_stream

TEXT_FILE = click.Path(allow_dash=True, readable=False)

yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")


def read_input(session: Session, file: str | None, limit: int) -> str:
    """No file, or `-`, is standard input."""
    if file not in (None, "-"):
        return read_file(file, limit)
    if sys.stdin is None:
        raise InvalidInput("Standard input is closed. Name a file, or pipe the text in.")
    if sys.stdin.isatty():
        end = "Ctrl+Z and Enter" if sys.platform == "win32" else "Ctrl+D"
        session.aside(f"Type the text, then {end} on a line of its own.")
        return sys.stdin.read(limit + 1)  # in the terminal's own encoding
    return read_stream(sys.stdin.buffer, "Standard input", limit)


def warn_before_writing(warnings: list[str]) -> None:
    """A person at a terminal is asked whether to go on. A script is only told."""
    output.print_lines([[("warning: ", "error"), warning] for warning in warnings], err=True)
    if warnings and output.input_is_terminal() and output.is_terminal(err=True):
        confirm("Go on?")


def confirm(question: str) -> None:
    """Raises unless the answer is yes. It asks on the terminal itself, since standard input may hold a text."""
    try:
        with open("CONIN$" if sys.platform == "win32" else "/dev/tty", errors="replace") as terminal:  # noqa: PTH123
            if not (output.is_terminal(err=True) or output.input_is_terminal()):
                raise OSError  # the question would not be seen
            click.echo(f"{question} [y/N] ", nl=False, err=True)
            answer = terminal.readline()
    except OSError:
        raise InvalidInput("There is no terminal to ask on, so nothing was changed. Pass --yes to go ahead.") from None
    if answer.strip().lower() not in ("y", "yes"):
        raise Refused("Nothing was changed.")
