"""Commits in `context`: the reasons behind things, whatever the tense of the question."""

import pytest

from innernet_tui.model.captures import NewCapture
from tests.contract.support import save


def commits(memory, *messages, **more):
    first = memory.captures.list(limit=1).total
    common = {"git_author": "Ana", "happened_at": "2025-03-01", "branch": "main"} | more
    memory.captures.add([NewCapture(text, sha=f"{n:07x}", **common) for n, text in enumerate(messages, first + 1)])


def test_a_reason_comes_with_gits_date_and_author_and_without_boilerplate(memory):
    body = "We picked Redis because\nlocks deadlocked.\n\nCloses #4\nSigned-off-by: Ana <a@example.com>"
    commits(memory, f"Add the job queue\n\n{body}\n\n queue.py | 2 ++\n 1 file changed, 2 insertions(+)")
    commits(memory, *(f"Add feature {n}" for n in range(25)))
    told = "2025-03-01 Ana (0000001): Add the job queue\n\nWe picked Redis because locks deadlocked.\nFiles: queue.py"
    for intent in ("Why do we use Redis for the queue?", "why did we pick redis", "queue.py"):
        assert told in [excerpt.content for excerpt in memory.context(intent).focus], intent


def test_a_long_message_is_cut_to_the_whole_sentences_that_matter(memory):
    filler = "Some more was said about other things here. " * 60
    commits(memory, f"Rework storage\n\nIt was slow. {filler}Walrus files need fsync. {filler}")
    (told,) = (one.content for one in memory.context("walrus fsync").focus if one.ref == "capture:1")
    assert "It was slow." in told
    assert told.endswith("[…] Walrus files need fsync. […]")


def test_a_revert_of_what_is_planned_comes_first(memory):
    save(memory, {"cache": "# Cache\n\nWe may cache the tiles on disk one day.\n"})
    commits(memory, "Cache tiles on disk\n\nTiles load faster.", 'Revert "Cache tiles on disk"\n\nPhones filled up.')
    assert "Phones filled up." in memory.context("I want to cache tiles on disk").focus[0].content


def told(memory, intent):
    return [one.content for one in memory.context(intent).focus if one.ref.startswith("capture")]


@pytest.mark.parametrize(
    "revert", ["Undo it\n\nThis reverts commit 0000001.", "Revert #12", 'Revert "Drop the latch (#12)"']
)
def test_a_reverted_commit_is_marked_and_follows_its_revert_until_that_is_reverted(memory, revert):
    commits(memory, "Drop the latch (#12)\n\nThe spring holds it.", "Revert #123", "Say why we may revert #1")
    commits(memory, revert, unmerged=True, branch="idea")
    assert "reverted" not in "".join(told(memory, "is the spring enough?"))
    commits(memory, revert)
    first, second = told(memory, "is the spring enough?")
    assert revert.partition("\n")[0] in first
    assert "(0000001, reverted 2025-03-01 by capture:5)" in second
    commits(memory, "Try again\n\nThis reverts commit 0000005.")
    assert "reverted" not in told(memory, "is the spring enough?")[0]


def test_where_is_answered_with_the_path_that_a_file_has_today(memory):
    commits(memory, "Read the heat", paths=("CHANGES.md", "tests/test_it.py", "pyrometer.py", "old.py"))
    moves = (("pyrometer.py", "src/heat.py"), ("old.py", ""))
    commits(memory, "Tidy", paths=tuple(f"{n}.py" for n in range(20)), moves=moves)
    commits(memory, "Try", moves=(("src/heat.py", "lib/heat.py"),), unmerged=True, branch="idea")
    assert told(memory, "where is the pyrometer implemented?")[0].endswith(
        "Files: src/heat.py, CHANGES.md, tests/test_it.py +1"
    )
    commits(memory, "Bring it back", paths=("old.py",))
    assert "src/heat.py, old.py, " in told(memory, "where is the pyrometer implemented?")[0]


def test_of_two_statements_about_one_thing_the_newer_is_first(memory):
    commits(memory, "Keep the session cache in Redis\n\nRedis is quick, and Redis expires sessions.")
    commits(memory, "Move the session cache to disk", happened_at="2025-06-01")
    assert "to disk" in told(memory, "is the session cache in Redis?")[0]


def test_bots_do_not_crowd_out_people(memory):
    commits(memory, "Hold ruff back\n\nIt breaks our imports.", git_author="Robin Lee")
    commits(memory, *(f"Bump ruff from 0.{n} to 0.{n + 1}" for n in range(60)), git_author="dependabot[bot]")
    found = told(memory, "ruff")
    assert len(found) <= 3 and "Hold ruff back" in "".join(found) and "to 0.60" in "".join(found)
    for intent in ("what is going on lately?", "what did Robin work on?"):
        assert "Hold ruff back" in told(memory, intent)[0]


def test_a_word_finds_its_synonym_but_counts_for_more(memory):
    save(memory, {"a": "We mock the network.\n", "b": "We fake the network.\n", "c": "We pay for the network.\n"})
    assert [one.ref.partition("#")[0] for one in memory.context("fake").focus][:2] == ["b", "a"]


def test_a_path_finds_the_commits_that_touched_it(memory):
    commits(memory, "Retry twice", paths=("src/net/client.py",))
    commits(memory, "Tidy up", paths=("src/db/client.py",))
    for intent in ("src/net/client.py", "I am editing ./src/net/client.py.", "what about src/net?"):
        assert [one.ref for one in memory.context(intent).focus if one.ref.startswith("capture")] == ["capture:1"]
    assert [hit.title for hit in memory.search("client.py").hits] == ["Tidy up", "Retry twice"]


def test_old_commits_that_arrive_late_are_not_the_last_changes_or_the_tip(memory):
    newest = NewCapture("Newest", sha="b" * 7, happened_at="2025-05-01", tags=("init",))
    memory.captures.add([newest])
    memory.captures.add([NewCapture("Older", sha="a" * 7, happened_at="2024-01-01", tags=("init",)), newest])
    memory.captures.add([NewCapture("Release v1.0", release="v1.0")])
    context = memory.context("")
    assert [change.reason for change in context.changes] == ["Newest", "Older"]
    assert context.repo.subject == "Newest"
