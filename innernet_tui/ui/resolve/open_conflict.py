"""A conflict being worked on, with the draft that makes the work outlast the app."""

import hashlib
import json
from functools import cached_property
from typing import Any

from innernet_tui.ui.diff.document import Versions
from innernet_tui.ui.kit.documents.source import Source
from innernet_tui.ui.kit.draft_files import DraftFile
from innernet_tui.ui.page_language import language_of
from innernet_tui.ui.resolve.blocks import RegionChoice, ResultBlock
from innernet_tui.ui.resolve.conflict import Conflict, Sides
from innernet_tui.ui.resolve.conflict_versions import versions_of
from innernet_tui.ui.resolve.resolver import Resolver
from innernet_tui.ui.resolve.saved_choices import SavedBlock, from_json, has_typing


class OpenConflict:
    """`earlier` is the same page's case from before a side moved.

    `unread` is text that an outside editor saved and the resolver has not taken: the editor failed, the markers
    were broken, or the app died. The editor opens on it next time.
    """

    resolver: Resolver
    unread: str | None

    def __init__(self, conflict: Conflict, draft: DraftFile, earlier: "OpenConflict | None" = None) -> None:
        self.conflict, self.draft = conflict, draft
        if earlier:
            work, self.unread, digest = earlier.resolver.kept(), earlier.unread, earlier._digest
        else:
            work, self.unread, digest = _load(draft)
        if self.unread is not None and digest != self._digest:
            # Taking it now would put back what a side has changed since, so it waits for a look.
            typed = RegionChoice("conflict", Sides("", "", ""), choice="typed", typed=self.unread)
            work.append(SavedBlock((0, 0, 0), ResultBlock(Sides(conflict.base or "", "", ""), (typed,), touched=True)))
            self.unread = None
        self.resolver = Resolver(conflict, work)

    @cached_property
    def versions(self) -> Versions:
        return versions_of(self.resolver)

    @cached_property
    def source(self) -> Source:
        """The fork point's text."""
        shown = (side.source for side in self.versions.sides if side.role == "removed")
        return next(shown, Source("", language_of(self.conflict.kind)))

    @cached_property
    def _digest(self) -> str:
        return hashlib.sha256(json.dumps(self.conflict.texts).encode()).hexdigest()

    def keep(self, typing: str | None = None, *, lending: bool = False) -> None:
        """Bring the draft up to date. Call it with `lending` before an outside editor opens."""
        work = self.resolver.kept(typing)
        unread = self.unread is not None or lending
        if work or unread:
            self.draft.save({"work": work, "unread": self.unread, "digest": self._digest if unread else ""})
            self.draft.take_back()
        else:
            self.draft.discard()


def typed_text(data: dict[str, Any], lent: str | None) -> str | None:
    """All that was typed in a case's draft, here or in an outside editor, which saved the file that it was `lent`."""
    typed = [kept.block.draft() for kept in _work_in(data) if has_typing(kept.block)]
    return "\n".join(filter(None, [*typed, lent or data.get("unread")])) or None


def release(draft: DraftFile) -> bool:
    """The draft's conflict is gone, and so are its choices. True if it stays, because it holds typed text."""
    if (data := draft.load()) is None:
        return False
    if typed_text(data, _rescued(draft)) is None:
        draft.discard()
        return False
    return True


def _load(draft: DraftFile) -> tuple[list[SavedBlock], str | None, str]:
    data = draft.load() or {}
    return _work_in(data), _rescued(draft) or data.get("unread"), data.get("digest", "")


def _rescued(draft: DraftFile) -> str | None:
    try:
        return draft.rescued()
    except UnicodeDecodeError:
        draft.set_aside()
        return None


def _work_in(data: dict[str, Any]) -> list[SavedBlock]:
    try:
        return from_json(data.get("work", ()))
    except (TypeError, ValueError):  # not a resolver's draft
        return []
