"""The captures screen, and what home shows of a repo."""

from contextlib import asynccontextmanager

import pytest

from innernet_tui.model.captures import NewCapture
from innernet_tui.model.pages import Edit
from innernet_tui.ui.home.app import InnernetApp
from tests.ui.driver import drive


@pytest.fixture
def captured(memory):
    memory.captures.add([NewCapture("fact: pricing: per seat", "cli")])
    commit = NewCapture(
        "fact: pricing: usage-based\n\nTeams [/] asked\x1b[2J.", "git", sha="9f3c2e1" + "0" * 33, branch="main"
    )
    memory.captures.add([commit], fold=False)
    return memory


@asynccontextmanager
async def on_captures(backend, size=(120, 30)):
    async with drive(InnernetApp(backend, "atlas", None), size) as user:
        await user.see("▸ trunk")
        await user.idle()
        await user.do("6")
        yield user


async def test_it_shows_what_waits_and_one_key_folds_it(backend, captured):
    async with on_captures(backend) as user:
        await user.see("main 9f3c2e10 fact: pricing: usage-based", "1 to fold", "awaits a fold", "Teams [/] asked␛[2J.")
        await user.do("]")
        assert "per seat" not in user.text
        await user.do("]", "F")
        await user.see(
            "Folded 1 capture into facts, findings, recent-changes.", "→ pricing: per seat → usage-based, in facts"
        )
        assert "to fold" not in user.text
        await user.do("enter")
        await user.see("Changes", "~ facts", "~ recent-changes")


async def test_home_shows_the_repo_line_and_folds(backend, captured):
    async with drive(InnernetApp(backend, "atlas", None), (120, 30)) as user:
        await user.see("main 9f3c2e10 fact: pricing: usage-based", "1 to fold")
        await user.do("F")
        await user.until(lambda: "to fold" not in user.text)
    assert captured.captures.list().pending == 0


async def test_a_failed_fold_says_why(backend, captured, monkeypatch):
    monkeypatch.setenv("INNERNET_FOLD_MERGE", "perhaps")
    async with on_captures(backend) as user:
        await user.do("F")
        await user.see("INNERNET_FOLD_MERGE is 'perhaps'", "1 to fold")


async def test_a_new_capture_appears_and_no_size_breaks_it(backend, memory):
    async with on_captures(backend, (80, 24)) as user:
        await user.see("No captures yet")
        memory.captures.add([NewCapture("定价 " * 200, sha="a" * 40, branch="b" * 150, unmerged=True)])
        await user.see("not merged", "listed in in-progress")
        for size in ((40, 10), (8, 3), (200, 50)):
            await user.resize(*size)
        await user.see("atlas ▸ captures", "aaaaaaa 定价")


async def test_a_page_shows_its_stale_path_and_a_key_fixes_it(backend, memory):
    memory.pages.save([Edit("firing", "It lives in `src/kiln.py`.\n")])
    async with drive(InnernetApp(backend, "atlas", None), (80, 24)) as user:
        await user.see("▸ trunk")
        await user.do("3")
        await user.see("It lives in")
        memory.captures.add([NewCapture("Tidy", sha="a" * 40, moves=(("src/kiln.py", "lib/kiln.py"),))], fold=False)
        await user.see("W 1 stale: src/kiln.py → lib/kiln.py")
        await user.do("W")
        await user.see("stale path")
        await user.do("f")
        await user.see("No warnings are left.")
        await user.do("escape")
        await user.until(lambda: "It lives in" in user.text and "stale:" not in user.text)
    assert memory.pages.read("firing").content == "It lives in `lib/kiln.py`.\n"
