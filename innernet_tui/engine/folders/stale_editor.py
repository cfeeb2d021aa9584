"""An editor that still holds a file's old text saves it, and so undoes what the file has received since.

    the editor holds    Deploy on Monday.
    the file received   Deploy on Monday.    Never restart the queue.
    the editor saves    Deploy on Tuesday.
    what may land       Deploy on Tuesday.   Never restart the queue.

Only someone else's change is put back in this way. To undo your own is an edit like any other.
"""

import re
from collections.abc import Sequence
from itertools import groupby

from innernet_tui.engine.store import commits, contents
from innernet_tui.engine.store.commits import CommitRow
from innernet_tui.engine.store.details import details_from
from innernet_tui.engine.store.views import Revision, View
from innernet_tui.model.folders import Base, Sender
from innernet_tui.model.pages import Kind
from innernet_tui.model.regions import Region
from innernet_tui.text.carrying import carried, without_undone
from innernet_tui.text.names import name_key
from innernet_tui.text.nodes import Json, dump_node, parse_node

_RECENT_VERSIONS = 10  # how many of a page's versions are tried, besides the oldest that an editor may hold
_WORD = re.compile(r"\w+")


class PastWrites:
    """Who wrote a page's versions, as one folder sees it. `author` is who sends, as the log names them."""

    def __init__(self, view: View, sender: Sender, author: str) -> None:
        self._view, self._tx, self._sender, self._author = view, view.tx, sender, author

    def others_wrote(self, lineage: int, after: int, upto: int) -> bool:
        revisions = self._written(lineage, after)
        return any(not is_own and revision.serial <= upto for revision, is_own in revisions)

    def held_texts(self, before: Base, received: int, kind: Kind) -> list[str]:
        """What an editor may hold of a file that had the base `before`, and took text up to commit `received`.

        The newest is first. Each has the user's own later edits made in it, so that it lacks only what others wrote.
        """
        if not contents.holds(self._tx, before.version):
            return []
        oldest, recent = contents.read(self._tx, before.version), list[str]()
        for is_own, run in groupby(self._written(before.page, before.point), key=lambda written: written[1]):
            revisions = [revision for revision, _ in run]
            if is_own:
                was = self._text_at(before.page, revisions[0].serial - 1)
                saved = self._text_at(before.page, revisions[-1].serial)
                oldest, *recent = (_with_edits(was, saved, text, kind) for text in (oldest, *recent))
                continue
            for revision in [one for one in revisions if one.serial <= received][-_RECENT_VERSIONS:]:
                recent.append(contents.read(self._tx, revision.version or ""))
            recent = recent[-_RECENT_VERSIONS:]
        return [*reversed(recent), oldest]

    def lost_to_others(self, lineage: int, slot: str, upto: int) -> str | None:
        """The page's last text in this slot, if someone else had removed or renamed it by commit `upto`."""
        leaving = None
        for revision in self._view.revisions(lineage):
            if revision.slot != slot or revision.version is None:
                leaving = revision.serial
            elif leaving and leaving <= upto and not self._is_own(commits.with_serial(self._tx, leaving)):
                return contents.read(self._tx, revision.version)
            else:
                break
        return None

    def _written(self, lineage: int, after: int) -> list[tuple[Revision, bool]]:
        """The page's texts since a commit, oldest first, each with whether it is the folder's or its user's own."""
        revisions = [revision for revision in self._view.revisions(lineage, since=after) if revision.version][::-1]
        written = commits.with_serials(self._tx, [revision.serial for revision in revisions])
        return list(zip(revisions, map(self._is_own, written), strict=True))

    def _is_own(self, commit: CommitRow) -> bool:
        """A merge brings someone else's words, whoever made it. So may another folder, such as an agent's."""
        folder = details_from(commit.details).get("folder")
        if folder == self._sender.folder:
            return True
        if name_key(commit.author) != name_key(self._author):
            return False
        is_from_git = folder == self._sender.source
        is_by_hand = folder is None and commit.action in ("save", "undo") and commit.trigger in ("tui", "cli")
        return is_from_git or is_by_hand

    def _text_at(self, lineage: int, serial: int) -> str | None:
        page = View(self._tx, self._view.chain, serial).find(lineage)
        return contents.read(self._tx, page.version) if page else None


def with_undone_put_back(held_texts: Sequence[str], base: str, saved: str, kind: Kind) -> str:
    """`saved`, with each change from a held text to `base` that it has undone word for word. The newest is first."""
    if kind == "node":
        for held in held_texts:
            saved = _with_edits(held, base, saved, kind)
        return saved

    kept, came_from = base, None
    for held in held_texts:
        still_kept = without_undone(held, kept, saved)
        if still_kept != kept:
            kept, came_from = still_kept, held
    if came_from is None:
        return saved
    # A file that has not one of the received words never showed them, so an edit of the same words is a clash too.
    received_words = set(_WORD.findall(base)).difference(_WORD.findall(came_from))
    showed_none = bool(received_words) and received_words.isdisjoint(_WORD.findall(saved))
    undoes_all = kept.split() == came_from.split()
    if showed_none or undoes_all:
        kept = came_from
    from innernet_tui.text.merge import merge_text  # most sends merge nothing, and start sooner

    return "".join(map(_received_and_edited, merge_text(kept, base, saved).regions))


def _received_and_edited(region: Region) -> str:
    """In a clash what was received stays. Within one line, edits of its other words are still made."""
    if region.state != "conflict":
        return region.text
    if all(len(side.splitlines()) == 1 for side in (region.base, region.trunk, region.branch)):
        return carried(region.base, region.branch, onto=region.trunk)
    return region.trunk


def _with_edits(before: str | None, after: str | None, text: str, kind: Kind) -> str:
    """Make the edits from `before` to `after` wherever `text` is still as `before` was."""
    if before is None or after is None:
        return text
    if kind == "dimension":
        return carried(before, after, onto=text)
    return dump_node(_with_new_values(parse_node(before), parse_node(after), parse_node(text)))


def _with_new_values(before: dict[str, Json], after: dict[str, Json], node: dict[str, Json]) -> dict[str, Json]:
    changed = dict(node)
    for key in before.keys() | after.keys():
        old, new, own = before.get(key), after.get(key), node.get(key)
        is_as_before = own == old and (key in node) == (key in before)
        if is_as_before and key in after:
            changed[key] = new
        elif is_as_before:
            del changed[key]
        elif isinstance(old, dict) and isinstance(new, dict) and isinstance(own, dict):
            changed[key] = _with_new_values(old, new, own)
    return changed
