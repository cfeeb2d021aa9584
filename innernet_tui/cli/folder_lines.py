"""What import, export, sync and status print, and how they ask."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from innernet_tui.cli import output
from innernet_tui.cli.output import Line
from innernet_tui.cli.session import Session
from innernet_tui.connect.connection_file import find_link
from innernet_tui.errors import InvalidInput, Refused
from innernet_tui.folders.reports import Doubt, FileChange
from innernet_tui.folders.scan import ATTACHMENT, Skipped
from innernet_tui.text.names import name_key
from innernet_tui.text.plurals import count

verbose_option = click.option("-v", "--verbose", is_flag=True, help="Name every file, also those that are skipped.")
personal_option = click.option("--personal", is_flag=True, help="Also send the files marked `type: user`.")
_MOST_NAMED = 5


def can_ask() -> bool:
    return output.input_is_terminal() and output.is_terminal(err=True)


def ask_about(doubt: Doubt) -> None:
    """Say it, and on a terminal stop unless the answer is yes."""
    output.print_lines([[doubt.text]], err=True)
    if can_ask() and not click.confirm("Go on?", err=True):
        raise Refused("Stopped, as asked.")


def is_answered_by_init(doubt: Doubt, folder: Path, project: str | None) -> bool:
    """A folder of the repo that `init` connected to this project is no stranger to it, however little they share."""
    if doubt.removes or project is None:
        return False
    try:
        connected = find_link(folder)
    except InvalidInput:
        return False
    return connected is not None and name_key(connected.slug) == name_key(project)


def some_of(names: Sequence[str], verbose: bool) -> str:
    rest = 0 if verbose else max(len(names) - _MOST_NAMED, 0)
    return ", ".join(names[: len(names) - rest]) + (f" and {rest:,} more" if rest else "")


def waiting_file_lines(conflicts: Sequence[FileChange], waits_on: str | None) -> Iterator[Line]:
    for conflict in conflicts:
        yield [("  conflict  ", "conflict"), conflict.path, (f": {conflict.why}", "quiet")]
    if conflicts and waits_on:
        wait = "waits" if len(conflicts) == 1 else "wait"
        review = (f"innernet-tui --branch {waits_on}", "strong")
        yield [
            f"{count(len(conflicts), 'file')} {wait} on the branch ",
            (waits_on, "name"),
            ". Settle it with ",
            review,
        ]


def withheld_lines(withheld: Sequence[Skipped], verbose: bool) -> Iterator[Line]:
    for why in dict.fromkeys(file.why for file in withheld):
        paths = [file.path for file in withheld if file.why == why]
        yield [f"Not written: {some_of(paths, verbose)} ({why})."]


def tell_passed_over(
    session: Session, refused: Sequence[Skipped], skipped: Sequence[Skipped], verbose: bool, few: int = 0
) -> None:
    """Every refused file is named. Those skipped by rule are counted, or named if they are no more than a `few`."""
    if not session.as_json:
        output.print_lines(([("refused: ", "error"), _with_cause(file)] for file in refused), err=True)
    telling = [file for file in skipped if file.why != ATTACHMENT]
    named = skipped if verbose else telling if len(telling) <= few else []
    for file in named:
        session.aside(f"Skipped {file.path}: {file.why}.")
    if rest := Counter(file.why for file in skipped) - Counter(file.why for file in named):
        counts = ", ".join(f"{number:,} {why}" for why, number in rest.most_common())
        session.aside(f"Skipped {counts}; --verbose names them.")


def _with_cause(file: Skipped) -> str:
    return file.why if file.path in file.why else f"{file.path}: {file.why}"
