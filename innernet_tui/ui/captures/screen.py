"""The captures, and beside each its text and what its fold did."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from typing import ClassVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.model.captures import Capture, CaptureList, RepoLine
from innernet_tui.model.changes import PatchList
from innernet_tui.text.labels import capture_origin, short_hash
from innernet_tui.text.truncate import truncate
from innernet_tui.ui import keys
from innernet_tui.ui.captures.waiting import fold_now, repo_line
from innernet_tui.ui.history.changes import ChangesScreen
from innernet_tui.ui.history.documents import SHOWN, patch_parts
from innernet_tui.ui.kit.documents import lines
from innernet_tui.ui.kit.documents.document import Document, Lines, Part, Stack
from innernet_tui.ui.kit.documents.source import PageDocument
from innernet_tui.ui.kit.frame.labels import age, ago, local_time
from innernet_tui.ui.kit.frame.painted import trail
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.list_rows import Fetch
from innernet_tui.ui.kit.preview.screen import ListPreviewScreen, Preview, PreviewList, remark_preview
from innernet_tui.ui.viewpoint import Point

_TITLE = 120
_WAITS, _UNMERGED, _FOLDED = ("○ ", "warning"), ("◐ ", "accent"), ("● ", "success")
_INVITATION = """
To capture every commit of a git repo:
`innernet-tui init`

To capture something by hand:
`innernet-tui capture "pricing: flat"`
"""


def _about(capture: Capture, failure: str | None) -> Iterator[Part]:
    yield lines.styled((truncate(capture.subject, _TITLE), "strong"))
    origin = capture_origin(capture.sha, capture.branch, capture.source)
    details = "".join(f" · {part}" for part in (origin, *(f"#{tag}" for tag in capture.tags)) if part)
    yield lines.styled(
        (capture.sender or capture.git_author or capture.author, "accent"),
        (details, "muted"),
        (" · not merged" * capture.unmerged, "note"),
    )
    yield lines.Line()
    if capture.fold is None:
        yield lines.rule(("awaits a fold", "modified"))
    else:
        yield lines.rule((f"folded in {short_hash(capture.fold)}", "strong"))
        yield from (lines.styled(line, gutter=[("→ ", "added")]) for line in capture.outcome)
        if not capture.outcome:
            yield lines.styled(("It changed no page. It stays in the log and in search.", "note"))
    if failure:
        yield lines.styled((f"The last fold failed. {' '.join(failure.split())}", "removed"))


def _document(capture: Capture, failure: str | None, found: PatchList | None) -> Document:
    """What the fold did comes first, as a message can be pages long."""
    whole = len(capture.subject) > _TITLE
    text = capture.content if whole else capture.content.partition("\n")[2].strip("\n")
    message: list[Part] = [lines.Line(), lines.rule(("message", "strong")), Lines(text.split("\n"))] if text else []
    return Stack([*_about(capture, failure), *message, *(patch_parts(found.patches, found.total) if found else ())])


class CapturesList(PreviewList[Capture]):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.CAPTURES]
    NAME = "Captures"
    BLOCK = 50

    def __init__(self, memory: Memory) -> None:
        super().__init__()
        self._memory = memory
        self._only_pending = False
        self.failure: str | None = None

    @override
    def label(self, tone: str) -> StyledText:
        return [("Awaiting a fold" if self._only_pending else self.NAME, tone)]

    @override
    def fetcher(self) -> Fetch[Capture]:
        listing = partial(self._memory.captures.list, pending=self._only_pending, contains=self.filter)

        def fetch(skip: int, limit: int) -> tuple[Sequence[Capture], int]:
            return (found := listing(skip=skip, limit=limit)).captures, found.total

        return fetch

    @override
    def key_of(self, item: Capture) -> Hashable:
        return item.number

    @override
    def draw(self, item: Capture) -> tuple[StyledText, StyledText]:
        mark = _WAITS if item.pending else _UNMERGED if item.unmerged else _FOLDED
        origin = short_hash(item.sha) or self.tag(item.source)
        return [mark, (origin and f"{origin} ", "muted"), (item.subject, "")], [(age(item.happened_at), "muted")]

    @override
    def footnote(self) -> StyledText:
        return [_WAITS, ("waits ", "muted"), _FOLDED, ("folded ", "muted"), _UNMERGED, ("unmerged", "muted")]

    @override
    def empty_note(self) -> str:
        if self.filter:
            return super().empty_note()
        return "Nothing waits." if self._only_pending else "None yet."

    @override
    def preview_of_nothing(self) -> Preview:
        if self.filter:
            return super().preview_of_nothing()
        if self._only_pending:
            return remark_preview("Nothing awaits a fold.")
        return Preview(None, "No captures yet", lambda _: PageDocument(_INVITATION))

    @override
    def preview(self, item: Capture) -> Preview:
        build = partial(_document, item, self.failure)
        fetch = partial(self._memory.history.patches, item.fold, limit=SHOWN) if item.fold else None
        title = f"capture {item.number} · {ago(item.happened_at)}"
        return Preview(item.number, title, build, fetch, (item.fold, self.failure), local_time(item.happened_at))

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "open":
            return not self.typing and self.selected is not None and self.selected.fold is not None
        return super().check_action(action, parameters)

    @override
    def action_open(self) -> None:
        if self.selected and (fold := self.selected.fold):
            self.app.push_screen(ChangesScreen(self._memory, Point(fold, short_hash(fold))))

    def action_switch(self) -> None:
        self._only_pending = not self._only_pending
        self.load()


class CapturesScreen(ListPreviewScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [keys.FOLD]
    SIDE_SHARE = 0.42

    def __init__(self, memory: Memory) -> None:
        self._list = CapturesList(memory)
        super().__init__([self._list])
        self._memory = memory
        self._repo: RepoLine | None = None
        self._pending = 0

    @override
    def on_mount(self) -> None:
        self._show_header()
        self.memory_changed()

    def on_resize(self) -> None:
        self._show_header()

    @override
    def memory_changed(self) -> None:
        captures = self._memory.captures
        self._list.load(keep=True)
        self.calls.read(lambda: (captures.repo(), captures.list(limit=1)), self._take, slot="state")

    def _take(self, state: tuple[RepoLine | None, CaptureList]) -> None:
        self._repo, self._pending, self._list.failure = state[0], state[1].pending, state[1].failure
        self._show_header()
        self.show_selection()

    def _show_header(self) -> None:
        room = self.app.size.width - len(self._memory.slug) - 16
        self.header.show(trail(self._memory.slug, "captures"), repo_line(self._repo, self._pending, room))

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "fold":
            return not self._list.typing and (self._pending > 0 or bool(self._list.failure))
        return super().check_action(action, parameters)

    def action_fold(self) -> None:
        fold_now(self.base, self._memory)
