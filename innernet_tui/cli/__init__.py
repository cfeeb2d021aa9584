"""The command line: a thin file for each group of commands, loaded only when one of them runs."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from itertools import takewhile
from typing import NoReturn

import click

from innernet_tui.cli import output
from innernet_tui.cli.output import Status
from innernet_tui.cli.root import PROGRAM, root
from innernet_tui.errors import InnernetError, InvalidInput

_YOUNG_OBJECTS = 50_000  # between garbage collections: more than a short command makes, so it has none


def main(args: Sequence[str] | None = None) -> NoReturn:
    """Run one command and exit. Every failure leaves through here, as a message and never a traceback."""
    args = sys.argv[1:] if args is None else args
    atexit.register(gc.freeze)  # skips the garbage collections at exit, which a short command would wait for
    gc.set_threshold(_YOUNG_OBJECTS)
    if sys.platform == "win32":
        # Windows looks for programs in the working folder first, so a git.exe in a checkout would be run as git.
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    output.prepare_streams()
    as_json = "--json" in takewhile(lambda argument: argument != "--", args)
    try:
        status = root.main(args, PROGRAM, standalone_mode=False)
    except click.Abort:
        status = Status.INTERRUPTED
    except (click.ClickException, InnernetError, OSError) as error:
        status = _report(error, as_json)
    except Exception as error:  # a damaged store can cause any exception, and users get no traceback
        if os.environ.get("INNERNET_DEBUG"):
            raise
        way_out = "If `innernet-tui verify` finds no damage, this is a bug: INNERNET_DEBUG=1 shows where."
        cause = f"Unexpected {type(error).__name__}: {str(error)[:200]}."
        status = _report(InnernetError(" ".join([cause, *getattr(error, "__notes__", ()), way_out])), as_json)
    sys.exit(status or Status.DONE)


def _report(error: click.ClickException | InnernetError | OSError, as_json: bool) -> int:
    if isinstance(error, click.exceptions.NoArgsIsHelpError) and not as_json:
        error.show()
        return Status.ERROR
    if isinstance(error, click.ClickException):
        context = getattr(error, "ctx", None)
        cause = " ".join(error.format_message().split())
        error = InvalidInput(f"{cause} See `{context.command_path if context else PROGRAM} --help`.")
    elif isinstance(error, OSError):
        error = InnernetError(f"{error.filename or 'Input or output failed'}: {error.strerror or error}.")
    output.fail(error, as_json=as_json)
    return Status.ERROR
