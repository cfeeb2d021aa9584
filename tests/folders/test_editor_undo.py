"""While a folder is watched, an editor's undo is an edit like any other. A checkout still waits."""

import os
import subprocess

import pytest

from innernet_tui.folders.recent_saves import RecentSaves
from innernet_tui.folders.sync_folder import sync_folder
from tests.folders.conftest import PRICING, link_to, rewrite, texts

RAISED = PRICING.replace("$12", "$130")


@pytest.fixture
def folder(make_folder):
    return make_folder({"pricing.md": PRICING, "team.md": "Ana.\n"})


@pytest.fixture
def save(backend, folder):
    """Write these pages' files, and sync as a watcher does. Gives the names of those that wait."""
    saves = RecentSaves()

    def save(now=0.0, **pages):
        for name, text in pages.items():
            (folder / f"{name}.md").write_text(text)
        status = sync_folder(backend, link_to(backend, folder), inspect=lambda work: saves.mark_undo(work, now))
        return [change.name for change in status.conflicts]

    save()
    return save


@pytest.mark.parametrize("backend", ["sqlite", "remote"], indirect=True)
def test_undo_and_redo_land(backend, save):
    for text in (RAISED, PRICING, RAISED, RAISED + "More.\n", PRICING):
        assert save(pricing=text) == []
        assert texts(backend.memory("notes"))["pricing"] == text


def test_an_undo_past_what_the_file_received_waits(backend, save):
    save(pricing=RAISED)
    rewrite(backend.memory("notes"), "pricing", "nine", "ten")
    save()
    assert save(pricing=PRICING) == ["pricing"]


def test_files_that_go_back_together_wait(save):
    save(pricing=RAISED, team="Ana and Ben.\n")
    assert save(pricing=PRICING, team="Ana.\n") == ["pricing", "team"]


def test_a_text_from_long_ago_waits(save):
    save(pricing=RAISED)
    assert save(now=86_400.0, pricing=PRICING) == ["pricing"]


@pytest.mark.parametrize("command", ["checkout -- .", "restore .", "stash", "reset --hard"])
def test_in_git_an_undo_lands_and_a_checkout_waits(folder, save, command):
    def git(words):
        identity = ("-c", "user.name=Ana", "-c", "user.email=ana@example.com")
        subprocess.run(["git", *identity, *words.split()], cwd=folder, check=True, capture_output=True)

    for words in ("init", "add .", "commit -m start"):
        git(words)
    os.utime(folder / ".git" / "index", (1, 1))
    assert save(pricing=RAISED) == save(pricing=PRICING) == save(pricing=RAISED) == []
    git(command)
    assert save() == ["pricing"]
