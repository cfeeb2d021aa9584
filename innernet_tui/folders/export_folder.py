"""A memory becomes files. Every file is checked before any is written, and none is written outside the folder."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from innernet_tui.backend.memory import Memory
from innernet_tui.backend.paging import batches
from innernet_tui.errors import InnernetError, InvalidInput, Refused
from innernet_tui.folders.atomic_write import replacing
from innernet_tui.folders.filenames import path_of, unescape
from innernet_tui.folders.import_folder import Progress
from innernet_tui.folders.limited_read import read_file
from innernet_tui.folders.scan import Found, identity, scan
from innernet_tui.model.limits import LIST_ROWS, PAGE_BYTES
from innernet_tui.model.pages import Page, Ref
from innernet_tui.text.names import name_key
from innernet_tui.text.nodes import canonical_node

_PAGES_A_CALL = 50


@dataclass(frozen=True, slots=True)
class Exported:
    """`commit` is the point that the files show."""

    folder: str
    commit: str
    written: int
    unchanged: int


def export_folder(
    memory: Memory,
    folder: Path,
    *,
    branch: str | None = None,
    at: str | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Exported:
    """A file that differs is overwritten only with `force`. Other files are left alone."""
    # Reading as of one commit keeps the files consistent while others write.
    commit = (memory.history.commit(at) if at else memory.history.log(branch=branch, limit=1).commits[0]).hash
    listed = batches(lambda cursor: memory.pages.list(at=commit, cursor=cursor, limit=LIST_ROWS))
    paths = _place([Ref(page.name, page.kind) for batch in listed for page in batch.pages], folder)

    present = [ref for ref, path in paths.items() if path.exists()]
    same = {ref for ref, page in _read(memory, present, commit) if _holds(paths[ref], page)}
    if not force and (differing := [paths[ref] for ref in present if ref not in same]):
        others = f" and {len(differing) - 1:,} more differ" if len(differing) > 1 else " differs"
        raise Refused(f"{differing[0]}{others} from the memory. Export elsewhere, or pass --force to overwrite.")

    wanted = [ref for ref in paths if ref not in same]
    parents = {paths[ref].parent for ref in wanted}
    for parent in parents:
        _check_writable(parent)
    for parent in {folder, *parents}:
        try:
            parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InnernetError(f"Cannot make the folder {parent}: {error.strerror}.") from None
    for done, (ref, page) in enumerate(_read(memory, wanted, commit), 1):
        with replacing(paths[ref]) as stream:
            stream.write(page.content.encode())
        if progress:
            progress(done, len(wanted))
    return Exported(str(folder), commit, len(wanted), len(same))


def _place(refs: list[Ref], folder: Path) -> dict[Ref, Path]:
    """A page goes to the file that it would be imported from, such as `Notes.markdown`, if there is one."""
    if folder.exists() and not folder.is_dir():
        raise InvalidInput(f"{folder} is not a folder. Name another.")
    used = {name_key(ref.name[:end]) for ref in refs for end, character in enumerate(ref.name) if character == "/"}
    found = scan(folder, enter=lambda path: name_key(unescape(path)) in used) if folder.exists() else ()
    existing = {identity(entry.ref): entry.path for entry in found if isinstance(entry, Found)}
    paths = {ref: existing.get(identity(ref)) or path_of(ref) for ref in refs}
    inside = folder.resolve()
    for parent in {parent for path in paths.values() for parent in Path(path).parents[:-1]}:
        if (folder / parent).is_symlink() or (folder / parent).resolve() != inside / parent:
            raise _in_the_way(folder / parent, "is a link, and export follows none")
        if (folder / parent).exists() and not (folder / parent).is_dir():
            raise _in_the_way(folder / parent, "is a file where a folder must go")
    return {ref: _plain_file(folder / path, inside) for ref, path in paths.items()}


def _plain_file(path: Path, inside: Path) -> Path:
    if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(inside):
        raise _in_the_way(path, "is a link that leaves the folder")
    if os.path.lexists(path) and not path.is_file():
        raise _in_the_way(path, "is not a regular file")
    return path


def _in_the_way(path: Path, why: str) -> Refused:
    return Refused(f"{path} {why}. Move it, or export elsewhere.")


def _check_writable(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise Refused(f"Cannot write in {nearest}: permission denied. Export elsewhere.")


def _read(memory: Memory, refs: list[Ref], commit: str) -> Iterator[tuple[Ref, Page]]:
    rest = iter(refs)
    while some := list(islice(rest, _PAGES_A_CALL)):
        yield from zip(some, memory.pages.read_many(some, at=commit), strict=True)


def _holds(path: Path, page: Page) -> bool:
    """Whether importing the file would give this page: line ends, a BOM and a node's key order are no difference."""
    try:
        text = read_file(path, PAGE_BYTES)
        return page.content == (canonical_node(text) if page.kind == "node" else text)
    except InvalidInput:
        return False
