"""Writing, and losing nothing."""

import json
import shlex
import sys

import pytest

from tests.ui.home.story import PRICING, names, save, text_of


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Sets $EDITOR to a script, in which `path` is the file."""

    def use(body):
        script = tmp_path / "editor.py"
        script.write_text(f"import pathlib, sys\npath = pathlib.Path(sys.argv[1])\n{body}\n")
        monkeypatch.setenv("EDITOR", shlex.join([sys.executable, str(script)]))

    return use


async def test_a_page_is_created_renamed_and_removed(app, atlas):
    async with app() as user:
        await user.do("3", "c", *"Team", "enter")
        await user.see("There is a page 'team'")
        await user.do(*"/faq", "enter", *"Ask.", "ctrl+s")
        assert text_of(atlas, "Team/faq") == "# faq\n\nAsk."
        assert user.selection == "faq"
        await user.do("R", "ctrl+u", *"answers", "enter")
        assert user.selection == "answers"
        await user.do("d", "n")
        assert "answers" in names(atlas)
        await user.do("d", "y")
        assert names(atlas) == ["pricing", "roadmap", "team", "buyer"]


async def test_a_key_pins_a_page_and_the_app_says_when_the_pinned_ones_do_not_fit(app, atlas):
    async with app() as user:
        await user.do("3", "p")
        await user.see("Pinned pricing.")
        assert text_of(atlas, "pricing") == f"---\npinned: true\n---\n{PRICING}" and "no longer fit" not in user.text
        await user.do("p")
        assert text_of(atlas, "pricing") == PRICING
        save(atlas, roadmap="Ship it. " * 500)
        await user.do("j", "p")
        await user.see("no longer fit", "no room")


async def test_a_node_with_broken_json_stays_in_the_editor(app, atlas):
    async with app() as user:
        await user.do("3", "C", *"idea", "enter", "x", "ctrl+s")
        await user.see("not valid JSON", "▸ idea ▸ new")
        await user.do("backspace", "ctrl+s")
    assert json.loads(text_of(atlas, "idea", kind="node"))["type"] == "concept"


async def test_editing_changes_nothing_but_what_was_typed(app, memory):
    text = "a\x0cb\u2028c\x85d\x1b[31m\ttab \ufdd0\n\n\nend"
    save(memory, odd=text)
    async with app() as user:
        await user.do("3", "e", "X")
        assert "\x1b" not in user.text
        await user.do("ctrl+s")
    assert text_of(memory, "odd") == "X" + text


async def test_a_page_that_moved_opens_the_resolver_and_both_edits_land(app, atlas):
    async with app() as user:
        await user.do("3", "e", "end", *" now")
        save(atlas, pricing=PRICING.replace("monthly", "weekly"))
        await user.do("ctrl+s")
        await user.see("yours", "weekly")
        assert "now" not in text_of(atlas, "pricing")
        await user.do("enter")
        await user.see("Saved pricing")
    assert text_of(atlas, "pricing") == PRICING.replace("monthly", "weekly").replace("Pricing", "Pricing now")


async def test_a_page_that_was_removed_is_saved_only_on_a_yes(app, atlas):
    async with app() as user:
        await user.do("3", "e", "x")
        save(atlas, pricing=None)
        await user.do("ctrl+s", "n")
        await user.see("x# Pricing")
        assert "pricing" not in names(atlas)
        await user.do("ctrl+s", "y")
    assert text_of(atlas, "pricing") == "x" + PRICING


async def test_a_draft_outlives_the_app_and_remembers_its_base(app, atlas):
    async with app() as user:
        await user.do("3", "e", *"Mine ")
    save(atlas, pricing=PRICING + "Theirs.\n")
    async with app() as user:
        await user.see("1 draft")
        await user.do("ctrl+r", "enter")
        await user.see("Mine # Pricing")
        await user.do("ctrl+s")
        await user.see("yours", "Theirs.")


async def test_a_draft_goes_only_when_it_is_discarded(app, atlas):
    async with app() as user:
        await user.do("3", "e", "x", "escape")
        await user.see("1 draft")
        await user.do("e", "ctrl+g", "y")
        await user.see("Pages")
        assert "draft" not in user.text
    assert text_of(atlas, "pricing") == PRICING


async def test_leaving_the_outside_editor_saves(app, atlas, editor):
    editor("path.write_text(path.read_text().replace('14', '30'))")
    async with app() as user:
        await user.do("3", "E")
        await user.see("trial: 30 days")


async def test_a_draft_that_the_outside_editor_left_alone_is_not_saved(app, atlas, editor):
    editor("")
    async with app() as user:
        await user.do("3", "e", "x", "escape", "E")
        await user.see("x# Pricing", "draft, not saved yet")
    assert text_of(atlas, "pricing") == PRICING


async def test_a_very_long_line_goes_to_the_outside_editor(app, memory, editor):
    save(memory, long="word " * 5000)
    editor("path.write_text('Short.')")
    async with app() as user:
        await user.do("3", "e")
    assert text_of(memory, "long") == "Short."


async def test_what_a_failing_editor_saved_is_a_draft(app, atlas, editor):
    editor("path.write_text('Half a thought'); sys.exit(1)")
    async with app() as user:
        await user.do("3", "E")
        await user.see("exited with status 1", "1 draft")
        await user.do("e")
        await user.see("Half a thought")
    assert text_of(atlas, "pricing") == PRICING


async def test_superseding_replaces_the_fact_and_writes_the_ledger(app, atlas):
    async with app() as user:
        await user.do("3", "s", "j", "enter", "ctrl+u", *"30 days", "enter")
        await user.see("• trial: 30 days", "trial: was 14 days → now 30 days")


async def test_superseding_in_a_paragraph_records_only_its_sentence(app, memory):
    save(memory, notes="We sell seats. The trial is 14 days\n")
    async with app() as user:
        await user.do("3", "s", "enter", *" long", "enter")
        await user.see("We sell seats. The trial is 14 days long")
    assert "was The trial is 14 days → now The trial is 14 days long" in text_of(memory, "notes")


async def test_handoffs_are_written_in_any_scope(app, atlas):
    async with app() as user:
        await user.do("H", *"Done.", "ctrl+s")
        assert "Done." in user.selection
        await user.do("c", *"ops", "enter", *"Paged.", "ctrl+s")
    assert (atlas.handoffs.read().content, atlas.handoffs.read(scope="ops").content) == ("Done.", "Paged.")


async def test_an_edit_whose_branch_was_merged_meanwhile_can_go_to_trunk(app, atlas):
    async with app() as user:
        await user.do("j", "space", "e", "x")
        atlas.branches.merge("usage")
        await user.do("ctrl+s", "n")
        await user.see("x# Pricing")
        assert text_of(atlas, "pricing") == PRICING
        await user.do("ctrl+s", "y")
        await user.see("Saved pricing on trunk")
        assert "draft" not in user.text
    assert text_of(atlas, "pricing") == "x" + PRICING


async def test_a_click_outside_closes_a_form_only_if_nothing_is_typed(app, atlas):
    async with app() as user:
        await user.do("f", *"idea")
        await user.click("Projects")
        assert "Fork a branch" in user.text
        await user.do("ctrl+u")
        await user.click("Projects")
        await user.gone("Fork a branch")
