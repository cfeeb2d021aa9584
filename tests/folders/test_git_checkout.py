"""The four rules of docs/git.md, on real git."""

import json
import os
import threading
from queue import SimpleQueue

import pytest

from innernet_tui.errors import InvalidInput, Refused
from innernet_tui.folders.import_folder import import_folder
from innernet_tui.folders.state_paths import record_path
from innernet_tui.folders.sync_folder import commit_to_git, sync_folder
from innernet_tui.folders.watch import watch
from innernet_tui.model.branches import Resolution
from innernet_tui.model.captures import NewCapture
from innernet_tui.model.pages import Edit
from tests.cli.harness import run
from tests.folders.conftest import link_to, rewrite, settle, someone_else, texts
from tests.folders.team import Clone, Team
from tests.systems import posix

everywhere = pytest.mark.parametrize("backend", ["sqlite", "postgres", "remote"], indirect=True)
OPS = "# Ops\n\nAnswer the pager in ten minutes.\n\nBackups run every 24 hours.\n\nCall the desk.\n"
FAQ = "".join(f"Answer number {number} is short.\n" for number in range(8))
NEVER = "\nNever restart the queue by hand.\n"


@pytest.fixture
def team(backend, tmp_path):
    return Team(backend, tmp_path, {"ops": OPS, "faq": FAQ, "sub/leave": "Fridays are free.\n"})


@pytest.fixture
def ana(team):
    clone = team.clone("Ana")
    clone.sync()
    return clone


@pytest.fixture
def memory(team, ana):
    return team.memory


@pytest.fixture
def agent(backend):
    return someone_else(backend, "claude")


def append(memory, name, text, message=""):
    memory.pages.save([Edit(name, memory.pages.read(name).content + text)], message=message)


def robin_pushes(team, old="ten", new="five", message="Five minutes, after the outage"):
    team.robin.pull()
    team.robin.edit("ops", old, new)
    return team.robin.push(message)


@posix
def test_a_tracked_link_to_a_hidden_page_is_a_page(team):
    (team.robin.folder / ".github").mkdir()
    (team.robin.folder / ".github/CONTRIBUTING.md").write_text("Be kind.\n", encoding="utf-8")
    (team.robin.folder / "CONTRIBUTING.md").symlink_to(".github/CONTRIBUTING.md")
    team.robin.push("Say how to contribute")
    for name in ("Ana", "Bo"):
        assert team.clone(name).sync().conflicts == ()
        assert team.memory.pages.read("CONTRIBUTING").content == "Be kind.\n"


@everywhere
@pytest.mark.parametrize("prefix", ["", "hand book/docs"])
def test_one_afternoon(backend, tmp_path, agent, prefix):
    team = Team(backend, tmp_path, {"ops": OPS, "faq": FAQ}, prefix)
    ana, bo, memory = team.clone("Ana"), team.clone("Bo"), team.memory
    ana.sync(commit_to="memory")
    inbox = ana.backend.memory("notes").inbox
    inbox.catch_up()
    memory.branches.protect()
    agent.pages.save([Edit("ops", OPS.replace("ten", "twenty") + NEVER)], message="Slow down\n\nINC-400 says why.")

    robin_pushes(team)
    ana.pull()
    assert ana.sync().git.commits == 1
    assert team.log()[0] == ("Robin", "Five minutes, after the outage")
    assert [change.change.name for change in inbox.list().changes] == ["ops"]

    before = texts(memory)
    ana.git("checkout", "-qb", "wip")
    ana.edit("faq", "short", "a draft")
    ana.commit("Draft")
    assert ana.sync().paused == ana.status().paused == "on wip"
    ana.git("checkout", "-q", "main")
    assert (ana.sync().paused, texts(memory)) == (None, before)

    reviewer, resolved = ana.backend.memory("notes"), OPS.replace("ten", "five") + NEVER
    (branch,) = reviewer.branches.list().branches
    (conflict,) = reviewer.branches.diff(branch.name).conflicts
    reviewer.branches.resolve(branch.name, [Resolution("ops", "content", content=resolved, version=conflict.version)])
    reviewer.branches.merge(branch.name)
    made = commit_to_git(ana.backend, ana.link)
    assert (made.made, made.push, ana.is_clean) == (1, "git push origin memory", True)
    author, committer, *message = ana.git("log", "--format=%an%n%cn%n%B", "main..memory").splitlines()
    assert ("claude" in author, committer, message[-1]) == (True, "Ana", "Reviewed-by: Ana <ana@example.com>")
    assert "INC-400 says why." in message

    before = memory.history.log().total
    assert "git pull" in bo.sync().behind
    assert (memory.history.log().total, bo.is_clean) == (before, True)

    ana.git("push", "-q", "origin", "memory")
    team.robin.git("fetch", "-q")
    team.robin.git("merge", "-q", "--squash", "origin/memory")
    team.robin.push("Take the memory's changes (#7)")
    for clone in (ana, bo):
        clone.pull()
        done = clone.sync()
        assert (done.behind, done.git.unmerged, clone.is_clean, clone.read("ops")) == (None, 0, True, resolved)
    assert memory.history.log().total == before

    ana.edit("ops", "24", "12")
    ana.sync()
    bo.sync()
    ana.push("12 hours, after INC-412")
    done = ana.sync()
    assert (done.git.made, done.git.unmerged, bo.is_clean) == (0, 0, True)
    assert (memory.history.log().total, texts(memory)["ops"]) == (before + 1, resolved.replace("24", "12"))
    assert memory.verify().ok


# Rule 1


def test_a_fetch_is_enough_and_the_file_is_left_for_the_pull(team, ana, memory, agent):
    robin_pushes(team)
    append(agent, "ops", NEVER)
    ana.git("fetch", "-q")
    assert ana.status().git.commits == 1
    ana.sync()
    assert (texts(memory)["ops"], ana.is_clean) == (OPS.replace("ten", "five") + NEVER, True)
    ana.pull()
    ana.sync()
    assert ana.read("ops") == texts(memory)["ops"]


def test_a_pull_that_merges_credits_each_side_once(team, ana, memory):
    robin_pushes(team)
    ana.git("fetch", "-q")
    ana.sync()
    ana.edit("ops", "24", "12")
    ana.commit("Twice a day")
    ana.pull()
    ana.git("push", "-q")
    ana.sync()
    assert [message for _, message in team.log()][:2] == ["Twice a day", "Five minutes, after the outage"]
    assert (team.author_of("ops", "five"), team.author_of("ops", "12")) == ("Robin", "Ana")


@pytest.mark.parametrize(
    "fate",
    [
        lambda text: text.replace("queue", "mail queue, ever,"),
        lambda text: NEVER[1:] + "\n" + text.replace(NEVER, ""),
        lambda text: text.replace(NEVER, ""),
    ],
    ids=["reworded", "moved", "removed"],
)
def test_text_that_trunk_has_held_is_not_added_again(team, ana, memory, agent, fate):
    ana.write(ops=OPS + NEVER)
    ana.sync()
    ana.commit("Never")
    agent.pages.save([Edit("ops", wanted := fate(OPS + NEVER))])
    robin_pushes(team)
    ana.git("fetch", "-q")
    ana.sync()
    ana.pull("--rebase")
    ana.git("push", "-q")
    assert not ana.sync().git.conflicts
    assert texts(memory)["ops"] == ana.read("ops") == wanted.replace("ten", "five")


def test_a_short_line_that_both_add_in_different_sections_is_added_twice(team, ana, memory, agent):
    team.robin.write(log="## May\n\nA leak.\n\n## June\n\nA fire.\n")
    team.robin.push("Log")
    ana.pull()
    ana.sync()
    rewrite(agent, "log", "A leak.\n", "A leak.\nStatus: open\n")
    team.robin.edit("log", "A fire.\n", "A fire.\nStatus: open\n")
    team.robin.push("Open")
    ana.git("fetch", "-q")
    done = ana.sync()
    assert done.git.conflicts or texts(memory)["log"].count("Status: open") == 2


def test_a_revert_lands_also_on_a_page_that_git_lacks_some_of(team, ana, memory, agent):
    append(agent, "ops", NEVER)
    for old, new in [("ten", "five"), ("five", "ten"), ("ten", "five")]:
        robin_pushes(team, old, new, f"To {new}")
        ana.git("fetch", "-q")
        ana.sync()
        assert texts(memory)["ops"] == OPS.replace("ten", new) + NEVER


def test_an_edit_that_was_changed_again_before_its_push_is_no_clash(team, ana, memory):
    ana.edit("ops", "24", "12")
    ana.sync()
    ana.edit("ops", "12", "6")
    ana.push("Six")
    assert not ana.sync().git.conflicts
    assert (texts(memory)["ops"], memory.branches.list(status=None).total) == (OPS.replace("24", "6"), 0)


def test_a_new_file_that_is_moved_before_its_push_keeps_its_page(team, ana, memory, agent):
    ana.write(draft=FAQ.replace("short", "new"))
    ana.sync()
    append(agent, "draft", NEVER)
    ana.write(draft=None, plan=ana.read("draft"))
    ana.push("Plan")
    assert not ana.sync().git.conflicts
    assert ("draft" in texts(memory), texts(memory)["plan"]) == (False, FAQ.replace("short", "new") + NEVER)


def test_a_new_file_that_both_sides_rename_before_its_push_is_one_page(team, ana, memory, agent):
    bo = team.clone("Bo")
    ana.write(draft=FAQ.replace("short", "new"))
    ana.sync()
    agent.pages.rename("draft", "answers")
    ana.write(draft=None, plan=ana.read("draft"))
    ana.push("Plan")
    bo.pull()
    bo.sync()
    assert texts(memory).keys() == {"ops", "faq", "sub/leave", "answers"}


def test_a_removal_that_waits_is_a_move_once_the_file_is_back_under_another_name(team, ana, memory, agent):
    append(agent, "faq", "More.\n")
    for pages in ({"faq": None}, {"help": FAQ}):
        team.robin.write(**pages)
        team.robin.push("Half a move")
        ana.git("fetch", "-q")
        done = ana.sync()
    assert (done.git.conflicts, "faq" in texts(memory), texts(memory)["help"]) == ((), False, FAQ + "More.\n")


def test_an_edit_that_goes_through_a_pull_request_comes_back(team, ana, memory):
    ana.write(ops=OPS + NEVER)
    ana.sync()
    ana.git("checkout", "-qb", "topic")
    ana.push("Never")
    ana.git("checkout", "-q", "main")
    ana.sync()
    assert texts(memory)["ops"] == OPS
    team.robin.git("pull", "-q", "origin", "topic")
    team.robin.git("push", "-q")
    ana.pull()
    ana.sync()
    assert texts(memory)["ops"] == OPS + NEVER


@everywhere
@pytest.mark.parametrize("take", ["trunk", "branch"])
def test_a_clash_waits_on_one_branch_for_all_clones_and_is_not_written_or_committed(team, ana, memory, agent, take):
    bo = team.clone("Bo")
    bo.sync()
    rewrite(agent, "ops", "ten", "twenty")
    robin_pushes(team)
    for clone in (ana, bo):
        clone.pull()
        done = clone.sync(commit_to="memory" if clone is bo else None)
        assert (done.git.waits_on, done.git.made, clone.is_clean) == ("git-main", 0, True)
    assert [branch.name for branch in memory.branches.list().branches] == ["git-main"]
    assert [change.path for change in ana.status().git.conflicts] == ["ops.md"]
    assert team.log(branch="git-main")[0][1] == "Five minutes, after the outage"
    robin_pushes(team, "24", "12", "Twice a day")
    bo.pull()
    bo.sync()
    settle(memory, "git-main", take)
    done = bo.sync()
    assert (done.git.conflicts, done.git.made) == ((), take == "trunk")
    assert ("twenty" in texts(memory)["ops"]) == (take == "trunk")


def test_a_change_to_a_removed_page_waits_and_one_to_a_renamed_page_follows_it(team, ana, memory, agent):
    agent.pages.save([Edit("faq", None)])
    agent.pages.rename("ops", "on-call")
    team.robin.write(faq=FAQ + "More.\n")
    robin_pushes(team)
    ana.git("fetch", "-q")
    assert [change.name for change in ana.sync().git.conflicts] == ["faq"]
    assert texts(memory) == {"on-call": OPS.replace("ten", "five"), "sub/leave": "Fridays are free.\n"}


@pytest.mark.parametrize("rewinds", [False, True])
def test_a_force_push_is_followed_and_a_clone_that_missed_it_does_not_undo_it(team, ana, memory, rewinds):
    robin_pushes(team, "24", "12", "Twice a day")
    robin_pushes(team)
    bo = team.clone("Bo")
    ana.pull()
    ana.sync()
    bo.sync()
    team.robin.git("reset", "-q", "--hard", "HEAD~1")
    if not rewinds:
        team.robin.edit("faq", "short", "brief")
        team.robin.git("commit", "-qa", "--amend", "--no-edit")
    team.robin.git("push", "-qf")
    ana.git("fetch", "-q")
    ana.sync()
    assert bo.sync().behind
    assert texts(memory)["ops"] == OPS.replace("24", "12")
    assert [message for _, message in team.log()].count("Twice a day") == 1
    ana.git("reset", "-q", "--hard", "origin/main")
    assert not ana.sync().has_news


def test_a_clone_that_cannot_tell_starts_afresh_only_when_told(team, ana, memory, agent):
    append(agent, "faq", "More.\n")
    robin_pushes(team)
    robin_pushes(team, "24", "12", "Twice a day")
    shallow = team.clone("Cy", "--depth=1")
    assert "--git-branch main" in shallow.sync().behind
    assert (texts(memory)["ops"], shallow.is_clean) == (OPS, True)
    assert shallow.sync(git_branch="main").behind is None
    assert texts(memory)["ops"] == OPS.replace("ten", "five").replace("24", "12")
    assert shallow.read("faq") == FAQ + "More.\n"

    before = texts(memory)
    ana.sync(git_branch="main")
    assert texts(memory) == before


@pytest.mark.parametrize("who_syncs", ["the importer", "another clone"])
def test_a_first_sync_keeps_the_uncommitted_text_that_an_import_brought(team, who_syncs):
    ana = team.clone("Ana")
    import_folder(ana.backend, ana.folder, project="notes")
    robin_pushes(team)
    ana.pull()
    ana.write(ops=(mine := ana.read("ops") + NEVER))
    import_folder(ana.backend, ana.folder, project="notes")
    for clone in [ana] if who_syncs == "the importer" else [team.clone("Bo"), ana]:
        assert not clone.sync().git.conflicts
    assert texts(team.memory)["ops"] == ana.read("ops") == mine


def test_markers_that_git_once_had_are_no_refusal_today(team, monkeypatch):
    monkeypatch.setattr("innernet_tui.folders.git.following._BATCH_COMMITS", 1)
    for text in (f"{OPS}<<<<<<< HEAD\nA.\n=======\nB.\n>>>>>>> wip\n", OPS):
        team.robin.write(ops=text)
        team.robin.push("Merge")
    assert import_folder(team.backend, team.robin.folder, project="notes", git=True).refused == ()


def test_the_first_sync_takes_only_the_present_and_the_past_changes_no_text(backend, team, agent):
    team.robin.write(secret="What was meant to be gone.\n")
    team.robin.push("Oops")
    team.robin.write(secret=None)
    team.robin.push("Take it out")
    ana = team.clone("Ana")
    assert len(ana.sync().outgoing) == 3
    assert (len(team.log()), team.memory.branches.list(status=None).total) == (2, 0)
    agent.pages.save([Edit("faq", None)])
    before = texts(team.memory)
    assert import_folder(ana.backend, ana.folder, project="notes", git=True).history == 3
    assert import_folder(ana.backend, ana.folder, project="notes", git=True).history == 0
    assert (texts(team.memory), team.memory.branches.list().total) == (before, 0)
    assert team.memory.verify().ok


@pytest.mark.parametrize("backend", ["remote"], indirect=True)
@pytest.mark.parametrize("role", ["editor", "contributor", "viewer"])
def test_only_someone_who_may_write_to_trunk_moves_the_tip(team, ana, memory, sqlite_server, role):
    memory.room.add("dana", role=role)
    dana = team.clone("Dana")
    dana.backend = sqlite_server.backend("dana")
    robin_pushes(team)
    dana.pull()
    done = dana.sync()
    assert (done.refused, done.outgoing, dana.is_clean, memory.branches.list().total) == ((), (), True, 0)
    assert (team.log()[0][0] == "Robin, via dana") == ("five" in texts(memory)["ops"]) == (role == "editor")


@pytest.mark.parametrize("backend", ["remote"], indirect=True)
def test_a_contributor_who_links_first_does_not_send_gits_pages_as_theirs(backend, team, sqlite_server):
    backend.create_project("notes")
    team.memory.room.add("dana", role="contributor")
    dana = team.clone("Dana")
    dana.backend = sqlite_server.backend("dana")
    assert "editor" in dana.sync().behind
    assert team.memory.branches.list().total == 0


# Rule 2


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("checkout -q wip", "on wip"),
        ("checkout -q --detach wip", "on a detached HEAD"),
        ("checkout -q --orphan empty", "on empty"),
        ("merge wip", "a merge is under way"),
        ("merge --squash clean", "a squash is under way"),
        ("rebase wip", "a rebase is under way"),
        ("cherry-pick wip", "a cherry-pick is under way"),
    ],
)
def test_a_pause_neither_reads_nor_writes_files_and_published_commits_come_in(team, ana, memory, agent, command, why):
    for branch, page, text in [("wip", "faq", "Draft.\n"), ("clean", "new", "Draft.\n")]:
        ana.git("checkout", "-qb", branch, "main")
        ana.write(**{page: text})
        ana.commit("Draft")
    ana.git("checkout", "-q", "main")
    ana.write(faq="Mine.\n")
    ana.commit("Mine")
    ana.git(*command.split(), check=False)
    robin_pushes(team)
    ana.git("fetch", "-q")
    append(agent, "sub/leave", "More.\n")
    assert ana.sync().paused == why
    assert (texts(memory)["faq"], "new" in texts(memory), "five" in texts(memory)["ops"]) == (FAQ, False, True)
    assert ana.read("sub/leave") == "Fridays are free.\n"


def test_jjs_detached_head_counts_if_it_descends_from_the_branch(ana, memory):
    (ana.root / ".jj").mkdir()
    ana.git("checkout", "-q", "--detach")
    ana.write(faq="Mine.\n")
    ana.commit("Mine")
    assert (ana.sync().paused, texts(memory)["faq"]) == (None, "Mine.\n")


def test_an_import_from_another_branch_goes_only_to_a_branch_or_from_ci(team, ana, memory):
    ana.git("checkout", "-qb", "topic")
    ana.write(ops=OPS + NEVER)
    ana.commit("Never")
    with pytest.raises(Refused, match="--branch"):
        import_folder(ana.backend, ana.folder, project="notes")
    memory.branches.fork("topic")
    import_folder(ana.backend, ana.folder, project="notes", branch="topic", git=True)
    assert (texts(memory)["ops"], team.log(branch="topic")[0]) == (OPS, ("Ana", "Never"))

    robin_pushes(team)
    ci = team.clone("CI", "--depth=1")
    ci.git("checkout", "-q", "--detach")
    assert import_folder(ci.backend, ci.folder, project="notes", prune=True).modified == 1
    ana.git("fetch", "-q")
    assert not ana.sync().git.conflicts
    assert texts(memory)["ops"] == OPS.replace("ten", "five")


@pytest.mark.parametrize("address", ["the same", "another"])
def test_a_shallow_clone_of_a_draft_does_not_publish_it(team, ana, memory, address):
    team.robin.git("checkout", "-qb", "wip")
    team.robin.write(faq="Draft.\n")
    team.robin.push("Draft")
    ci = team.clone("CI", "--depth=1", "--branch=wip")
    if address == "another":
        ci.git("remote", "set-url", "origin", "https://mirror.example.com/handbook")
    for options in ({}, {"git": True}):
        with pytest.raises(Refused, match="--branch"):
            import_folder(ci.backend, ci.folder, project="notes", **options)
    assert (ci.sync().paused, texts(memory)["faq"]) == ("on wip", FAQ)


def test_a_worktree_that_is_linked_to_a_branch_follows_its_own_git_branch(team, ana, memory, tmp_path):
    ana.git("worktree", "add", "-qb", "topic", tmp_path / "topic")
    topic = Clone(team, "Ana", tmp_path / "topic")
    robin_pushes(team)
    ana.pull()
    ana.sync()
    topic.write(ops=OPS + NEVER)
    topic.commit("Never")
    assert topic.sync(branch="idea").paused is None
    assert texts(memory, "idea")["ops"] == OPS.replace("ten", "five") + NEVER
    assert texts(memory)["ops"] == OPS.replace("ten", "five")
    topic.git("checkout", "-qb", "other")
    assert topic.sync().paused == "on other"


@pytest.mark.parametrize("options", [["--sparse"], ["--sparse", "--filter=blob:none"]])
def test_a_sparse_clone_removes_nothing_and_writes_nothing_outside(team, ana, memory, agent, options):
    cy = team.clone("Cy", *options)
    agent.pages.save([Edit("sub/new", "New.\n")])
    cy.sync()
    team.robin.write(**{"sub/leave": "Mondays are free.\n"})
    robin_pushes(team)
    cy.pull()
    cy.sync()
    assert (cy.is_clean, "five" in texts(memory)["ops"], "sub/leave" in texts(memory)) == (True, True, True)
    ana.git("fetch", "-q")
    ana.sync()
    assert texts(memory)["sub/leave"] == "Mondays are free.\n"


@pytest.mark.parametrize("fence", ["", "```\n"])
def test_new_conflict_markers_are_refused_by_name_outside_a_code_block(backend, make_folder, fence):
    folder = make_folder({"ops.md": OPS, "quote.md": ">>>>>>> > deep\n"})
    sync_folder(backend, link_to(backend, folder))
    (folder / "ops.md").write_text(f"{OPS}\n{fence}<<<<<<< HEAD\nA.\n=======\nB.\n>>>>>>> wip\n{fence}")
    refused = sync_folder(backend, link_to(backend, folder)).refused
    assert [file.path for file in refused] == ([] if fence else ["ops.md"])
    assert ("HEAD" in texts(backend.memory("notes"))["ops"]) == bool(fence)


# Rule 3


@pytest.mark.parametrize("command", ["checkout -- .", "restore .", "reset --hard", "stash", "stash -u"])
def test_git_takes_back_only_your_own_unstashed_text(team, ana, memory, agent, command):
    ana.edit("ops", "24", "12")
    ana.write(mine="My page.\n")
    append(agent, "ops", NEVER)
    agent.pages.save([Edit("theirs", "Their page.\n")])
    ana.sync()
    ana.git(*command.split())
    is_stashed = command.startswith("stash")
    if not is_stashed:
        ana.git("clean", "-qfd")
    assert not ana.sync().conflicts
    assert texts(memory)["ops"] == (OPS.replace("24", "12") if is_stashed else OPS) + NEVER
    assert ("mine" in texts(memory), "theirs" in texts(memory)) == (is_stashed, True)
    assert ana.read("ops") == (OPS if is_stashed else OPS + NEVER)
    if is_stashed:
        rewrite(agent, "ops", "queue", "mail queue")
        before = texts(memory)
        ana.git("stash", "pop")
        assert not ana.sync().conflicts
        assert (texts(memory), ana.read("ops")) == (before, before["ops"])


def test_a_file_that_was_put_back_and_then_edited_keeps_what_it_had_received(ana, memory, agent):
    append(agent, "ops", NEVER)
    ana.sync()
    ana.edit("ops", "24", "12")
    ana.sync()
    ana.git("restore", ".")
    ana.edit("ops", "ten", "five")
    assert not ana.sync().conflicts
    assert texts(memory)["ops"] == ana.read("ops") == OPS.replace("ten", "five") + NEVER


def test_a_file_that_is_moved_right_after_its_pull_keeps_its_page(team, ana, memory, agent):
    team.robin.write(new=(text := FAQ.replace("short", "new")))
    team.robin.push("New")
    ana.git("fetch", "-q")
    ana.sync()
    append(agent, "new", NEVER)
    ana.pull()
    ana.write(new=None, plan=text)
    assert not ana.sync().conflicts
    assert ("new" in texts(memory), texts(memory)["plan"]) == (False, text + NEVER)


def test_a_new_file_under_the_name_of_one_that_git_moved_is_a_new_page(ana, memory):
    ana.write(faq=FAQ + "More.\n")
    ana.sync()
    ana.write(faq=None, help=FAQ + "More.\n")
    ana.push("Move")
    ana.write(faq="Nothing yet.\n")
    ana.sync()
    assert (texts(memory)["help"], texts(memory)["faq"]) == (FAQ + "More.\n", "Nothing yet.\n")


def test_cleaning_a_moved_file_away_removes_no_page(ana, memory):
    ana.write(faq=None, help=FAQ)
    ana.sync()
    ana.git("clean", "-qf")
    ana.sync()
    assert texts(memory)["help"] == FAQ


def test_your_text_leaves_when_its_stash_is_dropped_and_an_old_stash_holds_back_no_edit(ana, memory):
    ana.edit("ops", "24", "12")
    ana.sync()
    ana.git("stash")
    for text in (OPS, OPS + NEVER, OPS):
        ana.write(ops=text)
        ana.sync()
        assert texts(memory)["ops"] == text.replace("24", "12")
    ana.git("stash", "drop")
    ana.sync()
    assert texts(memory)["ops"] == OPS


def test_published_text_stays_when_its_author_resets_to_before_it(ana, memory):
    ana.write(ops=OPS + NEVER)
    ana.push("Never")
    ana.sync()
    ana.git("reset", "-q", "--hard", "HEAD~1")
    ana.sync()
    assert (texts(memory)["ops"], ana.is_clean) == (OPS + NEVER, True)


def test_a_file_that_became_another_branchs_version_waits(ana, memory):
    ana.git("checkout", "-qb", "wip")
    ana.write(ops=OPS + NEVER)
    ana.commit("Draft")
    ana.git("checkout", "-q", "main")
    ana.git("checkout", "wip", "--", "ops.md")
    assert "wip" in ana.sync().conflicts[0].why
    assert texts(memory)["ops"] == OPS
    ana.git("reset", "-q", "--hard")
    assert (ana.sync().conflicts, memory.branches.list().total) == ((), 0)


def test_no_clone_gets_a_loose_copy_of_anothers_edit_or_of_the_folds_pages(team, ana, memory):
    bo = team.clone("Bo")
    bo.sync()
    ana.write(ops=OPS + NEVER, new="New.\n")
    ana.sync()
    memory.captures.add([NewCapture("region: eu-west")])
    assert "facts" in texts(memory)
    bo.sync()
    assert bo.is_clean
    ana.push("Mine")
    bo.pull()
    assert not bo.sync().has_news


# Rule 4


def on_memory(clone, form="%s"):
    return clone.git("log", "--reverse", f"--format={form}", "origin/main..memory").splitlines()


@everywhere
def test_each_commit_goes_back_once_and_what_is_older_as_one(team, ana, memory, agent):
    ana.git("checkout", "-qb", "wip")
    append(agent, "ops", NEVER, "Old one")
    append(agent, "faq", "More.\n", "Old two")
    ana.sync(commit_to="memory")
    agent.pages.rename("faq", "help")
    agent.pages.save([Edit("sub/leave", None), Edit("new", "New.\n")], message="Tidy")
    memory.captures.add([NewCapture("region: eu-west")])
    assert ana.sync().git.made == 2
    head = ana.git("rev-parse", "memory")
    assert (ana.sync().git.made, ana.git("rev-parse", "memory")) == (0, head)
    assert on_memory(ana) == ["Add what the memory has and git lacks", "Rename faq to help", "Tidy"]
    assert ana.git("ls-tree", "-r", "--name-only", "memory").split() == ["help.md", "new.md", "ops.md"]
    assert (ana.is_clean, len(ana.git("worktree", "list").splitlines())) == (True, 1)


def test_a_checkouts_own_edit_is_not_committed_with_an_agents(ana, memory, agent):
    ana.edit("ops", "24", "12")
    ana.sync(commit_to="memory")
    append(agent, "ops", NEVER)
    ana.sync()
    assert (ana.git("show", "memory:ops.md") + "\n", ana.read("ops")) == (OPS + NEVER, OPS.replace("24", "12"))


def test_a_change_that_builds_on_an_unpushed_edit_is_committed_after_that_push(ana, memory, agent):
    ana.edit("ops", "24", "12")
    ana.sync(commit_to="memory")
    agent.pages.save([Edit("ops", wanted := OPS.replace("Backups run every 24 hours.\n\nCall the desk.\n", "Bye.\n"))])
    assert ana.sync().git.made == 0
    ana.push("Twice a day")
    ana.sync()
    assert ana.git("show", "memory:ops.md") + "\n" == wanted


def test_a_page_is_committed_again_once_the_moved_copy_of_its_file_is_gone(ana, memory, agent):
    ana.write(faq=None, help=FAQ)
    ana.sync(commit_to="memory")
    ana.git("restore", ".")
    ana.sync()
    ana.write(help=None)
    ana.sync()
    (name,) = texts(memory).keys() - {"ops", "sub/leave"}
    append(agent, name, "More.\n")
    ana.sync()
    assert ana.git("show", f"memory:{name}.md").endswith("More.")


def test_no_commit_on_the_way_takes_out_what_a_settled_clash_kept(team, ana, memory, agent):
    ana.sync(commit_to="memory")
    agent.pages.save([Edit("new", "The agent's.\n")])
    team.robin.write(new="Robin's.\n")
    team.robin.push("New")
    ana.pull()
    ana.sync()
    (clash,) = memory.branches.diff("git-main").conflicts
    both = Resolution("new", "content", content="The agent's.\nRobin's.\n", version=clash.version)
    memory.branches.resolve("git-main", [both])
    memory.branches.merge("git-main")
    ana.sync()
    assert "-Robin's." not in ana.git("log", "-p", "main..memory")
    assert ana.git("show", "memory:new.md") == "The agent's.\nRobin's."


def test_the_branch_grows_beside_a_teammates_push_and_is_cut_afresh_when_deleted(team, ana, memory, agent):
    ana.sync(commit_to="memory")
    append(agent, "ops", NEVER, "One")
    ana.sync()
    ana.git("push", "-q", "origin", "memory")
    robin_pushes(team)
    ana.pull()
    ana.sync()
    rewrite(agent, "ops", "queue", "mail queue")
    assert ana.sync().git.push == "git push origin memory"
    assert len(on_memory(ana)) == 2
    ana.git("branch", "-qD", "memory")
    assert "--force-with-lease" in ana.sync().git.push
    assert ana.git("show", "memory:ops.md") + "\n" == texts(memory)["ops"]


def test_after_a_squash_only_what_git_still_lacks_is_on_the_branch(team, ana, memory, agent):
    ana.sync(commit_to="memory")
    append(agent, "ops", NEVER, "One")
    ana.sync()
    team.robin.git("pull", "-q", "--squash", ana.root, "memory")
    team.robin.push("Squash")
    append(agent, "ops", "\nNor the mail.\n", "Two")
    ana.sync()
    ana.pull()
    ana.sync()
    assert on_memory(ana) == ["Two"]


def test_a_change_that_the_team_reverts_is_undone_on_trunk(team, ana, memory, agent):
    ana.sync(commit_to="memory")
    append(agent, "ops", NEVER)
    ana.sync()
    team.robin.git("pull", "-q", ana.root, "memory")
    team.robin.git("revert", "--no-edit", "HEAD")
    team.robin.git("push", "-q")
    ana.pull()
    assert ana.sync().git.unmerged == 0
    assert texts(memory)["ops"] == OPS


def test_a_word_that_a_reviewer_changes_before_the_squash_is_taken_in(team, ana, memory, agent):
    ana.sync(commit_to="memory")
    append(agent, "ops", "\nKeep twelve spare disks in the rack at all times.\n")
    ana.sync()
    team.robin.git("pull", "-q", "--squash", ana.root, "memory")
    team.robin.edit("ops", "twelve", "sixteen")
    team.robin.push("Squash")
    ana.pull()
    done = ana.sync()
    assert (done.git.conflicts, done.git.unmerged, texts(memory)["ops"]) == ((), 0, ana.read("ops"))


@posix
def test_what_a_hook_reformats_is_no_clash_when_it_comes_back(team, ana, memory, agent):
    ana.sync(commit_to="memory")
    hook = ana.root / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\nsed 's/^[*] /- /' ops.md >new && mv new ops.md && git add ops.md\n")
    hook.chmod(0o755)
    append(agent, "ops", "\n* Tea\n")
    ana.sync()
    ana.git("push", "-q", "origin", "memory:main")
    ana.pull()
    assert (ana.sync().git.conflicts, texts(memory)["ops"]) == ((), f"{OPS}\n- Tea\n")


@posix
def test_a_page_whose_path_git_ignores_or_has_as_a_link_holds_back_no_other(team, ana, memory, agent):
    (team.robin.root / ".gitignore").write_text("private.md\n")
    (team.robin.folder / "link.md").symlink_to("ops.md")
    team.robin.push("Link")
    ana.pull()
    ana.sync(commit_to="memory")
    agent.pages.save([Edit(name, "Text.\n") for name in ("link", "private", "new")])
    assert ana.sync().git.problem is None
    assert ana.git("diff", "--name-only", "main", "memory") == "new.md"


def test_a_redaction_cuts_the_branch_afresh(ana, memory, agent):
    ana.sync(commit_to="memory")
    append(agent, "ops", "\nThe door's code is swordfish.\n")
    ana.sync()
    memory.redact("swordfish")
    ana.sync()
    assert "code is" in ana.git("log", "-p", "memory")
    assert "swordfish" not in ana.git("log", "-p", "memory")


def test_a_persons_commit_on_the_branch_stays(ana, memory, agent):
    ana.sync(commit_to="memory")
    append(agent, "ops", NEVER, "One")
    ana.sync()
    ana.git("checkout", "-q", "memory")
    ana.edit("ops", "24", "12")
    ana.commit("By hand")
    rewrite(agent, "ops", "ten", "five")
    assert "checked out" in ana.sync().git.problem
    ana.git("checkout", "-q", "main")
    ana.sync()
    assert ana.git("show", "memory:ops.md") + "\n" == OPS.replace("24", "12").replace("ten", "five") + NEVER


@posix
def test_a_hook_that_refuses_changes_nothing_and_is_not_asked_again_unbidden(ana, memory, agent, tmp_path):
    ana.sync(commit_to="memory")
    hook, runs = ana.root / ".git/hooks/pre-commit", tmp_path / "runs"
    hook.write_text(f"#!/bin/sh\necho >>'{runs}'\ngrep -q Never ops.md || exit 0\necho 'Never say never'\nexit 1\n")
    hook.chmod(0o755)
    append(agent, "faq", "More.\n")
    append(agent, "ops", NEVER)
    assert "Never say never" in ana.sync().git.problem
    assert "Never say never" in sync_folder(ana.backend, ana.link, retries_commit=False).git.problem
    assert (ana.git("branch", "--list", "memory"), runs.read_text()) == ("", "\n\n")
    hook.unlink()
    assert ana.sync().git.made == 2


def test_a_commit_keeps_the_files_form_and_a_secret_that_the_memory_masked(team, ana, memory, agent):
    line = f"Use ghp_{'x7Kq2mZp9Lw4' * 3} here.\r\n"
    (team.robin.folder / "keys.mdx").write_bytes(f"{line}\r\nAsk Ana.\r\n".encode())
    team.robin.push("Keys")
    ana.git("fetch", "-q")
    ana.sync(commit_to="memory")
    rewrite(agent, "keys", "Ana", "Bo")
    ana.pull()
    assert not ana.sync().refused
    ana.git("checkout", "-q", "memory")
    assert (ana.folder / "keys.mdx").read_bytes() == f"{line}\r\nAsk Bo.\r\n".encode()


@pytest.mark.parametrize("name", ["main", "a..b", "-x"])
def test_a_name_that_will_not_do_is_refused_before_anything_happens(team, name):
    with pytest.raises(InvalidInput):
        team.clone("Ana").sync(commit_to=name)
    assert team.backend.projects().total == 0


# Commands, watching and older links


def test_the_commands(team, backend, agent):
    ana, options = team.clone("Ana"), ["--db", backend.location, "--project", "notes"]

    def ran(*arguments):
        return run(*arguments, *options)

    assert ran("sync", ana.folder, "--commit-to", "memory").status == 0
    append(agent, "ops", NEVER)
    assert "git push origin memory" in ran("sync", ana.folder).out
    ana.git("checkout", "-qb", "wip")
    for command in ("sync", "status"):
        done = ran(command, ana.folder, "--json")
        assert (done.status, json.loads(done.out)["paused"]) == (1, "on wip")
    ana.git("checkout", "-q", "main")
    assert ran("sync", ana.folder, "--no-commit").status == 0
    assert ana.read("ops") == OPS + NEVER


def test_no_commit_in_any_clone_ends_what_a_deleted_clone_began(team, backend, ana, agent):
    team.clone("Bo").sync(commit_to="memory")
    append(agent, "ops", NEVER)
    assert not ana.sync().incoming
    assert run("sync", ana.folder, "--no-commit", "--db", backend.location).status == 0
    assert ana.read("ops") == OPS + NEVER


def test_watching_notices_a_fetch_and_goes_on_after_a_pause(team, ana, memory):
    stop, reports = threading.Event(), SimpleQueue()
    watcher = threading.Thread(target=lambda: [reports.put(one) for one in watch(ana.backend, ana.link, stop)])

    def wait_for(condition):
        while not condition(reports.get(timeout=20)):
            pass

    watcher.start()
    try:
        reports.get(timeout=20)
        ana.git("checkout", "-qb", "wip")
        wait_for(lambda report: report.paused)
        ana.write(faq="Draft.\n")
        ana.commit("Draft")
        robin_pushes(team)
        ana.git("fetch", "-q")
        wait_for(lambda report: report.git.commits)
        ana.git("checkout", "-q", "main")
        wait_for(lambda report: not report.paused)
    finally:
        stop.set()
        watcher.join()
    assert (texts(memory)["faq"], texts(memory)["ops"]) == (FAQ, OPS.replace("ten", "five"))


def test_a_folder_that_synced_as_a_plain_one_carries_on(team, backend, agent):
    """As a link from 0.3.0 does, which took a checkout for a plain folder."""
    ana = team.clone("Ana")
    (ana.root / ".git").rename(ana.root.parent / "away")
    ana.edit("faq", "short", "brief")
    ana.sync()
    append(agent, "ops", NEVER)
    agent.pages.save([Edit("sub/leave", None)])
    ana.sync()
    (ana.root.parent / "away").rename(ana.root / ".git")
    os.utime(record_path(ana.folder, backend.location, "notes"), (1e9, 1e9))
    robin_pushes(team)
    ana.git("stash", "--", "ops.md")
    ana.pull()
    done = ana.sync()
    assert (done.conflicts, done.git.conflicts) == ((), ())
    assert texts(team.memory) == {"ops": OPS.replace("ten", "five") + NEVER, "faq": FAQ.replace("short", "brief")}
    assert team.author_of("ops", "five") == "Robin"


def test_a_new_file_in_place_of_a_cleaned_one_does_not_replace_its_page(ana, memory, agent):
    agent.pages.save([Edit("plans", FAQ)])
    ana.sync()
    ana.git("clean", "-qfd")
    ana.write(plans="Hire two people in spring.\n")
    ana.sync()
    assert FAQ in texts(memory)["plans"]


def test_a_file_that_is_moved_and_edited_is_still_the_page_that_the_memory_has_renamed(ana, memory, agent):
    agent.pages.rename("faq", "answers")
    ana.write(faq=None, questions=FAQ + "One more.\n")
    assert not ana.sync().conflicts
    assert {name: text for name, text in texts(memory).items() if FAQ in text} == {"answers": FAQ + "One more.\n"}


def test_a_file_that_moves_while_it_clashes_keeps_its_text(team, ana, memory, agent):
    hiring = "Hire two people in spring, and one in autumn.\n"
    agent.pages.save([Edit("plans", FAQ)])
    ana.write(plans=hiring)
    ana.push("Plans")
    ana.sync()
    ana.write(plans=None, hiring=hiring)
    assert [file.path for file in ana.sync().refused] == ["hiring.md"]
    ana.push("Move")
    waits_on = ana.sync().git.waits_on
    assert ana.read("hiring") == hiring
    assert memory.pages.read("plans", branch=waits_on).content == hiring


def test_a_page_stays_while_its_move_onto_another_page_waits(team, ana, memory, agent):
    agent.pages.save([Edit("answers", OPS + NEVER)])
    team.robin.write(faq=None, answers=FAQ)
    team.robin.push("Move")
    ana.pull()
    waits_on = ana.sync().git.waits_on
    assert memory.pages.read("faq").content == FAQ
    assert {change.name for change in memory.branches.diff(waits_on).conflicts} >= {"answers"}


def test_a_file_is_not_replaced_while_its_own_page_is_withheld(team, ana, memory, agent):
    """The page has a new name and Bo's unpushed edit, so Ana cannot be given it. A new page has its old name."""
    bo = team.clone("Bo")
    bo.edit("faq", "number 1 is short", "number 1 is long")
    bo.sync()
    ana.write(answers=FAQ, faq=None)
    ana.sync()
    agent.pages.save([Edit("faq", NEVER)])
    ana.write(faq=FAQ.replace("number 7 is short", "number 7 is Ana's"))
    ana.git("add", "faq.md")
    ana.sync()
    assert "Ana's" in ana.read("faq")


def test_of_two_edited_files_for_one_page_neither_loses_its_edit(team, ana, memory):
    ana.write(faq=None, questions=FAQ)
    ana.sync()
    team.robin.edit("faq", "number 4 is short", "number 4 is Robin's")
    team.robin.push("Four")
    ana.pull()
    ana.edit("faq", "number 0 is short", "number 0 is long")
    ana.edit("questions", "number 7 is short", "number 7 is long")
    ana.sync()
    assert "number 0 is long" in ana.read("faq")
    assert "number 7 is long" in ana.read("questions")
    ana.sync()
    assert texts(memory)["questions"].count("is long") == 2
