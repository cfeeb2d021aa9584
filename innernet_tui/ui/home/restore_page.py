"""Bringing back an old version of a page, from its log or from the pages as of a commit."""

from typing import TYPE_CHECKING

from innernet_tui.model.pages import ABSENT, Edit, PageEntry, Ref, Saved
from innernet_tui.text.labels import short_hash

if TYPE_CHECKING:
    from innernet_tui.ui.home.screen import HomeScreen


def old_version_shown(home: "HomeScreen") -> tuple[Ref, str] | None:
    """The page, and the commit as of which it is shown."""
    commit, page = home.commits.selected, home.commits.page
    if home.leader is home.commits and commit and page:
        return page, commit.hash
    if home.leader is home.pages and home.viewpoint.at and isinstance(entry := home.pages.selected, PageEntry):
        return Ref(entry.name, entry.kind), home.viewpoint.at
    return None


def restore(home: "HomeScreen", page: Ref, commit: str) -> None:
    """It is a new save, so the versions in between stay in the log."""
    from innernet_tui.ui.history.documents import page_at

    assert home.overview is not None
    memory, branch, newest_seen = home.viewpoint.memory, home.viewpoint.branch, home.overview.log.commits[0].hash

    def save() -> Saved:
        seen = memory.pages.versions([page], at=newest_seen)
        edit = Edit(page.name, page_at(memory, page, commit).content, page.kind, seen[0].version if seen else ABSENT)
        return memory.pages.save([edit], branch=branch, message=f"Restore {page.name} as of {short_hash(commit)}")

    def saved(answer: Saved) -> None:
        home.reload()
        done = f"Restored {page.name} as of {short_hash(commit)}. An undo in the log takes that back."
        home.notify(done if answer.commit else f"{page.name} already reads like that.")

    home.calls.write(save, saved)
