"""Diffs of pages that are given as dicts of texts."""

from innernet_tui.model.changes import Patch
from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import Page
from innernet_tui.text.page_diff.printing import plain, printed


def patches(before, after):
    def page(pages, name):
        return Page(name, pages[name], "") if name in pages else None

    changed = [name for name in sorted({*before, *after}) if before.get(name) != after.get(name)]
    return [Patch(Change(name, "dimension", "modified"), page(before, name), page(after, name)) for name in changed]


def printed_by_page(before, after):
    return {patch.change.name: plain(rows) for patch, rows in printed(patches(before, after))}
