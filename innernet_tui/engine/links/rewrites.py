"""Rewriting links when pages are renamed, and telling such a rewrite from an edit."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from posixpath import basename

from innernet_tui.engine.links.mentions import Mentions
from innernet_tui.engine.links.snapshot import Snapshot, ref_of
from innernet_tui.engine.store import contents, mention_rows
from innernet_tui.engine.store.records import State, kind_of, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.model.pages import Ref
from innernet_tui.text.links.addresses import page_terms
from innernet_tui.text.links.resolve import Destination, KnownPage, resolve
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


def only_links_rewritten(view: View, state: State, old_text: str) -> bool:
    """Whether a page differs from an earlier text of it only in links that followed a rename, its own or another's."""
    pages = Snapshot(Mentions(view.tx), view)
    changed = changed_targets(old_text, pages.text(state), kind_of(state.slot))
    own_slots = mention_rows.slots_held(view, state.lineage) if changed else set()
    for before, after in changed or ():
        leads = pages.resolve(after.style, after.target, state)
        page = pages.state(leads.page)
        names = _NamesOfOnePage(mention_rows.slots_held(view, page.lineage) if page else set())
        earlier = [resolve(before.style, before.target, Ref(slot[2:]), names) for slot in own_slots]
        if page is None:  # an image, say: its path changes only with the page's own folder
            is_rewrite = len(own_slots) > 1 and basename(before.target) == basename(after.target)
        else:
            is_rewrite = any(was.page and was.anchor == leads.anchor for was in earlier)
        if not is_rewrite:
            return False
    return changed is not None


class _NamesOfOnePage:
    def __init__(self, slots: set[str]) -> None:
        self._slots = slots

    def exact(self, ref: Ref) -> Ref | None:
        return ref if slot_of(*ref) in self._slots else None

    def with_term(self, term: str) -> list[KnownPage]:
        refs = [Ref(slot[2:], kind_of(slot)) for slot in sorted(self._slots)]
        return [KnownPage(ref) for ref in refs if term in page_terms(ref.name)][:1]

    def has_folder(self, path: str) -> bool:
        return False
