"""The review against a server that is slow or away."""

from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit
from innernet_tui.ui.home.app import InnernetApp
from tests.ui.driver import drive
from tests.ui.home.network import Network
from tests.ui.review.story import conflicts, contested, diverge, plan, save, text


async def test_neighbours_are_fetched_ahead_and_a_late_reply_never_replaces_a_newer_page(review, backend, memory):
    diverge(memory, {"x": "x\n"}, {}, {f"p{number:02}": f"Text {number}.\n" for number in range(19)})
    network = Network(backend)
    async with review(on=network.backend) as user:
        await user.see("Text 0.")
        network.hold("compare")
        await user.press("l")
        await user.see("Text 1.")
        await user.press(*"l" * 17)
        await user.see("Loading…", "page 19 of 19")
        await user.press(*"h" * 16)
        network.release("compare")
        await user.idle()
        await user.see("Text 2.")


async def test_accepting_moves_on_at_once_and_the_preview_waits_for_it(review, backend, memory):
    contested(memory)
    save(memory, {"zebra": "Stripes.\n"}, "idea")
    network = Network(backend)
    async with review(on=network.backend) as user:
        await user.see("2 choices to make")
        network.hold("accept")
        await user.press("B", "enter")
        await user.see("Stripes.")
        await user.press("m", "enter")
        network.release("accept")
        await user.see("2 changes to trunk")
    assert memory.branches.get("idea").status == "active"


async def test_a_failed_accept_loses_nothing(review, backend, memory):
    contested(memory)
    network = Network(backend)
    async with review(on=network.backend) as user:
        await user.see("2 choices to make")
        await user.press("B", "e", "end", "9", "escape")
        await user.idle()
        network.down = True
        await user.press("enter")
        await user.see("out of reach", "ready to accept")
        assert conflicts(memory) == ["plan"]
        network.down = False
        await user.press("enter")
        await user.until(lambda: not conflicts(memory))
    assert text(memory, "plan", "idea") == plan("$99", "product")


async def test_an_accept_that_arrives_after_trunk_moved_writes_nothing(review, backend, memory):
    contested(memory)
    network = Network(backend)
    async with review(on=network.backend) as user:
        await user.see("2 choices to make")
        network.hold("accept")
        await user.press("B", "enter")
        save(memory, {"plan": plan("$20", "finance")})
        network.release("accept")
        await user.see("$20", "1 choice to make")
    assert conflicts(memory) == ["plan"]


async def test_undo_typed_before_the_accept_lands_undoes_that_accept(review, backend, memory):
    contested(memory)
    network = Network(backend)
    async with review(on=network.backend) as user:
        await user.see("2 choices to make")
        network.hold("accept")
        await user.press("B", "enter", "t", "u")
        network.release("accept")
        await user.see("ready to accept", "took idea")
    assert conflicts(memory) == ["plan"]


async def test_a_side_typed_ahead_of_its_page_is_shown_but_not_accepted(backend, memory):
    contested(memory)
    network = Network(backend)
    network.hold("compare")
    async with drive(InnernetApp(network.backend, "atlas", "idea")) as user:
        await user.see("! plan", "Loading…")
        await user.press("B", "enter")
        network.release("compare")
        await user.see("ready to accept", "took idea")
    assert conflicts(memory) == ["plan"]


async def test_accepting_a_page_takes_two_round_trips(review, backend, memory):
    diverge(memory, *(dict.fromkeys("abc", f"{a}.\n\n{b}.\n") for a, b in ("12", "32", "14")))
    network = Network(backend)
    async with review(on=network.backend) as user:
        network.trips.clear()
        await user.do("enter")
        await user.until(lambda: user.app.connection.revision == memory.revision())
        await user.idle()
        assert [trip[0] for trip in network.trips] == ["accept", "warnings"]


async def test_the_inbox_is_not_marked_as_seen_before_it_has_arrived(backend, memory):
    agent = backend.acting_as(Actor("claude", "mcp")).memory(memory.slug)
    agent.pages.save([Edit("a", "New.\n")])
    agent.handoffs.write("Done.")
    network = Network(backend)
    async with drive(InnernetApp(network.backend, memory.slug)) as user:
        await user.see("2 new")
        await user.idle()
        network.hold("list")
        await user.press("enter")
        await user.see("Loading…")
        await user.press("m")
        network.release("list")
        await user.idle()
    assert memory.inbox.list().handoffs
