"""Looking back, undoing and searching."""

import pytest

from innernet_tui.errors import InvalidInput
from innernet_tui.model.log import LogFilter
from innernet_tui.model.pages import Edit, Ref
from innernet_tui.ui.home.panes.log import page_query, parse_filter
from tests.ui.home.story import PRICING, save, text_of


@pytest.mark.parametrize(
    ("query", "where"),
    [
        ("  ", None),
        ("page:", None),
        ("status: done", LogFilter(text="status: done")),
        ('free By:ann page:"a b" tier trigger:mc', LogFilter("a b", "dimension", "mcp", "ann", "free tier")),
        ('node:"open quote', LogFilter("open quote", "node")),
        (page_query(Ref('say "hi" by:me')), LogFilter('say "hi" by:me')),
    ],
)
def test_log_filters(query, where):
    assert parse_filter(query) == where


def test_an_unknown_trigger_lists_the_known_ones():
    with pytest.raises(InvalidInput, match="genesis, tui"):
        parse_filter("trigger:x")


async def test_a_pages_log_follows_a_rename_and_shows_the_page_as_it_was(app, atlas):
    atlas.pages.rename("team", "us")
    async with app() as user:
        await user.do("3", "j", "j", "L", "G")
        assert "Start" in user.selection
        assert "Add a node" not in user.text
        await user.do("v")
        await user.see("as of", "Four people.")


async def test_the_past_can_be_browsed_but_not_written(app, atlas):
    async with app() as user:
        await user.do("4", "j", "space", "j", "j")
        await user.see("as of", "Four people.")
        assert "edit" not in user.footer
        await user.do("escape")
        await user.see("Five people.")


async def test_any_two_points_compare(app, atlas):
    async with app() as user:
        await user.do("4", "j", "D", "2", "j")
        await user.see("→ usage", "2 pages changed", "Four→Five people.", "app→meter.")
        await user.do("enter", "/", *"tea")
        await user.see("Four→Five people.")
        assert "meter" not in user.text


async def test_blame_leads_to_the_commit(app, atlas):
    async with app() as user:
        await user.do("3", "j", "j", "w", "G")
        await user.see("Grow the team")
        await user.do("enter")
        await user.see("Changes", "Four→Five people.")


async def test_the_full_ledger_has_the_lines_that_the_page_dropped(app, memory):
    save(memory, counter="count: 100\n")
    for number in range(100, 114):
        memory.pages.supersede("counter", str(number), str(number + 1))
    async with app() as user:
        await user.do("3", "t")
        await user.see("14 lines, 12 still on the page", "was 100 → now 101", "dropped")


async def test_what_changed_since_a_handoff_opens_as_a_diff(app, atlas):
    async with app() as user:
        await user.do("5", "enter")
        await user.see("handoff 1 → trunk", "Four→Five people.")


async def test_undo_previews_first(app, atlas):
    async with app() as user:
        await user.do("4", "u")
        await user.see("Five→Four people.")
        assert "Five" in text_of(atlas, "team")
        await user.do("enter")
        await user.see("undoes")
    assert "Four" in text_of(atlas, "team")


async def test_an_undo_that_overlaps_later_edits_opens_as_a_conflict(app, atlas):
    save(atlas, team="# Team\n\nNine people.\n")
    async with app() as user:
        await user.do("4", "j", "u")
        await user.see("Later edits overlap in team")
        await user.do("enter")
        await user.see("fork point", "undo-")
    assert "Nine" in text_of(atlas, "team")


@pytest.mark.parametrize(
    ("query", "hit", "shown"),
    [
        ("invoice", "pricing", "Invoices go out"),
        ("grow", "Grow the team", "Four→Five"),
        ("half done", "Pricing is", "Since then"),
    ],
)
async def test_search_goes_to_the_hit(app, atlas, query, hit, shown):
    async with app() as user:
        await user.do("S", *query, "enter")
        await user.see("Pages", shown)
        assert hit in user.selection


async def test_search_opens_a_long_page_at_the_match(app, memory):
    save(memory, long="".join(f"## Part {number}\n\nFiller.\n\n" for number in range(200)) + PRICING)
    async with app() as user:
        await user.do("S", *'"c++ OR [')
        await user.see("Nothing holds")
        await user.do("ctrl+u", *"invoices", "enter")
        await user.see("Pages", "Invoices go out monthly.")


async def test_blame_names_a_run_of_lines_once_wherever_it_is_scrolled_to(app, memory):
    commit = save(memory, notes="".join(f"Line {number}.\n" for number in range(200)))
    async with app() as user:
        await user.do("3", "w", "G")
        await user.see("Line 199.")
        assert [commit[:8] in line for line in user.lines[2:5]] == [True, False, False]


async def test_blame_gives_a_line_its_commit_author_and_age_only(app, memory):
    commit = memory.history.commit(save(memory, notes="One line.\n"))
    async with app() as user:
        await user.do("3", "w")
        await user.see("One line.")
        assert user.lines[2].split("│")[1].strip(" ▎").split() == [commit.hash[:8], commit.author, "now"]


async def test_blame_and_search_lead_to_threads_where_your_comment_is_edited_and_deleted(app, memory):
    memory.branches.fork("short")
    memory.pages.save([Edit("deploys", "The window is 12 hours.\n")], branch="short")
    memory.comments.start("short", "Why?\nAfter the outage", page="deploys", quote="12 hours")
    memory.branches.merge("short")
    async with app() as user:
        await user.do("3", "w")
        await user.see("reviewed by tester · 1 thread")
        await user.do("m")
        await user.see("Changes")
        await user.do("escape", "#")
        await user.see("After the outage", "12 hours")
        await user.do("e")
        await user.see("Edit your comment")
        await user.type(" of the zeppelin\n")
        await user.see("edited")
        assert memory.comments.get(1).comments[0].text == "Why?\nAfter the outage of the zeppelin"
        await user.do("escape", "escape", "S")
        await user.type("zeppelin")
        await user.see("thread 1 › deploys")
        await user.do("enter")
        await user.see("Threads")
        await user.do("d")
        await user.see("Delete your comment?")
        await user.do("y")
        await user.see("No threads yet.")
