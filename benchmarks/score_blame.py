"""Import each clone with its history, and compare the pages and their blame with git's."""

import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import click

from benchmarks.bench import PROGRAM
from benchmarks.memories import ACTOR, git
from innernet_tui.backend.memory import Memory
from innernet_tui.engine import open_engine
from innernet_tui.folders.filenames import is_hidden, page_at


@click.command()
@click.argument("clones", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(clones: tuple[Path, ...]) -> None:
    """Print a row for docs/measurements.md for each of CLONES, and name each page that is not as git has it."""
    for clone in clones:
        with tempfile.TemporaryDirectory() as scratch:
            store = Path(scratch) / "memory.db"
            command = [PROGRAM, "import", str(clone), "--git", "--db", str(store), "--project", "handbook"]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
            with closing(open_engine(store, ACTOR)) as backend:
                click.echo(_row(clone, backend.memory("handbook")))


def _row(clone: Path, memory: Memory) -> str:
    paths = git(clone, "ls-files", "-z", ":(icase)*.md", ":(icase)*.mdx", ":(icase)*.markdown").split("\0")[:-1]
    pages = {page.name for page in memory.pages.list(limit=len(paths)).pages}
    compared = lines = agreed = 0
    for path in paths:
        name = page_at(path).name
        if name not in pages:
            if not any(map(is_hidden, path.split("/"))):
                click.echo(f"{path} has no page.", err=True)
            continue
        pages.remove(name)
        blame = memory.history.blame(name)
        if blame.page.content.splitlines() != (clone / path).read_text(encoding="utf-8-sig").splitlines():
            click.echo(f"{path} differs from its page.", err=True)
            continue
        ours = [blame.commits[place].author for place in blame.lines]
        answer = git(clone, "blame", "--line-porcelain", "--", path).split("\n")
        theirs = [line.removeprefix("author ") for line in answer if line.startswith("author ")]
        compared += 1
        lines += len(theirs)
        agreed += sum(one == other for one, other in zip(ours, theirs, strict=False))
    for name in sorted(pages):
        click.echo(f"The page {name} has no file.", err=True)
    commits = int(git(clone, "rev-list", "--count", "HEAD"))
    return f"| {clone.name} | {compared:,} | {commits:,} | {agreed / lines:.1%} of {lines:,} |"


main(prog_name="python -m benchmarks.score_blame")
