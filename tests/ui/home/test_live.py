"""Others write while the app is open."""

import asyncio

from innernet_tui.model.pages import Edit
from innernet_tui.ui.kit.documents.scroller import AHEAD_SECONDS
from tests.ui.home.story import save


async def test_a_write_shows_without_moving_the_selection(app, atlas):
    async with app() as user:
        await user.do("3", "j")
        save(atlas, "From outside", aims="First.\n", roadmap="# Roadmap\n\nShip it all.\n")
        await user.see("aims", "Ship it all.", "From outside")
        assert user.selection == "roadmap"


async def test_the_selection_holds_deep_in_a_list_that_grows_by_hundreds(app, memory):
    memory.pages.save([Edit(f"m-{number:03}", "Text.\n") for number in range(300)])
    async with app() as user:
        await user.do("3", "G", "k")
        memory.pages.save([Edit(f"{letter}-{number:03}", "Text.\n") for letter in "az" for number in range(250)])
        await user.see("549/800")
        assert user.selection == "m-298"


async def test_the_selected_commit_and_the_place_in_its_diff_hold(app, memory):
    save(memory, "Long", long="".join(f"Line {number}.\n" for number in range(200)))
    async with app() as user:
        await user.do("4", "l", "G")
        await user.see("Line 199.")
        save(memory, "Newer", other="Text.\n")
        await user.see("Newer", "Line 199.")
        assert "Long" in user.selection


async def test_a_write_under_a_dialog_shows_when_it_closes(app, atlas):
    async with app() as user:
        await user.do("f", *"half")
        atlas.handoffs.write("Fresh news.")
        await user.until(lambda: user.app.screen_stack[0].missed_change)
        await user.see("half")
        await user.do("escape")
        await user.see("Fresh news.")


async def test_the_next_row_shows_a_write_that_came_after_it_was_prepared(app, memory):
    save(memory, "Start", aims="First.\n", budget="Ten.\n", costs="Low.\n")
    async with app() as user:
        await user.do("3")
        await asyncio.sleep(4 * AHEAD_SECONDS)
        save(memory, "From outside", budget="Twenty.\n")
        await user.see("From outside")
        await user.do("j")
        assert "Twenty." in user.text
        await asyncio.sleep(4 * AHEAD_SECONDS)
        await user.resize(90, 30)
        await user.do("j")
        assert "Low." in user.text
        assert {len(line) for line in user.lines} == {90}
