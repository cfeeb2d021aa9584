"""Writing a warning's fix."""

from innernet_tui.engine import lookup
from innernet_tui.engine.links.mentions import Mentions
from innernet_tui.engine.links.snapshot import Snapshot
from innernet_tui.engine.pages import save
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import contents, fork_points
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.records import Pin, State, kind_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import Refused
from innernet_tui.model.links import PageWarning
from innernet_tui.model.pages import Edit, PageEntry, Saved
from innernet_tui.text.links.rewrite import with_targets
from innernet_tui.text.truncate import one_line


def fix(scope: Scope, mentions: Mentions, chain: Chain, warning: PageWarning) -> Saved:
    tx, place = mentions.tx, warning.place
    assert warning.fix is not None
    pages = Snapshot(mentions, lookup.view_of(tx, place.branch))
    state = lookup.state_named(pages.view, place.page, place.kind)
    text = pages.text(state)
    if warning.kind == "dead_link":
        text = with_targets(text, [(link, warning.fix) for link in pages.links(state) if link.target == place.found])
    else:
        start = len(text) - len(text.split("\n", place.line - 1)[-1]) + place.column
        text = text[:start] + warning.fix + text[start + len(place.found) :]
    message = f"Fix {place.page}: {one_line(place.found, 40)} → {one_line(warning.fix, 40)}"
    if View(tx, chain).get(state.slot) == state:
        return save.save(scope, tx, chain, save.checked([Edit(state.name, text, place.kind, state.version)]), message)
    return _bring_from_trunk(scope, View(tx, lookup.writable(chain)), state, text, message)


def _bring_from_trunk(scope: Scope, branch: View, state: State, text: str, message: str) -> Saved:
    """Trunk wrote the page after the fork. The branch takes it with the fix, and that becomes the page's fork point."""
    tx, kind = branch.tx, kind_of(state.slot)
    fixed = state._replace(version=contents.add(tx, save.stored_form(text, state.name, kind), state.version))
    old = branch.find(state.lineage)
    touched = fork_points.touched(tx, branch.chain)
    if any(sides.branch != sides.base for slot, sides in touched.items() if slot in (state.slot, old and old.slot)):
        raise Refused(f"The branch has its own change to {state.name!r}. Resolve that conflict first.")
    after: dict[str, State | None] = {old.slot: None} if old else {}
    after[state.slot] = fixed
    pins = [Pin(branch.chain.name, slot, tx.trunk.head, None) for slot in after]
    chain = scope.commit(tx, branch.chain, "save", message, save.placed(branch, after, branch.get_many(after)), pins)
    return Saved(chain.head_hash, (PageEntry(state.name, kind, fixed.version),), modified=1)
