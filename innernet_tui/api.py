"""The functions that the top of the package exports."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager

from innernet_tui.backend.memory import Memory
from innernet_tui.connect import Target, choose_project, connect, finish_folds
from innernet_tui.errors import InnernetError, InvalidInput
from innernet_tui.model.limits import PAGE_BYTES
from innernet_tui.model.regions import Merged
from innernet_tui.text.decoding import normalise

_ARGUMENTS = {"--db": "`db`", "--remote": "`remote`", "--project": "`open_memory(name)`"}
_OPTION = re.compile(r"(?<!\S)--(?:db|remote|project)\b")


@contextmanager
def open_memory(
    name: str | None = None, db: str | os.PathLike[str] | None = None, remote: str | None = None
) -> Iterator[Memory]:
    """Open a project's memory for a `with` block, in the store `db` or on the server `remote`.

    What is left out is found as a command finds it: in the environment, then in the linked repo.
    """
    target = Target(db=None if db is None else os.fspath(db), remote=remote, project=name)
    if "" in (target.project, target.db, target.remote):  # an unset variable must not come to mean the default
        raise InvalidInput("`name`, `db` or `remote` is empty. Give it a value, or leave it out.")
    with _naming_arguments():
        backend = connect(target, "api")
    with closing(backend):
        with _naming_arguments():
            memory = backend.memory(choose_project(backend, target))
            memory.revision()  # a wrong name or key fails here, and not halfway through the script
        yield memory
        finish_folds(backend)


def merge_text(base: str, trunk: str, branch: str) -> Merged:
    """Merge two edits of the Markdown text `base`, as a memory would. The result has LF line ends and no BOM."""
    from innernet_tui.text import merge  # slow to import, and most scripts merge nothing

    return merge.merge_text(
        normalise(base, "The base text", PAGE_BYTES),
        normalise(trunk, "The trunk text", PAGE_BYTES),
        normalise(branch, "The branch text", PAGE_BYTES),
    )


@contextmanager
def _naming_arguments() -> Iterator[None]:
    """The messages about finding a memory name a command's options, which a script does not have."""
    try:
        yield
    except InnernetError as error:
        error.args = (_OPTION.sub(lambda option: _ARGUMENTS[option[0]], str(error)),)
        raise
