import json
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from innernet_tui.engine.warnings import of_merge
from innernet_tui.errors import InvalidInput, NotFound, Refused
from innernet_tui.model.pages import Edit
from tests.contract.support import diverge, save, texts

PRICING = "# Pricing\n\nThe trial lasts 14 days.\n\n## Plans & seats\n\nUp to 50.\n"


def warned(memory, branch="idea"):
    return [(warning.kind, warning.page, warning.fix) for warning in memory.links.warnings(branch=branch)]


def test_links_and_backlinks_follow_the_branch(memory):
    index = "[a](team/a.md#x) [[B]] [[c]] [gone](no.md) ![p](p.png) <https://x.org> [w](https://x.org) `[[B]]`"
    filler = {f"other/{number}": "[up](../index.md)" for number in range(20)}  # enough to be kept in the index
    save(memory, {"index": index, "team/a": "# A", "team/b": "[[a]]", "x/c": "", "y/c": "", **filler})
    save(memory, {"owner": json.dumps({"runs": "team/a", "likes": "tea"})}, kind="node")
    found = memory.links.of("index")
    assert [(link.page, link.status, link.candidates) for link in found.links] == [
        ("team/a", "missing_heading", ()),
        ("team/b", "found", ()),
        (None, "ambiguous", ("x/c", "y/c")),
        (None, "missing", ()),
        (None, "file", ()),
        (None, "outside", ()),
    ]
    assert len(found.backlinks) == 20
    assert [link.page for link in memory.links.of("owner", kind="node").links] == ["team/a"]
    memory.branches.fork("idea")
    save(memory, {"team/b": None, "new": "[[team/a]]"}, "idea")
    save(memory, {"index": "none"})
    assert [back.page for back in memory.links.of("team/a").backlinks] == ["team/b", "owner"]
    assert [back.page for back in memory.links.of("team/a", branch="idea").backlinks] == ["index", "new", "owner"]


def test_a_value_that_trunk_replaced_is_fixed_on_the_branch(memory):
    faq = "# FAQ\n\nThe 14-day trial is free. Logs are kept for 14 days.\n"
    diverge(memory, {"pricing": PRICING}, {"pricing": PRICING.replace("14", "30")}, {"faq": faq})
    (warning,) = memory.branches.diff("idea", warnings=True).warnings
    assert (warning.place.found, warning.place.branch, warning.fix) == ("14-day", "idea", "30-day")
    assert (warning.cause.page, warning.cause.line, warning.cause.found) == ("pricing", 3, "30 days")
    memory.links.fix(warning.id, branch="idea")
    assert texts(memory, "idea")["faq"] == faq.replace("14-day", "30-day")
    assert warned(memory) == []
    with pytest.raises(NotFound):
        memory.links.fix(warning.id, branch="idea")


def test_a_page_that_only_trunk_has_is_fixed_on_the_branch_with_no_conflict(memory):
    trunk = {"faq": "The trial is two weeks. See [plans](pricing.md#plans--seats).\n"}
    changed = PRICING.replace("14", "30").replace("Plans & seats", "Tiers")
    diverge(memory, {"pricing": PRICING}, trunk, {"pricing": changed})
    assert warned(memory) == [("stale_value", "faq", "30 days"), ("dead_link", "faq", "pricing.md#tiers")]
    for warning in memory.links.warnings(branch="idea"):
        memory.links.fix(warning.id, branch="idea")
    assert texts(memory)["faq"] == trunk["faq"]
    assert memory.branches.merge("idea").merged
    assert texts(memory)["faq"] == "The trial is 30 days. See [plans](pricing.md#tiers).\n"


def test_the_backlog_is_no_merges_fault_but_check_lists_it(memory):
    base = {"pricing": PRICING, "faq": "The trial is 14 days. [[never]]\n", "old": "x", "index": "[o](old.md)\n"}
    save(memory, base)
    memory.pages.supersede("pricing", "14 days", "30 days")
    assert [(place.page, place.found) for place in memory.links.still_stated("14 days", "30 days")] == [
        ("faq", "14 days")
    ]
    memory.branches.fork("idea")
    save(memory, {"faq": base["faq"] + "\nMore, in [[a page to come]].\n"}, "idea")
    assert warned(memory) == []
    assert warned(memory, None) == []
    memory.pages.save([Edit("old", None)], branch="idea")
    assert warned(memory) == [("dead_link", "index", None)]


def test_older_text_is_warned_of_only_on_the_changed_page(memory):
    pricing = PRICING + "\n## Emails\n\nWe write before the 14-day trial ends.\n"
    base = {"pricing": pricing, "faq": "The trial is 14 days.\n", "moved": "A trial of 14 days is enough.\n\nMore.\n"}
    trunk = {
        "faq": "# FAQ\n\nThe trial is\n14 days long.\n",
        "moved": "More.\n",
        "new": "A trial of 14 days is enough.\n",
    }
    diverge(memory, base, trunk, {"pricing": pricing.replace("14", "30", 1), "pitch": "The trial is 14 days long!\n"})
    assert warned(memory) == [("stale_value", "pitch", "30 days"), ("stale_value", "pricing", None)]


def test_check_finds_a_superseded_value_on_its_page_and_in_later_text(memory):
    save(memory, {"pricing": PRICING + "\nA 14-day trial is free.\n", "faq": "The trial is 14 days.\n"})
    memory.pages.supersede("pricing", "14 days", "30 days")
    save(memory, {"pitch": "Each trial is two weeks.\n", "faq": "# FAQ\n\nThe trial is 14 days.\n"})
    assert warned(memory, None) == [("stale_value", "pitch", "30 days"), ("stale_value", "pricing", "30-day")]


def test_neither_of_two_new_decisions_is_offered_as_the_fix(memory):
    diverge(memory, {"a": "x"}, {"b": "Sessions expire after 24 hours."}, {"c": "Sessions expire after 7 days."})
    assert warned(memory) == [("stale_value", "c", None)]


def test_a_dismissal_is_for_good_and_blocks_nothing(memory):
    diverge(memory, {"plan": "x"}, {"plan": None}, {"faq": "[[plan]]\n"})
    (warning,) = memory.links.warnings(branch="idea")
    with pytest.raises(Refused):
        memory.links.fix(warning.id, branch="idea")
    with pytest.raises(InvalidInput):
        memory.links.dismiss("nonsense")
    memory.links.dismiss(warning.id)
    save(memory, {"faq": "# FAQ\n\nSee [[plan]]\n"}, "idea")
    assert warned(memory) == []
    assert memory.branches.merge("idea").merged
    assert warned(memory, None) == []
    memory.links.dismiss(warning.id, undo=True)
    assert warned(memory, None) == [("dead_link", "faq", None)]


def test_warnings_are_worked_out_once_for_a_pair_of_heads_and_follow_a_redact(memory, monkeypatch):
    diverge(memory, {"plan": "x"}, {"plan": None}, {"faq": "Ask swordfish for [[plan]].\n"})
    worked_out = Mock(wraps=of_merge.MergeSides)
    monkeypatch.setattr(of_merge, "MergeSides", worked_out)
    with ThreadPoolExecutor(4) as threads:
        answers = set(threads.map(lambda _: memory.links.warnings(branch="idea"), range(4)))
    assert answers == {memory.branches.diff("idea", warnings=True).warnings}
    assert worked_out.call_count <= 1  # a server counts in its own process
    memory.redact("swordfish")
    (warning,) = memory.links.warnings(branch="idea")
    assert "swordfish" not in warning.place.text
    save(memory, {"plan": "Back."})
    assert warned(memory) == []


def test_a_large_removal_is_text_that_went_nowhere(memory):
    lines = [f"Step {letter} of the runbook says what to do next.\n" for letter in "abcdefghijklmnopqrst"]
    base = {"cut": "".join(lines), "split": "".join(lines).upper()}
    save(memory, base)
    memory.branches.fork("idea")
    save(memory, {"cut": lines[0], "split": "See the parts.\n", "part": base["split"]}, "idea")
    assert warned(memory) == [("large_removal", "cut", None)]


def test_a_wiki_link_to_a_page_that_was_never_written_is_no_warning(memory):
    save(memory, {"a": "[[Idea]] [[gone]] [x](b.md#any)", "b": '[[idea#x]] [[other]]\n--8<-- "more.md"', "gone": ""})
    save(memory, {"gone": None})
    checked = memory.links.check()
    assert [warning.message for warning in checked.warnings] == ['a links to "gone", but gone was removed.']
    assert [(page.name, page.linked_from) for page in checked.unwritten] == [("Idea", ("a", "b")), ("other", ("b",))]


@pytest.mark.parametrize("added_on", ["idea", None])
def test_a_new_page_that_would_take_over_a_link_is_warned_of(memory, added_on):
    save(memory, {"sales/budget": "# Sales"})
    memory.branches.fork("idea")
    save(memory, {"budget": "# Company"}, added_on)
    save(memory, {"sales/plan": "Stay within [[budget]].\n"}, None if added_on else "idea")
    assert warned(memory) == [("dead_link", "sales/plan", "sales/budget")]
    memory.links.fix_links(branch="idea")
    assert warned(memory) == []
    assert memory.branches.merge("idea").merged
    assert texts(memory)["sales/plan"] == "Stay within [[sales/budget]].\n"


def test_the_links_that_a_move_broke_are_fixed_in_one_commit(memory):
    pager = "# Pager\n\nWho is called at night, and by what. See [keys](keys.md) and [[keys]].\n"
    index = "---\nup: '[[pager]]'\n---\n[a](ops/pager.md#pager) [b](/ops/pager/) [never](no.md)\n"
    save(memory, {"ops/pager": pager, "ops/keys": "# Keys", "index": index, "far": "[never](no.md)"})
    save(memory, {"ops/pager": None, "night/Ann's rota": pager})
    broken = memory.links.check(moved=["ops/pager"]).warnings
    assert [warning.place.found for warning in broken] == ["pager", "ops/pager.md#pager", "/ops/pager/", "keys.md"]
    assert len(memory.links.fix_links().pages) == 2
    assert texts(memory)["night/Ann's rota"] == pager.replace("(keys", "(../ops/keys")
    assert texts(memory)["index"] == (
        "---\nup: '[[Ann''s rota]]'\n---\n[a](night/Ann's%20rota.md#pager) [b](/night/Ann's%20rota/) [never](no.md)\n"
    )
    assert warned(memory, None) == [("dead_link", "far", None), ("dead_link", "index", None)]
    assert memory.links.fix_links().commit is None


def test_a_move_to_another_folder_breaks_a_link_that_only_obsidian_would_still_follow(memory):
    diverge(memory, {"index": "[b](b.md) [[b]]", "b": "Beta."}, {"news": "May."}, {"b": None, "old/b": "Beta."})
    assert warned(memory) == [("dead_link", "index", "old/b.md")]


def test_a_link_that_cannot_spell_the_new_name_is_told_of_the_rename(memory):
    page = "# Sharp\n\nHow we write and build the services of the shop.\n"
    diverge(memory, {"index": "[[sharp]]", "sharp": page}, {"news": "May."}, {"sharp": None, "C#": page})
    (warning,) = memory.links.warnings(branch="idea")
    assert warning.message.endswith("renamed sharp to C#.")
    assert warning.fix is None


def test_a_link_with_a_closing_slash_stays_in_its_own_language(memory):
    save(memory, {"legal": "# Law", "de/legal": "# Recht", "de/start": "[x](../legal/#recht)"})
    save(memory, {"de/index": "[x](../legal/#law)"})
    assert not memory.links.check().warnings


@pytest.mark.parametrize("made", ["{{ make_glossary('all') }}", "<!-- ALL-CONTRIBUTORS-LIST:START -->"])
def test_a_page_with_generated_text_may_have_any_anchor(memory, made):
    save(memory, {"a": "[x](b.md#term) [y](c.md#term)", "b": f"# B\n\n{made}\n", "c": "# C"})
    assert [warning.place.found for warning in memory.links.check().warnings] == ["c.md#term"]
