"""Asking before something that cannot be undone."""

import sys

import click

from innernet_tui.errors import InvalidInput, Refused

yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")


def confirm(question: str) -> None:
    """Raises unless the answer is yes. It asks on the terminal itself, since standard input may hold a text."""
    try:
        with open("CONIN$" if sys.platform == "win32" else "/dev/tty", errors="replace") as terminal:  # noqa: PTH123
            if not (sys.stderr.isatty() or (sys.stdin and sys.stdin.isatty())):
                raise OSError  # the question would not be seen
            click.echo(f"{question} [y/N] ", nl=False, err=True)
            answer = terminal.readline()
    except OSError:
        raise InvalidInput("There is no terminal to ask on, so nothing was changed. Pass --yes to go ahead.") from None
    if answer.strip().lower() not in ("y", "yes"):
        raise Refused("Nothing was changed.")
