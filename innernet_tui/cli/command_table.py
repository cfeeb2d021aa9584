"""Every command, under its heading in `--help`: its name, and its `module:object` in this package."""

SECTIONS = {
    "Start": {
        "demo": "app:demo",
        "projects": "projects:projects",
        "create": "projects:create",
        "import": "folders:import_",
        "export": "folders:export",
    },
    "Pages": {
        "pages": "pages:pages",
        "show": "pages:show",
        "save": "writing:save",
        "remove": "writing:remove",
        "rename": "writing:rename",
        "supersede": "writing:supersede",
        "search": "search:search",
        "links": "links:links",
        "check": "links:check",
    },
    "Working together": {
        "branch": "branches:branch",
        "comment": "comments:comment",
        "inbox": "inbox:inbox",
        "protect": "branches:protect",
        "handoff": "handoffs:handoff",
    },
    "Agents": {
        "agent": "agent_setup:agent",
        "context": "agents:context",
        "embed": "agents:embed",
        "mcp": "agents:mcp",
    },
    "History": {
        "log": "log:log",
        "diff": "history:diff",
        "blame": "history:blame",
        "ledger": "history:ledger",
        "undo": "history:undo",
    },
    "Repo memory": {
        "init": "repo:init",
        "capture": "captures:capture",
        "captures": "captures:captures",
        "fold": "captures:fold",
        "sync": "repo:sync",
        "doctor": "repo:doctor",
    },
    "Git": {
        "merge-file": "merge_file:merge_file",
        "mergetool": "mergetool:mergetool",
    },
    "Servers": {
        "serve": "serving:serve",
        "key": "serving:key",
        "room": "rooms:room",
        "login": "login:login",
        "logout": "login:logout",
    },
    "Upkeep": {
        "verify": "upkeep:verify",
        "reindex": "upkeep:reindex",
        "backup": "upkeep:backup",
        "restore": "upkeep:restore",
        "completion": "completion:completion",
    },
}
