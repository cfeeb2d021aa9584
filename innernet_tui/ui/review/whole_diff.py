"""The diff of all the pages under review together, and what the reader has been shown of it.

A page first opens on its own diff, which takes no time. This one follows from a worker thread, and knows what moved
between pages and which edits repeat.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

from innernet_tui.model.changes import Comparison, Patch
from innernet_tui.model.pages import Page
from innernet_tui.text.labels import page_label
from innernet_tui.text.page_diff import (
    FIRST_LOOK,
    LONGEST_TOGETHER,
    MOST_PAGES_TOGETHER,
    PageDiff,
    PagesDiff,
    diff_of_page,
)
from innernet_tui.text.page_diff.outline import Entry, outline
from innernet_tui.ui.kit.screen import BaseScreen
from innernet_tui.ui.review.pages import PageTexts, ReviewedPage, ReviewedPages
from innernet_tui.ui.review.sources import ReviewSource

_PAGES_A_CALL = 250
_TELLING_LINE = 30  # characters; a shorter line is often on another page by chance
_MOST_SOUGHT = 20  # lines, since a key waits for that search

_Stamped = tuple[ReviewedPage, str]  # a page, as it was at one moment


class WholeDiff:
    """`arrived` hears of each new one."""

    def __init__(
        self, screen: BaseScreen[Any], source: ReviewSource, pages: ReviewedPages, arrived: Callable[[], None]
    ) -> None:
        self._screen, self._source, self._pages, self._arrived = screen, source, pages, arrived
        self._asked: list[_Stamped] = []
        self._texts: dict[_Stamped, PageTexts] = {}
        self._diffs: dict[_Stamped, PageDiff] = {}
        self._alone: PageDiff | None = None
        self._shown_on: dict[Hashable, ReviewedPage] = {}  # by the key of a repeat or a move
        self._listed: set[tuple[_Stamped, Hashable]] = set()  # the pages that were named as places of a repeat

    def follow_list(self) -> None:
        """Only the texts that have changed are fetched again."""
        clean = [page for page in self._pages.all if page.change.status != "conflict" and not page.gone]
        wanted = [(page, page.stamp) for page in clean[:MOST_PAGES_TOGETHER]]
        if wanted == self._asked:
            return
        self._asked, self._diffs = wanted, {}
        self._screen.calls.forget("whole diff")
        self._arrived()
        may_hold_a_conflicts_text = self._pages.conflicts and any(not page.change.resolved for page in clean)
        if len(wanted) > 1 or may_hold_a_conflicts_text:
            work = partial(self._compare, wanted, self._texts)
            self._screen.calls.read(work, self._take, slot="whole diff", failed=lambda _: None, slow=True)

    def of(self, page: ReviewedPage, patch: Patch) -> PageDiff:
        """The best diff of the patch that there is so far. If that is only its start, the rest is sent for."""
        together = self._diffs.get((page, page.stamp))
        alone = self._alone if self._alone and self._alone.patch == patch else None
        # Where both say the same, swapping one for the other would only make the reader start the page again.
        is_enough = alone and together and not (alone.left or alone.among.repeats.all or _involves_others(together))
        is_enough = is_enough and not self.renamed_alike(page, patch)
        if together and together.patch == patch and not is_enough:
            return together
        if alone is None:
            alone = self._alone = diff_of_page(patch, most_lines=FIRST_LOOK)
            if alone.left:
                self._screen.call_after_refresh(self._complete, patch)
        return alone

    def entries(self, page: ReviewedPage, diff: PageDiff) -> list[Entry]:
        known = {key for key, shown_on in self._shown_on.items() if shown_on is not page}
        read = {_label(other) for other in self._pages.all if other.state == "read" and other is not page}
        return list(outline(diff, known, read))

    def moved_into(self, page: ReviewedPage) -> list[ReviewedPage]:
        """The other pages whose text this one took over."""
        diff = self._diffs.get((page, page.stamp))
        sources = {move.source.side for one in (diff.differences if diff else ()) for move in one.moves}
        return [other for (other, _), its in self._diffs.items() if its.old in sources and other is not page]

    def new_homes(self, conflict: Comparison) -> list[str]:
        """The pages to which the branch took lines that trunk has edited. There they lack trunk's edit."""
        base, trunk, branch = conflict.base, conflict.trunk, conflict.branch
        if base is None or trunk is None or not self._diffs:
            return []
        gone = sorted(_long_lines(base) - _long_lines(trunk) - _long_lines(branch))[:_MOST_SOUGHT]
        homes = []
        for diff in self._diffs.values() if gone else ():
            if any(line in diff.new.text and line not in diff.old.text for line in gone):
                homes.append(diff.new.name)
        return homes

    def renamed_alike(self, page: ReviewedPage, patch: Patch) -> list[ReviewedPage]:
        """If the page only went to another folder, the others that only did the same."""
        change, together = folder_change(patch), self._diffs.get((page, page.stamp))
        if change is None or together is None or together.patch != patch:
            return []
        return [
            other for (other, _), its in self._diffs.items() if other is not page and folder_change(its.patch) == change
        ]

    def read(self, page: ReviewedPage, patch: Patch, entries: Sequence[Entry]) -> dict[ReviewedPage, PageTexts]:
        """The reader has been shown all of these entries. Gives the other pages that now have nothing left to show."""
        stamped = {diff.new: one for one, diff in self._diffs.items()}
        for entry in entries:
            for move in entry.difference.moves:
                if move.target.side is entry.difference.new:
                    self._shown_on.setdefault(move.key, page)
            for repeat in entry.introduced:
                self._shown_on.setdefault(repeat.key, page)
                sides = {place.difference.new for place in repeat.places}
                self._listed.update((stamped[side], repeat.key) for side in sides if side in stamped)
        named = {one for one, _ in self._listed if one in self._diffs and one[0] is not page}
        covered = [one for one in named if one[0].needs_reading and self._only_repeats(one)]
        covered += [(other, other.stamp) for other in self.renamed_alike(page, patch)]
        return {one[0]: self._texts[one] for one in covered if one[0].needs_reading}

    def _only_repeats(self, one: _Stamped) -> bool:
        page, stamp = one
        if stamp != page.stamp or page.change.status != "modified" or page.change.old_name:
            return False
        return all(
            not (entry.has_news or entry.introduced)
            and all((one, repeat.key) in self._listed for repeat in entry.recalled)
            for entry in outline(self._diffs[one], self._shown_on)
        )

    def _compare(
        self, wanted: list[_Stamped], known: dict[_Stamped, PageTexts]
    ) -> tuple[dict[_Stamped, PageTexts], dict[_Stamped, PageDiff]]:
        """This runs on a worker thread. Long pages are left to themselves."""
        texts = {one: known[one] for one in wanted if one in known}
        missing = [one for one in wanted if one not in texts]
        for start in range(0, len(missing), _PAGES_A_CALL):
            by_ref = {one[0].ref: one for one in missing[start : start + _PAGES_A_CALL]}
            for found in self._source.texts([page for page, _ in by_ref.values()], longest=LONGEST_TOGETHER):
                if found.ref in by_ref and found.comparison.change.status != "conflict" and not found.is_long:
                    texts[by_ref[found.ref]] = found
        compared = [one for one in wanted if one in texts]
        diff = PagesDiff([texts[one].as_read or texts[one].whole for one in compared])
        diff.repeats  # noqa: B018  # found here, and not while a key waits
        return texts, dict(zip(compared, diff.pages, strict=True))

    def _take(self, found: tuple[dict[_Stamped, PageTexts], dict[_Stamped, PageDiff]]) -> None:
        self._texts, self._diffs = found
        self._arrived()

    def _complete(self, patch: Patch) -> None:
        def work() -> PageDiff:
            diff = diff_of_page(patch)
            diff.among.repeats  # noqa: B018
            return diff

        def take(diff: PageDiff) -> None:
            if self._alone and self._alone.patch == patch:
                self._alone = diff
                self._arrived()

        self._screen.calls.read(work, take, slot="long diff", slow=True)


def folder_change(patch: Patch) -> tuple[str, str] | None:
    """For a page that changed in nothing else: `ops/db/a` → `infra/db/a` gives `ops/` and `infra/`."""
    before, after = patch.before, patch.after
    if before is None or after is None or before.content != after.content or before.name == after.name:
        return None
    old, new = before.name.split("/"), after.name.split("/")
    if old.pop() != new.pop():
        return None
    while len(old) > 1 and len(new) > 1 and old[-1] == new[-1]:
        old.pop()
        new.pop()
    return "/".join(old) + "/", "/".join(new) + "/"


def _long_lines(page: Page | None) -> set[str]:
    lines = map(str.strip, page.content.split("\n") if page else ())
    return {line for line in lines if len(line) >= _TELLING_LINE}


def _label(page: ReviewedPage) -> str:
    return page_label(*page.ref)


def _involves_others(diff: PageDiff) -> bool:
    has_repeats = any(diff.new.name in repeat.pages for repeat in diff.among.repeats.all)
    return has_repeats or any(not move.is_within_page for one in diff.differences for move in one.moves)
