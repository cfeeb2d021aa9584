"""Commits in `context`: the reasons behind things, whatever the tense of the question."""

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
    told = "2025-03-01 Ana (0000001): Add the job queue\n\nWe picked Redis because locks deadlocked."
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
