"""The one table of key bindings. It feeds the footer, the help screen, the palette and the docs.

A row is a Textual `Binding`: `description` is its word in the footer, `tooltip` its sentence everywhere else, and
`id` the name by which the config file rebinds it. A widget or screen lists its rows in `BINDINGS`, and hides those
that do not apply with `check_action`.
"""

from functools import cache

from textual.binding import Binding


def key(id: str, keys: str, action: str, does: str, footer: str = "", *, priority: bool = False) -> Binding:
    """A row of the table. With no `footer` word, it stays out of the footer."""
    return Binding(keys, action, footer, show=bool(footer), tooltip=does, id=id, priority=priority)


APP = [
    key("app.help", "?", "help", "Show the keys", "help"),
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

BESIDE = [
    key("beside.read", "l,right", "read", "Go into the right side, to scroll it or find in it"),
    key("beside.leave", "h,left", "leave", "Go back to the list"),
    key("beside.down", "J", "scroll_beside(1)", "Scroll the right side down, from the list"),
    key("beside.up", "K", "scroll_beside(-1)", "Scroll the right side up, from the list"),
    key("beside.zoom", "z", "zoom", "Give the right side the full width, or take it back"),
]
BACK = [key("screen.back", "escape,q", "back", "Go back", "back")]
DRAFTS = key("home.drafts", "ctrl+r", "drafts", "Take up a draft that was not saved")
HOME = [
    *(
        key(f"home.pane_{number}", str(number), f"pane({number - 1})", f"Go to {name}")
        for number, name in enumerate(("Projects", "Branches", "Dimensions", "the Log", "Handoffs"), 1)
    ),
    key("home.next_pane", "tab", "next_pane(1)", "Next pane"),
    key("home.previous_pane", "shift+tab", "next_pane(-1)", "Previous pane"),
    key("home.back", "escape", "back", "Leave the right side, a comparison, the past, a branch", "back"),
    key("home.fork", "f", "fork", "Fork a branch from trunk", "fork"),
    key("home.handoff", "H", "write_handoff", "Write a handoff", "handoff"),
    key("home.search", "S,ctrl+f", "search", "Search pages, nodes, commits and handoffs", "search"),
    key("home.context", "A", "context", "See what an agent gets for an intent", "context"),
    DRAFTS,
]
QUIT = key("home.quit", "q", "quit", "Quit", "quit")
PANE = [
    key("pane.next_tab", "]", "tab(1)", "Next tab: parked or merged branches, nodes, a scope"),
    key("pane.previous_tab", "[", "tab(-1)", "Previous tab"),
    key("pane.copy", "y", "copy", "Copy the page, the handoff, the hash or the name"),
]
PROJECTS = [
    key("project.open", "enter,space", "open", "Open the project", "open"),
    key("project.create", "c", "create", "Create a project", "new"),
    key("project.import", "i", "import", "Import a folder of Markdown", "import"),
]
BRANCHES = [
    key("branch.review", "enter", "review", "Review the branch", "review"),
    key("branch.open", "enter", "open", "List the branches put away, or what a merge changed", "open"),
    key("branch.merge", "m", "merge", "Preview the merge, then land it", "merge"),
    key("branch.browse", "space", "browse", "Show its pages and log in the panes, and edit there", "work on"),
    key("branch.park", "p", "park", "Park the branch", "park"),
    key("branch.revive", "r", "revive", "Revive a parked branch, or list them", "revive"),
    key("branch.compare", "D", "compare", "Compare other branches and commits with this one"),
]
PAGES = [
    key("page.read", "enter", "open", "Read the page"),
    key("page.edit", "e", "edit", "Edit the page here", "edit"),
    key("page.editor", "E", "edit(True)", "Edit the page in $EDITOR"),
    key("page.create", "c", "create", "Create a page", "new"),
    key("page.create_node", "C", "create_node", "Create a node"),
    key("page.supersede", "s", "supersede", "Supersede a fact, and note it in the ledger", "supersede"),
    key("page.blame", "w", "blame", "Who wrote each line", "who"),
    key("page.log", "L", "log", "The page's own log", "log"),
    key("page.ledger", "t", "ledger", "The full ledger, with the lines that the page dropped", "ledger"),
    key("page.rename", "R", "rename", "Rename the page", "rename"),
    key("page.remove", "d", "remove", "Remove the page", "remove"),
]
LOG = [
    key("log.open", "enter", "open", "Go through the commit's changes, page by page", "changes"),
    key("log.whole", "v", "whole", "In a page's log, show the whole page or its diff", "page/diff"),
    key("log.undo", "u", "undo", "Preview undoing the commit, then undo it", "undo"),
    key("log.travel", "space", "browse", "Show the pages as of this commit", "as of"),
    key("log.compare", "D", "compare", "Compare other commits and branches with this one", "diff from"),
]
HANDOFFS = [
    key("handoff.open", "enter", "open", "Go through what has changed on trunk since", "changes since"),
    key("handoff.scope", "c", "create", "Write a handoff in another scope, or a new one", "new scope"),
    key("handoff.continue", "e", "continue", "Write a new handoff, starting from this one", "continue"),
]
CHANGES = [key("changes.read", "enter", "open", "Read the page's diff", "read")]
LINES = [key("lines.commit", "enter", "commit", "Open the commit that wrote the line", "commit")]
FACT = [key("fact.pick", "enter,s", "pick", "Supersede the line under the cursor", "supersede this line")]
UNDO = [key("undo.confirm", "enter", "confirm", "Undo the commit, as previewed", "undo")]
SEARCH = [key("search.open", "enter", "open", "Go to the match", "go to", priority=True)]
QUERY = [key("search.read", "tab", "switch", "Go into the right side, or back", "read", priority=True)]
WRITING = [
    key("writing.save", "ctrl+s", "save", "Save", "save", priority=True),
    key("writing.editor", "ctrl+o", "outside", "Go on in $EDITOR", "$EDITOR", priority=True),
    key("writing.close", "escape", "close", "Close, and keep what is not saved as a draft", "close", priority=True),
    key("writing.discard", "ctrl+g", "discard", "Give up the changes and their draft", "discard", priority=True),
]
WELCOME = [
    key("welcome.open", "enter", "open", "Take the selected way in", "choose"),
    key("welcome.create", "c", "create", "Create a project"),
    key("welcome.import", "i", "import", "Import a folder of Markdown"),
    key("welcome.sample", "s", "sample", "Look around the sample"),
    key("welcome.quit", "q", "app.quit", "Quit", "quit"),
]

MENU = [key("menu.close", "q,?", "cancel", "Close the help")]
DIALOG = [
    key("dialog.accept", "enter", "accept", "Accept", "ok", priority=True),
    key("dialog.cancel", "escape,ctrl+c", "cancel", "Cancel", "cancel", priority=True),
]
FIELDS = [
    key("dialog.field", "tab", "next_field", "Go to the next field", "next field", priority=True),
    key("dialog.discard", "ctrl+g", "discard", "Close a form, and forget what was typed", "discard", priority=True),
]
YES_NO = [key("dialog.yes", "y", "accept", "Answer yes"), key("dialog.no", "n,q", "cancel", "Answer no")]

# Keys that only lead to a write, and a viewer's words for those that also read.
WRITES = {
    *("home.fork", "home.handoff", "branch.park", "branch.revive", "handoff.scope", "handoff.continue"),
    *("page.edit", "page.editor", "page.create", "page.create_node", "page.supersede", "page.rename", "page.remove"),
    *("review.proposals", "review.drop", "review.drop_page", "review.edit", "review.editor", "review.handoff"),
    *("conflict.accept", "conflict.stay", "conflict.trunk", "conflict.branch", "conflict.both", "conflict.base"),
    *("conflict.typed", "conflict.edit", "conflict.editor", "conflict.all_trunk", "conflict.all_branch"),
    *("merge.confirm", "merge.message", "undo.confirm", "captures.fold"),
}
VIEWERS_WORDS = {
    "branch.browse": "browse",
    "branch.merge": "preview merge",
    "review.merge": "preview merge",
    "log.undo": "preview undo",
}


def sections() -> dict[str, list[Binding]]:
    """The whole table, under the headings of the help screen and the docs."""
    from innernet_tui.ui.captures import keys as captures
    from innernet_tui.ui.review import keys as review

    return {
        "Everywhere": APP + BACK,
        "Lists": LIST + FILTER,
        "The right side": BESIDE,
        "Home": [*HOME, QUIT, *PANE],
        "Projects": PROJECTS,
        "Branches": BRANCHES,
        "Dimensions": PAGES,
        "Log": LOG,
        "Handoffs": HANDOFFS,
        **review.SECTIONS,
        "Looking back": CHANGES + LINES + UNDO,
        **captures.SECTIONS,
        "Search": SEARCH + QUERY,
        "Writing": WRITING + FACT,
        "Welcome": WELCOME,
        "Dialogs": DIALOG + FIELDS + YES_NO + MENU,
    }


@cache
def by_id() -> dict[str, Binding]:
    return {binding.id or "": binding for bindings in sections().values() for binding in bindings}
