"""The git worktree and branch that a command runs in, by which a handoff finds its way back."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from innernet_tui.errors import InnernetError
from innernet_tui.model.handoffs import Origin


def origin_of(folder: Path = Path()) -> Origin:
    """Outside a work tree it is empty, and on a detached HEAD it has no branch."""
    with suppress(OSError, InnernetError):
        start = folder.resolve()
        if top := next((top for top in (start, *start.parents) if (top / ".git").exists()), None):
            from innernet_tui.folders.asking_git import Git, valid_text

            branch = valid_text(Git(top).ask("branch", "--show-current"))
            # A hash, so that a server does not learn the paths on its users' machines.
            return Origin(git_branch=branch, worktree=sha256(os.fsencode(top)).hexdigest()[:16])
    return Origin()
