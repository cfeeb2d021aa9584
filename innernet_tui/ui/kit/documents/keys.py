"""The keys of a rendered page."""

from innernet_tui.ui.kit.keys import key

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
