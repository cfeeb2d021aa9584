import re

import pytest

from innernet_tui.model.captures import NewCapture
from innernet_tui.model.pages import Edit
from innernet_tui.text import ledger


def stated(page):
    pages = (ledger.body(page(name)) for name in ("facts", "dependencies", "releases"))
    return [found for text in pages for found in re.findall(r"(?m)^- (.*) \(as of [\d-]+\)$", text)]


def placed(page):
    return re.findall(r"(?m)^- (.*) \(as of [\d-]+, in `(.*)`\)$", page("facts"))


@pytest.mark.parametrize(
    ("message", "facts"),
    [
        ("pricing: usage-based", []),
        ("Pricing: $12 a seat for each month, because teams asked", []),
        ("fact: Pricing: $12 a seat, because teams asked", ["Pricing: $12 a seat"]),
        ("fact: backups: run nightly. Ask ops.", ["backups: run nightly"]),
        ("fact: flow: draft → review → done", ["flow: draft → review → done"]),
        ("Speed up\n\nIt rests on a surprising\nfact: caches: slow", []),
        ("Switch the database from MySQL to Postgres for its JSON support", ["database: Postgres"]),
        ("Raise timeout from 30s to 2 minutes (#12)", ["timeout: 2 minutes"]),
        ("Move hosting from Heroku to Fly", ["hosting: Fly"]),
        ("chore(deps): bump shapely from 2.0.1 to 2.1 in /api (#7)", []),
        ("Version 1.2.0. (#9)", []),
        ("release: 0.9.0", []),
        ("Pro price is now $15", []),
        ("Set the free tier limit to 100 requests", []),
        ("Switch pricing from seats to pay as you go", ["pricing: pay as you go"]),
        ("Change price from $10 to $12 for each seat", ["price: $12 for each seat"]),
        ("Change time to first byte from 2s to 1s", ["time to first byte: 1s"]),
        ("Switch pricing from seats to flat and trial from 7 days to 9 days", ["pricing: flat", "trial: 9 days"]),
        ("bump shapely 2.0 -> 2.1", []),
        ("eslint: 8.1.0 -> 9.0.0", []),
        ("eslint: 8 -> 9", []),
        ("pool: switch from threads to tasks", []),
        ("Raise retries from 3 to 5", ["retries: 5"]),
        ("Increase the table size from 1024 to 4096", ["table size: 4096"]),
        ("fix: lower `session_timeout_ms` from 45s to 10s", ["session_timeout_ms: 10s"]),
        ("Change the grace period of unpaid accounts from 3 to 7 days", ["grace period of unpaid accounts: 7 days"]),
        ("Increase pg0 from 200 to 300", []),
        ("Increase cores from 2 to 4", ["cores: 4"]),
        ("Increase the heap again from 2G to 4G", []),
        ("Increase the days we keep from 3 to 10", []),
        ("Change the heading from Statement to Summary", []),
        ('Change "Add Users from Teams" -> "Add Users from Projects"', []),
        ("Migrate data from one table to another", []),
        ("Raise the rate limit from 1,000 to 2,000", ["rate limit: 2,000"]),
        ("Finish switch from Travis to CircleCI", []),
        ("Switch the parser from GitHub HEAD to the latest release", []),
        ("Switch search from TrigramRank to SearchQuery", []),
        ("Migrate the settings view from HAML to ERB", []),
        ("Switch sign-in from passwords to OAuth!", ["sign-in: OAuth"]),
        ("fact: support hours: from 9 to 5", ["support hours: from 9 to 5"]),
        ("Bump the free quota from 30GB->46GB", ["free quota: 46GB"]),
        ("Raise coverage from 80% to 90%", []),
        ("WebHook: timeout from 5s to 10s", []),
        ("Switch the active scope from nil to active", []),
        ("Reduce default N from 20 to 10", []),
        ("Migrate the interval from hours to minutes", []),
        ("Switch views from app.rules to app.actions", []),
        ("Switch the clock from struct timeval to struct timespec", []),
        ("Don't crash when switching from audio to video", []),
        ("Change the licence from GPL to MIT", ["licence: MIT"]),
        ("Raise timeout from 30s to 60s in staging", []),
        ("Raise timeout from 30s to 60s for uploads", []),
        ("Migrate UserList from Flow to TypeScript", []),
        ("Switch `extensions` from `Dict` to `Mapping`", []),
        ("Bump version: 1.2.0 → 1.3.0", []),
        ("We switched from MySQL to Postgres", []),
        ("Switch over from MySQL to Postgres", []),
        ("Change support hours from 9 to 5 to 24/7", []),
        ("Move the button from header to footer", []),
        ("SHOP-1: magic links", []),
        ("frontend: dark mode", []),
        ("test: set timeout to 5 seconds", []),
        ("pool: raise timeout from 5s to 9s", []),
        ("Change default from red to green", []),
        ("Upgrade\n\nFilesystem: ext4\n\nuser: 2s -> 1s", []),
        ("trial: 14 → 30 days", ["trial: 30 days"]),
        ("cargo: bump MSRV to 1.88", []),
        ("fact: 定价：按量计费", ["定价: 按量计费"]),
        ("fact: pricing: flat; trial: 30 days", ["pricing: flat", "trial: 30 days"]),
        ("Rework billing\n\nFact: region: Europe\n\nSigned-off-by: Bot", ["region: Europe"]),
        ('intro: fix a typo ("form" -> "from")', []),
        ("parser: fix a crash", []),
        ("tiles: unhide layer", []),
        ("fix: off by one", []),
        ("nix: flake update", []),
        ("Note: nothing much", []),
        ("Move helpers from _utils.py to _client.py", []),
        ("Switch event hooks to also run on redirects", []),
        ("Speed up\n\nThe output now looks like this:\n\nstatus: fine", []),
        ("Speed up\n\n```\nport: 80\n```\n\nBefore: 2 s\nAfter: 1 s", []),
    ],
)
def test_what_a_commit_states(commit, page, message, facts):
    commit(message)
    assert stated(page) == facts


@pytest.mark.parametrize(
    "message",
    [
        "pricing: per seat -> usage-based",
        "pricing: from per seat to usage-based",
        "pricing: usage-based (was per seat)",
        "Pricing has changed from per seat to usage-based",
        "Switch pricing: per seat → usage-based",
        "Switch pricing back to usage-based",
        "We've switched our pricing over from per seat to usage-based BECAUSE teams asked",
        'Switch pricing from "per seat" to "usage-based"',
    ],
)
def test_one_change_in_many_spellings(commit, page, message):
    commit("fact: pricing: per seat")
    commit(message, 9)
    history = "## history\n- 2026-03-09 — pricing: was per seat → now usage-based\n"
    assert page("facts") == f"# Facts\n\n- pricing: usage-based (as of 2026-03-09)\n\n{history}"


@pytest.mark.parametrize(
    "text",
    [
        "Proposal: switch pricing from per seat to flat",
        "[WIP] Switch from per seat to flat",
        "Switch pricing from per seat to flat? (#4)",
        "Don't switch pricing from per seat to flat",
        "pricing: maybe flat",
        "pricing: TBD",
        "Pricing is now shown to guests",
        "Talked to Acme: all good",
        "Acme: they want SSO",
        "Reminder: renew the domain",
        "Update the site to reflect our plans",
    ],
)
def test_a_proposal_or_a_remark_settles_nothing(memory, commit, page, text):
    commit("fact: pricing: per seat")
    commit(text, 2)
    memory.captures.add([NewCapture(text)])
    assert (page("facts"), page("decisions")) == ("# Facts\n\n- pricing: per seat (as of 2026-03-01)\n", "")
    assert text in page("recent-changes")


def test_a_capture_by_hand_is_read_more_freely_than_a_commit(memory, page):
    notes = (
        "support: email only",
        "Move billing from monthly to yearly",
        "deployed v2.4 to prod",
        "Rolled back prod to v2.3",
    )
    memory.captures.add([NewCapture(text) for text in notes])
    assert stated(page) == ["billing: yearly", "support: email only", "deployed to production: v2.3"]


def test_a_new_value_moves_the_old_one_to_the_ledger_and_off_every_body(commit, page):
    commit("fact: pricing: per seat")
    commit("fact: Pricing: usage-based", 9)
    assert (
        page("facts") == "# Facts\n\n- pricing: usage-based (as of 2026-03-09)\n\n"
        "## history\n- 2026-03-09 — pricing: was per seat → now usage-based\n"
    )
    assert "per seat" not in page("recent-changes")


def test_an_unchanged_value_adds_no_ledger_line(commit, page):
    commit("fact: pricing: usage-based")
    assert commit("fact: pricing: Usage based.", 2).outcome[0] == "pricing is still usage-based"
    assert page("facts") == "# Facts\n\n- pricing: usage-based (as of 2026-03-02)\n"


def test_an_older_commit_never_replaces_a_newer_fact(commit, page):
    commit("Switch pricing from flat to per seat", 9)
    for message in (
        "fact: pricing: flat",
        "Switch pricing from per seat to flat",
        'Revert "Switch pricing from flat to per seat"',
    ):
        assert "newer" in commit(message, 2).outcome[0]
    assert stated(page) == ["pricing: per seat"]
    assert "to flat" not in page("decisions")


def test_a_clock_that_runs_ahead_does_not_freeze_a_fact(memory, page):
    memory.captures.add([NewCapture("pricing: flat", happened_at="2999-01-01")])
    memory.captures.add([NewCapture("pricing: per seat")])
    assert stated(page) == ["pricing: per seat"]


def test_a_fact_is_kept_current_on_the_page_that_has_it(memory, commit, page):
    text = "# Billing\n\nWe like seats.\n\n* **Pricing:** $12 a seat.\n\n```\npricing: sample\n```\n"
    memory.pages.save([Edit("billing", text)])
    assert "newer" in commit("fact: pricing: flat").outcome[0]
    (kept,) = memory.captures.add([NewCapture("Switch pricing from $12 a seat to usage-based")]).captures
    line = f"- {kept.happened_at[:10]} — Pricing: was $12 a seat → now usage-based"
    assert page("billing") == text.replace("$12 a seat", "usage-based") + f"\n## history\n{line}\n"
    assert page("facts") == ""


def test_a_persons_later_edit_outranks_an_older_commit(memory, commit, page):
    commit("fact: pricing: flat")
    memory.pages.save([Edit("facts", "- pricing: by hand\n")])
    commit("fact: pricing: per seat", 5)
    assert page("facts") == "- pricing: by hand\n"


def test_prose_and_doubtful_lines_are_left_alone(memory, page):
    pages = {
        "tools": "pytest: runs our tests\n\npricing: It is hard. We may yet change it.\n",
        "a": "status: draft\n",
        "b": "status: final\n",
    }
    memory.pages.save([Edit(name, text) for name, text in pages.items()])
    memory.captures.add([NewCapture(text) for text in ("Bump pytest to 8.1", "pricing: flat", "status: beta")])
    assert {name: page(name) for name in pages} == pages
    assert stated(page) == ["pricing: flat", "status: beta"]


BUMPS = [
    "Bump acme/uploader from 3 to 4 (#11)",
    "build(deps): bump serde from 1.0.1 to 1.0.2",
    "Update rails requirement from ~> 6.1 to ~> 7.0",
    "Upgrade the base image from buster to bookworm",
    "Bump get-port from 5 to 6",
    "Downgrade numpy from 2 to 1",
    "Switch Node from 18 to 20",
    "Raise minimum Node from 18 to 20",
    "Increase Node from 18 to 20",
    "Bump size-limit from 5 to 6",
    "Raise minimum Python from 3.8 to 3.9",
    "Migrate the runtime from Java 11 to Java 17",
    "Change uploader from v3 to v4",
    "Change node from 18 to 20",
]


@pytest.mark.parametrize("bump", BUMPS)
def test_neither_a_bump_nor_its_revert_starts_a_fact(memory, commit, page, bump):
    sha = commit(bump).sha
    commit(f'Revert "{bump}" (#12)', 2)
    commit(f'Reapply "{bump}"', 3)
    commit(f"Undo that\n\nThis reverts commit {sha}.", 4)
    memory.captures.add([NewCapture(bump)])
    assert page("facts") == ""


def test_a_revert_starts_no_line_when_its_commit_was_never_seen(commit, page):
    commit('Revert "Move hosting from Heroku to Fly"')
    assert page("facts") == ""


@pytest.mark.parametrize(
    ("message", "paths", "facts"),
    [
        ("Switch pricing from per seat to flat", ("billing.py",), ["pricing: flat"]),
        ("Change pricing from per seat to flat", ("billing.py",), ["pricing: flat"]),
        ("Move pricing from header to footer", ("site.toml",), []),
        ("Move hosting from Heroku to Fly", ("deploy.py",), ["hosting: Fly"]),
        ("Move hosting from Heroku to Fly", ("tests/fly.toml",), []),
        ("Raise retries from 3 to 5", ("site.toml",), []),
    ],
)
def test_a_commit_with_files_and_no_place_speaks_only_for_the_whole_project(commit, page, message, paths, facts):
    commit(message, paths=paths)
    assert (stated(page), placed(page)) == (facts, [])


def test_each_file_has_its_own_line_which_follows_only_commits_to_that_file(memory, commit, page):
    commit("Raise the timeout from 30s to 60s", paths=("mail.yml",), place="mail.yml")
    web = commit("web: raise the timeout from 5s to 9s", 2, paths=("web.yml",), place="web.yml")
    commit("Set the timeout to 1s", 3, paths=("other.yml",))
    assert placed(page) == [("timeout: 60s", "mail.yml"), ("timeout: 9s", "web.yml")]
    commit("Set the timeout to 90s", 4, paths=("mail.yml",))
    commit(f"Undo that\n\nThis reverts commit {web.sha}.", 5, paths=("web.yml",))
    assert placed(page) == [("timeout: 90s", "mail.yml"), ("timeout: 5s", "web.yml")]
    assert "timeout: was 60s → now 90s" in page("facts")
    assert memory.verify().ok


@pytest.mark.parametrize(
    ("was", "facts", "in_files"), [("30s", ["timeout: 60s"], []), ("5s", ["timeout: 30s"], [("timeout: 60s", "a.yml")])]
)
def test_one_files_value_replaces_the_projects_only_if_they_agreed(commit, page, was, facts, in_files):
    commit("fact: timeout: 30s")
    commit(f"Raise the timeout from {was} to 60s", 2, paths=("a.yml",), place="a.yml")
    assert (stated(page), placed(page)) == (facts, in_files)


@pytest.mark.parametrize(
    ("later", "facts"),
    [
        ("Set the timeout to 90 seconds", ["hosting: Fly", "timeout: 90 seconds"]),
        ("Move hosting to Render", ["hosting: Render", "timeout: 60s"]),
        ("hosting: switch from Fly to Render", ["hosting: Render", "timeout: 60s"]),
        ("Move hosting to the footer", ["hosting: Fly", "timeout: 60s"]),
        ("test: set timeout to 1s", ["hosting: Fly", "timeout: 60s"]),
    ],
)
def test_a_line_follows_a_later_commit_that_would_start_none(commit, page, later, facts):
    commit("Move hosting from Heroku to Fly")
    commit("Raise the timeout from 30s to 60s")
    commit(later, 2)
    assert stated(page) == facts


def test_a_revert_restores_only_what_still_stands(commit, page):
    commit("Raise api quota from 1 to 2")
    commit("Raise b quota from 1 to 2")
    commit("Raise b quota from 2 to 3", 2)
    flag = commit("Try it\n\nFact: beta: on", 2)
    commit('Revert "Raise api quota from 1 to 2" (#5)', 3)
    commit('Revert "Raise b quota from 1 to 2"', 3)
    commit(f'Revert "Try it"\n\nThis reverts commit {flag.sha}.', 3)
    assert stated(page) == ["api quota: 1", "b quota: 3"]
    assert "beta: was on → now reverted" in page("facts")
    commit('Revert "Revert "Raise api quota from 1 to 2""', 4)
    assert stated(page) == ["api quota: 2", "b quota: 3"]


@pytest.mark.parametrize(
    "message",
    [
        "Revert 'Switch pricing from per seat to flat'",
        "revert: switch pricing from per seat to flat",
        "Reverted Switch pricing from per seat to flat (#9)",
        "Revert pricing from flat to per seat",
        "Undo the new prices\n\nThis reverts commit {}.",
    ],
)
def test_one_revert_in_many_spellings(commit, page, message):
    commit("fact: pricing: per seat")
    commit(message.format(commit("Switch pricing from per seat to flat", 2).sha), 3)
    assert stated(page) == ["pricing: per seat"]
    assert "- 2026-03-03 — pricing: was flat → now per seat" in page("facts")
    assert "flat" not in ledger.body(page("decisions"))


def test_releases_come_from_tags_and_the_latest_final_one_is_the_version(memory, page):
    tags = ("v1.9.0", "v2.0.0", "v1.9.1", "v2.1.0-rc1", "helper-7.0.0")
    dated = (NewCapture(f"Release {tag}", release=tag, happened_at=f"2026-03-0{n}") for n, tag in enumerate(tags, 1))
    memory.captures.add(list(dated))
    assert "- version: 2.0.0 (as of 2026-03-02)\n" in page("releases")
    assert all(f"- {tag} (2026" in page("releases") for tag in tags)
    assert page("recent-changes") == ""
