"""Changing part of a page, and saves that would lose the rest of it."""

import json

from innernet_tui.model.captures import NewCapture
from tests.agent.client import in_process
from tests.contract.support import save

RULES = "# Rules\n\n" + "".join(f"- Rule number {n} is important.\n" for n in range(30))
HEAD, TAIL = RULES[: RULES.index("- Rule number 2 ")], RULES[RULES.index("- Rule number 8 ") :]


async def test_a_blank_page_or_a_placeholder_is_refused(backend, atlas):
    save(atlas, {"rules": RULES})
    cut = [
        " \n",
        HEAD + "(rest unchanged)\n",
        HEAD + "- Use tabs. (everything else as before)\n",
        HEAD + "The other rules remain the same.\n",
        HEAD + "<!-- le reste de la page -->\n",
        HEAD + "（其余内容不变）\n",
        HEAD + "...\n" + TAIL,
        HEAD + "[…]\n" + TAIL,
        HEAD + "<!-- rules 2 to 7 omitted -->\n" + TAIL,
    ]
    async with in_process(backend) as agent:
        await agent("get_dimension", dimension_name="rules")
        for text in cut:
            assert "allow_removal" in (await agent.refused("save_context", dimensions={"rules": text}))["message"]
        assert atlas.pages.read("rules").content == RULES

        meant = [RULES + "- The API is unchanged (as before)\n", HEAD + "- Prices stay unchanged.\n" + TAIL, HEAD]
        for text in meant:
            await agent("save_context", dimensions={"rules": text})
            await agent("get_dimension", dimension_name="rules")
        await agent("save_context", dimensions={"rules": ""}, allow_removal=True)
    assert atlas.pages.read("rules").content == ""


async def test_an_edit_replaces_text_that_stands_once(backend, atlas):
    save(atlas, {"rules": RULES, "echo": "la la la\n"})
    async with in_process(backend) as agent:
        done = await agent("edit", dimension_name="rules", old="7 is important.\r\n- Rule number 8", new="7 or 8")
        assert done["pages"] == []
        assert "29 times" in (await agent.refused("edit", dimension_name="rules", old="Rule n", new=""))["message"]
        assert "2 times" in (await agent.refused("edit", dimension_name="echo", old="la la", new=""))["message"]
        assert (await agent.refused("edit", dimension_name="rules", old="tabs", new=""))["code"] == "not_found"
    assert atlas.pages.read("rules").content == RULES.replace("7 is important.\n- Rule number 8", "7 or 8")


async def test_a_name_that_differs_only_by_spacing_is_a_slip(backend, atlas):
    save(atlas, {"tech-stack": "Python.\n"})
    async with in_process(backend) as agent:
        for name in ("Tech Stack", "tech_stack", "techstack", "Tech Stack.md"):
            assert "'tech-stack'" in (await agent.refused("save_context", dimensions={name: "Go.\n"}))["message"]
        await agent("save_context", dimensions={"tech stack": "Go.\n"}, versions={"tech stack": "absent"})


async def test_what_real_clients_send_is_accepted(backend, atlas):
    async with in_process(backend) as agent:
        assert (await agent("handoff_read"))["handoffs"] == []
        await agent("save_context", dimensions=json.dumps({"list": "[1]"}), type="product")
        kept = await agent("capture", content="[1]", tags='["a"]', user_words="make it a month", fold=False)
    assert atlas.pages.read("list").content == "[1]"
    assert kept["tags"] == ["a"] and kept["content"].startswith("[1]\n") and "make it a month" in kept["content"]


async def test_an_edit_appends_above_the_ledger_and_offers_the_nearest_text(backend, atlas):
    ledger = "\n## history\n- 2026-01-01 — tabs: was 2 → now 4\n"
    save(atlas, {"rules": RULES + ledger})
    async with in_process(backend) as agent:
        await agent("edit", dimension_name="rules", new="- Use tabs.")
        await agent("edit", dimension_name="rules", old="", new="Ask Ana’s team.\n")
        await agent.refused("edit", dimension_name="rules", new="")
        for tool in ("edit", "supersede"):
            missed = await agent.refused(tool, dimension_name="rules", old="ask Ana's team", new="x")
            assert missed["nearest"] == "Ask Ana’s team."
    assert atlas.pages.read("rules").content == f"{RULES}- Use tabs.\n\nAsk Ana’s team.\n{ledger}"


async def test_a_reply_tells_of_the_ledger_and_leaves_the_record_alone(backend, atlas):
    save(atlas, {"oven": "Bake for 20 minutes, on stone.\n"})
    atlas.captures.add([NewCapture("bake time: 20 minutes"), NewCapture("Decision: bake on stone")])
    async with in_process(backend) as agent:
        for old, new, said in (("20 minutes", "25 minutes", "a ledger"), ("on stone", "on steel", "a dated line")):
            done = await agent("supersede", dimension_name="oven", old=old, new=new, message="It stayed raw")
            assert done["next_step"].startswith(f"Added {said}")
            assert not {place["page"] for place in done["still_stated"]} & {"recent-changes", "decisions"}
        assert atlas.history.log().commits[0].message == "Supersede in oven: It stayed raw\n\non stone → on steel"
        await agent("get_dimension", dimension_name="oven")
        assert "put back" in (await agent("save_context", dimensions={"oven": "Bake.\n"}))["next_step"]
        whole = (await agent("get_dimension", dimension_name="oven"))["content"]
        assert (await agent("save_context", dimensions={"oven": f"Heat. {whole}"}))["next_step"] is None
