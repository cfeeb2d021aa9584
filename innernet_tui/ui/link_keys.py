"""The keys of the page tree, and of the warnings screen."""

from innernet_tui.ui.kit.keys import key

TREE = [
    key("page.folder", "enter,space", "toggle_folder", "Open or close the folder", "open/close"),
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
