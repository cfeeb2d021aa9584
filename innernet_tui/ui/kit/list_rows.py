"""The few stretches of a list of any length that are held, and fetching the others."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from innernet_tui.ui.kit.backend_calls import Calls, Failed

T = TypeVar("T")
Fetch = Callable[[int, int], tuple[Sequence[T], int]]
"""From `skip` and `limit` to those rows and the length of the whole list. It may be called on any thread."""
Stretch = tuple[Sequence[T], int, int]
"""Some rows, the length of the whole list, and the place of the first of them."""
SortKey = Callable[[Any], Any]

_HELD = 2000  # rows kept in memory
_FIRST_ROWS = 5000  # searched for a row whose place is only a guess


class Anchor(NamedTuple):
    """A row to find: where it was, in a list of what length. With no length, its place is only a guess."""

    key: Hashable
    place: int
    total: int | None = None


def fixed(items: Sequence[T]) -> Fetch[T]:
    return lambda skip, limit: (items[skip : skip + limit], len(items))


class Rows(Generic[T]):
    """`arrived` is called whenever more rows are held."""

    def __init__(self, key_of: Callable[[T], Hashable], block: int, arrived: Callable[[], None]) -> None:
        self.total = 0
        self.loaded = False
        self._key_of, self._block, self._arrived = key_of, block, arrived
        self._fetch: Fetch[T] = fixed(())
        self._items: dict[int, T] = {}
        self._asked: set[int] = set()

    def get(self, index: int) -> T | None:
        return self._items.get(index)

    def index_of(self, key: Hashable) -> int | None:
        return next((index for index, item in self._items.items() if self._key_of(item) == key), None)

    def reset(self, fetch: Fetch[T], items: Sequence[T], total: int, start: int = 0) -> None:
        self._fetch, self.total, self.loaded = fetch, total, True
        self._items = dict(enumerate(items, start))
        self._asked = set()

    def clear(self) -> None:
        self.reset(fixed(()), (), 0)
        self.loaded = False

    def need(self, calls: Calls, start: int, stop: int, failed: Failed, *, slow: bool) -> None:
        """Fetch what is missing of these rows. Stretches that were asked for earlier and are still waiting are not."""
        rows = range(max(start, 0), min(stop, self.total))
        missing = {index // self._block for index in rows if index not in self._items}
        for block in self._asked - missing:
            calls.forget((self, block))
        missing, self._asked = missing - self._asked, missing
        for block in sorted(missing):
            fetch = partial(self._fetch, block * self._block, self._block)
            calls.read(fetch, partial(self._hold, self._items, block), slot=(self, block), failed=failed, slow=slow)

    def _hold(self, items: dict[int, T], block: int, answer: tuple[Sequence[T], int]) -> None:
        if items is not self._items:
            return
        start = block * self._block
        if len(items) > _HELD:
            for index in [index for index in items if abs(index - start) > _HELD // 2]:
                del items[index]
        items.update(enumerate(answer[0], start))
        self.total = max(self.total, answer[1])  # some lists learn their length only as they are read
        self._arrived()

    def around(self, fetch: Fetch[T], anchor: Anchor | None, sort_key: SortKey | None) -> Stretch[T]:
        """The stretch that holds the anchor now, else the one at its old place."""

        def stretch(start: int, limit: int = self._block) -> Stretch[T]:
            return *fetch(max(start, 0), limit), max(start, 0)

        def holds(found: Stretch[T]) -> bool:
            return anchor is None or anchor.key in map(self._key_of, found[0])

        start = (anchor.place if anchor else 0) - self._block // 2
        first = found = stretch(start)
        if anchor is None or holds(first) or len(first[0]) == first[1]:
            return first
        if sort_key:
            low, high = 0, first[1]
            while found[0] and not holds(found):
                ends = [sort_key(self._key_of(found[0][end])) for end in (0, -1)]
                if ends[0] < sort_key(anchor.key):
                    low = found[2] + len(found[0])
                if sort_key(anchor.key) < ends[1]:
                    high = found[2]
                if low >= high or sort_key(anchor.key) in ends:
                    break
                found = stretch(max(low, (low + high - self._block) // 2))
            return found
        # In a list with the newest first, new rows push the others down.
        found = stretch(0, _FIRST_ROWS) if anchor.total is None else stretch(start + first[1] - anchor.total)
        return found if holds(found) else first
