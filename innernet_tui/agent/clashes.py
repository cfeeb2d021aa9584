"""A conflict as an agent settles it: the page merged as far as it goes, and the lines that still clash."""

import re
from collections.abc import Sequence
from dataclasses import replace

from innernet_tui.agent.diff_parts import side_edits
from innernet_tui.agent.size_limits import bounded_proposal
from innernet_tui.errors import InvalidInput
from innernet_tui.model.changes import Comparison
from innernet_tui.model.pages import Proposal
from innernet_tui.model.quick_dataclass import quick_dataclass
from innernet_tui.text.fitting import fitting, size_of
from innernet_tui.text.lines import ended
from innernet_tui.text.merge import markers, merge_page
from innernet_tui.text.tokens import GAP, clip, size

_PLACE = "<<<<<<< clash {} >>>>>>>\n"
_LIKE_A_SIDE = frozenset({"trunk", "branch", "base", "both", "ours", "theirs", "neither", "none"})
PLACES = re.compile(_PLACE.format("[0-9]+").strip())


@quick_dataclass
class ClashLines:
    trunk: str
    base: str
    branch: str


@quick_dataclass
class PartialProposal(Proposal):
    """`merged` has a numbered line in the place of each of the `clashes`. It is None if it is too long to send."""

    merged: str | None = None
    clashes: tuple[ClashLines, ...] = ()


class Clashes:
    """Each is whole lines, and its sides all have the edits that did merge. A page that a side removed has none."""

    def __init__(self, sides: Comparison) -> None:
        self._sides = sides
        self._pieces: list[str | markers.Clash] = []
        self._are_tied = False
        if sides.trunk and sides.branch:
            base = sides.base.content if sides.base else ""
            merged = merge_page(sides.change.kind, base, sides.trunk.content, sides.branch.content)
            self._pieces = markers.whole_lines(markers.pieces(merged))
            ties = {(one.group, one.choice_number) for one in merged.regions if one.group and one.choice_number}
            self._are_tied = len(ties) > len(dict(ties))
        self._clashes = [piece for piece in self._pieces if isinstance(piece, markers.Clash)]

    def offered(self, proposal: Proposal, room: int) -> Proposal:
        whole = bounded_proposal(proposal, room)
        if not self._clashes:
            return whole
        shown, reasons = tuple(ClashLines(*clash) for clash in self._clashes), whole.reasons
        if size_of(shown) > room:
            shown = fitting([ClashLines(*(clip(side, room // 4) for side in clash)) for clash in self._clashes], room)
            reasons += ("the clashes are too long to send whole: read both sides with innernet_get_dimension",)
        text = self._joined([_PLACE.format(number) for number in range(1, len(self._clashes) + 1)])
        fits = size(text) + size_of(shown) <= room
        return PartialProposal(whole.name, None, len(self._clashes), reasons, text if fits else None, shown)

    def settled(self, answers: Sequence[str]) -> str:
        """Each answer is "trunk", "branch" or the lines that take the clash's place."""
        if len(answers) != len(self._clashes):
            raise InvalidInput(f"Give one answer for each clash. innernet_branch_compare shows {len(self._clashes)}.")
        if self._are_tied and "trunk" in answers and "branch" in answers:
            raise InvalidInput(
                "Some clashes are the ends of one edit, such as a move, so mixing sides could lose or double its text. "
                "Take one side in all, or write their lines yourself."
            )
        return self._joined([_lines_for(*each) for each in zip(answers, self._clashes, strict=True)])

    def dropped_by(self, take: str) -> str:
        """What the other side would have changed in the page that is taken. An edit that both made is kept."""
        sides = self._sides
        kept, other = (sides.trunk, sides.branch) if take == "trunk" else (sides.branch, sides.trunk)
        if not (kept and other):
            return side_edits(sides.change, sides.base, other) if other else "The page's removal."
        text = self.settled(["branch" if take == "trunk" else "trunk"] * len(self._clashes))
        names = [f"The name {other.name!r}."] if other.name not in (kept.name, sides.base and sides.base.name) else []
        return "\n".join([*names, side_edits(sides.change, kept, replace(kept, content=text))]).strip()

    def _joined(self, texts: Sequence[str]) -> str:
        each = iter(texts)
        return "".join(piece if isinstance(piece, str) else next(each) for piece in self._pieces)


def _lines_for(answer: str, clash: markers.Clash) -> str:
    """A mistaken name for a side, or a copy of a clash that was shown cut, must not be saved as the page's text."""
    if answer in ("trunk", "branch"):
        return clash.trunk if answer == "trunk" else clash.branch
    if answer.strip(" ").lower() in _LIKE_A_SIDE:
        raise InvalidInput(f"{answer!r} is no side. Answer a clash with 'trunk', 'branch' or whole lines.")
    if GAP in answer and GAP not in "".join(clash):
        raise InvalidInput(f"{GAP} stands for lines of a clash that were not shown. Take a side, or give every line.")
    return ended(answer)
