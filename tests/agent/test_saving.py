"""No lost updates, and no lost history."""

import pytest

from innernet_tui.model.log import LogFilter
from tests.agent.client import in_process
from tests.agent.conftest import PRICING
from tests.contract.support import diverge, save

BODY, OLD = PRICING.split("## history\n")
NEW = "- 2026-02-01 — price: was $12 → now $15\n"


async def test_the_second_of_two_agents_gets_the_current_text_and_a_proposal(backend, atlas):
    async with in_process(backend, "first") as first, in_process(backend, "second") as second:
        for agent in (first, second):
            await agent("get_dimension", dimension_name="Pricing")
        await first("save_context", dimensions={"pricing": PRICING.replace("price: $12", "price: $15")})
        mine = {"pricing": BODY.replace("14 days", "30 days"), "extra": "More.\n"}
        for _ in range(2):  # calling again as before is refused again
            error = await second.refused("save_context", dimensions=mine)
        (page,) = error["pages"]
        assert (error["code"], atlas.pages.list().total) == ("stale", 2)
        assert page["current"]["content"] == atlas.pages.read("pricing").content
        await second("save_context", dimensions={"pricing": page["proposal"]["content"]}, versions=error["versions"])
    assert atlas.pages.read("pricing").content == PRICING.replace("price: $12", "price: $15").replace("14", "30")
    commits = atlas.history.log(limit=2).commits
    assert [(commit.author, commit.trigger) for commit in commits] == [("second", "mcp"), ("first", "mcp")]


async def test_subagents_that_share_a_connection_do_not_replace_each_others_saves(backend, atlas):
    async with in_process(backend) as both:
        for _ in range(2):
            await both("get_dimension", dimension_name="team")
        await both("save_context", dimensions={"team": "# The team\n\nFour people.\n"})
        error = await both.refused("save_context", dimensions={"team": "# Team\n\nFive people.\n"})
    assert error["pages"][0]["proposal"]["content"] == "# The team\n\nFive people.\n"


async def test_seeing_part_of_a_page_does_not_allow_replacing_or_removing_it(backend, atlas):
    async with in_process(backend) as agent:
        excerpt = (await agent("context", intent="trial"))["focus"][0]
        assert (await agent("fetch", id=excerpt["ref"]))["version"] is None
        await agent("get_dimension", dimension_name="pricing", at=atlas.history.log().commits[0].hash)
        await agent("load_project")
        assert (await agent("supersede", dimension_name="pricing", old="14", new="30"))["pages"] == []
        before = atlas.pages.read("pricing")
        for text in ("## Trial\n", None):
            error = await agent.refused("save_context", dimensions={"pricing": text})
            assert "named no version" in error["message"]
            assert error["pages"][0]["current"]["content"] == before.content
        await agent.refused("save_context", dimensions={"pricing": "x"}, versions={"pricing": excerpt["version"]})
    assert atlas.pages.read("pricing") == before


async def test_a_whole_fetch_allows_one_save(backend, atlas):
    async with in_process(backend) as agent:
        await agent("fetch", id="team")
        assert (await agent("save_context", dimensions={"team": "Five.\n"}))["commit"]
        await agent.refused("save_context", dimensions={"team": "Six.\n"})


async def test_a_long_page_has_its_version_only_in_its_last_part(backend, memory):
    text = "".join(f'Line {number} "海象"\n' for number in range(6000))
    save(memory, {"long": text})
    async with in_process(backend) as agent:
        error = await agent.refused("save_context", dimensions={"long": "Short.\n"})
        parts = [error["pages"][0]["current"]]
        assert error["versions"] == {}
        while parts[-1]["next"]:
            assert parts[-1]["version"] is None
            await agent.refused("save_context", dimensions={"long": "Short.\n"})
            parts.append(await agent("get_dimension", dimension_name="long", cursor=parts[-1]["next"]))
        assert "".join(part["content"] for part in parts) == text
        await agent("save_context", dimensions={"long": "Short.\n"})
        assert (await agent.refused("get_dimension", dimension_name="long", cursor=parts[0]["next"]))["code"] == "moved"


async def test_on_a_branch_only_a_page_that_never_changed_can_be_replaced_unread(backend, atlas):
    atlas.branches.fork("idea")
    async with in_process(backend) as agent:
        await agent("save_context", branch="idea", dimensions=dict.fromkeys(("team", "pricing", "new"), "Two.\n"))
    assert atlas.pages.read("pricing", branch="idea").content == f"Two.\n\n## history\n{OLD}"
    async with in_process(backend) as namesake:
        for name in ("team", "new"):
            error = await namesake.refused("save_context", branch="idea", dimensions={name: "Three.\n"})
            assert error["pages"][0]["current"]["content"] == "Two.\n"


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("New.", f"New.\n\n## history\n{OLD}"),
        ("\ufeffNew.\r\n\r\n## History\r\n", f"New.\n\n## history\n{OLD}"),
        (f"New.\n\n## history\n{NEW}", f"New.\n\n## history\n{NEW}{OLD}"),
        (f"New.\n\n## history\n{NEW}{OLD}", f"New.\n\n## history\n{NEW}{OLD}"),
        (f"New.\n\n## history\n{OLD}\n## Later\nText.\n", f"New.\n\n## Later\nText.\n\n## history\n{OLD}"),
        ("New.\n\n## history\n(unchanged)\n", f"New.\n\n## history\n(unchanged)\n\n{OLD}"),
        ("```\n## history\n```\n", f"```\n## history\n```\n\n## history\n{OLD}"),
    ],
)
async def test_a_save_keeps_the_history(backend, atlas, sent, kept):
    async with in_process(backend) as agent:
        await agent(
            "save_context", dimensions={"pricing": sent}, versions={"PRICING": atlas.pages.read("pricing").version}
        )
    assert atlas.pages.read("pricing").content == kept


async def test_a_resolution_keeps_the_history_of_both_sides(backend, memory):
    other = "- 2026-03-01 — price: was $12 → now $20\n"
    sides = ({"p": f"{body}\n\n## history\n{lines}{OLD}"} for body, lines in (("12", ""), ("15", NEW), ("20", other)))
    diverge(memory, *sides)
    async with in_process(backend) as agent:
        assert (
            "version"
            in (await agent.refused("branch_resolve", name="idea", dimension_name="p", content="18"))["message"]
        )
        await agent.refused("branch_resolve", name="idea", dimension_name="p")
        version = (await agent("branch_diff", name="idea"))["conflicts"][0]["version"]
        await agent("branch_resolve", name="idea", dimension_name="p", content="18\n", version=version)
    assert memory.pages.read("p", branch="idea").content == f"18\n\n## history\n{other}{NEW}{OLD}"


async def test_only_a_name_starts_a_project(backend):
    async with in_process(backend) as agent:
        assert "innernet_save_context" in (await agent.refused("context"))["message"]
        saved = await agent("save_context", slug="atlas", name="Atlas", dimensions={"a": "One.\n"})
        assert (saved["added"], saved["commit"]) == (1, backend.memory("atlas").history.log().commits[0].hash)
        error = await agent.refused("save_context", slug="atlsa", dimensions={"a": "Two.\n"})
        assert "Did you mean 'atlas'?" in error["message"]
        assert "`name`" in error["message"]
        await agent("save_context", slug="atlas", name="Again", dimensions={"c": "Two.\n"})
        await agent.refused("save_context", name="b", dimensions={"b": "Taken for a page's name.\n"})
        await agent.refused("save_context", slug="bad", name="Bad", nodes={"n": {"type": "planet"}})
    assert [(project.slug, project.name) for project in backend.projects().projects] == [("atlas", "Atlas")]


async def test_nodes_are_saved_and_guarded_like_pages(backend, atlas):
    async with in_process(backend) as agent:
        await agent("save_context", nodes={"team": {"type": "concept", "content": "Who we are"}})
    async with in_process(backend) as agent:
        error = await agent.refused("save_context", nodes={"team": {"content": "Us"}})
        assert list(error["versions"]) == ["node:team"]
        await agent("save_context", nodes={"team": '{"content": 1.10}'}, versions=error["versions"])
        assert "1.10" in (await agent("get_dimension", dimension_name="team", kind="node"))["content"]
    assert atlas.pages.read("team").content == "# Team\n\nFour people.\n"


async def test_a_mistyped_argument_writes_nothing(backend, atlas):
    atlas.branches.fork("idea")
    async with in_process(backend) as agent:
        error = await agent.refused("save_context", brnach="idea", dimensions={"new": "Text.\n"})
        assert "`brnach`" in error["message"]
        assert "branch, message" in error["message"]
        await agent.refused("save_context", dimensions={"new": "Text.\n"}, versions={"nwe": "absent"})
        await agent.refused("save_context", slug="atlas", project_slug="other", dimensions={"new": "Text.\n"})
    assert atlas.pages.list().total == 2


async def test_an_agent_can_do_a_fold_itself(backend, atlas):
    async with in_process(backend) as agent:
        await agent("capture", content="We hired a fifth person.", tags=["team"], fold=False)
        (pending,) = (await agent("capture_list"))["captures"]
        assert (pending["source"], pending["tags"]) == ("coder", ["team"])
        fold = {"captures": [pending["number"]], "dimensions": {"team": "# Team\n\nFive people.\n"}}
        error = await agent.refused("fold", **fold)
        assert (await agent("fold", **fold, versions=error["versions"]))["pages"] == ["team"]
        assert (await agent("capture_list"))["captures"] == []
        assert not (await agent("capture", content="region: eu-west"))["pending"]
    assert atlas.history.log(where=LogFilter(page="team")).commits[0].trigger == "fold"


@pytest.mark.parametrize("name", ["pricing#trial", "Pricing.md", "pricing#trial@0123abcd", "ledger:pricing"])
async def test_a_ref_or_a_files_name_starts_no_second_page(backend, atlas, name):
    async with in_process(backend) as agent:
        error = await agent.refused("save_context", dimensions={name: "It lasts 30 days.\n"})
        assert "would be a new page beside" in error["message"]
        assert atlas.pages.list().total == 2
        await agent("save_context", dimensions={name: "Meant.\n"}, versions={name: "absent"})
        await agent("save_context", dimensions={"team#": "A language.\n", "issue#4": "Open.\n"})
    assert atlas.pages.list().total == 5


async def test_removing_a_page_that_is_not_there_is_an_error(backend, atlas):
    async with in_process(backend) as agent:
        assert (
            "Did you mean 'pricing'?" in (await agent.refused("save_context", dimensions={"prcing": None}))["message"]
        )


async def test_an_excerpts_version_is_refused_as_such(backend, atlas):
    async with in_process(backend) as agent:
        excerpt = (await agent("context", intent="trial"))["focus"][0]
        error = await agent.refused(
            "save_context", dimensions={"pricing": "x"}, versions={"pricing": excerpt["version"]}
        )
    assert "the version of the whole page" in error["message"]


async def test_a_read_from_before_the_fork_does_not_undo_trunk_by_way_of_a_branch(backend, atlas):
    async with in_process(backend) as agent:
        await agent("get_dimension", dimension_name="pricing")
        atlas.pages.supersede("pricing", "$12", "$15")
        await agent("branch_new", name="trial")
        error = await agent.refused("save_context", branch="trial", dimensions={"pricing": PRICING.replace("14", "30")})
        proposal = error["pages"][0]["proposal"]["content"]
        await agent("save_context", branch="trial", dimensions={"pricing": proposal}, versions=error["versions"])
        assert (await agent("branch_merge", name="trial"))["merged"]
    assert "price: $15\n\n## Trial\n\nIt lasts 30 days." in atlas.pages.read("pricing").content


async def test_a_read_of_trunk_after_the_fork_allows_a_branch_save_unless_the_branch_moved(backend, atlas):
    atlas.branches.fork("idea")
    save(atlas, {"team": "Five.\n"})
    save(atlas, {"pricing": "Theirs.\n"}, "idea")
    async with in_process(backend) as agent:
        for name in ("team", "pricing"):
            await agent("get_dimension", dimension_name=name)
        await agent("save_context", branch="idea", dimensions={"team": "Six.\n"})
        await agent.refused("save_context", branch="idea", dimensions={"pricing": "Mine.\n"})


async def test_trunk_moving_after_the_fork_does_not_stop_a_branch_save(backend, atlas):
    async with in_process(backend) as agent:
        await agent("get_dimension", dimension_name="team")
        await agent("branch_new", name="hiring")
        atlas.pages.supersede("team", "Four", "Five")
        await agent("save_context", branch="hiring", dimensions={"team": "# Team\n\nSix people.\n"})
        assert len((await agent("branch_diff", name="hiring"))["conflicts"]) == 1


async def test_a_save_is_no_read_and_its_reply_has_the_version_for_the_next(backend, atlas):
    async with in_process(backend) as both:
        first = await both("save_context", dimensions={"audit": "The oven door sticks.\n"})
        await both.refused("save_context", dimensions={"audit": "The mixer leaks.\n"})
        await both("save_context", dimensions={"audit": "Fixed.\n"}, versions={"audit": first["pages"][0]["version"]})
        await both("get_dimension", dimension_name="audit")
        await both("save_context", dimensions={"audit": "Checked.\n"})
        await both.refused("save_context", dimensions={"audit": None})
    assert atlas.pages.read("audit").content == "Checked.\n"


async def test_one_subagents_later_read_does_not_stand_for_anothers_earlier_one(backend, atlas):
    old, new = "One.\n\nTwo.\n", "One.\n\nTwo.\n\nA teammate's line.\n"
    async with in_process(backend) as both:
        for text in (old, new):
            save(atlas, {"list": text})
            await both("get_dimension", dimension_name="list")
        await both.refused("save_context", dimensions={"list": old.replace("One", "First")})
        await both("save_context", dimensions={"list": new.replace("Two", "Second")})
