"""After `redact` or `delete`, no byte of a server's store or of this machine's state folder holds the text.

The scenario must fill every table, so a new table fails here until the scenario writes the text into it.
"""

import sqlite3
import subprocess
import sys
from contextlib import closing

import platformdirs
import pytest

from innernet_tui.connect.keys import save_key
from innernet_tui.engine.store import captures, contents, vectors, whole_projects
from innernet_tui.engine.store.git_sources import OLD_TIPS, OldTipRow
from innernet_tui.engine.store.sqlite_files import copy_path, keep_copy, remove
from innernet_tui.model.captures import NewCapture
from innernet_tui.model.pages import Edit, Ref
from innernet_tui.ui.editing.project_drafts import ProjectDrafts
from tests.cli.harness import data, ok
from tests.contract.support import head, save
from tests.contract.test_redact import SECRET, leak
from tests.repo.conftest import environment  # noqa: F401
from tests.repo.world import Repo

TRACE = SECRET[2:9].lower().encode()  # the index keeps words in lower case, and less what they share with the last
OF_NO_PROJECT = {"access_keys", "identities", "sign_ins"}


@pytest.fixture
def atlas(server, environment, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.delenv("INNERNET_DB")
    monkeypatch.setenv("INNERNET_URL", server.url)
    monkeypatch.chdir(tmp_path)
    save_key(server.url, server.key("tester"))
    yield server.backend().memory(server.backend().create_project("atlas", tagline=f"All about {SECRET}").slug)
    remove(copy_path(server.db, 2))


@pytest.fixture
def leaked(server, atlas, tmp_path):
    leak(atlas)
    use_git(tmp_path)
    review(server, atlas)
    use_the_command_line(server, atlas)
    fill_what_needs_a_model_or_an_old_release(server)
    keep_copy(server.db, 2)
    assert {table for table, rows in row_counts(server).items() if not rows} == OF_NO_PROJECT - {"access_keys"}
    assert {"drafts", "shown"} <= {file.parent.name for file in files_holding(server)}
    return atlas


def use_git(tmp_path):
    repo = Repo.new(tmp_path / "atlas")
    repo.commit(f"Document {SECRET}", "docs/door.md", f"# Door\n\nType {SECRET}.\n")
    repo.commit(f"Note {SECRET}", "notes/safe.md", f"The safe takes {SECRET}.\n")
    repo.json("init", "--project", "atlas")
    repo.settle()
    repo.json("import", "notes", "--git", "--project", "atlas")
    (repo.path / "notes/safe.md").write_text(f"The safe takes {SECRET}, twice.\n")
    repo.json("import", "notes", "--project", "atlas")


def review(server, memory):
    memory.room.add(f"guard-{SECRET}", role="viewer")
    memory.room.remove(f"guard-{SECRET}")
    agent = server.backend(trigger="mcp").memory("atlas")
    agent.branches.fork("agent")
    agent.pages.save([Edit("clean", f"Now {SECRET}.\n"), Edit("other", "Other.\n")], branch="agent")
    agent.comments.start("agent", f"I used {SECRET}.", page="clean")
    memory.reviews.look("agent", head(memory, "agent").hash)
    memory.branches.diff("agent", warnings=True)
    memory.branches.drop("agent", Ref("clean", "dimension"), reason=f"Not {SECRET}")
    memory.captures.add([NewCapture(f"gate: {SECRET}")])
    save(memory, {f"link-{n}": f"See [it]({SECRET}.md).\n" for n in range(16)})  # fewer are not worth an index
    memory.links.dismiss(memory.links.warnings()[0].id)
    memory.handoffs.write("Done.", git_branch=f"fix-{SECRET}", worktree=f"/srv/{SECRET}")
    memory.inbox.catch_up(handoff=1)
    memory.history.ledger("long")
    memory.links.of("plan")
    assert memory.search(SECRET).hits


def use_the_command_line(server, memory):
    """A save that had to be merged leaves its text in the record of what was shown."""
    save(memory, {"page": "One is red.\n\nTwo is blue.\n"})
    mine = ok("show", "page") + f"\nThe code is {SECRET}.\n"
    save(memory, {"page": "One is pink.\n\nTwo is blue.\n"})
    ok("save", "page", stdin=mine)
    for branch in ("clash", None):
        if branch:
            memory.branches.fork(branch)
        save(memory, {f"about {SECRET}": f"One, on {branch}.\n"}, branch)
    ok("branch", "diff", "clash")
    ProjectDrafts(server.url, "atlas").conflict_draft("idea", Ref("plan", "dimension")).save({"text": SECRET})


def fill_what_needs_a_model_or_an_old_release(server):
    with server.engine.scope("atlas").writing() as tx:
        OLD_TIPS.put(tx, OldTipRow("folder", "trunk", f"{SECRET}/", "0" * 40, 0, 1))
        captures.set_turn(tx, captures.FoldTurn(failure=f"The model said {SECRET}"))
        vectors.turn_on(tx)
        tx.sql.run("INSERT INTO vectors VALUES (?, ?)", (vectors.waiting(tx)[0], SECRET.encode()))


def row_counts(server):
    """Less the tables in which FTS5 keeps an index."""
    with closing(sqlite3.connect(server.db)) as store:
        tables = store.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'text_*_*'")
        return {table: store.execute(f"SELECT COUNT(*) FROM {table}").fetchone()[0] for (table,) in tables.fetchall()}


def files_holding(server, trace=TRACE):
    """They are read by another process: closing a store's file here would drop this one's locks on it."""
    state = platformdirs.user_state_path("innernet-tui", appauthor=False)
    files = [file for file in (*server.db.parent.glob(f"{server.db.name}*"), *state.rglob("*")) if file.is_file()]
    script = f"import sys; print(*(int({trace!r} in open(file, 'rb').read().lower()) for file in sys.argv[1:]))"
    holds = subprocess.check_output([sys.executable, "-c", script, *files]).split()
    return [file for file, held in zip(files, holds, strict=True) if int(held)]


def test_redact(server, leaked):
    ok("redact", "--yes", stdin=SECRET)
    assert files_holding(server) == []
    with server.engine.scope("atlas").reading() as tx:  # texts are stored compressed
        assert not any(SECRET in contents.read(tx, version) for version, _ in whole_projects.stored_texts(tx))
    assert leaked.verify().problems == ()


def test_delete(server, leaked):
    ok("delete", "atlas", "--yes")
    assert files_holding(server) == []
    assert files_holding(server, b"atlas") == []
    left = {table for table, rows in row_counts(server).items() if rows}
    assert left - OF_NO_PROJECT == {"projects", "receipts"}  # a row that keeps the id taken, and emptied ones


def test_redact_reaches_a_comment_that_was_deleted(server, atlas):
    text = "Quagga" + SECRET[::-1]
    atlas.branches.fork("idea")
    for comment in ("Fine.", text):
        thread = atlas.comments.start("idea", comment)
    assert atlas.search(text).hits
    keep_copy(server.db, 2)
    atlas.comments.delete(thread.id)
    assert data("redact", "--yes", stdin=text)["found"] == []
    assert files_holding(server, text[1:].lower().encode()) == []
