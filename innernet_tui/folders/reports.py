"""What import, export and sync have to say about single files, and the questions that they ask first."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from innernet_tui.folders.filenames import identity, page_at
from innernet_tui.folders.scan import Skipped
from innernet_tui.folders.working_folder import WorkingFolder
from innernet_tui.model.folders import FileOutcome, FileResult, ListedPage
from innernet_tui.model.page_change import Change, ChangeStatus
from innernet_tui.model.pages import Ref
from innernet_tui.model.quick_dataclass import quick_dataclass
from innernet_tui.text.plurals import count

_STATUSES: dict[FileResult, ChangeStatus] = {
    "added": "added",
    "modified": "modified",
    "merged": "modified",
    "removed": "removed",
    "waits": "conflict",
}


@quick_dataclass
class FileChange(Change):
    """A change to a page, and its file. `merged` if both had changed, and `why` says what makes it wait."""

    path: str = ""
    merged: bool = False
    why: str = ""


@quick_dataclass
class GitStatus:
    """What passed between the memory and the git `branch` that it follows.

    `commits` from there changed the pages in `taken`, and those in `conflicts` wait on the branch `waits_on`.
    `made` commits were added to the git branch `commit_to`, unless there was a `problem`. It has `unmerged` commits
    in all, and the command `push` sends them on their way. A checkout that `is_waiting_for_git` gets all of the
    memory's text in that way. Another may have `withheld` files, which were left without it.

    `in_the_way` are files whose received text is uncommitted, and may block a pull. If the checkout is paused,
    `resumes` is a sentence on what ends that.
    """

    branch: str
    commits: int
    taken: tuple[FileChange, ...]
    conflicts: tuple[FileChange, ...]
    refused: tuple[Skipped, ...]
    waits_on: str | None
    commit_to: str | None
    made: int
    unmerged: int
    push: str | None
    problem: str | None
    is_waiting_for_git: bool
    withheld: tuple[Skipped, ...]
    in_the_way: tuple[str, ...]
    resumes: str | None


class Doubt(NamedTuple):
    """Something to ask before going on. With nobody to ask, a removal is refused, and anything else is only said."""

    text: str
    removes: bool


# Returns to go on, and raises to stop.
Ask = Callable[[Doubt], None]


def changes_of(outcomes: Iterable[FileOutcome], *results: FileResult) -> tuple[FileChange, ...]:
    """A file that waits is also among the "modified" if some of its edits have landed."""
    changes = []
    for one in outcomes:
        if one.result in results:
            status, merged = _STATUSES[one.result], one.result == "merged"
            changes.append(
                FileChange(one.name, one.kind, status, one.old_name, path=one.path, merged=merged, why=one.why)
            )
        elif one.is_partly_in and "modified" in results:
            changes.append(FileChange(one.name, one.kind, "modified", one.old_name, path=one.path))
    return tuple(changes)


def how_to_clear_the_way(files: str) -> str:
    return (
        f"Text that came from the memory is uncommitted in {files}. "
        "If git refuses to pull or merge, `git stash -u` sets it aside, and loses nothing."
    )


def is_most(removed: int, total: int) -> bool:
    return removed > 10 and 3 * removed > total


def doubt_if_unrelated(work: WorkingFolder, pages: Sequence[ListedPage], ask: Ask) -> None:
    """A folder that the project has never met, and that has hardly any of its pages, may be meant for another."""
    if work.record.mark or not pages or not work.listing.files:
        return
    held = {identity(page_at(path)) for path in work.listing.files}
    shared = [page.name for page in pages if identity(Ref(page.name, page.kind)) in held]
    # A README in common does not make it the same folder.
    telling = [name for name in shared if name.lower() not in ("readme", "index")]
    if 10 * len(telling) < min(len(held), len(pages)) and len(shared) < min(len(held), len(pages)):
        slug = work.memory.slug
        text = (
            f"{work.folder} looks like a different folder: the project {slug} already exists, and has {len(shared):,} "
            f"of its {count(len(held), 'file')}. This mixes them into {slug}; --project NAME would keep them apart."
        )
        ask(Doubt(text, removes=False))
