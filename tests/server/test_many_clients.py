from concurrent.futures import ThreadPoolExecutor

import pytest

from innernet_tui.errors import NotFound, StaleWrite
from innernet_tui.model.pages import Edit
from tests.contract.support import texts
from tests.server.running import RunningServer

CLIENTS, ROUNDS = 32, 3


def test_clients_that_read_save_and_merge_at_once_see_no_error_and_lose_no_write(server):
    owner = server.backend()
    owner.create_project("atlas", edits=[Edit("shared", "")])
    atlas = owner.memory("atlas")
    users = [f"agent-{number}" for number in range(CLIENTS)]
    for user in users:
        atlas.room.add(user)

    def work(user, memory):
        page = memory.pages.read("shared")
        while True:  # every client adds its line to one page, so most tries find that it has moved
            try:
                memory.pages.save([Edit("shared", f"{page.content}{user}\n", base=page.version)])
                break
            except StaleWrite as stale:
                page = stale.pages[0].current
        for round in range(ROUNDS):
            branch = f"{user}-{round}"
            memory.pages.save([Edit(f"direct/{branch}", branch)])
            memory.branches.fork(branch)
            memory.pages.save([Edit(f"merged/{branch}", branch)], branch=branch)
            assert memory.branches.merge(branch).merged
            assert memory.pages.read(f"merged/{branch}").content == branch
            assert memory.history.log(limit=5).commits
        assert memory.search(user).hits

    memories = [server.backend(user).memory("atlas") for user in users]
    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(work, users, memories))

    pages = texts(server.engine.memory("atlas"))
    assert sorted(pages.pop("shared").split()) == sorted(users)
    branches = [f"{user}-{round}" for user in users for round in range(ROUNDS)]
    assert pages == {f"{way}/{branch}": branch for way in ("direct", "merged") for branch in branches}
    assert atlas.history.log().total == 2 + CLIENTS * (1 + 2 * ROUNDS)
    assert atlas.verify().ok


@pytest.mark.parametrize("server", ["postgres"], indirect=True)  # SQLite has one lock for all projects
def test_writers_that_wait_for_one_project_hold_up_no_other(server):
    backend = server.backend()
    waiting, free = (backend.memory(backend.create_project(slug).slug) for slug in ("waiting", "free"))
    with ThreadPoolExecutor(16) as pool:
        with server.engine.scope("waiting").writing():
            queued = [pool.submit(waiting.handoffs.write, f"Note {number}") for number in range(16)]
            for _ in range(20):
                free.handoffs.write("Not held up.")
            assert waiting.handoffs.trail().total == 0
            assert not any(write.done() for write in queued)
        assert sorted(write.result().number for write in queued) == list(range(1, 17))


def _stale_values(memory):
    return [warning.place.found for warning in memory.branches.diff("faq", warnings=True).warnings]


def _change_the_trial(backend, answer):
    backend.create_project("atlas", edits=[Edit("pricing", "The trial lasts 14 days.\n")])
    atlas = backend.memory("atlas")
    atlas.branches.fork("faq")
    atlas.pages.save([Edit("faq", answer)], branch="faq")
    atlas.pages.save([Edit("pricing", "The trial lasts 30 days.\n")])
    return atlas


def test_a_deleted_projects_warnings_are_not_given_for_the_next_of_its_name(server):
    backend = server.backend()
    atlas = _change_the_trial(backend, "The trial needs no card for 14 days.\n")
    assert _stale_values(atlas) == ["14 days"]
    atlas.delete()
    with pytest.raises(NotFound):
        _stale_values(atlas)
    assert _stale_values(_change_the_trial(backend, "The trial needs no card.\n")) == []
    atlas.delete()
    assert _stale_values(_change_the_trial(backend, "The trial needs no card for two weeks.\n")) == ["two weeks"]


def test_a_servers_warnings_follow_what_is_done_through_another(server, tmp_path):
    with RunningServer(server.db, tmp_path) as second:
        here = _change_the_trial(server.backend(), "The trial needs no card for 14 days.\n")
        there = server.backend(url=second.url).memory("atlas")
        (warning,) = here.links.warnings(branch="faq")
        assert there.links.warnings(branch="faq") == (warning,)
        there.links.dismiss(warning.id)
        assert _stale_values(here) == []
        there.links.dismiss(warning.id, undo=True)
        assert _stale_values(here) == ["14 days"]
        there.pages.save([Edit("faq", "The trial needs no card for two weeks.\n")], branch="faq")
        assert _stale_values(here) == ["two weeks"]
        there.pages.save([Edit("pricing", "The trial lasts 14 days.\n")])
        assert _stale_values(here) == []
