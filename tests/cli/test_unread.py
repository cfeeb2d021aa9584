"""What the commands show before a merge, and when `branch merge` stops."""

import pytest

from tests.cli.harness import data, ok, run


@pytest.fixture
def propose(atlas, monkeypatch):
    ok("save", "deploy", stdin="Deploys need two approvals.\n")
    ok("protect")
    ok("branch", "new", "idea")

    def as_another(number):
        with monkeypatch.context() as patch:
            patch.setenv("INNERNET_AUTHOR", "coder")
            ok(
                "save",
                "deploy",
                "--branch",
                "idea",
                "-m",
                f"Ask for {number}",
                stdin=f"Deploys need {number} approvals.",
            )

    as_another("three")
    return as_another


@pytest.mark.parametrize("look", [["read", "idea"], ["diff", "idea"], ["diff", "idea", "deploy"]])
def test_a_merge_stops_at_what_came_after_a_look(propose, look):
    ok("branch", *look)
    propose("no")
    stopped = run("branch", "merge", "idea")
    assert stopped.status == 1 and "[-three-]{+no+}" in stopped.out and "--yes" in stopped.err
    assert not data("branch", "merge", "idea", status=1)["merged"]
    ok("branch", *look)
    merged = run("branch", "merge", "idea")
    assert (merged.status, merged.err) == (0, "")
    assert "written by coder, reviewed by " in ok("log", "--limit", "1")


@pytest.mark.parametrize("case", ["yes", "never looked", "not protected"])
def test_in_every_other_case_it_merges_and_counts_the_unread(propose, case):
    if case != "never looked":
        assert "Merge idea: Ask for three" in ok("branch", "read", "idea")
    if case == "not protected":
        ok("protect", "--off")
    propose("no")
    merged = run("branch", "merge", "idea", *["--yes"] * (case == "yes"))
    assert merged.status == 0 and "not read 1 page" in merged.err


def test_characters_that_do_not_show_are_marked(propose):
    propose("three\U000e0141\U000e0142")
    assert "three��" in ok("branch", "read", "idea")
