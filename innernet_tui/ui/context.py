"""An intent as one types it, and exactly what `innernet_context` answers, in parts."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.connect.worktree import origin_of
from innernet_tui.json_values import to_json
from innernet_tui.model.context import DEFAULT_BUDGET, Context
from innernet_tui.model.pages import Kind
from innernet_tui.text.plurals import count
from innernet_tui.text.refs import parse_ref
from innernet_tui.text.tokens import compact_json
from innernet_tui.ui.kit.documents import lines
from innernet_tui.ui.kit.documents.document import Document, Stack
from innernet_tui.ui.kit.documents.source import PageDocument
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.list_rows import Fetch
from innernet_tui.ui.kit.preview.screen import Preview
from innernet_tui.ui.page_language import language_of
from innernet_tui.ui.search import QueryList, QueryScreen

_SUMMARY = "the whole answer"


class ContextText(NamedTuple):
    title: str
    note: str
    body: str
    kind: Kind = "dimension"


class ContextPart(NamedTuple):
    """A row of the list. `role` says which field of the reply it is."""

    name: str
    role: str
    gist: str
    texts: tuple[ContextText, ...]
    is_summary: bool = False

    def document(self) -> Document:
        rows: list[Document | lines.Line] = []
        for title, note, body, kind in self.texts:
            heading = lines.rule((title, "primary"), (f"  {note}" if note else "", "muted"))
            rows += [heading, PageDocument(body, language_of(kind)), lines.Line()]
        return Stack(rows)


def parts(context: Context) -> list[ContextPart]:
    """All of it first, and last the reply as it is sent."""
    each = [ContextPart(text.title, role, _gist(text.body), (text,)) for role, text in _texts(context)]
    everything = tuple(part.texts[0] for part in each) or (ContextText("nothing", "", "This memory is empty."),)
    reading = "the past too" if context.about_past else "the present"
    spent = f"{context.tokens:,}/{DEFAULT_BUDGET:,} tokens"
    whole = ContextPart("everything", reading if context.matched else "an overview", spent, everything, is_summary=True)
    sent = ContextText("as sent", "", compact_json(to_json(context)), "node")
    return [whole, *each, ContextPart(sent.title, "JSON", _gist(sent.body), (sent,))]


def _gist(body: str) -> str:
    """Its first words below the headings, which the name already gives."""
    return " ".join(word for line in body[:400].split("\n") if not line.startswith("#") for word in line.split())


def _texts(context: Context) -> Iterator[tuple[str, ContextText]]:
    if context.notice:
        yield "notice", ContextText("notice", "", context.notice)
    for excerpt in context.focus:
        kind: Kind = "node" if parse_ref(excerpt.ref).kind == "node" else "dimension"
        about = " · ".join([f"@{excerpt.version}", *excerpt.stale])
        yield "focus", ContextText(excerpt.ref, about, excerpt.content, kind)
    if context.periphery:
        refs = "\n".join(f"- {pointer.ref}" for pointer in context.periphery)
        yield "periphery", ContextText(count(len(context.periphery), "pointer"), "", refs)
    if repo := context.repo:
        yield "repo", ContextText(repo.branch, repo.sha, repo.subject)
    if handoff := context.handoff:
        who = handoff.sender or handoff.author
        about = f"{handoff.scope} · {who} · {handoff.date} · {count(handoff.behind, 'commit')} ago"
        yield "handoff", ContextText(handoff.ref, about, handoff.content)
    for change in context.changes:
        about = " · ".join([change.date, change.sender or change.author, *change.pages])
        yield "change", ContextText(change.ref, about, change.reason)


class PartList(QueryList[ContextPart]):
    NAME = "Intent"

    @override
    def fetcher(self) -> Fetch[ContextPart]:
        memory, intent = self.memory, self.filter

        def fetch(skip: int, limit: int) -> tuple[Sequence[ContextPart], int]:
            found = parts(self.ask(lambda: memory.context(intent, **origin_of())))
            return found[skip:], len(found)

        return fetch

    @override
    def key_of(self, item: ContextPart) -> Hashable:
        return _SUMMARY if item.is_summary else (item.role, item.name)

    @override
    def draw(self, item: ContextPart) -> tuple[StyledText, StyledText]:
        return [(Name(item.name), "bold")], [(item.role, "accent")]

    @override
    def draw_below(self, item: ContextPart) -> StyledText:
        return [(f"  {item.gist}", "muted")]

    @override
    def preview(self, item: ContextPart) -> Preview:
        return Preview((self.filter, self.key_of(item)), Name(item.name), lambda _: item.document(), version=item.texts)

    @override
    def action_open(self) -> None:
        """A part leads nowhere."""


def context_screen(memory: Memory) -> QueryScreen[None]:
    return QueryScreen(PartList(memory), "context", "Type an intent to see what an agent gets")
