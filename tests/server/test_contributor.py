"""A contributor is held through any client, whether or not trunk is protected."""

import pytest

from innernet_tui.agent.brief import briefing
from innernet_tui.errors import Forbidden
from innernet_tui.model.captures import NewCapture
from innernet_tui.model.pages import Edit
from innernet_tui.remote.client import ROUTES
from tests.agent.client import in_process
from tests.contract.support import diverge, head, save, texts
from tests.server.test_access import walk


@pytest.fixture
def atlas(server):
    backend = server.backend("owner")
    memory = backend.memory(backend.create_project("atlas").slug)
    diverge(memory, {"plan": "Price: $1"}, {"plan": "Price: trunk"}, {"plan": "Price: $3"})
    memory.room.add("guest", role="contributor")
    return memory


@pytest.mark.parametrize("trigger", ["cli", "tui", "api", "mcp"])
def test_their_writes_wait_until_they_are_an_editor(server, atlas, trigger):
    guest = server.backend("guest", trigger).memory("atlas")
    branch = guest.pages.save([Edit("plan", "Price: $9")]).branch
    assert texts(guest) == texts(atlas, branch) == {"plan": "Price: $9"} != texts(atlas)
    with pytest.raises(Forbidden, match="contributor cannot merge"):
        guest.branches.merge(branch)
    atlas.room.add("guest", role="editor")
    assert guest.branches.merge(branch).merged


async def test_their_agent_is_told_that_their_role_holds_it(server, atlas):
    guest = server.backend("guest", "mcp")
    async with in_process(guest) as agent:
        held = await agent("edit", slug="atlas", dimension_name="plan", new="Ship in May.")
    for told in (held["next_step"], briefing(guest.memory("atlas"))):
        assert "Your role is contributor" in told and "protected" not in told


def test_the_briefing_tells_their_move_once(server, atlas):
    moved = NewCapture("Rename the kiln", sha="c" * 40, paths=("oven.py",), moves=(("kiln.py", "oven.py"),))
    for memory in (server.backend("guest").memory("atlas"), atlas):
        assert memory.captures.add([moved], fold=False).added == 1
        assert briefing(atlas).count("Rename the kiln") == 1
    assert "guest" not in briefing(atlas)


def test_they_write_only_to_branches_that_they_forked(server, atlas):
    guest = server.backend("guest").memory("atlas")
    assert save(guest, {"plan": "Mine"}, guest.branches.fork("mine").name)
    assert save(server.backend("guest", "mcp").memory("atlas"), {"plan": "My agent's"}, "mine")
    agents = server.backend("guest", "mcp").memory("atlas").pages.save([Edit("plan", "Price: $9")]).branch
    assert guest.branches.park(agents).status == "parked"
    with pytest.raises(Forbidden, match="own branches"):
        save(guest, {"plan": "Mine"}, "idea")


def test_no_route_lets_them_change_trunk_or_anothers_branch(server, atlas):
    atlas.captures.add([NewCapture("Deployed")], fold=False)
    before = texts(atlas), head(atlas, "idea")
    routes = [route for route in ROUTES if "{slug}" in route.path]
    assert all(reply.status_code < 500 for _, reply in walk(server.http("guest"), routes, atlas))
    assert (texts(atlas), head(atlas, "idea")) == before
