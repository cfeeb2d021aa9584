"""Taking differences, or one edit's places, back out of the new texts. All else stays as it is written."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from innernet_tui.text.markdown.line_shapes import is_blank, run_together
from innernet_tui.text.page_diff import PagesDiff
from innernet_tui.text.page_diff.differences import Difference
from innernet_tui.text.page_diff.matching import Move
from innernet_tui.text.page_diff.repeats import Place
from innernet_tui.text.page_diff.units import Side, Unit


def with_other_ends(diff: PagesDiff, difference: Difference) -> list[Difference]:
    """With the differences that its text moved from or to. Dropping one end alone would lose the text, or double it."""
    ends: dict[Move, list[Difference]] = defaultdict(list)
    for page in diff.pages:
        for other in page.differences:
            for move in other.moves:
                ends[move].append(other)
    found, waiting = {difference: None}, [difference]
    while waiting:
        for move in waiting.pop().moves:
            others = [other for other in ends.pop(move, ()) if other not in found]
            found.update(dict.fromkeys(others))
            waiting += others
    return list(found)


def dropped(places: Iterable[Place]) -> dict[str, str]:
    """The text of each page that has one of the places, without them. They are all in words, or all in whole lines."""
    by_page: dict[Side, list[Place]] = defaultdict(list)
    for place in places:
        by_page[place.difference.new].append(place)
    return {
        side.name: _without_words(side, found) if found[0].match else _without_lines([one.difference for one in found])
        for side, found in by_page.items()
    }


def _without_lines(differences: list[Difference]) -> str:
    old, new = differences[0].old, differences[0].new
    pieces: list[str] = []
    old_done = new_done = 0
    for one in sorted(differences, key=lambda one: (one.new_lines.start, one.old_lines.start, one.new_lines.stop)):
        # Neighbours share the blank lines between them, which are put back once.
        pieces.append("".join(new.lines[new_done : one.new_lines.start]))
        pieces.append("".join(old.lines[max(one.old_lines.start, old_done) : one.old_lines.stop]))
        old_done, new_done = one.old_lines.stop, one.new_lines.stop
    pieces.append("".join(new.lines[new_done:]))

    joined: list[str] = []
    for piece in filter(None, pieces):
        if joined and not joined[-1].endswith("\n"):
            joined.append("\n")
        if joined and _would_run_together(joined[-1], piece, (old, new)):
            joined.append("\n")
        joined.append(piece)
    return "".join(joined)


def _would_run_together(above: str, below: str, sides: Sequence[Side]) -> bool:
    """Whether two paragraphs would become one, where both were apart from what stood beside them."""
    last, first = above[above.rfind("\n", 0, -1) + 1 :], below[: below.find("\n") + 1 or None]
    if not sides[0].is_markdown or is_blank(last) or not run_together(last, first.rstrip("\n") + "\n"):
        return False
    was_apart = any(f"{last}\n" in side.text or f"\n\n{first}" in side.text for side in sides)
    return was_apart and not any(last + first in side.text for side in sides)


def _without_words(side: Side, places: list[Place]) -> str:
    edits = []
    for _, match, edit in places:
        assert match is not None
        if edit is None:
            edits.append(_old_lead(match.old[0], match.new[0]))
        else:
            old_start, old_end = (_written_offset(match.old, offset) for offset in edit[0])
            start, end = (_written_offset(match.new, offset) for offset in edit[1])
            is_wrapped = "\n" in match.old[0].side.text[old_start:old_end]  # its indent may not suit the new place
            old = match.texts[0][slice(*edit[0])] if is_wrapped else match.old[0].side.text[old_start:old_end]
            edits.append((start, end, old))
    pieces, done = [], 0
    for start, end, old in sorted(edits):
        pieces += [side.text[done:start], old]
        done = end
    return "".join(pieces) + side.text[done:]


def _old_lead(old: Unit, new: Unit) -> tuple[int, int, str]:
    if new.written.startswith(new.lead):
        return new.start, new.start + len(new.lead), old.lead
    return new.start, new.end, old.lead + new.text  # an underlined heading


def _written_offset(units: Sequence[Unit], offset: int) -> int:
    """Where a point of the units' joined text is in their page, which has the same characters with more form."""
    page, first = units[0].side.text, units[0]
    text = " ".join(unit.text for unit in units)
    at = first.start + (len(first.lead) if first.written.startswith(first.lead) else 0)
    if first.kind == "code":
        return at + offset
    for character in text[:offset].replace(" ", ""):
        at = page.find(character, at, units[-1].end) + 1 or at
    following = text[offset:].lstrip(" ")
    if text[offset - 1 : offset] == " " and following:
        return max(page.find(following[0], at, units[-1].end), at)
    return at
