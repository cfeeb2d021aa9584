"""Every page that a commit changed, or that differs between two points, and what undoing a commit would do."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from typing import ClassVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.backend.paging import batches
from innernet_tui.errors import InnernetError
from innernet_tui.model.changes import Patch
from innernet_tui.model.history import Undo
from innernet_tui.model.log import Commit
from innernet_tui.model.pages import Ref
from innernet_tui.text.labels import short_hash
from innernet_tui.text.page_diff import PageDiff, PagesDiff
from innernet_tui.text.plurals import count
from innernet_tui.text.same_word import plain_form
from innernet_tui.ui import keys
from innernet_tui.ui.diff.page_document import PageDiffDocument, ShownPage
from innernet_tui.ui.diff.patches import PatchDocuments, is_worth_comparing
from innernet_tui.ui.history.documents import commit_parts, patch_parts, title_parts
from innernet_tui.ui.history.marks import MARKS, change_name
from innernet_tui.ui.kit.documents.document import Document, Part, Stack
from innernet_tui.ui.kit.documents.lines import styled
from innernet_tui.ui.kit.frame.labels import first_line
from innernet_tui.ui.kit.frame.names import Name, name_pieces
from innernet_tui.ui.kit.frame.painted import trail
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.list_rows import Fetch, fixed
from innernet_tui.ui.kit.preview.document_screen import DocumentScreen
from innernet_tui.ui.kit.preview.framed_view import FramedView
from innernet_tui.ui.kit.preview.screen import ListPreviewScreen, Preview, PreviewList
from innernet_tui.ui.viewpoint import Point

_SCAN = 500
_MOST_COMPARED = 2_000_000  # characters


class ChangedPages(PreviewList[Patch]):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.CHANGES]
    NAME = "Changes"
    EMPTY = "No page changed."
    BLOCK = 50

    def __init__(self, memory: Memory, to: Point, since: Point | None) -> None:
        super().__init__()
        self.patches = partial(memory.history.patches, to.commit, since=since.commit if since else None)
        self.commit: Commit | None = None
        self._all: list[Patch] | None = None
        self._diffs: dict[Hashable, PageDiff] = {}  # of each block of the list, its pages compared together

    @property
    @override
    def is_slow(self) -> bool:
        return True  # a commit may change thousands of pages

    @override
    def fetcher(self) -> Fetch[Patch]:
        wanted = plain_form(self.filter)

        def fetch(skip: int, limit: int) -> tuple[Sequence[Patch], int]:
            if not wanted:
                found = self.patches(skip=skip, limit=limit)
                if is_worth_comparing(found.patches, _MOST_COMPARED):
                    self._diffs.update((page.ref, page) for page in PagesDiff(found.patches).pages)
                return found.patches, found.total
            if self._all is None:  # the backend does not filter these, so the first filter reads them all
                listed = batches(lambda cursor: self.patches(cursor=cursor, limit=_SCAN))
                self._all = [patch for batch in listed for patch in batch.patches]
            return fixed([patch for patch in self._all if wanted in plain_form(change_name(patch.change))])(skip, limit)

        return fetch

    @override
    def key_of(self, item: Patch) -> Hashable:
        return Ref(item.change.name, item.change.kind)

    @override
    def draw(self, item: Patch) -> tuple[StyledText, StyledText]:
        name = name_pieces(change_name(item.change), self.outer_size.width - 6)
        return [MARKS[item.change.status], (" ", ""), *name], ()

    @override
    def preview(self, item: Patch) -> Preview:
        return self._preview(Name(change_name(item.change)), [item])

    @override
    def preview_of_nothing(self) -> Preview:
        return self._preview("", []) if self.commit else super().preview_of_nothing()

    def _preview(self, title: str, patches: list[Patch]) -> Preview:
        parts: list[Part] = list(commit_parts(self.commit)) if self.commit else []
        for patch in patches:
            parts += [*(title_parts(patch) if self.commit else ()), partial(self._document, patch)]
        return Preview(title, title, lambda _: Stack(parts), version=self.commit)

    def _document(self, patch: Patch) -> Document:
        diff = self._diffs.get(self.key_of(patch))
        return PageDiffDocument(ShownPage.of(diff)) if diff else PatchDocuments([patch]).document(0)

    @override
    def action_open(self) -> None:
        self.screen.set_focus(self.screen.query_one(FramedView))


class ChangesScreen(ListPreviewScreen[None]):
    """Opens on the page `at`, if that is among the changes."""

    def __init__(self, memory: Memory, to: Point, since: Point | None = None, at: Ref | None = None) -> None:
        self._list = ChangedPages(memory, to, since)
        super().__init__([self._list])
        self._memory, self._to, self._since, self._at = memory, to, since, at
        self._trail = trail(memory.slug, f"{since.label} → {to.label}" if since else to.label)

    @override
    def on_mount(self) -> None:
        self.header.show(self._trail)
        self._list.load(find=self._at)
        if self._since is None:
            self.calls.read(partial(self._memory.history.commit, self._to.commit), self._introduce)

    def _introduce(self, commit: Commit) -> None:
        self._list.commit = commit
        self.header.show([*self._trail, (f"  {first_line(commit.message)}", "")])
        self.show_selection()


def _outcome(undo: Undo, commit: Commit) -> Iterator[Part]:
    if undo.overlaps:
        yield styled(("! Later edits overlap", "conflict"), f" in {', '.join(undo.overlaps)}.")
        yield styled(f"Nothing changes yet: the undo will wait on the branch {undo.waits_on}, for you to resolve.")
    else:
        changes = f"changes {count(len(undo.patches), 'page')}" if undo.patches else "reverses it"
        yield styled(f"A new commit on {commit.branch} {changes}. Later edits are kept.")
    if undo.reopens:
        yield styled(f"The branch {undo.reopens} becomes active again, and can be merged again.")


class UndoScreen(DocumentScreen[Undo]):
    """Answers what was done. If the memory moves, the preview follows it."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.UNDO]

    def __init__(self, memory: Memory, commit: Commit) -> None:
        super().__init__(memory.slug, commit.branch, "undo")
        self._undo, self._commit = partial(memory.history.undo, commit.hash), commit
        self._previewed = self._undoing = False

    @override
    def on_mount(self) -> None:
        self.view.caption(f"Undo {short_hash(self._commit.hash)} {first_line(self._commit.message)}")
        self.memory_changed()

    @override
    def memory_changed(self) -> None:
        if not self._undoing:
            self._previewed = False
            self.fetch(partial(self._undo, preview=True), self._show)

    def _show(self, undo: Undo) -> None:
        self._previewed = True
        self.view.show(Stack([*_outcome(undo, self._commit), *patch_parts(undo.patches)]), keep_place=True)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._undoing and (action != "confirm" or self._previewed)

    def action_confirm(self) -> None:
        self._undoing = True
        self.calls.write(self._undo, self.finish, failed=self._refused)

    def _refused(self, error: InnernetError) -> None:
        self._undoing = False
        self.calls.report(error)
