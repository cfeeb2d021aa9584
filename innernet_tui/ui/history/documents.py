"""Commits and comparisons as documents."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import NotFound
from innernet_tui.model.changes import Patch, PatchList
from innernet_tui.model.log import Commit
from innernet_tui.model.pages import Page, Ref
from innernet_tui.text.labels import git_label, has_own_message, merge_credit, short_hash
from innernet_tui.text.plurals import count
from innernet_tui.ui.diff.patches import PatchDocuments
from innernet_tui.ui.history.marks import change_title
from innernet_tui.ui.kit.documents.document import Document, Part, Stack
from innernet_tui.ui.kit.documents.lines import Line, rule, styled
from innernet_tui.ui.kit.documents.prose import ProseDocument
from innernet_tui.ui.kit.frame.labels import ago, local_time
from innernet_tui.ui.kit.preview.screen import Preview
from innernet_tui.ui.viewpoint import Point

SHOWN = 12  # patches in a preview; the changes screen has them all


def patch_parts(patches: Sequence[Patch], total: int = 0) -> Iterator[Part]:
    """Each diff is worked out only when it is scrolled to."""
    documents = PatchDocuments(patches)
    for index, patch in enumerate(patches):
        yield from (*title_parts(patch), partial(documents.document, index))
    if total > len(patches):
        yield from (Line(), styled((f"Open it to see {count(total - len(patches), 'page')} left out here.", "note")))


def title_parts(patch: Patch) -> list[Part]:
    return [Line(), rule(*change_title(patch.change))]


def commit_parts(commit: Commit) -> Iterator[Part]:
    subject, _, body = commit.message.partition("\n")
    yield styled((subject, "strong"))
    by = f" via {commit.trigger} on {commit.branch}"
    yield styled((commit.author, "accent"), (by, "muted"))
    for git in commit.git:
        said = f"  {git.message}" if has_own_message(git, commit) else ""
        yield styled((git_label(git), "date"), said)
    if commit.merged_branch:
        merged = f"merges {commit.merged_branch} at {short_hash(commit.merged_head or '')}{merge_credit(commit)}"
        yield styled(merged, gutter=[("◆ ", "secondary")])
    if commit.undoes:
        yield styled(f"undoes {short_hash(commit.undoes)}", gutter=[("↶ ", "removed")])
    if commit.forks:
        yield styled(f"forked here: {', '.join(commit.forks)}", gutter=[("↳ ", "accent")])
    if body.strip():
        yield from (Line(), ProseDocument(body.strip("\n")))


def _patches_of(memory: Memory, commit: str, page: Ref | None, since: str | None = None) -> PatchList:
    """Before a rename the page went by another name, so then the whole commit is shown."""
    try:
        found = memory.history.patches(commit, since=since, page=page, limit=SHOWN)
    except NotFound:
        if page is None:
            raise
    else:
        if found.patches or page is None or since:
            return found
    return _patches_of(memory, commit, None, since)


def commit_preview(memory: Memory, commit: Commit, page: Ref | None = None) -> Preview:
    def build(found: PatchList) -> Document:
        return Stack([*commit_parts(commit), *patch_parts(found.patches, found.total)])

    title = f"{short_hash(commit.hash)} · {commit.action} · {ago(commit.created_at)}"
    fetch = partial(_patches_of, memory, commit.hash, page)
    gained_since = (commit.forks, commit.git)
    return Preview((commit.hash, page), title, build, fetch, gained_since, local_time(commit.created_at))


def comparison_preview(memory: Memory, since: Point, to: Point, revision: Hashable, page: Ref | None = None) -> Preview:
    def build(found: PatchList) -> Document:
        summary = f"{count(found.total, 'page')} changed." if found.total else "There is no difference."
        return Stack([styled((summary, "note")), *patch_parts(found.patches, found.total)])

    fetch = partial(_patches_of, memory, to.commit, page, since.commit)
    return Preview((memory.slug, since, to, page), f"{since.label} → {to.label}", build, fetch, revision)


def page_at(memory: Memory, page: Ref, commit: str) -> Page:
    """The page as a commit of its own log left it, under whichever name it had then."""
    found = memory.history.patches(commit, page=page, limit=1).patches
    if found and found[0].after:
        return found[0].after
    return memory.pages.read(page.name, kind=page.kind, at=commit)
