"""Taking the marked change out again: off a branch, or back from trunk."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from innernet_tui.backend.memory import Memory
from innernet_tui.model.pages import ABSENT, Edit, Saved
from innernet_tui.text.nodes import mended_node
from innernet_tui.text.page_diff import PageDiff
from innernet_tui.text.page_diff.dropping import dropped, with_other_ends
from innernet_tui.text.page_diff.repeats import Place
from innernet_tui.ui.kit.dialogs.dialog import Pick
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.review.pages import ReviewedPage
from innernet_tui.ui.review.reader import Reader
from innernet_tui.ui.review.targets import own_steps, repeat_targets, sentence_targets


class Drop(NamedTuple):
    """`what` names it in a message. `edits` is empty if it is all of one page's change, which has a call of its own.

    `place` is the first that it takes out, if the page has been compared.
    """

    what: str
    pages: Sequence[ReviewedPage]
    place: Place | None = None
    edits: Sequence[Edit] = ()

    def take_back(self, memory: Memory) -> Saved:
        others = f" and {len(self.pages) - 1:,} more" if len(self.pages) > 1 else ""
        return memory.pages.save(self.edits, message=f"Take back a change to {self.pages[0].change.name}{others}")


def choose_drop(reader: Reader, verb: str, then: Callable[[Drop], None]) -> None:
    """The marked change. If an edit in it repeats, the user picks which of its sentences or places are meant."""
    page, shown, entry = reader.pages.current, reader.panes.sides.shown, reader.panes.sides.entry
    assert page is not None and page.texts is not None
    if shown is None or entry is None:
        then(Drop(page.change.name, [page]))
        return
    diff, is_news = shown.diff, shown.diff.patch == page.texts.as_read

    def drop(what: str, places: Sequence[Place]) -> None:
        texts = dropped(places)
        changed = [one for one in diff.among.pages if one.new.name in texts]
        edits = [_edit(one, texts[one.new.name]) for one in changed]
        is_all_of_page = list(texts) == [diff.new.name] and texts[diff.new.name] == diff.old.text
        if is_all_of_page and (diff.patch.before is None or not (is_news or page.change.old_name)):
            then(Drop(page.change.name, [page], places[0]))
        else:
            then(Drop(what, [reader.pages.get(one.ref) or page for one in changed], places[0], edits))

    choices: list[tuple[StyledText, str, Sequence[Place]]] = []
    targets, own = repeat_targets(entry), own_steps(diff, entry)
    if own or not targets:
        ends = with_other_ends(diff.among, entry.difference)
        what = "the move at both its ends" if len(ends) > 1 else "the change"
        choices.append(([("the marked change, with all its edits", "bold")], what, [Place(one) for one in ends]))
    if targets:
        choices += [(row, "the sentence's edits", places) for row, places in sentence_targets(entry.difference, own)]
        choices += [(target.row, f"the edit in {target.words}", target.places) for target in targets]

    def picked(index: int | None) -> None:
        if index is not None:
            _, what, places = choices[index]
            drop(what, places)

    if len(choices) == 1:
        picked(0)
    else:
        rows = {index: (row, ()) for index, (row, _, _) in enumerate(choices)}
        reader.screen.app.push_screen(Pick(f"{verb} what?", rows), picked)


def _edit(page: PageDiff, text: str) -> Edit:
    """A new page with nothing left on it goes."""
    change, after = page.patch.change, page.patch.after
    if page.patch.before is None and not text.strip():
        return Edit(change.name, None, change.kind, after.version if after else ABSENT)
    content = mended_node(text) if change.kind == "node" else text
    return Edit(change.name, content, change.kind, after.version if after else ABSENT)
