"""A folder becomes one commit. Every file is read and checked before anything is written."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from innernet_tui.backend.memory import Backend, Memory
from innernet_tui.backend.paging import batches
from innernet_tui.errors import AlreadyExists, InvalidInput, NotFound, Refused
from innernet_tui.folders.filenames import ref_of, unescape
from innernet_tui.folders.limited_read import read_file
from innernet_tui.folders.scan import Found, Skipped, identity, scan
from innernet_tui.model.limits import LIST_ROWS, PAGE_BYTES
from innernet_tui.model.pages import TRUNK, Edit, Ref, Saved
from innernet_tui.text.names import clean_page_name, name_key, slugify
from innernet_tui.text.nodes import canonical_node

Progress = Callable[[int, int], None]  # files done, files in all


class Contents(NamedTuple):
    folder: Path
    edits: tuple[Edit, ...]
    skipped: tuple[Skipped, ...]


@dataclass(frozen=True, slots=True)
class Imported:
    """`commit` is None if the memory already matched the folder. `created` says that the project is new."""

    project: str
    created: bool
    commit: str | None
    added: int
    modified: int
    removed: int
    unchanged: int
    skipped: tuple[Skipped, ...]


def import_folder(
    backend: Backend,
    folder: Path,
    *,
    project: str | None = None,
    branch: str | None = None,
    prune: bool = False,
    progress: Progress | None = None,
) -> Imported:
    """Import into `project` (by default, the folder's name as a slug), which is made if need be."""
    contents = read_folder(folder, progress=progress)
    return import_contents(backend, contents, project=project, branch=branch, prune=prune)


def read_folder(folder: Path, *, hidden: bool = False, progress: Progress | None = None) -> Contents:
    if folder.is_file():
        raise InvalidInput(f"{folder} is a file. Name its folder, or use `save` for one page.")
    entries = list(scan(folder, hidden=hidden))
    files = [entry for entry in entries if isinstance(entry, Found)]
    skipped = tuple(entry for entry in entries if isinstance(entry, Skipped))
    if not files:
        passed = f" Skipped {skipped[0].path}: {skipped[0].why}." if skipped else ""
        raise InvalidInput(f"{folder} holds no .md, .markdown or .node.json file. Check the path.{passed}")
    _refuse_twins(files)
    edits = []
    for done, (path, ref) in enumerate(files, 1):
        edits.append(_read(folder / path, ref))
        if progress:
            progress(done, len(files))
    return Contents(folder, tuple(edits), skipped)


def import_contents(
    backend: Backend,
    contents: Contents,
    *,
    project: str | None = None,
    branch: str | None = None,
    prune: bool = False,
    force: bool = False,
    message: str = "",
) -> Imported:
    """With `force`, `prune` goes ahead even if the folder looks like the wrong one."""
    title = contents.folder.resolve().name
    message = message or f"Import {title.encode(errors='replace').decode()}"
    slug = project or slugify(title) or "memory"
    memory = backend.memory(slug)
    created = None
    if branch in (None, TRUNK) and not _exists(memory):
        created = _create(backend, slug, contents, message)
    saved = created or memory.pages.save(
        [*contents.edits, *(_removals(memory, contents, branch, force) if prune else ())],
        branch=branch,
        message=message,
    )
    unchanged = len(contents.edits) - saved.added - saved.modified
    return Imported(
        slug, bool(created), saved.commit, saved.added, saved.modified, saved.removed, unchanged, contents.skipped
    )


def _read(path: Path, ref: Ref) -> Edit:
    """The engine checks the same, but only here can a message name the file."""
    try:
        name = clean_page_name(ref.name, "name")
    except InvalidInput as error:
        raise type(error)(f"{path}: {error}") from None
    text = read_file(path, PAGE_BYTES)
    return Edit(name, canonical_node(text, str(path)) if ref.kind == "node" else text, ref.kind)


def _exists(memory: Memory) -> bool:
    try:
        memory.revision()
    except NotFound:
        return False
    return True


def _create(backend: Backend, slug: str, contents: Contents, message: str) -> Saved | None:
    try:
        backend.create_project(slug, edits=contents.edits, message=message)
    except AlreadyExists:  # another process made it just now
        return None
    return Saved(backend.memory(slug).history.log(limit=1).commits[0].hash, (), added=len(contents.edits))


def _refuse_twins(files: list[Found]) -> None:
    first: dict[Ref, str] = {}
    for path, ref in files:
        if (twin := first.setdefault(identity(ref), path)) != path:
            raise InvalidInput(
                f"{twin} and {path} would be one page: letter case, Unicode form and the file's extension "
                "do not tell names apart. Rename one."
            )


def _removals(memory: Memory, contents: Contents, branch: str | None, force: bool) -> list[Edit]:
    """A folder speaks only for the kinds that it holds, and not for what was skipped."""
    held = {identity(Ref(edit.name, edit.kind)) for edit in contents.edits}
    kinds = {ref.kind for ref in held}
    listed = batches(lambda cursor: memory.pages.list(branch=branch, cursor=cursor, limit=LIST_ROWS))
    stored = {identity(Ref(page.name, page.kind)): page for batch in listed for page in batch.pages}
    skipped_files = {identity(ref) for skipped in contents.skipped if (ref := ref_of(skipped.path))}
    skipped_folders = tuple(name_key(unescape(skipped.path)) + "/" for skipped in contents.skipped)
    gone = [
        Edit(page.name, None, page.kind)
        for key, page in stored.items()
        if key.kind in kinds
        and key not in held
        and key not in skipped_files
        and not key.name.startswith(skipped_folders)
    ]
    shared = len(held & stored.keys())
    # One README in common does not make it the right folder.
    if not force and gone and (shared == 0 or len(gone) > 9 * shared):
        raise Refused(
            f"{contents.folder} has {shared:,} of the {shared + len(gone):,} pages of {memory.slug}, so --prune would "
            f"remove {len(gone):,}. Check the path, or add --force."
        )
    return gone
