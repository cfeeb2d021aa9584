"""Superseding a fact: pick its line, then say what is true now."""

from functools import partial
from itertools import pairwise
from typing import ClassVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import Moved, StaleWrite
from innernet_tui.model.links import TextPlace
from innernet_tui.model.pages import ABSENT, TRUNK, Page, Saved
from innernet_tui.text import ledger
from innernet_tui.text.facts import fact_in
from innernet_tui.text.labels import still_stated_note
from innernet_tui.text.sentences import sentences_in
from innernet_tui.ui import keys
from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt
from innernet_tui.ui.kit.documents.source import PageDocument
from innernet_tui.ui.kit.preview.document_screen import DocumentScreen


def _cut_at_sentences(text: str) -> list[str]:
    starts = [sentence.start for sentence in sentences_in(text)]
    return [text[start:end] for start, end in pairwise([0, *starts[1:], len(text)])]


def _changed_sentences(was: str, now: str, body: str) -> tuple[str, str]:
    """A ledger line should hold the sentence that changed, not its whole paragraph."""
    old, new = _cut_at_sentences(was), _cut_at_sentences(now)
    for end in (0, -1):
        while len(old) > 1 and len(new) > 1 and old[end] == new[end]:
            del old[end], new[end]
    less = "".join(old).strip(), "".join(new).strip()
    return less if all(less) and body.count(less[0]) == 1 else (was, now)


class FactScreen(DocumentScreen[Saved]):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.FACT]

    def __init__(self, memory: Memory, branch: str | None, name: str, line: int) -> None:
        super().__init__(memory.slug, branch or TRUNK, name, "supersede")
        self._read = partial(memory.pages.read, name, branch=branch)
        self._supersede = partial(memory.pages.supersede, name, branch=branch)
        self._page, self._line = (memory.slug, branch, name), line
        self._memory, self._branch = memory, branch
        self._superseded = ("", "")
        self._body, self._version = "", ""
        self._lines: list[str] = []

    @override
    def on_mount(self) -> None:
        self.view.caption("Which line is no longer true?")
        self.memory_changed()

    @override
    def memory_changed(self) -> None:
        self.calls.read(self._read, self._show, slot=self)

    def _show(self, page: Page) -> None:
        first = not self._version
        self._body, self._version = ledger.body(page.content), page.version
        self._lines = self._body.split("\n")
        self.view.show(PageDocument(self._body), cursor=True, keep_place=not first)
        if first:
            stating = (n for n, line in enumerate(self._lines) if n >= self._line and line.strip()[:1] not in "#")
            self.view.go_to_line(next(stating, self._line))

    @property
    def _chosen(self) -> str:
        line = self.view.cursor_line
        return "" if line is None or line >= len(self._lines) else self._lines[line].strip()

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "pick" or any(map(str.isalnum, self._chosen))

    def action_pick(self) -> None:
        fact = fact_in(self._chosen)
        was = fact.value if self._body.count(fact.value) == 1 else self._chosen
        fields = (
            *(Field(label, was, wraps=True) for label in ("Was", "Now")),
            Field("Topic", placeholder=fact.key, required=False),
        )
        note = "The page will say what is true now, and its ledger what was."
        form = Prompt("Supersede", *fields, note=note, write=self._write, focus=1, about=(self._page, self._chosen))
        self.app.push_screen(form, lambda saved: self._look_elsewhere(saved) if saved else None)

    def _look_elsewhere(self, saved: Saved) -> None:
        def found(places: tuple[TextPlace, ...]) -> None:
            if places:
                self.app.notify(still_stated_note(places))
            self.finish(saved)

        read = partial(self._memory.links.still_stated, *self._superseded, branch=self._branch)
        self.view.caption("Looking for the old value on other pages…")
        self.calls.read(read, found, slow=True, failed=lambda _: self.finish(saved))

    def _write(self, was: str, now: str, topic: str) -> Saved:
        self._superseded = _changed_sentences(was, now, self._body)
        try:
            return self._supersede(*self._superseded, topic=topic, base=self._version)
        except StaleWrite as stale:
            current = stale.pages[0].current
            self._version = current.version if current else ABSENT
            raise Moved("The page has just changed. Accept again to supersede this in its new text.") from None
