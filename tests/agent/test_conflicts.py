"""An agent settles only what clashes, and hears what taking a side drops."""

import pytest

from tests.agent.client import in_process
from tests.contract.support import diverge

FILLER = "".join(f"Rule {number} of the workshop holds on every day of the week.\n\n" for number in range(12))
PAGE = {"name": "idea", "dimension_name": "kiln"}


def kiln(door="red", heat=900, hours=8, owner="Ana"):
    return f"The door is {door}.\n\nFire at {heat} degrees.\n\n{FILLER}Cool for {hours} hours.\n\nAsk {owner} first.\n"


@pytest.fixture
def clashing(memory):
    diverge(memory, {"kiln": kiln()}, {"kiln": kiln("green", 950, 9)}, {"kiln": kiln("red", 1100, 12, "Bo")})
    return memory


async def test_only_the_clashes_are_settled(backend, clashing):
    async with in_process(backend) as agent:
        sides = await agent("branch_compare", **PAGE)
        proposal, page = sides["proposal"], PAGE | {"version": sides["change"]["version"]}
        assert proposal["content"] is None and "green" in proposal["merged"] and "Ask Bo" in proposal["merged"]
        assert [clash["trunk"] for clash in proposal["clashes"]] == ["Fire at 950 degrees.\n", "Cool for 9 hours.\n"]
        for slip in ({"clashes": ["trunk"]}, {"content": proposal["merged"]}, {"clashes": ["", ""], "take": "trunk"}):
            assert "clash" in (await agent.refused("branch_resolve", **page, **slip))["message"]
        for answer in ("both", "Trunk", "Cool for […]"):
            assert "clash" in (await agent.refused("branch_resolve", **page, clashes=["trunk", answer]))["message"]
        await agent("branch_resolve", **page, clashes=["branch", "Cool for 10 hours."])
    assert clashing.pages.read("kiln", branch="idea").content == kiln("green", 1100, 10, "Bo")


@pytest.mark.parametrize(("take", "lost", "kept"), [("branch", "{+green", "Bo"), ("trunk", "{+Bo", "green")])
async def test_taking_a_side_says_what_that_drops(backend, clashing, take, lost, kept):
    async with in_process(backend) as agent:
        done = await agent("branch_resolve", **PAGE, take=take)
    assert lost in done["dropped"] and f"-{kept}" not in done["dropped"] and "`dropped`" in done["next_step"]


async def test_the_ends_of_one_edit_take_one_side(backend, memory):
    diverge(memory, *({"kiln": f"<{tag}>\n\n{FILLER * 2}</{tag}>\n"} for tag in ("div", "details", "section")))
    async with in_process(backend) as agent:
        version = (await agent("branch_compare", **PAGE))["change"]["version"]
        refusal = await agent.refused("branch_resolve", **PAGE, version=version, clashes=["trunk", "branch"])
    assert "one edit" in refusal["message"]


@pytest.mark.parametrize(("sentences", "is_cut"), [(170, False), (3000, True)])
async def test_a_long_clash_comes_whole_or_says_that_it_does_not(backend, memory, sentences, is_cut):
    diverge(memory, *({"kiln": f"{'Clay dries. ' * sentences}Fire at {heat}.\n"} for heat in (900, 950, 1100)))
    async with in_process(backend) as agent:
        proposal = (await agent("branch_compare", **PAGE))["proposal"]
    assert ("1100" not in proposal["clashes"][0]["branch"]) == ("too long" in proposal["reasons"][-1]) == is_cut
