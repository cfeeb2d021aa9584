"""Conflicts settled from the keyboard."""

import json

import pytest

from innernet_tui.ui.editing.project_drafts import ProjectDrafts, unsaved
from innernet_tui.ui.home.app import InnernetApp
from tests.ui.driver import drive
from tests.ui.review.story import conflicts, contested, diverge, names, numbered, plan, save, text

LEDGER = "\n## history\n\n{}- 2026-01-05 — plan: was free → now paid\n"
TRIAL = "- 2026-03-01 — trial: was 14 days → now 30 days\n"
PRICE = "- 2026-03-02 — price: was per seat → now per operation\n"


def pricing(price, days, ledger=""):
    return f"# Pricing\n\nWe charge {price}. The trial lasts {days} days.\n" + LEDGER.format(ledger)


async def test_the_yardstick_takes_at_most_eight_keys_from_home(backend, memory):
    others = {name: f"# {name}\n\nAs it was.\n" for name in ("positioning", "roadmap", "stack", "team", "vision")}
    diverge(
        memory,
        {"pricing": pricing("$12 a seat", 14), **others},
        {"pricing": pricing("$12 a seat", 30, TRIAL), "roadmap": "# roadmap\n\nShip in May.\n"},
        {"pricing": pricing("$0.005 per 1k ops", 14, PRICE), "roadmap": None, "positioning": "Pay for use.\n"},
    )
    keys = ["j", "enter", "enter", "t", "enter", "m", "enter"]
    async with drive(InnernetApp(backend)) as user:
        await user.see("idea")
        for key in keys:
            await user.do(key)
            await user.idle()
        await user.see("Merged idea into trunk")
    assert len(keys) <= 8
    assert text(memory, "pricing") == pricing("$0.005 per 1k ops", 30, PRICE + TRIAL)
    assert (text(memory, "roadmap"), text(memory, "positioning")) == ("# roadmap\n\nShip in May.\n", "Pay for use.\n")
    assert memory.history.log(limit=1).commits[0].merged_branch == "idea"


async def test_a_proposal_says_why_it_is_safe(review, memory):
    diverge(memory, {"p": pricing("$12", 14)}, {"p": pricing("$12", 30)}, {"p": pricing("$9", 14)})
    async with review() as user:
        await user.see("proposal: the edits touch different sentences", "We charge $9. The trial lasts 30 days.")


async def test_enter_walks_the_undecided_regions_and_nothing_reaches_trunk_before_the_merge(review, memory):
    contested(memory)
    async with review() as user:
        await user.do("enter", "enter", "enter", "enter")
        await user.see("2 choices to make")
        await user.do("b", "enter", "enter")
        await user.see("needs a choice")
        await user.do("t", "enter")
        await user.see("all read")
        assert text(memory, "plan") == plan("$15", "finance")
        await user.do("m", "enter")
        await user.see("Merged idea")
    assert text(memory, "plan") == plan("$9", "finance")


@pytest.mark.parametrize(
    ("key", "left"),
    [
        ("T", {"both": "Trunk wrote it.\n", "cut-here": "Edited.\n"}),
        ("B", {"both": "Another page.\n", "cut-there": "Edited.\n"}),
    ],
)
async def test_additions_and_removals(review, memory, key, left):
    diverge(
        memory,
        {"cut-here": "Old.\n", "cut-there": "Older.\n"},
        {"both": "Trunk wrote it.\n", "cut-here": "Edited.\n", "cut-there": None},
        {"both": "Another page.\n", "cut-here": None, "cut-there": "Edited.\n"},
    )
    async with review() as user:
        for title in ("both added it", "removed on idea, edited on trunk", "removed on trunk, edited on idea"):
            await user.see(title, "Another page." if "added" in title else "Edited.")
            await user.do(key, "enter")
        await user.do("m")
        await user.see("preview")
        await user.do("enter")
        await user.see("Merged idea")
    assert {name: text(memory, name) for name in names(memory)} == left


async def test_a_node(review, memory):
    base, trunk, branch = ({"n": json.dumps({"type": "concept", "a": a, "b": b})} for a, b in ((1, 1), (2, 5), (3, 1)))
    diverge(memory, base, trunk, branch, kind="node")
    async with review() as user:
        await user.do("b", "enter")
        await user.see("all read")
    assert json.loads(text(memory, "n", "idea", "node")) == {"type": "concept", "a": 3, "b": 5}


async def test_a_rename_against_an_edit(review, memory):
    diverge(memory, {"plan": plan()}, {"plan": plan("$15")}, {})
    memory.pages.rename("plan", "scheme", branch="idea")
    async with review() as user:
        await user.see("edited on trunk, renamed on idea")
        await user.do("enter")
        await user.see("all read")
        await user.do("m", "enter")
        await user.see("Merged idea")
    assert (names(memory), text(memory, "scheme")) == (["scheme"], plan("$15"))


async def test_accepting_all_proposals_stops_at_what_needs_a_person(review, memory):
    def pages(price, days, owner):
        return {"a": pricing(price, days), "b": plan(owner=owner), "c": pricing(price, days), "d": pricing(price, days)}

    diverge(memory, pages("$12", 14, "x"), pages("$12", 30, "y"), pages("$9", 14, "z"))
    async with review() as user:
        await user.do("l", "l", "l", "o", "A")
        await user.see("Accepted 2 proposals", "! b · both edited")
    assert conflicts(memory) == ["b", "d"]  # someone has begun on d


async def test_an_accept_can_be_undone_with_its_choices(review, memory):
    contested(memory)
    async with review() as user:
        await user.do("B", "enter")
        await user.see("all read")
        await user.do("u")
        await user.see("ready to accept", "took idea")
    assert conflicts(memory) == ["plan"]


async def test_editing_in_place(review, memory):
    contested(memory)
    async with review() as user:
        await user.do("e", "escape")
        await user.see("2 choices to make")
        await user.do("b", "e", "end")
        await user.type(" [b]a t[/]")
        await user.do("escape", "T", "enter")
        await user.see("all read")
    assert text(memory, "plan", "idea") == plan("$9 [b]a t[/]", "finance")


async def test_choices_and_unfinished_typing_survive_the_app(review, memory):
    contested(memory)
    async with review() as user:
        await user.do("B", "e", "end", "9")
        await user.idle()
    async with review() as user:
        await user.see("ready to accept")
        await user.do("enter")
        await user.see("all read")
    assert text(memory, "plan", "idea") == plan("$99", "product")


async def test_a_side_that_moves_keeps_what_was_typed(review, memory):
    contested(memory)
    async with review() as user:
        await user.do("B", "e", "end", "9")
        save(memory, {"plan": plan("$20", "finance")})
        await user.do("escape")
        await user.see("what you typed", "$99", "$20")
        await user.do("p", "enter")
        await user.see("all read")
    assert text(memory, "plan", "idea") == plan("$99", "product")


async def test_typed_text_stays_a_draft_if_someone_else_settles_the_conflict(review, memory):
    contested(memory)
    async with review() as user:
        await user.do("b", "e", "end", "9", "escape")
        save(memory, {"plan": plan("$9", "product")})
        await user.see("no longer in conflict")
    assert [one.text for one in unsaved(ProjectDrafts("", ""))] == ["- price: $99\n"]


async def test_an_editor_that_saves_by_rename(review, memory, editor):
    contested(memory)
    editor(
        "assert '<<<<<<< trunk' in text\n"
        "new = path.with_name('new')\nnew.write_bytes(b'Mine.\\r\\n')\nnew.replace(path)"
    )
    async with review() as user:
        await user.do("E", "enter")
        await user.see("all read")
    assert text(memory, "plan", "idea") == "Mine.\n"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("path.write_text(text + 'Precious.\\n'); sys.exit(3)", "exited with status 3"),
        ("path.write_text(text.replace('=======', '', 1) + 'Precious.\\n')", "out of place"),
    ],
)
async def test_an_edit_that_is_not_taken_opens_again_even_after_quitting(review, memory, editor, code, message):
    contested(memory)
    editor(code)
    async with review() as user:
        await user.do("E")
        await user.see(message, "2 choices to make")
    editor("path.write_text(text.splitlines()[-1])")
    async with review() as user:
        await user.do("E", "enter")
        await user.see("all read")
    assert text(memory, "plan", "idea") == "Precious."


async def test_a_missing_editor(review, memory, monkeypatch):
    contested(memory)
    monkeypatch.setenv("EDITOR", "no-such-editor -w")
    async with review() as user:
        await user.do("E")
        await user.see("There is no editor 'no-such-editor'")


async def test_keys_typed_while_a_long_page_opens_reach_it(backend, memory):
    filler = numbered(15_000)
    diverge(memory, *({"plan": plan(price) + filler} for price in ("$12", "$15", "$9")))
    async with drive(InnernetApp(backend)) as user:
        await user.see("idea")
        await user.do("j")
        await user.press("enter", "b")
        await user.see("took idea")
        await user.do("enter")
        await user.see("all read")
    assert text(memory, "plan", "idea") == plan("$9") + filler


async def test_both_sides_of_an_item_s_first_sentence_keep_one_bullet(review, memory):
    diverge(memory, *({"plan": f"- Ship in {month}. Tell the team.\n"} for month in ("May", "June", "July")))
    async with review() as user:
        await user.do("a", "enter")
    assert text(memory, "plan", "idea") == "- Ship in June. Ship in July. Tell the team.\n"


async def test_a_small_edit_deep_in_a_section_that_the_other_side_replaced_is_in_view(review, memory):
    base = numbered(80)
    diverge(memory, {"p": base}, {"p": "See the new guide.\n"}, {"p": base.replace("number 60", "sixty, corrected")})
    async with review((160, 48)) as user:
        await user.see("1 choice to make")
        assert "Line sixty, corrected" in user.text.partition("result ·")[0]
