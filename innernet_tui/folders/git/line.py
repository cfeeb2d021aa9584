"""Laying git's branching history out as one line, so that each change keeps its author.

The line follows first parents. A merge is replaced by the commits that it brought, as far as each starts from the text
that the line has reached. What is then still missing from the merge is credited to the last of them to touch the file:

    main:    A ── B ──────── M        B edits pricing.md
    branch:   └── C ── D ───┘         C edits faq.md, D edits pricing.md

    line:    A, B, C, D'              D' has D's author, date and message, and pricing.md as M left it

So after each of main's commits, the line has exactly that commit's files.
"""

from collections.abc import Container, Iterator

from innernet_tui.folders.git.log import GitChange, History, HistoryCommit


def commits_in_line(history: History, start: str, end: str) -> Iterator[tuple[HistoryCommit, list[HistoryCommit]]]:
    """Each commit on the way from `start` to `end`, with the commits that stand for it. "" is before the first."""
    commits = {commit.sha: commit for commit in history.commits([end, f"^{start}"] if start else [end])}
    from_start = {start}
    for commit in commits.values():
        if not from_start.isdisjoint(commit.parents):
            from_start.add(commit.sha)

    # After `git pull` has merged and the user has pushed, what was published before is the second parent.
    line, sha = [], end
    while sha in commits:
        commit = commits[sha]
        first = commit.parents[0] if commit.parents else ""
        sha = next((parent for parent in commit.parents if parent in from_start), first)
        line.append(commit if sha == first else commit._replace(changes=history.changes(sha, commit.sha)))

    places = {sha: place for place, sha in enumerate(commits)}
    for commit in reversed(line):
        del commits[commit.sha]
        brought, parents = [], list(commit.parents)
        while parents:
            if other := commits.pop(parents.pop(), None):
                brought.append(other)
                parents += other.parents
        brought.sort(key=lambda other: places[other.sha])
        yield commit, _in_place_of(commit, brought) if len(commit.parents) > 1 else [commit]


def after_a_rewrite(history: History, start: str, end: HistoryCommit) -> list[HistoryCommit]:
    """The commits that stand for a force-push. One that was only rebased or amended has been logged already."""
    dropped = {_kept_by_a_rebase(commit) for commit in history.commits([start, f"^{end.sha}"])}
    new = [commit for commit in history.commits([end.sha, f"^{start}"]) if _kept_by_a_rebase(commit) not in dropped]
    rewrite = end._replace(message="Follow a rewrite of git's history", changes=history.changes(start, end.sha))
    return _in_place_of(rewrite._replace(authored_at=end.committed_at), new)


def _kept_by_a_rebase(commit: HistoryCommit) -> tuple[str, int, str]:
    return commit.author, commit.authored_at, commit.message


def _under_final_names(brought: list[HistoryCommit], merged: Container[str]) -> list[HistoryCommit]:
    """A draft that was renamed before its merge, as `new-idea.md` to `0042-idea.md`, has its last name throughout."""
    final: dict[str, str] = {}
    renamed = []
    for commit in reversed(brought):
        changes = []
        for change in commit.changes:
            path = final.get(change.path, change.path)
            if change.old_path != change.path and change.old_path not in merged:
                final[change.old_path] = path
            changes.append(change._replace(old_path=final.get(change.old_path, change.old_path), path=path))
        renamed.append(commit._replace(changes=changes))
    return renamed[::-1]


def _in_place_of(merge: HistoryCommit, brought: list[HistoryCommit]) -> list[HistoryCommit]:
    # The blob at each path that the merge touches, as the line goes on.
    tree: dict[str, str | None] = {change.path: None for change in merge.changes}
    tree |= {change.old_path: change.old for change in merge.changes}
    brought = [commit for commit in brought if commit.changes and len(commit.parents) < 2]
    brought = _under_final_names(brought, tree)
    renames = {(change.old_path, change.path) for change in merge.changes}
    renamed = {path for pair in renames if pair[0] != pair[1] for path in pair}

    def fits(change: GitChange) -> bool:
        if change.path not in tree or change.old_path not in tree or tree[change.old_path] != change.old:
            return False
        if change.old_path != change.path:
            return tree[change.path] is None and (
                (change.old_path, change.path) in renames or change.path not in renamed
            )
        # Adding or removing a file that the merge renames would part the page from its log.
        return change.path not in renamed or None not in (change.old, change.new)

    line: list[HistoryCommit] = []
    last_writer: dict[str, int] = {}
    for place, commit in enumerate(brought):
        last_writer |= {path: place for change in commit.changes for path in (change.old_path, change.path)}
        changes = list({change.path: change for change in commit.changes if fits(change)}.values())
        tree |= {change.old_path: None for change in changes} | {change.path: change.new for change in changes}
        line.append(commit._replace(changes=changes))

    # A file that none of them touched was changed by whoever merged.
    rest: dict[int, list[GitChange]] = {}
    for old_path, path, _, new in merge.changes:
        place = last_writer.get(path, last_writer.get(old_path, len(brought)))
        if old_path != path and tree[old_path] and not tree[path]:
            rest.setdefault(place, []).append(GitChange(old_path, path, tree[old_path], new))
            continue
        if old_path != path and tree[old_path]:
            rest.setdefault(place, []).append(GitChange(old_path, old_path, tree[old_path], None))
        if tree[path] != new:
            rest.setdefault(place, []).append(GitChange(path, path, tree[path], new))
    line.append(merge._replace(changes=[]))
    for place, changes in rest.items():
        own = {change.path: change for change in line[place].changes}
        for change in changes:
            earlier = own.pop(change.old_path, None)
            if earlier and earlier.old:  # it has changed this file already, and is logged only once
                change = change._replace(old_path=earlier.old_path, old=earlier.old)
            elif earlier:
                change = change._replace(old_path=change.path, old=None)
            own[change.path] = change
        line[place] = line[place]._replace(changes=list(own.values()))
    return [commit for commit in line if commit.changes]
