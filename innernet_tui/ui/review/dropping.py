"""Taking the marked change out again: off a branch, or back from trunk."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from innernet_tui.backend.memory import Memory
from innernet_tui.model.pages import ABSENT, Edit, Saved
from innernet_tui.text.page_diff import PageDiff
from innernet_tui.text.page_diff.dropping import dropped, with_other_ends
from innernet_tui.text.page_diff.outline import Entry
from innernet_tui.text.page_diff.repeats import Place
from innernet_tui.ui.kit.dialogs.dialog import Pick
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.resolve.resolver import mended_node
from innernet_tui.ui.review.pages import ReviewedPage
from innernet_tui.ui.review.reader import Reader
from innernet_tui.ui.review.targets import repeat_targets


class Drop(NamedTuple):
    """`what` names it in a message. `edits` is empty if it is all of one page's change, which has a call of its own."""

    what: str
    pages: Sequence[ReviewedPage]
    edits: Sequence[Edit] = ()

    def take_back(self, memory: Memory) -> Saved:
        others = f" and {len(self.pages) - 1:,} more" if len(self.pages) > 1 else ""
        return memory.pages.save(self.edits, message=f"Take back a change to {self.pages[0].change.name}{others}")


def dropping(reader: Reader, verb: str, then: Callable[[Drop], None]) -> Callable[[], None]:
    """What drops the change that is marked now, even if it is called after the page has moved.

    If that change repeats, it first asks which places are meant.
    """
    page, shown, entry = reader.pages.current, reader.panes.sides.shown, reader.panes.sides.entry
    assert page is not None and page.texts is not None
    if shown is None or entry is None:
        return partial(then, Drop(page.change.name, [page]))
    diff, is_news = shown.diff, shown.diff.patch == page.texts.as_read

    def drop(what: str, places: Sequence[Place]) -> None:
        texts = dropped(places)
        changed = [one for one in diff.among.pages if one.new.name in texts]
        edits = [_edit(one, texts[one.new.name]) for one in changed]
        is_all_of_page = list(texts) == [diff.new.name] and texts[diff.new.name] == diff.old.text
        if is_all_of_page and (diff.patch.before is None or not (is_news or page.change.old_name)):
            then(Drop(page.change.name, [page]))
        else:
            then(Drop(what, [reader.pages.get(one.ref) or page for one in changed], edits))

    rows: list[tuple[StyledText, StyledText]] = []
    choices: list[Callable[[], None]] = []
    for target in repeat_targets(entry):
        rows.append(target.row)
        choices.append(partial(drop, f"the edit in {target.words}", target.places))
    if not choices or _has_more_than_repeats(diff, entry):
        ends = with_other_ends(diff.among, entry.difference)
        what = "the move at both its ends" if len(ends) > 1 else "the change"
        rows.insert(0, ([("the marked change, with all its edits", "bold")], ()))
        choices.insert(0, partial(drop, what, [Place(difference) for difference in ends]))
    if len(choices) == 1:
        return choices[0]

    def ask() -> None:
        pick = Pick(f"{verb} what?", dict(enumerate(rows)))
        reader.screen.app.push_screen(pick, lambda index: None if index is None else choices[index]())

    return ask


def _has_more_than_repeats(diff: PageDiff, entry: Entry) -> bool:
    explained = diff.among.repeats.explained
    if entry.difference in explained:
        return False
    return any(
        kind != "same" and (kind != "edited" or match not in explained) for kind, _, match in entry.difference.steps
    )


def _edit(page: PageDiff, text: str) -> Edit:
    """A new page with nothing left on it goes."""
    change, after = page.patch.change, page.patch.after
    if page.patch.before is None and not text.strip():
        return Edit(change.name, None, change.kind, after.version if after else ABSENT)
    content = mended_node(text) if change.kind == "node" else text
    return Edit(change.name, content, change.kind, after.version if after else ABSENT)
