"""Which memory a folder's link stays with, and what unlinking it leaves behind."""

from contextlib import closing

from innernet_tui.engine import open_engine
from innernet_tui.folders.links import link_of
from tests.cli.harness import ok
from tests.conftest import TESTER
from tests.folders.conftest import PRICING, rewrite
from tests.folders.team import Team


def test_syncing_a_folder_from_inside_another_does_not_move_its_link(db, command_server, tmp_path, monkeypatch):
    command_server.reset()
    monkeypatch.setenv("INNERNET_API_KEY", command_server.key("tester"))
    for name in ("served", "local"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.md").write_text(f"{name}\n")
    ok("sync", "served", "--remote", command_server.url)
    ok("sync", "local")
    link = link_of(tmp_path / "local")
    monkeypatch.chdir(tmp_path / "served")
    ok("sync", "../local")
    assert link_of(tmp_path / "local") == link


def test_once_the_link_that_commits_is_gone_other_clones_receive_again(db, tmp_path):
    with closing(open_engine(db, TESTER)) as backend:
        team = Team(backend, tmp_path, {"pricing": PRICING})
        dana = team.clone("Dana")
        ok("sync", str(team.robin.folder), "--project", "notes", "--commit-to", "memory")
        rewrite(team.memory, "pricing", "$12", "$15")
        assert not dana.sync().incoming
        ok("sync", "--unlink", str(team.robin.folder))
        assert dana.sync().incoming


def test_a_link_that_commits_is_unlinked_even_if_its_memory_is_gone(db, tmp_path):
    with closing(open_engine(db, TESTER)) as backend:
        folder = Team(backend, tmp_path, {"pricing": PRICING}).robin.folder
    ok("sync", str(folder), "--project", "notes", "--commit-to", "memory")
    db.unlink()
    ok("sync", "--unlink", str(folder))
    assert link_of(folder) is None
