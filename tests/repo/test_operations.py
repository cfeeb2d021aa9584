"""Each commit is captured once, however it arrived."""

import pytest

from tests.repo.world import Repo, captures, page, subjects


def test_a_commit_is_captured_and_folded(repo):
    sha = repo.commit("Cache tiles\n\nField teams lose the network, so a map must open without it.", "tiles.py")
    last = captures(repo)[-1]
    assert (last["sha"], last["branch"], last["source"], last["tags"]) == (sha, "main", "git", [])
    assert last["content"].endswith("open without it.") and last["paths"] == ["tiles.py"]
    assert "Field teams lose the network" in page(repo, "recent-changes")
    assert f"1 new, up to {sha[:8]} Cache tiles" in (repo.path / ".innernet/last-sync.log").read_text()
    assert repo.git("status", "--porcelain") == ""


def test_quick_commits_arrive_in_order_even_with_one_message_and_time(repo):
    for message in ("A", "B", "Same", "Same", "Same"):
        repo.commit(message, GIT_AUTHOR_DATE="2026-01-01T00:00:00Z")
    assert subjects(repo)[2:] == ["A", "B", "Same", "Same", "Same"]


def test_a_revert_puts_the_fact_back(repo):
    repo.commit("fact: pricing: per seat")
    repo.commit("fact: pricing: usage-based")
    repo.git("revert", "--no-edit", "HEAD")
    assert subjects(repo)[-1] == 'Revert "fact: pricing: usage-based"'
    assert "- pricing: per seat (as of" in page(repo, "facts")


def test_a_cherry_pick_is_news_only_if_the_commit_was_not(repo, upstream):
    theirs = upstream.commit("Theirs")
    repo.git("fetch", "-q")
    repo.git("switch", "-qc", "feature")
    mine = repo.commit("fact: region: Europe")
    repo.settle()
    repo.git("switch", "-q", "main")
    repo.git("cherry-pick", theirs)
    repo.git("cherry-pick", "-x", mine)
    assert subjects(repo)[2:] == ["fact: region: Europe", "Theirs"]
    assert "- region: Europe" in page(repo, "facts")


def test_an_amend_is_not_news_twice(repo):
    repo.commit("Add search")
    repo.commit("Add search", None, None, "--amend")
    assert subjects(repo)[2:] == ["Add search"]


def test_a_reworded_commit_takes_the_place_of_its_first_wording(repo):
    repo.commit("prcing: flat")
    repo.git("commit", "-q", "--amend", "-m", "fact: pricing: flat")
    assert "prcing" not in page(repo, "recent-changes")
    assert page(repo, "facts").startswith("# Facts\n\n- pricing: flat (as of")


def test_a_fast_forward_pull_brings_its_newest_forty_oldest_first(repo, upstream):
    for number in range(42):
        upstream.git("commit", "-q", "--allow-empty", "-m", f"Step {number}")
    repo.git("pull", "-q", "--ff-only")
    assert subjects(repo)[2:] == [f"Step {number}" for number in range(2, 42)]
    assert all(capture["tags"] == ["pull"] for capture in captures(repo)[2:])


def test_a_diverged_merge_pull_brings_what_the_teammate_wrote(repo, upstream):
    upstream.commit("Theirs 1")
    upstream.commit("Theirs 2")
    repo.commit("Mine")
    repo.git("pull", "-q", "--no-rebase", "--no-edit")
    *written, merge = subjects(repo)[2:]
    assert written == ["Mine", "Theirs 1", "Theirs 2"]
    assert merge.startswith("Merge branch 'main'")
    assert "Merge branch" not in page(repo, "recent-changes")


def test_a_diverged_rebase_pull_brings_theirs_and_not_mine_again(repo, upstream):
    for backend in ("merge", "apply"):
        upstream.commit(f"Theirs by {backend}")
        repo.commit(f"Mine by {backend}")
        repo.git("-c", f"rebase.backend={backend}", "pull", "-q", "--rebase")
        found = [
            (capture["content"].partition("\n")[0], capture["tags"], capture["unmerged"]) for capture in captures(repo)
        ]
        assert found[-2:] == [(f"Mine by {backend}", [], False), (f"Theirs by {backend}", ["pull"], False)]
    assert len(found) == 6


def test_an_aborted_rebase_leaves_nothing(repo, upstream):
    upstream.commit("Theirs", "shared.txt")
    repo.commit("Mine 1")
    repo.commit("Mine 2", "shared.txt")
    assert repo.git("pull", "-q", "--rebase", check=False).returncode
    repo.git("rebase", "--abort")
    assert subjects(repo)[2:] == ["Mine 1", "Mine 2"]


def test_a_conflicted_merge_is_captured_on_finishing(repo, upstream):
    upstream.commit("Theirs", "shared.txt")
    repo.commit("Mine", "shared.txt")
    assert repo.git("pull", "-q", "--no-rebase", check=False).returncode
    repo.commit("Settle the conflict", "shared.txt")
    assert subjects(repo)[2:] == ["Mine", "Theirs", "Settle the conflict"]
    assert captures(repo)[3]["tags"] == ["pull"]


def test_a_mailed_patch_is_captured(repo, upstream):
    upstream.commit("By mail")
    repo.git("am", upstream.git("format-patch", "-1", "-o", str(upstream.path)))
    assert subjects(repo)[2:] == ["By mail"]


def on_a_feature(repo):
    repo.commit("fact: pricing: per seat")
    repo.git("switch", "-qc", "feature")
    repo.commit("fact: pricing: usage-based")
    repo.commit("Meter each call")
    assert "On branch `feature`" in page(repo, "in-progress")
    assert "per seat" in page(repo, "facts") and "usage" not in page(repo, "facts")
    repo.git("switch", "-q", "main")


def test_work_on_a_branch_supersedes_nothing_until_it_is_merged(repo):
    on_a_feature(repo)
    repo.git("merge", "-q", "feature")
    assert "- pricing: usage-based (as of" in page(repo, "facts")
    assert "feature" not in page(repo, "in-progress")
    assert subjects(repo)[2:] == ["fact: pricing: per seat", "fact: pricing: usage-based", "Meter each call"]
    assert repo.json("context", "pricing")["repo"]["branch"] == "main"


def test_a_squash_merge_lands_the_branch_and_adds_one_capture(repo):
    on_a_feature(repo)
    repo.git("merge", "-q", "--squash", "feature")
    assert len(subjects(repo)) == 5
    repo.git("commit", "-qm", "Charge by use")
    assert subjects(repo)[5:] == ["Charge by use"]
    assert "- pricing: usage-based (as of" in page(repo, "facts")
    assert "feature" not in page(repo, "in-progress")


def test_a_commit_that_was_dropped_before_the_merge_does_not_stay_in_progress(repo):
    on_a_feature(repo)
    repo.git("branch", "-f", "feature", "feature~1")
    repo.git("merge", "-q", "feature")
    repo.settle()
    repo.git("branch", "-qd", "feature")
    repo.commit("Carry on")
    assert "Meter" not in page(repo, "in-progress")


def test_a_deleted_branch_leaves_the_work_in_progress(repo):
    on_a_feature(repo)
    repo.git("branch", "-qD", "feature")
    repo.commit("Carry on")
    assert "feature" not in page(repo, "in-progress")
    assert "usage-based" not in page(repo, "facts")


def test_a_worktree_is_captured_even_without_the_link_files(repo):
    tree = Repo(repo.path.parent / "a tree")
    repo.git("worktree", "add", "-q", "-b", "old", str(tree.path), "HEAD~1")
    tree.commit("In a worktree")
    assert (subjects(repo)[-1], captures(repo)[-1]["branch"]) == ("In a worktree", "old")
    assert not (tree.path / ".innernet").exists()


def test_a_detached_commit_is_work_in_progress(repo):
    repo.git("switch", "-q", "--detach")
    repo.commit("fact: region: Asia")
    assert (captures(repo)[-1]["branch"], captures(repo)[-1]["unmerged"]) == ("", True)


def test_odd_messages_and_settings_change_nothing(repo):
    for name, value in {"color.ui": "always", "log.showSignature": "true", "format.pretty": "oneline"}.items():
        repo.git("config", name, value)
    message = "$(touch pwned) `x` \x1b[31m %s 定价\n\ntoken ghp_" + "a1" * 18
    repo.commit(message, "naïve name.txt")
    repo.git("commit", "-q", "--allow-empty", "--allow-empty-message", "-m", "")
    odd, empty = captures(repo)[2:]
    assert odd["content"].startswith("$(touch pwned) `x` \x1b[31m %s 定价\n\ntoken [masked]")
    assert empty["content"] == "(no message)"


@pytest.mark.parametrize("has_diverged", [False, True])
def test_a_pull_over_the_limit_keeps_what_landed(repo, upstream, has_diverged):
    for part in range(3):
        upstream.git("checkout", "-qb", f"part-{part}")
        for step in range(20):
            upstream.git("commit", "-q", "--allow-empty", "-m", f"Step {step} of part {part}")
        upstream.git("checkout", "-q", "main")
        upstream.git("merge", "-q", "--no-ff", f"part-{part}", "-m", f"Land part {part}")
    if has_diverged:
        repo.commit("Mine")
    before = len(captures(repo))
    repo.git("pull", "-q", "--no-rebase")
    pulled = subjects(repo)[before:]
    assert len(pulled) == 40
    assert [subject for subject in pulled if "Land" in subject] == [f"Land part {part}" for part in range(3)]
