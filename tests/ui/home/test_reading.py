"""Rendered pages, links, the tree and the warnings screen."""

import webbrowser

import pytest

from innernet_tui.ui.warnings import WarningsScreen
from tests.contract.support import diverge, save, texts

FILLER = "Some words.\n\n" * 40
INDEX = "# Index\n\n<!-- hidden -->\n\n[The rota](team/ops/rota.md#nights), [[nowhere]], [web](https://x.org/a) [f](file:///etc)\n"


@pytest.fixture
def linked(memory):
    rota = f"# Rota\n\n{FILLER}## Nights\n\nAsk the [[index]].\n\n{FILLER}"
    save(memory, {"index": INDEX, "team/ops/rota": rota, "team/faq": "# FAQ\n"})
    return memory


async def test_a_link_is_followed_to_its_heading_and_back(app, linked):
    async with app() as user:
        await user.do("3", "enter")
        await user.see("The rota, nowhere, web f", "▸ team/")
        assert "hidden" not in user.text
        await user.do("tab", "enter")
        await user.see("Ask the index.", "▾ ops/")
        assert "Nights" in user.lines[2]
        await user.do("backspace")
        await user.see("The rota")
        await user.do("greater_than_sign", "o", *"rot", "enter")
        assert "Rota" in user.lines[2]
        await user.do("b", "enter", "v")
        await user.see("<!-- hidden -->")


async def test_the_page_that_a_link_led_to_is_edited_without_leaving_it(app, linked):
    async with app() as user:
        await user.do("3", "enter", "tab", "enter")
        await user.see("Ask the index.", "e edit")
        await user.do("e", "X", "ctrl+s")
        await user.until(lambda: "X## Nights" in texts(linked)["team/ops/rota"])


@pytest.mark.parametrize("typed", ["cafe", "the cafe opens", "Café"])
async def test_find_reaches_rendered_text_in_any_spelling(app, memory, typed):
    save(memory, {"a": f"{FILLER}The **Café** opens early.\n"})
    async with app() as user:
        await user.do("3", "enter", "slash", *typed)
        await user.see("The Café opens early.")


async def test_a_match_is_not_denied_when_the_page_is_shown_anew(app, linked):
    async with app() as user:
        await user.do("3", "enter", "slash", *"rota")
        save(linked, {"index": INDEX + "\nFresh.\n"})
        await user.see("Fresh.", "/rota")
        assert "no match" not in user.text
        await user.do("x")
        await user.see("no match")


async def test_only_a_key_opens_the_outside_and_only_the_web(app, linked, monkeypatch):
    opened = []
    monkeypatch.setenv("BROWSER", "true")
    monkeypatch.setattr(webbrowser, "open", opened.append)
    async with app() as user:
        await user.do("3")
        await user.click("web")
        await user.see("→ https://x.org/a")
        assert opened == []
        await user.do("enter", "tab", "enter")
        await user.until(lambda: opened)
        await user.click("nowhere")
        await user.see("nowhere: no such page")
    assert opened == ["https://x.org/a"]


async def test_the_filter_finds_a_page_in_a_closed_folder(app, linked):
    save(linked, {f"bulk/{number}": "" for number in range(40)})
    async with app() as user:
        await user.do("3")
        await user.see("▸ bulk/", "▸ team/", "40 pages")
        await user.do("/", *"rot", "escape")
        assert user.selection == "rota"
        await user.do("h")
        assert user.selection == "▸ ops/"


async def test_a_handoffs_names_can_be_followed(app, linked):
    linked.branches.fork("night-shift")
    linked.handoffs.write("Edited team/faq on `night-shift`.")
    async with app() as user:
        await user.do("5", "l", "tab", "enter")
        assert user.selection == "faq"
        await user.do("backspace", "tab", "tab", "enter")
        assert user.selection == "night-shift"


async def test_supersede_says_where_else_the_value_stands(app, memory):
    save(memory, {"a": "- trial: 14 days\n", "b": "# B\n\nA 14-day trial.\n"})
    async with app() as user:
        await user.do("3", "s", "enter", "ctrl+u", *"30 days", "enter")
        await user.see("also stands in b")


async def test_home_calls_a_branch_ready_only_when_it_has_no_warning(app, memory):
    diverge(memory, {"old": "Gone soon.\n"}, {"old": None}, {"faq": "See [[old]].\n"})
    async with app() as user:
        await user.do("2")
        await user.see("1 warning")
        assert "ready" not in user.text
        memory.links.dismiss(memory.links.warnings(branch="idea")[0].id)
        await user.see("ready")


async def test_a_warning_shows_both_places_and_is_fixed_or_dismissed(app, memory):
    base = {"pricing": "The trial lasts 14 days.\n", "old": "Gone soon.\n"}
    trunk = {"pricing": "The trial lasts 30 days.\n", "old": None}
    diverge(memory, base, trunk, {"faq": "A 14-day trial.\n\nSee [[old]].\n"})
    async with app((80, 24)) as user:
        user.app.push_screen(WarningsScreen(memory, "idea"))
        await user.see("1 of 2", "A 14-day trial.", "The trial lasts 30 days.")
        await user.do("f")
        await user.see("1 of 1", "Gone soon.")
        await user.do("d")
        await user.see("No warnings are left.")
        await user.do("u")
        await user.see("1 of 1")
        await user.do("e", "ctrl+u", *"pricing", "enter")
        await user.see("No warnings are left.")
    assert texts(memory, "idea")["faq"] == "A 30-day trial.\n\nSee [[pricing]].\n"
