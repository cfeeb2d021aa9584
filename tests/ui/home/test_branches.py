"""Fork, park, revive and merge, each a single key."""

from tests.ui.home.story import save, text_of


async def test_fork_then_edit_writes_to_the_branch_alone(app, atlas):
    async with app() as user:
        await user.do("f", *"New idea", "tab", *"Try it", "enter")
        await user.see("atlas ▸ new-idea", "Try it")
        await user.do("3", "e", "x", "ctrl+s")
    assert text_of(atlas, "pricing", branch="new-idea").startswith("x# Pricing")
    assert text_of(atlas, "pricing").startswith("# Pricing")


async def test_keys_typed_ahead_reach_the_dialog_that_is_still_opening(app, atlas):
    async with app() as user:
        await user.press("f", *"quick", "enter")
        await user.see("atlas ▸ quick")


async def test_a_refused_fork_keeps_what_was_typed(app, atlas):
    async with app() as user:
        await user.do("f", *"usage", "tab", *"My summary", "enter")
        await user.see("already", "My summary")
        await user.do("tab", "2", "enter")
    assert atlas.branches.get("usage2").summary == "My summary"


async def test_park_and_revive(app, atlas):
    async with app() as user:
        await user.do("j", "p")
        assert atlas.branches.get("usage").status == "parked"
        assert user.selection == "1 parked"
        await user.do("r")
        await user.see("Branches · parked")
        await user.do("r")
        assert atlas.branches.get("usage").status == "active"
        assert user.selection.startswith("usage")


async def test_a_conflict_says_whether_its_proposal_is_ready(app, atlas):
    save(atlas, roadmap=None, team="# Our team\n\nFive people.\n")
    save(atlas, branch="usage", team="# Team\n\nSix people.\n")
    async with app() as user:
        await user.do("j")
        await user.see("!2", "removed on trunk, edited on the branch", "proposal ready · both edited")


async def test_merge_previews_and_then_shows_its_commit(app, atlas):
    async with app() as user:
        await user.do("j", "m")
        assert atlas.branches.get("usage").status == "active"
        await user.do("enter")
        await user.see("merges usage", "1 merged")
    assert "meter" in text_of(atlas, "roadmap")


async def test_a_named_branch_opens_on_its_review(app, atlas):
    async with app(project="atlas", branch="usage", ready="usage → trunk") as user:
        await user.do("q")
        assert user.selection.startswith("usage")


async def test_a_long_page_is_listed_and_its_diff_left_to_the_review(app, memory):
    memory.branches.fork("long")
    save(memory, branch="long", huge="Many words.\n" * 30_000, long="Some words.\n" * 3_000, short="Two words.\n")
    async with app() as user:
        await user.do("j")
        await user.see("+ huge", "+ short  +2 words", "+ Some words.")
        assert "Many words." not in user.text


async def test_the_shelf_lists_the_branches_put_away(app, atlas):
    atlas.branches.park("usage")
    async with app() as user:
        await user.do("G")
        await user.see("Parked ─", "usage  Charge by use.")


async def test_parking_can_say_why(app, atlas):
    async with app() as user:
        await user.do("j", "X", *"Later", "enter")
        await user.see("Parked usage.")
    assert atlas.history.log(branch="usage").commits[0].message == "Park usage\n\nLater"
