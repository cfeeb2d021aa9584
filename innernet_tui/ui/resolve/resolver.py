"""The resolver: choices over a conflict's regions, with undo. It knows nothing of a screen."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from innernet_tui.errors import InvalidInput, Refused
from innernet_tui.model.regions import count_choices
from innernet_tui.text.lines import ended
from innernet_tui.text.merge.combined_words import combined
from innernet_tui.text.nodes import canonical_node
from innernet_tui.ui.resolve.conflict import Choice, Conflict, RegionChoice, ResultBlock, blocks_of
from innernet_tui.ui.resolve.external_edit import Marked, with_text
from innernet_tui.ui.resolve.saved_choices import SavedBlock, kept, restored


class RegionIndex(NamedTuple):
    block: int
    part: int


class _State(NamedTuple):
    blocks: tuple[ResultBlock, ...]
    at: RegionIndex


class _Index:
    """One state's regions, listed once, since the footer asks after every key."""

    def __init__(self, blocks: tuple[ResultBlock, ...]) -> None:
        self.blocks = blocks
        self.parts = {
            RegionIndex(index, number): part
            for index, block in enumerate(blocks)
            for number, part in enumerate(block.parts)
            if part.state != "unchanged"
        }

    @cached_property
    def contested(self) -> list[RegionIndex]:
        return [place for place, part in self.parts.items() if part.contested]

    @cached_property
    def undecided(self) -> list[RegionIndex]:
        return [place for place in self.contested if self.parts[place].undecided]


class Resolver:
    """`work` is what `kept` gave earlier; `moved` counts the pieces of it that no longer fit as they were."""

    def __init__(self, conflict: Conflict, work: Sequence[SavedBlock] = ()) -> None:
        self.conflict = conflict
        self.fresh = self.blocks = blocks_of(conflict)
        self._indexed = _Index(self.blocks)
        self.moved = 0
        self._past: list[_State] = []
        self._future: list[_State] = []
        self.at = self._start()
        if work:
            blocks, self.moved = restored(self.blocks, work)
            self._change(blocks)
            self.at = self._start()

    @property
    def part(self) -> RegionChoice | None:
        return self.blocks[self.at.block].parts[self.at.part] if self.blocks else None

    def places(self, wanted: Callable[[RegionChoice], bool] | None = None) -> list[RegionIndex]:
        """By default, every part that one can stop at."""
        parts = self._index.parts
        return [place for place, part in parts.items() if wanted(part)] if wanted else list(parts)

    @property
    def contested(self) -> list[RegionIndex]:
        return self._index.contested

    @property
    def undecided(self) -> list[RegionIndex]:
        return self._index.undecided

    @property
    def choices_left(self) -> int:
        """Regions that take a side together, such as the two ends of a move, count once."""
        return count_choices(self._index.parts[place].group for place in self.undecided)

    @property
    def name(self) -> str:
        if self.blocks and self.blocks[0].role == "name":
            return self.blocks[0].text
        return self.conflict.name

    @property
    def removes(self) -> bool:
        """Whether the choice is a side on which the page does not exist."""
        choice = self.blocks[-1].parts[0].choice if self.conflict.is_removal else None
        return choice in ("trunk", "branch", "base") and getattr(self.conflict, choice) is None

    def result(self) -> str | None:
        """The page's text, or None to remove it. Raises while a region is undecided, or for a broken node."""
        if self.undecided:
            raise Refused("A region is still undecided. Take a side in it, or edit it.")
        if self.removes:
            return None
        text = "".join(block.text for block in self._body)
        return mended_node(text) if self.conflict.kind == "node" else text

    def kept(self, typing: str | None = None) -> list[SavedBlock]:
        """The work done so far, with what is being typed into the current block."""
        return kept(self.blocks if typing is None else self._with_typed(typing))

    def step(self, by: int) -> bool:
        """Go to the next or the previous region; False if there is none."""
        beyond = [place for place in self.places()[::by] if (place > self.at if by > 0 else place < self.at)]
        self.at = beyond[0] if beyond else self.at
        return bool(beyond)

    def go_to_block(self, block: int) -> bool:
        """Its first region or, from one of its own, the next; False if it has none."""
        own = [place for place in self.places() if place.block == block]
        self.at = next((place for place in own if place > self.at), own[0] if own else self.at)
        return bool(own)

    def go_to_undecided(self) -> None:
        """The next one, going round the end."""
        if undecided := self.undecided:
            self.at = next((place for place in undecided if place > self.at), undecided[0])

    def can_take(self, choice: Choice) -> bool:
        if (part := self.part) is None or part.state == "unchanged":
            return False
        if choice == "typed":
            return part.typed is not None and part.choice != "typed"
        is_prose = self.blocks[self.at.block].role == "text" and self.conflict.kind != "node"
        return choice != "both" or (is_prose and part.contested)

    @property
    def can_edit(self) -> bool:
        """A page keeps one of the names that it has."""
        return not self.blocks or self.blocks[self.at.block].role != "name"

    def take(self, choice: Choice) -> None:
        """Both, chosen again, swaps the order. The two ends of a move take a side together."""
        if (part := self.part) is None or not self.can_take(choice):
            return
        if choice == "both" == part.choice:
            choice = "both_reversed"
        is_grouped = part.group and choice in ("trunk", "branch", "base")
        self._choose(self.places(lambda other: other.group == part.group) if is_grouped else [self.at], choice)

    @property
    def can_combine(self) -> bool:
        return self.can_take("both") and self.part is not None and self.part.state == "conflict"

    def combine(self) -> None:
        """Put both sides' words in the region as if they had been typed. Only a person can tell whether that reads."""
        if self.part is not None and self.can_combine:
            self._choose([self.at], "typed", "".join(span.text for span in combined(*self.part.options)))

    def take_everywhere(self, choice: Choice) -> None:
        """Choose for every conflicting region or, if there is none, every proposed one. Typed text stays."""
        state = "conflict" if self.places(lambda part: part.state == "conflict") else "proposed"
        groups = {part.group for part in self._index.parts.values() if part.state == state} - {0}
        places = self.places(lambda part: (part.state == state or part.group in groups) and part.typed is None)
        self._choose(places, choice)

    def editable(self) -> str:
        """The current region's lines, for `edit`."""
        return self.blocks[self.at.block].draft() if self.blocks else ""

    def edit(self, text: str) -> None:
        self._change(self._with_typed(text))
        self.at = RegionIndex(self.at.block, 0)

    def marked(self) -> Marked:
        """The whole page, with conflict markers, for an outside editor."""
        return Marked(self._body, self.conflict.labels)

    def rewrite(self, text: str) -> None:
        """Take `marked().text` as an editor left it. Regions that still have their markers stay undecided.

        Raises `InvalidInput`, and changes nothing, if the markers are broken.
        """
        name = self.blocks[: len(self.blocks) - len(self._body)]
        self._change(name + self.marked().rewritten(text))
        self.at = self._start()

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    @property
    def _body(self) -> tuple[ResultBlock, ...]:
        return self.blocks[1:] if self.blocks and self.blocks[0].role == "name" else self.blocks

    @property
    def _index(self) -> _Index:
        if self._indexed.blocks is not self.blocks:
            self._indexed = _Index(self.blocks)
        return self._indexed

    def _start(self) -> RegionIndex:
        """Where a person is most needed. A change of spacing alone is the last thing to open on."""
        worded = (place for place, part in self._index.parts.items() if part.text.split() != part.options.base.split())
        return next(chain(self.undecided, self.contested, worded, self._index.parts), RegionIndex(0, 0))

    def _with_typed(self, text: str) -> tuple[ResultBlock, ...]:
        index = self.at.block
        text = ended(text) if index < len(self.blocks) - 1 else text
        return (*self.blocks[:index], with_text(self.blocks[index : index + 1], text), *self.blocks[index + 1 :])

    def _choose(self, places: Sequence[RegionIndex], choice: Choice, typed: str | None = None) -> None:
        blocks = list(self.blocks)
        for index, number in places:
            parts = list(blocks[index].parts)
            part = parts[number]
            parts[number] = part._replace(choice=choice, typed=part.typed if typed is None else typed)
            blocks[index] = blocks[index]._replace(parts=tuple(parts), touched=True)
        self._change(tuple(blocks))

    def _change(self, blocks: tuple[ResultBlock, ...]) -> None:
        if blocks != self.blocks:
            self._past.append(_State(self.blocks, self.at))
            self._future.clear()
            self.blocks = blocks

    def _travel(self, source: list[_State], other: list[_State]) -> None:
        if source:
            state = source.pop()
            # Both ways lead to where the change was made, unless it also changed the blocks' shape.
            fits = state.at in self.places()
            other.append(_State(self.blocks, state.at if fits else self.at))
            self.blocks, self.at = state


def mended_node(text: str) -> str:
    """The node as it is stored. Raises `InvalidInput` if more than its commas is wrong.

    Taking some lines of a node from one side and some from another can leave a comma too many or too few.
    """
    try:
        return canonical_node(text, "The result")
    except InvalidInput:
        lines = [line.rstrip().removesuffix(",") for line in text.split("\n") if line.strip()]
        mended = [
            line + ("" if line.endswith(("{", "[")) or after.lstrip().startswith(("}", "]")) else ",")
            for line, after in pairwise(lines)
        ]
        return canonical_node("\n".join(mended + lines[-1:]), "The result")
