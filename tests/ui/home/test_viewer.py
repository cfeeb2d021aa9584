"""A viewer is offered nothing that the server would refuse."""

import pytest

from tests.ui.home.story import save


@pytest.fixture
def backend(sqlite_server):
    sqlite_server.reset()
    return sqlite_server.backend()


@pytest.fixture
def viewer(atlas, sqlite_server):
    atlas.room.add("reader", role="viewer")
    return sqlite_server.backend("reader")


async def test_write_keys_are_hidden_and_say_why_before_any_typing(app, viewer, memory):
    async with app(on=viewer) as user:
        await user.do("3")
        await user.see("read-only")
        assert "w who" in user.footer
        assert not any(word in user.footer for word in ("edit", "new", "supersede", "remove", "fork", "handoff"))
        await user.do("e")
        await user.see("You are a viewer", "▸ trunk", "3 Pages")

        memory.room.add("reader", role="editor")
        await user.do("e")
        await user.gone("read-only")
        assert "e edit" in user.footer


async def test_a_viewer_reads_a_review_and_its_preview(app, viewer, memory):
    save(memory, roadmap="# Roadmap\n\nShip the site.\n")
    async with app(on=viewer, branch="usage", ready="→ trunk") as user:
        await user.see("1 choice to make", "m preview merge")
        assert "t trunk" not in user.footer
        await user.do("b")
        await user.see("You are a viewer", "1 choice to make")
        await user.do("m")
        await user.see("stays open")
        assert "merge" not in user.footer


async def test_a_viewer_is_not_invited_to_write(app, viewer, backend):
    backend.memory(backend.create_project("blank").slug).room.add("reader", role="viewer")
    async with app(on=viewer, project="blank") as user:
        await user.see("0 handoffs")
        assert "left off" not in user.text
        await user.do("3")
        await user.see("No page yet")
        assert "Write a page" not in user.text
