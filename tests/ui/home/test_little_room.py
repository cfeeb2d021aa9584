"""At 80x24, with names as long as a real handbook's."""

import pytest

from innernet_tui.model.pages import Edit
from innernet_tui.ui.home.pane import ROOMY, pane_heights
from innernet_tui.ui.kit.frame.names import shorten
from tests.ui.home.story import save

FOLDER = "_pages/about-us/teams/business-operations"
SMALL = (80, 24)


@pytest.fixture
def handbook(memory):
    def pages(first, second):
        return {f"{FOLDER}/{name}": f"{first}\n\nSame.\n\n{second}\n" for name in ("design", "engineering")}

    save(memory, **pages("Old.", "Old."))
    memory.branches.fork("update")
    save(memory, branch="update", **pages("New.", "Old."))
    save(memory, **{**pages("Old.", "Late."), f"{FOLDER}/design": "Rival.\n\nSame.\n\nOld.\n"})
    return memory


@pytest.mark.parametrize(
    ("name", "width", "shown"),
    [
        ("a/b", 3, "a/b"),
        ("about/teams/design", 14, "…/teams/design"),
        ("about/teams/design", 7, "design"),
        ("guides/travel-guide-2-booking", 12, "trave…ooking"),
        ("团队/价格和计费方案", 9, "价格…方案"),
        ("name", 0, ""),
    ],
)
def test_a_name_loses_its_folders_first_and_then_its_middle(name, width, shown):
    assert shorten(name, width) == shown


async def test_a_branchs_changes_take_a_line_each_at_any_width(app, handbook):
    async with app(SMALL) as user:
        await user.see("1 active branch · 0 handoffs")
        await user.do("j")
        await user.see(
            "! …/business-operations/design  needs a person", "! …/engineering                 proposal ready"
        )
        await user.resize(160, 48)
        await user.see(f"! {FOLDER}/engineering  proposal ready · both edited")


async def test_every_screen_keeps_the_end_of_a_name(app, handbook):
    async with app((70, 24)) as user:
        await user.do("3", "]", "j")
        await user.see("▎  …/engineering", "/engineering ─")
        await user.do("w")
        await user.see("/engineering ▸ who wrote each line")
        await user.do("q", "S", *"Late")
        assert "engineering" in user.selection


async def test_a_message_takes_no_key_from_the_footer_and_moves_nothing(app, atlas):
    async with app(SMALL) as user:
        await user.do("3")
        before = user.lines
        with user.app._context():
            user.app.notify("Saved pricing on trunk, as 1234567.")
        await user.see("Saved pricing")
        assert (user.lines[:-2], user.footer) == (before[:-2], before[-1])
        await user.do("g")
        await user.until(lambda: user.lines == before)


async def test_the_footer_offers_only_what_would_do_something(app, atlas):
    atlas.branches.park("usage")
    async with app() as user:
        assert "q quit" in user.footer
        assert "fold" not in user.footer
        await user.do("j")
        assert "enter list parked" in user.footer


async def test_a_long_fact_is_shown_whole_while_it_is_superseded(app, memory):
    save(memory, notes="Start " + "and so on " * 15 + "finish\n")
    async with app(SMALL) as user:
        await user.do("3", "s", "enter", *" line")
        await user.see("finish line")


async def test_the_focused_pane_shows_its_tabs_and_they_can_be_clicked(app, atlas):
    async with app(SMALL) as user:
        await user.do("3")
        await user.see("╰─ ] all text nodes ─")
        await user.click("nodes ─")
        await user.see("Pages · nodes", "Signs the contract")
        await user.do("2")
        await user.see("╰─ ] active parked merged ─", "├─ 4 Log")


async def test_a_long_tag_leaves_room_for_a_rows_own_words(app, memory):
    memory.handoffs.write("`Half` done.", scope="platform-reliability-and-operations")
    async with app(SMALL) as user:
        await user.see("⚑ platform… Half done.")


async def test_a_forks_name_gives_way_to_the_commits_message(app, memory):
    memory.pages.save([Edit("a", "One.\n")], message="Five minutes")
    memory.branches.fork("from-claude-code")
    async with app(SMALL) as user:
        await user.see("↳ Five minutes")
        await user.resize(160, 48)
        await user.see("↳from-claude-code Five minutes")


async def test_a_form_says_which_field_is_empty(app, atlas):
    async with app(SMALL) as user:
        await user.do("f", "enter")
        await user.see("✗ Name needs to be filled in.")


@pytest.mark.parametrize("height", range(ROOMY, ROOMY + 4))
def test_on_a_tall_screen_the_panes_keep_still_as_the_focus_moves(height):
    assert len({tuple(pane_heights(height, (1, 5, 30, 30, 30), leader)) for leader in range(5)}) == 1


async def test_the_way_out_keeps_its_place_in_the_footer(app, atlas):
    async with app((80, 24)) as user:
        await user.do("3")
        assert user.footer.rstrip().endswith("q quit  ? help")
        await user.do("l")
        assert user.footer.count(" back ") == 1
