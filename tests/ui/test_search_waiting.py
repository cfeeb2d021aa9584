"""What the search and captures screens say while they wait, and when they narrow."""

import threading

import pytest

from innernet_tui.model.captures import NewCapture
from innernet_tui.model.pages import Edit
from innernet_tui.ui.home.app import InnernetApp
from tests.ui.driver import drive


async def test_search_says_nothing_matches_only_once_it_knows(backend, memory):
    if not backend.is_local:
        pytest.skip("Only a local store can be held from here.")
    memory.pages.save([Edit("refunds", "Refunds are paid in five days.\n")])
    locked, done = threading.Event(), threading.Event()

    def keep_the_index_waiting():
        with memory.scope.writing():
            locked.set()
            done.wait(20)

    async with drive(InnernetApp(backend, "atlas", None), (120, 30)) as user:
        await user.see("▸ trunk")
        await user.idle()
        await user.do("S")
        writer = threading.Thread(target=keep_the_index_waiting)
        writer.start()
        assert locked.wait(20)
        try:
            await user.press(*"refnuds")
            await user.see("searching…")
            assert "Nothing" not in user.text
        finally:
            done.set()
            writer.join()
        await user.see("Refunds are paid", "not exact")
        await user.do(*"zzzz")
        await user.see("Nothing matches.")


async def test_the_captures_can_be_filtered(backend, memory):
    memory.captures.add([NewCapture("Réunion moved"), NewCapture("Cache tiles")], fold=False)
    async with drive(InnernetApp(backend, "atlas", None), (120, 30)) as user:
        await user.see("▸ trunk")
        await user.idle()
        await user.do("6", "/", *"reunion", "enter")
        await user.see("Réunion moved")
        assert "Cache tiles" not in user.text
