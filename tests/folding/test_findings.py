"""What is captured on purpose stays on a page."""

import pytest

from innernet_tui.model.actors import Actor
from innernet_tui.model.captures import NewCapture

RULE = "Never open the kiln above 200 degrees, " + "not even a crack, " * 20 + "as the shelves break."


def test_a_finding_outlasts_the_commits_in_its_own_words_and_is_listed_once(memory, commit, page):
    memory.captures.add([NewCapture(f"{RULE}\n\nSaid by\nRobin", key=key, happened_at="2026-03-01") for key in "ab"])
    for day in range(2, 18):
        commit(f"Mend shelf bracket number {day}", day)
    assert "Never open" not in page("recent-changes")
    assert page("findings").endswith(f"## Found\n\n- {RULE} (2026-03-01, capture 2)\n  Said by Robin\n")


@pytest.mark.parametrize(
    "capture",
    [NewCapture("Tests passed", "ci"), NewCapture("All green", "github-actions"), NewCapture("deployed v2 to staging")],
)
def test_what_ci_says_and_a_deploy_are_only_news(memory, page, capture):
    memory.captures.add([capture])
    assert capture.content in page("recent-changes") and not page("findings")


def test_a_finding_leaves_once_its_value_is_replaced(memory, commit, page):
    memory.captures.add([NewCapture("pricing: per seat", happened_at="2026-03-01")])
    assert "per seat" in page("findings")
    commit("Switch pricing from per seat to flat", 2)
    assert "per seat" not in page("findings")


def test_a_later_finding_takes_no_other_words_away(memory, page):
    said = ["Rule: never force a push", "Rule: run the linter", "kiln: gas. Keep its door shut.", "kiln: electric"]
    for text in said:
        memory.captures.add([NewCapture(text)])
    assert all(text in page("findings") for text in said)


def test_an_agent_with_a_name_like_that_of_ci_makes_findings(backend, page):
    agent = backend.acting_as(Actor("GitHub Copilot", "mcp")).memory("atlas")
    agent.captures.add([NewCapture("The shelves crack", "GitHub Copilot")])
    assert "The shelves crack" in page("findings")


def test_older_findings_move_to_another_page(memory, page):
    memory.captures.add([NewCapture(f"Shelf {n} is cracked", happened_at="2026-03-01") for n in range(100)])
    both = page("findings") + page("findings/2026-03-01")
    assert [both.count(f"Shelf {n} is") for n in range(100)] == [1] * 100
    assert page("findings").count("Shelf") == 40
