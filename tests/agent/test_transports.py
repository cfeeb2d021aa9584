"""Real processes: `innernet-tui mcp`, and /api/mcp on a server."""

import asyncio
import json
import subprocess
import sys

import pytest

from innernet_tui.ui.home.app import InnernetApp
from tests.agent.client import over_http, over_stdio
from tests.ui.driver import drive


@pytest.fixture
def server(sqlite_server):
    sqlite_server.reset()
    return sqlite_server


async def start(agent):
    await agent("save_context", slug="atlas", name="Atlas", dimensions={"pricing": "# Pricing\n\nprice: $12\n"})


WAYS = {
    "stdio": lambda server: over_stdio("--db", str(server.db)),
    "stdio-remote-2025": lambda server: over_stdio(
        "--remote", server.url, environment={"INNERNET_API_KEY": server.key("tester")}, mode="legacy"
    ),
    "http": over_http,
    "http-2025": lambda server: over_http(server, mode="legacy"),
}


@pytest.mark.parametrize("way", WAYS)
async def test_a_whole_workflow_shows_in_an_open_app(server, way):
    async with WAYS[way](server) as agent:
        await start(agent)
        async with drive(InnernetApp(server.engine, "atlas", None), (140, 40)) as user:
            await user.see("▸ trunk")
            await agent("branch_new", project_slug="atlas", name="usage", summary="Charge by use")
            await user.see("1 active branch")

            await agent(
                "save_context", slug="atlas", branch="usage", dimensions={"pricing": "# Pricing\n\nprice: 1¢\n"}
            )
            assert [change["name"] for change in (await agent("branch_diff", name="usage"))["modified"]] == ["pricing"]
            await user.see("~1")

            await agent("supersede", dimension_name="pricing", old="$12", new="$15")
            blocked = await agent("branch_merge", name="usage")
            assert (blocked["merged"], blocked["diff"]["conflicts"][0]["reason"]) == (False, "both_modified")
            assert "innernet_branch_resolve" in blocked["next_step"]
            await user.see("!1")

            sides = await agent("branch_compare", name="usage", dimension_name="pricing")
            assert ("$15" in sides["trunk"]["content"], sides["proposal"]["content"]) == (True, None)
            resolved = {"content": "# Pricing\n\nprice: 2¢\n", "version": sides["change"]["version"]}
            await agent("branch_resolve", name="usage", dimension_name="pricing", **resolved)
            await user.gone("!1")

            assert (await agent("branch_merge", name="usage"))["merged"]
            await user.see("Merge usage")
            await agent("handoff_write", content="Usage pricing is in.")
            await user.see("Usage pricing is in.")

    memory = server.engine.memory("atlas")
    text = memory.pages.read("pricing").content
    assert text.startswith("# Pricing\n\nprice: 2¢\n\n## history\n")
    assert "was $12 → now $15" in text
    commits = memory.history.log(branch="usage").commits
    assert {(c.trigger, c.author) for c in commits} == {("mcp", "coder" if way == "stdio" else "tester via coder")}


async def test_four_stdio_servers_saving_at_once_lose_nothing(backend, memory):
    ready = asyncio.Barrier(4)

    async def work(name):
        async with over_stdio("--db", backend.location, name=name) as agent:
            await ready.wait()
            for number in range(8):
                text, versions = "", {"shared": "absent"}
                while True:
                    pages = {"shared": f"{text}{name} {number}\n", f"{name}/{number}": "Mine.\n"}
                    result = await agent.send("save_context", {"dimensions": pages, "versions": versions})
                    if not result.is_error:
                        break
                    error = json.loads(result.content[0].text)["error"]
                    text, versions = error["pages"][0]["current"]["content"], error["versions"]

    await asyncio.gather(*(work(name) for name in "abcd"))
    lines = memory.pages.read("shared").content.splitlines()
    assert sorted(lines) == [f"{name} {number}" for name in "abcd" for number in range(8)]
    assert memory.pages.list().total == 33
    assert memory.verify().ok


async def test_over_http_a_read_is_not_remembered_and_one_retry_is_enough(server):
    async with over_http(server) as agent:
        await start(agent)
        page = await agent("get_dimension", dimension_name="pricing")
        error = await agent.refused("save_context", dimensions={"pricing": "New.\n"})
        assert error["versions"] == {"pricing": page["version"]}
        assert (await agent("save_context", dimensions={"pricing": "New.\n"}, versions=error["versions"]))["modified"]


async def test_over_http_keys_and_rooms_hold(server):
    async with over_http(server) as owner:
        await start(owner)
    server.backend().memory("atlas").room.add("reader", role="viewer")
    server.backend().memory("atlas").branches.fork("x")
    async with over_http(server, "reader") as viewer:
        for tool in (await viewer.client.list_tools()).tools:
            given = {
                "dimension_name": "pricing",
                "name": "x",
                "content": "x",
                "new_name": "x",
                "old": "$12",
                "new": "$1",
                "id": "pricing",
            }
            given |= {"query": "price", "dimensions": {"new": "x"}, "take": "trunk"}
            takes = tool.input_schema["properties"]
            arguments = {name: value for name, value in given.items() if name in takes} | {"slug": "atlas"}
            if tool.name == "innernet_branch_resolve":
                del arguments["content"]
            if tool.name == "innernet_fold":
                del arguments["dimensions"]
            if "slug" in takes:
                said = (await viewer.client.call_tool(tool.name, arguments)).content[0].text
                assert ('"forbidden"' in said) != tool.annotations.read_only_hint, (tool.name, said)
    async with over_http(server, "outsider") as outsider:
        assert (await outsider("list_projects"))["projects"] == []
        assert (await outsider("search", query="price"))["results"] == []
        assert (await outsider.refused("context", slug="atlas"))["code"] == "not_found"
        assert (await outsider.refused("fetch", id="innernet://atlas/pricing"))["code"] == "not_found"
    assert server.http(None).post(f"{server.url}/api/mcp", json={}).status_code == 401


@pytest.mark.parametrize("damage", ["UPDATE commits SET details = '{'", "DROP TABLE commits"])
async def test_over_http_a_failure_keeps_its_details_for_the_servers_log(server, damage):
    async with over_http(server) as agent:
        await start(agent)
        with server.engine.database.transaction("write") as sql:
            sql.run(damage)
        message = (await agent.refused("log"))["message"]
    assert "Tell whoever runs it" in message
    assert str(server.db) not in message


async def test_over_stdio_the_linked_repo_names_the_project(backend, atlas, tmp_path):
    backend.create_project("other")
    (tmp_path / ".innernet").mkdir()
    (tmp_path / ".innernet/connection.json").write_text('{"slug": "atlas"}')
    async with over_stdio("--db", backend.location, cwd=tmp_path) as agent:
        assert (await agent("load_project"))["dimensions"] == ["pricing", "team"]
        assert (await agent("load_project", slug="other"))["dimensions"] == []


def test_the_context_command_loads_neither_mcp_nor_pydantic(backend, atlas):
    command = [sys.executable, "-X", "importtime", "-m", "innernet_tui", "context", "trial", "--db", backend.location]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "It lasts 14 days." in done.stdout
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"mcp", "pydantic", "textual"}
