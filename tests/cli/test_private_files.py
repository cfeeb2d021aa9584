"""Stores and backups are readable by their owner alone."""

from tests.cli.harness import ok
from tests.systems import posix


@posix
def test_a_store_and_a_backup_are_private_even_in_place_of_an_open_file(tmp_path):
    store, backup = tmp_path / "memory.db", tmp_path / "atlas.backup"
    ok("create", "atlas", "--db", store)
    ok("backup", backup, "--db", store)
    assert {file.stat().st_mode & 0o777 for file in (store, backup)} == {0o600}
    backup.chmod(0o644)
    ok("backup", backup, "--force", "--db", store)
    assert backup.stat().st_mode & 0o777 == 0o600
