"""Rewriting links when pages are renamed, and telling such a rewrite from an edit."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from itertools import takewhile

from innernet_tui.engine.links.mentions import Mentions
from innernet_tui.engine.links.snapshot import Snapshot, ref_of
from innernet_tui.engine.store import contents
from innernet_tui.engine.store.records import State, kind_of
from innernet_tui.engine.store.views import View
from innernet_tui.text.links.resolve import Destination, resolve
from innernet_tui.text.links.rewrite import Move, changed_targets, retargeted, with_targets
from innernet_tui.text.links.targets import links_of
from innernet_tui.text.markdown.links import WrittenLink


def rewrites_for(
    then: Snapshot, after: Mapping[str, State | None], *, only: Container[int] | None = None
) -> dict[str, State]:
    """The new versions that keep every link whole, in a commit that puts `after` among the pages `then`.

    With `only`, just the renames of those lineages are followed, and the pages in `after` are left as they are.
    """
    now = then.after(after)
    pairs = ((then.find(state.lineage), state) for state in after.values() if state)
    moves = [(old, new) for old, new in pairs if old and old.name != new.name and (only is None or old.lineage in only)]
    moved = {old.lineage for old, _ in moves}
    # A new name can also take over a link to another page, or make one ambiguous.
    others = now.links_near([state for move in moves for state in move]) if moves else ()
    rewritten = {}
    for old, new in [*(moves if only is None else ()), *((state, state) for state, _ in others)]:
        text = then.text(old)
        if (new_text := relinked(text, Move(ref_of(old), ref_of(new)), [then], now, moved.__contains__)) != text:
            rewritten[new.slot] = new._replace(version=contents.add(then.view.tx, new_text, old.version))
    return rewritten


def relinked(
    text: str, source: Move, thens: Sequence[Snapshot], now: Snapshot, may_follow: Callable[[int], bool]
) -> str:
    """The text with each link leading, among `now`, to the page that it led to in the first of `thens` that has one.

    If that page has another name now, the link follows it only if `may_follow` its lineage.
    """

    def targets() -> Iterator[tuple[WrittenLink, str]]:
        for link in links_of(text, source.old.kind):
            meanings = [(then, resolve(link.style, link.target, source.old, then)) for then in thens]
            then, was = min(meanings, key=lambda meaning: _doubt(link, meaning[1]))
            old = then.state(was.page)
            new = old and now.find(old.lineage)
            if old and new and old.name != new.name and not may_follow(old.lineage):
                new = None
            yield link, retargeted(text, link, was, source, new and ref_of(new), now)

    return with_targets(text, targets())


def _doubt(link: WrittenLink, destination: Destination) -> int:
    """A Markdown link that only a looser reading finds was probably written for another moment."""
    return 2 if destination.page is None else int(link.style != "wiki" and destination.way != "relative")


def rewritten_to(then: Snapshot, old: State, now: Snapshot, new: State) -> set[int] | None:
    """The lineages that the rewritten links lead to, or None if `new` differs from `old` by more than such rewrites.

    Mending a link that was dead is an edit, and so is respelling one that still works.
    """
    changed = changed_targets(then.text(old), now.text(new), kind_of(new.slot)) if old.name == new.name else None
    if not changed:
        return None
    lineages = set()
    for before, after in changed:
        was, leads = then.resolve(before.style, before.target, old), now.resolve(after.style, after.target, new)
        page, same = then.state(was.page), now.state(leads.page)
        if page is None or same is None or page.lineage != same.lineage or was.anchor != leads.anchor:
            return None
        if page.name == same.name and now.resolve(before.style, before.target, new).page == leads.page:
            return None
        lineages.add(page.lineage)
    return lineages


def only_links_rewritten(branch: View, state: State, old_text: str, old_version: str | None) -> bool:
    """Whether a page is exactly what the branch's renames make of its earlier text, which it had as `old_version`.

    The renames are those since the first commit that changed that version.
    """
    tx, mentions = branch.tx, Mentions(branch.tx)
    now = Snapshot(mentions, branch)
    if not changed_targets(old_text, now.text(state), kind_of(state.slot)):
        return False
    revisions = branch.revisions(state.lineage, since=branch.chain.fork)
    later = list(takewhile(lambda revision: revision.version != old_version, revisions))
    if not later:
        return False
    then = Snapshot(mentions, View(tx, branch.chain, later[-1].serial - 1))
    move = Move(ref_of(then.find(state.lineage) or state), ref_of(state))
    return relinked(old_text, move, [then], now, lambda _: True) == now.text(state)
