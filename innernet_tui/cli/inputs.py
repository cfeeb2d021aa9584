"""Text that a command reads from a file or from standard input."""

import sys

import click

from innernet_tui.cli.session import Session
from innernet_tui.errors import InvalidInput
from innernet_tui.folders.limited_read import read_file, read_stream

TEXT_FILE = click.Path(allow_dash=True, readable=False)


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
