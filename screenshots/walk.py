"""`python -m screenshots.walk FOLDER` draws every screen at each size and in each look, to be looked over."""

import asyncio
from contextlib import closing
from fnmatch import fnmatch
from itertools import product
from pathlib import Path

import click

from innernet_tui.engine import open_engine
from innernet_tui.model.actors import Actor
from screenshots.png import save_sheet
from screenshots.shots import LOOKS, SHOTS, Shot, take

SIZES = {"80x24": (80, 24), "160x48": (160, 48)}
_ACROSS = {"80x24": 3, "160x48": 2}  # a sheet has as many rows as columns


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.argument("names", nargs=-1)
@click.option("--size", "sizes", multiple=True, default=tuple(SIZES), type=click.Choice(list(SIZES)))
@click.option("--look", "looks", multiple=True, default=LOOKS, type=click.Choice(LOOKS))
@click.option("--db", type=click.Path(exists=True), help="Press the keys on this store. Some write, so give a copy.")
def walk(folder: Path, names: tuple[str, ...], sizes: tuple[str, ...], looks: tuple[str, ...], db: str | None) -> None:
    """Write a PNG of each shot whose name matches one of NAMES (default: all), and contact sheets of them."""
    shots = [shot for shot in SHOTS if any(fnmatch(shot.name, name) for name in names or "*")]
    if not shots:
        raise click.UsageError(f"No such shot. There are: {', '.join(shot.name for shot in SHOTS)}.")
    if db:
        shots = [
            Shot(shot.name, shot.keys, "", lambda: closing(open_engine(db, Actor("you", "tui")))) for shot in shots
        ]
    folder.mkdir(parents=True, exist_ok=True)
    failed = []
    for size in sizes:
        taken = []
        for shot, look in product(shots, looks):
            path = folder / f"{shot.name}-{size}-{look}.png"
            try:
                asyncio.run(take(shot, SIZES[size], look, path))
            except AssertionError as error:  # one shot that is out of date should not hide the rest
                click.echo(f"{path.stem}: {error}", err=True)
                failed.append(path.stem)
            else:
                taken.append((path.stem, path))
        across = _ACROSS[size]
        for number, start in enumerate(range(0, len(taken), across**2), 1):
            sheet = folder / f"sheet-{size}-{number:02}.png"
            save_sheet(dict(taken[start : start + across**2]), SIZES[size], across, sheet)
            click.echo(sheet)
    if failed:
        raise click.ClickException(f"These did not show what they should: {', '.join(failed)}.")


if __name__ == "__main__":
    walk()
