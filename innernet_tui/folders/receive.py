"""Writing the memory's text into files, so that a kill at any moment leaves each file and its record in step.

Each text is first written to a hidden part beside its file. The record then lists the parts, and only then do they
take their files' places. So after a kill, a part that is still there says that its file is the old one.
A file that goes is first renamed to a part, so there a part says that it has gone.

The same holds if the power fails: the parts are on the disk before the record lists them, and so are the renames
before it says that they were made.
"""

import errno
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from innernet_tui.errors import InnernetError, InvalidInput
from innernet_tui.folders.atomic_write import flush_all
from innernet_tui.folders.file_text import read_text, saved_like
from innernet_tui.folders.filenames import identity, is_page_file, page_at
from innernet_tui.folders.incoming import Delivery, Incoming
from innernet_tui.folders.letter_case import Spellings, follow_pages
from innernet_tui.folders.record import Arrival, FileRecord
from innernet_tui.folders.scan import Skipped, folders_above, lasting_stamp
from innernet_tui.folders.working_folder import Progress, WorkingFolder
from innernet_tui.model.folders import Base, FolderView
from innernet_tui.model.pages import Ref

_PAGES_A_CALL = 50


class _Prepared(NamedTuple):
    """`path` is the delivery's, as the disk spells it."""

    delivery: Delivery
    path: str
    arrival: Arrival
    written: os.stat_result


def receive(work: WorkingFolder, view: FolderView, plan: Incoming, progress: Progress | None = None) -> Incoming:
    """Carry out the plan, and return what was done. A file that has changed since it was read is left."""
    kept, done = work.record, Incoming(left=list(plan.left), blocked=list(plan.blocked), matching=plan.matching)
    clear_leftovers(work)
    for path, page in plan.matching.items():
        base = kept.files[path].base
        if base.page != page.page or base.branch not in (view.branch, "trunk"):
            kept.files[path] = kept.files[path]._replace(base=_base_of(page.name, page.version, page.page, view))

    prepared = _flushed(work, list(_prepare(work, view, plan.deliveries, done, progress)), done)
    # A file whose page moves on is replaced last, so that after a kill its text is still in some file.
    vacated = {one.delivery.old_path for one in prepared if one.delivery.old_path != one.path}
    prepared.sort(key=lambda one: one.path in vacated)
    arriving = {one.path: one.arrival for one in prepared}
    targets = arriving.keys() | {delivery.path for delivery in plan.deliveries}
    moved = [one.old_path for one in plan.deliveries if one.old_path and one.old_path not in targets]
    leaving = {path: _part_beside(work, path) for path in (*moved, *plan.removals)}
    if arriving or leaving:
        kept.mark, kept.agreed_at, kept.arriving, kept.leaving = view.mark, "", arriving, leaving
        work.save()
    unused = [one.arrival.part for one in prepared if not _put_in_place(work, one, done)]
    delivered = {one.old_path for one in done.deliveries}
    gone = [path for path in moved if path in delivered and _take_away(work, path, leaving[path], done)]
    done.removals = [path for path in plan.removals if _take_away(work, path, leaving[path], done)]
    folders = {folder for path in (*arriving, *leaving) for folder in ("", *folders_above(path))}
    flush_all([work.folder / folder for folder in folders])

    kept.mark, kept.arriving, kept.leaving = view.mark, {}, {}
    is_whole = not (done.left or done.blocked or plan.ignored or work.listing.aliases or view.is_held)
    kept.agreed_at = view.commit if is_whole else ""
    work.save()
    _delete(work, [*unused, *(leaving[path] for path in (*gone, *done.removals))])
    _remove_emptied_folders(work, moved)
    renamed = [one.path for one in prepared if one.delivery.old_path and one.path != one.delivery.path]
    if renamed:
        follow_pages(work.folder, kept, renamed)
        work.save()
    return done


def _flushed(work: WorkingFolder, prepared: list[_Prepared], done: Incoming) -> list[_Prepared]:
    """Those whose parts are now on the disk."""
    flushed = []
    for one, error in zip(prepared, flush_all([work.folder / one.arrival.part for one in prepared]), strict=True):
        if error:
            done.blocked.append(Skipped(one.path, f"Cannot write {one.path}: {error.strerror}."))
            _delete(work, [one.arrival.part])
        else:
            flushed.append(one)
    return flushed


def _part_beside(work: WorkingFolder, path: str) -> str:
    return f"{path[: path.rfind('/') + 1]}.innernet-{work.record.id}-{os.urandom(4).hex()}.part"


def _delete(work: WorkingFolder, parts: Sequence[str]) -> None:
    for part in parts:
        with suppress(OSError):
            (work.folder / part).unlink()
    _remove_emptied_folders(work, parts)


def _remove_emptied_folders(work: WorkingFolder, paths: Sequence[str]) -> None:
    """As git does."""
    for path in paths:
        with suppress(OSError):
            for parent in Path(path).parents[:-1]:
                (work.folder / parent).rmdir()


def _base_of(name: str, version: str, lineage: int, view: FolderView) -> Base:
    return Base(name, version, lineage, view.point, view.point, view.branch)


def clear_leftovers(work: WorkingFolder) -> None:
    if parts := [part for part in work.listing.leftovers if f".innernet-{work.record.id}-" in part]:
        work.save()  # first, as the record on disk may still tell by them which files are old
        _delete(work, parts)


def _prepare(
    work: WorkingFolder, view: FolderView, deliveries: Sequence[Delivery], done: Incoming, progress: Progress | None
) -> Iterator[_Prepared]:
    if deliveries:
        work.save()  # the parts are named after the folder's id, which must outlast a kill for them to be cleared
    at = None if view.is_held else view.commit  # one commit keeps the files consistent while others write
    spellings = Spellings(work.folder)
    for start in range(0, len(deliveries), _PAGES_A_CALL):
        some = deliveries[start : start + _PAGES_A_CALL]
        pages = work.memory.pages.read_many([Ref(one.page.name, one.page.kind) for one in some], at=at)
        for delivery, page in zip(some, pages, strict=True):
            # A rename is news until the file has followed it, and one that is passed over stays where it is.
            stays = delivery.old_path == delivery.path and work.listing.covers(delivery.path)
            name = work.record.files[delivery.path].base.name if stays else page.name
            try:
                path = delivery.path if delivery.path == delivery.old_path else spellings.on_disk(delivery.path)
                part = _part_beside(work, path)
                written = _write_part(work.folder, part, delivery.old_path, page.content)
            except OSError as error:
                done.blocked.append(Skipped(delivery.path, f"Cannot write {delivery.path}: {error.strerror}."))
            else:
                base = _base_of(name, page.version, delivery.page.page, view)
                yield _Prepared(delivery, path, Arrival(part, base), written)
        if progress:
            progress(start + len(some), len(deliveries))


def _write_part(folder: Path, part: str, old_path: str | None, text: str) -> os.stat_result:
    data, file = text.encode(), folder / part
    with suppress(OSError, ValueError, InnernetError):  # then the old file is gone or changed, and is found to be so
        data = saved_like((folder / old_path).read_bytes(), text) if old_path else data
    try:
        with file.open("xb") as stream:
            if old_path:
                with suppress(OSError):
                    shutil.copymode(folder / old_path, file)
            stream.write(data)
        return file.stat()
    except OSError:
        with suppress(OSError):
            file.unlink()
        raise


def _put_in_place(work: WorkingFolder, prepared: _Prepared, done: Incoming) -> bool:
    (_, _, old_path), path, (part, base), written = prepared
    file = work.folder / path
    try:
        if old_path and old_path != path and identity(page_at(old_path)) == identity(page_at(path)):
            _change_case(work, old_path, path)
        was = work.record.files.get(path)
        is_free = _is_as_recorded(work, path) if os.path.lexists(file) else was is None
        if not is_free:
            done.left.append(path)
            return False
        stands_for_its_target = path in work.listing.files and file.is_symlink()
        (work.folder / part).replace(_target_of(work, file) if stands_for_its_target else file)
        status = file.stat()
    except OSError as error:
        done.blocked.append(Skipped(path, f"Cannot write {path}: {error.strerror}."))
        return False
    is_ours = (status.st_size, status.st_mtime_ns) == (written.st_size, written.st_mtime_ns)
    stamp, was = lasting_stamp(status) if is_ours else "", was or work.record.files.get(old_path or path)
    work.record.files[path] = was.after_receiving(base, stamp) if was else FileRecord(base, base.version, stamp)
    done.deliveries.append(prepared.delivery)
    return True


def _target_of(work: WorkingFolder, link: Path) -> Path:
    target = link.resolve()
    if not (target.is_relative_to(work.listing.root) and is_page_file(target.name)):
        raise OSError(errno.ELOOP, "the link has just changed")
    return target


def _change_case(work: WorkingFolder, old_path: str, path: str) -> None:
    """Where letter case does not count, the two paths are one file: it cannot be written and then removed."""
    old, new = work.folder / old_path, work.folder / path
    if old_path not in work.record.files:
        return
    if not os.path.lexists(new) or new.name not in [entry.name for entry in new.parent.iterdir()]:
        old.rename(new)
        work.record.files[path] = work.record.files.pop(old_path)


def _is_as_recorded(work: WorkingFolder, path: str) -> bool:
    """Asked at the last moment, and of the file's own bytes."""
    entry, file = work.record.files.get(path), work.folder / path
    try:
        text = read_text(work.folder, path, page_at(path).kind)
        return entry is not None and text.version == entry.version and file.read_bytes() == text.data
    except (InvalidInput, OSError):
        return False


def _take_away(work: WorkingFolder, path: str, part: str, done: Incoming) -> bool:
    if path not in work.record.files:
        return False
    if not _is_as_recorded(work, path):
        done.left.append(path)
        return False
    try:
        (work.folder / path).rename(work.folder / part)
    except OSError as error:
        done.blocked.append(Skipped(path, f"Cannot remove {path}: {error.strerror}."))
        return False
    del work.record.files[path]
    return True
