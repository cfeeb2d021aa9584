"""What a conflict shows in 80 columns and 24 rows."""

import re

from tests.ui.review.story import diverge, numbered

SMALL = (80, 24)


def tall(side):
    return "# Page\n\n" + "".join(f"Row {number} as {side} has it.\n" for number in range(7))


async def test_both_sides_of_a_tall_choice_are_in_view_and_tab_brings_back_the_fork_point(review, memory):
    diverge(memory, {"p": "# Page\n\nOld words.\n"}, {"p": tall("one")}, {"p": tall("another")})
    async with review(SMALL) as user:
        await user.see("Row 0 as one", "Row 6 as one", "Row 0 as another", "Row 6 as another", "tab shows the sides")
        await user.do("b")
        await user.see("took idea", "tab shows the sides")
        await user.do("tab", "F", "ctrl+d")
        await user.see("fork point - Old words.")


async def test_the_sides_name_stays_in_view_while_its_text_scrolls(review, memory):
    diverge(memory, {"a": "Old.\n"}, {"a": None}, {"a": numbered(60)})
    async with review(SMALL) as user:
        await user.do("z", "ctrl+d")
        await user.gone("Line number 0.")
        assert re.match(r"[│▎ ]+idea +[+~] Line number", user.lines[3]), user.text


async def test_a_line_that_no_side_changed_stands_once(review, memory):
    node = '{{"apps": ["iOS"], "status": "{}", "type": "artifact", "works": {}}}'
    versions = ({"n": node.format(*values)} for values in (("beta", 0), ("released", 0), ("beta", 1)))
    diverge(memory, *versions, kind="node")
    async with review(SMALL) as user:
        await user.do("z")
        await user.see('"beta→released"')
        assert user.text.count("],") == user.text.count('"type"') == 1


async def test_a_page_does_not_open_on_a_change_of_spacing(review, memory):
    base = "# Page\n\n\n" + numbered(60)
    diverge(memory, {"p": base}, {"p": base.replace("number 50", "fifty")}, {"p": base.replace("\n\n\n", "\n\n")})
    async with review(SMALL) as user:
        await user.see("region 2 of 2", "Line fifty")


async def test_accept_all_is_offered_until_it_has_nothing_left_to_accept(review, memory):
    diverge(memory, {"p": "Old.\n"}, {"p": "One.\n"}, {"p": "Another.\n"})
    async with review(SMALL) as user:
        await user.until(lambda: "A proposals" in user.footer)
        await user.do("A", "j")
        await user.until(lambda: "A proposals" not in user.footer)


async def test_long_names_keep_the_previews_columns(review, memory):
    names = ["a", "handbook/" * 9 + "the-last-part"]
    diverge(memory, dict.fromkeys(names, "Old.\n"), {}, dict.fromkeys(names, "New.\n"))
    async with review(SMALL) as user:
        await user.do("m")
        await user.see("in one commit", "~ the-last-part")
        assert len({line.index("edited") for line in user.lines if "edited" in line}) == 1


async def test_a_long_list_of_conflicts_does_not_hide_that_something_lands(review, memory):
    names = [f"page-{number}" for number in range(30)]
    diverge(memory, dict.fromkeys(names, "Old.\n"), dict.fromkeys(names[2:], "One.\n"), dict.fromkeys(names, "Two.\n"))
    async with review(SMALL) as user:
        await user.do("m")
        await user.see("2 of 30 changes will go to trunk", "28 conflicts")


async def test_help_opens_on_the_keys_of_a_conflict(review, memory):
    diverge(memory, {"p": "Old.\n"}, {"p": "One.\n"}, {"p": "Another.\n"})
    async with review(SMALL) as user:
        await user.do("?")
        await user.see("Take trunk's side in this choice")
