"""An edit that leans on text which the other side changed is a conflict. Beside a harmless change it is none."""

import pytest

from innernet_tui.text.merge import merge_text

LAB = "Allowed in the lab:\n\n- water\n- laptops\n"
PEOPLE = "- Ana\n  - billing\n  - payroll\n- Bo\n"
OWNER = "Ana owns billing. Ask in the channel.\n"
STORE = "We keep orders in Postgres.\n\nAsk in the channel.\n"
TASK = "- [ ] Pay the florist. The bill is $50.\n  - by card\n- [ ] Rest\n"
ROW = "| change | cost | approved by | state |\n|---|---|---|---|\n| Raise the limit | 50 | | open |\n"
FORM = "## Desks\n\nAmount: $50\nFor: two desks\nApproved by:\n"
LINK = "Owner: [Ana Diaz](people.md)\n"
BARE = "change | cost | who\n---|---|---\nDesks | 50 |\nLamps | 9 | Bo\n"
WHO = ROW.replace("approved by", "who")
DEFINED = "Owner: [Ana][lead]\n\n[lead]: people/ana.md\n"
STEPS = "# Guide to the shed\n\nRead it all.\n\n## Tools\n\nOil them. Hang them up.\n\nLock up.\n\n- a saw\n"

NEW_ITEM = "laptops\n", "laptops\n- notebooks\n"
SUB_ITEM = "payroll\n", "payroll\n  - refunds\n"
SHE = "billing.", "billing. She also signs refunds."
IT = "Postgres.\n", "Postgres.\n\nIt is backed up daily.\n"
TICK = "[ ] Pay", "[x] Pay"
SIGN = "| | open", "| Ines | open"
TARGET = "people.md", "people.md#ana-diaz"

# The page, the edit that leans, a change that pulls its support away, and one that leaves it.
CASES = [
    (LAB, NEW_ITEM, ("Allowed", "Not allowed"), ("lab:", "lab and the office:")),
    (LAB, NEW_ITEM, ("Allowed", "Banned"), ("Allowed in the lab:", "**Allowed in the lab:**")),
    (LAB, NEW_ITEM, ("Allowed in the lab:\n\n", ""), ("Allowed", "The following are allowed")),
    (LAB, ("laptops", "old laptops"), ("Allowed", "Never allowed"), ("Allowed", "Welcome")),
    (LAB, NEW_ITEM, ("- water", "- water\n\nOutside only:\n"), ("water", "tea")),
    (LAB.replace(":", "."), NEW_ITEM, ("Allowed", "Not allowed"), ("Allowed", "Welcome")),
    ("**Pros**\n\nIt is cheap.\n\nEnd.\n", ("End.", "Fast too.\n\nEnd."), ("Pros", "Cons"), ("**Pros**", "## Pros")),
    (PEOPLE, SUB_ITEM, ("Ana", "Tom"), ("Bo", "Tom")),
    (PEOPLE, SUB_ITEM, ("- Ana\n", ""), ("Ana", "[Ana](ana.md)")),
    (OWNER, SHE, ("Ana", "Tom"), ("owns billing", "owns all billing")),
    (OWNER, ("channel.", "channel. Refunds need her name."), ("Ana", "Tom"), ("the channel", "our channel")),
    (OWNER, ("Ask in the channel", "She reads the channel"), ("Ana", "Tom"), ("owns", "owns all")),
    ("Ana leitet das Team. Fragt dort.\n", ("Team.", "Team. Sie zahlt."), ("Ana", "Tom"), ("dort", "hier")),
    (STORE, IT, ("Postgres", "a spreadsheet"), ("Postgres", "`Postgres`")),
    (TASK, TICK, ("$50.", "$50. Then book the hall."), ("Rest", "Sleep")),
    (TASK, TICK, ("$50", "$500"), ("bill", "*bill*")),
    (TASK, TICK, ("card\n", "card\n  - [ ] tip the driver\n"), ("Rest\n", "Rest\n- [ ] Eat\n")),
    (TASK, ("florist.", "florist. Done."), ("$50", "$500"), ("Rest", "Sleep")),
    (TASK, ("Pay the florist.", "~~Pay the florist.~~"), ("card", "cash"), ("Rest", "Sleep")),
    (ROW, SIGN, ("50", "500"), ("Raise", "**Raise**")),
    (ROW, ("open", "done"), ("Raise", "Drop"), ("| |", "| Ines |")),
    (ROW, ("open", "✅"), ("50", "500"), ("limit", "[limit](limits.md)")),
    (ROW.replace("approved by", "geprüft"), SIGN, ("limit", "fee"), ("open", "late")),
    (FORM, ("by:", "by: Ines"), ("$50", "$500"), ("two desks", "two oak desks")),
    (FORM, ("by:\n", "by:\n\nStatus: approved\n"), ("$50", "$500"), ("two desks", "two oak desks")),
    (LINK, TARGET, ("Ana Diaz", "Bo Lind"), ("Owner", "Lead")),
    (LINK, ("people.md", "staff/17"), ("Ana Diaz", "Bo Lind"), ("[Ana Diaz]", "[**Ana Diaz**]")),
    ("See [billing](a.md).\n", ("a.md", "billing.md"), ("[billing", "[travel"), ("[billing", "[our billing")),
    (BARE, ("50 |", "50 | Ines"), ("50", "500"), ("9", "19")),
    ("Costs:\r\n" + BARE.replace("\n", "\r\n"), ("50 |", "50 | Ines"), ("50", "500"), ("9", "19")),
    (BARE, ("Bo", "Bo, Ines"), ("9", "19"), ("50", "500")),
    (WHO, SIGN, ("50", "500"), ("open", "late")),
    (WHO, ("| | open", "| 👍 | open"), ("50", "500"), ("Raise", "**Raise**")),
    (WHO.replace("open", r"a \| b"), ("| | a", "| Ines | a"), ("50", "50 a month"), ("b |\n", "c |\n")),
    (WHO.replace("| | open", "| no | open"), ("no |", "yes |"), ("50", "500"), ("open", "late")),
    (WHO, ("50", "60"), ("cost", "saving"), ("state", "stage")),
    (FORM.replace("Approved", "\n## Sign-off\n\nApproved"), ("by:", "by: Ines"), ("$50", "$500"), ("two", "oak")),
    (STORE, ("Postgres.", "Postgres. Every night, we back it up."), ("Postgres", "Redis"), ("channel", "chat")),
    (STORE, ("the channel", "the channel before you wipe it"), ("Postgres", "Redis"), ("Postgres", "`Postgres`")),
    (LAB, ("laptops", "old laptops"), ("Allowed", "Forbidden"), ("Allowed", "Welcome")),
    ("Tools\n=====\n\nOil them.\n\n- a saw\n", ("saw\n", "saw\n- a drill\n"), ("Tools", "Toys"), ("Oil", "Dry")),
    (DEFINED, ("people/ana", "staff/17"), ("[Ana]", "[Cy]"), ("Owner", "Lead")),
    (DEFINED, ("/ana", "/bo"), ("[Ana]", "[Ana Diaz]"), ("[Ana]", "[**Ana**]")),
    ("Owner: [Ana](u/1)\n", ("u/1", "u/2"), ("[Ana]", "[Ana Diaz]"), ("Owner", "Lead")),
    ("Owner: [Ana](ana/README.md)\n", ("ana/", "bo/"), ("[Ana]", "[Ana Diaz]"), ("Owner", "Lead")),
    ("See [billing](billing.md).\n", ("billing.md", "travel.md"), ("billing]", "billing rules]"), ("See", "Read")),
    (STEPS, ("Oil them.", "Oil them. Wear gloves."), ("Tools", "Toys"), ("Oil", "### Care\n\nOil")),
    (STEPS, ("saw\n", "saw\n- a drill\n"), ("- a saw", "# Gone\n\n- a saw"), ("# Guide", "# Start\n\n# Guide")),
    (STEPS, ("all.\n", "all.\n\nAsk Bo first.\n"), ("Guide to the shed", "Archive"), ("Guide to the", "Our")),
]


def both_ways(page, one, other):
    sides = page.replace(*one), page.replace(*other)
    assert page not in sides
    return merge_text(page, *sides), merge_text(page, *sides[::-1])


@pytest.mark.parametrize(("page", "edit", "harmful", "harmless"), CASES)
def test_an_edit_conflicts_only_with_a_change_of_what_it_leans_on(page, edit, harmful, harmless):
    assert [merged.text for merged in both_ways(page, edit, harmful)] == [None, None]
    one, other = both_ways(page, edit, harmless)
    assert one.text is not None
    assert one.text == other.text


@pytest.mark.parametrize(
    ("page", "edit", "change"),
    [
        (LAB, NEW_ITEM, (LAB, "Not allowed in the lab:\n\n- food\n- pets\n")),
        (OWNER, SHE, ("Ana", "Tom")),
        (TASK, TICK, ("$50.", "$50. Then book the hall.")),
        (PEOPLE, SUB_ITEM, ("Ana", "Tom")),
    ],
)
def test_either_choice_gives_a_page_that_one_side_wrote(page, edit, change):
    merged, _ = both_ways(page, edit, change)
    assert merged.choices == 1
    for side, wrote in ("trunk", edit), ("branch", change):
        taken = (getattr(region, side) if region.state == "conflict" else region.text for region in merged.regions)
        assert "".join(taken) == page.replace(*wrote)


def test_an_addition_that_points_back_stays_next_to_the_text_above():
    for merged in both_ways(STORE, IT, ("Postgres.\n", "Postgres.\n\nLogs go to a bucket.\n")):
        assert "Postgres.\n\nIt is backed up daily.\n\nLogs go" in merged.text


@pytest.mark.parametrize(
    ("page", "edit", "change"),
    [
        (STORE, ("Postgres.", "Postgres. Open a ticket and assign it."), ("Postgres", "Redis")),
        (DEFINED, ("people/", "staff/"), ("[Ana]", "[Ana Diaz]")),
        (WHO, ("| | open", "| 3 | open"), ("50", "500")),
    ],
)
def test_an_edit_that_stands_by_itself_merges(page, edit, change):
    for merged in both_ways(page, edit, change):
        assert merged.text is not None
        assert edit[1] in merged.text.replace("Redis", "Postgres")
        assert change[1] in merged.text


def test_a_new_link_is_not_lost_when_its_words_move():
    page = "- Load testing\n- Soak\n\nMore.\n\nEnd.\n"
    moved = "- Soak\n\nMore.\n\nEnd. Load testing comes last.\n"
    for merged in both_ways(page, ("Load testing", "[Load testing](load.md)"), (page, moved)):
        assert merged.text is None
