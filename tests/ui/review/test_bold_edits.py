"""Reading, commenting on and dropping moves, changes of form and edits that repeat."""

import textwrap

from innernet_tui.model.actors import Actor
from innernet_tui.ui.home.app import InnernetApp
from tests.ui.driver import drive
from tests.ui.home.network import Network
from tests.ui.review.story import diverge, names, numbered, save, text

SMALL = (80, 24)
BACKUPS = "## Backups\n\nThey run every night at two. They are kept for a month, and one is restored each quarter.\n"
DEPLOYS = "## Deploys\n\nWe deploy on weekdays.\n\nEvery deploy needs one review.\n\nFridays are for fixes.\n"


def states(memory):
    return {mark.name: mark.state for mark in memory.reviews.get("idea").marks}


def swept(memory, pages=28, **others):
    before = {f"team-{n:02}": f"# Team {n}\n\nSend bill {n} to Acme Corp by Friday.\n" for n in range(pages)}
    after = {name: page.replace("Acme Corp", "Globex") for name, page in before.items()}
    diverge(memory, before, {}, after | {name.replace("_", "-"): page for name, page in others.items()})
    return before


def moved(memory):
    before = {"ops": f"# Ops\n\n{BACKUPS}\n{DEPLOYS}"}
    diverge(memory, before, {}, {"ops": f"# Ops\n\n{DEPLOYS}", "backups": BACKUPS.replace("a month", "a week")})
    return before


async def test_a_phrase_replaced_on_28_pages_is_read_and_merged_in_five_keys_from_home(backend, memory):
    swept(memory)
    async with drive(InnernetApp(backend, "atlas"), SMALL) as user:
        await user.idle()
        await user.do("j", "enter")
        await user.see("Send bill 0 to Acme Corp→Globex", "in 28 places on 28 pages", "team-27")
        await user.do("enter", "m")
        await user.see("28 changes to trunk")
        assert "unread" not in user.text
        await user.do("enter")
        await user.see("Merged idea")
    assert "Globex" in text(memory, "team-27")


async def test_a_page_that_was_only_rewrapped_takes_one_key(review, memory):
    paragraphs = [f"Rule {n} says that " + "the team reads what it wrote and then " * 6 + "rests." for n in range(30)]
    diverge(
        memory, {"a": "\n\n".join(textwrap.fill(one, 72) for one in paragraphs)}, {}, {"a": "\n\n".join(paragraphs)}
    )
    async with review(SMALL) as user:
        await user.see("only wrapping changed in 30 places")
        await user.do("enter")
        await user.see("all read")
        await user.do("F")
        await user.see("- Rule 0 says", "+ Rule 0 says")


async def test_six_pages_with_a_conflict_are_read_and_merged_in_eight_keys_from_their_row_at_home(backend, memory):
    before = {name: f"# {name}\n\nThe {name} team meets for 30 minutes.\n\nIt has a lead.\n" for name in "abcdef"}
    after = {name: page.replace("30", str(40 + n)) for n, (name, page) in enumerate(before.items())}
    diverge(memory, before, {"a": before["a"].replace("lead", "chair")}, after)
    async with drive(InnernetApp(backend, "atlas"), SMALL) as user:
        await user.idle()
        await user.do("j")
        await user.do(*["enter"] * 6, "m")
        await user.see("6 changes to trunk")
        assert "unread" not in user.text
        await user.do("enter")
        await user.see("Merged idea")


async def test_a_page_with_more_than_the_repeat_stays_unread_and_shows_only_that(review, memory):
    swept(memory, 4, team_02="# Team 2\n\nSend bill 2 to Globex by Friday.\n\nAgents may pay.\n")
    async with review(SMALL) as user:
        await user.do("enter")
        await user.see("Agents may pay.", "Acme Corp→Globex, as on other pages")
        assert "Send bill 2 to Acme" not in user.text
        await user.until(lambda: [name for name, state in states(memory).items() if state != "read"] == ["team-02"])


async def test_a_page_that_joins_the_repeat_later_is_not_read_with_it(review, memory):
    before = swept(memory, 5, team_04="# Team 4\n\nSend bill 4 to Acme Corp by Friday.\n", zebra="Stripes.\n")
    async with review(SMALL) as user:
        await user.do("enter")
        save(memory, {"team-04": before["team-04"].replace("Acme Corp", "Globex")}, "idea")
        await user.see("2 to read")
        await user.idle()
        await user.do("h")
        await user.idle()
        assert states(memory)["team-04"] == "unread"


async def test_one_key_opens_every_place_of_a_repeat(review, memory):
    swept(memory, 5)
    async with review(SMALL) as user:
        assert "bill 4" not in user.text
        assert "F open all" in user.footer
        await user.do("F")
        await user.see("team-04  Send bill 4 to Acme Corp→Globex")


async def test_a_repeat_is_dropped_in_one_place_or_in_all_and_undone(review, memory):
    before = swept(memory, 5, team_03="# Team 3\n\nSend bill 3 to Globex by Monday.\n")
    async with review(SMALL) as user:
        await user.do("d")
        await user.see("Drop what?", "all 5 places")
        await user.do("j", "j", "enter")
        await user.see("in 4 places")
        assert text(memory, "team-01", "idea") == before["team-01"]
        await user.do("d", "enter")
        await user.see("Dropped the edit in all 4 places")
        assert [change.name for change in memory.branches.diff("idea").clean] == ["team-03"]
        assert "Acme Corp by Monday" in text(memory, "team-03", "idea")
        await user.do("u")
        await user.see("in 4 places")


async def test_a_repeat_is_commented_on_as_one_or_in_another_pages_place(review, memory):
    swept(memory, 3)
    async with review(SMALL) as user:
        await user.do("C", "enter")
        await user.type("Why?\n")
        await user.see("In all 3 places (“Acme Corp” → “Globex”): Why?")
        await user.do("C", "j", "j", "j", "enter")
        await user.type("Not here.\n")
        await user.until(lambda: len(memory.comments.list("idea").threads) == 2)
    thread = memory.comments.list("idea").threads[1]
    assert (thread.page, thread.quote) == ("team-02", "Send bill 2 to Globex by Friday.")


async def test_one_sentence_beside_a_repeat_is_turned_down_alone_and_its_reason_quotes_it(review, memory):
    before = {f"team-{n}": f"Send bill {n} to Acme Corp. Spend $50 freely.\n" for n in range(3)}
    after = {name: page.replace("Acme Corp", "Globex") for name, page in before.items()}
    diverge(memory, before, {}, after | {"team-0": after["team-0"].replace("$50", "$500")})
    async with review(SMALL) as user:
        assert "d drop" in user.footer
        await user.do("C")
        await user.see("Comment on what?")
        assert "Send bill 0 to Globex" not in user.text  # it is listed once, as a place of the repeat
        await user.do("escape", "X")
        await user.see("Drop what?")
        await user.do("j", "enter")
        await user.see("“Spend $500 freely.”")
        await user.type("Too much.\n")
        await user.see("Dropped the sentence's edits")
    assert text(memory, "team-0", "idea") == after["team-0"]
    assert [thread.quote for thread in memory.comments.list("idea").threads] == ["Spend $500 freely."]


async def test_the_reason_for_dropping_another_pages_place_stands_on_that_page(review, memory):
    before = swept(memory, 3)
    async with review(SMALL) as user:
        await user.do("X", "G", "enter")
        await user.type("Not here.\n")
        await user.see("Dropped")
    assert text(memory, "team-02", "idea") == before["team-02"]
    assert [thread.page for thread in memory.comments.list("idea").threads] == ["team-02"]


async def test_a_move_is_a_line_with_its_edit_and_is_dropped_at_both_ends(review, memory):
    before = moved(memory)
    async with review(SMALL) as user:
        await user.see("moved here from ops", "month→week")
        assert "every night" not in user.text
        await user.do("F")
        await user.see("every night")
        await user.do("d")
        await user.see("at both its ends")
    assert not memory.branches.diff("idea").clean
    assert text(memory, "ops", "idea") == before["ops"]


async def test_dropping_a_join_brings_the_removed_page_back(review, memory):
    diverge(memory, {"backups": BACKUPS, "ops": DEPLOYS}, {}, {"backups": None, "ops": f"{DEPLOYS}\n{BACKUPS}"})
    async with review(SMALL) as user:
        await user.see("moved to ops")
        await user.do("d")
        await user.see("at both its ends")
    assert not memory.branches.diff("idea").clean
    assert names(memory) == ["backups", "ops"]


async def test_text_that_moved_to_a_dropped_page_is_unread_again_as_a_removal(review, memory):
    moved(memory)
    async with review(SMALL) as user:
        await user.do("enter", "enter", "h", "D")
        await user.see("1 to read")
        await user.do("l")
        await user.see("- They run every night")


async def test_a_moves_edit_is_shown_where_it_leaves_if_its_new_page_was_read_before(review, memory):
    diverge(memory, {"ops": f"{BACKUPS}\n{DEPLOYS}"}, {}, {"backups": BACKUPS.replace("a month", "a week")})
    async with review(SMALL) as user:
        await user.do("enter")
        await user.until(lambda: states(memory)["backups"] == "read")
    save(memory, {"ops": DEPLOYS}, "idea")
    async with review(SMALL) as user:
        await user.see("moved to backups", "month→week")


async def test_the_whole_branch_takes_one_more_round_trip(review, backend, memory):
    swept(memory, 60)
    network = Network(backend)
    async with review(SMALL, on=network.backend) as user:
        await user.see("in 60 places")
        assert [trip[0] for trip in network.trips].count("compare") <= 4  # for home, this page, the next, and all


async def test_a_long_change_is_not_read_before_all_of_it_is_compared_and_shown(review, memory):
    diverge(memory, {"a": "Old.\n"}, {}, {"a": numbered(400)})
    async with review((80, 200)) as user:
        await user.do("enter", "enter")
        assert states(memory)["a"] == "unread"
        await user.see("number 399.")
        await user.do("enter")
        await user.see("all read")


async def test_text_that_an_agent_takes_from_its_new_page_is_shown_as_a_removal(review, backend, memory):
    moved(memory)
    async with review(SMALL) as user:
        await user.do("enter", "enter")
        await user.until(lambda: set(states(memory).values()) == {"read"})
        save(backend.acting_as(Actor("claude", "mcp")).memory("atlas"), {"backups": None}, "idea")
        await user.see("● ops", "- They run every night")


async def test_every_page_of_a_repeat_is_named_before_it_is_marked_as_read(review, memory):
    before = swept(memory, 250)
    async with review(SMALL) as user:
        await user.see("in 250 places")
        seen = user.text
        while "all read" not in user.text:
            await user.do("enter")
            seen += user.text
    assert [name for name in before if name not in seen] == []


async def test_a_folder_that_was_only_renamed_is_read_with_one_key(review, memory):
    pages = {f"ops/{name}": f"# {name}\n\nAll about {name}.\n" for name in ("a", "b", "db/c", "d")}
    diverge(memory, pages, {}, {})
    memory.pages.rename("ops", "team/ops", branch="idea")
    save(memory, {"team/ops/d": "# d\n\nAll about d, and more.\n"}, "idea")
    async with review(SMALL) as user:
        await user.see("ops/ → team/ops/ is also all that changed for 2 other pages: b, db/c")
        await user.do("enter")
        await user.see("1 to read", "and more")


async def test_links_that_follow_a_folder_are_one_repeat(review, memory):
    links = "".join(f"- [The {name}](guides/ops/{name}.md)\n" for name in ("vpn", "keys", "backups", "alerts"))
    diverge(memory, {"index": links}, {}, {"index": links.replace("guides/", "")})
    async with review(SMALL) as user:
        await user.see("guides/ in 4 places on this page")


async def test_a_move_has_one_size_at_both_its_ends(review, memory):
    before = {"ops": f"{BACKUPS}\n{DEPLOYS}"}
    diverge(memory, before, {}, {"ops": DEPLOYS, "backups": BACKUPS.replace("a month", "a year and a day")})
    async with review(SMALL) as user:
        await user.see("22 words moved here")
        await user.do("enter")
        await user.see("22 words moved to backups")


async def test_a_conflict_says_where_the_text_that_trunk_edited_has_moved(review, memory):
    page = f"{BACKUPS}\n{DEPLOYS}"
    diverge(memory, {"ops": page}, {"ops": page.replace("a month", "a year")}, {"ops": DEPLOYS, "backups": BACKUPS})
    async with review(SMALL) as user:
        await user.see("ops · trunk edited text that moved to backups")
        await user.do("b", "enter")
        await user.see("moved here from ops", "year→month")
