"""Links that a merge would leave leading nowhere, or to another page than they did.

One is reported if it is dead after the merge, and either trunk has it and it works there, or the branch wrote it and
its page or heading did exist. A link to a page that never existed is how a page is begun, so it is no warning.
"""

from collections.abc import Iterator

from innernet_tui.engine.links.snapshot import Snapshot, ref_of
from innernet_tui.engine.links.through_merges import links_to
from innernet_tui.engine.store.records import State, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.engine.warnings.findings import line_place, place_of, quoted, warning_id
from innernet_tui.engine.warnings.sides import ChangedPage, MergeSides
from innernet_tui.model.links import PageWarning
from innernet_tui.model.pages import Ref
from innernet_tui.text.links.anchors import plain_title
from innernet_tui.text.links.resolve import Destination, KnownPage, is_only_guessed, resolve
from innernet_tui.text.links.rewrite import Move, retargeted
from innernet_tui.text.markdown.links import WrittenLink


def dead_links(sides: MergeSides) -> Iterator[PageWarning]:
    shrunk = [change for change in sides.changes if _may_break_links(sides, change)]
    for change in sides.changes:
        if shrunk or change.is_conflict or _may_add_links(sides, change):
            yield from _on_a_changed_page(sides, change)
    pages = [state for change in shrunk for state in (change.trunk, change.branch) if state]
    for source, near in sides.merged.links_near(pages):
        suspects = {(style, target) for style, target, _ in near}
        for link in sides.trunk.links(source):
            if (link.style, link.target) in suspects:
                yield from _if_broken(sides, sides.trunk, source, link, [(sides.trunk, source)])


def _may_break_links(sides: MergeSides, change: ChangedPage) -> bool:
    """A new page can take a link over. An edit matters only if it touches a line that can hold an anchor or a name."""
    if not change.trunk or not change.branch or change.trunk.name != change.branch.name:
        return True
    gone = set(sides.trunk.text(change.trunk).split("\n")).difference(sides.branch.text(change.branch).split("\n"))
    return any(not line.endswith(".") or any(mark in line for mark in "#<^") for line in gone)


def _may_add_links(sides: MergeSides, change: ChangedPage) -> bool:
    if not change.base or not change.branch:
        return True
    added = set(sides.branch.text(change.branch).split("\n")).difference(sides.fork.text(change.base).split("\n"))
    return any("]" in line or "=" in line for line in added)


def _on_a_changed_page(sides: MergeSides, change: ChangedPage) -> Iterator[PageWarning]:
    trunk, base, branch, is_conflict = change
    if branch is None:
        return
    ours = sides.branch.links(branch)
    if not ours and not is_conflict:
        return
    old = {link[:2] for link in sides.fork.links(base)} if base else set()
    theirs = sides.trunk.links(trunk) if trunk else []
    on_trunk = {link[:2] for link in theirs}
    for link in ours:
        if trunk and link[:2] in on_trunk:
            yield from _if_broken(sides, sides.branch, branch, link, [(sides.trunk, trunk)])
        elif link[:2] not in old:  # or else trunk has taken it out
            earlier = [(sides.branch, branch), (sides.trunk, branch), (sides.fork, branch)]
            yield from _if_broken(sides, sides.branch, branch, link, earlier, is_new=True)
    if trunk and is_conflict:
        for link in theirs:
            if link[:2] not in old:
                yield from _if_broken(sides, sides.trunk, trunk, link, [(sides.trunk, trunk)])


def _if_broken(
    sides: MergeSides,
    holder: Snapshot,
    source: State,
    link: WrittenLink,
    earlier: list[tuple[Snapshot, State]],
    *,
    is_new: bool = False,
) -> Iterator[PageWarning]:
    """`holder` is the side whose text has the link. `earlier` has the places where it may have worked."""
    if link.is_unused or link.style == "name":
        return
    landed = sides.merged.find(source.lineage) or source
    now = sides.merged.resolve(link.style, link.target, landed)
    if now.status == "outside" or (now.is_folder and link.target.partition("#")[0].endswith("/")):
        return  # GitHub lists a folder's pages
    is_whole = _leads_somewhere(sides, now)
    if is_new and not now.page and (last := _when_it_last_existed(sides, link, source)):
        earlier = [*earlier, (last, source)]
    for pages, written_on in earlier:
        was = pages.resolve(link.style, link.target, written_on)
        line = pages.line_of(was)
        if line is None:
            continue
        old = pages.state(was.page)
        is_broken = not is_whole or is_only_guessed(link.style, was, now) or _is_taken_over(sides, link, old, now)
        if is_broken and not _will_be_rewritten(sides, holder, source, link, landed, old):
            yield _warning(sides, holder, source, link, pages, was, line, Move(ref_of(written_on), ref_of(landed)))
        return


def _is_taken_over(sides: MergeSides, link: WrittenLink, old: State | None, now: Destination) -> bool:
    """Whether a link that led to `old` will lead to another page. One that stands in for a removed page is no other."""
    new = sides.merged.state(now.page)
    if old is None or new is None or old.lineage == new.lineage:
        return False
    if sides.merged.find(old.lineage):
        return True
    return link.style != "wiki" and now.way == "anywhere" and new.slot not in sides.merged.changes


def _will_be_rewritten(
    sides: MergeSides, holder: Snapshot, source: State, link: WrittenLink, landed: State, page: State | None
) -> bool:
    """The merge does a rename's rewrites again, on each page where the other side has made them."""
    new = page and sides.merged.find(page.lineage)
    if page is None or new is None:
        return False
    if new.name == page.name:
        return landed.name != source.name and source.slot in sides.conflicts
    other = sides.branch if holder is sides.trunk else sides.trunk
    renamed, others_copy = other.find(page.lineage), other.find(source.lineage)
    if renamed is None or renamed.name != new.name or others_copy is None:
        return False
    is_left_as_it_was = any(theirs[:2] == link[:2] for theirs in other.links(others_copy))
    return not is_left_as_it_was and links_to(other, others_copy, page.lineage)


def _leads_somewhere(sides: MergeSides, now: Destination) -> bool:
    conflict = sides.conflicts.get(slot_of(*now.page)) if now.page else None
    if conflict is None or not now.anchor:
        return sides.merged.line_of(now) is not None
    trunk, base, branch = (
        state and sides.trunk.anchors(state).line_of(now.anchor) is not None
        for state in (conflict.trunk, conflict.base, conflict.branch)
    )
    return bool(trunk and branch) if base else bool(trunk or branch)


class _EverNamed:
    """Every name that trunk had before the fork. It notes the last moment of the page that it finds."""

    def __init__(self, fork: View) -> None:
        self._fork = fork
        self.last_serial = 0

    def exact(self, ref: Ref) -> Ref | None:
        slot = slot_of(*ref)
        lineage = self._fork.last_lineage(slot) if slot.isprintable() else None
        if lineage is None:
            return None
        held = (old.serial for old in self._fork.revisions(lineage, batch=8) if old.slot == slot and old.version)
        self.last_serial = next(held, 0)
        return ref

    def with_term(self, term: str) -> list[KnownPage]:
        return []

    def has_folder(self, path: str) -> bool:
        return False


def _when_it_last_existed(sides: MergeSides, link: WrittenLink, source: State) -> Snapshot | None:
    names = _EverNamed(sides.fork.view)
    resolve(link.style, link.target, ref_of(source), names)
    tx = sides.fork.view.tx
    return Snapshot(sides.fork.mentions, View(tx, tx.trunk, names.last_serial)) if names.last_serial else None


def _warning(
    sides: MergeSides,
    holder: Snapshot,
    source: State,
    link: WrittenLink,
    then: Snapshot,
    was: Destination,
    line: int,
    move: Move,
) -> PageWarning:
    old = then.state(was.page)
    assert old is not None
    new = sides.merged.find(old.lineage)
    on_trunk = sides.trunk.find(old.lineage)
    worked_on_trunk = on_trunk and on_trunk.name == old.name and sides.trunk.line_of(was) is not None
    changer = (
        sides.branch if worked_on_trunk or not (on_trunk or sides.trunk.view.last_lineage(old.slot)) else sides.trunk
    )
    who, fix, cause = changer.view.chain.name, None, line_place(then, old, line)
    changed = changer.find(old.lineage)
    target = retargeted(holder.text(source), link, was, move, new and ref_of(new), sides.merged) if new else link.target
    taker = sides.merged.state(sides.merged.resolve(link.style, link.target, source._replace(name=move.new.name)).page)
    if new is None:
        why = f"{who} removed {old.name}"
    elif taker and taker.lineage != new.lineage:
        why = f"after the merge that leads to {taker.name} and not to {new.name}"
        fix = None if target == link.target else target
        cause = line_place(sides.branch if sides.branch.find(taker.lineage) == taker else sides.trunk, taker, 0)
    elif target != link.target:
        fix = target
        if new.name != old.name:
            why = f"{who} renamed {old.name} to {new.name}"
            cause = line_place(changer, changed, 0) if changed else cause
        else:
            why = f"after the merge that no longer leads to {old.name}"
    elif "#" not in link.target:  # the new name cannot be written in this link
        why = f"{who} renamed {old.name} to {new.name}"
    else:
        anchors = then.anchors(old)
        index = anchors.retitled(line, changer.anchors(changed)) if changed else None
        why = f"{who} removed that heading from {old.name}"
        if changed and index is not None:
            heading = changer.anchors(changed).headings[index]
            anchor = plain_title(heading.title) if link.style == "wiki" else changer.anchors(changed).slugs[index]
            fix, cause = f"{link.target.partition('#')[0]}#{anchor}", line_place(changer, changed, heading.line)
            why = f"{who} renamed that heading to {quoted(plain_title(heading.title))}"
    if holder is sides.trunk and source.slot in sides.conflicts:
        fix = None  # the branch has no such line until the conflict is resolved
    return PageWarning(
        "dead_link",
        source.name,
        f"{source.name} links to {quoted(link.target)}, but {why}.",
        warning_id(source, "link", link.target),
        place_of(holder, source, link.start, link.end),
        cause,
        fix,
    )
