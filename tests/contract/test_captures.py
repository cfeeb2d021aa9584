from concurrent.futures import ThreadPoolExecutor

import pytest

from innernet_tui.errors import InvalidInput, NotFound, Refused, StaleWrite, TooLarge
from innernet_tui.model.captures import Folded, ModelEdit, NewCapture, RepoLine
from innernet_tui.model.limits import MESSAGE_BYTES
from innernet_tui.model.pages import Edit


def waiting(memory, *texts):
    return memory.captures.add([NewCapture(text) for text in texts], fold=False).captures


def test_a_capture_is_a_commit_that_waits_for_a_fold(memory):
    note = NewCapture(
        "\ufeffDeployed\r\n\r\nIt took an hour.\n", "ci", ("deploy", "deploy"), happened_at="2026-03-01T12:00+02:00"
    )
    (kept,) = memory.captures.add([note], fold=False).captures
    assert (kept.number, kept.content, kept.source, kept.tags) == (1, "Deployed\n\nIt took an hour.", "ci", ("deploy",))
    assert (kept.pending, kept.fold, kept.happened_at) == (True, None, "2026-03-01T10:00:00.000Z")
    commit = memory.history.log().commits[0]
    assert (commit.hash, commit.message, commit.trigger) == (kept.commit, "Deployed", "capture")
    assert memory.captures.get(1) == kept
    assert memory.overview().pending == 1
    assert [hit.name for hit in memory.search("hour").hits] == [kept.commit]
    with pytest.raises(Refused):
        memory.history.undo(kept.commit)


def test_one_key_or_sha_is_kept_once(memory):
    note, commit = NewCapture("Note"), NewCapture("Commit", sha="a" * 40)
    first = memory.captures.add([note, commit, note], fold=False)
    again = memory.captures.add([NewCapture("Commit", sha="A" * 40), note, NewCapture("Note")], fold=False)
    assert ([kept.number for kept in first.captures], first.added) == ([1, 2, 1], 2)
    assert ([kept.number for kept in again.captures], again.added) == ([2, 1, 3], 1)


def test_lists_are_paged(memory):
    waiting(memory, "a", "b", "c", "d", "e")
    memory.captures.fold_with([2], [])

    def numbers(**options):
        listed = memory.captures.list(limit=2, **options)
        return [kept.number for kept in listed.captures], listed.next, listed.total, listed.pending

    assert numbers() == ([5, 4], "4", 5, 4)
    assert numbers(cursor="2") == ([1], None, 5, 4)
    assert numbers(skip=3) == ([2, 1], None, 5, 4)
    assert numbers(pending=True) == ([1, 3], "3", 4, 4)
    assert numbers(pending=True, cursor="3") == ([4, 5], None, 4, 4)


def test_the_repo_line_is_the_newest_commit(memory):
    assert memory.captures.repo() is None
    memory.captures.add([NewCapture("Cache tiles\n\nWhy.", sha="b" * 40, branch="main"), NewCapture("A note")])
    assert memory.captures.repo() == memory.overview().repo == RepoLine("main", "b" * 40, "Cache tiles")


def test_secrets_are_masked_before_they_are_stored(memory):
    secret = "ghp_" + "a1" * 18
    (kept,) = memory.captures.add([NewCapture(f"Use {secret}", secret, (secret,))]).captures
    assert (kept.content, kept.source, kept.tags) == ("Use [masked]", "[masked]", ("[masked]",))
    assert not memory.search(secret).hits


@pytest.mark.parametrize(
    ("bad", "error"),
    [
        ({"content": " \n"}, InvalidInput),
        ({"content": "a\0"}, InvalidInput),
        ({"content": "a" * (MESSAGE_BYTES + 1)}, TooLarge),
        ({"sha": "main"}, InvalidInput),
        ({"happened_at": "yesterday"}, InvalidInput),
        ({"tags": ("a\nb",)}, InvalidInput),
        ({"key": ""}, InvalidInput),
    ],
)
def test_a_bad_capture_stops_its_whole_batch(memory, bad, error):
    with pytest.raises(error):
        memory.captures.add([NewCapture("Good"), NewCapture(**{"content": "Text"} | bad)])
    assert memory.captures.list().total == 0


def test_a_fold_is_one_commit_and_says_what_it_did(memory):
    waiting(memory, "pricing: per seat", "pricing: usage-based")
    folded = memory.captures.fold()
    commit = memory.history.log().commits[0]
    assert (folded.commit, folded.captures, commit.trigger, commit.number) == (commit.hash, 2, "fold", 4)
    last = memory.captures.get(2)
    assert (last.pending, last.fold) == (False, commit.hash)
    assert last.outcome[0] == "pricing: per seat → usage-based, in facts"
    assert memory.captures.fold() == Folded(None)


def test_a_fold_follows_by_itself_and_undoing_it_leaves_the_captures_folded(memory):
    (kept,) = memory.captures.add([NewCapture("pricing: flat")]).captures
    assert memory.pages.read("facts").content.startswith("# Facts\n\n- pricing: flat (as of ")
    memory.history.undo(kept.fold)
    assert memory.captures.fold() == Folded(None)
    assert memory.pages.list().total == 0


def test_an_unmerged_commit_is_folded_again_when_it_lands(memory):
    memory.captures.add([NewCapture("fact: pricing: flat", key="k", sha="a" * 40, branch="feature", unmerged=True)])
    assert [page.name for page in memory.pages.list().pages] == ["in-progress"]
    landed = memory.captures.add([NewCapture("fact: pricing: flat", key="k", sha="b" * 40, branch="main")])
    assert (landed.added, landed.landed, landed.captures[0].unmerged) == (0, 1, False)
    assert "- pricing: flat" in memory.pages.read("facts").content
    assert memory.captures.repo() == RepoLine("main", "b" * 40, "fact: pricing: flat")
    assert memory.verify().ok


def test_an_agent_can_do_the_fold(memory):
    version = memory.pages.save([Edit("pricing", "Per seat.\n")]).pages[0].version
    waiting(memory, "We charge by use now", "Something else")
    with pytest.raises(StaleWrite):
        memory.captures.fold_with([1], [Edit("pricing", "By use.\n", base="0" * 40)])
    with pytest.raises(NotFound):
        memory.captures.fold_with([1, 3], [])
    assert memory.captures.list().pending == 2
    folded = memory.captures.fold_with([1], [Edit("pricing", "By use.\n", base=version)])
    assert (folded.pages, memory.history.commit(folded.commit).trigger) == (("pricing",), "fold")
    assert [kept.number for kept in memory.captures.list(pending=True).captures] == [2]


def test_writers_at_once_lose_nothing_and_fold_each_capture_once(memory):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: memory.captures.add([NewCapture(f"region {n}: zone {n}")]), range(12)))
    assert memory.captures.list().pending == 0
    assert memory.pages.read("facts").content.count("- region") == 12
    assert memory.pages.read("recent-changes").content.count("- region") == 12


def test_a_restored_memory_folds_as_the_first_would(backend, memory):
    newer = NewCapture("fact: pricing: flat", happened_at="2026-05-01", sha="c" * 40, branch="main")
    memory.captures.add([newer])
    memory.captures.add([NewCapture("pricing: per seat", happened_at="2026-01-01")], fold=False)
    copy = backend.memory(backend.restore(memory.backup(), slug="copy").slug)
    assert (copy.captures.list(), copy.captures.repo()) == (memory.captures.list(), memory.captures.repo())
    assert copy.captures.add([newer]).added == 0
    assert copy.pages.read("facts").content.startswith("# Facts\n\n- pricing: flat (as of ")
    assert copy.verify().ok


def test_the_callers_own_model_is_shown_each_capture_once_and_its_edits_wait(memory):
    memory.pages.save([Edit("pricing", "We charge per seat.\n"), Edit("other", "Nothing here.\n")])
    memory.captures.add([NewCapture("Charge by use"), NewCapture("docs: fix a typo")])
    given = memory.captures.for_model()
    assert ([one.number for one in given.captures], [page.name for page in given.pages]) == ([1], ["pricing"])
    edits = [ModelEdit(1, "pricing", "by use", "per seat"), ModelEdit(1, "other", "Something")]
    assert memory.captures.propose([1], ["pricing"], edits).review == "model-fold"
    assert memory.pages.read("pricing", branch="model-fold").content.startswith("We charge by use.")
    assert memory.pages.read("other", branch="model-fold").content == "Nothing here.\n"
    assert memory.captures.for_model().captures == ()
