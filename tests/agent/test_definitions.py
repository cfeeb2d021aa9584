"""The list of tools, which every session pays for."""

import json

import pytest

from innernet_tui.agent.tools import TOOLS
from tests.agent.client import in_process

# From 0.3.0's `tools/list`. All but list_projects took `slug` and `project_slug` too.
RELEASED = {
    "context": "intent known budget",
    "list_projects": "cursor",
    "load_project": "branch contains cursor",
    "get_dimension": "dimension_name branch kind at cursor",
    "save_context": "dimensions nodes versions branch message name type allow_removal",
    "edit": "dimension_name old new branch message",
    "supersede": "dimension_name old new topic branch",
    "links": "dimension_name branch kind cursor",
    "log": "branch dimension_name kind text limit cursor",
    "capture": "content tags fold user_words",
    "capture_list": "pending cursor",
    "fold": "captures dimensions nodes versions message allow_removal",
    "branch_list": "status cursor",
    "branch_new": "name summary",
    "branch_diff": "name cursor",
    "branch_compare": "name dimension_name kind",
    "branch_resolve": "name dimension_name take content version kind allow_removal",
    "branch_update": "name",
    "comment": "name text thread dimension_name quote resolve kind",
    "branch_merge": "name head accept_proposals message only",
    "branch_park": "name park",
    "handoff_write": "content scope",
    "handoff_read": "scope history cursor",
    "search": "query cursor",
    "fetch": "id cursor",
}
VALUES = {
    **dict.fromkeys(["allow_removal", "fold", "pending", "accept_proposals", "park", "resolve", "history"], True),
    **{name: ["a"] for name in ("known", "tags", "only")},
    "budget": 500,
    "limit": 5,
    "thread": 1,
    "captures": [1],
    "dimensions": {"a": None},
    "nodes": {"a": {"type": "person"}},
    "versions": {"a": "absent"},
    "kind": "node",
    "status": "all",
    "take": "content",
}


async def test_the_list_of_tools_is_within_16_kb(backend):
    async with in_process(backend) as agent:
        listed = (await agent.client.list_tools()).model_dump(mode="json", by_alias=True, exclude_none=True)
    reply = json.dumps({"jsonrpc": "2.0", "id": 1, "result": listed}, ensure_ascii=False, separators=(",", ":"))
    assert len(reply.encode()) <= 16_000


@pytest.mark.parametrize("name", RELEASED)
def test_every_released_argument_is_accepted(name):
    tool = TOOLS.get(name) or TOOLS[f"innernet_{name}"]
    given = {argument: VALUES.get(argument, "x") for argument in RELEASED[name].split()}
    for project in [{}] if name == "list_projects" else [{"slug": "atlas"}, {"project_slug": "atlas"}]:
        slug, parsed = tool.parse(given | project)
        assert slug == next(iter(project.values()), "") and parsed.items() >= given.items()
    assert tool.listing.input_schema.get("additionalProperties", True)
