"""A three-way merge as data. Conflict markers are only one rendering of it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from innernet_tui.model.quick_dataclass import quick_dataclass

Origin = Literal["base", "trunk", "branch", "both"]
RegionState = Literal["unchanged", "clean", "proposed", "conflict"]


class Span(NamedTuple):
    """A stretch of merged text and the side that wrote it."""

    text: str
    origin: Origin


class Region(NamedTuple):
    """One stretch of the three texts. It may start and end inside a line.

    - `unchanged`: no side touched it.
    - `clean`: one side changed it, or both alike, and nothing contests it.
    - `proposed`: both sides changed it; `why` says in a few words why `result` is safe.
    - `conflict`: it needs a person; `why` says what clashes, and `result` is empty.

    Regions with the same non-zero `group`, such as the two ends of a move or of a fence, always take a side together.
    Conflicts with the same non-zero `choice_number` are put to a person as one choice, which the person may split.
    """

    state: RegionState
    base: str
    trunk: str
    branch: str
    result: tuple[Span, ...] = ()
    why: str = ""
    group: int = 0
    choice_number: int = 0

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.result)


def count_choices(numbers: Iterable[int]) -> int:
    """How many decisions some conflicts ask for. Those with one number are one, and each with 0 stands alone."""
    listed = list(numbers)
    return listed.count(0) + len(set(listed) - {0})


@quick_dataclass
class Merged:
    """Joining one side of every region gives that side's text, byte for byte."""

    regions: tuple[Region, ...]

    @property
    def conflicts(self) -> int:
        return sum(region.state == "conflict" for region in self.regions)

    @property
    def choices(self) -> int:
        """How many decisions the resolver asks for."""
        return count_choices(region.choice_number for region in self.regions if region.state == "conflict")

    @property
    def text(self) -> str | None:
        """The merged text, or None while a conflict is left."""
        return None if self.conflicts else "".join(region.text for region in self.regions)
