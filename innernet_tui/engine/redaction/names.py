"""New names for the pages and branches whose names hold the text. Two that were different stay different."""

import re
from collections.abc import Iterable
from itertools import count

from innernet_tui.model.limits import NAME_CHARACTERS
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.names import name_key
from innernet_tui.text.redaction import Redactor


class Renames:
    """Each maps an old name to its new one, and holds only those that change."""

    def __init__(self, redactor: Redactor, pages: list[tuple[str, str]], branches: Iterable[str]) -> None:
        """`pages` has every slot with each spelling of its name."""
        self.slots: dict[str, str] = {}
        self.pages: dict[str, str] = {}
        self.branches: dict[str, str] = {}
        self._taken_branches = set(branches)

        taken = {slot[2:] for slot, _ in pages}
        by_key: dict[str, str] = {}
        for slot, name in pages:
            if redactor.is_in(name) and slot[2:] not in by_key:
                by_key[slot[2:]] = _unique(redactor.in_name(name), taken)
        for slot, name in pages:
            if new := by_key.get(slot[2:]):
                self.slots[slot], self.pages[name] = slot[:2] + name_key(new), new
        for name in sorted(self._taken_branches - {TRUNK}):
            self.rename_branch(name, redactor.in_name(name))

    def rename_branch(self, old: str, new: str) -> None:
        if new != old and old not in self.branches:
            self.branches[old] = _unique(new, self._taken_branches)

    def of(self, value: str) -> str | None:
        """The new name, if `value` is the old one of anything."""
        return self.branches.get(value) or self.slots.get(value) or self.pages.get(value)

    def in_message(self, message: str) -> str:
        """A branch's name is in lower case, so the text itself may not match it."""
        for old, new in self.branches.items():
            if old in message:
                message = re.sub(rf"(?<![\w-]){re.escape(old)}(?![\w-])", new, message)
        return message


def _unique(name: str, taken: set[str]) -> str:
    name = name[: NAME_CHARACTERS - 10].rstrip("/ ")
    candidates = (name if number == 1 else f"{name}-{number}" for number in count(1))
    free = next(candidate for candidate in candidates if name_key(candidate) not in taken)
    taken.add(name_key(free))
    return free
