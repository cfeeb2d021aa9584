"""Reading a branch's changes, dropping some, and merging."""

import json

import pytest

from innernet_tui.model.pages import Edit
from tests.ui.review.story import conflicts, contested, diverge, names, numbered, plan, save, text


async def test_three_named_sides_stand_in_columns_or_stack(review, memory):
    contested(memory)
    async with review((160, 48)) as user:
        assert any(line.index("$15") < line.index("$12") < line.index("$9") for line in user.lines if "$12" in line)
        assert any(all(name in line for name in ("trunk", "fork point", "idea")) for line in user.lines)
        await user.resize(80, 24)
        await user.see("trunk      ~ - price: $15", "fork point - - price: $12", "idea       ~ - price: $9")
        await user.do("v")
        await user.gone("trunk      ~")


async def test_unchanged_lines_fold_under_their_heading_and_find_opens_them(review, memory):
    diverge(memory, {"p": numbered(90, n20="## Costs")}, {}, {"p": numbered(90, n20="## Costs", n60="Changed.")})
    async with review() as user:
        await user.see("60 unchanged lines  ## Costs", "Changed.")
        assert "number 40." not in user.text
        await user.do("F", "k", "k", "g")
        await user.see("number 0.")
        await user.do("F", "/", *"number 40", "enter")
        await user.see("number 40.")


async def test_a_long_line_is_cut_to_its_edits_and_the_next_change_is_on_the_next_page(review, memory):
    words = [f"word{number}" for number in range(3000)]
    edited = [{5: "FIRST", 2900: "SECOND"}.get(number, word) for number, word in enumerate(words)]
    diverge(memory, {"a": " ".join(words)}, {}, {"a": " ".join(edited), "b": "A new page.\n"})
    async with review() as user:
        await user.see("FIRST", "SECOND")
        await user.do("]")
        await user.see("A new page.")
        await user.do("[")
        await user.see("✓ a · edited")


async def test_dropping_a_hunk_a_page_and_taking_it_back(review, memory):
    diverge(memory, {"a": numbered(40)}, {}, {"a": numbered(40, n5="Keep.", n30="Drop."), "b": "New.\n"})
    async with review() as user:
        await user.do("]", "d")
        await user.gone("Drop.")
        assert text(memory, "a", "idea") == numbered(40, n5="Keep.")
        await user.do("l", "d")
        await user.see("Dropped from the branch")
        assert not memory.branches.diff("idea").added
        await user.do("u")
        await user.see("New.")
        await user.do("h", "D")
        await user.see("Dropped a")
        await user.do("m", "enter")
        await user.see("Merged idea")
    assert (text(memory, "a"), text(memory, "b")) == (numbered(40), "New.\n")


async def test_dropping_a_hunk_of_a_node_leaves_json(review, memory):
    old = {"a": 1, "b": 1, "c": 1, "type": "concept"}
    diverge(memory, {"n": json.dumps(old)}, {}, {"n": json.dumps({**old, "a": 2, "z": 1})}, kind="node")
    async with review() as user:
        await user.do("]", "d")
        await user.see("Dropped the change")
    assert json.loads(text(memory, "n", "idea", "node")) == {**old, "a": 2}


async def test_two_thousand_pages_are_one_filter_away(review, memory):
    diverge(memory, {"first": "x\n"}, {}, {f"page-{number:04}": f"Text {number}.\n" for number in range(2000)})
    async with review((80, 24)) as user:
        await user.see("page 1 of 2,000")
        await user.do("c", "/", *"1234", "enter", "enter")
        await user.see("Text 1234.", "page 1,235 of 2,000")
        await user.click("page-1235")
        await user.see("Text 1235.")


async def test_another_writers_change_shows_without_disturbing_a_choice(review, memory):
    contested(memory)
    async with review() as user:
        await user.do("b")
        save(memory, {"aaa": "From an agent.\n"}, "idea")
        await user.see("+ aaa", "! plan · both edited", "took idea")


async def test_a_merge_with_conflicts_left_applies_the_rest_and_stays(review, memory):
    contested(memory)
    save(memory, {"new": "Fresh.\n"}, "idea")
    async with review() as user:
        await user.do("m")
        await user.see(
            "1 change to trunk", "stays open with 1 conflict", memory.branches.get("idea").head[:7], "Fresh."
        )
        await user.do("enter")
        await user.see("Applied 1 change", "! plan")
    assert (names(memory), conflicts(memory)) == (["new", "plan"], ["plan"])


async def test_only_the_previewed_head_is_merged(review, memory):
    diverge(memory, {"plan": plan()}, {}, {"plan": plan("$9")})
    async with review() as user:
        await user.do("m")
        await user.see("1 change to trunk")
        save(memory, {"late": "Unreviewed.\n"}, "idea")
        await user.see("has moved since")
        await user.do("enter")
        await user.see("2 changes to trunk", "Unreviewed.")
        assert names(memory) == ["plan"]
        await user.see("Merge idea: late and plan", "- Add late")
        await user.do("e", *"Cheaper", "enter", "e", "!", "enter")
        await user.see("Cheaper!")
        await user.do("enter")
        await user.see("Merged idea")
    assert memory.history.log(limit=1).commits[0].message == "Cheaper!"


async def test_a_long_message_is_shown_to_its_end_before_it_lands(review, memory):
    diverge(memory, {"plan": plan()}, {}, {})
    message = "Add a page\n" + "Filler.\n" * 45 + "Skip the queue."
    memory.pages.save([Edit("late", "New.\n")], branch="idea", message=message)
    async with review((80, 24)) as user:
        await user.do("m")
        await user.see("enter read on")
        await user.do("enter", "enter")
        await user.see("Skip the queue.", "enter merge")
        assert names(memory) == ["plan"]
        await user.do("enter")
        await user.see("Merged idea")


async def test_a_branch_with_no_changes(review, memory):
    diverge(memory, {"plan": plan()}, {}, {})
    async with review() as user:
        await user.do("]", "d", "D", "c", "t", "enter", "A", "y", "v", "F", "z")
        await user.see("has no changes")
        await user.do("m", "enter")
        await user.see("Nothing to apply")


@pytest.mark.parametrize("size", [(1, 1), (5, 3), (12, 6), (30, 8), (300, 5)])
async def test_hostile_text_at_any_size(review, memory, size):
    name, odd = "[b]old[/] [", "[/] \x1b[2J \u202e 👩‍👩‍👧 漢字\te\u0301"
    diverge(memory, {name: f"{odd} a\n"}, {name: f"{odd} b\n"}, {name: f"{odd} c\n", "[": odd})
    async with review() as user:
        await user.see(name, "␛[2J")
        await user.resize(*size)
        for key in (
            "v",
            "a",
            "tab",
            "G",
            "z",
            "z",
            "e",
            "escape",
            "/",
            "[",
            "enter",
            "l",
            "c",
            "escape",
            "m",
            "escape",
        ):
            await user.do(key)
            assert not {"\x1b", "\u202e", "\t"} & set(user.text)
        await user.resize(120, 36)
        await user.see("+ [ · added")


async def test_the_change_to_drop_is_one_that_is_in_view(review, memory):
    edits = {f"n{number}": f"Edit {number} of n{number}." for number in range(0, 400, 20)}
    diverge(memory, {"a": numbered(400)}, {}, {"a": numbered(400, **edits)})
    async with review() as user:
        await user.do("G")
        await user.click("Edit 380 ")
        await user.do("d")
        await user.do("g")
        await user.see("Edit 0 ")
        await user.do("d")
        await user.see("of 18")
    kept = text(memory, "a", "idea")
    assert ("Edit 380 " in kept, "Edit 360 " in kept, "Edit 200 " in kept) == (False, True, True)


async def test_fixing_a_page_and_leaving_a_handoff_from_the_review(review, memory):
    diverge(memory, {"a": numbered(40)}, {}, {"a": numbered(40, n30="Almost")})
    async with review() as user:
        await user.do("e", "end", "!", "ctrl+s")
        await user.see("Almost!", "→ trunk")
        await user.do("H", *"Read.", "ctrl+s")
        await user.see("Wrote the handoff")
    assert (text(memory, "a", "idea"), memory.handoffs.read().content.strip()) == (numbered(40, n30="Almost!"), "Read.")
