"""Keeping the page `overview` in step with the README on the main branch.

The README's change is merged into the page, so people's edits stay. Where the two clash, the README's side waits on a
branch. Each commit that takes a README in names its git blob, which is how every clone knows the merge's base.
"""

import re
from datetime import datetime
from itertools import count
from typing import NamedTuple

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import NotFound
from innernet_tui.model.branches import Branch
from innernet_tui.model.log import Commit, LogFilter
from innernet_tui.model.pages import ABSENT, Edit, Ref
from innernet_tui.repo.clone import Clone
from innernet_tui.repo.git import Git
from innernet_tui.repo.readme import PAGE, CommittedReadme, page_of_blob, readme_at

STARTED = "Start from the README"

_FOLLOWED, _MERGED = "Follow the README", "Merge in the README"
_BRANCH = "readme"
_SUMMARY = "The README changed lines that people had edited in `overview`. This takes the README's side."
_HANDLED = "readme.json"
_MESSAGE = re.compile(rf"(?:{STARTED}|{_FOLLOWED}|{_MERGED})(?:\n\nREADME-blob: (?P<blob>[0-9a-f]{{40,64}}))?")


class _TakenIn(NamedTuple):
    """The last README that the memory took in. Memories from 0.2.0 have no `blob` for it."""

    commit: Commit
    blob: str | None


def message(subject: str, blob: str) -> str:
    return f"{subject}\n\nREADME-blob: {blob}" if blob else subject


def changed(clone: Clone) -> CommittedReadme | None:
    """The main branch's README, unless this clone has handled it. That needs only git."""
    captured = clone.read("seen.json").get("main")
    readme = readme_at(clone.git, captured[-1]) if captured else None
    return readme if readme and readme.blob != clone.read(_HANDLED).get("blob") else None


def pass_over_committed(clone: Clone) -> None:
    """A new memory starts from the work tree's README, which may be newer than HEAD's."""
    readme = readme_at(Git(clone.root), "HEAD")
    if readme:
        clone.write(_HANDLED, {"blob": readme.blob})


def follow(clone: Clone, memory: Memory, readme: CommittedReadme) -> list[str]:
    """Returns lines for the sync log."""
    text = page_of_blob(clone.git, readme.blob)
    branch, free_name = _last_branch(memory)
    last = _taken_in(memory, branch)
    said = []
    if text and last is None and not memory.pages.versions([Ref(PAGE)]):
        memory.pages.save([Edit(PAGE, text, base=ABSENT)], message=message(STARTED, readme.blob))
    elif text and last and _is_newer(clone.git, readme, last):
        waits_on = branch.name if branch and branch.status == "active" else None
        said = _merge_in(memory, _base(clone.git, memory, last), text, readme.blob, waits_on, free_name)
    clone.write(_HANDLED, {"blob": readme.blob})
    return said


def _merge_in(memory: Memory, base: str, text: str, blob: str, branch: str | None, free_name: str) -> list[str]:
    from innernet_tui.text.merge import merge_text

    try:
        page = memory.pages.read(PAGE, branch=branch)
    except NotFound:  # people removed or renamed it, so it is theirs now
        return []
    merged = merge_text(base, page.content, text)
    if merged.conflicts and not branch:
        branch = memory.branches.fork(free_name, summary=_SUMMARY).name
    content = "".join(region.branch if region.state == "conflict" else region.text for region in merged.regions)
    subject = _FOLLOWED if content == text else _MERGED
    saved = memory.pages.save([Edit(PAGE, content, base=page.version)], branch=branch, message=message(subject, blob))
    if saved.commit is None:
        return []
    return [f"the README's change waits on the branch {branch}" if branch else f"{PAGE} follows the README"]


def _base(git: Git, memory: Memory, last: _TakenIn) -> str:
    """With no base, all that differs is a clash."""
    if last.commit.message.startswith(_MERGED):
        return page_of_blob(git, last.blob or "") or ""
    try:
        return memory.pages.read(PAGE, at=last.commit.hash).content
    except NotFound:
        return ""


def _is_newer(git: Git, readme: CommittedReadme, last: _TakenIn) -> bool:
    """A clone that is behind a teammate's must not take the page back."""
    if readme.blob == last.blob:
        return False
    if last.blob and git.ask("cat-file", "-t", last.blob):
        has_it = ("log", "-1", "-m", "--no-patch", "--no-renames", "--format=%H", f"--find-object={last.blob}")
        path = ("--", f":(top){readme.path}")
        # If no branch has that README, its commit was amended or dropped.
        return bool(git.ask(*has_it, readme.commit, *path)) or not git.ask(*has_it, "--branches", "--remotes", *path)
    written = git.ask("log", "-1", "--format=%ct", readme.commit, "--", f":(top){readme.path}")
    # Git's times are whole seconds. Within the same second, only a memory's first README is taken to be the older.
    margin = 1 if last.commit.message.startswith(STARTED) else 0
    return written.isdigit() and int(written) + margin > datetime.fromisoformat(last.commit.created_at).timestamp()


def _taken_in(memory: Memory, branch: Branch | None) -> _TakenIn | None:
    found = []
    for chain in (None, branch.name) if branch else (None,):
        try:
            commits = memory.history.log(branch=chain, where=LogFilter(PAGE, text="the README")).commits
        except NotFound:
            continue
        found += [_TakenIn(one, ours["blob"]) for one in commits if (ours := _MESSAGE.fullmatch(one.message))]
    return max(found, key=lambda taken: taken.commit.created_at, default=None)


def _last_branch(memory: Memory) -> tuple[Branch | None, str]:
    """The last of `readme`, `readme-2` and so on, and the name for the next."""
    last = None
    for number in count(1):
        name = _BRANCH if number == 1 else f"{_BRANCH}-{number}"
        try:
            last = memory.branches.get(name)
        except NotFound:
            break
    return last, name
