"""A write in between is never overwritten, even where the agent names no version and its read is not remembered."""

from contextlib import asynccontextmanager
from functools import partial

import pytest

from tests.agent.client import in_process, over_http
from tests.contract.support import diverge, save, texts

TEAM = "# Team\n\nFour people.\n\nIn one room.\n"
MINE = TEAM.replace("one room", "two rooms")
THEIRS = TEAM.replace("Four", "Five")


@pytest.fixture
def memory(sqlite_server):
    sqlite_server.reset()
    backend = sqlite_server.backend()
    memory = backend.memory(backend.create_project("atlas").slug)
    save(memory, {"team": TEAM})
    return memory


@pytest.fixture(params=["http", "http-2025", "restarted"])
def connect(request, sqlite_server):
    """Every agent has the same name and key."""

    class Restarting:
        """Each call goes to a new server."""

        async def __call__(self, tool, /, **arguments):
            async with in_process(sqlite_server.engine) as agent:
                return await agent(tool, **arguments)

        async def refused(self, tool, /, **arguments):
            async with in_process(sqlite_server.engine) as agent:
                return await agent.refused(tool, **arguments)

    @asynccontextmanager
    async def restarting():
        yield Restarting()

    ways = {"http": partial(over_http, sqlite_server), "http-2025": partial(over_http, sqlite_server, mode="legacy")}
    return ways.get(request.param, restarting)


@pytest.mark.parametrize("branch", ["", "idea"])
async def test_a_namesakes_save_is_kept(memory, connect, branch):
    memory.branches.fork("idea")
    async with connect() as first, connect() as second:
        version = (await first("get_dimension", dimension_name="team", branch=branch))["version"]
        await second("save_context", branch=branch, dimensions={"team": THEIRS}, versions={"team": version})
        for text in (MINE, None):
            error = await first.refused("save_context", branch=branch, dimensions={"team": text})
            assert (
                texts(memory, branch or None) == {"team": THEIRS} == {"team": error["pages"][0]["current"]["content"]}
            )
        await first("save_context", branch=branch, dimensions={"team": "Both.\n"}, versions=error["versions"])


async def test_a_save_on_trunk_before_the_fork_is_kept(memory, connect):
    async with connect() as agent:
        await agent("get_dimension", dimension_name="team")
        save(memory, {"team": THEIRS})
        await agent("branch_new", name="idea")
        await agent.refused("save_context", branch="idea", dimensions={"team": MINE})
    assert texts(memory, "idea") == {"team": THEIRS}


@pytest.mark.parametrize("branch", ["", "idea"])
async def test_a_renamed_or_removed_page_does_not_come_back_unasked(memory, connect, branch):
    memory.branches.fork("idea")
    memory.pages.rename("team", "people", branch=branch or None)
    async with connect() as agent:
        error = await agent.refused("save_context", branch=branch, dimensions={"team": MINE})
        assert "removed or renamed" in error["message"]
        assert (await agent("save_context", branch=branch, dimensions={"team": MINE}, versions=error["versions"]))[
            "added"
        ]


@pytest.mark.parametrize(("take", "dropped"), [("branch", None), ("trunk", "idea")])
async def test_taking_a_side_drops_only_what_was_there_to_read(memory, connect, take, dropped):
    diverge(memory, {"p": "a\n", "q": "a\n"}, {"p": "b\n", "q": "b\n"}, {"p": "c\n", "q": "c\n"})
    async with connect() as agent:
        await agent("branch_diff", name="idea")
        save(memory, {"p": "Later.\n"}, dropped)
        await agent("branch_resolve", name="idea", dimension_name="q", take=take)
        assert (await agent.refused("branch_resolve", name="idea", dimension_name="p", take=take))["code"] == "moved"
        version = (await agent("branch_compare", name="idea", dimension_name="p"))["change"]["version"]
        await agent("branch_resolve", name="idea", dimension_name="p", take=take, version=version)


async def test_a_connection_remembers_the_conflict_that_it_showed(sqlite_server, memory):
    diverge(memory, {"p": "a\n"}, {"p": "b\n"}, {"p": "c\n"})
    resolution = {"name": "idea", "dimension_name": "p", "take": "branch"}
    async with in_process(sqlite_server.engine) as agent:
        await agent("branch_merge", name="idea")
        save(memory, {"p": "Later.\n"})
        assert (await agent.refused("branch_resolve", **resolution))["code"] == "moved"
        await agent("branch_compare", name="idea", dimension_name="p")
        await agent("branch_resolve", **resolution)


@pytest.mark.parametrize("first_look", ["branch_diff", "branch_compare"])
async def test_a_list_of_conflicts_does_not_count_as_a_new_read(sqlite_server, memory, first_look):
    diverge(memory, {"p": "a\n", "q": "a\n"}, {"p": "b\n", "q": "b\n"}, {"p": "c\n", "q": "c\n"})
    resolution = {"name": "idea", "dimension_name": "p", "take": "branch"}
    async with in_process(sqlite_server.engine) as agent:
        await agent(first_look, name="idea", **{"dimension_name": "p"} if first_look == "branch_compare" else {})
        save(memory, {"p": "Later.\n"})
        await agent("branch_resolve", name="idea", dimension_name="q", take="branch")
        await agent("branch_merge", name="idea")
        await agent("branch_diff", name="idea")
        assert "innernet_branch_compare" in (await agent.refused("branch_resolve", **resolution))["message"]
        await agent("branch_compare", name="idea", dimension_name="p")
        await agent("branch_resolve", **resolution)


async def test_a_settled_conflict_is_forgotten(sqlite_server, memory):
    diverge(memory, {"p": "a\n"}, {"p": "b\n"}, {"p": "c\n"})
    async with in_process(sqlite_server.engine) as agent:
        for later in ("d\n", "e\n"):
            await agent("branch_diff", name="idea")
            await agent("branch_resolve", name="idea", dimension_name="p", take="branch")
            save(memory, {"p": later})


async def test_a_new_page_under_a_renamed_one_s_name_is_kept(memory, connect):
    async with connect() as agent:
        await agent("get_dimension", dimension_name="team")
        memory.pages.rename("team", "people")
        save(memory, {"team": THEIRS})
        await agent("branch_new", name="idea")
        await agent.refused("save_context", branch="idea", dimensions={"team": MINE})
    assert texts(memory, "idea")["team"] == THEIRS
