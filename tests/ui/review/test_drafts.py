"""EditedText that is not saved yet."""

import os
import shutil
import threading

import platformdirs
import pytest

from innernet_tui.model.branches import Resolution
from innernet_tui.model.pages import Ref
from innernet_tui.ui.editing.project_drafts import DraftSubject, EditedText, ProjectDrafts, unsaved
from innernet_tui.ui.home.app import InnernetApp
from innernet_tui.ui.kit import external_editor
from innernet_tui.ui.kit.draft_files import DraftFile, stored_drafts
from tests.ui.driver import PATIENCE, drive
from tests.ui.review.story import contested, diverge


def test_a_draft_is_flushed_to_the_disk_but_not_by_the_key_that_saves_it(monkeypatch):
    flushed, threads = threading.Event(), set()

    def fsync(descriptor):
        threads.add(threading.current_thread())
        if os.fstat(descriptor).st_size == len('{"text": "Mine.", "key": ["page"]}'):
            flushed.set()

    monkeypatch.setattr(os, "fsync", fsync)
    DraftFile("page").save({"text": "Mine."})
    assert flushed.wait(PATIENCE)
    assert threading.current_thread() not in threads


def settle(memory):
    memory.branches.resolve("idea", [Resolution("plan", "branch")])


def settle_and_merge(memory):
    settle(memory)
    memory.branches.merge("idea")


async def type_in_a_conflict(review, memory):
    contested(memory)
    async with review() as user:
        await user.do("e")
        await user.type("Mine ")


@pytest.mark.parametrize(
    "meanwhile",
    [
        settle,
        settle_and_merge,
        lambda memory: memory.branches.drop("idea", Ref("plan", "dimension")),
        lambda memory: (settle(memory), memory.branches.park("idea")),
    ],
)
async def test_typed_text_is_offered_if_its_conflict_went_while_the_app_was_closed(review, backend, memory, meanwhile):
    await type_in_a_conflict(review, memory)
    meanwhile(memory)
    async with drive(InnernetApp(backend, "atlas")) as user:
        await user.see("1 draft")
        await user.do("ctrl+r")
        await user.see("conflict on idea")
        await user.do("enter", "y")
        await user.see("its conflict is gone", "Mine - price")
        assert user.app.clipboard.startswith("Mine - price")
        await user.do("ctrl+g", "y")
        await user.gone("draft")


@pytest.mark.parametrize("meanwhile", [lambda memory: None, lambda memory: memory.branches.park("idea")])
async def test_a_draft_of_a_conflict_that_is_still_there_leads_to_its_review(review, backend, memory, meanwhile):
    await type_in_a_conflict(review, memory)
    meanwhile(memory)
    async with drive(InnernetApp(backend, "atlas")) as user:
        await user.see("1 draft")
        await user.do("ctrl+r", "enter")
        await user.see("→ trunk", "Mine - price")


async def test_choices_alone_are_not_counted_as_a_draft(review, backend, memory):
    contested(memory)
    async with review() as user:
        await user.do("t")
    assert len(stored_drafts()) == 1
    assert unsaved(ProjectDrafts(backend.location, "atlas")) == []


async def test_a_draft_from_a_memory_that_is_gone_can_be_moved_to_a_file(backend, memory, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (taken := tmp_path / "plan-draft.md").write_text("Someone else's.")
    ProjectDrafts("/moved/memory.db", "old").keep(DraftSubject("dimension", "plan"), EditedText("Mine.\n", "", ""))
    async with drive(InnernetApp(backend, "atlas")) as user:
        await user.see("1 draft")
        await user.do("ctrl+r")
        await user.see("in old of another memory")
        await user.do("enter", "w", "enter")
        await user.see("Choose another name")
        await user.do("x", "enter")
        await user.gone("1 draft")
    assert (taken.read_text(), (tmp_path / "plan-draft.mdx").read_text()) == ("Someone else's.", "Mine.\n")


def test_what_an_outside_editor_saved_is_listed_in_any_encoding():
    lent, aside = DraftFile("mergetool", "/repo/notes.md"), DraftFile("other")
    lent.save({"work": []})
    lent.lend("Saved before the crash.")
    aside.lend("caf\udce9")
    aside.set_aside()
    assert {one.text for one in unsaved(ProjectDrafts("here", "atlas"))} == {"Saved before the crash.", "caf\udce9"}


async def test_typed_text_is_handed_back_from_a_page_that_is_not_in_view(review, memory):
    diverge(memory, *({"a": f"{word}.\n", "b": f"{word}!\n"} for word in ("Old", "One", "Another")))
    async with review() as user:
        await user.do("e", "x", "escape", "l")
        memory.branches.resolve("idea", [Resolution("a", "branch")])
        await user.see("a is no longer in conflict")


async def test_an_edit_that_was_given_up_can_be_redone(review, memory):
    contested(memory)
    async with review() as user:
        await user.do("e")
        await user.type("Mine ")
        await user.do("ctrl+g")
        await user.gone("Mine")
        await user.do("U")
        await user.see("Mine - price", "as you typed it")


@pytest.mark.skipif(not shutil.which("true"), reason="it stands in for an editor that does not wait")
async def test_an_editor_that_does_not_wait_is_explained(review, memory, monkeypatch):
    contested(memory)
    monkeypatch.setenv("EDITOR", "true")
    monkeypatch.setattr(external_editor, "_AT_ONCE_SECONDS", PATIENCE)
    async with review() as user:
        await user.do("E")
        await user.see("came straight back")


async def test_the_editor_stays_open_while_its_draft_cannot_be_kept(review, memory):
    contested(memory)
    folder = platformdirs.user_state_path("innernet-tui", appauthor=False)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "drafts").touch()
    async with review() as user:
        await user.do("H", "x", "escape")
        await user.see("new handoff", "Cannot keep a draft")
        assert user.app.message[0].endswith("ctrl+g gives it up.")
