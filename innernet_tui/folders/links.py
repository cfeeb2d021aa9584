"""Which memory a folder syncs with. Only `sync DIR` makes a link; import and export leave none."""

import json
from pathlib import Path
from typing import NamedTuple

from innernet_tui.folders.state_paths import record_path, state_folder, state_of

COMMIT_BRANCH = "memory"  # the git branch that is offered for the memory's changes

_LINK_FILE = "link.json"


class FolderLink(NamedTuple):
    """`location` is a store's or, if `is_server`, a server's. It `was_named` if an option gave it.

    With `personal`, files that are marked as one person's own are sent too. `commit_to` is the git branch that
    takes the memory's changes.
    """

    folder: str
    location: str
    is_server: bool
    was_named: bool
    project: str
    branch: str | None = None
    personal: bool = False
    commit_to: str | None = None


def link_of(folder: Path) -> FolderLink | None:
    return _read(state_of(folder) / _LINK_FILE)


def link_around(folder: Path) -> FolderLink | None:
    """The link of this folder, or of the nearest one above it."""
    inside = folder.resolve()
    return next(filter(None, map(link_of, (inside, *inside.parents))), None)


def links_to(location: str, project: str) -> list[FolderLink]:
    return sorted(link for link in _all_links() if (link.location, link.project) == (location, project))


def folders_linked_inside(folder: Path) -> list[Path]:
    inside = folder.resolve()
    return sorted(Path(link.folder) for link in _all_links() if inside in Path(link.folder).parents)


def keep_link(link: FolderLink) -> None:
    from innernet_tui.folders.record import write_state

    if link != link_of(Path(link.folder)):
        write_state(state_of(Path(link.folder)) / _LINK_FILE, json.dumps(link._asdict()))


def remove_link(link: FolderLink) -> None:
    """The record goes too, so that a later sync starts afresh and removes nothing."""
    from innernet_tui.folders.record import locked

    folder = Path(link.folder)
    record = record_path(folder, link.location, link.project)
    with locked(record, folder):
        record.unlink(missing_ok=True)
        (state_of(folder) / _LINK_FILE).unlink(missing_ok=True)


def _all_links() -> list[FolderLink]:
    return list(filter(None, map(_read, state_folder().glob(f"*/{_LINK_FILE}"))))


def _read(path: Path) -> FolderLink | None:
    try:
        return FolderLink(**json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return None
