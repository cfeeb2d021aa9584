"""The keys of the review, the resolver and the merge preview."""

from innernet_tui.ui.kit.keys import key

TAKE_A_SIDE = [
    key("conflict.trunk", "t", "take('trunk')", "Take trunk's side in this region", "trunk"),
    key("conflict.branch", "b", "take('branch')", "Take the branch's side in this region", "branch"),
]
CONFLICT = [
    key(
        "conflict.accept", "enter", "accept", "Accept the page, once every region has a choice or a proposal", "accept"
    ),
    key("conflict.undecided", "enter", "undecided", "Go to the page's next undecided region", "next undecided"),
    key("conflict.stay", "enter", "stay", "With only this region undecided, say so: enter never picks a side"),
    *TAKE_A_SIDE,
    key("conflict.both", "a", "take('both')", "Take both sides; again for the other order", "both"),
    key("conflict.base", "o", "take('base')", "Take the fork point's text"),
    key("conflict.typed", "p", "take('typed')", "Put back what you typed in this region", "what you typed"),
    key("conflict.edit", "e", "edit", "Edit this region's lines here", "edit"),
    key("conflict.editor", "E", "editor", "Edit the whole result in $EDITOR"),
    key("conflict.undo", "u", "undo", "Undo a choice; with none left, the last accept or drop", "undo"),
    key("conflict.redo", "U", "redo", "Redo a choice", "redo"),
    key("conflict.all_trunk", "T", "take_everywhere('trunk')", "Take trunk's side in every conflicting region"),
    key("conflict.all_branch", "B", "take_everywhere('branch')", "Take the branch's side in every conflicting region"),
    key("conflict.pane", "tab,shift+tab", "other_pane", "Switch between the sides and the result"),
    key("conflict.zoom", "z", "zoom", "Give one of the two the whole screen, or take it back"),
]
TYPING = [
    key("typing.keep", "escape,ctrl+s", "keep_typing", "Keep the edit in the result", "done", priority=True),
    key("typing.editor", "ctrl+o", "typing_editor", "Go on in $EDITOR", "$EDITOR", priority=True),
    key("typing.discard", "ctrl+g", "discard_typing", "Give up the edit", "discard", priority=True),
]
SIDES = [
    key("sides.next", "]", "step(1)", "Next change, across pages", "next"),
    key("sides.previous", "[", "step(-1)", "Previous change"),
    key("sides.layout", "v", "layout", "Show the sides in columns, or one under another"),
    key("sides.fold", "F", "fold", "Unfold the unchanged lines, or fold them"),
    key("sides.copy", "y", "copy", "Copy the result, or the page as the branch has it"),
]
REVIEW = [
    key("review.onward", "enter", "onward", "Go on to the next page", "next page"),
    key("review.proposals", "A", "accept_proposals", "Accept every full proposal on the branch", "proposals"),
    key("review.merge", "m", "merge", "Preview the merge", "merge"),
    key("review.drop", "d", "drop", "Drop this change from the branch", "drop"),
    key("review.drop_page", "D", "drop_page", "Drop the whole page's changes from the branch", "drop page"),
    key("review.edit", "e", "edit_page(False)", "Edit the page on the branch", "edit"),
    key("review.editor", "E", "edit_page(True)", "Edit the page on the branch in $EDITOR"),
    key("review.handoff", "H", "write_handoff", "Write a handoff"),
    key("review.list", "c", "list", "List the changed pages, to filter or pick one", "pages"),
    key("review.next_page", "l,right,}", "turn(1)", "Next page"),
    key("review.previous_page", "h,left,{", "turn(-1)", "Previous page"),
]
PREVIEW = [
    key("merge.confirm", "enter", "merge", "Merge, as previewed", "merge"),
    key("merge.update", "enter", "update", "Preview the merge again, after a side has moved", "show what changed"),
    key("merge.message", "e", "message", "Write the merge commit's message", "message"),
]
RESCUE = [
    key("draft.copy", "y", "copy", "Copy the draft's text", "copy"),
    key("draft.export", "w", "export", "Move the draft to a file", "to a file"),
    key("draft.discard", "ctrl+g", "discard", "Give up the draft", "discard"),
]

SECTIONS = {
    "Review": SIDES + REVIEW,
    "Conflict": CONFLICT + TYPING,
    "Merge preview": PREVIEW,
    "A draft with nowhere to go": RESCUE,
}
