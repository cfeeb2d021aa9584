"""One small case for each rule and each guard. Every case is also run with its sides swapped."""

import pytest

from innernet_tui.text.merge import merge_text

LONG = "Invoices are sent on the first working day of each month by email.\n"
PLANS = "## Plans\n\nThere are three plans, and each one is billed monthly.\n\n"
TRIAL = "## Trial\n\nThe trial lasts fourteen days and needs no card at all.\n\n"
REFUNDS = "## Refunds\n\nWe refund within a month.\nAsk support.\nThey answer daily.\nNo reason is needed.\n\n"
TABLE = "| plan | price |\n|---|---|\n| free | 0 |\n"

# name: base, trunk, branch, result, a word of the reason
MERGES = {
    "different sentences": (
        "We charge $12 a seat. The trial lasts 14 days.\n",
        "We charge $12 a seat. The trial lasts 30 days.\n",
        "We charge $0.005 per 1k ops. The trial lasts 14 days.\n",
        "We charge $0.005 per 1k ops. The trial lasts 30 days.\n",
        "sentences",
    ),
    "a first sentence removed": (
        "A is one. B is two.\n",
        "B is two.\n",
        "A is one. B is 2.\n",
        "B is 2.\n",
        "sentences",
    ),
    "one addition, linked by one side": (
        "A.\n",
        "A.\n\nSee Plans.\n",
        "A.\n\nSee [Plans](p.md).\n",
        "A.\n\nSee [Plans](p.md).\n",
        "marked",
    ),
    "a paragraph split after a changed word": (
        "A is one. B.\n",
        "A is one.\n\nB.\n",
        "A is 1. B.\n",
        "A is 1.\n\nB.\n",
        "",
    ),
    "adjacent items": ("- a\n- b\n", "- A\n- b\n", "- a\n- B\n", "- A\n- B\n", "lines"),
    "adjacent short lines": ("one\ntwo\n", "ONE\ntwo\n", "one\nTWO\n", "ONE\nTWO\n", "capitals"),
    "adjacent lines of code": (
        "```\na = 1\nb = 2\n```\n",
        "```\na = 3\nb = 2\n```\n",
        "```\na = 1\nb = 4\n```\n",
        "```\na = 3\nb = 4\n```\n",
        "lines",
    ),
    "different cells": ("| a | b |\n", "| x | b |\n", "| a | y |\n", "| x | y |\n", "cells"),
    "rewrapped": (
        "> We charge by the seat and send an invoice each month.\n",
        "> We charge by the seat and\n> send an invoice each month.\n",
        "> We charge by the seat and send an invoice each year.\n",
        "> We charge by the seat and\n> send an invoice each year.\n",
        "wrapping",
    ),
    "a new bullet style and a new first word": (
        "* old plan\n",
        "- old plan\n",
        "* new plan\n",
        "- new plan\n",
        "markup",
    ),
    "the same edit and one more": ("a x b c\n", "a y b c\n", "a y c\n", "a y c\n", "hold the other"),
    "a removal inside a removal": (
        "One. Two here. Three.\n",
        "One. Two. Three.\n",
        "One. Three.\n",
        "One. Three.\n",
        "no words",
    ),
    "a removal of text that was only marked up": ("a\n\nsee it\n", "a\n\nsee `it`\n", "a\n\n", "a\n\n", "no words"),
    "a new last word and a new sentence": (
        "It costs $12.\n",
        "It costs $15.\n",
        "It costs $12. Tax is extra.\n",
        "It costs $15. Tax is extra.\n",
        "sentences",
    ),
    "a space stripped where words were added": ("* Done: \n", "* Done:\n", "* Done: yes\n", "* Done: yes\n", "spacing"),
    "an item goes before a new section": (
        "- a\n",
        "- a\n\n## Next\n\nText.\n",
        "- a\n- b\n",
        "- a\n- b\n\n## Next\n\nText.\n",
        "added",
    ),
    "an edited row next to a removed one": (
        "| net.host | the name | text |\n| net.port | the port | number |\n",
        "| net.port | the port | integer |\n",
        "| net.host | the name | text |\n| net.peer | the port | number |\n",
        "| net.peer | the port | integer |\n",
        "cells",
    ),
    "an edit follows a moved section": (
        TRIAL + PLANS + REFUNDS,
        PLANS + REFUNDS + TRIAL,
        TRIAL.replace("fourteen", "thirty") + PLANS + REFUNDS,
        PLANS + REFUNDS + TRIAL.replace("fourteen", "thirty"),
        "moved",
    ),
    "sentences without spaces": (
        "料金は月額です。試用期間は14日です。\n",
        "料金は年額です。試用期間は14日です。\n",
        "料金は月額です。試用期間は30日です。\n",
        "料金は年額です。試用期間は30日です。\n",
        "sentences",
    ),
    "a link next to a reworded phrase": (
        "Read about the plans first.\n",
        "Read about the [plans](p.md) first.\n",
        "Read about our plans first.\n",
        "Read about our [plans](p.md) first.\n",
        "markup",
    ),
    "a renumbered step": ("1. dry it\n", "2. dry it\n", "1. dry them\n", "2. dry them\n", "markup"),
    "an amount and a link": (
        "It is $12 on all of the plans.\n",
        "It is $15 on all of the plans.\n",
        "It is $12 on all of the [plans](p.md).\n",
        "It is $15 on all of the [plans](p.md).\n",
        "markup",
    ),
    "cells that look alike": (
        "| a | | 1 | 1 | 2 |\n",
        "| a | | - | 1 | 1 |\n",
        "| a | | 1 | | 2 |\n",
        "| a | | - | | 1 |\n",
        "cells",
    ),
    "columns widened by each side": (
        "| a | b |\n",
        "| a    | b  |\n",
        "| a  | b    |\n",
        "| a    | b    |\n",
        "spacing",
    ),
    "parallel items edited alike": (
        "- web is in the eu\n- api is in the eu\n",
        "- web is in the us\n- api is in the eu\n",
        "- web is in the eu\n- api is in the us\n",
        "- web is in the us\n- api is in the us\n",
        "lines",
    ),
    "no final line feed": ("- a\n- b", "- A\n- b", "- a\n- b\n- c", "- A\n- b\n- c", ""),
    "a final line feed added": ("One. Two.", "Uno. Two.", "One. Two.\n", "Uno. Two.\n", ""),
}

# name: base, and what each side appends to it
BOTH_ADD = {
    "items": ("- a\n", "- ship in May\n", "- hire a writer\n"),
    "rows": (TABLE, "| team | 12 |\n", "| site | 99 |\n"),
    "paragraphs": ("Intro.\n", "\nWe ship in May.\n", "\nSupport answers daily.\n"),
    "sections": ("# A\n", "\n## B\n\n- owner: sales\n", "\n## C\n\n- owner: legal\n"),
    "facts with other keys": ("price: 12\n", "trial: 14 days\n", "owner: sales\n"),
    "link references": ("[a]: https://example.org/a\n", "[b]: https://example.org/b\n", "[c]: https://example.org/c\n"),
    "notes": ("- a\n", "- Note: the bank is shut\n", "- Note: docs come later\n"),
    "items of a pattern": ("- Use tabs\n- Use ruff\n", "- Use Postgres\n", "- Use Redis\n"),
    "times of day": ("- a\n", "- 10:00 standup\n", "- 10:30 review\n"),
    "entries of one day": ("- a\n", "- 2026-01-02: met sales\n", "- 2026-01-02: shipped beta\n"),
    "keys that differ by a sign": ("- a\n", "- C: gcc\n", "- C++: clang\n"),
    "a key that is a category": ("- todo: a\n", "- todo: call the bank\n", "- todo: write docs\n"),
}

CONFLICTS = {
    "competing values": ("It costs $12.\n", "It costs $15.\n", "It costs $20.\n"),
    "two fixes for one flaw": (
        "It needs a paid licences.\n",
        "It needs paid licences.\n",
        "It needs a paid licence.\n",
    ),
    "one number": ("v1.2.3 is out\n", "v2.2.3 is out\n", "v1.2.4 is out\n"),
    "one date": ("Due 2026-01-02.\n", "Due 2027-01-02.\n", "Due 2026-01-09.\n"),
    "one URL": ("https://a.org/b/c/d/e/f\n", "https://x.org/b/c/d/e/f\n", "https://a.org/b/c/d/e/y\n"),
    "one code span": ("Run `a b c d e f`.\n", "Run `x b c d e f`.\n", "Run `a b c d e y`.\n"),
    "one line of code": ("```\na b c d e f\n```\n", "```\nx b c d e f\n```\n", "```\na b c d e y\n```\n"),
    "touching characters": ("料金は月額です。\n", "料金は年額です。\n", "料金は月払です。\n"),
    "a half-updated reference": ("See Table 9 now.\n", "See [Table 9][t-9] now.\n", "See Table 10 now.\n"),
    "an edit inside removed text": ("- a\n- old plan\n", "- a\n", "- a\n- new plan\n"),
    "a removed word against a replaced one": ("A free seat.\n", "A seat.\n", "A paid seat.\n"),
    "a not inside the same addition": ("We sell.\n", "We sell and do ship it.\n", "We sell and do not ship it.\n"),
    "a word against the same new word": ("It is legal.\n", "It is safe.\n", "It is never safe.\n"),
    "a sign against the same new number": ("Limit is 5 now.\n", "Limit is 10 now.\n", "Limit is -10 now.\n"),
    "an abbreviated date": ("Due Jan. 12 or so.\n", "Due Feb. 12 or so.\n", "Due Jan. 30 or so.\n"),
    "indented code": ("    a = f(1, 2, 3, 4)\n", "    b = f(1, 2, 3, 4)\n", "    a = f(1, 2, 3, 5)\n"),
    "one task, done and not": ("- a\n", "- a\n- [ ] ship\n", "- a\n- [x] ship\n"),
    "two short rival paragraphs": ("A.\n", "A.\n\nWe use Postgres.\n", "A.\n\nWe use MySQL.\n"),
    "words added to a changed last word": ("## Make dots\n", "## Make lines\n", "## Make dots quickly\n"),
    "two sentences at one place": ("A start.\n", "A start. It is red.\n", "A start. Blue suits it.\n"),
    "two drafts of one item": ("- a\n", "- a\n- we ship it in May\n", "- a\n- we ship it in June\n"),
    "items that differ by a number": ("- a\n", "- a\n- 12 seats\n", "- a\n- 15 seats\n"),
    "code added at one place": ("```\na\n```\n", "```\na\nb\n```\n", "```\na\nc\n```\n"),
    "two pages of one name": ("", "We charge per seat.\n", "Billing follows usage.\n"),
    "the same items in another order": ("", "- a\n- b\n", "- b\n- a\n"),
    "a keyed fact": ("- a\n", "- a\n- price: $12\n", "- a\n- price: on request\n"),
    "a keyed fact where git sees no conflict": (
        "- a\n- b\n- c\n",
        "- **Price:** $12\n- a\n- b\n- c\n",
        "- a\n- b\n- c\n* price: $15\n",
    ),
    "a front-matter key": ("---\na: 1\n---\n", "---\na: 1\nnav:\n  kind: x\n---\n", "---\na: 1\nnav: y\n---\n"),
    "a link reference": ("# A\n\nText.\n", "[x]: /one\n\n# A\n\nText.\n", "# A\n\nText.\n\n[x]: /two\n"),
    "a row's first cell": (TABLE, TABLE + "| team | 12 |\n", TABLE + "| team | on request |\n"),
    "a step number": ("1. a\n", "1. a\n2. wash\n", "1. a\n2. dry it\n"),
    "one paragraph in two places": (PLANS + TRIAL, PLANS + LONG + "\n" + TRIAL, PLANS + TRIAL + LONG),
    "one phrase in two places": (
        "Mail goes out daily and calls come in at nine.\n",
        "Mail from Acme Support goes out daily and calls come in at nine.\n",
        "Mail goes out daily and calls come in at nine from Acme Support too.\n",
    ),
    "moved against removed": (LONG + "\n" + PLANS + TRIAL, PLANS + TRIAL + LONG, PLANS + TRIAL),
    "a rename missed in new text": (
        "Call `get_user`.\n\nA.\n\nB.\n",
        "Call `load_user`.\n\nA.\n\nB.\n",
        "Call `get_user`.\n\nA.\n\nB.\n\nCache `get_user` too.\n",
    ),
    "a replaced command of two words that new text uses": (
        "Run `kiln fire` now.\n\nA.\n\nB.\n",
        "Run `kiln bake` now.\n\nA.\n\nB.\n",
        "Run `kiln fire` now.\n\nA.\n\nB.\n\nLog each `kiln fire` too.\n",
    ),
    "a sub-item under a removed item": ("- a\n- b\n- c\n", "- a\n- c\n", "- a\n- b\n  - b1\n- c\n"),
    "a subheading under a removed heading": (
        PLANS + TRIAL + REFUNDS,
        PLANS + REFUNDS,
        PLANS + TRIAL + "### Cards\n\n" + REFUNDS,
    ),
    "a row without the new column": (
        TABLE,
        "| plan | price | tax |\n|---|---|---|\n| free | 0 | 0 |\n",
        TABLE + "| team | 12 |\n",
    ),
    "an item in the old style": ("* a\n* b\n", "- a\n- b\n", "* a\n* b\n* c\n"),
    "an amount and its unit": (
        "It is $12 for each seat per month.\n",
        "It is $15 for each seat per month.\n",
        "It is $12 for each seat per year.\n",
    ),
    "two negations": (
        "I say that the cache is on.\n",
        "I don't say that the cache is on.\n",
        "I say that the cache is not on.\n",
    ),
    "a task ticked and widened": (
        "- [ ] ship the new page\n",
        "- [x] ship the new page\n",
        "- [ ] ship the new page and API\n",
    ),
    "a limit and its subject, without spaces": (
        "上限是每个用户每天500MB。\n",
        "下限是每个用户每天500MB。\n",
        "上限是每个用户每天800MB。\n",
    ),
    "a negation dropped from removed text": ("- a\n- Do not deploy\n", "- a\n", "- a\n- Do deploy\n"),
    "a sign put in removed text": ("- a\n- limit 5\n", "- a\n", "- a\n- limit -5\n"),
    "a symbol changed in removed text": ("- a\n- x > 5\n", "- a\n", "- a\n- x < 5\n"),
    "an index changed in removed code": ("a\n\n```\nm[i][j]\n```\n", "a\n", "a\n\n```\nm[i][k]\n```\n"),
    "a sign put in removed code": ("a\n\n```\nif (ok)\n```\n", "a\n", "a\n\n```\nif (!ok)\n```\n"),
    "an argument changed in a removed code span": ("- a\n- `on[0](x)`\n", "- a\n", "- a\n- `on[0](y)`\n"),
    "a removed footnote's first word": ("a\n\n[^1]: Always ask.\n", "a\n", "a\n\n[^1]: Never ask.\n"),
    "a title for a removed link": ("- a\n- [b](b)\n", "- a\n", '- a\n- [b](b "Not on Sunday")\n'),
    "words swapped in removed text": ("- a\n- web calls api\n", "- a\n", "- a\n- api calls web\n"),
    "one cell, with its neighbours shifted": (
        "| a | 2 | 1 | | + | 2 |\n",
        "| a | 1 | 1 | | + | 2 |\n",
        "| a | - | 1 | 1 | | + |\n",
    ),
    "a row in the old column order": (TABLE, "| price | plan |\n|---|---|\n| 0 | free |\n", TABLE + "| team | 12 |\n"),
    "a removed link reference in new text": (
        "See [a].\n\nX.\n\nY.\n\nZ.\n\n[a]: /x\n",
        "Gone.\n\nX.\n\nY.\n\nZ.\n",
        "See [a].\n\nX.\n\nY and [a].\n\nZ.\n\n[a]: /x\n",
    ),
    "prose inside a new fence": ("a = 1\nb = 2\n", "```\na = 1\nb = 2\n```\n", "a = 1\nb = 2\nThat is all.\n"),
    "two code blocks that differ by a number": ("T\n", "T\n\n```\nport 1\n```\n", "T\n\n```\nport 2\n```\n"),
    "a rule that would underline new text": ("# A\n\n\n# B\n", "# A\nText\n\n# B\n", "# A\n\n---\n\n# B\n"),
    "a moved item in a list that became a table": (
        "- the first section\n- the second section\n- the third section\n",
        "- the second section\n- the third section\n- the first section\n",
        "| the first section | 1 |\n| the second section | 2 |\n| the third section | 3 |\n",
    ),
    "one bracket closed twice": ("A (b c d e f g h\n", "A (b) c d e f g h\n", "A (b c d e f g h)\n"),
    "one fence closed twice": ("```\na\nb\nc\nd\n", "```\na\n```\nb\nc\nd\n", "```\na\nb\nc\nd\n```\n"),
}

KEYED = [
    "- price = {}",
    "- price — {}",
    "- price - {}",
    "- price → {}",
    "- price:{}",
    "- price:: {}",
    "- **Price** {}",
    "- **Price** — {}",
    "- `price` : {}",
    "- [ ] price: {}",
    "- 💰 price: {}",
    "- ｐｒｉｃｅ：{}",
]
RIVALS = [
    *((spelling.format("$12"), "- price: on request") for spelling in KEYED),
    ("- trial_days: 14", "- Trial days: until paid"),
    ("- café: open", "- cafe\u0301: shut for good"),
    ("- 价格:12元", "- 价格：面议"),
    ("- Use Postgres", "- Use MySQL"),
    ("- Deploy on Fridays", "- Don't deploy on Fridays"),
    ("- Timeout 30s", "- Timeout 2 min"),
    ("- [x] ship", "- [ ] ship"),
    ("- [Docs](a.md)", "- [Docs](b.md)"),
    ("- 使用Postgres", "- 使用MySQL"),
    ("- 退款可以", "- 退款不可以"),
    ("\nSales asked for it. The trial is 14 days.\n", "\nThe trial is 30 days. Nobody in finance objected.\n"),
    ("\n| **team** | 12 |\n", "\n| team | on request |\n"),
]


@pytest.mark.parametrize(("one", "other"), RIVALS)
def test_rival_additions_conflict_anywhere_in_a_section_but_not_across_sections(one, other):
    base = "- first\n- second\n- third\n"
    assert merge_text(base, f"{base}{one}\n", f"{base}{other}\n").text is None
    assert merge_text(base, f"{one}\n{base}", f"{base}{other}\n").text is None
    base = "## A\n\n- a\n{}\n## B\n\n- b\n{}"
    one, other = one + "\n", other + "\n"
    assert merge_text(base.format("", ""), base.format(one, ""), base.format("", other)).text == base.format(one, other)


@pytest.mark.parametrize("name", MERGES)
def test_merges(name):
    base, trunk, branch, result, why = MERGES[name]
    for merged in merge_text(base, trunk, branch), merge_text(base, branch, trunk):
        assert merged.text == result
        assert why in " ".join(region.why for region in merged.regions)


@pytest.mark.parametrize("name", BOTH_ADD)
def test_both_additions_are_kept_with_trunks_first(name):
    base, one, other = BOTH_ADD[name]
    assert merge_text(base, base + one, base + other).text == base + one + other
    assert merge_text(base, base + other, base + one).text == base + other + one


@pytest.mark.parametrize("name", CONFLICTS)
def test_conflicts(name):
    base, trunk, branch = CONFLICTS[name]
    assert merge_text(base, trunk, branch).text is None
    assert merge_text(base, branch, trunk).text is None
    # A file with mixed line ends reaches the merge as it is.
    assert merge_text(*(text.replace("\n", "\r\n") for text in CONFLICTS[name])).text is None


@pytest.mark.parametrize(
    ("one", "other"), [("We ship in May.\n", "Support is free.\n"), ("> ## A\n> y\n", "> ## B\n> x\n")]
)
def test_additions_that_would_run_together_get_a_blank_line(one, other):
    merged = merge_text("# Top\n\n", "# Top\n\n" + one, "# Top\n\n" + other).text
    assert merged in (f"# Top\n\n{one}\n{other}", f"# Top\n\n{other}\n{one}")


def test_what_both_added_is_kept_once():
    assert merge_text("- a\n", "- a\n- b\n- c\n", "- a\n- b\n- d\n").text == "- a\n- b\n- c\n- d\n"
    assert merge_text("", "# A\n\n- b\n", "# A\n\n- c\n").text == "# A\n\n- b\n- c\n"


def test_a_conflict_is_one_sentence_and_the_rest_of_its_paragraph_merges():
    merged = merge_text("One. It costs $12. Two.\n", "Uno. It costs $15. Two.\n", "One. It costs $20. Dos.\n")
    assert [region.text or region[2:4] for region in merged.regions] == [
        "Uno. ",
        ("It costs $15. ", "It costs $20. "),
        "Dos.\n",
    ]


def test_each_word_says_which_side_wrote_it():
    (region,) = merge_text("The old plan is sold.\n", "The new plan is sold.\n", "The old plan is *sold*.\n").regions
    assert [span for span in region.result if span.origin != "base"] == [
        ("new ", "trunk"),
        ("*", "branch"),
        ("*", "branch"),
    ]


@pytest.mark.parametrize(
    "case", [MERGES["an edit follows a moved section"], CONFLICTS["a keyed fact where git sees no conflict"]]
)
def test_regions_that_depend_on_each_other_are_grouped(case):
    groups = [region.group for region in merge_text(*case[:3]).regions if region.why]
    assert len(groups) == 2
    assert groups[0] == groups[1] != 0


@pytest.mark.parametrize(
    "base",
    ["word " * 1_000_000 + "\n", "a\n" * 2_000_000, "".join(f"{n % 3}\n" for n in range(200_000))],
    ids=["one line", "many lines", "repetitive"],
)
def test_huge_text_falls_back_to_a_coarse_conflict(base):
    trunk, branch = base.replace(base[0], "x"), base.replace(base[0], "y")
    regions = merge_text(base, trunk, branch).regions
    assert any(region.state == "conflict" for region in regions)
    assert "".join(region.branch for region in regions) == branch


def test_a_removed_name_is_found_among_code_spans_of_several_words():
    """The words are a set's, in an order that differs from one process to the next."""
    for number in range(20):
        base = f"Run `a{number} b` or `c d{number}` with `tool` now.\n\nOne.\n\nTwo.\n"
        assert merge_text(base, base.replace("`tool`", "`kit`"), base + "\nAlso `tool` is slow.\n").conflicts == 1
