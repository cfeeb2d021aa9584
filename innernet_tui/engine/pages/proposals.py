"""The merge that a conflict or a stale write is offered."""

from innernet_tui.engine.lookup import labelled_page
from innernet_tui.engine.store import contents
from innernet_tui.engine.store.records import State
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput
from innernet_tui.model.pages import ABSENT, Edit, Page, Proposal, Stale
from innernet_tui.text.merge import merge_page


def proposed_name(trunk: str | None, base: str | None, branch: str | None) -> str:
    """The name that a side changed it to; the branch's if both did."""
    return (trunk if branch in (None, base) else branch) or branch or base or ""


def propose(trunk: Page | None, base: Page | None, branch: Page | None) -> Proposal:
    """The merge of three versions of a page, where None is a page that is absent. It has content only if it is full."""
    names = [side.name if side else None for side in (trunk, base, branch)]
    name = proposed_name(*names)
    if trunk is None or branch is None:
        return Proposal(name, None, 1, ("one side removed the page that the other changed",))
    merged = merge_page(trunk.kind, base.content if base else "", trunk.content, branch.content)
    text = merged.text
    state = "conflict" if text is None else "proposed"
    reasons = tuple(dict.fromkeys(region.why for region in merged.regions if region.state == state))
    if base and len(set(names)) == 3:
        return Proposal(name, None, merged.choices + 1, ("each side gave it another name",))
    if text is None:
        return Proposal(name, None, merged.choices, reasons)
    try:
        return Proposal(name, contents.stored_form(text, name, trunk.kind), 0, reasons)
    except InvalidInput as error:
        return Proposal(name, None, 1, (str(error),))


def stale(view: View, edit: Edit, state: State | None) -> Stale:
    """What to answer a write whose page has moved: the current page, and the write merged into it as a proposal."""
    tx, current = view.tx, labelled_page(view, state) if state else None
    name = current.name if current else edit.name
    base = contents.read(tx, edit.base) if edit.base and contents.holds(tx, edit.base) else None
    if base is None and edit.base != ABSENT:
        proposal = Proposal(name, None, 1, ("the version that the write named is unknown",))
    else:
        sides = [None if text is None else Page(name, text, "", edit.kind) for text in (base, edit.content)]
        proposal = propose(current, *sides)
    return Stale(name, edit.kind, base, current, proposal)
