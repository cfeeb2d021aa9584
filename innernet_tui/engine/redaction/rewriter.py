"""Each stored thing as it would have been, had the text never been written.

Serials, lineages and times stay, so whatever names a commit or a page by them needs no change. Whatever names one by
its hash gets the new hash: a kept hash would let a short secret be guessed.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import count
from typing import Any, Literal, cast, get_args, get_origin, get_type_hints

from innernet_tui.engine.store.contents import stored_form
from innernet_tui.engine.store.details import CommitDetails
from innernet_tui.engine.store.records import HandoffRecord, Record, Shift, Write, digest
from innernet_tui.model.limits import NAME_CHARACTERS, PAGE_BYTES
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.decoding import normalise
from innernet_tui.text.names import name_key
from innernet_tui.text.redaction import Redactor

HASH = re.compile(r"\b[0-9a-f]{40}\b")
_SHORT_HASH = 7


class Renames:
    """Each maps an old name to its new one, and holds only those that change. Two that differed still differ."""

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


class Rewriter:
    """Give it every text, and then the commits in order: each may name what came before it.

    `hashes` maps the old hash of each text and commit that has changed to its new one.
    """

    def __init__(self, redactor: Redactor, renames: Renames) -> None:
        self.redactor, self.renames = redactor, renames
        self.hashes: dict[str, str] = {}

    def text(self, version: str, text: str, *, is_node: bool) -> str:
        if not self.redactor.is_in(text):
            return text
        if is_node:
            new = stored_form(self.redactor.in_json(text), "being redacted", "node")
        else:
            new = normalise(self.redactor.in_text(text), "A page, once redacted,", PAGE_BYTES)
        self.hashes[version] = digest(new.encode())
        return new

    def commit(self, hash: str, old: Record) -> Record:
        renames = self.renames
        if old.action == "fork" and (undone := old.details.get("undoes", "")) in self.hashes:
            # An undo that waits on a branch is named after the start of its commit's hash.
            name = old.branch.replace(undone[:_SHORT_HASH], self.hashes[undone][:_SHORT_HASH])
            renames.rename_branch(old.branch, name)
        new = old._replace(
            parent=self._hash(old.parent),
            branch=renames.branches.get(old.branch, old.branch),
            message=self._prose(old.message),
            author=self.redactor.in_text(old.author),
            writes=tuple(sorted(map(self._write, old.writes))),
            shifts=tuple(sorted(map(self._shift, old.shifts))),
            attachment=self._hash(old.attachment),
            details=self._details(old.details),
        )
        if new != old:
            self.hashes[hash] = new.hash()
        return new

    def handoff(self, old: HandoffRecord) -> HandoffRecord:
        scope, author = self.redactor.in_text(old.scope), self.redactor.in_text(old.author)
        return old._replace(scope=scope, author=author, content=self._prose(old.content))

    def row(self, old: Any) -> Any:
        """A row of any side table. A column that may hold only certain words keeps them."""
        fixed = _literal_fields(old.__class__)
        return old._replace(
            **{field: self._value(value) for field, value in old._asdict().items() if field not in fixed}
        )

    def finds_in(self, value: Any) -> bool:
        """Whether the text itself is in this JSON value, and not merely a hash that changes."""
        if isinstance(value, Mapping):
            return self.finds_in(list(value.values()))
        if isinstance(value, list):
            return any(map(self.finds_in, value))
        if not isinstance(value, str) or self.redactor.is_only_in_an_id(value):
            return False
        return self.redactor.in_message(value) != value

    def _hash(self, hash: str | None) -> str | None:
        return self.hashes.get(hash or "", hash)

    def _write(self, old: Write) -> Write:
        if old.slot in self.renames.slots:
            old = old._replace(slot=self.renames.slots[old.slot], name=self.renames.pages[old.name])
        return old._replace(version=self._hash(old.version))

    def _shift(self, old: Shift) -> Shift:
        branch, slot = self.renames.branches.get(old.branch, old.branch), self.renames.slots.get(old.slot, old.slot)
        return old._replace(branch=branch, slot=slot)

    def _details(self, old: CommitDetails) -> CommitDetails:
        new = cast(CommitDetails, {key: self._value(value) for key, value in old.items()})
        if "statuses" in old:
            branches = self.renames.branches
            new["statuses"] = {branches.get(name, name): status for name, status in old["statuses"].items()}
        if new.get("key") != old.get("key"):  # no two captures may share one
            new["key"] += f" {old['number']}"
        return new

    def _value(self, value: Any) -> Any:
        """Any JSON value."""
        if isinstance(value, Mapping):  # its keys are names or topics, in lower case
            return {self.renames.of(key) or self.redactor.in_name(key): self._value(one) for key, one in value.items()}
        if isinstance(value, list):
            return list(map(self._value, value))
        if not isinstance(value, str) or value == TRUNK:
            return value
        if self.redactor.is_only_in_an_id(value):
            return self._with_new_hashes(value)
        return self.renames.of(value) or self._prose(value)

    def _prose(self, text: str) -> str:
        return self.redactor.in_message(self.renames.in_message(self._with_new_hashes(text)))

    def _with_new_hashes(self, text: str) -> str:
        return HASH.sub(lambda found: self.hashes.get(found[0], found[0]), text)


@cache
def _literal_fields(row: type) -> set[str]:
    hints = get_type_hints(row).items()
    return {field for field, hint in hints if any(get_origin(one) is Literal for one in (hint, *get_args(hint)))}
