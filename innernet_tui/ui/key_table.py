"""All the app's keys in one table, with what differs for a viewer and the marks that the help explains."""

from innernet_tui.ui import keys, review_keys
from innernet_tui.ui.kit import keys as kit_keys
from innernet_tui.ui.kit.keys import KeyTable

_SECTIONS = {
    "Everywhere": kit_keys.APP + kit_keys.BACK,
    "Lists": kit_keys.LIST + kit_keys.FILTER,
    "The right side": kit_keys.PREVIEW_SIDE,
    "Home": [*keys.HOME, keys.QUIT, *keys.PANE],
    "Projects": keys.PROJECTS,
    "Branches": keys.BRANCHES,
    "Pages": keys.PAGES + keys.TREE,
    "Log": keys.LOG,
    "Handoffs": keys.HANDOFFS,
    "Reading": kit_keys.READING + kit_keys.RENDERED,
    "Warnings": keys.WARNINGS,
    **review_keys.SECTIONS,
    "Looking back": keys.CHANGES + keys.LINES + keys.UNDO,
    "Captures": [keys.SHOW_CAPTURES, keys.FOLD, *keys.CAPTURES],
    "Search": keys.SEARCH + keys.QUERY,
    "Writing": keys.WRITING + keys.FACT,
    "Welcome": keys.WELCOME,
    "Dialogs": kit_keys.DIALOG + kit_keys.FIELDS + kit_keys.YES_NO + kit_keys.MENU,
}
_WRITES = {
    *("home.fork", "home.handoff", "branch.park", "branch.revive", "handoff.scope", "handoff.continue"),
    *("page.edit", "page.editor", "page.create", "page.create_node", "page.supersede", "page.rename", "page.remove"),
    "page.pin",
    *("review.proposals", "review.drop", "review.drop_page", "review.edit", "review.editor", "review.handoff"),
    *("conflict.accept", "conflict.stay", "conflict.trunk", "conflict.branch", "conflict.both", "conflict.base"),
    *("conflict.typed", "conflict.edit", "conflict.editor", "conflict.all_trunk", "conflict.all_branch"),
    *("conflict.combine", "conflict.let_go", "conflict.split"),
    *("comment.change", "comment.branch", "comment.drop", "comment.reply", "comment.resolve"),
    *("inbox.change", "inbox.page", "inbox.author", "branch.update", "branch.protect", "home.restore"),
    *("merge.confirm", "merge.only", "merge.message", "undo.confirm", "captures.fold"),
    *("warning.fix", "warning.edit", "warning.dismiss", "warning.restore"),
}
_VIEWERS_WORDS = {
    "branch.browse": "browse",
    "branch.merge": "preview merge",
    "review.merge": "preview merge",
    "log.undo": "preview undo",
}
_MARKS = {
    "+ ~ - !": "A page that is added, edited, removed, in conflict",
    "●": "The open project, and the branch that edits go to",
    "✓ ●": "In a review, a page that you have read, and one that changed since",
    "← → ≈ × §": "In a diff: moved here, moved away, only form, repeated, under another heading",
    "┃ ▲": "Open threads, warnings",
    "◇ ⚑": "A node, a handoff",
    "• ◆ ↶": "A commit, a merge, an undo",
    "· ≡": "A capture, a fold of captures",
    "↳name": "The commit where that branch forked",
}

_TIMELY = {"home.restore", "review.warnings", "sides.fold"}
_MINOR = {
    *("list.down", "list.up", "text.down", "text.up", "beside.read", "beside.leave", "beside.zoom", "app.palette"),
    *("page.editor", "page.create_node", "conflict.editor", "conflict.zoom", "conflict.base", "review.drop_page"),
    *("comment.branch", "review.editor", "review.handoff", "sides.copy"),
}
_OBVIOUS = {
    *(binding.id or "" for binding in kit_keys.LIST + kit_keys.APP + kit_keys.PREVIEW_SIDE + kit_keys.READING),
    *(f"home.pane_{number}" for number in range(1, 6)),
    *("home.previous_pane", "pane.previous_tab", "reader.previous_link", "conflict.stay"),
} - {*_MINOR, "text.find", "text.next", "text.clear"}

KEY_TABLE = KeyTable(_SECTIONS, _WRITES, _VIEWERS_WORDS, _MARKS, _TIMELY, _MINOR, _OBVIOUS)
