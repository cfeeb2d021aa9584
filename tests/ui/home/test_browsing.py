"""Finding one's way round the five panes."""

import pytest
from textual.events import Click

from innernet_tui.model.pages import Edit
from tests.ui.home.story import save

PANES = ("1 Projects", "2 Branches", "3 Pages", "4 Log", "5 Handoffs")


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
async def test_it_opens_on_the_newest_handoff_and_what_changed_since(app, atlas, size):
    async with app(size) as user:
        await user.see(*PANES, "Pricing is half done.", "Since then  1 commit on trunk", "~ team")


async def test_each_pane_shows_its_selection_on_the_right(app, atlas):
    async with app() as user:
        await user.do("j")
        await user.see("Charge by use.", "~ roadmap  +1 −1 words", "Ship the app→meter.")
        await user.do("3")
        await user.see("• price: $12 a seat")
        await user.do("G")
        await user.see('"content": "Signs the contract"')
        await user.do("tab")
        await user.see("Four→Five people.", "forked here: usage")
        await user.do("1")
        await user.see("4 pages · 4 commits")


async def test_a_branchs_pages_and_log_can_be_browsed(app, atlas):
    async with app() as user:
        await user.do("j", "space", "j")
        await user.see("atlas ▸ usage", "Ship the meter.", "Plan metering")
        await user.do("escape")
        await user.see("atlas ▸ trunk", "Ship the app.")
        assert user.selection == "roadmap"


async def test_the_footer_offers_only_what_applies(app, atlas):
    async with app() as user:
        assert "merge" not in user.footer
        await user.do("j")
        assert user.footer.split()[:4] == ["enter", "review", "m", "merge"]
        await user.do("4", "G")
        assert "changes" in user.footer
        assert "undo" not in user.footer


@pytest.mark.parametrize(
    ("pane", "typed", "row"),
    [
        ("1", "atl", "atlas"),
        ("2", "USA", "usage"),
        ("3", "road", "roadmap"),
        ("4", "node", "Add a"),
        ("5", "half", "Pricing"),
    ],
)
async def test_every_list_has_a_filter(app, atlas, pane, typed, row):
    async with app() as user:
        await user.do(pane, "/", *typed)
        assert row in user.selection
        await user.do("q", "[")
        await user.see("Nothing matches")
        await user.do("backspace", "backspace", "enter", "escape")
        assert row in user.selection
        assert f"/{typed}" not in user.text


async def test_a_row_far_down_a_long_list_stays_selected_when_the_filter_goes(app, memory):
    memory.pages.save([Edit(f"page-{number:04}", f"Text {number}.\n") for number in range(700)])
    async with app() as user:
        await user.do("3", "G")
        await user.see("Text 699.", "700/700")
        await user.do("/", *"0433", "enter", "escape", "j")
        assert user.selection == "page-0434"


async def test_the_end_of_a_long_log_is_one_key_away(app, memory):
    for number in range(260):
        save(memory, f"Edit {number}", page=f"{number}\n")
    async with app() as user:
        await user.do("4", "G", "k")
        await user.see("260/261")
        assert "Edit 0" in user.selection


async def test_handoff_scopes_are_tabs(app, atlas):
    atlas.handoffs.write("The phone app builds.", scope="mobile")
    async with app() as user:
        await user.do("5", "]")
        await user.see("Handoffs · ")
        assert ("The phone app builds." in user.text) != ("Pricing is half done." in user.text)


async def test_another_project_opens(app, backend, atlas):
    backend.create_project("borealis", edits=[Edit("north", "Cold.\n")])
    async with app() as user:
        await user.do("1", "j", "enter", "3")
        await user.see("borealis ▸ trunk", "Cold.")


async def test_a_missing_project_is_a_message(app, atlas):
    async with app(project="atlsa") as user:
        await user.see("No project 'atlsa'")
        await user.do("1", "enter")
        await user.see("Pricing is half done.")


async def test_the_mouse_selects_rows_and_presses_the_footers_keys(app, atlas):
    async with app() as user:
        await user.click("roadmap")
        await user.see("Ship the app.")
        await user.click("? help")
        await user.see("Keys", "Rename the page")


async def test_a_double_click_outside_a_dialog_closes_only_the_dialog(app, atlas):
    async with app() as user:
        await user.do("f")
        for _ in range(2):
            user.app.screen_stack[-1].post_message(Click(user.app.screen_stack[-1], 0, 0, 0, 0, 1, False, False, False))
        await user.gone("Fork a branch")
        await user.do("3")
        await user.see("• price: $12 a seat")


async def test_the_right_side_scrolls_finds_and_zooms(app, memory):
    save(memory, long="".join(f"Line {number}.\n" for number in range(500)))
    async with app() as user:
        await user.do("3", "J", "J")
        await user.gone("Line 0.")
        await user.do("l", "/", *"line 321", "enter")
        await user.see("Line 322.")
        await user.do("z")
        await user.gone("Pages")
        await user.do("h")
        await user.see("Pages")


async def test_copy_takes_the_exact_text(app, atlas):
    async with app() as user:
        await user.do("3", "j", "y")
        assert user.app.clipboard == "# Roadmap\n\nShip the app.\n"


async def test_the_palette_runs_a_command_and_the_help_filters(app, atlas):
    async with app() as user:
        await user.do("ctrl+p", *"dark light", "enter")
        assert user.app.theme == "light"
        await user.do("?", "/", *"fork a", "enter")
        assert "Fork a branch" in user.selection
        await user.do("enter")
        await user.see("Summary (optional)")


async def test_q_leaves_the_right_side_and_then_quits(app, atlas):
    async with app() as user:
        await user.do("l", "q")
        assert user.app.return_code is None
        await user.press("q")
        assert user.app.return_code == 0


async def test_search_goes_on_past_its_first_hits(app, memory):
    save(memory, "Fill", **{f"page-{number}": "A zebra.\n" for number in range(150)})
    async with app() as user:
        await user.do("S", *"zebra")
        await user.see("1/100+")
        await user.do("end", "end")
        await user.see("150/150")
        assert "page-" in user.selection
