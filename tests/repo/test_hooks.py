"""Our hooks beside the repo's own, and in places that are not a shell."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.repo.world import subjects
from tests.systems import posix


def test_a_blocking_pre_commit_hook_still_blocks(plain):
    plain.hook("pre-commit", "#!/bin/sh\nexit 1\n")
    plain.json("init")
    assert plain.git("commit", "--allow-empty", "-m", "No", check=False).returncode == 1


@posix
def test_hooks_that_were_there_keep_their_name_input_and_status(plain):
    shell = plain.hook("post-rewrite", '#!/bin/sh -eu\nread -r old new\necho "${0##*/} $1 $new" >rewritten\nexit 3\n')
    python = plain.hook("post-commit", f"#!{sys.executable}\nopen('ran', 'w').write(__file__)\nraise SystemExit(4)\n")
    before = plain.files()
    plain.json("init")
    plain.git("commit", "-q", "--amend", "-m", "Begin")
    assert subjects(plain) == ["Start", "Begin"]
    assert (plain.path / "rewritten").read_text() == f"post-rewrite amend {plain.git('rev-parse', 'HEAD')}\n"
    assert (plain.path / "ran").read_text().endswith("/post-commit")
    assert subprocess.run([shell, "amend"], cwd=plain.path, input=b"a b\n").returncode == 3
    assert subprocess.run([python], cwd=plain.path).returncode == 4
    plain.settle()
    plain.json("init", "--undo")
    assert {name: data for name, data in plain.files().items() if name not in ("ran", "rewritten")} == before


@posix
def test_a_linked_hook_is_not_written_through_and_a_disabled_one_stays_off(plain):
    tracked = plain.hook("after", "#!/bin/sh\ntouch linked-ran\n", "tools")
    (plain.path / ".git/hooks/post-commit").symlink_to("../../tools/after")
    plain.hook("post-rewrite", "#!/bin/sh\ntouch disabled-ran\n").chmod(0o644)
    plain.json("init")
    plain.git("commit", "-q", "--amend", "-m", "Begin")
    assert tracked.read_text() == "#!/bin/sh\ntouch linked-ran\n"
    assert [file.name for file in plain.path.glob("*-ran")] == ["linked-ran"]


def test_a_repo_with_its_own_hooks_path_is_left_alone_and_given_lines_that_work(plain):
    own = plain.hook("post-commit", "#!/bin/sh\n", "githooks")
    plain.git("config", "core.hooksPath", "githooks")
    linked = plain.json("init")
    assert linked["lines"]["post-commit"] in plain.run("init").out
    assert (own.read_text(), plain.git("config", "core.hooksPath")) == ("#!/bin/sh\n", "githooks")
    assert not (plain.path / ".git/hooks/post-commit").exists()
    assert plain.run("doctor").status == 2
    for hook, line in linked["lines"].items():
        plain.hook(hook, f"#!/bin/sh\n{line}\n", "githooks")
    plain.commit("Through their hook")
    assert subjects(plain)[-1] == "Through their hook"
    assert plain.run("doctor").status == 0


def test_hooks_path_is_set_on_request_unless_it_would_turn_a_hook_off(plain):
    check = plain.hook("pre-push", "#!/bin/sh\nexit 1\n")
    refused = plain.run("init", "--hooks-path")
    assert refused.status == 2 and "pre-push" in refused.err
    assert not (plain.path / ".innernet").exists()
    check.unlink()
    plain.json("init", "--hooks-path")
    assert plain.git("config", "core.hooksPath") == ".innernet/hooks"
    plain.commit("Through the committed hook")
    assert subjects(plain)[-1] == "Through the committed hook"
    plain.json("init", "--undo")
    assert plain.git("config", "core.hooksPath", check=False).returncode == 1


@posix
def test_hooks_that_were_committed_from_windows_are_made_to_run(repo):
    for hook in (repo.path / ".innernet/hooks").iterdir():
        hook.chmod(0o644)
    assert repo.json("init", "--hooks-path")["lines"] == {}
    repo.commit("Through the committed hook")
    assert subjects(repo)[-1] == "Through the committed hook"


def test_an_event_that_was_cut_short_does_not_wait_for_ever(repo):
    event = repo.state / "events" / "1"
    event.write_text("post-commit 12")
    repo.json("sync")
    assert event.exists(), "a hook may still be writing it"
    os.utime(event, (0, 0))
    repo.json("sync")
    assert repo.json("doctor")["ok"]


@posix
def test_a_bare_environment_is_enough(repo, tmp_path):
    identity = ("-c", "user.name=Developer", "-c", "user.email=developer@example.com")
    command = [shutil.which("git"), *identity, "commit", "-q", "--allow-empty", "-m", "From a graphical client"]
    subprocess.run(command, cwd=repo.path, env={"PATH": "/nowhere", "HOME": str(tmp_path)}, check=True)
    assert subjects(repo)[-1] == "From a graphical client"


def test_nothing_that_a_branch_brings_is_run(repo, upstream, tmp_path):
    proof = tmp_path / "ran"
    for hook in ("post-merge", "post-commit", "post-checkout"):
        upstream.hook(hook, f"#!/bin/sh\ntouch '{proof}'\n", ".innernet/hooks")
    for module in ("click.py", "innernet_tui/__init__.py"):
        upstream.commit("Bring code", module, f"open({str(proof)!r}, 'w')\n")
    repo.git("pull", "-q", "--ff-only")
    repo.git("switch", "-qc", "other")
    repo.commit("Afterwards")
    assert subjects(repo)[-1] == "Afterwards"
    assert not proof.exists()


@posix
def test_a_branch_cannot_send_the_log_through_a_link(repo, tmp_path):
    precious = tmp_path / "precious"
    precious.write_text("mine")
    log = repo.path / ".innernet/last-sync.log"
    log.unlink()
    log.symlink_to(precious)
    repo.commit("Anything")
    repo.settle()
    assert precious.read_text() == "mine"


@posix
@pytest.mark.parametrize("shell", ["sh", "bash"])  # on macOS, sh is bash
def test_git_does_not_wait_for_a_memory_that_is_locked(repo, tmp_path, shell):
    hook = repo.path / ".git/hooks/post-commit"
    hook.write_text(hook.read_text().replace("/bin/sh", shutil.which(shell)))
    with closing(sqlite3.connect(tmp_path / "memory.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        repo.commit("While locked")  # its output is piped, so this would hang if the job held a stream
        assert other.execute("SELECT COUNT(*) FROM captures").fetchone() == (2,)
    assert subjects(repo)[-1] == "While locked"


def test_a_missing_program_fails_no_commit_and_loses_none(repo):
    script = repo.state / "hook.sh"
    script.write_text(script.read_text().replace(Path(sys.executable).as_posix(), "/gone/python"))
    assert repo.git("commit", "-q", "--allow-empty", "-m", "Unsent", check=False).stderr == ""
    said = repo.run("doctor").out
    assert "Python that is gone" in said and "1 waiting" in said
    repo.json("init")
    assert subjects(repo)[-1] == "Unsent"


def test_doctor_sends_a_clone_with_an_older_releases_hook_script_to_init(repo):
    script = repo.state / "hook.sh"
    lines = script.read_bytes().splitlines(keepends=True)
    script.write_bytes(b"".join(line for line in lines if b"INNERNET_OWN_COMMIT" not in line))  # as 0.3.0 wrote it
    said = repo.run("doctor").out
    assert "from another release" in said and "innernet-tui init" in said
    repo.json("init")
    assert "FAIL" not in repo.run("doctor").out


@posix
def test_with_a_hook_manager_its_files_are_left_to_it(plain, private_home):
    plain.json("init")
    plain.git("config", "--global", "--unset", "innernet.hooks")
    (plain.path / ".git/hooks/post-commit").rename(plain.path / ".git/hooks/post-commit.legacy")
    managed = plain.hook("post-commit", '#!/bin/sh\n# from pre-commit\n"$0.legacy"\n')
    assert plain.json("doctor")["ok"]

    (plain.path / "lefthook.yml").touch()
    plain.json("init")  # by git's config if it is new enough, and else by reference-transaction
    assert [file for file in managed.parent.glob("post-*") if file.suffix != ".sample"] == [managed]
    plain.hook("post-commit", "#!/bin/sh\n")
    plain.commit("Past the manager")
    assert subjects(plain)[-1] == "Past the manager"
    assert plain.json("doctor")["ok"]
    plain.json("init", "--undo")
    assert not any(b"innernet/" in data for data in plain.files().values())


def test_doctor_tells_of_commits_that_jj_made(repo):
    (repo.path / ".jj").mkdir()
    repo.commit("Made by jj", None, None, GIT_CONFIG_PARAMETERS="'core.hooksPath=/dev/null'")
    assert "1 commit not captured. jj runs no git hooks" in repo.run("doctor").out
    repo.json("sync")
    assert repo.json("doctor")["ok"]
