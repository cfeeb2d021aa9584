"""The installed command, in a real terminal."""

import os
import shlex
import sys
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import pytest

from innernet_tui.engine import open_engine
from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the probe starts programs with Linux's setsid")


@pytest.fixture
def store(tmp_path):
    with closing(open_engine(tmp_path / "memory.db", Actor("tester", "cli"))) as backend:
        backend.create_project("atlas", edits=[Edit("pricing", "Seats cost $12. \x1b]0;owned\x07\n")])
        yield backend


def terminal(store, program=("-m", "innernet_tui"), **environment):
    from benchmarks.probe import Probe

    command = [sys.executable, *program, "--db", store.location]
    return Probe(command, None, os.environ | environment, (100, 30))


def test_fork_edit_outside_review_and_merge(store, tmp_path):
    script = tmp_path / "editor.py"
    script.write_text("import pathlib, sys\npathlib.Path(sys.argv[1]).write_text(input('New text? ') + '\\n')\n")
    with terminal(store, EDITOR=shlex.join([sys.executable, str(script)])) as probe:
        probe.wait_for("Handoffs")
        probe.press_until("fusage\r", "atlas ▸ usage")
        probe.press_until("3", "Seats cost $12. ␛]0;owned␇")
        probe.press_until("E", "New text?")
        probe.press_until("Stops cost a cent.\r", "Saved pricing on usage")
        probe.press_until("2\r", "usage → trunk")
        probe.press_until("m", "message")
        probe.press_until("\r", "1 merged")
        store.memory("atlas").handoffs.write("From another process.")
        probe.wait_for("From another")
        probe.send("q")
        probe.settle(quiet=30)
        assert probe._process.wait(30) == 0
    assert store.memory("atlas").pages.read("pricing").content == "Stops cost a cent.\n"


def test_a_draft_survives_a_kill(store):
    with terminal(store) as probe:
        probe.wait_for("Handoffs")
        probe.press_until("3e\x1b[200~Precious words. \x1b[201~", "draft, not saved yet")
    with terminal(store) as probe:
        probe.wait_for("1 draft")
        probe.press_until("3e", "Precious words. Seats")


def test_no_color_sends_no_colour_and_still_shows_the_selection(store):
    with terminal(store, NO_COLOR="1") as probe:
        probe.wait_for("Handoffs")
        probe.press_until("3e", "ctrl+s save")
        probe.settle()
        cells = [cell for row in probe._cells() for cell in row]
        assert [cell.data for cell in cells if cell.reverse] == ["S"]
        probe.press_until("esc", "Handoffs")
        probe.settle()
        cells += [cell for row in probe._cells() for cell in row]
    assert {(cell.fg, cell.bg) for cell in cells} == {("default", "default")}
    assert "pricing" in "".join(cell.data for cell in cells if cell.reverse)


def test_the_cursor_leaves_no_trail(store):
    store.memory("atlas").pages.save([Edit(f"page-{number}", f"Text {number}.\n") for number in range(6)])
    with terminal(store) as probe:
        probe.wait_for("Handoffs")
        probe.press_until("?", "Keys")
        probe.settle(quiet=1)  # by now every stylesheet is loaded
        probe.press_until("q3", "Text 0.")
        for number in (1, 2, 3):
            probe.press_until("j", f"Text {number}.")
        probe.settle()
        assert [line[2:12].strip() for line in probe.text.splitlines() if line.startswith("│▎")] == ["page-3"]


def test_bytes_that_are_not_utf_8_cost_no_text(store):
    with terminal(store) as probe:
        probe.wait_for("Handoffs")
        probe.press_until("3e", "ctrl+s save")
        os.write(probe._fd, b"\x1b[200~caf\xe9 au lait \x1b[201~")
        probe.wait_for("caf� au lait Seats")


def test_being_told_to_stop_keeps_the_last_key_and_ends_cleanly(store):
    with terminal(store) as probe:
        probe.wait_for("Handoffs")
        probe.press_until("HLast words.", "Last words.")
        probe._process.terminate()
        probe.settle(quiet=30)
        assert probe._process.wait(30) == 0
    with terminal(store) as probe:
        probe.wait_for("1 draft")
        probe.press_until("H", "Last words.")


def test_a_long_page_says_that_it_is_opening(store):
    store.memory("atlas").pages.save([Edit("long", "Some words.\n" * 25_000)])
    with terminal(store) as probe:
        probe.wait_for("Handoffs")
        probe.press_until("3", "Some words.")
        with patch.object(probe._stream, "feed", wraps=probe._stream.feed) as feed:
            probe.press_until("e", "ctrl+s save")
    assert "loading…".encode() in b"".join(call.args[0] for call in feed.call_args_list)


def test_saving_in_one_app_leaves_anothers_draft_of_the_same_page(store):
    with terminal(store) as saving, terminal(store) as leaving:
        for probe in (saving, leaving):
            probe.wait_for("Handoffs")
            probe.press_until("3e", "ctrl+s save")
        leaving.press_until("\x1b[200~Precious words. \x1b[201~", "draft, not saved yet")
        saving.press_until("\x1b[200~Other words. \x1b[201~", "draft, not saved yet")
        saving.press_until("\x13", "Saved pricing")
    with terminal(store) as probe:
        probe.wait_for("Handoffs")
        probe.press_until("3e", "Precious words. Seats")


def test_what_keys_repaint_is_what_a_full_repaint_gives(store):
    store.memory("atlas").pages.save([Edit(f"頁-{number}", f"漢字 {number}.\n" * number) for number in range(1, 40)])
    with terminal(store) as probe:
        probe.wait_for("Handoffs")
        probe.press_until("3G", "漢")
        for key in "kkkkkkkkkkkkkky4j3kjk":
            probe.press(key, quiet=0.05)
        probe.settle(quiet=1)
        repainted = probe._cells()
        probe.press("?")
        probe.press("q")
        probe.settle(quiet=1)
        assert probe._cells() == repainted


@pytest.mark.parametrize(
    ("broken", "key"),
    [
        ("innernet_tui.ui.kit.app.BaseApp.action_switch_theme", "\x14"),
        ("innernet_tui.ui.kit.frame.painted.Header.paint", "\x14"),
        ("innernet_tui.engine.handoffs.LocalHandoffs.write", "\x13"),
        ("innernet_tui.engine.memory.LocalMemory.revision", ""),
    ],
    ids=["in a key", "in painting", "in a write", "in the polling"],
)
def test_a_bug_ends_in_one_message_with_the_terminal_restored_and_the_draft_kept(store, tmp_path, broken, key):
    fuse = tmp_path / "fuse"
    script = f"""
import os, pkgutil, innernet_tui.cli
owner, _, name = {broken!r}.rpartition(".")
works = getattr(pkgutil.resolve_name(owner), name)
def breaks(*arguments, **options):
    return 1 / 0 if os.path.exists({str(fuse)!r}) else works(*arguments, **options)
setattr(pkgutil.resolve_name(owner), name, breaks)
innernet_tui.cli.main()
"""
    with terminal(store, program=("-c", script)) as probe:
        probe.wait_for("Handoffs")
        probe.press_until("HLast words.", "Last words.")
        with patch.object(probe._stream, "feed", wraps=probe._stream.feed) as feed:
            fuse.touch()
            probe.send(key)
            probe.settle(quiet=30)
        assert probe._process.wait(30) == 2
    said = b"".join(call.args[0] for call in feed.call_args_list).partition(b"\x1b[?1049l")[2].decode()
    assert "Unexpected ZeroDivisionError: division by zero. Your drafts are kept." in said
    assert said.count("\n") == 1
    with terminal(store) as probe:
        probe.wait_for("1 draft")
        probe.press_until("H", "Last words.")


def test_a_store_that_is_moved_away_takes_no_save_until_it_is_back(store, tmp_path):
    here, away = Path(store.location), tmp_path / "away.db"
    with terminal(store) as probe:
        probe.wait_for("Handoffs")
        probe.press_until("3e\x1b[200~Precious words. \x1b[201~", "draft, not saved yet")
        here.rename(away)
        probe.wait_for("store unavailable")
        probe.press_until("\x13", "✗")
        away.rename(here)
        probe.press_until("\x13", "Saved pricing")
    assert store.memory("atlas").pages.read("pricing").content.startswith("Precious words.")


def test_nothing_is_drawn_while_a_review_is_being_read(store):
    memory = store.memory("atlas")
    memory.branches.fork("usage")
    memory.pages.save([Edit("pricing", "Stops cost a cent.\n")], branch="usage")
    with terminal(store) as probe:
        probe.wait_for("Handoffs")
        probe.press_until("j\r", "usage → trunk")
        probe.settle(quiet=1.2)  # home, which is hidden, still wakes twice a second
