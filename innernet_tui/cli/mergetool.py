"""`mergetool`: the resolver screen, for `git mergetool`."""

import re
import sys
from pathlib import Path

import click

from innernet_tui.cli.output import Status
from innernet_tui.errors import InvalidInput, Moved

_FILE = click.Path(dir_okay=False, path_type=Path)
_UNICODE = re.compile("[^\0-\x7f\udc80-\udcff]")
_SIDES = re.compile(rb"^<{7,} ([^\r\n]+)|^>{7,} ([^\r\n]+)", re.MULTILINE)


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
    from innernet_tui.folders.atomic_write import replacing
    from innernet_tui.text.merge.file_formats import read_sides
    from innernet_tui.ui.kit.draft_files import DraftFile, has_raw_bytes
    from innernet_tui.ui.resolve.file_app import FileResolver

    (ours, old, theirs), form = read_sides([(str(path), path.read_bytes()) for path in (local, base, remote)])
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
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
