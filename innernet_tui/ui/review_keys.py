"""The keys of the review, the inbox, the resolver and the merge preview.

An action such as `panes.zoom` is carried out by the screen's part of that name: see `review/screen.py`.
"""

from innernet_tui.ui.kit.keys import key

TAKE_A_SIDE = [
    key("conflict.trunk", "t", "panes.take('trunk')", "Take trunk's side in this choice", "trunk"),
    key("conflict.branch", "b", "panes.take('branch')", "Take the branch's side in this choice", "branch"),
]

CONFLICT = [
    key("conflict.accept", "enter", "panes.accept", "Accept the page, once every choice is made", "accept"),
    key("conflict.undecided", "enter", "panes.undecided", "Go to the page's next open choice", "next undecided"),
    key("conflict.stay", "enter", "panes.stay", "With only this choice open, say so: enter never picks a side"),
    key("conflict.let_go", "d", "panes.let_go", "Let go of a small edit that a rewrite lacks", "let go"),
    *TAKE_A_SIDE,
    key("conflict.edit", "e", "editor.edit", "Edit this choice's lines here", "edit"),
    key("conflict.split", "s", "panes.split_choice", "Split this choice, to take a side in each region", "split"),
    key("conflict.both", "a", "panes.take('both')", "Take both sides; again for the other order", "both"),
    key("conflict.combine", "w", "panes.combine", "Combine both sides' words, to accept or edit", "combine"),
    key("conflict.base", "o", "panes.take('base')", "Take the fork point's text"),
    key("conflict.typed", "p", "panes.take('typed')", "Put back what you typed here", "what you typed"),
    key("conflict.editor", "E", "editor.outside", "Edit the whole result in $EDITOR"),
    key("conflict.undo", "u", "panes.undo", "Undo a choice", "undo"),
    key("conflict.redo", "U", "panes.redo", "Redo a choice", "redo"),
    key("conflict.all_trunk", "T", "panes.take_everywhere('trunk')", "Take trunk's side in every choice"),
    key("conflict.all_branch", "B", "panes.take_everywhere('branch')", "Take the branch's side in every one"),
    key("conflict.pane", "tab,shift+tab", "panes.other_pane", "Switch between the sides and the result"),
    key("conflict.zoom", "z", "panes.zoom", "Give one of the two the whole screen, or take it back"),
]

TYPING = [
    key("typing.keep", "escape,ctrl+s", "editor.keep", "Keep the edit in the result", "done", priority=True),
    key("typing.editor", "ctrl+o", "editor.go_outside", "Go on in $EDITOR", "$EDITOR", priority=True),
    key("typing.discard", "ctrl+g", "editor.discard", "Give up the edit", "discard", priority=True),
]

SIDES = [
    key("sides.next", "]", "panes.step(1)", "Next change, across pages", "next"),
    key("sides.previous", "[", "panes.step(-1)", "Previous change"),
    key("sides.layout", "v", "panes.layout", "Switch between redline, stacked sides and columns"),
    key(
        "sides.fold",
        "F",
        "panes.collapse",
        "Open all that is collapsed: unchanged lines, moves, repeats; or collapse it",
        "open all",
    ),
    key("sides.copy", "y", "panes.copy", "Copy the result, or the page as it is now"),
]

_READ_ON = key(
    "review.onward", "enter", "reader.read_on", "Read on: through each change, then the next page", "read on"
)
# It shares the id of the resolver's undo, so that one setting rebinds both.
_UNDO = key("conflict.undo", "u", "queue.undo", "Undo a choice; with none left, the last accept or drop", "undo")
_WHOLE = key("review.whole", "s", "reader.whole_change", "Show what is new since you read it, or all", "new/all")
_READING = [
    key("review.read", "R", "reader.toggle_read", "Mark the page as read, or as unread"),
    key("review.edit", "e", "edit_page(False)", "Edit the page", "edit"),
    key("review.editor", "E", "edit_page(True)", "Edit the page in $EDITOR"),
    key("review.list", "c", "reader.list", "List the changed pages, to filter or pick one", "pages"),
    key("review.next_page", "l,right,}", "reader.turn(1)", "Next page"),
    key("review.previous_page", "h,left,{", "reader.turn(-1)", "Previous page"),
]
_LANDING = [
    key("review.proposals", "A", "decisions.accept_proposals", "Accept every full proposal on the branch", "proposals"),
    key("review.merge", "m", "merge", "Preview the merge", "merge"),
]
_ON_A_BRANCH = [
    key("review.drop", "d", "decisions.drop", "Drop this change from the branch", "drop"),
    key("review.drop_page", "D", "decisions.drop_page", "Drop the whole page's changes from the branch"),
    key("review.conflict", "!", "reader.next_conflict", "Go to the next conflict"),
    key("review.warnings", "W", "warnings", "See what the merge would break", "warnings"),
    key("review.handoff", "H", "write_handoff", "Write a handoff"),
]

_ON_A_THREAD = [
    key("comment.reply", "r", "comments.reply", "Reply to a thread", "reply"),
    key("comment.resolve", "x", "comments.resolve", "Resolve a thread, or reopen it", "resolve"),
]
_COMMENTING = [
    key("comment.change", "C", "comments.on_change", "Comment on the marked change or one of its sentences", "comment"),
    key("comment.branch", "M", "comments.on_branch", "Comment on the whole branch"),
    key("comment.drop", "X", "comments.drop", "Drop this change, and say why", "turn down"),
    key("comment.list", "#", "comments.list", "List the branch's threads", "threads"),
]
THREAD_LIST = [
    key("comment.open", "enter", "open", "In that list, go to the thread's page", "go to"),
    *_ON_A_THREAD,
    key("comment.edit", "e", "edit", "In that list, edit your last comment", "edit"),
    key("comment.delete", "d", "delete", "In that list, delete your last comment", "delete"),
]

_INBOX = [
    key("inbox.seen", "m", "catch_up", "Mark it all as seen", "all seen"),
    key("inbox.change", "d", "take_back", "Take this change back", "take back"),
    key("inbox.page", "D", "take_back_page", "Take back others' changes to this page"),
    key("inbox.author", "A", "take_back_author", "Take back all that this page's last author changed"),
]

# In the footer's order. It has room for the first few that apply.
ON_A_BRANCH = [
    _READ_ON,
    *CONFLICT,
    *TYPING,
    _WHOLE,
    *_ON_A_THREAD,
    *_LANDING,
    _COMMENTING[0],
    _ON_A_BRANCH[0],
    _UNDO,
    *_ON_A_BRANCH[1:],
    *SIDES,
    *_COMMENTING[1:],
    *_READING,
]
IN_THE_INBOX = [_READ_ON, *_INBOX, _UNDO, *SIDES, *_READING]

PREVIEW = [
    key("merge.confirm", "enter", "merge", "Merge, as previewed", "merge"),
    key("merge.update", "enter", "update", "Preview the merge again, after a side has moved", "show what changed"),
    key("merge.only", "o", "only", "Tick the pages to land now", "only some"),
    key("merge.message", "e", "message", "Write the merge commit's message", "message"),
    key("merge.unread", "u", "go_to('unread')", "Go to a page that you have not read"),
    key("merge.changed", "s", "go_to('changed')", "Go to a page that changed since you read it"),
    key("merge.threads", "#", "threads", "Go to the open threads"),
    key("merge.removals", "L", "go_to('removal')", "Go to a page that loses much of its text"),
    key("merge.warnings", "W", "warnings", "Go to the warnings"),
]

TICKS = [
    key("ticks.one", "space,x", "tick", "Tick a page, or untick it", "tick"),
    key("ticks.all", "a", "tick_all", "Tick all the listed pages, or none", "all/none"),
]

RESCUE = [
    key("draft.copy", "y", "copy", "Copy the draft's text", "copy"),
    key("draft.export", "w", "export", "Move the draft to a file", "to a file"),
    key("draft.discard", "ctrl+g", "discard", "Give up the draft", "discard"),
]

SECTIONS = {
    "Review": [_READ_ON, *_LANDING, *_ON_A_BRANCH, _WHOLE, *_READING, *SIDES],
    "Comments": _COMMENTING + THREAD_LIST,
    "Conflict": [_UNDO if binding.id == _UNDO.id else binding for binding in CONFLICT] + TYPING,
    "Merge preview": PREVIEW + TICKS,
    "Inbox": _INBOX,
    "A draft with nowhere to go": RESCUE,
}
