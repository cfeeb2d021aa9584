"""A folder does not bring back a text that was redacted."""

import pytest

from innernet_tui.folders.export_folder import export_folder
from innernet_tui.folders.import_folder import import_folder
from innernet_tui.folders.sync_folder import sync_folder
from innernet_tui.model.pages import Edit
from tests.folders.conftest import PRICING, link_to, rewrite, settle, texts
from tests.folders.team import Team

SECRET = "swordfish-4711"
PAGE = f"The door code is {SECRET} for now.\n\n{PRICING}"
CLEAN = PAGE.replace(SECRET, "[redacted]")


@pytest.fixture
def folder(backend, make_folder):
    import_folder(backend, folder := make_folder({"door.md": PAGE, "other.md": "Other.\n"}))
    sync_folder(backend, link_to(backend, folder))
    return folder


@pytest.fixture
def memory(backend, folder):
    memory = backend.memory("notes")
    yield memory
    assert not memory.redact(SECRET, dry_run=True).found
    assert memory.verify().ok


@pytest.mark.parametrize("backend", ["sqlite", "remote"], indirect=True)
@pytest.mark.parametrize("hour", ["nine", "ten"])
def test_a_linked_file_loses_the_text_and_keeps_its_edit(backend, folder, memory, hour):
    (folder / "door.md").write_text(PAGE.replace("nine", hour))
    memory.redact(SECRET)
    assert not sync_folder(backend, link_to(backend, folder)).refused
    assert texts(memory)["door"] == (folder / "door.md").read_text() == CLEAN.replace("nine", hour)


@pytest.mark.parametrize("name", ["notes", "checkout"])
def test_imports_again_and_again(backend, folder, memory, make_folder, name):
    memory.redact(SECRET)
    for hour in ("nine", "ten", "six"):
        import_folder(backend, make_folder({"door.md": PAGE.replace("nine", hour)}, name), project="notes")
        assert texts(memory)["door"] == CLEAN.replace("nine", hour)
    export_folder(backend, "notes", make_folder({}, name), force=True)


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_file_in_doubt_is_refused(backend, folder, memory, when):
    memory.redact(SECRET)
    if when == "after":
        sync_folder(backend, link_to(backend, folder))
    (folder / "door.md").write_text(PAGE if when == "after" else f"{PRICING}\nType {SECRET}!\n")
    assert [file.path for file in sync_folder(backend, link_to(backend, folder)).refused] == ["door.md"]


def test_a_text_that_only_waited_on_the_branch(backend, folder, memory):
    (folder / "other.md").write_text(f"Other, with {SECRET} in it.\n")
    rewrite(memory, "other", "Other.", "Something else!")
    branch = sync_folder(backend, link := link_to(backend, folder)).waits_on
    memory.redact(SECRET)
    assert sync_folder(backend, link).conflicts
    settle(memory, branch, "branch")
    sync_folder(backend, link)
    assert (folder / "other.md").read_text() == "Other, with [redacted] in it.\n"


def test_a_file_that_was_merged_and_has_changed_its_extension(backend, folder, memory, make_folder):
    rewrite(memory, "door", "$12", "$15")
    import_folder(backend, make_folder({"door.md": PAGE.replace("nine", "ten")}))
    memory.redact(SECRET)
    (folder / "door.md").unlink()
    import_folder(backend, make_folder({"door.mdx": PAGE.replace("nine", "six")}))
    assert texts(memory)["door"] == CLEAN.replace("$12", "$15").replace("nine", "six")


def test_the_page_no_longer_has_the_mark(backend, folder, memory):
    memory.redact(SECRET)
    memory.pages.save([Edit("door", None)])
    (folder / "door.md").write_text(PAGE.replace("nine", "ten"))
    assert texts(memory, sync_folder(backend, link_to(backend, folder)).waits_on)["door"] == CLEAN.replace(
        "nine", "ten"
    )


def test_only_the_page_has_the_mark(backend, folder, memory):
    memory.pages.save([Edit("other", f"Other.\nIt is {SECRET} now.\n")])
    memory.redact(SECRET)
    (folder / "other.md").write_text(f"First.\n\nOther.\nIt is {SECRET} now.\n")
    sync_folder(backend, link_to(backend, folder))
    assert texts(memory)["other"] == "First.\n\nOther.\nIt is [redacted] now.\n"


def test_a_file_that_was_merged_goes_on_from_what_it_sent(backend, folder, memory, make_folder):
    rewrite(memory, "door", "$12", "$15")
    import_folder(backend, make_folder({"door.md": PAGE.replace("nine", "ten")}))
    memory.redact(SECRET)
    import_folder(backend, make_folder({"door.md": PAGE.replace("nine", "six")}))
    assert texts(memory)["door"] == CLEAN.replace("$12", "$15").replace("nine", "six")


def test_a_file_that_has_received_since_it_last_sent_goes_on_from_that(backend, folder, memory):
    rewrite(memory, "door", "$12", "$15")
    sync_folder(backend, link := link_to(backend, folder))
    memory.redact(SECRET)
    (folder / "door.md").write_text(PAGE.replace("$12", "$16"))
    assert not sync_folder(backend, link).conflicts
    assert texts(memory)["door"] == CLEAN.replace("$12", "$16")


def test_a_file_with_no_base_is_refused_if_in_doubt(backend, folder, memory, make_folder):
    memory.pages.save([Edit("gate", PAGE)])
    memory.redact(SECRET)
    make_folder({"gate.md": f"{PRICING}\nType {SECRET}!\n"})
    assert [file.path for file in sync_folder(backend, link_to(backend, folder)).refused] == ["gate.md"]


def test_a_file_that_comes_back_while_its_removal_waits(backend, folder, memory):
    rewrite(memory, "door", "$12", "$15")
    (folder / "door.md").unlink()
    link = link_to(backend, folder)
    assert sync_folder(backend, link).conflicts
    memory.redact(SECRET)
    (folder / "door.md").write_text(PAGE.replace("nine", "ten"))
    sync_folder(backend, link)
    assert texts(memory)["door"] == CLEAN.replace("$12", "$15").replace("nine", "ten")


def test_a_fresh_checkout_may_be_older_than_the_last_import(backend, folder, memory, make_folder):
    memory.redact(SECRET)
    export_folder(backend, "notes", folder)
    import_folder(backend, make_folder({"door.md": CLEAN.replace("$12", "$15")}))
    checkout = make_folder({"door.md": PAGE.replace("$12", "$15").replace("nine", "ten")}, "checkout")
    import_folder(backend, checkout, project="notes")
    assert texts(memory)["door"] == CLEAN.replace("$12", "$15").replace("nine", "ten")


def test_a_checkout_whose_commits_hold_it_does_not_store_it_again(backend, tmp_path):
    team = Team(backend, tmp_path, {"door": PAGE})
    (ana := team.clone("Ana")).sync()
    team.memory.redact(SECRET)

    def settles_on(text):
        ana.sync()
        assert (texts(team.memory)["door"], team.memory.redact(SECRET, dry_run=True).found) == (text, ())

    ana.write(door=f"{PAGE}\nKnock.\n")
    settles_on(f"{CLEAN}\nKnock.\n")
    ana.push("Knock")
    settles_on(f"{CLEAN}\nKnock.\n")
    team.robin.pull()
    team.robin.edit("door", "Knock.", "Ring.")
    team.robin.push("Ring")
    ana.pull()
    settles_on(f"{CLEAN}\nRing.\n")
    ana = team.clone("Bo")
    settles_on(f"{CLEAN}\nRing.\n")
