"""The app over a real connection that is slow, cut, or answered by something else."""

from contextlib import asynccontextmanager

import pytest

from innernet_tui.engine.access.keys import revoke_key
from innernet_tui.model.pages import Edit
from innernet_tui.ui.home.app import InnernetApp
from tests.remote.proxy import HTML, JSON
from tests.ui.driver import drive


@pytest.fixture
def app(far):
    @asynccontextmanager
    async def opened(branch=None, project="atlas", ready="▸ trunk"):
        async with drive(InnernetApp(far, project, branch), (160, 36)) as user:
            await user.see(ready)
            await user.idle()
            yield user

    return opened


@pytest.mark.parametrize("project", [None, "atlas"])
async def test_opening_takes_at_most_three_round_trips(app, proxy, project):
    proxy.delay = 0.1
    async with app(project=project):
        assert len(proxy.trips) <= 3, proxy.trips


async def test_a_key_is_answered_before_the_server_is(app, proxy):
    async with app() as user:
        proxy.passing.clear()
        await user.press("3")
        await user.see("loading…")
        await user.press("j")
        assert user.selection.startswith("roadmap")
        proxy.passing.set()
        await user.idle()
        await user.see("Ship the app.")
        assert "$12" not in user.text


async def test_it_says_that_the_server_is_gone_keeps_the_edit_and_reconnects(app, proxy, direct):
    async with app() as user:
        await user.do("3", "e", "x")
        proxy.down = True
        await user.do("ctrl+s")
        await user.see("offline", "x# Pricing")
        proxy.down = False
        await user.gone("offline")
        await user.do("ctrl+s")
    assert direct.pages.read("pricing").content.startswith("x# Pricing")


async def test_a_save_whose_replies_are_all_lost_can_be_made_again(app, proxy, direct):
    before = direct.history.log().total
    async with app() as user:
        await user.do("3", "e", "x")
        proxy.lose_replies = 3
        await user.do("ctrl+s")
        await user.see("may have been applied")
        await user.do("ctrl+s")
        assert user.selection == "pricing"
    assert direct.history.log().total == before + 1


async def test_a_merge_whose_reply_is_lost_is_reported_as_done(app, proxy, direct):
    direct.branches.fork("idea")
    direct.pages.save([Edit("plan", "# Plan\n")], branch="idea")
    async with app("idea", ready="→ trunk") as user:
        proxy.lose_replies = 1
        await user.do("m", "enter")
        await user.see("Merged")
    assert (proxy.lose_replies, direct.branches.get("idea").status) == (0, "merged")


FAILURES = {
    "too many requests": (429, {}, b""),
    "server error (500)": (500, {}, b""),
    "web page (200)": (200, HTML, b"<h1>Sign in</h1>"),
    "wrong shape": (200, JSON, b"{}"),
    "did not accept the key": (401, {}, b""),
    "lacks the route": (404, {}, b""),
}


@pytest.mark.parametrize("words", FAILURES)
async def test_a_failure_while_it_is_open_is_told_and_passes(app, proxy, words):
    async with app() as user:
        proxy.answer = FAILURES[words]
        await user.press("3")
        await user.see(words)
        await user.idle()
        proxy.answer = None
        if FAILURES[words][0] in (401, 404) or words == "wrong shape":  # waiting would not help, so it does not retry
            await user.do("j", "k")
        await user.see("$12 a seat")


@pytest.mark.parametrize("words", FAILURES)
async def test_a_failure_as_it_opens_is_told_and_passes(app, proxy, words):
    proxy.answer = FAILURES[words]
    async with app(ready=words) as user:
        proxy.answer = None
        await user.see("▸ trunk")


async def test_a_revoked_key_and_a_lost_room_are_told(app, server, direct):
    direct.room.add("lead", role="owner")
    async with app() as user:
        direct.room.remove("tester")
        await user.see("No project 'atlas'")
        revoke_key(server.engine, server.key("tester"))
        await user.see("revoked")


async def test_an_editor_made_a_viewer_is_told_why_a_save_is_refused_and_keeps_the_text(app, direct):
    direct.room.add("lead", role="owner")
    async with app() as user:
        await user.do("3", "e", "x")
        direct.room.add("tester", role="viewer")
        await user.do("ctrl+s")
        await user.see("is a viewer", "x# Pricing")
