"""A memory becomes files. A file that has text of its own is left, unless that text is first kept on a branch."""

import os
from collections.abc import Container
from pathlib import Path
from typing import TYPE_CHECKING

from innernet_tui.errors import InnernetError, Refused
from innernet_tui.folders.filenames import identity, page_at
from innernet_tui.folders.ignored import is_in_git
from innernet_tui.folders.incoming import Incoming, incoming
from innernet_tui.folders.receive import receive
from innernet_tui.folders.record import FileRecord
from innernet_tui.folders.scan import Skipped
from innernet_tui.folders.working_folder import Progress, WorkingFolder
from innernet_tui.model.folders import Base, FolderView, ListedPage, PlannedWrite
from innernet_tui.model.pages import Ref
from innernet_tui.model.quick_dataclass import quick_dataclass

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Backend


@quick_dataclass
class Exported:
    """`commit` is the point that the files show.

    `left` are the files whose own text kept their page's out. `kept` are those that were overwritten by force, whose
    text is on the branch `kept_on`. `edited` have changes of their own, and nothing to receive.
    `withheld` are not written because the folder is a git checkout that the memory follows.
    """

    folder: str
    commit: str
    written: int
    unchanged: int
    removed: int
    edited: tuple[str, ...]
    left: tuple[str, ...]
    refused: tuple[Skipped, ...]
    kept: tuple[str, ...]
    kept_on: str | None
    withheld: tuple[Skipped, ...]


def export_folder(
    backend: "Backend",
    project: str,
    folder: Path,
    *,
    branch: str | None = None,
    at: str | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Exported:
    """Files of pages that were renamed or removed follow them. Other files are left alone."""
    work = WorkingFolder(backend, project, folder, "keep", branch)
    with work.held():
        work.scan()
        view = work.look(at=at)
        if not view.continues:
            work.forget()
            view = work.look(at=at)
        pages = {identity(Ref(page.name, page.kind)): page for page in view.pages or ()}
        # Files that are neither on record nor named like a page are none of an export's business, and are not read.
        for path in [path for path in work.listing.files if path not in work.record.files]:
            if identity(page_at(path)) not in pages:
                del work.listing.files[path]
        # A server is sent the files to compare them, and `force` stores them. Otherwise personal ones can be read.
        work.read(personal="://" not in backend.location and not force)
        for path in work.missing():
            work.note(path, None)
            work.record.waiting.discard(path)
        _recognise(work, view, pages)

        plan = incoming(work, view.pages or ())
        _check_before_writing(work, plan)
        if not folder.exists():
            make_folder(folder)
            work.scan()  # for what a repository around it ignores
            plan = incoming(work, view.pages or ())
        withheld = _withheld(work, plan, pages, force=force)
        kept = _keep_on_the_branch(work, view, pages, withheld) if force and work.texts.keys() - withheld else []
        if kept:
            plan = incoming(work, view.pages or ())
        done = receive(work, view, plan.without(withheld), progress)
    edited = sorted(work.texts.keys() & done.matching.keys())
    return Exported(
        folder=str(folder),
        commit=view.commit,
        written=len(done.deliveries),
        unchanged=len(done.matching) - len(edited),
        removed=len(done.removals),
        edited=tuple(edited),
        left=tuple(path for path in done.left if path not in withheld),
        refused=(*work.refused, *done.blocked),
        kept=tuple(kept),
        kept_on=work.record.waits_on if kept else None,
        withheld=tuple(Skipped(path, why) for path, why in sorted(withheld.items())),
    )


def _withheld(work: WorkingFolder, plan: Incoming, pages: dict[Ref, ListedPage], *, force: bool) -> dict[str, str]:
    """By path, why a checkout's file is not to be written. With `force`, edited files would be written too."""
    if not is_in_git(work.folder):
        return {}
    from innernet_tui.folders.git.exporting import withheld_from_export
    from innernet_tui.folders.git.withholding import writes_of

    writes = writes_of(work, plan)
    if force:
        for path in work.texts:
            entry = work.record.files.get(path)
            lineage = entry.base.page if entry else pages[identity(page_at(path))].page
            writes.append(PlannedWrite(path, lineage))
    return withheld_from_export(work, writes) if writes else {}


def _recognise(work: WorkingFolder, view: FolderView, pages: dict[Ref, ListedPage]) -> None:
    """A file that reads as its page does, or once did, or as it was last imported, holds nothing of its own."""
    for path, text in list(work.texts.items()):
        page = pages.get(identity(page_at(path)))
        if page and page.version == text.version:
            _count_as_untouched(
                work, path, Base(page.name, page.version, page.page, view.point, view.point, view.branch)
            )
    if work.texts:
        planned = work.memory.folders.plan(work.sender, work.changes(), branch=work.branch).files
        work.take(outcome for outcome in planned if outcome.result in ("unchanged", "stale"))


def _keep_on_the_branch(
    work: WorkingFolder, view: FolderView, pages: dict[Ref, ListedPage], withheld: Container[str]
) -> list[str]:
    """Return the files whose text is now safe. They count as untouched from here on."""
    files = [file for file in work.changes() if file.path not in withheld]
    sent = work.memory.folders.send(work.sender, files, branch=work.branch)
    work.record.waits_on = sent.waits_on
    work.take(outcome for outcome in sent.files if outcome.result != "waits")
    kept = [outcome.path for outcome in sent.files if outcome.result == "waits"]
    for path in kept:
        entry, page = work.record.files.get(path), pages.get(identity(page_at(path)))
        base = (
            entry.base if entry else Base(page.name if page else path, "", page.page if page else 0, 0, 0, view.branch)
        )
        _count_as_untouched(work, path, base._replace(version=work.texts[path].version))
    return kept


def _count_as_untouched(work: WorkingFolder, path: str, base: Base) -> None:
    work.note(path, FileRecord(base, work.texts.pop(path).version))
    work.record.waiting.discard(path)


def _check_before_writing(work: WorkingFolder, plan: Incoming) -> None:
    if plan.blocked:
        raise Refused(f"In {work.folder}, {plan.blocked[0].why} Or export elsewhere.")
    for parent in {(work.folder / delivery.path).parent for delivery in plan.deliveries}:
        nearest = next(path for path in (parent, *parent.parents) if path.exists())
        if not os.access(nearest, os.W_OK | os.X_OK):
            raise Refused(f"Cannot write in {nearest}: permission denied. Export elsewhere.")


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InnernetError(f"Cannot make the folder {folder}: {error.strerror}.") from None
