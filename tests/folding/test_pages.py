import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from platformdirs import user_config_path

from innernet_tui.model.captures import NewCapture
from innernet_tui.model.pages import Edit
from innernet_tui.text import ledger
from innernet_tui.text.markdown.headings import headings


def test_a_change_is_listed_with_its_reason_and_without_boilerplate(commit, page):
    body = "Fixes #12\n\nMaps were blank\nin the field.\n\n```\ntrace\n```\n\nCo-authored-by: Bot <bot@example.com>"
    kept = commit(f"Cache tiles\n\n{body}\n\n tiles.py | 2 ++\n 1 file changed, 2 insertions(+)")
    commit("docs: fix a typo", 2)
    changes, upkeep = page("recent-changes").split("## Upkeep")
    assert changes.endswith(
        f"## Changes\n\n- Cache tiles (2026-03-01, {kept.sha[:7]})\n  Maps were blank in the field.\n\n"
    )
    assert "fix a typo" in upkeep


def test_the_stores_work_does_not_grow_with_the_captures_before(backend, memory):
    def add(numbers):
        texts = ("Raise lib{0} quota from 1 to {1}", "fact: quota {0}: {1} calls", "Add feature {1}")
        memory.captures.add([NewCapture(texts[n % 3].format(n % 9, n), sha=f"{n:040x}") for n in numbers])

    def steps_for(numbers):
        steps = []
        with backend.database.transaction("write") as sql:
            sql.raw.set_progress_handler(lambda: steps.append(1), 10)
            add(numbers)
            memory.captures.list()
            memory.captures.list(pending=True)
            sql.raw.set_progress_handler(None, 0)
        return len(steps)

    add(range(60))
    early = steps_for(range(60, 69))
    add(range(69, 669))
    assert steps_for(range(669, 678)) < 1.3 * early


def test_a_decision_is_filed_once_with_its_reason(commit, page):
    commit("Decision: use SQLite")
    kept = commit("Decision: use SQLite (#4)\n\nOne file is easier to back up.", 2)
    assert page("decisions").endswith(
        f"## Decided\n\n- Decision: use SQLite (#4) (2026-03-02, {kept.sha[:7]})\n  One file is easier to back up.\n"
    )


def test_a_decision_may_be_a_paragraph_of_the_body_or_a_tagged_capture(memory, commit, page):
    commit("Rework sign-in\n\nDecision: no passwords are kept on our own\nservers. They leak.")
    memory.captures.add([NewCapture("Ship on Fridays", tags=("Decision",))])
    assert "- Decision: no passwords are kept on our own servers. (2026-03-01" in page("decisions")
    assert "  They leak. From “Rework sign-in”.\n" in page("decisions")
    assert "- Ship on Fridays (" in page("decisions")


@pytest.mark.parametrize(
    "message",
    [
        "Drop support for Ruby 2.6",
        "Deprecate the old client",
        "Use SQLite instead of Postgres\n\nWe decided so, because one file is easier.",
        "Decision tree: prune leaves",
        "Decision: ship on Fridays?",
    ],
)
def test_what_is_not_marked_as_a_decision_is_left_for_context_to_find(memory, commit, page, message):
    commit(message)
    subject = message.partition("\n")[0]
    assert page("decisions") == ""
    assert any(subject in part.content for part in memory.context(subject).focus)


@pytest.mark.parametrize("subject", ["Decision: ship on Fridays", "Plan\n\nDecision: ship on Fridays"])
def test_a_reverted_decision_goes_to_the_ledger(commit, page, subject):
    sha = commit(subject).sha
    commit(f'Revert "{subject.splitlines()[0]}"\n\nThis reverts commit {sha}.', 2)
    assert "Fridays" not in ledger.body(page("decisions"))
    assert "was Decision: ship on Fridays → now reverted" in page("decisions")


def test_the_sections_that_an_earlier_release_filed_stay(memory, commit, page):
    earlier = (
        "## Choices\n\n- Use Stripe instead of Paddle (2026-01-02, abc1234)\n  It is cheaper.\n\n"
        "## Deprecated or dropped\n\n- Drop support for Ruby 2.6 (2026-01-01, abc1235)\n"
    )
    memory.pages.save([Edit("decisions", f"# Decisions\n\n{earlier}")])
    commit("Decision: ship on Fridays")
    assert earlier in page("decisions")
    assert page("decisions").index("Fridays") < page("decisions").index("Stripe")


def test_a_forges_squash_ends_the_work_in_progress(commit, page):
    for subject, branch in (("Meter calls", "billing"), ("Send invoices", "billing"), ("Draw roads", "history")):
        commit(subject, branch=branch, unmerged=True)
    commit("Billing (#8)\n\n* Meter calls\n\n* Send invoices", 2)
    assert [heading.title for heading in headings(page("in-progress"))] == ["In progress", "On branch `history`"]


def test_what_people_write_on_a_folds_page_stays(memory, commit, page):
    own = "# Decisions\n\nRead these first.\n\n- No ORMs (see the wiki)\n\n## History\n* 2025-01-01 - old -> new\n"
    memory.pages.save([Edit("Decisions", own)])
    commit("Decision: keep option A")
    assert page("Decisions") == own
    assert memory.branches.merge("fold-review").merged
    for number in range(32):
        commit(f"Decision: keep option {number}")
    lines = page("Decisions").splitlines()
    assert [line for line in lines if line and "option" not in line and line != "## Decided"] == [
        line for line in own.splitlines() if line
    ]
    assert sum("option" in line for line in lines) == 30


def test_pages_stay_short_and_the_log_keeps_the_rest(memory, page):
    texts = [f"Raise lib{n % 120} quota from {n} to {n + 1}" for n in range(140)] + [
        f"Add feature{n}" for n in range(50)
    ]
    memory.captures.add([NewCapture(text) for text in texts])
    memory.captures.add([NewCapture(f"Step {n}", sha=f"{n:040x}", branch=f"b{n}", unmerged=True) for n in range(30)])
    assert max(page(name).count("\n") for name in ("facts", "recent-changes", "in-progress")) < 120
    assert len(ledger.entries(page("facts"))) == 12
    assert len(memory.history.ledger("facts").entries) == 140
    assert memory.search("feature0 ").hits


def test_folding_can_be_left_to_demand(memory):
    settings_file = user_config_path("innernet-tui", appauthor=False) / "fold.toml"
    settings_file.parent.mkdir(parents=True)
    settings_file.write_bytes("Auto = false\r\n".encode("utf-16"))
    assert memory.captures.add([NewCapture("A note")]).captures[0].pending
    assert memory.captures.fold().captures == 1


def test_verify_sees_a_table_that_left_the_log(backend, memory, commit):
    commit("fact: pricing: flat")
    with backend.database.transaction("write") as sql:
        for statement in ("UPDATE captures SET fold = NULL", "DELETE FROM repo_lines", "UPDATE facts SET since = 1"):
            sql.run(statement)
    assert len(memory.verify().problems) == 3


PIECES = [
    "pricing",
    ": ",
    "bump ",
    "Revert ",
    '"',
    " from ",
    " to ",
    "1.0",
    "\n",
    "\n\n",
    "## history",
    "```",
    "* ",
    "---",
]
PIECES += [
    "Use ",
    " instead of ",
    "a",
    " ",
    ".",
    "`",
    "Decision",
    "(",
    "\\1",
    "switch ",
    "=",
    "\x85",
    "Merge branch 'x'",
]


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join).filter(str.strip), min_size=1, max_size=5))
def test_no_message_fails_a_fold_or_changes_a_pages_shape(memory, page, texts):
    memory.captures.add([NewCapture(text) for text in texts], fold=False)
    assert memory.captures.fold().captures == len(texts)
    assert {heading.title for heading in headings(page("recent-changes"))} <= {"Recent changes", "Changes", "Upkeep"}


def test_a_fold_leaves_a_persons_lines_in_a_long_ledger(memory, page):
    own = "".join(f"- 2020-01-{day:02} — office: was {day - 1} → now {day}\n" for day in range(20, 0, -1))
    memory.pages.save([Edit("stack", f"# Stack\n\n- Timeout: 30 seconds\n\n## history\n{own}")])
    memory.captures.add([NewCapture("Raise the timeout from 30 seconds to 60 seconds")])
    assert "Timeout: 60 seconds" in page("stack") and page("stack").endswith(own)
    assert len(ledger.entries(page("stack"))) == 21
