"""On a slow or broken line the screen never blocks, and nothing is lost."""

import pytest

from tests.ui.home.network import Network
from tests.ui.home.story import text_of


@pytest.fixture
def network(backend, atlas):
    return Network(backend)


@pytest.mark.parametrize("project", [None, "atlas"])
async def test_opening_takes_three_round_trips(app, network, project):
    async with app(on=network.backend, project=project) as user:
        await user.see("Pricing is half done.", "memory.example")
    trips = [trip for trip in network.trips if trip != ("warnings",)]  # those are asked for in a pause, later
    assert sorted(trips) == [("list",), ("overview",), ("projects",)]  # the list is the inbox


async def test_keys_answer_while_a_reply_is_on_its_way_and_it_never_replaces_a_newer_one(app, network):
    async with app(on=network.backend) as user:
        network.hold("pricing")
        await user.press("3")
        await user.see("loading…")
        await user.press("j")
        await user.see("Ship the app.")
        network.release("pricing")
        await user.idle()
        assert "Ship the app." in user.text


async def test_neighbours_are_fetched_ahead_and_once(app, network):
    async with app(on=network.backend) as user:
        await user.do("3")
        network.down = True
        await user.press("j")
        assert "Ship the app." in user.text
    assert network.trips.count(("read", "roadmap")) == 1


async def test_the_page_on_screen_is_edited_with_no_wait(app, network):
    async with app(on=network.backend) as user:
        await user.do("3")
        network.hold("read")
        await user.press("e", *"dy ")
        await user.see("dy # Pricing")
        network.release("read")


async def test_a_reply_that_arrives_as_its_screen_closes_is_dropped(app, network):
    async with app(on=network.backend) as user:
        await user.do("S")
        network.hold("search")
        await user.press("p")
        screen, answers = user.app.screen, []
        with user.app._context():
            screen.calls.read(lambda: network.backend.memory("atlas").search("p"), answers.append)
            screen.dismiss()
        network.release("search")
        await user.idle()
        assert answers == []


async def test_it_says_that_the_server_is_gone_and_reconnects_by_itself(app, network):
    async with app(on=network.backend) as user:
        network.down = True
        await user.press("3")
        await user.see("offline", "out of reach")
        network.down = False
        await user.see("• price: $12 a seat")
        await user.gone("offline")


async def test_a_busy_server_is_not_called_offline_and_is_asked_again(app, network):
    async with app(on=network.backend) as user:
        network.busy = True
        await user.press("3")
        await user.see("The server is busy")
        assert "offline" not in user.text
        network.busy = False
        await user.see("• price: $12 a seat")


async def test_it_opens_once_the_server_is_there(app, network):
    network.down = True
    async with app(on=network.backend, ready="offline") as user:
        network.down = False
        await user.see("Pricing is half done.")


async def test_a_save_that_cannot_be_sent_keeps_its_text(app, network, atlas):
    async with app(on=network.backend) as user:
        await user.do("3", "e", "x")
        network.down = True
        await user.do("ctrl+s")
        await user.see("out of reach", "x# Pricing")
        network.down = False
        await user.do("ctrl+s")
    assert text_of(atlas, "pricing").startswith("x# Pricing")


async def test_what_is_typed_before_the_page_arrives_is_text_and_never_commands(app, network, atlas):
    async with app(on=network.backend) as user:
        network.hold("read")
        await user.press("3", "e", *"dy q", "escape")
        network.release("read")
        await user.see("1 draft")
        await user.do("e")
        await user.see("dy q# Pricing")


async def test_escape_gives_up_waiting_for_the_page(app, network):
    async with app(on=network.backend) as user:
        network.hold("read")
        await user.press("3", "e", "escape", "j")
        assert user.selection == "roadmap"
        network.release("read")
        await user.idle()
        assert "ctrl+s" not in user.footer


async def test_what_is_typed_while_a_new_name_is_checked_reaches_the_page(app, network):
    async with app(on=network.backend) as user:
        await user.do("3", "c", *"faq")
        network.hold("read")
        await user.press("enter", *"Ask us.")
        network.release("read")
        await user.see("▸ faq ▸ new", "Ask us.")


async def test_a_reload_does_not_cost_the_row_that_was_being_looked_for(app, network):
    async with app(on=network.backend) as user:
        await user.do("3", "R", "ctrl+u", *"zebra")
        network.hold("list")
        await user.press("enter")
        await user.until(lambda: ("list",) in network.trips)
        with user.app._context():
            user.app.screen.memory_changed()
        await user.until(lambda: user.app.connection.waiting == 1)
        network.release("list")
        await user.idle()
        assert user.selection == "zebra"
