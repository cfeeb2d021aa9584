"""`show`, edit, `save`, and taking a side, while someone else writes."""

import pytest

from tests.cli.harness import data, ok, refusal

PAGE = "Price: $12.\n\nTrial: 14 days.\n\n- first rule\n"


@pytest.fixture
def other(monkeypatch):
    """Runs a command as a teammate."""

    def run(*args, **options):
        with monkeypatch.context() as patch:
            patch.setenv("INNERNET_AUTHOR", "teammate")
            ok(*args, **options)

    return run


def text(*options):
    """The page, read in a way that is not remembered."""
    head = data("log", "-n", "1", *options)["commits"][0]["hash"]
    return ok("show", "page", "--at", head)


@pytest.mark.parametrize("shown_again", [False, True])
def test_both_edits_stay_through_two_saves_of_one_copy(atlas_anywhere, other, shown_again):
    ok("save", "page", stdin=PAGE)
    mine = ok("show", "page")
    other("save", "page", stdin=PAGE.replace("14", "30"))
    if shown_again:
        ok("show", "page")
    for price in ("15", "18", "12"):
        ok("save", "page", stdin=mine.replace("12", price))
        assert text() == PAGE.replace("14", "30").replace("12", price)


def test_a_line_like_the_one_that_another_added_does_not_replace_it(atlas, other):
    ok("save", "page", stdin=PAGE)
    mine = ok("show", "page")
    other("save", "page", stdin=PAGE + "- ask support about refunds\n")
    ok("show", "page")
    ok("save", "page", stdin=mine + "- ask legal about contracts\n")
    assert "support" in text() and "legal" in text()


def test_a_clash_is_refused_and_both_ways_out_work(atlas, other):
    ok("save", "page", stdin=PAGE)
    ok("show", "page")
    other("save", "page", stdin=PAGE.replace("14", "30"))
    ok("show", "page")
    assert "clashes" in refusal("save", "page", stdin=PAGE.replace("14", "21"))
    ok("save", "page", stdin=ok("show", "page").replace("30", "21"))

    other("save", "page", stdin=PAGE.replace("14", "60"))
    version = refusal("save", "page", stdin=PAGE).rpartition("--base ")[2].strip(".\n")
    ok("save", "page", "--base", version, stdin=PAGE)
    assert text() == PAGE


def test_a_removed_page_does_not_come_back_from_a_copy(atlas, other):
    mine = ok("show", "pricing")
    other("rename", "pricing", "prices")
    assert "--base absent" in refusal("save", "pricing", stdin=mine)
    ok("show", "roadmap")
    ok("remove", "roadmap")
    ok("save", "roadmap", stdin="Anew.\n")


def test_a_copy_of_trunk_keeps_what_another_wrote_on_the_branch(atlas, other):
    ok("save", "page", stdin=PAGE)
    ok("branch", "new", "idea")
    mine = ok("show", "page")
    other("save", "page", "--branch", "idea", stdin=PAGE.replace("14", "30"))
    ok("save", "page", "--branch", "idea", stdin=mine.replace("12", "15"))
    assert text("--branch", "idea") == PAGE.replace("14", "30").replace("12", "15")


def test_a_script_that_only_writes_replaces_its_page(atlas, other):
    for report in ("one\n", "two\n"):
        ok("save", "page", stdin=report)
        assert text() == report
        other("save", "page", stdin="scribble\n")


@pytest.mark.parametrize("look", [("diff", "idea"), ("diff", "idea", "--json"), ("conflict", "idea", "page")])
@pytest.mark.parametrize(("take", "dropped"), [("--trunk", ("--branch", "idea")), ("--branch-side", ())])
def test_taking_a_side_drops_no_line_written_since_the_look(atlas, other, look, take, dropped):
    other("save", "page", stdin=PAGE)
    ok("branch", "new", "idea")
    other("save", "page", stdin=PAGE.replace("12", "15"))
    other("save", "page", "--branch", "idea", stdin=PAGE.replace("12", "18"))
    ok("branch", *look)
    other("save", "page", *dropped, stdin=text(*dropped) + "- a late rule\n")
    assert "since you looked" in refusal("branch", "resolve", "idea", "page", take)
    ok("branch", "diff", "idea")
    ok("branch", "resolve", "idea", "page", take)


def test_a_contributors_copy_is_merged_and_waits_for_review(db, command_server, monkeypatch):
    command_server.reset()
    monkeypatch.setenv("INNERNET_URL", command_server.url)
    keys = {user: command_server.key(user) for user in ("owner", "ana")}

    def run(user, *args, **options):
        monkeypatch.setenv("INNERNET_API_KEY", keys[user])
        monkeypatch.setenv("INNERNET_AUTHOR", user)
        return ok(*args, **options)

    run("owner", "create", "atlas")
    run("owner", "save", "page", stdin=PAGE)
    run("owner", "room", "add", "ana", "--role", "contributor")
    mine = run("ana", "show", "page")
    run("owner", "save", "page", stdin=PAGE.replace("14", "30"))
    assert "waits for review" in run("ana", "save", "page", stdin=mine.replace("12", "15"))
    assert run("ana", "show", "page") == PAGE.replace("14", "30").replace("12", "15")


def test_remove_takes_only_what_was_shown_or_is_ones_own(atlas_anywhere, other):
    ok("save", "page", stdin=PAGE)
    ok("show", "page")
    other("save", "page", stdin=PAGE + "- the root cause\n")
    assert "changed since it was shown" in refusal("remove", "page")
    ok("show", "page")
    ok("supersede", "page", "$12", "$15")
    ok("remove", "page")


@pytest.mark.parametrize("command", ["export", "sync"])
def test_a_folders_file_keeps_an_edit_in_between_through_several_saves(atlas_anywhere, other, tmp_path, command):
    ok("save", "team/page", stdin=PAGE)
    for folder in ("out", "second"):
        (tmp_path / folder).mkdir()
        ok(command, folder)
    other("save", "team/page", stdin=PAGE.replace("14", "30"))
    (tmp_path / "second/team/page.md").write_text(PAGE.replace("first", "only"))
    ok("save", "team/page", "second/team/page.md")
    for price in ("15", "18", "12"):
        (tmp_path / "out/team/page.md").write_text(PAGE.replace("12", price))
        ok("save", "team/page", "out/team/page.md")
        now = ok("show", "team/page", "--at", data("log", "-n", "1")["commits"][0]["hash"])
        assert now == PAGE.replace("14", "30").replace("first", "only").replace("12", price)
