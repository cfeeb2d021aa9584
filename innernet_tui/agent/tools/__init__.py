"""Every tool, by the name that agents call it."""

from innernet_tui.agent.tool import Tool
from innernet_tui.agent.tools import branches, captures, pages, projects, search

TOOLS = {
    tool.name: tool
    for tool in (
        Tool("innernet_context", "reads", search.context),
        Tool("innernet_list_projects", "reads", projects.list_projects, of_project=False),
        Tool("innernet_load_project", "reads", projects.load_project),
        Tool("innernet_get_dimension", "reads", pages.get_dimension),
        Tool("innernet_save_context", "replaces", pages.save_context),
        Tool("innernet_edit", "replaces", pages.edit),
        Tool("innernet_supersede", "replaces", pages.supersede),
        Tool("innernet_rename", "replaces", pages.rename),
        Tool("innernet_links", "reads", pages.links),
        Tool("innernet_log", "reads", projects.log),
        Tool("innernet_capture", "adds", captures.capture),
        Tool("innernet_capture_list", "reads", captures.capture_list),
        Tool("innernet_fold", "replaces", captures.fold),
        Tool("innernet_branch_list", "reads", branches.branch_list),
        Tool("innernet_branch_new", "adds", branches.new),
        Tool("innernet_branch_diff", "reads", branches.diff),
        Tool("innernet_branch_compare", "reads", branches.compare),
        Tool("innernet_branch_resolve", "replaces", branches.resolve),
        Tool("innernet_branch_update", "adds", branches.update),
        Tool("innernet_comment", "adds", branches.comment),
        Tool("innernet_branch_merge", "replaces", branches.merge),
        Tool("innernet_branch_park", "adds", branches.park),
        Tool("innernet_handoff_write", "adds", projects.handoff_write),
        Tool("innernet_handoff_read", "reads", projects.handoff_read),
        Tool("search", "reads", search.search),
        Tool("fetch", "reads", search.fetch),
    )
}
