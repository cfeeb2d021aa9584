"""What a git checkout and a memory tell each other. `docs/git.md` has the four rules that these serve."""

from typing import Literal

from innernet_tui.model.folders import FileOutcome
from innernet_tui.model.pages import Kind
from innernet_tui.model.quick_dataclass import quick_dataclass

# "pages" are a folder's Markdown files, "readme" is the repository's README as the page `overview`, and "guides" are
# its other documents, which are no pages.
SourceKind = Literal["pages", "readme", "guides"]

# How to read the commits of one call:
#   "commits"  each is a step from the last tip
#   "history"  the same, from git's first commit on. They are news to nobody
#   "whole"    one has every file, for a clone that lacks the last tip
#   "present"  one has every file, and the memory has no tip yet
#   "adopt"    the same, but no page that the memory has or had is changed
#   "past"     they are from before the first tip, and change no page
Reading = Literal["commits", "history", "whole", "present", "adopt", "past"]


@quick_dataclass
class GitSource:
    """A git branch that the memory's `branch` follows, in the folder `prefix` of a repository, up to commit `tip`.

    The repository is known by its first commit, `root`, or by a hash of its address, `remote`. `dropped` are commits
    that a force-push took away. The history up to `past` is still to be brought in, from `past_tip` on.
    The memory fills in the rest: the folders that commit its changes, the paths whose newest text has not landed, and
    those of them that wait on the branch `waits_on`. `guides` counts those that it gives.
    A source with no `id` only says how far an earlier release had imported.
    """

    id: str
    branch: str
    kind: SourceKind
    prefix: str
    root: str = ""
    remote: str = ""
    git_branch: str = ""
    tip: str = ""
    committed_at: int = 0
    dropped: tuple[str, ...] = ()
    past: str = ""
    past_tip: str = ""
    committers: tuple[str, ...] = ()
    unsettled: tuple[str, ...] = ()
    clashes: tuple[str, ...] = ()
    waits_on: str | None = None
    guides: int = 0


@quick_dataclass
class GitFile:
    """A file after a git commit. `content` is None if the commit removed it, or if this clone lacks it: `is_unread`.

    It is also None if the file is there but its text is not to be taken: `is_passed_over`.
    """

    path: str
    name: str
    kind: Kind = "dimension"
    content: str | None = None
    old_path: str | None = None
    is_unread: bool = False
    is_passed_over: bool = False


@quick_dataclass
class PublishedCommit:
    """A git commit to bring in. `created_at` is in milliseconds. With no `sha`, it is the caller's own."""

    sha: str
    author: str
    created_at: int
    message: str
    files: tuple[GitFile, ...]


@quick_dataclass
class Taken:
    """`commits` counts those that changed a page, and `commit` is the last."""

    source: GitSource
    commits: int
    commit: str | None
    files: tuple[FileOutcome, ...]


@quick_dataclass
class NamedText:
    name: str
    text: str


@quick_dataclass
class LackingEdit:
    """What trunk's commit number `serial` did to a page."""

    serial: int
    before: NamedText | None
    after: NamedText | None


@quick_dataclass
class LackingPage:
    """A page as git has it, at `path`, and as git should have it. `edits` lead there, oldest first.

    `is_older` if some of the difference is from before anyone asked for commits, and so is in none of the edits.
    """

    kind: Kind
    path: str | None
    published: NamedText | None
    wanted: NamedText | None
    edits: tuple[LackingEdit, ...]
    is_older: bool


@quick_dataclass
class TrunkCommit:
    """For a merge, `authors` wrote the branch, `reviewer` merged it, and `message` has its commits' messages too."""

    serial: int
    authors: tuple[str, ...]
    reviewer: str | None
    created_at: int
    message: str


@quick_dataclass
class MadeCommit:
    """A git commit that was made from trunk's commit number `serial`."""

    sha: str
    serial: int


@quick_dataclass
class Lacking:
    """What trunk has and git's commit `tip` lacks. What is older than commit number `since` goes as one commit.

    `made` are those of the caller's git commits that were made from trunk's. `me` is the caller's name in the log.
    `redacted_at` is the time of the last redaction, in milliseconds.
    """

    tip: str
    since: int
    pages: tuple[LackingPage, ...]
    commits: tuple[TrunkCommit, ...]
    made: tuple[MadeCommit, ...]
    me: str
    redacted_at: int = 0
