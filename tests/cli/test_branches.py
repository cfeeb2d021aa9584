import re

import pytest

from tests.cli.conftest import PRICING
from tests.cli.harness import data, ok, refusal, run


@pytest.fixture(autouse=True)
def usage(atlas_anywhere):
    """A branch with an added page, a conflict that has a proposal, and one that needs a person."""
    ok("branch", "new", "usage", "--summary", "Charge by use")
    ok("save", "metering", "--branch", "usage", stdin="Count stops.\n")
    ok("save", "pricing", "--branch", "usage", stdin=PRICING.replace("$12", "$15"))
    ok("save", "pricing", stdin=PRICING.replace("# Pricing", "# Prices"))
    ok("save", "roadmap", "--branch", "usage", stdin="# Roadmap\n\nShip in June.\n")
    ok("save", "roadmap", stdin="# Roadmap\n\nShip in July.\n")


def conflicts():
    return {change["name"]: change for change in data("branch", "diff", "usage")["conflicts"]}


def test_the_diff_marks_words_against_the_fork_point():
    shown = ok("branch", "diff", "usage")
    assert "~ We charge [-$12-]{+$15+} a seat." in shown
    by = r"  \S+ · [-\d]+ [:\d]+ · Update roadmap\n"
    assert re.search("trunk:" + by + re.escape("  ⋯ line 3  # Roadmap\n~ Ship in [-May-]{+July+}.\nusage:") + by, shown)
    assert "+ Count stops." in shown
    assert "proposal ready" in shown
    assert conflicts()["roadmap"]["version"] in shown
    assert "needs a person" in ok("branch", "diff", "usage", "roadmap")
    assert run("branch", "diff", "usage", "--check").status == 1


def test_the_diff_as_json_has_texts_only_on_request():
    lists = {"added", "modified", "removed", "conflicts", "warnings"}
    assert data("branch", "diff", "usage").keys() == lists | {"head", "sender", "unreviewed"}
    assert data("branch", "diff", "usage", "--texts")["comparisons"][0]["base"]["content"] == PRICING


def test_merge_exits_with_1_until_every_conflict_is_settled():
    first = data("branch", "merge", "usage", status=1)
    assert (first["merged"], len(first["diff"]["conflicts"])) == (False, 2)
    assert ok("show", "metering") == "Count stops.\n"
    assert run("branch", "merge", "usage", "--accept-proposals").status == 1
    assert ok("show", "pricing") == PRICING.replace("$12", "$15").replace("# Pricing", "# Prices")
    assert "ready to merge" in ok("branch", "resolve", "usage", "roadmap", "--branch-side")
    assert "Merged usage" in ok("branch", "merge", "usage")
    assert "June" in ok("show", "roadmap")
    assert "(merges usage)" in ok("log", "-n", "1")


def test_a_conflict_is_edited_as_text_with_markers():
    found = data("branch", "conflict", "usage", "roadmap")
    assert run("branch", "conflict", "usage", "roadmap")[1:] == (
        found["content"].encode(),
        f"version {found['version']}\n",
    )
    assert "<<<<<<< trunk\nShip in July.\n||||||| fork point\nShip in May.\n=======\n" in found["content"]
    resolve = ("branch", "resolve", "usage", "roadmap", "--file", "-")
    assert "need --base" in refusal(*resolve, stdin="Ship soon.\n")
    assert "still has 1 conflict" in refusal(*resolve, "--base", found["version"], stdin=found["content"])
    ok(*resolve, "--base", found["version"], stdin="Roadmap\n=======\n")
    assert ok("show", "roadmap", "--branch", "usage") == "Roadmap\n=======\n"


def test_a_resolution_of_a_conflict_that_moved_is_refused():
    version = conflicts()["roadmap"]["version"]
    ok("save", "roadmap", stdin="Ship in August.\n")
    assert (
        data("branch", "resolve", "usage", "roadmap", "--remove", "--base", version, status=2)["error"]["code"]
        == "moved"
    )


def test_resolve_takes_exactly_one_side():
    assert "Give one of" in refusal("branch", "resolve", "usage", "roadmap")
    assert "Give one of" in refusal("branch", "resolve", "usage", "roadmap", "--trunk", "--proposal")
    refusal("branch", "resolve", "usage", "roadmap", "--proposal")
    ok("branch", "resolve", "usage", "roadmap", "--trunk")
    ok("branch", "resolve", "usage", "pricing", "--proposal")
    assert conflicts() == {}


def test_a_removal_that_names_no_version_reopens_a_settled_conflict():
    ok("branch", "resolve", "usage", "roadmap", "--branch-side")
    ok("remove", "roadmap", "--branch", "usage")
    assert conflicts()["roadmap"]["reason"] == "branch_removed"


def test_merge_names_the_head_that_was_reviewed():
    head = data("branch", "diff", "usage")["head"]
    ok("branch", "drop", "usage", "metering", "--head", head[:8])
    assert data("branch", "merge", "usage", "--head", head[:8], status=2)["error"]["code"] == "moved"
    assert data("branch", "diff", "usage")["added"] == []


def test_a_parked_branch_leaves_the_list():
    assert ok("branch", "list").split()[:3] == ["usage", "+1", "!2"]
    ok("branch", "park", "usage")
    assert data("branch", "list")["branches"] == []
    assert "parked" in ok("branch", "list", "--all")
    assert "parked" in refusal("branch", "merge", "usage")
    assert data("branch", "revive", "usage")["status"] == "active"


def test_the_list_says_which_conflicts_have_a_whole_proposal():
    listed = ok("branch", "diff", "usage", "--no-texts").splitlines()
    assert any(line.startswith("! pricing") and line.endswith("proposal ready") for line in listed)
    assert any(line.startswith("! roadmap") and line.endswith("needs a person") for line in listed)


def test_update_and_merge_only_say_what_is_left():
    ok("save", "support", stdin="Email.\n")
    updated = run("branch", "update", "usage")
    assert updated.status == 1
    assert "Brought 1 change from trunk into usage; it has 2 conflicts." in updated.out
    assert "Applied 1 change; usage stays active with 2 more." in ok("branch", "merge", "usage", "--only", "metering")
    assert "metering" in refusal("branch", "merge", "usage", "--only", "metering")


def test_undo_takes_back_one_page():
    commit = data("branch", "merge", "usage", "--accept-proposals", status=1)["commit"]
    assert "- metering" in ok("undo", commit, "--page", "metering")
    assert "$15" in ok("show", "pricing")


def test_protect_says_what_it_cannot_hold():
    assert "contributor" in run("protect").err
    assert data("protect") == {"protected": True, "commit": None}
    assert "not protected" in ok("protect", "--off")


def test_a_rename_against_an_edit_is_not_called_two_edits():
    ok("save", "old-name", stdin="One.\n")
    ok("branch", "new", "tidy")
    ok("rename", "old-name", "new-name", "--branch", "tidy")
    ok("save", "old-name", stdin="Two.\n")
    assert "both changed · was old-name" in ok("branch", "diff", "tidy")


def test_agent_setup_by_someone_who_may_not_protect_says_whom_to_ask(db, command_server, monkeypatch, tmp_path):
    command_server.reset()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("INNERNET_URL", command_server.url)
    monkeypatch.setenv("INNERNET_API_KEY", command_server.key("owner"))
    ok("create", "atlas")
    ok("room", "add", "ana", "--role", "editor")
    monkeypatch.setenv("INNERNET_API_KEY", command_server.key("ana"))
    assert "Trunk is not protected, and only an owner" in ok("agent", "setup", "claude")
    assert (tmp_path / ".mcp.json").exists()
