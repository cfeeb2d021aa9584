import shutil
import threading
from contextlib import closing
from queue import SimpleQueue

import pytest

from innernet_tui.engine import open_engine
from innernet_tui.errors import Refused
from innernet_tui.folders import links
from innernet_tui.folders.sync_folder import default_branch, folder_status, sync_folder
from innernet_tui.folders.watch import watch
from innernet_tui.model.actors import Actor
from innernet_tui.model.log import LogFilter
from innernet_tui.model.pages import Edit
from tests.folders.conftest import PRICING, files_in, link_to, on_both_disks, rewrite, settle, someone_else, texts

pytestmark = on_both_disks
everywhere = pytest.mark.parametrize("backend", ["sqlite", "postgres", "remote"], indirect=True)
FAQ = "".join(f"Answer number {number} is short.\n" for number in range(8))


@pytest.fixture
def folder(backend, make_folder):
    folder = make_folder({"pricing.md": PRICING, "faq.md": FAQ, "team.md": "Ana.\n"})
    sync_folder(backend, link_to(backend, folder))
    return folder


@pytest.fixture
def memory(backend, folder):
    return backend.memory("notes")


@pytest.fixture
def sync(backend, folder):
    return lambda branch=None, **options: sync_folder(backend, link_to(backend, folder, branch=branch), **options)


def summary(changes):
    return sorted((change.status, change.name, change.old_name) for change in changes)


@everywhere
def test_one_commit_makes_both_agree_as_status_said(backend, folder, memory, sync):
    (folder / "pricing.md").write_text(PRICING.replace("nine", "ten"))
    (folder / "faq.md").unlink()
    (folder / "help.md").write_text(FAQ + "One more.\n")
    (folder / "team.md").unlink()
    rewrite(memory, "pricing", "$12", "$15")
    memory.pages.save([Edit("new/page", "New.\n")])
    before = memory.revision(), files_in(folder), memory.history.log().total
    planned = folder_status(backend, link_to(backend, folder))
    assert (memory.revision(), files_in(folder)) == before[:2]

    done = sync()
    sent = [("modified", "help", "faq"), ("modified", "pricing", None), ("removed", "team", None)]
    assert summary(done.outgoing) == summary(planned.outgoing) == sent
    assert summary(done.incoming) == summary(planned.incoming) == [("added", "new/page", None), sent[1]]
    assert files_in(folder) == {f"{name}.md": text.encode() for name, text in texts(memory).items()}
    assert texts(memory)["pricing"] == PRICING.replace("nine", "ten").replace("$12", "$15")
    assert memory.history.log().total == before[2] + 1
    assert memory.history.log(where=LogFilter("help")).total == 2


@everywhere
def test_a_clash_leaves_the_file_until_the_merge(folder, memory, sync):
    (folder / "pricing.md").write_text(mine := PRICING.replace("$12", "$13"))
    rewrite(memory, "pricing", "$12", "$15")
    branch = sync().waits_on
    revision = memory.revision()
    assert sync().conflicts[0].path == "pricing.md"
    assert ((folder / "pricing.md").read_text(), memory.revision()) == (mine, revision)
    settle(memory, branch, "trunk")
    assert not sync().conflicts
    assert "$15" in (folder / "pricing.md").read_text()


def test_a_file_that_went_back_past_someone_elses_change_waits_and_holds_back_no_other(backend, folder, memory, sync):
    rewrite(someone_else(backend), "pricing", "$12", "$15")
    sync()
    (folder / "pricing.md").write_text(PRICING.replace("$12", "$15").replace("nine", "ten"))
    sync()
    (folder / "pricing.md").write_text(PRICING)
    (folder / "team.md").unlink()
    before = texts(memory)["pricing"]
    assert {change.name for change in sync().conflicts} == {"pricing"}
    (folder / "pricing.md").write_text(PRICING + "More.\n")
    assert len(sync().conflicts) == 1
    assert texts(memory) == {"pricing": before + "More.\n", "faq": FAQ}

    (folder / "pricing.md").write_text(before + "More.\n")
    assert not sync().conflicts
    assert memory.branches.list().total == 0


@pytest.mark.parametrize("mishap", ["emptied", "gone", "another disk"])
def test_a_folder_that_is_not_there_removes_no_page(folder, memory, sync, make_folder, mishap):
    shutil.rmtree(folder)
    if mishap != "gone":
        make_folder({"other.md": "Else.\n"} if mishap == "another disk" else {})
    with pytest.raises(Refused):
        sync()
    assert len(texts(memory)) == 3


def test_an_ignored_or_unreadable_file_is_no_removal_and_is_not_removed(folder, memory, sync):
    (folder / ".gitignore").write_text("faq.md\n")
    (folder / "team.md").write_bytes(b"\xff")
    assert [file.path for file in sync().refused] == ["team.md"]
    assert len(texts(memory)) == 3
    memory.pages.save([Edit("faq", None), Edit("team", "Bo.\n")])
    sync()
    assert files_in(folder).items() >= {"faq.md": FAQ.encode(), "team.md": b"\xff"}.items()


@pytest.mark.parametrize("side", ["files", "pages"])
def test_removing_a_lot_asks_first_but_moving_does_not(folder, memory, sync, side):
    memory.pages.save([Edit(f"old/{number}", f"Page {number}.\n") for number in range(11)])
    sync()
    (folder / "old").rename(folder / "new")
    assert len(sync().outgoing) == 11
    if side == "files":
        shutil.rmtree(folder / "new")
    else:
        memory.pages.save([Edit(f"new/{number}", None) for number in range(11)])
    with pytest.raises(Refused, match="11 of the 14"):
        sync()
    assert len(texts(memory) if side == "files" else files_in(folder)) == 14
    sync(ask=lambda doubt: None)
    assert len(texts(memory)) == len(files_in(folder)) == 3


@pytest.mark.parametrize("fate", ["deleted", "made anew", "rewound"])
def test_a_project_that_is_not_the_same_stops_the_sync(tmp_path, make_folder, fate):
    store, folder = tmp_path / "own" / "memory.db", make_folder({"a.md": "A.\n"})
    with closing(open_engine(store, Actor("ana", "cli"))) as backend:
        sync_folder(backend, link := link_to(backend, folder))
        backup = list(backend.memory("notes").backup())
        sync_folder(backend, link_to(backend, make_folder({"b.md": "B.\n"})))
    shutil.rmtree(store.parent)
    with closing(open_engine(store, Actor("ana", "cli"))) as backend:
        backend.restore(backup) if fate == "rewound" else backend.create_project(
            "notes" if fate == "made anew" else "x"
        )
        for number in range(5 * (fate != "deleted")):
            backend.memory("notes").pages.save([Edit("c", f"{number}\n")])
        with pytest.raises(Refused, match="--unlink"):
            sync_folder(backend, link)
        assert set(files_in(folder)) == {"a.md", "b.md"}
        links.remove_link(link)
        sync_folder(backend, link)
        assert {"a", "b"} <= texts(backend.memory("notes")).keys()


def test_a_file_that_changes_during_the_sync_is_not_overwritten(folder, memory, sync):
    rewrite(memory, "pricing", "$12", "$15")
    memory.pages.save([Edit("team", None), Edit("new", "Theirs.\n")])
    typed = {"pricing.md": PRICING.replace("nine", "ten"), "team.md": "Ana and Bo.\n", "new.md": "Mine.\n"}

    def type_meanwhile(work):
        for path, text in typed.items():
            (folder / path).write_text(text)

    assert not sync(inspect=type_meanwhile).incoming
    assert files_in(folder) == {path: text.encode() for path, text in (typed | {"faq.md": FAQ}).items()}
    assert len(sync().conflicts) == 2
    assert (folder / "pricing.md").read_text() == typed["pricing.md"].replace("$12", "$15")


def test_a_folder_on_a_branch_goes_on_after_the_merge(folder, memory, sync):
    (folder / "team.md").write_text("Ana and Bo.\n")
    assert sync("agent").branch == "agent"
    assert texts(memory)["team"] == "Ana.\n"
    memory.branches.merge("agent")
    rewrite(memory, "pricing", "$12", "$15")
    assert summary(sync("agent").incoming) == [("modified", "pricing", None)]
    (folder / "team.md").write_text("Ana, Bo and Cy.\n")
    assert sync("agent").branch == "agent-2"
    assert texts(memory)["team"] == "Ana and Bo.\n"


def test_an_agent_on_a_protected_trunk_syncs_with_its_own_branch(backend, folder, memory):
    memory.branches.protect(on=True)
    agent = backend.acting_as(Actor("agent", "mcp"))
    for text in ("Bo.\n", "Cy.\n"):
        (folder / "team.md").write_text(text)
        done = sync_folder(agent, link_to(agent, folder))
        assert (texts(memory, done.branch)["team"], (folder / "team.md").read_text()) == (text, text)
    assert texts(memory)["team"] == "Ana.\n"


def test_an_agents_own_folder(backend, memory, disk):
    def stamped(kind, day, text):
        return f"---\ntype: {kind}\nmodified: 2026-01-0{day}\n---\n{text}"

    (folder := disk / ".claude/projects/app/memory").mkdir(parents=True)
    link = link_to(backend, folder, branch=default_branch(folder))
    (folder / "me.md").write_text(stamped("user", 1, "Likes tea.\n"))
    (folder / "app.md").write_text(stamped("project", 1, PRICING))
    (folder / "MEMORY.md").write_text("- [Me](me.md): likes tea\n- [App](app.md): prices\n")
    assert {file.path for file in sync_folder(backend, link).skipped} == {"me.md", "MEMORY.md"}
    assert texts(memory, link.branch).keys() - texts(memory).keys() == {"app"}

    memory.pages.save([Edit("app", stamped("project", 3, PRICING.replace("$12", "$15")))], branch=link.branch)
    (folder / "app.md").write_text(stamped("project", 2, PRICING.replace("nine", "ten")))
    sync_folder(backend, link._replace(personal=True))
    assert (folder / "app.md").read_text() == stamped(
        "project", 3, PRICING.replace("nine", "ten").replace("$12", "$15")
    )
    assert {"me", "MEMORY"} <= texts(memory, link.branch).keys()


@pytest.mark.parametrize("backend", ["remote"], indirect=True)
def test_an_index_is_sent_only_while_all_that_it_sums_up_is_known_not_to_be_personal(backend, memory, disk):
    (folder := disk / "agent").mkdir()
    link = link_to(backend, folder)
    (folder / "app.md").write_text("Prices.\n")
    (folder / "MEMORY.md").write_text("- [App](app.md): prices\n")
    sync_folder(backend, link)
    (folder / "MEMORY.md").write_text("- [App](app.md): prices\n- [Me](me.md): likes tea\n")  # me.md is still to come
    sync_folder(backend, link)
    assert texts(memory)["MEMORY"] == "- [App](app.md): prices\n"
    assert "likes tea" in (folder / "MEMORY.md").read_text()


def test_watching_follows_both_sides_and_waits_for_a_save_in_two_steps(backend, folder, memory):
    stop, reports = threading.Event(), SimpleQueue()
    watcher = threading.Thread(
        target=lambda: [reports.put(one) for one in watch(backend, link_to(backend, folder), stop)]
    )

    def next_change():
        while not ((report := reports.get(timeout=30)).incoming or report.outgoing or report.conflicts):
            pass
        return summary(report.incoming), summary(report.outgoing)

    watcher.start()
    try:
        reports.get(timeout=30)
        rewrite(memory, "pricing", "$12", "$15")
        assert next_change() == ([("modified", "pricing", None)], [])
        commits = memory.history.log().total
        (folder / "faq.md").rename(folder / "faq.md~")
        stop.wait(0.2)
        (folder / "faq.md").write_text("")
        stop.wait(0.2)
        (folder / "faq.md").write_text(FAQ + "More.\n")
        assert next_change() == ([], [("modified", "faq", None)])
    finally:
        stop.set()
        watcher.join()
    assert memory.history.log().total == commits + 1


def test_a_move_that_waits_with_its_edit_lands_after_the_merge(folder, memory, sync):
    (folder / "pricing.md").unlink()
    (folder / "plans.md").write_text(PRICING.replace("$12", "$13"))
    rewrite(memory, "pricing", "$12", "$15")
    settle(memory, sync().waits_on, "trunk")
    sync()
    assert texts(memory)["plans"] == (folder / "plans.md").read_text() == PRICING.replace("$12", "$15")
    assert "pricing" not in texts(memory)


def test_two_files_that_clash_with_one_page_wait_in_turn(folder, memory, sync):
    memory.pages.rename("pricing", "plans")
    (folder / "plans.md").write_text("A page of my own.\n")
    branch = sync().waits_on
    (folder / "pricing.md").write_text(PRICING.replace("$12", "$13"))
    rewrite(memory, "plans", "$12", "$15")
    assert [file.path for file in sync().refused] == ["pricing.md"]
    assert texts(memory, branch)["plans"] == "A page of my own.\n"


def test_both_sides_make_the_same_move(folder, memory, sync):
    rewrite(memory, "pricing", "$12", "$15")
    memory.pages.rename("pricing", "plans")
    (folder / "pricing.md").rename(folder / "plans.md")
    assert not sync().conflicts
    assert (folder / "plans.md").read_text() == texts(memory)["plans"] == PRICING.replace("$12", "$15")
