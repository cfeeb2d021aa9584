"""`diff --no-texts` asks for none."""

from tests.cli.harness import data, ok


def test_only_the_names_come(tmp_path):
    store = ("--db", tmp_path / "memory.db")
    ok("create", "atlas", *store)
    ok("save", "pricing", *store, stdin="By the seat.\n")
    assert "seat" in ok("diff", "trunk", *store)
    (patch,) = data("diff", "trunk", "--no-texts", *store)["patches"]
    assert (patch["change"]["name"], patch["before"], patch["after"]) == ("pricing", None, None)
