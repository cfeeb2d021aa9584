"""An editor saves text that it opened before the file received someone else's change."""

import json

import pytest

from innernet_tui.folders.export_folder import export_folder
from innernet_tui.folders.import_folder import import_folder
from innernet_tui.folders.sync_folder import folder_status, sync_folder
from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit, Ref
from tests.folders.conftest import here_and_remote, link_to, rewrite, settle, someone_else, texts
from tests.folders.team import Team

OPS = """# Ops

Deploy on Monday.

Backups run nightly, and they are kept for thirty days in the second region, where the desk can restore any of them.

- [ ] Rotate the keys before the audit
- [ ] Buy milk

Call the desk.
"""
LINE = ("Call the desk.\n", "Call the desk.\n\nNever restart the queue by hand.\n")
WORD = ("thirty", "ninety")
REMOVAL = ("- [ ] Buy milk\n", "")
TICK = ("[ ] Rotate", "[x] Rotate")
TUESDAY = ("Monday", "Tuesday")


def changed(*edits):
    text = OPS
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return text


class Desk:
    """One user's linked folder, which is a plain one or a git checkout."""

    def __init__(self, backend, root, is_checkout):
        self.backend, self.memory, self.theirs = backend, backend.memory("notes"), someone_else(backend)
        if is_checkout:
            self.team = Team(backend, root, {"ops": OPS, "other": "Other.\n"}, prefix="docs")
            self.clone = self.team.clone("Dana")
            self.folder = self.clone.folder
        else:
            self.folder = root / "notes"
            self.folder.mkdir()
            (self.folder / "ops.md").write_text(OPS)
            (self.folder / "other.md").write_text("Other.\n")
        self.file, self.link = self.folder / "ops.md", link_to(backend, self.folder)
        self.sync()

    def sync(self):
        return sync_folder(self.backend, self.link)

    def receive(self, *edits):
        for edit in edits:
            rewrite(self.theirs, "ops", *edit)
            assert self.sync().incoming

    def save(self, *edits):
        self.file.write_text(changed(*edits))
        return self.sync()

    def page(self, branch=None):
        return texts(self.memory, branch)["ops"]


@pytest.fixture(params=["plain", "checkout"])
def desk(request, backend, tmp_path):
    return Desk(backend, tmp_path, request.param == "checkout")


@pytest.fixture
def plain(backend, tmp_path):
    return Desk(backend, tmp_path, is_checkout=False)


def paths(changes):
    return [change.path for change in changes]


@pytest.mark.parametrize(
    ("received", "typed"),
    [
        ([LINE], TUESDAY),
        ([LINE], ("Call the desk", "Call the front desk")),
        ([WORD], TUESDAY),
        ([WORD], ("any of them", "each of them")),
        ([REMOVAL], ("the audit", "the yearly audit")),
        ([TICK], ("the audit", "the yearly audit")),
        ([TICK], ("[ ] Buy", "[x] Buy")),
        ([LINE, WORD, REMOVAL, TICK], TUESDAY),
    ],
)
def test_the_undoing_waits_and_the_edit_lands(plain, received, typed):
    plain.receive(*received)
    done = plain.save(typed)
    assert plain.page() == changed(*received, typed)
    assert plain.page(done.waits_on) == plain.file.read_text() == changed(typed)


@here_and_remote
def test_both_halves_are_reported_and_no_other_file_is_held_back(desk):
    desk.receive(LINE, TICK)
    (desk.folder / "other.md").write_text("Another.\n")
    desk.file.write_text(changed(TUESDAY))
    for report in (folder_status(desk.backend, desk.link), desk.sync()):
        assert (sorted(paths(report.outgoing)), paths(report.conflicts)) == (["ops.md", "other.md"], ["ops.md"])
    assert texts(desk.memory) == {"ops": changed(LINE, TICK, TUESDAY), "other": "Another.\n"}

    revision, again = desk.memory.revision(), desk.sync()
    assert (paths(again.outgoing), paths(again.conflicts), desk.memory.revision()) == ([], ["ops.md"], revision)
    (desk.folder / "other.md").unlink()
    assert [change.status for change in desk.sync().outgoing] == ["removed"]


@pytest.mark.parametrize("fate", ["dropped", "merged", "mended"])
def test_saved_twice_and_then_settled(desk, fate):
    desk.receive(LINE)
    desk.save(TUESDAY)
    branch = desk.save(TUESDAY, TICK).waits_on
    assert desk.page() == changed(LINE, TUESDAY, TICK)
    if fate == "dropped":
        desk.memory.branches.drop(branch, Ref("ops"))
    elif fate == "merged":
        desk.memory.branches.merge(branch)
    else:
        desk.file.write_text(changed(LINE, TUESDAY, TICK))
    assert not desk.sync().conflicts
    expected = changed(TUESDAY, TICK) if fate == "merged" else changed(LINE, TUESDAY, TICK)
    assert desk.page() == desk.file.read_text() == expected
    if fate != "merged":  # the editor is still open
        assert desk.save(TUESDAY, TICK, WORD).conflicts
        assert desk.page() == changed(LINE, TUESDAY, TICK, WORD)


def test_an_editor_that_was_opened_between_two_changes(desk):
    desk.receive(LINE, LINE[::-1])
    assert desk.save(LINE, TUESDAY).conflicts
    assert desk.page() == changed(TUESDAY)


def test_an_editor_that_was_opened_many_changes_ago(plain):
    plain.receive(LINE, *[(f"Ops{'!' * number}\n", f"Ops{'!' * (number + 1)}\n") for number in range(12)])
    before = plain.page()
    plain.save(TUESDAY)
    assert plain.page() == before.replace(*TUESDAY)


def test_an_edit_of_words_that_the_editor_never_showed_waits_too(desk):
    desk.receive(LINE, ("Monday", "Friday"))
    branch = desk.save(TUESDAY, TICK).waits_on
    assert (desk.page(), desk.page(branch)) == (changed(LINE, ("Monday", "Friday"), TICK), changed(TUESDAY, TICK))


def test_an_edit_of_what_was_received_is_an_edit(desk):
    desk.receive(LINE, WORD)
    assert not desk.save(LINE, ("by hand", "by yourself"), ("thirty", "sixty")).conflicts
    assert desk.page() == desk.file.read_text()


def test_once_an_edit_is_sent_what_was_received_may_be_taken_out(desk):
    desk.receive(LINE)
    desk.save(LINE, TUESDAY)
    assert not desk.save(TUESDAY).conflicts
    assert desk.page() == changed(TUESDAY)


@pytest.mark.parametrize("ticked_in", ["the file", "the app"])
@pytest.mark.parametrize("is_first", [True, False])
def test_undoing_your_own_edit_is_an_edit_also_beside_someone_elses(desk, ticked_in, is_first):
    if not is_first:
        rewrite(desk.theirs, "ops", *LINE)
    if ticked_in == "the file":
        desk.save(TICK)
    else:
        rewrite(desk.memory, "ops", *TICK)
    if is_first:
        rewrite(desk.theirs, "ops", *LINE)
    desk.sync()
    assert not desk.save(LINE).conflicts
    assert desk.page() == changed(LINE)


def test_what_came_back_with_a_merged_edit_is_kept(desk):
    rewrite(desk.theirs, "ops", *LINE)
    desk.save(TUESDAY)
    assert desk.save(TUESDAY, TICK).conflicts
    assert desk.page() == changed(LINE, TUESDAY, TICK)


def test_a_page_that_has_moved_on_keeps_that_too(desk):
    desk.receive(LINE)
    rewrite(desk.theirs, "ops", *WORD)
    assert desk.save(TUESDAY).conflicts
    assert desk.page() == changed(LINE, WORD, TUESDAY)


def test_nothing_waits_if_the_page_has_taken_it_back_too(plain):
    plain.receive(LINE)
    rewrite(plain.theirs, "ops", *LINE[::-1])
    assert not plain.save(TUESDAY).conflicts


def test_an_edit_may_be_taken_back_while_the_undoing_waits(plain):
    plain.receive(LINE)
    plain.save(TUESDAY)
    assert plain.save().conflicts
    assert plain.page() == changed(LINE)


def test_removing_the_file_does_not_remove_what_it_never_showed(desk):
    desk.receive(LINE)
    desk.save(TUESDAY)
    desk.file.unlink()
    assert desk.sync().conflicts
    assert desk.page() == changed(LINE, TUESDAY)


@pytest.mark.parametrize("syncs_between", [True, False])
def test_what_a_pull_brought_is_kept(backend, tmp_path, syncs_between):
    desk = Desk(backend, tmp_path, is_checkout=True)
    desk.team.robin.edit("ops", *LINE)
    desk.team.robin.push("After the outage")
    desk.clone.pull()
    if syncs_between:
        desk.sync()
    assert desk.save(TUESDAY).conflicts
    assert desk.sync().conflicts
    assert desk.page() == changed(LINE, TUESDAY)


@pytest.mark.parametrize("is_rebased", [False, True])
def test_undoing_what_you_pushed_is_an_edit(backend, tmp_path, is_rebased):
    desk = Desk(backend, tmp_path, is_checkout=True)
    desk.clone.edit("ops", *TICK)
    desk.clone.commit("Rotated")
    if is_rebased:
        desk.team.robin.write(other="Another.\n")
        desk.team.robin.push("Reworded")
        desk.clone.pull("--rebase")
    desk.clone.git("push", "-q")
    desk.sync()
    assert not desk.save().conflicts
    assert desk.page() == OPS


def test_undoing_your_own_commit_that_came_with_a_pull_is_an_edit(backend, tmp_path):
    desk = Desk(backend.acting_as(Actor("Robin", "cli")), tmp_path, is_checkout=True)
    desk.team.robin.edit("ops", *TICK)
    desk.team.robin.push("Rotated, from the other laptop")
    desk.clone.pull()
    desk.sync()
    assert not desk.save().conflicts


def test_what_a_shared_drive_brought_is_kept(plain):
    rewrite(plain.theirs, "ops", *LINE)
    plain.save(LINE)
    assert plain.save(TUESDAY).conflicts
    assert plain.page() == changed(LINE, TUESDAY)


def test_a_file_that_turns_up_empty_after_a_commit_takes_nothing_back(backend, tmp_path):
    desk = Desk(backend, tmp_path, is_checkout=True)
    desk.save(LINE)
    desk.clone.commit("After the outage")
    desk.file.write_text("")
    assert desk.sync().conflicts
    assert desk.page() == changed(LINE)


@pytest.mark.parametrize("fate", ["removed", "renamed"])
def test_a_file_that_was_taken_away_does_not_come_back_as_a_new_page(plain, fate):
    plain.theirs.pages.save([Edit("ops", None)]) if fate == "removed" else plain.theirs.pages.rename("ops", "running")
    plain.sync()
    before = texts(plain.memory)
    branch = plain.save(TUESDAY).waits_on
    assert plain.sync().conflicts
    assert (texts(plain.memory), plain.page(branch)) == (before, changed(TUESDAY))

    plain.file.write_text("A new page under an old name.\n")
    assert not plain.sync().conflicts
    assert texts(plain.memory) == before | {"ops": "A new page under an old name.\n"}


def test_a_file_that_you_removed_yourself_may_come_back_edited(plain):
    plain.file.unlink()
    plain.sync()
    assert not plain.save(TUESDAY).conflicts


def test_a_node_keeps_the_values_that_it_received(plain):
    file = plain.folder / "db.node.json"
    file.write_text(json.dumps({"size": 1, "old": None, "limits": {"rows": 1, "days": 1}}))
    plain.sync()
    theirs = {"size": 1, "owner": "Bo", "limits": {"rows": 2, "days": 1}}
    plain.theirs.pages.save([Edit("db", json.dumps(theirs), "node")])
    plain.sync()
    file.write_text(json.dumps({"size": 5, "old": None, "limits": {"rows": 1, "days": 7}}))
    assert plain.sync().conflicts
    assert json.loads(texts(plain.memory)["db"]) == theirs | {"size": 5, "limits": {"rows": 2, "days": 7}}


@here_and_remote
def test_an_import_after_an_export(backend, make_folder):
    import_folder(backend, folder := make_folder({"ops.md": OPS}))
    rewrite(someone_else(backend), "ops", *LINE)
    export_folder(backend, "notes", folder)
    imported = import_folder(backend, make_folder({"ops.md": changed(TUESDAY)}))
    assert (imported.modified, paths(imported.conflicts)) == (1, ["ops.md"])
    assert texts(backend.memory("notes"))["ops"] == changed(LINE, TUESDAY)
    settle(backend.memory("notes"), imported.waits_on, "branch")
    assert import_folder(backend, folder).commit is None


def test_a_record_from_the_last_release(plain, private_home):
    (record,) = [path for path in private_home.rglob("folders/*/*.json") if path.name != "link.json"]
    kept = json.loads(record.read_text())
    kept["files"] = {path: entry[:3] for path, entry in kept["files"].items()}
    del kept["git"]
    record.write_text(json.dumps(kept))
    plain.receive(LINE)
    plain.save(TUESDAY)
    assert plain.page() == changed(LINE, TUESDAY)
