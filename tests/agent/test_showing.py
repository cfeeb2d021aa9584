"""The context command and screen show what an agent gets."""

import json
import subprocess
import sys

from innernet_tui.json_values import to_json
from innernet_tui.ui.home.app import InnernetApp
from tests.contract.support import save
from tests.ui.driver import drive


def run(backend, *arguments):
    command = [sys.executable, "-m", "innernet_tui", "context", *arguments, "--db", backend.location]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_the_command_gives_the_same_context(backend, atlas):
    assert json.loads(run(backend, "the", "trial", "--json").stdout) == to_json(atlas.context("the trial"))
    refused = run(backend, "trial", "--budget", "5")
    assert (refused.returncode, refused.stderr) == (2, "error: The budget must be from 300 to 20,000 tokens.\n")


async def test_the_screen_follows_the_intent_and_the_memory(backend, atlas):
    atlas.handoffs.write("Half [bold]done\x1b[31m.")
    async with drive(InnernetApp(backend, "atlas", None), (120, 50)) as user:
        await user.see("▸ trunk")
        await user.idle()
        await user.do("A")
        await user.see("an overview", "Four people.", "Half [bold]done")
        await user.type("what is the price")
        await user.see("the present", "price: $12", f"{atlas.context('what is the price').tokens}/2,000 tokens")
        assert "$9" not in user.text
        await user.do("ctrl+u")
        await user.type("what was the price")
        await user.see("the past too", "was $9")
        save(atlas, {"deals": "A lower price for schools.\n"})
        await user.see("A lower price for schools.")
        await user.do("pagedown")
        await user.see('{"focus":[{"ref":"ledger:pricing"')
        await user.do("tab", "tab", "escape")
        await user.see("▸ trunk")
        await user.idle()
