"""Laying git's branching history out as one line, so that each change keeps its author.

The line follows first parents. A merge is replaced by the commits that it brought, as far as each starts from the text
that the line has reached. What is then still missing from the merge is credited to the last of them to touch the file:

    main:    A ── B ──────── M        B edits pricing.md
    branch:   └── C ── D ───┘         C edits faq.md, D edits pricing.md

    line:    A, B, C, D'              D' has D's author, date and message, and pricing.md as M left it

So after each of main's commits, the line has exactly that commit's files.
"""

from collections.abc import Container, Iterable, Iterator

from innernet_tui.folders.git_log import GitChange, HistoryCommit


def one_line(
    commits: Iterable[HistoryCommit], first_parents: Container[str]
) -> Iterator[tuple[HistoryCommit, list[HistoryCommit]]]:
    """Each first parent, with the commits that stand for it."""
    brought: list[HistoryCommit] = []
    for commit in commits:
        if commit.sha not in first_parents:
            brought += [commit] if commit.changes and not commit.is_merge else []
            continue
        yield commit, _in_place_of(commit, brought) if commit.is_merge else [commit]
        brought = []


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
        paths = {path for change in changes for path in change[:2]}
        own = [change for change in line[place].changes if paths.intersection(change[:2])]
        if own:  # it has changed this file already, so the remainder is a second step
            line.append(line[place]._replace(changes=changes))
        else:
            line[place].changes.extend(changes)
    return [commit for commit in line if commit.changes]
