"""What a folder and a memory tell each other. Import, export and sync all speak in these."""

from typing import Literal, NamedTuple

from innernet_tui.model.pages import Kind
from innernet_tui.model.quick_dataclass import quick_dataclass

SOURCE_ID_START = "git-"  # of a sender that is a git branch, and no folder
AGENTS_BRANCH = "claude-memory"  # where an agent's own memory folder syncs, unless the user names a branch

# "keep" lands nothing: it puts on the folder's branch the text that `export --force` is about to overwrite.
Purpose = Literal["import", "sync", "keep"]

# "stale" is a file that has nothing new, while its page has.
FileResult = Literal["added", "modified", "merged", "removed", "unchanged", "stale", "waits", "refused"]

EMPTIED = "the file is empty, and its page is not"  # why a file waits


class Base(NamedTuple):
    """The text that a file came from: the `version` that was last written to it, or last sent from it.

    `page` is the page's identity through renames, and `name` what it was called. The two numbers count the project's
    commits, as hashes do not survive `redact`: at `point` the file and its page on `branch` were last the same, and at
    `received` the file last took text from the memory.
    """

    name: str
    version: str
    page: int
    point: int
    received: int
    branch: str


@quick_dataclass
class InGit:
    """What git says of a checkout's file.

    `published` is its text in the last published commit that the checkout builds on, unless the file `is_as_published`.
    It `is_gits_doing` if git may have put the file as it is. `stashed` are its texts in the stashes that hold it.
    `other_branch` is a git branch whose version it has become.
    """

    published: str | None = None
    is_as_published: bool = False
    is_gits_doing: bool = False
    stashed: tuple[str | None, ...] = ()
    other_branch: str = ""


@quick_dataclass
class SentFile:
    """A file that may have changed. `content` is None if it is gone.

    `old_path` is set if it was moved, and `waits` if an earlier text of it waits on the folder's branch.
    `modified_at` is in milliseconds. `before` is its base before all that it has received since it last sent an edit.
    A file that is gone `only_if_moved` removes no page: it counts only as the start of a move.
    """

    path: str
    name: str
    kind: Kind = "dimension"
    content: str | None = None
    base: Base | None = None
    old_path: str | None = None
    waits: bool = False
    modified_at: int | None = None
    before: Base | None = None
    git: InGit | None = None
    only_if_moved: bool = False


@quick_dataclass
class Sender:
    """`folder` is the id in the folder's record, and `title` its name.
    `mark` is from the memory's last answer to it, and `waits_on` is the branch where its clashes last waited.
    `source` is the id of the git source that it is a checkout of.
    """

    folder: str
    title: str
    purpose: Purpose
    mark: str = ""
    waits_on: str | None = None
    source: str = ""

    @property
    def is_new(self) -> bool:
        return not self.mark


@quick_dataclass
class FileOutcome:
    """What became of a file. `name` is its page's, and `base` is what the folder should now record for it.

    A file that waits `is_partly_in` if some of its edits have landed.
    """

    path: str
    name: str
    kind: Kind
    result: FileResult
    base: Base | None = None
    old_path: str | None = None
    old_name: str | None = None
    why: str = ""
    is_partly_in: bool = False


@quick_dataclass
class Sent:
    """`commit` is None if no page changed on `branch`. `number` and `mark` are as in `FolderView`."""

    files: tuple[FileOutcome, ...]
    commit: str | None
    branch: str
    waits_on: str | None
    number: int
    mark: str


class ListedPage(NamedTuple):
    """`path` is the file that it last came from, if that was not its name and `.md`."""

    name: str
    kind: Kind
    version: str
    page: int
    path: str | None


@quick_dataclass
class RememberedFile:
    """A file as the memory has it on record. `base` is None if it was removed, or waits with no base."""

    path: str
    base: Base | None
    waits_on: str | None = None
    number: int = 0


@quick_dataclass
class FolderView:
    """The memory as a folder needs to see it: `branch` at `commit`, which is the project's commit number `point`.

    `mark` names the project's latest commit, and `continues` says whether the sender's mark is in its past.
    `number` counts what all folders have sent. `files` corrects the folder's record: it has what this folder sent
    without hearing back, and the files that waited. `pages` is None if `commit` is the one that was known.
    If the reader `is_held`, their own writes that wait for review show on top of `commit`.
    """

    branch: str
    commit: str
    point: int
    mark: str
    continues: bool
    number: int
    files: tuple[RememberedFile, ...]
    pages: tuple[ListedPage, ...] | None
    is_held: bool = False


class PlannedWrite(NamedTuple):
    """A path that a folder would write or remove, for the page with this identity."""

    path: str
    page: int
