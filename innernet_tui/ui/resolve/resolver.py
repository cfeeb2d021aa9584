"""The resolver: choices over a conflict's regions, with undo. It knows nothing of a screen."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from innernet_tui.errors import Refused
from innernet_tui.model.regions import count_choices
from innernet_tui.text.lines import ended
from innernet_tui.text.merge.combined_words import combined
from innernet_tui.text.merge.rewrites import Rewrite, SmallEdit, find_rewrite
from innernet_tui.text.merge.wrappers import has_half_a_wrapper
from innernet_tui.text.nodes import mended_node
from innernet_tui.ui.resolve.conflict import Choice, Conflict, RegionChoice, ResultBlock, blocks_of, merged, split_up
from innernet_tui.ui.resolve.external_edit import Marked, with_text
from innernet_tui.ui.resolve.saved_choices import SavedBlock, kept, restored

LET_GO, APPLIED = "let go", "applied by hand"
_find_rewrite = lru_cache(maxsize=32)(find_rewrite)  # the footer asks after every key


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
    def members(self) -> dict[int, list[RegionIndex]]:
        """The regions of each choice that has a number."""
        members = defaultdict(list)
        for place in self.contested:
            if self.parts[place].choice_number:
                members[self.parts[place].choice_number].append(place)
        return members

    @cached_property
    def stops(self) -> list[RegionIndex]:
        """One stops at a choice's first region only."""
        return self._one_for_each_choice(self.parts)

    @cached_property
    def undecided(self) -> list[RegionIndex]:
        return self._one_for_each_choice(place for place in self.contested if self.parts[place].undecided)

    @cached_property
    def spans(self) -> list[range]:
        """The blocks of each choice that has several, in order. Choices that share a block share a span."""
        spans: list[range] = []
        for first, *_, last in (places for places in self.members.values() if len(places) > 1):
            start = spans.pop().start if spans and first.block in spans[-1] else first.block
            spans.append(range(start, last.block + 1))
        return spans

    def _one_for_each_choice(self, places: Iterable[RegionIndex]) -> list[RegionIndex]:
        found, seen = [], set()
        for place in places:
            number = self.parts[place].choice_number
            if not number or number not in seen:
                found.append(place)
                seen.add(number)
        return found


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
        return [place for place, part in self._index.parts.items() if wanted(part)] if wanted else self._index.stops

    @property
    def spans(self) -> list[range]:
        """The blocks of each choice that covers several."""
        return self._index.spans

    @property
    def span(self) -> range:
        """The blocks of the current choice, or else the current block."""
        own = range(self.at.block, self.at.block + 1)
        if self.part is None or not self.part.choice_number:
            return own
        return next((span for span in self.spans if self.at.block in span), own)

    @property
    def contested(self) -> list[RegionIndex]:
        return self._index.contested

    @property
    def undecided(self) -> list[RegionIndex]:
        """The first undecided region of each choice."""
        return self._index.undecided

    @property
    def choices_left(self) -> int:
        """Once a choice is split, those of its regions that must take a side together still count once."""
        parts = map(self._index.parts.__getitem__, self.undecided)
        return count_choices(part.choice_number or -part.group for part in parts)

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
            raise Refused("A choice is still open. Take a side in it, or edit it.")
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
        if not own:
            own = [places[0] for places in self._index.members.values() if places[0].block < block <= places[-1].block]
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
        return choice != "both" or (is_prose and part.contested and not self._has_half_a_wrapper())

    @property
    def can_edit(self) -> bool:
        """A page keeps one of the names that it has."""
        return not self.blocks or self.blocks[self.at.block].role != "name"

    def take(self, choice: Choice) -> None:
        """Choose for all the regions of the current choice. Both, chosen again, swaps the order."""
        if (part := self.part) is None or not self.can_take(choice):
            return
        if choice == "both" == part.choice:
            choice = "both_reversed"
        self._change(self._taken(self.blocks, choice))

    @property
    def can_split(self) -> bool:
        return count_choices(self._index.parts[place].group for place in self._current()) > 1

    def split(self) -> None:
        """Make each region of the current choice a choice of its own. A side that was taken stays taken in each."""
        if self.part is not None and self.can_split:
            self._change(split_up(self.blocks, {self.part.choice_number}))

    def rewrite_in(self, span: range) -> Rewrite | None:
        """The rewrite, if these blocks are one open choice between a rewrite and small edits."""
        blocks = self.blocks[span.start : span.stop]
        parts = [part for block in blocks for part in block.parts if part.state == "conflict"]
        if not parts or self.conflict.kind == "node" or blocks[0].role != "text":
            return None
        is_open = all(part.undecided for part in parts) and (parts[0].typed is None or bool(blocks[0].fates))
        is_one_choice = count_choices(part.choice_number for part in parts) == 1
        return _find_rewrite(*merged(blocks).parts[0].options) if is_open and is_one_choice else None

    @property
    def small_edit(self) -> SmallEdit | None:
        """The first of the small edits that the current rewrite lacks, and that has no fate yet."""
        return next(iter(self._open_edits()), None)

    def let_go(self) -> None:
        """Do without that edit. With the last one the rewrite is taken, and the next choice is the current one."""
        edits, rewrite, first = self._open_edits(), self.rewrite_in(self.span), self.span.start
        if not edits or rewrite is None or self.part is None:
            return
        block = self.blocks[first]._replace(fates=(*self.blocks[first].fates, (edits[0].text, LET_GO)), touched=True)
        blocks = (*self.blocks[:first], block, *self.blocks[first + 1 :])
        if any(edit.text != edits[0].text for edit in edits):
            self._change(blocks)
        else:
            self._change(self._taken(blocks, rewrite.side if self.part.typed is None else "typed"))
            self.go_to_undecided()

    @property
    def can_combine(self) -> bool:
        return self.can_take("both") and self.part is not None and self.part.state == "conflict"

    def combine(self) -> None:
        """Put both sides' words in the region as if they had been typed. Only a person can tell whether that reads."""
        if self.can_combine:
            parts = {place: self._index.parts[place] for place in self._current()}
            typed = {place: "".join(span.text for span in combined(*part.options)) for place, part in parts.items()}
            self._change(_chosen(self.blocks, parts, "typed", typed))

    def take_everywhere(self, choice: Choice) -> None:
        """Choose for every conflicting region or, if there is none, every proposed one. Typed text stays."""
        state = "conflict" if self.places(lambda part: part.state == "conflict") else "proposed"
        groups = {part.group for part in self._index.parts.values() if part.state == state} - {0}
        places = self.places(lambda part: (part.state == state or part.group in groups) and part.typed is None)
        self._change(_chosen(self.blocks, places, choice))

    def editable(self) -> str:
        """The current choice's lines, for `edit`. Against small edits, those are the rewrite's."""
        rewrite = self.rewrite_in(self.span) if self.small_edit else None
        if rewrite and self.part and self.part.typed is None:
            return rewrite.text
        return "".join(block.draft() for block in self.blocks[self.span.start : self.span.stop])

    def edit(self, text: str) -> None:
        first = self.span.start
        self._change(self._with_typed(text))
        self.at = RegionIndex(first, 0)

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

    def _current(self) -> list[RegionIndex]:
        """The regions of the current choice."""
        if self.at not in self._index.parts:
            return []
        return self._index.members.get(self._index.parts[self.at].choice_number, [self.at])

    def _taken(self, blocks: tuple[ResultBlock, ...], choice: Choice) -> tuple[ResultBlock, ...]:
        """A side is also taken wherever a region is tied to one of the choice's, as the two ends of a move are.

        Text that was typed there stays.
        """
        places = self._current()
        groups = {self._index.parts[place].group for place in places} - {0}
        if groups and choice in ("trunk", "branch", "base"):
            places = places + self.places(lambda part: part.group in groups and part.choice != "typed")
        return _chosen(blocks, places, choice)

    def _has_half_a_wrapper(self) -> bool:
        """Both sides of such a choice would open a fence or an element twice, or close it twice."""
        pages = self.conflict.texts
        options = [self._index.parts[place].options for place in self._current()]
        return any(has_half_a_wrapper(sides[side], pages[side]) for sides in options for side in (1, 2))

    def _open_edits(self) -> list[SmallEdit]:
        rewrite = self.rewrite_in(self.span) if self.part and self.part.undecided else None
        if rewrite is None:
            return []
        fates = dict(self.blocks[self.span.start].fates)
        return [edit for edit in rewrite.edits if edit.text not in fates]

    def _with_typed(self, text: str) -> tuple[ResultBlock, ...]:
        start, stop = self.span.start, self.span.stop
        text = ended(text) if stop < len(self.blocks) else text
        block = with_text(self.blocks[start:stop], text)
        if edits := self._open_edits():
            block = _with_edits_applied(block._replace(fates=self.blocks[start].fates), edits, self.editable())
        return (*self.blocks[:start], block, *self.blocks[stop:])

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


def _chosen(
    blocks: Sequence[ResultBlock],
    places: Iterable[RegionIndex],
    choice: Choice,
    typed: Mapping[RegionIndex, str] | None = None,
) -> tuple[ResultBlock, ...]:
    changed = list(blocks)
    for place in places:
        parts = list(changed[place.block].parts)
        part = parts[place.part]
        parts[place.part] = part._replace(choice=choice, typed=typed[place] if typed else part.typed)
        changed[place.block] = changed[place.block]._replace(parts=tuple(parts), touched=True)
    return tuple(changed)


def _with_edits_applied(block: ResultBlock, edits: list[SmallEdit], before: str) -> ResultBlock:
    """A rewrite was edited for the first of the open `edits`, and for any other whose new words it has gained.

    While some are still open, the typed text waits.
    """
    first, *others = edits
    applied = [first, *(edit for edit in others if edit.new and block.text.count(edit.new) > before.count(edit.new))]
    fates = {**dict(block.fates), **{edit.text: APPLIED for edit in applied}}
    is_settled = all(edit.text in fates for edit in edits)
    parts = block.parts if is_settled else (block.parts[0]._replace(choice=None),)
    return block._replace(parts=parts, fates=tuple(fates.items()))
