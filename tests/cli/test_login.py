"""What `login` says to do next."""

from tests.cli.harness import run


def test_it_tells_how_to_name_the_server_unless_that_is_done(sqlite_server, monkeypatch):
    url, key = sqlite_server.url, sqlite_server.key("lead")
    assert "set INNERNET_URL" in run("login", url, stdin=key).err
    monkeypatch.setenv("INNERNET_URL", url)
    ran = run("login", url, stdin=key)
    assert (ran.status, ran.err) == (0, "To join a project, ask its owner to run `innernet-tui room add lead`.\n")
