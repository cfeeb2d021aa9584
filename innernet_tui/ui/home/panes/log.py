"""The commits of the branch that the home screen shows, and the filter that narrows them."""

import re
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, ClassVar, cast, get_args

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.errors import InvalidInput
from innernet_tui.model.actors import Trigger
from innernet_tui.model.log import Commit, LogFilter
from innernet_tui.model.overview import Overview
from innernet_tui.model.pages import Ref
from innernet_tui.text.labels import published_as, short_hash
from innernet_tui.ui import keys
from innernet_tui.ui.home.pane import HomePane
from innernet_tui.ui.home.panes.pages import page_document
from innernet_tui.ui.kit.cells import crop
from innernet_tui.ui.kit.frame.labels import age, first_line
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.styled_text import Piece, StyledText
from innernet_tui.ui.kit.list_rows import Fetch
from innernet_tui.ui.kit.preview.screen import Preview, remark_preview
from innernet_tui.ui.viewpoint import Point

if TYPE_CHECKING:
    from innernet_tui.model.history import Undo

_NODES: dict[str, Piece] = {
    "genesis": ("◎", "muted"),
    "merge": ("◆", "secondary"),
    "fork": ("↳", "accent"),
    "undo": ("↶", "error"),
    "capture": ("·", "muted"),
    "fold": ("≡", "success"),
}
_AUTHOR_FITS, _HASH_FITS = 38, 64  # the pane's width from which each is shown
_AUTHOR_CELLS = 11
_FILTERS = "Filter by a hash or words of the message, and by page:NAME, node:ID, by:AUTHOR or trigger:TRIGGER."
# A value is a word, or is quoted with any quote inside it doubled. The closing quote may be still to come.
_FIELD = r'(?i)(?<!\S)(page|node|trigger|author|by):(?:"((?:[^"]|"")*)"?|(\S*))'


class LogPane(HomePane[Commit]):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.LOG]
    NAME = "Log"
    NEWEST_FIRST = True
    _whole = False

    @override
    def fetcher(self) -> Fetch[Commit]:
        log, query = partial(self.memory.history.log, branch=self.home.viewpoint.branch), self.filter

        def fetch(skip: int, limit: int) -> tuple[Sequence[Commit], int]:
            found = log(where=parse_filter(query), skip=skip, limit=limit)
            return found.commits, found.total

        return fetch

    @override
    def first_rows(self, overview: Overview) -> tuple[Sequence[Commit], int]:
        return overview.log.commits, overview.log.total

    @override
    def key_of(self, item: Commit) -> Hashable:
        return item.hash

    @override
    def place_of(self, item: Commit) -> int:
        """Trunk's log may go on into git's history, which has numbers of its own."""
        newest = self.home.overview.log.commits[0] if self.home.overview else None
        if newest and newest.branch == item.branch:
            return newest.number - item.number
        return self.length - item.number + 1

    @override
    def draw(self, item: Commit) -> tuple[StyledText, StyledText]:
        place = self.home.viewpoint
        line = [_NODES.get(item.action, ("•", "primary")), (" ", "")]
        if item.hash in (place.at, place.mark and place.mark.commit):
            tone = "warning reverse" if item.hash == place.at else "accent reverse"
            line += [(short_hash(item.hash), tone), (" ", "")]
        elif self.outer_size.width >= _HASH_FITS:
            line.append((f"{short_hash(item.hash)} ", "muted"))
        if item.forks and self.outer_size.width < _AUTHOR_FITS:  # a name would leave no room for the message
            line.append(("↳ ", "accent"))
        elif item.forks:
            more = f"+{len(item.forks) - 1}" if len(item.forks) > 1 else ""
            line.append((f"↳{self.tag(item.forks[0])}{more} ", "accent"))
        author = [(f"{crop(item.author, _AUTHOR_CELLS)} ", "accent")] if self.outer_size.width >= _AUTHOR_FITS else []
        git = published_as(item)
        is_a_sync = item.message.startswith("Sync ")  # a sync's own message does not say why
        message = git.message if git and is_a_sync else item.message
        return [*line, (first_line(message), "")], [*author, (age(item.created_at), "muted")]

    @property
    def page(self) -> Ref | None:
        """The page whose log this is."""
        with suppress(InvalidInput):
            if self.filter and (where := parse_filter(self.filter)) and where.page:
                return Ref(where.page, where.kind)
        return None

    @override
    def preview(self, item: Commit) -> Preview:
        from innernet_tui.ui.history.documents import commit_preview, comparison_preview, page_at

        memory, page = self.memory, self.page
        if page and self._whole:
            fetch, when = partial(page_at, memory, page, item.hash), f"as of {short_hash(item.hash)}"
            return Preview((item.hash, page, "whole"), Name(page.name), page_document, fetch, subtitle=when)
        if mark := self.home.viewpoint.mark:
            revision = self.home.overview and self.home.overview.revision
            return comparison_preview(memory, mark, Point(item.hash, short_hash(item.hash)), revision, page)
        return commit_preview(memory, item, page)

    @override
    def footnote(self) -> StyledText:
        return [("page: node: by: trigger:", "muted")] if self.typing else ()

    @override
    def preview_of_nothing(self) -> Preview:
        return remark_preview(f"Nothing matches. {_FILTERS}", self.NAME)

    @override
    def applies(self, action: str, item: Commit | None) -> bool:
        if action == "undo":
            return item is not None and item.action not in ("genesis", "fork", "capture")
        return item is not None and (action != "whole" or self.page is not None)

    @override
    def word_for_opening(self) -> str | None:
        return "compare" if self.home.viewpoint.mark else None

    @override
    def branch_changed(self) -> None:
        self.clear()

    def show_page(self, ref: Ref) -> None:
        self.clear()
        self.set_filter(page_query(ref))
        self.home.set_focus(self)

    @override
    def action_open(self) -> None:
        if item := self.selected:
            self.open_changes(Point(item.hash, short_hash(item.hash)), self.home.viewpoint.mark)

    def action_compare(self) -> None:
        if item := self.selected:
            self.mark_for_comparing(Point(item.hash, short_hash(item.hash)))

    def action_whole(self) -> None:
        self._whole = not self._whole
        self.changed()

    def action_browse(self) -> None:
        if item := self.selected:
            self.home.go(self.home.viewpoint._replace(at=item.hash))
            self.home.focus_pane("pages")

    def action_undo(self) -> None:
        from innernet_tui.ui.history.changes import UndoScreen

        if item := self.selected:
            self.app.push_screen(UndoScreen(self.memory, item), self._undone)

    def _undone(self, undo: "Undo | None") -> None:
        if undo and (branch := undo.waits_on):
            self.home.reload(lambda: self.home.open_review_of(branch))
        elif undo:
            self.home.reload(lambda: self.select(undo.commit))
            self.app.notify(
                f"Undid {short_hash(undo.undoes)}." + (f" {undo.reopens} is active again." if undo.reopens else "")
            )


def parse_filter(query: str) -> LogFilter | None:
    """The filter as it is typed: `page:pricing by:claude trigger:mcp free tier`."""
    if not query:  # the first screen need not compile the pattern
        return None
    fields = {name.lower(): quoted.replace('""', '"') or word for name, quoted, word in re.findall(_FIELD, query)}
    where = LogFilter(
        page=fields.get("node") or fields.get("page") or None,
        kind="node" if fields.get("node") else "dimension",
        trigger=_trigger(fields.get("trigger", "")),
        author=fields.get("author") or fields.get("by") or None,
        text=" ".join(re.sub(_FIELD, "", query).split()) or None,
    )
    return None if where == LogFilter() else where


def page_query(ref: Ref) -> str:
    name = ref.name if re.fullmatch(r'[^\s"]+', ref.name) else '"' + ref.name.replace('"', '""') + '"'
    return f"{'node' if ref.kind == 'node' else 'page'}:{name}"


def _trigger(start: str) -> Trigger | None:
    """Its first letters are enough."""
    if not start:
        return None
    for trigger in get_args(Trigger):
        if trigger.startswith(start.lower()):
            return cast(Trigger, trigger)
    raise InvalidInput(f"No trigger {start!r}. Use one of: {', '.join(get_args(Trigger))}.")
