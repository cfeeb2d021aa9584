import pytest

from innernet_tui.text import ledger
from innernet_tui.text.facts import fact_in, supersede
from innernet_tui.text.markdown.headings import sections

NEW = "- 2026-05-05 — x: was a → now b"


def dates(text):
    return [entry.date for entry in ledger.entries(text)]


@pytest.mark.parametrize("heading", ["## history", "## History", "# HISTORY:", "### History ###", "History\n-------"])
@pytest.mark.parametrize(
    "line",
    [
        "- 2026-09-02 — pricing: was a → now b",
        "* 2026-09-02 - pricing: was a -> now b",
        "- 2026/9/2 -- pricing",
        "-\xa02026‑09‑02\xa0—\xa0pricing",
        "+ **2026-09-02**: pricing",
        "- 2 Sept 2026 – pricing",
        "- September 2nd, 2026: pricing",
    ],
)
def test_a_loosely_typed_ledger_is_read_and_never_reformatted(heading, line):
    page = f"Body.\n\n{heading}\n{line}"
    assert dates(page) == ["2026-09-02"]
    assert ledger.add_line(page, NEW) == f"{page}\n{NEW}\n"


@pytest.mark.parametrize(
    "page",
    [
        "## History\n- 2026-01-01 founded\n\n## Team\n",
        "```\n## history\n- 2026-01-01 — an example\n```\n",
        "## history\n```\n- 2026-01-01 — an example\n```\n",
        "## History\nIt began in 2026-01-01.\n- an undated point\n- 01/02/2026 could be two days\n",
        "## A short history\n- 2026-01-01 founded\n",
    ],
)
def test_other_history_is_ordinary_text(page):
    assert (dates(page), ledger.body(page)) == ([], page)
    added = ledger.add_line(page, NEW)
    assert added.startswith(page)
    assert dates(added) == ["2026-05-05"]


@pytest.mark.parametrize("months", [[9, 1], [1, 9], [4, 1], [1, 4], [9, 6], [6, 9]])
def test_a_new_line_keeps_the_ledgers_own_order(months):
    page = "## history\n" + "".join(f"- 2026-0{month}-05 — y\n" for month in months)
    expected = sorted([*months, 5], reverse=months[0] > months[1])
    assert [int(date[6]) for date in dates(ledger.add_line(page, NEW))] == expected


def test_trimming_drops_the_oldest_dates_with_their_wrapped_lines_and_nothing_else():
    recent = "".join(f"* 2026-02-{day:02} y\n" for day in range(1, 13))
    page = f"## History\nA note.\n* 2026-01-01 the oldest,\n  wrapped\n* undated\n{recent}"
    assert ledger.trim(page, "", lambda lines: lines) == f"## History\nA note.\n* undated\n{recent}"
    assert ledger.trim(page, "", lambda lines: ()) == page


def test_sections_skip_fences_and_front_matter():
    page = "---\ntitle: x\n---\nIntro\n# One\n~~~\n# code\n~~~\n## Two\n\n---\nThree\n=====\n"
    found = sections(page)
    assert [(s.path, s.line) for s in found] == [((), 0), (("One",), 4), (("One", "Two"), 8), (("Three",), 11)]
    assert "".join(page[section.start : section.end] for section in found) == page


@pytest.mark.parametrize(
    ("line", "key", "value"),
    [
        ("- price: $12", "price", "$12"),
        ("* **Trial length:** 14 days", "Trial length", "14 days"),
        ("**owner**: platform", "owner", "platform"),
        ("价格：每月十元", "价格", "每月十元"),
        ("See https://example.com at 10:30", "", "See https://example.com at 10:30"),
    ],
)
def test_facts(line, key, value):
    assert fact_in(line)[:2] == (key, value)


@pytest.mark.parametrize(
    ("old", "new", "recorded"),
    [
        ("- price: $12", "- price: $15", "price: was $12 → now $15"),
        ("14 days", "a\nmonth", "trial: was 14 days → now a month"),
    ],
)
def test_supersede_names_the_topic(old, new, recorded):
    page = "- price: $12\n\n## Trial\nIt lasts 14 days.\n"
    after = supersede(page, old, new, date="2026-05-05", page="plans")
    assert after == f"{page.replace(old, new)}\n## history\n- 2026-05-05 — {recorded}\n"


def test_dated_lines_between_many_fences_are_told_from_those_inside():
    text = "## history\n" + "- 2026-01-01 outside\n```\n- 2026-01-02 inside\n```\n" * 5000
    assert [entry.date for entry in ledger.entries(text)] == ["2026-01-01"] * 5000
