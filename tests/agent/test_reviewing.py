"""Comments, warnings, links and a protected trunk, as an agent meets them."""

import json

from innernet_tui.agent.brief import briefing
from innernet_tui.model.actors import Actor
from tests.agent.client import in_process
from tests.contract.support import save


async def test_a_round_of_review_on_a_protected_trunk(backend, atlas):
    atlas.branches.protect()
    async with in_process(backend) as agent:
        held = await agent("edit", dimension_name="team", old="Four", new="Five")
        branch = held["branch"]
        assert branch in held["next_step"] and atlas.pages.read("team").content.count("Four") == 1
    thread = atlas.comments.start(branch, "It is six.", page="team", quote="Five people")
    save(atlas, {"roadmap": "May.\n"})
    told = briefing(backend.acting_as(Actor("coder", "mcp")).memory(atlas.slug))
    assert "waits for you" in told and "It is six." in told and "protected" in told

    async with in_process(backend) as agent:
        assert [one["id"] for one in (await agent("context", intent="pricing"))["threads"]] == [thread.id]
        assert f"team wait for review on {branch}" in (await agent("context", intent="team"))["notice"]
        assert (await agent("branch_diff", name=branch))["threads"][0]["quote"] == "Five people"
        assert (await agent("edit", dimension_name="team", old="Five", new="Six", branch="trunk"))["branch"] == branch
        assert [page["name"] for page in (await agent("branch_update", name=branch))["pages"]] == ["roadmap"]
        assert (await agent.refused("comment", name=branch, thread=99, text="Done."))["code"] == "not_found"
        assert (await agent("comment", name=branch, thread=thread.id, text="Done.", resolve=True))["resolved"]
        assert (await agent("comment", name=branch, text="And their names?", dimension_name="team"))["page"] == "team"
        assert (await agent("context"))["threads_waiting"] == 0
        assert (await agent.refused("branch_merge", name=branch))["code"] == "forbidden"


async def test_an_agent_hears_of_backlinks_dead_links_and_old_values(backend, atlas):
    save(atlas, {"faq": "A seat's price is $12 a month. See [the team](team.md).\n"})
    async with in_process(backend) as agent:
        assert [link["page"] for link in (await agent("links", dimension_name="team"))["backlinks"]] == ["faq"]
        await agent("branch_new", name="idea")
        await agent("save_context", dimensions={"team": None}, branch="idea")
        assert "dead_link" in [warning["kind"] for warning in (await agent("branch_diff", name="idea"))["warnings"]]
        done = await agent("supersede", dimension_name="pricing", old="price: $12", new="price: $15")
        assert [place["page"] for place in done["still_stated"]] == ["faq"]


async def test_many_long_threads_come_in_parts_that_codex_does_not_cut(backend, atlas):
    async with in_process(backend, "codex") as agent:
        await agent("branch_new", name="idea")
        pages = {f"page {n}": "[team](team.md)\n" for n in range(60)}
        await agent("save_context", dimensions=pages | {"team": None}, branch="idea")
        ids = [atlas.comments.start("idea", "Why? " * 40 * n, page="page 1").id for n in range(1, 26)]
        parts = [await agent("branch_diff", name="idea")]
        while parts[-1]["next"]:
            parts.append(await agent("branch_diff", name="idea", cursor=parts[-1]["next"]))
        assert [thread["id"] for part in parts for thread in part["threads"]] == ids
        assert [sum(len(part[rows]) for part in parts) for rows in ("added", "warnings")] == [60, 60]
        assert max(map(size, parts)) < 12_000
        for budget in (300, 400, 2000):
            found = await agent("context", intent="gone pricing", budget=budget)
            assert size(found) <= 4 * budget and found["threads_waiting"] == 25


def size(result):
    return len(json.dumps(result, ensure_ascii=False, separators=(",", ":")).encode())


async def test_an_agent_amends_its_comment_and_reads_why_a_line_stands(backend, atlas):
    atlas.branches.fork("short")
    save(atlas, {"deploys": "The window is 12 hours.\n"}, branch="short")
    id = atlas.comments.start("short", "After the outage.", page="deploys", quote="12 hours").id
    async with in_process(backend) as agent:

        async def said(tool, **arguments):
            return (await agent.send(tool, arguments)).content[0].text

        on_thread = {"name": "short", "thread": id}
        assert "no comment in thread" in await said("comment", **on_thread, amend="delete")
        await said("comment", **on_thread, text="Noted.")
        await said("comment", **on_thread, text="Understood.", amend="edit")
        assert [one.text for one in atlas.comments.get(id).comments] == ["After the outage.", "Understood."]
        await said("comment", **on_thread, amend="delete")
        atlas.branches.merge("short")
        assert f"merged from short by tester · thread:{id}" in await said("fetch", id="blame:deploys")
        assert f"thread:{id}" in await said("search", query="outage")
        thread = await said("fetch", id=f"thread:{id}")
        assert "After the outage." in thread and "Understood" not in thread
