"""The diffs of several patches, for a screen that only shows them."""

from collections.abc import Sequence
from functools import cached_property

from innernet_tui.model.changes import Patch
from innernet_tui.text.page_diff import FIRST_LOOK, PageDiff, PagesDiff, diff_of_page, rest_of
from innernet_tui.ui.diff.page_document import PageDiffDocument, ShownPage
from innernet_tui.ui.kit.documents.document import Document, Stack

_MOST_AT_A_KEY = 300_000  # characters


class PatchDocuments:
    """For reading one under another. Nothing is compared until it is scrolled to.

    The pages are compared together, which finds what moves and repeats among them, unless that would hold up a key.
    """

    def __init__(self, patches: Sequence[Patch]) -> None:
        self._patches = patches

    def document(self, index: int) -> Document:
        if self._together:
            page = self._together[index]
            repeats = page.among.repeats.all
            known = {repeat.key for repeat in repeats if repeat.places[0].page != page.new.name}
            return PageDiffDocument(ShownPage.of(page, known))
        page = diff_of_page(self._patches[index], most_lines=FIRST_LOOK)
        first = PageDiffDocument(ShownPage.of(page))
        return Stack([first, lambda: PageDiffDocument(ShownPage.of(rest_of(page)))]) if page.left else first

    @cached_property
    def _together(self) -> list[PageDiff]:
        return PagesDiff(self._patches).pages if is_worth_comparing(self._patches, _MOST_AT_A_KEY) else []


def is_worth_comparing(patches: Sequence[Patch], most_characters: int) -> bool:
    """Whether to compare them together. Among pages that are all new, nothing has moved."""
    size = sum(len(page.content) for patch in patches for page in (patch.before, patch.after) if page)
    return len(patches) > 1 and size <= most_characters and any(patch.before for patch in patches)
