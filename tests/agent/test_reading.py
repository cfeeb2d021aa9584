"""What the tools say of themselves, and what they answer."""

import json

from innernet_tui.json_values import to_json
from innernet_tui.model.captures import NewCapture
from tests.agent.client import in_process
from tests.contract.support import diverge, save


async def test_tools_that_are_marked_read_only_write_nothing(backend, atlas):
    atlas.handoffs.write("Half done.")
    diverge(atlas, {"p": "a\n"}, {"p": "b\n"}, {"p": "c\n"})
    given = {"dimension_name": "p", "name": "idea", "query": "price", "id": "p"}
    before = atlas.revision()
    async with in_process(backend) as agent:
        tools = (await agent.client.list_tools()).tools
        for tool in tools:
            assert tool.description
            assert tool.output_schema["type"] == "object"
            if tool.annotations.read_only_hint:
                arguments = {name: given[name] for name in tool.input_schema.get("required", ())}
                assert not (await agent.client.call_tool(tool.name, arguments)).is_error, tool.name
    assert atlas.revision() == before
    assert sum(tool.annotations.read_only_hint for tool in tools) == 13
    assert "`## history`" in next(tool.description for tool in tools if tool.name == "innernet_save_context")


async def test_context_is_the_memorys_own_and_each_ref_can_be_fetched(backend, atlas):
    save(atlas, {"c# notes": "Trial.\n## A\nTrial one.\n## A\nTrial two.\n", "node:x": "Trial.\n", "a@b": "Trial.\n"})
    save(atlas, {"plan": '{"content": "A trial"}'}, kind="node")
    atlas.handoffs.write("Half done.")
    atlas.captures.add([NewCapture("Shorten the trial\n\nFew used it.")], fold=False)
    async with in_process(backend) as agent:
        for intent in ("trial", "why did the trial price change", ""):
            context = await agent("context", intent=intent)
            assert context == to_json(atlas.context(intent))
            for item in (*context["focus"], *context["periphery"], *context["changes"], context["handoff"]):
                text = (await agent("fetch", id=item["ref"]))["text"]
                if not item["ref"].startswith(("commit:", "capture:")):
                    assert item.get("content", "") in text, item["ref"]


async def test_search_results_can_be_fetched_from_any_project(backend, atlas):
    save(backend.memory(backend.create_project("other").slug), {"50% #1?": "A trial.\n"}, message="Start")
    atlas.captures.add([NewCapture("First"), NewCapture("Note\n\nThe trial is short."), NewCapture("Last")], fold=False)
    atlas.handoffs.write("Look at the trial.")
    async with in_process(backend) as agent:
        results = (await agent("search", query="trial"))["results"]
        assert [(await agent("fetch", id=result["id"]))["text"] for result in results] == [
            "## Trial\n\nIt lasts 14 days.\n\n",
            "A trial.\n",
            "Look at the trial.",
            "Note\n\nThe trial is short.",
        ]
        assert len((await agent("search", query="trial", slug="other"))["results"]) == 1


async def test_a_commit_is_fetched_with_what_it_changed(backend, atlas):
    save(atlas, {"team": "# Team\n\nFive people.\n"}, message="Hire")
    async with in_process(backend) as agent:
        newest, _ = (await agent("log", dimension_name="team"))["commits"]
        text = (await agent("fetch", id=f"commit:{newest['hash']}"))["text"]
    assert text == "Hire\n\nmodified team\n  ⋯ line 3  # Team\n~ [-Four-]{+Five+} people."


async def test_a_change_or_a_hit_in_a_very_long_line_is_shown(backend, memory):
    line = " ".join(f"w{number}x" for number in range(5000))
    diverge(memory, {"p": line}, {"p": line.replace("w4000x", "walrus")}, {"p": line.replace("w4500x", "zebra")})
    async with in_process(backend) as agent:
        sides = await agent("branch_compare", name="idea", dimension_name="p")
        assert "~ … w3994x" in sides["trunk_edits"]
        assert " w4499x [-w4500x-]{+zebra+} w4501x " in sides["branch_edits"]
        commit = await agent("fetch", id=f"commit:{memory.history.log().commits[0].hash}")
        assert commit["text"].endswith(sides["trunk_edits"])
        assert len(commit["text"]) < 400
        (hit,) = (await agent("search", query="w10x"))["results"]
        assert " w10x " in (await agent("fetch", id=hit["id"]))["text"]


async def test_branches_are_parked_and_revived_and_handoffs_kept(backend, atlas):
    async with in_process(backend) as agent:
        await agent("branch_new", name="idea", summary=None)
        assert (await agent("branch_park", name="idea"))["status"] == "parked"
        assert (await agent("branch_list"))["branches"] == []
        error = await agent.refused("save_context", branch="idea", dimensions={"a": "b"})
        assert "innernet_branch_park" in error["message"]
        assert (await agent("branch_park", name="idea", park=False))["status"] == "active"
        for text in ("One.", "Two."):
            await agent("handoff_write", content=text, scope="api")
        assert (await agent("handoff_read", scope="api"))["content"] == "Two."
        trail = await agent("handoff_read", scope="api", history=True)
        assert [handoff["content"] for handoff in trail["handoffs"]] == ["Two.", "One."]


async def test_an_error_says_what_to_call_next(backend, atlas):
    async with in_process(backend) as agent:
        for tool, arguments, way_out in (
            ("get_dimension", {"dimension_name": "pricng"}, "Did you mean 'pricing'?"),
            ("get_dimension", {"dimension_name": "zzz"}, "innernet_load_project"),
            ("get_dimension", {}, "`dimension_name`: field required"),
            ("get_dimension", {"dimension_name": "team", "cursor": "x"}, "`next`"),
            ("branch_diff", {"name": "zzz"}, "innernet_branch_list"),
            ("context", {"slug": "zzz"}, "innernet_list_projects"),
            ("context", {"budget": 1}, "300"),
            ("fetch", {"id": "commit:zzz"}, "innernet_log"),
            ("fetch", {"id": "pricing#trail"}, "Did you mean 'trial'?"),
            ("fetch", {"id": "handoff:x"}, "'handoff:3'"),
            ("save", {}, "innernet_save_context"),
        ):
            assert way_out in (await agent.refused(tool, **arguments))["message"], (tool, arguments)
        backend.create_project("other")
        assert "atlas, other" in (await agent.refused("context"))["message"]


async def test_an_unexpected_failure_is_one_message(backend, atlas, caplog):
    with backend.database.transaction("write") as sql:
        sql.run("UPDATE commits SET details = '{'")
    async with in_process(backend) as agent:
        error = await agent.refused("log")
        assert (error["code"], "\n" in error["message"]) == ("internal", False)
        assert "`innernet-tui verify`" in error["message"]
        assert (await agent("get_dimension", dimension_name="team"))["version"]
    assert "JSONDecodeError" in caplog.text


async def test_every_result_is_bounded(backend, memory):
    huge = "Some walrus words.\n" * 10_000
    many = {f"page-{number}": "Walrus.\n" for number in range(700)}
    diverge(memory, {"p": huge}, {"p": f"Top.\n{huge}"}, {"p": f"{huge}End.\n", **many})
    for number in range(12):
        memory.handoffs.write(huge)
        memory.captures.add([NewCapture(huge)], fold=False)
        memory.branches.fork(f"b{number}", summary=huge)
        commit = save(memory, {"q": f"{number} {huge}"}, message=huge)
    async with in_process(backend) as agent:
        for tool, arguments in (
            ("load_project", {"branch": "idea"}),
            ("get_dimension", {"dimension_name": "p"}),
            ("save_context", {"dimensions": {"p": "x", "q": "y"}}),
            ("log", {"limit": 50}),
            ("capture_list", {}),
            ("capture", {"content": huge, "fold": False}),
            ("branch_list", {}),
            ("branch_compare", {"name": "idea", "dimension_name": "p"}),
            ("handoff_read", {}),
            ("handoff_read", {"history": True}),
            ("handoff_write", {"content": huge}),
            ("search", {"query": "walrus"}),
            ("fetch", {"id": f"commit:{commit}"}),
            ("fetch", {"id": huge}),
        ):
            assert len((await agent.send(tool, arguments)).content[0].text.encode()) < 65_000, tool
        names, cursor = [], ""
        while cursor is not None:
            part = await agent("branch_diff", name="idea", cursor=cursor)
            names, cursor = names + [change["name"] for change in part["conflicts"] + part["added"]], part["next"]
        assert names == ["p", *sorted(many)]
        assert len(json.dumps(await agent("branch_merge", name="idea"))) < 65_000


async def test_search_gives_nothing_of_a_branch(backend, atlas):
    async with in_process(backend) as agent:
        await agent("branch_new", name="idea", summary="Zebras")
        await agent("save_context", branch="idea", dimensions={"zoo": "Zebras.\n"}, message="We sell zebras")
        assert (await agent("search", query="zebras"))["results"] == []
    assert [hit.branch for hit in atlas.search("sell zebras").hits] == ["idea"]


async def test_a_ref_is_fetched_with_its_version_too(backend, atlas):
    async with in_process(backend) as agent:
        excerpt = (await agent("context", intent="trial"))["focus"][0]
        assert "14 days" in (await agent("fetch", id=f"{excerpt['ref']}@{excerpt['version']}"))["text"]
        assert "Four" in (await agent("fetch", id=f"team@{atlas.pages.read('team').version}"))["text"]
        assert "innernet_capture_list" in (await agent.refused("fetch", id="capture:9"))["message"]


def test_a_history_too_long_to_index_is_read_when_it_is_asked_for(memory):
    body = f"The price is set below.\n\n## Table\n\n{'. ' * 2_000_000}\n\n## history\n"
    for day in range(1, 29):
        save(memory, {"pricing": f"{body}- 2026-01-{day:02} — price: was ${day - 1} → now ${day}\n"})
        if day == 1:
            memory.search("price")
    told = memory.context("what was the price?", budget=4000).focus[0]
    assert (told.ref, told.content.count("\n") + 1) == ("ledger:pricing", 28)


async def test_each_part_of_a_diff_counts_repeats_and_finds_moves_on_the_whole_branch(backend, memory):
    section = "They run every night at two, and one of them is restored each quarter.\n"
    before = {f"team-{n:03}": f"Send bill {n} to Acme Corp by Friday.\n" for n in range(120)}
    after = {name: page.replace("Acme Corp", "Globex") for name, page in before.items()}
    diverge(
        memory, before | {"a": f"# A\n\n{section}", "z": "# Z\n"}, {}, after | {"a": "# A\n", "z": f"# Z\n\n{section}"}
    )
    async with in_process(backend) as agent:
        first = await agent("branch_diff", name="idea")
        second = await agent("branch_diff", name="idea", cursor=first["next"])
    assert "moved to z" in first["edits"]
    assert all("in 120 places on 120 pages" in part["edits"] for part in (first, second))


async def test_a_hit_on_a_branch_is_fetched_from_it(backend, memory):
    diverge(memory, {"p": "Walrus.\n"}, {"p": "Walrus on trunk.\n"}, {"p": "Walrus on the branch.\n"})
    async with in_process(backend) as agent:
        (hit,) = (await agent("search", query="walrus", branch="idea"))["results"]
        assert (await agent("fetch", id=hit["id"]))["text"] == "Walrus on the branch.\n"
