"""Commands that read work where the store's folder cannot be written."""

import os
import shutil
import subprocess

import pytest

from innernet_tui.connect import open_store
from tests.cli.harness import COMMAND, ok


@pytest.mark.skipif(not shutil.which("setpriv"), reason="needs a way to keep even root from writing")
@pytest.mark.parametrize("is_open_elsewhere", [False, True])
def test_reads_see_the_newest_write_and_writes_say_why_not(atlas, is_open_elsewhere):
    def sandboxed(*arguments):
        no_override = [] if os.geteuid() else ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"]
        return subprocess.run([*no_override, *COMMAND, *arguments], capture_output=True, encoding="utf-8")

    elsewhere = open_store(str(atlas), "mcp")
    if is_open_elsewhere:
        elsewhere.projects()
    ok("save", "team", stdin="Four people.\n")  # which the search index does not have yet
    for file in atlas.parent.iterdir():
        file.chmod(0o400)
    atlas.parent.chmod(0o500)
    try:
        assert "Four people" in sandboxed("context", "How many people?").stdout
        assert "MCP tools" in sandboxed("handoff", "write", "Done.").stderr
    finally:
        atlas.parent.chmod(0o700)
        elsewhere.close()
