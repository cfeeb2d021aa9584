"""A commit's "from X to Y" starts a fact only for a file in which its value still stands."""

import re

import pytest

from innernet_tui.connect.keys import save_key
from innernet_tui.text import ledger
from tests.repo.world import Repo, captures

RAISE = "Raise the timeout from 30s to 60s"
MANY_LINES = "".join(f"\nstep_{letter} = true" for letter in "abcdefghijk")


def facts_after_init(repo, *options):
    repo.json("init", *options)
    repo.commit("fact: region: Europe")  # so that there is always a page to read
    repo.settle()
    return repo.json("show", "facts")["content"].replace("- region: Europe", "")


def stated(page):
    return re.findall(r"(?m)^- (.*) \(as of", ledger.body(page))


@pytest.mark.parametrize(
    ("before", "changed", "later", "holds"),
    [
        ("timeout = 30", "timeout = 60", "timeout = 60\nretries = 2", True),
        ("timeout = 30", "timeout = 60\nretries = 2", "retries = 3\n    timeout = 60", True),
        ("timeout = 30", "timeout = 60", "timeout = 90", False),
        ("timeout = 30", "timeout = 60", "retries = 2", False),
        ("timeout = 30", "timeout = 60", "timeout = 60\n[mail]\ntimeout = 5", False),
        ("timeout = 30", "# was 30, is 60\ntimeout = 60", "# was 30, is 60\ntimeout = 90", False),
        ("timeout_ms = 30_000", "timeout_ms = 60_000", "timeout_ms = 60_000\nretries = 2", True),
        ("timeout = SHORT", "timeout = LONG", "timeout = LONG\nretries = 2", True),
        ("timeout = 30", "timeout = 50", "timeout = 50\nretries = 2", False),
        ("length = 30", "length = 60", "length = 60\nretries = 2", False),
        ("timeout = 30", f"timeout = 60{MANY_LINES}", f"timeout = 60{MANY_LINES}\nretries = 2", True),
        ("timeout = SHORT", f"timeout = LONG{MANY_LINES}", f"timeout = LONG{MANY_LINES}\nretries = 2", False),
        ("timeout(60)", "timeout(min(step, 60))", "timeout(min(step, 60))\nretries = 2", False),
        ("wait()", "first = 30\ntimeout = 60", "first = 30\ntimeout = 60\nretries = 2", False),
    ],
)
def test_a_change_is_a_fact_while_its_lines_stand(plain, before, changed, later, holds):
    for message, text in (("Add settings", before), (RAISE, changed), ("Tune", later)):
        plain.commit(message, "conf/[site] é.toml", f"{text}\n")
    page = facts_after_init(plain)
    assert stated(page) == (["timeout: 60s"] if holds else [])
    assert ("timeout: was 30s → now 60s" in page) == (", in `conf/[site] é.toml`)" in page) == holds


@pytest.mark.parametrize(
    ("message", "value"),
    [("Raise the timeout from 60s to 90s", 90), ("Set the timeout to 90s", 90), (f'Revert "{RAISE}"', 30)],
)
@pytest.mark.parametrize("moves_on", [False, True])
def test_the_last_word_on_a_topic_answers_for_its_history(plain, message, value, moves_on):
    for said, seconds in (("Add settings", 30), (RAISE, 60), (message, value)):
        plain.commit(said, "site.toml", f"timeout = {seconds}\n")
    if moves_on:
        plain.commit("Tune", "site.toml", "timeout = 5\n")
    page = facts_after_init(plain)
    assert stated(page) == ([] if moves_on else [f"timeout: {value}s"])
    assert ("timeout: was 30s → now 60s" in page) != moves_on


@pytest.mark.parametrize(("line", "facts"), [("MAX_RETRIES = {}", ["retries: 5"]), ("for _ in range({}):", [])])
def test_a_number_with_no_unit_must_be_set_by_name(plain, line, facts):
    plain.commit("Add a client", "client.py", line.format(3))
    plain.commit("Raise retries from 3 to 5", "client.py", line.format(5))
    assert stated(facts_after_init(plain)) == facts


@pytest.mark.parametrize(("host", "facts"), [("smtp.postmark.com", ["mailer: Postmark"]), ("smtp.example.com", [])])
def test_a_name_must_be_written_in_the_file(plain, host, facts):
    plain.commit("Add mail", "mail.toml", "host = smtp.mailgun.org")
    plain.commit("Switch the mailer from Mailgun to Postmark", "mail.toml", f"host = {host}")
    assert stated(facts_after_init(plain)) == facts


def test_a_commit_on_a_branch_has_its_place_once_it_lands(plain):
    plain.commit("Add settings", "mail/vars.yml", "timeout: 30\n")
    plain.json("init")
    plain.git("checkout", "-q", "-b", "slow")
    plain.commit(RAISE, "mail/vars.yml", "timeout: 60\n")
    plain.settle()
    plain.git("checkout", "-q", "main")
    plain.git("merge", "-q", "slow")
    plain.settle()
    assert re.search(r"- timeout: 60s \(as of \S+, in `mail/vars.yml`\)", plain.json("show", "facts")["content"])


@pytest.mark.parametrize(("later", "facts"), [("db = postgres\npool = 2", ["database: Postgres"]), ("db = sqlite", [])])
def test_a_choice_of_the_whole_project_names_no_file_and_goes_when_its_file_moves_on(plain, later, facts):
    switch = "Switch the database from MySQL to Postgres"
    for message, text in (("Add settings", "db = mysql"), (switch, "db = postgres"), ("Tune", later)):
        plain.commit(message, "site.toml", f"{text}\n")
    page = facts_after_init(plain)
    assert stated(page) == facts
    assert "site.toml" not in page


def test_an_empty_commit_and_a_marked_fact_are_taken_at_their_word(plain):
    plain.git("commit", "-q", "--allow-empty", "-m", RAISE)
    plain.commit("fact: trial: 14 → 30 days", "site.toml", "trial = 30\n")
    plain.commit("Tune", "site.toml", "plan = 1\n")
    assert sorted(stated(facts_after_init(plain))) == ["timeout: 60s", "trial: 30 days"]


@pytest.mark.parametrize(("option", "facts"), [("--no-tags", ["timeout: 60s"]), ("--filter=blob:none", [])])
def test_a_partial_clone_has_no_evidence_and_fetches_none(plain, option, facts):
    for message, seconds in (("Add settings", 30), (RAISE, 60), ("Tune", "60\nretries = 2")):
        plain.commit(message, "site.toml", f"timeout = {seconds}\n")
    plain.git("config", "uploadpack.allowFilter", "true")
    plain.git("clone", "-q", option, plain.path.as_uri(), str(plain.path.parent / "copy"))
    assert stated(facts_after_init(Repo(plain.path.parent / "copy"))) == facts


def one_stale_and_one_standing(repo):
    repo.commit("Add settings", "site.toml", "timeout = 30\nretries = 3\n")
    repo.commit(RAISE, "site.toml", "timeout = 60\nretries = 3\n")
    repo.commit("Raise retries from 3 to 5", "site.toml", "timeout = 60\nretries = 5\n")
    repo.commit("Tune", "site.toml", "timeout = 90\nretries = 5\n")


def test_a_memory_on_a_server_is_told_what_the_clone_found(plain, sqlite_server, tmp_path):
    sqlite_server.reset()
    save_key(sqlite_server.url, sqlite_server.key("owner"))
    one_stale_and_one_standing(plain)
    assert stated(facts_after_init(plain, "--remote", sqlite_server.url)) == ["retries: 5"]
    assert [capture["content"] for capture in captures(plain) if "outdated" in capture["tags"]] == [RAISE]
    assert not (tmp_path / "memory.db").exists()


@pytest.mark.parametrize(
    ("depth", "facts"),
    [
        (4, ["retries: 5"]),
        (3, ["retries: 5", "timeout: 60s"]),  # the oldest commit has no diff here, so it is taken at its word
        (2, ["retries: 5"]),
        (1, []),
    ],
)
def test_a_shallow_clone_checks_the_commits_whose_parents_it_has(plain, depth, facts):
    one_stale_and_one_standing(plain)
    copy = Repo(plain.path.parent / "copy")
    plain.git("clone", "-q", f"--depth={depth}", plain.path.as_uri(), str(copy.path))
    assert sorted(stated(facts_after_init(copy))) == facts
