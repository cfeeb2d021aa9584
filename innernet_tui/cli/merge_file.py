"""The commands for any git repo: `merge-file`, which merges prose where git's own gives up, and `mergetool`."""

import re
import sys
from pathlib import Path

import click
from typing_extensions import override

from innernet_tui.cli import output
from innernet_tui.cli.output import Status
from innernet_tui.errors import InnernetError, InvalidInput, Moved
from innernet_tui.folders.atomic_write import replacing
from innernet_tui.repo.merge_driver import git_merge, leave_to_git, prose_merge, read_blob, read_file, store_blob
from innernet_tui.repo.running_merge import favoured_side, is_run_by_git

# git's exit codes. Lower ones count conflicts, so the program's usual 2 for an error would be misread.
_MOST_CONFLICTS, _BAD_USAGE, _FAILED = 127, 129, 255

_FILE = click.Path(dir_okay=False, path_type=Path)
_UNICODE = re.compile("[^\0-\x7f\udc80-\udcff]")
_SIDES = re.compile(rb"^<{7,} ([^\r\n]+)|^>{7,} ([^\r\n]+)", re.MULTILINE)


class _GitCommand(click.Command):
    @override
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            output.fail(InvalidInput(f"{error.format_message()} See `{ctx.command_path} --help`."), as_json=False)
            ctx.exit(_BAD_USAGE)


def _three_at_most(context: click.Context, _: click.Parameter, labels: tuple[str, ...]) -> tuple[str, ...]:
    if len(labels) > 3:
        raise click.UsageError("Too many labels: give -L at most three times.", context)
    return labels


@click.command("merge-file", cls=_GitCommand)
@click.argument("ours")
@click.argument("base")
@click.argument("theirs")
@click.option("-p", "--stdout", is_flag=True, help="Print the result and leave OURS as it is.")
@click.option(
    "-L",
    "labels",
    multiple=True,
    callback=_three_at_most,
    metavar="LABEL",
    help="Name OURS, then BASE, then THEIRS on the markers.",
)
@click.option("--diff3", "style", flag_value="diff3", help="Show BASE's text in each conflict.")
@click.option("--zdiff3", "style", flag_value="zdiff3", help="Likewise, less the lines that both sides share.")
@click.option("--no-diff3", "--no-zdiff3", "style", flag_value="merge", help="Ignore git's merge.conflictStyle.")
@click.option("--ours", "favour", flag_value="ours", help="Settle what is left with OURS.")
@click.option("--theirs", "favour", flag_value="theirs", help="Settle what is left with THEIRS.")
@click.option("--union", "favour", flag_value="union", help="Settle what is left with the lines of both.")
@click.option(
    "--marker-size",
    type=click.IntRange(max=10_000),
    default=0,
    metavar="N",
    help="Length of the markers; 7 unless given.",
)
@click.option(
    "--diff-algorithm",
    type=click.Choice(["myers", "default", "minimal", "patience", "histogram"]),
    help="For git's own attempt.",
)
@click.option("--object-id", is_flag=True, help="Take blob ids, store the result as a blob and print its id.")
@click.option("-q", "--quiet", is_flag=True, help="Print no error messages.")
def merge_file(
    ours: str,
    base: str,
    theirs: str,
    stdout: bool,
    labels: tuple[str, ...],
    style: str | None,
    favour: str | None,
    marker_size: int,
    diff_algorithm: str | None,
    object_id: bool,
    quiet: bool,
) -> int:
    """Merge three files, as `git merge-file` does, but by sentences and words.

    The changes from BASE to THEIRS go into OURS, which keeps its line ends and encoding. What git merges cleanly
    comes out byte for byte as git has it. The exit status is the number of conflicts, 127 at most; 255 is an error.
    A file may have 10 MB at most.

    \b
      git config merge.innernet.driver 'innernet-tui merge-file --marker-size %L -L ours -L base -L theirs %A %O %B'
      echo '*.md merge=innernet' >> .gitattributes
    """
    names = ours, base, theirs
    first, second, third = (*labels, *names[len(labels) :])
    shown = first, second, third
    as_driver = is_run_by_git(names)
    try:
        files = [(name, read_blob(name) if object_id else read_file(name)) for name in names]
        options = [f"--diff-algorithm={diff_algorithm}"] if diff_algorithm else []
        merged, conflicts = git_merge([data for _, data in files], options), 0
        if merged is None:
            merged, conflicts = prose_merge(
                files, shown, style, favour or (favoured_side() if as_driver else None), marker_size
            )
        if stdout or object_id:
            sys.stdout.buffer.write(merged if stdout else store_blob(merged))
            sys.stdout.buffer.flush()
        else:
            with replacing(Path(ours).resolve()) as stream:
                stream.write(merged)
    except (InnernetError, OSError) as error:
        # git takes a driver's status over 128 for a crash, and gives up the whole merge.
        status = leave_to_git(names, shown, marker_size, favour or favoured_side()) if as_driver else _FAILED
        if status and not quiet:
            cause = f"{error.filename or 'Output failed'}: {error.strerror}." if isinstance(error, OSError) else error
            output.fail(InnernetError(cause), as_json=False)
        return status
    return min(conflicts, _MOST_CONFLICTS)


@click.command()
@click.argument("base", type=_FILE)
@click.argument("local", type=_FILE)
@click.argument("remote", type=_FILE)
@click.argument("merged", type=_FILE)
def mergetool(base: Path, local: Path, remote: Path, merged: Path) -> int:
    """Resolve a file on screen, for `git mergetool`.

    The accepted result goes to MERGED, with LOCAL's line ends and encoding. If you leave, MERGED is untouched, the
    exit status is 1, and your choices are there when you come back.

    \b
      git config merge.tool innernet
      git config mergetool.innernet.cmd 'innernet-tui mergetool "$BASE" "$LOCAL" "$REMOTE" "$MERGED"'
      git config mergetool.innernet.trustExitCode true
    """
    from innernet_tui.text.merge.file_formats import read_sides
    from innernet_tui.ui.kit.draft_files import DraftFile, has_raw_bytes
    from innernet_tui.ui.resolve.file_app import FileResolver

    (ours, old, theirs), form = read_sides([(str(path), path.read_bytes()) for path in (local, base, remote)])
    if not (output.input_is_terminal() and output.is_terminal()):
        raise InvalidInput("mergetool needs a terminal. In a script, use `innernet-tui merge-file`.")
    target, sides = merged.resolve(), old + ours + theirs
    found = _contents(target)

    def write(text: str) -> None:
        nonlocal found
        expected, found = found, _contents(target)
        if found != expected:
            raise Moved(f"{merged} has been changed by another program. Accept again to overwrite that.")
        if has_raw_bytes(text) and _UNICODE.search(text) and not _UNICODE.search(sides):
            raise InvalidInput(f"{merged} is not UTF-8, so only your own editor (E) can add letters beyond ASCII.")
        with replacing(target, durable=True) as stream:
            stream.write(form.encode(text))

    draft = DraftFile("mergetool", str(target), filename=merged.name, like=sides)
    app = FileResolver(str(merged), [old, ours, theirs], _side_names(found), draft, write)
    return Status.DONE if app.run() else Status.NEEDS_A_PERSON


def _contents(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _side_names(merged: bytes) -> tuple[str, str]:
    """git has written the two branches' names on its conflict markers."""
    found = _SIDES.findall(merged)
    local, remote = (
        next((pair[side] for pair in found if pair[side]), b"").decode(errors="replace") for side in (0, 1)
    )
    return local or "local", remote or "remote"
