"""The pages as a tree, in which each `/` of a name is a folder."""

from collections.abc import Sequence

from innernet_tui.engine.store.records import kind_of
from innernet_tui.engine.store.views import View
from innernet_tui.model.pages import PageEntry, PageList
from innernet_tui.text.tree import tree_rows


def tree(view: View, opened: Sequence[str], skip: int, limit: int) -> PageList:
    if not view.listed("d:", "/", limit=1):  # then it is the plain list, and only the rows asked for are read
        states = view.listed(skip=skip, limit=limit)
        entries = [PageEntry(state.name, kind_of(state.slot), state.version) for state in states]
        return PageList(tuple(entries), None, view.total("", ""))

    def after(slot: str) -> list[PageEntry]:
        return [
            PageEntry(state.name, kind_of(state.slot), state.version) for state in view.listed(after=slot, limit=32)
        ]

    rows = tree_rows(after, opened)
    return PageList(tuple(rows[skip : skip + limit]), None, len(rows))
