"""Which folders of the pages pane are open, and how a row of the tree looks."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from posixpath import basename

from innernet_tui.model.pages import PageEntry, PageList
from innernet_tui.text.names import name_key
from innernet_tui.text.plurals import count
from innernet_tui.text.tree import folders_of, order_of, tree_rows
from innernet_tui.ui.kit.documents.document import Document
from innernet_tui.ui.kit.documents.rendered import RenderedPage
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.preview.preview import Preview
from innernet_tui.ui.viewpoint import Viewpoint

_LISTED = 200
_DEEPEST_INDENT = 5
_ROOMY = 40  # cells


def is_folder(entry: PageEntry) -> bool:
    return entry.name.endswith("/")


class PageTree:
    def __init__(self) -> None:
        self._open: set[str] = set()

    @property
    def opened(self) -> list[str]:
        return sorted(self._open)

    def toggle(self, folder: str) -> None:
        self._open ^= {name_key(folder)}

    def open_down_to(self, name: str) -> None:
        self._open.update(map(name_key, folders_of(name)))

    def rows_of(self, every_page: Sequence[PageEntry]) -> list[PageEntry]:
        return tree_rows(lambda place: every_page[bisect_right(every_page, place, key=order_of) :], self._open)

    def draw(self, entry: PageEntry, width: int) -> StyledText:
        indent = " " * (1 if width < _ROOMY else 2) * min(len(folders_of(entry.name)), _DEEPEST_INDENT)
        if not is_folder(entry):
            return [(indent + "  ", ""), (Name(basename(entry.name)), "")]
        arrow = "▾ " if name_key(entry.name) in self._open else "▸ "
        return [(indent + arrow, "muted"), (Name(basename(entry.name[:-1])), "primary"), ("/", "muted")]


def folder_preview(place: Viewpoint, folder: str, revision: str) -> Preview:
    """Its pages, as links."""

    def build(found: PageList) -> Document:
        inside = [page.name for page in found.pages if name_key(page.name).startswith(name_key(folder))]
        items = [f"- [[/{name}|{name.split('/', folder.count('/'))[-1]}]]" for name in inside]
        size = f"The first {len(inside)} pages" if found.next else count(len(inside), "page")
        return RenderedPage("\n".join([f"*{size}*\n", *items]))

    fetch = partial(
        place.memory.pages.list,
        branch=place.branch,
        at=place.at,
        kind="dimension",
        contains=folder,
        limit=_LISTED,
    )
    return Preview((place.memory.slug, folder), Name(folder), build, fetch, (revision, place.branch, place.at))
