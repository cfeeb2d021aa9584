"""The keys of every pane that shows text."""

from innernet_tui.ui.keys import key

READING = [
    key("text.down", "j,down", "line(1)", "Go down a line"),
    key("text.up", "k,up", "line(-1)", "Go up a line"),
    key("text.half_down", "ctrl+d", "page(0.5)", "Go down half a screen"),
    key("text.half_up", "ctrl+u", "page(-0.5)", "Go up half a screen"),
    key("text.page_down", "pagedown,space,ctrl+f", "page(1)", "Go down a screen"),
    key("text.page_up", "pageup,ctrl+b", "page(-1)", "Go up a screen"),
    key("text.top", "g,home", "edge(False)", "Go to the top"),
    key("text.end", "G,end", "edge(True)", "Go to the end"),
    key("text.find", "/", "find", "Find text, in folded lines too"),
    key("text.next", "n", "find_next(False)", "Go to the next match", "next match"),
    key("text.previous", "N", "find_next(True)", "Go to the previous match"),
    key("text.keep", "enter", "find_keep", "Stop typing and keep the matches", "keep", priority=True),
    key("text.clear", "escape", "find_clear", "Stop marking matches", "clear", priority=True),
]
