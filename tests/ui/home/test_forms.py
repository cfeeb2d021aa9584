"""What is typed into a form outlasts a refusal and a stray escape."""

from tests.ui.home.story import save, text_of


async def test_a_fork_keeps_its_summary(app, atlas):
    async with app() as user:
        await user.do("f", *"usage", "tab", *"Worth a second try", "enter")
        await user.see("✗", "Worth a second try")
        await user.do("escape")
        await user.see("What you typed is there")
        await user.do("f", *"-2", "enter")
        assert atlas.branches.get("usage-2").summary == "Worth a second try"
        await user.do("f")
        await user.see("such as usage-pricing")


async def test_a_form_can_be_given_up_for_good(app, atlas):
    async with app() as user:
        await user.do("f", *"never-mind", "escape", "f")
        await user.see("never-mind", "ctrl+g discard")
        await user.do("ctrl+g", "f")
        await user.see("such as usage-pricing")


async def test_a_fact_comes_back_to_its_own_page_only(app, atlas):
    save(atlas, **dict.fromkeys(("a", "b"), "- trial: 14 days\n"))
    async with app() as user:
        await user.do("3", "s", "enter", *" or so", "escape", "escape", "j", "s", "enter")
        await user.see("▸ b ▸ supersede", "Topic")
        assert "or so" not in user.text
        await user.do("escape", "escape", "k", "s", "enter", "enter")
    assert text_of(atlas, "a").startswith("- trial: 14 days or so\n")


async def test_a_line_with_no_words_is_no_fact(app, atlas):
    save(atlas, a="```\nlimit: 3\n```\n")
    async with app() as user:
        await user.do("3", "s", "k")
        await user.see("no longer true", "limit: 3")
        assert "supersede this line" not in user.footer
        await user.do("j")
        assert "supersede this line" in user.footer


async def test_a_merge_message_outlasts_its_form_and_its_preview(app, atlas):
    async with app(branch="usage", ready="→ trunk") as user:
        await user.do("m", "e", *"Meter", "escape", "e", *" it", "ctrl+j", *"So", "enter", "escape", "m")
        await user.see("Meter it")
        await user.do("enter")
    assert atlas.history.log().commits[0].message == "Meter it\nSo"


async def test_a_new_line_adds_to_the_merges_message(app, atlas):
    made = atlas.branches.merge_message("usage")
    async with app(branch="usage", ready="→ trunk") as user:
        await user.do("m", "e", "ctrl+j", *"So", "enter", "enter")
    assert atlas.history.log().commits[0].message == f"{made}\nSo"
