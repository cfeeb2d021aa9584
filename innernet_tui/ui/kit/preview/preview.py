"""What a row shows on the right, and the fetching of it."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, NamedTuple

from innernet_tui.errors import InnernetError
from innernet_tui.ui.kit.backend_calls import Calls
from innernet_tui.ui.kit.documents.document import Document, Lines
from innernet_tui.ui.kit.documents.lines import styled

_KEPT = 48


class Preview(NamedTuple):
    """`build` makes the document from what `fetch` returns, or from None if there is nothing to fetch.

    Previews of one `subject` are versions of the same thing, and the reader keeps their place between them.
    Those with the same `version` too are the same. `line` is where to start reading. A fetch that can
    be slow even on a local memory has something to show `meanwhile`.
    """

    subject: Hashable
    title: str
    build: Callable[[Any], Document]
    fetch: Callable[[], Any] | None = None
    version: Hashable = None
    subtitle: str = ""
    line: int | None = None
    meanwhile: Callable[[], Document] | None = None

    @property
    def key(self) -> Hashable:
        return self.subject, self.version


def remark(text: str) -> Document:
    return Lines(["", styled((text, "note"))])


def failure(problem: object) -> Document:
    return Lines(["", styled((str(problem), "removed"), gutter=[("✗ ", "removed strong")])])


def remark_preview(text: str, title: str = "", document: Callable[[str], Document] = remark) -> Preview:
    return Preview(("remark", text), title, lambda _: document(text))


class Fetcher:
    """Fetches the wanted preview. Over a network it fetches the neighbours too, and keeps the latest answers."""

    def __init__(self, calls: Calls, fetches_ahead: bool, deliver: Callable[[Preview, Document], None]) -> None:
        self._calls, self._fetches_ahead, self._deliver = calls, fetches_ahead, deliver
        self.has_failed = False
        self._wanted: Preview | None = None
        self._kept: dict[Hashable, object] = {}
        self._asked: set[Hashable] = set()

    def want(self, preview: Preview, neighbours: Callable[[], Sequence[Preview]]) -> bool:
        """Whether it was delivered at once."""
        self._wanted, self.has_failed = preview, False
        if preview.fetch is None or preview.key in self._kept:
            self._arrived(preview.key, self._kept.pop(preview.key, None))
        near = neighbours() if preview.fetch and self._fetches_ahead else ()
        missing = {one.key: one for one in (self._wanted, *near) if one and one.fetch and one.key not in self._kept}
        for key in self._asked - missing.keys():
            self._calls.forget((self, key))
        asked, self._asked = self._asked, set(missing)
        for key, one in missing.items():
            if one.fetch and key not in asked:
                self._calls.read(
                    one.fetch,
                    partial(self._arrived, key),
                    slot=(self, key),
                    failed=partial(self._failed, key),
                    slow=one.meanwhile is not None,
                )
        return self._wanted is None

    def at_hand(self, preview: Preview) -> object:
        """What its fetch answered, if that is kept."""
        return self._kept.get(preview.key)

    def _arrived(self, key: Hashable, answer: object) -> None:
        if answer is not None and self._fetches_ahead:
            self._kept[key] = answer
            if len(self._kept) > _KEPT:
                del self._kept[next(iter(self._kept))]
        if preview := self._claim(key):
            self._deliver(preview, preview.build(answer))

    def _failed(self, key: Hashable, error: InnernetError) -> None:
        if preview := self._claim(key):
            self.has_failed = True
            self._deliver(preview, failure(error))

    def _claim(self, key: Hashable) -> Preview | None:
        self._asked.discard(key)
        if self._wanted is None or self._wanted.key != key:
            return None
        preview, self._wanted = self._wanted, None
        return preview
