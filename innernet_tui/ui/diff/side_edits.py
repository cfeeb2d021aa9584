"""What one side did to some lines of the base. Words are compared only when a line is shown."""

from collections.abc import Sequence
from itertools import count

from innernet_tui.text.diff import Hunk, hunks
from innernet_tui.ui.diff.words import INVISIBLE, Range, by_line, changed_words, is_rewritten, pair_lines

_WHOLE_HUNK_LINES = 200  # a longer hunk has its words compared a row at a time


class Edits:
    def __init__(self, base: Sequence[str], side: Sequence[str], old: range, new: range) -> None:
        self._base, self._side = base, side
        self.partner: dict[int, int | None] = {}  # of each base line
        self.inserted: dict[int, list[int]] = {}  # by the base line that follows
        self.origin: dict[int, int | None] = {}  # of each line that the side wrote
        self.touched: set[int] = set()
        self._whole: dict[int, Hunk] = {}  # the hunks whose words are compared as a whole, by base line
        self._whole_new: dict[int, Hunk] = {}  # and by the side's line
        self._old: dict[int, list[Range]] = {}
        self._new: dict[int, list[Range]] = {}
        i, j = old.start, new.start
        for found in hunks(base[old.start : old.stop], side[new.start : new.stop]):
            hunk = Hunk(*(line + old.start for line in found[:2]), *(line + new.start for line in found[2:]))
            self.partner.update(zip(range(i, hunk.a_start), count(j)))
            self._add(hunk)
            i, j = hunk.a_end, hunk.b_end
        self.partner.update(zip(range(i, old.stop), count(j)))

    def _add(self, hunk: Hunk) -> None:
        old, new = self._base[hunk.a_start : hunk.a_end], self._side[hunk.b_start : hunk.b_end]
        self.touched.update(range(hunk.a_start, hunk.a_end))
        following = hunk.a_start
        for i, j in pair_lines(old, new):
            if j is not None:
                self.origin[hunk.b_start + j] = None if i is None else following
            if i is not None:
                self.partner[following] = None if j is None else hunk.b_start + j
                following += 1
            elif j is not None:
                self.inserted.setdefault(following, []).append(hunk.b_start + j)
        if old and new and len(old) + len(new) <= _WHOLE_HUNK_LINES:
            self._whole.update(dict.fromkeys(range(hunk.a_start, hunk.a_end), hunk))
            self._whole_new.update(dict.fromkeys(range(hunk.b_start, hunk.b_end), hunk))

    def _compare(self, hunk: Hunk) -> None:
        old, new = self._base[hunk.a_start : hunk.a_end], self._side[hunk.b_start : hunk.b_end]
        i, j = hunk.a_start, hunk.b_start
        texts = "\n".join(old), "\n".join(new)
        removed, added = words = changed_words(*texts)
        if all(map(is_rewritten, texts, words)):
            removed = added = []
        self._old.update(enumerate(by_line(old, removed), i))
        self._new.update(enumerate(by_line(new, added), j))
        # Beside changed words, spacing does not count. But it is marked in a line where nothing else changed.
        for line in range(hunk.a_start, hunk.a_end):
            partner = self.partner[line]
            if partner is None or self._old[line] or self._new.get(partner):
                continue
            if INVISIBLE.sub("", self._base[line]) == INVISIBLE.sub("", self._side[partner]):
                self._old[line], self._new[partner] = changed_words(self._base[line], self._side[partner])

    def removed(self, line: int) -> list[Range]:
        if line in self.touched and line not in self._old:
            if line in self._whole:
                self._compare(self._whole[line])
            elif (partner := self.partner[line]) is not None:
                self._compare(Hunk(line, line + 1, partner, partner + 1))
        return self._old.get(line, [])

    def added(self, line: int) -> list[Range]:
        origin = self._whole_new[line].a_start if line in self._whole_new else self.origin.get(line)
        if origin is not None:
            self.removed(origin)
        return self._new.get(line, [])
