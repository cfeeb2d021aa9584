"""Run the rows and print them as a Markdown table."""

import compileall
import os
import platform
import sqlite3
import sys
from contextlib import ExitStack
from pathlib import Path

import click

import innernet_tui
from benchmarks.bench import Bench, MissingPeer, Result, cache_option
from benchmarks.memories import git
from benchmarks.rows import ROWS


@click.command()
@click.option("--only", multiple=True, type=click.Choice(list(ROWS)), help="Run just this row; may be repeated.")
@click.option("--runs", type=click.IntRange(min=1), default=9, show_default=True, help="Runs for each median.")
@click.option(
    "--scale", type=click.IntRange(min=1), default=1, help="Also compare with a memory N times the large one."
)
@cache_option
def main(only: tuple[str, ...], runs: int, scale: int, cache: Path) -> None:
    """Time the product beside its peers. Exits with 1 if a "must" is missed or a row could not run."""
    if "scale" in only and scale == 1:
        raise click.UsageError("The row `scale` needs --scale, such as --scale 10.")
    compileall.compile_dir(Path(innernet_tui.__file__).parent, quiet=1)  # as an install does
    click.echo("| what | peer or floor | ours | peer | ratio | must | aim | meets |\n|---|---|--:|--:|--:|--:|--:|---|")
    failed = False
    for name in only or ROWS:
        try:
            with ExitStack() as exits:
                for result in ROWS[name](Bench(cache, runs, scale, exits)):
                    click.echo(_line(result))
                    failed |= _meets(result) == "**neither**"
        except (MissingPeer, TimeoutError) as error:
            click.echo(f"The row `{name}` did not run: {error}", err=True)
            failed = True
    click.echo(
        f"\n{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, "
        f"SQLite {sqlite3.sqlite_version}, {git(cache, '--version').strip()}."
    )
    sys.exit(failed)


def _line(result: Result) -> str:
    def target(value: float | None) -> str:
        return "" if value is None else f"{value:+.3g} {result.unit}" if result.added else f"{value:.3g}×"

    def figure(value: float) -> str:
        return f"{value:,.0f} {result.unit}" if value >= 100 else f"{value:.3g} {result.unit}"

    figures = [figure(result.ours), figure(result.theirs), *map(target, (result.score, result.must, result.aim))]
    return f"| {' | '.join([result.what, result.peer, *figures, _meets(result)])} |"


def _meets(result: Result) -> str:
    if result.must is None:
        return ""
    if result.aim is not None and result.score <= result.aim:
        return "aim"
    return "must" if result.score <= result.must else "**neither**"


main(prog_name="python -m benchmarks")
