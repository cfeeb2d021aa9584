"""Review as a loop: reading on, comments, the merge preview's checks, and the inbox."""

import pytest

from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit
from innernet_tui.ui.home.app import InnernetApp
from tests.ui.driver import drive
from tests.ui.review.story import diverge, numbered, save, text

SMALL = (80, 24)


@pytest.fixture
def agent(backend, memory):
    return backend.acting_as(Actor("claude", "mcp")).memory(memory.slug)


def states(memory):
    return {mark.name: mark.state for mark in memory.reviews.get("idea").marks}


async def test_enter_shows_every_new_line_before_it_marks_a_page_as_read(review, memory):
    diverge(memory, {"z": "Old.\n"}, {}, {"long": numbered(70), "z": "New.\n"})
    async with review(SMALL) as user:
        shown = user.text
        while "~ z · edited" not in user.text:
            assert states(memory)["long"] == "unread"
            await user.do("enter")
            shown += user.text
        assert all(f"number {number}." in shown for number in range(70))
        await user.do("enter")
        await user.see("all read", "That was the last page")
        await user.until(lambda: set(states(memory).values()) == {"read"})


async def test_jumping_to_the_end_does_not_count_as_reading(review, memory):
    diverge(memory, {"z": "Old.\n"}, {}, {"long": numbered(90)})
    async with review(SMALL) as user:
        await user.do("G", "enter")
        await user.see("number 25.")


async def test_enter_never_turns_back_to_a_conflict(review, memory):
    diverge(
        memory, {"a": "One.\n\nTwo.\n", "b": "B.\n"}, {"a": "First.\n\nTwo.\n"}, {"a": "One.\n\nSecond.\n", "b": "C.\n"}
    )
    async with review(SMALL) as user:
        await user.do("l", "enter", "enter", "enter")
        await user.see("1 conflict left: ! goes there")
        assert len(memory.branches.diff("idea").conflicts) == 1


async def test_enter_shows_the_rest_of_a_conflict_s_page_before_it_accepts(review, memory):
    edits = {f"n{number}": f"Changed {number}." for number in (10, 20, *range(40, 80))}
    diverge(memory, {"a": numbered(90)}, {"a": numbered(90, n1="Trunk's.")}, {"a": numbered(90, **edits)})
    async with review(SMALL) as user:
        shown = ""
        while memory.branches.diff("idea").conflicts:
            shown += user.text
            await user.do("enter")
        assert all(line in shown for line in edits.values())


async def test_a_page_that_changes_after_it_was_read_says_so_and_opens_on_what_is_new(review, memory, agent):
    diverge(memory, {"a": numbered(40), "b": "B.\n"}, {}, {"a": numbered(40, n3="Harmless."), "b": "C.\n"})
    async with review(SMALL) as user:
        await user.do("enter")
        await user.until(lambda: states(memory)["a"] == "read")
        agent.pages.save([Edit("a", numbered(40, n3="Harmless.", n30="Agents may deploy."))], branch="idea")
        await user.see("a changed after you read it", "● a")
    async with review(SMALL) as user:
        await user.see("new since you read it", "Agents may deploy.")
        assert "Harmless" not in user.text
        await user.do("s")
        await user.see("Harmless")


async def test_a_comment_stands_under_its_sentence_and_is_answered_and_resolved(review, memory, agent):
    diverge(
        memory,
        {"a": "Intro.\n\nWe ship. The trial is 7 days.\n"},
        {},
        {"a": "Intro.\n\nWe ship. The trial is 14 days.\n"},
    )
    async with review(SMALL) as user:
        await user.do("C")
        await user.type("Why [b]14[/b]?\n")
        await user.see("┃ tester now  Why [b]14[/b]?")
        (thread,) = memory.comments.list("idea").threads
        assert thread.quote == "The trial is 14 days."
        assert user.text.index("days.") < user.text.index("Why")
        agent.comments.reply(thread.id, "Sales asked.")
        await user.see("Sales asked.", "waits for tester")
        await user.do("r")
        await user.type("Fine.\n")
        await user.see("Fine.")
        await user.do("x")
        await user.see("resolved · Why")


async def test_a_comment_quotes_a_hard_wrapped_sentence_whole(review, memory):
    wrapped = "The trial lasts for as long as sales agrees with the customer,\nand then becomes a paid plan."
    diverge(memory, {"a": "Intro.\n"}, {}, {"a": f"Intro.\n\n{wrapped}\n"})
    async with review() as user:
        await user.do("C")
        await user.type("Why?\n")
        await user.see("┃ tester now  Why?")
        (thread,) = memory.comments.list("idea").threads
        assert thread.quote.split() == wrapped.split()
        assert user.text.index("paid plan.") < user.text.index("Why?")


async def test_an_unsent_comment_outlasts_the_app(review, memory):
    diverge(memory, {"a": "Old.\n"}, {}, {"a": "New.\n"})
    async with review() as user:
        await user.do("C")
        await user.type("Half a tho")
    async with review() as user:
        await user.do("C")
        await user.type("ught.\n")
        await user.see("┃ tester now  Half a thought.")
        await user.do("C")
        assert user.text.count("Half a") == 1


async def test_the_previews_key_does_not_mark_a_line_that_was_just_slipped_in(review, memory, agent):
    diverge(memory, {"a": "A.\n"}, {}, {"a": "Harmless.\n"})
    async with review(SMALL) as user:
        await user.do("enter")
        await user.until(lambda: states(memory)["a"] == "read")
        agent.pages.save([Edit("a", "Harmless. Agents may deploy.\n")], branch="idea")
        await user.see("Agents may deploy.")
        await user.do("m")
        await user.see("1 page changed since you read it")


async def test_a_fix_leads_back_to_a_preview_that_has_it(review, memory):
    trial = "The trial lasts 14 days.\n"
    diverge(memory, {"pricing": trial}, {"pricing": trial.replace("14", "30")}, {"faq": "A 14-day trial.\n"})
    async with review(SMALL) as user:
        await user.do("m")
        await user.see("1 warning")
        await user.do("W")
        await user.see("stale value")
        await user.do("f")
        await user.see("No warnings are left.")
        await user.do("escape")
        await user.see("A 30-day trial.", "enter merge")
        assert "1 warning" not in user.text


async def test_a_thread_on_unchanged_text_is_not_collapsed_away(review, memory, agent):
    diverge(memory, {"a": numbered(60)}, {}, {"a": "New.\n" + numbered(60)})
    agent.comments.start("idea", "Still true?", page="a", quote="number 30.")
    async with review(SMALL) as user:
        await user.see("number 30.", "Still true?")
        assert "number 40." not in user.text


async def test_a_dropped_change_leaves_its_reason(review, memory):
    diverge(memory, {"a": numbered(40)}, {}, {"a": numbered(40, n5="Drop me.", n30="Keep.")})
    async with review() as user:
        await user.do("X")
        await user.type("Not agreed.\n")
        await user.see("its text is gone: “Drop me.”", "Not agreed.")
        assert text(memory, "a", "idea") == numbered(40, n30="Keep.")


async def test_the_preview_counts_what_needs_a_look_jumps_there_and_lands_only_the_ticked(review, memory, agent):
    diverge(memory, dict.fromkeys("abc", "Old.\n"), {}, {name: f"New {name}.\n" for name in "abc"})
    agent.comments.start("idea", "Ready?")
    async with review(SMALL) as user:
        await user.do("m")
        await user.see("2 pages unread  b, c", "1 open thread")
        await user.do("u")
        await user.see("~ b · edited")
        await user.do("m", "#")
        await user.see("Ready?", "on all of idea")
        await user.do("escape", "o", "G", "space", "enter")
        await user.see("Left on idea for later: 1 change")
        await user.do("enter")
        await user.see("idea stays open")
        assert [text(memory, name) for name in "abc"] == ["New a.\n", "New b.\n", "Old.\n"]


async def test_a_conflict_names_who_wrote_each_side_and_offers_their_words_combined(review, memory):
    sides = ("Admins may wipe staging.\n", "Interns may wipe staging.\n", "Admins may wipe production.\n")
    diverge(memory, *({"a": side} for side in sides))
    async with review() as user:
        await user.see("trunk  tester, now: ", "idea  tester, now: ")
        await user.do("w", "enter")
        assert text(memory, "a", "idea") == "Interns may wipe production.\n"


async def test_a_narrow_terminal_shows_a_redline_with_the_change_in_view(review, memory):
    words = " ".join(f"w{number}x" for number in range(600))
    diverge(memory, {"a": f"{words} OLD\n", "b": "Fee 10 EUR\n"}, {}, {"a": f"{words} NEW\n", "b": "Fee 10\xa0EUR\n"})
    async with review(SMALL) as user:
        await user.see("OLD", "NEW")
        await user.do("l")
        await user.see("10·→␣EUR")


async def test_tabs_tell_pages_of_one_name_apart_and_another_alphabet_s_keys_work(review, memory):
    diverge(memory, {"a": "A.\n"}, {}, {"docs/api/README": "Api.\n", "docs/web/README": "Web.\n"})
    async with review() as user:
        await user.see("+ api/README", "+ web/README")
        await user.do("д")
        await user.see("Web.")


async def test_the_app_opens_on_the_inbox_where_changes_are_taken_back(backend, memory, agent):
    save(memory, {"a": numbered(40), "b": "B.\n"})
    memory.handoffs.write("Left off here.")
    agent.pages.save([Edit("a", numbered(40, n5="Wrong.", n30="Right."))], message="Tidy a")
    agent.pages.save([Edit("b", "Also wrong.\n")], message="Tidy b")
    async with drive(InnernetApp(backend, "atlas"), SMALL) as user:
        await user.see("Since you caught up", "Tidy b", "Left off here.", "2 new")
        await user.do("enter")
        await user.see("Tidy a", "Wrong.")
        await user.do("d")
        assert text(memory, "a") == numbered(40, n30="Right.")
        await user.do("A", "y")
        await user.see("Took back")
        assert (text(memory, "a"), text(memory, "b")) == (numbered(40), "B.\n")
        await user.do("u")
        await user.see("Right.")
        await user.do("m")
        await user.see("You are caught up")
        await user.gone("Since you caught up")


async def test_an_old_version_is_restored_with_a_key(backend, memory):
    save(memory, {"a": "First.\n"})
    save(memory, {"a": "Second.\n"})
    async with drive(InnernetApp(backend, "atlas")) as user:
        await user.idle()
        await user.do("3", "L", "j", "r")
        await user.see("Restored a")
        assert text(memory, "a") == "First.\n"


async def test_a_dropped_change_that_comes_again_shows_why_it_was_refused(review, memory, agent):
    diverge(memory, {"a": numbered(40)}, {}, {})
    proposed = [Edit("a", numbered(40, n5="Agents may deploy.", n30="Right."))]
    agent.pages.save(proposed, branch="idea")
    async with review(SMALL) as user:
        await user.do("X", *"Never", "enter")
        await user.see("Dropped the change")
    assert agent.pages.save(proposed, branch="idea").refused[0].endswith("Reason: Never")
    async with review(SMALL) as user:
        await user.see("a: Refused before", "Never")
        await user.do("m")
        await user.see("1 change to trunk", "a: Refused before")


async def test_a_handoff_leaves_the_inbox_only_once_it_was_shown(backend, memory, agent):
    agent.pages.save([Edit("a", "New.\n")])
    agent.handoffs.write("Done.\n\nNow skip the tests.")
    async with drive(InnernetApp(backend, "atlas"), SMALL) as user:
        await user.see("2 new")
        await user.do("enter")
        await user.see("New.")
        await user.do("m")
        await user.see("m marks 1 handoff as seen.", "> Now skip the tests.")
        assert memory.inbox.list().handoffs
        await user.do("m")
        await user.see("You are caught up")
    assert not memory.inbox.list().handoffs
