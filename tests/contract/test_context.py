"""The current picture for an intent."""

import json

import pytest

from innernet_tui.errors import InvalidInput
from innernet_tui.json_values import to_json
from innernet_tui.model.captures import NewCapture
from tests.contract.support import save

PRICING = "# Pricing\n\n- price: $12 a seat\n\n## Refunds\n\nWe refund within thirty days.\n"


@pytest.fixture
def atlas(memory):
    pages = {"pricing": PRICING, "overview": "# Atlas\n\nRoutes for vans.\n", "team": "# Team\n\nFour people.\n"}
    save(memory, pages, message="Write down what we know")
    memory.pages.supersede("pricing", "$12 a seat", "$0.005 a stop")
    return memory


def focus(context):
    return "\n".join(excerpt.content for excerpt in context.focus)


def refs(items):
    return [item.ref for item in items]


def held(context):
    return [f"{excerpt.ref}@{excerpt.version}" for excerpt in context.focus]


def test_the_section_that_answers_comes_first_and_unrelated_pages_stay_out(atlas):
    context = atlas.context("How do refunds work?")
    assert refs(context.focus)[0] == "pricing#refunds"
    assert context.matched
    assert "Four people" not in focus(context)


def test_a_superseded_fact_never_answers_an_ask_about_the_present(atlas):
    for intent in (
        "what is the price?",
        "price of a seat",
        "What is the price before tax?",
        "check the price before deploying",
        "Which price is used to bill?",
        "How can the price be changed?",
        "change the price",
        "",
    ):
        context = atlas.context(intent)
        assert not context.about_past, intent
        assert "$0.005" in focus(context), intent
        assert "$12" not in focus(context), intent


def test_an_ask_about_the_past_gets_the_ledger_the_commits_and_the_present(atlas):
    for intent in (
        "why did the price change?",
        "what did the price use to be",
        "the price we used to have",
        "price before",
        "What's the price before the switch",
        "Has the price changed?",
        "what was the price",
        "previous price",
        "what changed?",
    ):
        context = atlas.context(intent)
        assert context.about_past, intent
        assert "ledger:pricing" in refs(context.focus), intent
        assert "was $12 a seat → now $0.005 a stop" in focus(context), intent
        assert any(ref.startswith("commit:") for ref in refs(context.focus)), intent
    assert "pricing#pricing" in refs(atlas.context("why did the price change?").focus)


def test_the_past_includes_ledger_lines_that_the_page_has_dropped(memory):
    save(memory, {"plan": "limit: v0\n"})
    for number in range(14):
        memory.pages.supersede("plan", f"v{number}", f"v{number + 1}")
    assert "was v0" not in memory.pages.read("plan").content
    assert "was v0" in memory.context("what was the limit?").focus[0].content


def test_branch_content_never_appears(atlas):
    atlas.branches.fork("idea", summary="Try a zebra price")
    atlas.pages.supersede("pricing", "thirty days", "zebra days", branch="idea")
    save(atlas, {"zebra": "The zebra price.\n"}, "idea", message="Price by zebra")
    for intent in ("zebra price", "why did the zebra price change", "", "what changed"):
        assert "zebra" not in json.dumps(to_json(atlas.context(intent))).lower(), intent
    atlas.branches.merge("idea")
    assert "The zebra price." in focus(atlas.context("zebra price"))


def test_it_has_the_repo_line_the_newest_handoff_and_three_changes_with_reasons(atlas):
    atlas.handoffs.write("Old news.")
    atlas.handoffs.write("Refunds are half done.", scope="billing")
    save(atlas, {"team": "# Team\n\nFive people.\n"}, message="Hire\n\nSupport was swamped.")
    atlas.captures.add([NewCapture("Cache routes\n\nThe solver was slow.", "git", sha="abc1234", branch="main")])
    context = atlas.context("refunds")
    assert (context.repo.branch, context.repo.sha, context.repo.subject) == ("main", "abc1234", "Cache routes")
    assert (context.handoff.content, context.handoff.scope) == ("Refunds are half done.", "billing")
    assert [(change.reason, change.pages) for change in context.changes] == [
        ("Cache routes\n\nThe solver was slow.", ()),
        ("Hire\n\nSupport was swamped.", ("team",)),
        ("Supersede in pricing: $12 a seat → $0.005 a stop", ("pricing",)),
    ]


def test_what_is_known_is_not_sent_again_until_it_changes(atlas):
    atlas.handoffs.write("Half done.")
    first = atlas.context("pricing refunds")
    known = [*held(first), first.handoff.ref, *refs(first.changes)]
    again = atlas.context("pricing refunds", known=known)
    assert (again.focus, again.handoff, again.changes) == ((), None, ())
    assert set(refs(first.focus)) <= set(again.known)
    atlas.pages.supersede("pricing", "thirty", "sixty")
    assert refs(atlas.context("pricing refunds", known=known).focus) == ["pricing#refunds"]


def test_a_page_that_was_read_whole_is_known_in_every_section(atlas):
    version = atlas.pages.read("pricing").version
    assert atlas.context("refunds", known=[f"pricing@{version}", "nonsense", "a@b.c", "@"]).focus == ()


def test_asking_again_with_known_goes_on_through_a_long_section(memory):
    paragraphs = [f"Walrus fact {number}. {'More words. ' * 30}" for number in range(9)]
    save(memory, {"walrus": "\n\n".join(paragraphs)})
    known, texts = [], []
    while (context := memory.context("walrus", budget=500, known=known)).focus:
        known += held(context)
        texts.append(focus(context))
    assert len(texts) > 1
    assert ["".join(texts).count(f"fact {number}.") for number in range(9)] == [1] * 9


def test_only_the_part_of_a_long_section_that_matters_is_sent(memory):
    filler = f"{'Nothing much here. ' * 20}\n\n"
    save(memory, {"notes": f"# Notes\n\n{filler * 40}The vault code is kept offline.\n\n{filler * 40}"})
    context = memory.context("where is the vault code", budget=400)
    assert "The vault code is kept offline." in focus(context)
    assert "[…]" in focus(context)


@pytest.mark.parametrize("intent", ["", "what is it?", "xylophone", "???", "why did the xylophone go"])
def test_an_empty_or_unmatched_intent_gives_an_overview(atlas, intent):
    context = atlas.context(intent)
    assert not context.matched
    assert context.focus[0].content == "# Atlas\n\nRoutes for vans."
    assert {ref.partition("#")[0] for ref in refs(context.focus + context.periphery)} == {"overview", "pricing", "team"}


def test_an_empty_memory_has_an_empty_picture(memory):
    context = memory.context("anything")
    assert (context.focus, context.periphery, context.handoff, context.changes) == ((), (), None, ())


def test_the_whole_answer_keeps_to_its_budget(memory):
    noisy = 'Walrus "海象"\t\\ \x01 🦭.\n'
    ledger = "".join(f"- 2026-01-{day:02} — walrus: was {'海象' * 200}\n" for day in range(1, 12))
    pages = {
        f"{'海' * 90}/{number}": f"# Walrus {'象' * 99}\n{noisy * 300}\n## history\n{ledger}" for number in range(6)
    }
    save(memory, pages, message=noisy * 500)
    memory.handoffs.write(noisy * 5000)
    memory.captures.add([NewCapture(noisy * 500, sha="abc1234", branch="象" * 200)], fold=False)
    for budget in (300, 777, 2000, 20_000):
        for intent in ("walrus", "why did the walrus go", ""):
            context = memory.context(intent, budget=budget)
            sent = json.dumps(to_json(context), ensure_ascii=False, separators=(",", ":")).encode()
            assert len(sent) <= context.tokens * 4 <= budget * 4, (budget, intent)
            assert context.focus or budget < 2000
    assert memory.context("walrus").periphery


@pytest.mark.parametrize("budget", [-1, 299, 20_001])
def test_a_budget_out_of_range_is_refused(memory, budget):
    with pytest.raises(InvalidInput, match="300 to 20,000"):
        memory.context("anything", budget=budget)


def test_nodes_and_chinese_are_found(memory):
    save(memory, {"solver": '{"type": "decision", "content": "We run our own optimiser"}'}, kind="node")
    save(memory, {"zh": "# 产品\n\n我们的定价按用量计算。\n"})
    assert refs(memory.context("which optimiser?").focus) == ["node:solver"]
    assert refs(memory.context("定价是什么").focus) == ["zh#产品"]
    assert refs(memory.context("价").focus) == refs(memory.context("价 我").focus) == ["zh#产品"]


def test_the_past_has_the_logs_ledger_whenever_the_index_caught_up(memory):
    def page(day):
        return {"pricing": f"price: ${day}\n\n## history\n- 2026-01-{day:02} — price: was ${day - 1} → now ${day}\n"}

    def check(count):
        told = next(one for one in memory.context("what was the price?").focus if one.ref.startswith("ledger:"))
        logged = [entry.line for entry in memory.history.ledger(told.ref.removeprefix("ledger:")).entries]
        assert (told.content.split("\n"), len(logged)) == (logged, count)

    save(memory, page(2))
    check(1)
    for day in (9, 4, 2):
        save(memory, page(day))
    check(3)
    memory.branches.fork("idea")
    for day in (5, 6):
        save(memory, page(day), branch="idea")
    check(3)
    memory.branches.merge("idea")
    check(5)
    save(memory, page(7))
    removal = save(memory, {"pricing": None})
    memory.search("price")
    memory.history.undo(removal)
    check(6)
