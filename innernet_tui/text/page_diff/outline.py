"""Which of a page's differences are shown. An edit that repeats is shown where it is first met, and then collapsed."""

from collections.abc import Collection, Hashable, Iterator
from typing import NamedTuple

from innernet_tui.text.page_diff import PageDiff
from innernet_tui.text.page_diff.differences import Difference, Step
from innernet_tui.text.page_diff.matching import Match, Move
from innernet_tui.text.page_diff.repeats import Repeat


class Entry(NamedTuple):
    """A difference that is shown, less its `collapsed` matches.

    The page has its first place of each `introduced` and each `recalled` repeat here. The reader knows the second kind
    from another page. An entry that is not `has_news` only recalls. A move's edits are shown where it arrives, and
    also where it leaves if it is one of the `untold`.
    """

    difference: Difference
    collapsed: Collection[Match] = ()
    introduced: tuple[Repeat, ...] = ()
    recalled: tuple[Repeat, ...] = ()
    has_news: bool = True
    untold: Collection[Move] = ()


def outline(page: PageDiff, known: Collection[Hashable] = (), read: Collection[str] = ()) -> Iterator[Entry]:
    """`known` has the keys of the repeats and moves that the reader was shown. They will not open a `read` page."""
    repeats = page.among.repeats
    met: set[Repeat] = set()
    for difference in page.differences:
        collapsed: set[Match | Difference] = set()
        first_met: list[Repeat] = []
        parts: list[Match | Difference] = [difference]
        parts += [match for kind, _, match in difference.steps if match and kind in ("edited", "moved_in")]
        for part in parts:
            new_here = [repeat for repeat in dict.fromkeys(repeats.within.get(part, ())) if repeat not in met]
            if part in repeats.explained and all(repeat.key in known for repeat in new_here):
                collapsed.add(part)
            met.update(new_here)
            first_met += new_here
        is_told = difference in collapsed or (not difference.is_form and _is_told(difference, collapsed))
        if first_met or not is_told:
            introduced = tuple(repeat for repeat in first_met if repeat.key not in known)
            recalled = tuple(repeat for repeat in first_met if repeat.key in known)
            matches = {part for part in collapsed if isinstance(part, Match)}
            untold = [move for move in difference.moves if move.target.side.name in read and move.key not in known]
            yield Entry(difference, matches, introduced, recalled, not is_told, untold)


def _is_told(difference: Difference, collapsed: Collection[object]) -> bool:
    """Whether all of it is said elsewhere."""

    def is_told(step: Step) -> bool:
        if step.kind == "moved_out" and step.move:
            return step.move.is_within_page  # where it arrives
        return step.kind == "same" or (step.kind == "edited" and step.match in collapsed)

    return all(map(is_told, difference.steps)) and not difference.new_headings
