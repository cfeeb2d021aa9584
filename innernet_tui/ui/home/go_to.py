"""Ways to a row from outside its pane: a search hit, or a draft."""

from functools import partial
from typing import TYPE_CHECKING

from innernet_tui.model.log import Commit
from innernet_tui.model.pages import TRUNK, Ref
from innernet_tui.model.search import Hit
from innernet_tui.ui.editing.project_drafts import DraftSubject
from innernet_tui.ui.viewpoint import Viewpoint

if TYPE_CHECKING:
    from innernet_tui.ui.home.screen import HomeScreen


def search(home: "HomeScreen") -> None:
    from innernet_tui.ui.search.screen import SearchScreen

    home.app.push_screen(SearchScreen(home.viewpoint.memory), partial(_go_to_hit, home))


def _go_to_hit(home: "HomeScreen", hit: Hit | None) -> None:
    memory = home.viewpoint.memory

    def to_commit(commit: Commit) -> None:
        def select() -> None:
            home.commits.select(commit.hash, near=home.commits.place_of(commit))

        home.go(Viewpoint(memory, None if commit.branch == TRUNK else commit.branch), select)

    if hit is None:
        return
    if hit.kind == "commit":
        home.calls.read(partial(memory.history.commit, hit.name), to_commit)
    elif hit.kind == "handoff":
        home.handoffs.select(int(hit.name), near=home.handoffs.length - int(hit.name))
    else:
        ref = Ref(hit.name, hit.kind)
        home.go(Viewpoint(memory), lambda: home.pages.select_line(ref, hit.line))


def pick_draft(home: "HomeScreen") -> None:
    from innernet_tui.ui.editing.rescue import offer_drafts

    def edit(subject: DraftSubject) -> None:
        if subject.kind == "handoff":
            home.handoffs.writing(subject.name).begin()
        elif work := home.project_drafts.find(subject):
            home.pages.writer(subject.branch).write(Ref(subject.name, subject.kind), work)

    offer_drafts(home, home.project_drafts, home.viewpoint.memory, edit, home.branches.review)
