"""The keys of every screen but the review and the resolver. `kit/keys.py` says how a key is described."""

from dataclasses import replace

from innernet_tui.ui.kit.keys import key

DRAFTS = key("home.drafts", "ctrl+r", "drafts", "Take up a draft that was not saved")
SYNC = key("home.sync", "ctrl+s", "sync", "Sync the linked folder")
HOME = [
    *(
        key(f"home.pane_{number}", str(number), f"pane({number - 1})", f"Go to {name}")
        for number, name in enumerate(("Projects", "Branches", "Pages", "the Log", "Handoffs"), 1)
    ),
    key("home.next_pane", "tab", "next_pane(1)", "Next pane"),
    key("home.previous_pane", "shift+tab", "next_pane(-1)", "Previous pane"),
    key("home.back", "escape", "back", "Leave the right side, a comparison, the past, a branch", "back"),
    key("home.fork", "f", "fork", "Fork a branch from trunk", "fork"),
    key("home.warnings", "W", "warnings", "Fix or dismiss the page's stale paths", "warnings"),
    key("home.handoff", "H", "write_handoff", "Write a handoff", "handoff"),
    key("home.search", "S,ctrl+f", "search", "Search pages, nodes, commits, handoffs and comments", "search"),
    key("home.context", "A", "context", "See what an agent gets for an intent", "context"),
    key("home.restore", "r", "restore", "Restore the old version of a page that is shown", "restore"),
    DRAFTS,
    SYNC,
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
    key("branch.inbox", "enter", "inbox", "On trunk, read what others changed since you caught up", "read inbox"),
    key("branch.open", "enter", "open", "List the branches put away, or what a merge changed", "open"),
    key("branch.merge", "m", "merge", "Preview the merge, then land it", "merge"),
    key("branch.browse", "space", "browse", "Show its pages and log in the panes, and edit there", "work on"),
    key("branch.update", "u", "update", "Bring trunk's changes into the branch", "update"),
    key("branch.protect", "P", "protect", "On trunk, make agents' writes wait for review, or stop that"),
    key("branch.park", "p", "park", "Park the branch", "park"),
    key("branch.refuse", "X", "park_with_reason", "Park the branch, and tell its writer why", "turn down"),
    key("branch.revive", "r", "revive", "Revive a parked branch, or list them", "revive"),
    key("branch.compare", "D", "compare", "Compare other branches and commits with this one"),
]
PAGES = [
    key("page.read", "enter", "open", "Read the page", "read"),
    key("page.edit", "e", "edit", "Edit the page here", "edit"),
    key("page.editor", "E", "edit(True)", "Edit the page in $EDITOR"),
    key("page.create", "c", "create", "Create a page", "new"),
    key("page.create_node", "C", "create_node", "Create a node"),
    key("page.supersede", "s", "supersede", "Supersede a fact, and note it in the ledger", "supersede"),
    key("page.blame", "w", "blame", "Who wrote each line", "who"),
    key("page.log", "L", "log", "The page's own log"),
    key("page.ledger", "t", "ledger", "The full ledger, with the lines that the page dropped"),
    key("page.pin", "p", "pin", "Pin the page, so that every agent's briefing has it, or unpin it"),
    key("page.rename", "R", "rename", "Rename the page or folder"),
    key("page.remove", "d", "remove", "Remove the page"),
]
# These stay at hand once the reader has gone into a page, as after following a link.
IN_A_PAGE = [
    replace(binding, action=f"on_page({binding.action!r})")
    for binding in PAGES
    if binding.id in ("page.edit", "page.editor", "page.supersede", "page.blame")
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
LINES = [
    key("lines.commit", "enter", "commit", "Open the commit that wrote the line", "commit"),
    key("lines.merge", "m", "merge", "In blame, open the merge that brought the line", "merge"),
    key("lines.threads", "#", "threads", "In blame, read the line's threads", "threads"),
]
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
    key("welcome.history", "I", "history", "Import this folder with its git history"),
    key("welcome.sample", "s", "sample", "Look around the sample"),
    key("welcome.quit", "q", "app.quit", "Quit", "quit"),
]
FOLD = key("captures.fold", "F", "fold", "Fold the captures that wait", "fold")
SHOW_CAPTURES = key("captures.show", "6", "captures", "Show the captures, and what folds did with them", "captures")
CAPTURES = [
    key("captures.changes", "enter", "open", "Go through what its fold changed", "fold's changes"),
    key("captures.pending", "],[", "switch", "Show only those that await a fold, or all again", "waiting/all"),
]
TREE = [
    key("page.folder", "enter,space", "toggle_folder", "Open or close the folder", "open"),
    key("page.up", "h,left", "leave_folder", "Close the folder that you are in"),
    key("page.outline", "o", "outline", "Jump to a heading of the page"),
    key("page.backlinks", "b", "backlinks", "List the pages that link to the page"),
    key("page.source", "v", "source", "Show pages as Markdown source, or rendered again"),
]
WARNINGS = [
    key("warning.next", "j,down,n", "step(1)", "Next warning", "next"),
    key("warning.previous", "k,up,N", "step(-1)", "Previous warning"),
    key("warning.fix", "f", "fix", "Write the new value or target, on the branch", "fix"),
    key("warning.dismiss", "d", "dismiss_warning", "Dismiss the warning for good", "dismiss"),
    key("warning.go", "enter", "go", "Go to the place, in its whole page", "go"),
    key("warning.edit", "e", "edit", "Type the value or target to write there", "type"),
    key("warning.side", "tab,l,h,right,left", "switch_side", "Go to the other place", "other place"),
    key("warning.restore", "u", "restore", "Take back the last dismissal", "undismiss"),
]
