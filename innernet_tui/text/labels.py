"""How a commit, a page and a capture are named to a reader, on the screen and in commands alike."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from innernet_tui.model.branches import Branch
    from innernet_tui.model.comments import Thread
    from innernet_tui.model.links import TextPlace
    from innernet_tui.model.log import Commit, GitCommit

HASH_DIGITS = 8
_PAGES_NAMED = 3


def short_hash(commit: str) -> str:
    return commit[:HASH_DIGITS]


def git_label(commit: "GitCommit") -> str:
    return f"git {short_hash(commit.sha)}" + ("" if commit.is_published else ", unpublished")


def published_as(commit: "Commit") -> "GitCommit | None":
    """The git commit that can stand for this one in a narrow place. Of two, either might be the wrong one."""
    return commit.git[0] if len(commit.git) == 1 and commit.git[0].is_published else None


def has_own_message(git: "GitCommit", commit: "Commit") -> bool:
    """Whether git's message says something that the commit's does not."""
    return not commit.message.startswith(git.message)


def merge_credit(commit: "Commit") -> str:
    """Such as ", written by claude-code, reviewed by ana". Someone who merges their own work is named once already."""
    if commit.written_by in ((), (commit.author,)):
        return ""
    reviewed = f"reviewed by {commit.reviewed_by}" if commit.reviewed_by else "not reviewed"
    return f", written by {', '.join(commit.written_by)}, {reviewed}"


def page_label(name: str, kind: str) -> str:
    return f"{name} (node)" if kind == "node" else name


def quoted(text: str) -> str:
    """For an unreviewed text among others, so that none of its lines can pass for someone else's heading."""
    return "\n".join(f"> {line}" for line in text.splitlines())


def capture_origin(sha: str, branch: str, source: str) -> str:
    return f"{branch or 'detached'} {short_hash(sha)}" if sha else source


def whose_turn(branch: "Branch") -> str:
    """Empty for a branch that is merged, or has no open thread."""
    if branch.status == "merged" or not branch.open_threads:
        return ""
    return "your turn" if branch.your_turn else f"waits for {', '.join(branch.waits_for) or 'a reviewer'}"


def thread_state(thread: "Thread") -> str:
    if thread.resolved:
        return f"resolved by {thread.resolved_by}"
    return "left open at the merge" if thread.merged else f"waits for {thread.waits_for or 'a reviewer'}"


def still_stated_note(places: Sequence["TextPlace"]) -> str:
    """One line, however many places have a value that was superseded: most will be about something else."""
    pages = list(dict.fromkeys(page_label(place.page, place.kind) for place in places))
    more = f" and {len(pages) - _PAGES_NAMED:,} more" if len(pages) > _PAGES_NAMED else ""
    return f"The old value also stands in {', '.join(pages[:_PAGES_NAMED])}{more}, perhaps about something else."


def telling_ends(names: Sequence[str]) -> dict[str, str]:
    """Each name's last part, with as many folders as tell it from the others: `api/README` and `web/README`."""
    ends: dict[str, str] = {}
    left, parts = set(names), 1
    while left:
        tails = {name: "/".join(name.split("/")[-parts:]) for name in left}
        times = Counter(tails.values())
        ends |= {name: tail for name, tail in tails.items() if times[tail] == 1}
        left, parts = left - ends.keys(), parts + 1
    return ends
