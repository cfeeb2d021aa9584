"""How a key is described, and the keys of the toolkit's own widgets.

A key is a Textual `Binding`: `description` is its word in the footer, `tooltip` its sentence in the help and the docs,
and `id` the name by which the config file rebinds it. A widget or screen lists its keys in `BINDINGS`, and hides those
that do not apply with `check_action`.
"""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from textual.binding import Binding


@dataclass(frozen=True)
class KeyTable:
    """Every key of an app. It feeds the footer, the help, the palette, the config file and the docs."""

    sections: Mapping[str, Sequence[Binding]]  # under the headings of the help
    writes: Set[str]  # the ids of keys that only lead to a write, which a read-only user is not offered
    read_only_words: Mapping[str, str]  # footer words for that user, for keys that read first and then write
    marks: Mapping[str, str]  # the symbols that the help explains
    timely: Set[str]  # the ids of keys that apply only when something calls for them, so the footer puts them early
    minor: Set[str]  # those that the help's first screen has only if there is room
    obvious: Set[str]  # those that it never has, since the screen shows them or every pager has them

    @cached_property
    def by_id(self) -> dict[str, Binding]:
        return {binding.id or "": binding for bindings in self.sections.values() for binding in bindings}


def key(id: str, keys: str, action: str, does: str, footer: str = "", *, priority: bool = False) -> Binding:
    """`keys` are separated by commas. A key with no `footer` word stays out of the footer."""
    return Binding(keys, action, footer, show=bool(footer), tooltip=does, id=id, priority=priority)


APP = [
    key("app.help", "?", "help", "Show the keys of this place", "help"),
    key("app.palette", "ctrl+p", "palette", "Open the command palette"),
    key("app.theme", "ctrl+t", "switch_theme", "Switch between the dark and light themes"),
    key("app.suspend", "ctrl+z", "suspend_process", "Suspend to the shell"),
    key("app.quit", "ctrl+c,ctrl+q", "quit", "Quit from anywhere"),
]

LIST = [
    key("list.down", "j,down", "move(1)", "Next row"),
    key("list.up", "k,up", "move(-1)", "Previous row"),
    key("list.half_down", "ctrl+d", "page(0.5)", "Half a page down"),
    key("list.half_up", "ctrl+u", "page(-0.5)", "Half a page up"),
    key("list.page_down", "pagedown", "page(1)", "A page down"),
    key("list.page_up", "pageup", "page(-1)", "A page up"),
    key("list.first", "g,home", "jump(False)", "First row"),
    key("list.last", "G,end", "jump(True)", "Last row"),
]
FILTER = [
    key("filter.start", "/", "filter", "Filter the list", "filter"),
    key("filter.keep", "enter", "keep_filter", "Stop typing and keep the filter", "keep", priority=True),
    key("filter.clear", "escape", "clear_filter", "Clear the filter", "clear"),
    key("filter.erase", "backspace", "erase('letter')", "Erase a letter of the filter", priority=True),
    key("filter.erase_word", "ctrl+w", "erase('word')", "Erase a word of the filter", priority=True),
    key("filter.erase_all", "ctrl+u", "erase('all')", "Erase the whole filter", priority=True),
]

PREVIEW_SIDE = [
    key("beside.read", "l,right", "read", "Go into the right side, to scroll it or find in it"),
    key("beside.leave", "h,left", "leave", "Go back to the list"),
    key("beside.down", "J", "scroll_beside(1)", "Scroll the right side down, from the list"),
    key("beside.up", "K", "scroll_beside(-1)", "Scroll the right side up, from the list"),
    key("beside.zoom", "z", "zoom", "Give the right side the full width, or take it back"),
]
BACK = [key("screen.back", "escape,q", "back", "Go back", "back")]
READING = [
    key("text.down", "j,down", "line(1)", "Go down a line"),
    key("text.up", "k,up", "line(-1)", "Go up a line"),
    key("text.half_down", "ctrl+d", "page(0.5)", "Go down half a screen"),
    key("text.half_up", "ctrl+u", "page(-0.5)", "Go up half a screen"),
    key("text.page_down", "pagedown,space,ctrl+f", "page(1)", "Go down a screen"),
    key("text.page_up", "pageup,ctrl+b", "page(-1)", "Go up a screen"),
    key("text.top", "g,home", "edge(False)", "Go to the top"),
    key("text.end", "G,end", "edge(True)", "Go to the end"),
    key("text.find", "/", "find", "Find text, in collapsed lines too"),
    key("text.next", "n", "find_next(False)", "Go to the next match", "next match"),
    key("text.previous", "N", "find_next(True)", "Go to the previous match"),
    key("text.keep", "enter", "find_keep", "Stop typing and keep the matches", "keep", priority=True),
    key("text.clear", "escape", "find_clear", "Stop marking matches", "clear", priority=True),
]

MENU = [
    key("menu.all", "tab", "switch", "In the help, show all the keys and the marks, or those here", "all keys"),
    key("menu.close", "q,?", "cancel", "Close the help"),
]
DIALOG = [
    key("dialog.accept", "enter", "accept", "Accept", "ok", priority=True),
    key("dialog.cancel", "escape,ctrl+c", "cancel", "Cancel", "cancel", priority=True),
]
FIELDS = [
    key("dialog.field", "tab", "next_field", "Go to the next field", "next field", priority=True),
    key("dialog.line", "ctrl+j", "new_line", "Start a new line, in a message or a comment", "new line", priority=True),
    key("dialog.discard", "ctrl+g", "discard", "Close a form, and forget what was typed", "discard", priority=True),
]
YES_NO = [key("dialog.yes", "y", "accept", "Answer yes"), key("dialog.no", "n,q", "cancel", "Answer no")]


RENDERED = [
    key("reader.next_link", "tab", "pick_link(False)", "Pick the next link", "link"),
    key("reader.previous_link", "shift+tab", "pick_link(True)", "Pick the previous link"),
    key("reader.follow", "enter", "follow", "Follow the picked link, or open a web or mail address", "follow"),
    key("reader.back", "backspace,less_than_sign", "travel(-1)", "Go back to where you followed a link", "previous"),
    key("reader.forward", "greater_than_sign", "travel(1)", "Go forward again"),
    key("reader.outline", "o", "outline", "Jump to a heading", "outline"),
    key("reader.backlinks", "b", "backlinks", "List the pages that link here", "backlinks"),
    key("reader.source", "v", "source", "Show the Markdown source, or the page again", "source"),
]
