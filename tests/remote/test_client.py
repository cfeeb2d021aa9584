import inspect

import pytest

from innernet_tui.backend.parts import CALLS
from innernet_tui.errors import InvalidInput, NotFound, TooLarge
from innernet_tui.model.actors import Actor
from innernet_tui.model.limits import PAGE_BYTES
from innernet_tui.model.log import LogFilter
from innernet_tui.model.pages import Edit
from innernet_tui.remote.client import ROUTES
from innernet_tui.remote.parts.memory import read_diff, remove_page, write_page


def test_every_call_of_the_protocol_is_on_the_client(direct):
    for part, calls in CALLS.items():
        assert all(callable(getattr(getattr(direct, part) if part else direct, name)) for name in calls)


def test_a_form_keeps_the_defaults_of_its_call():
    for route in ROUTES:
        # A page's routes have the branch in the path, and over REST a diff has its warnings unless told otherwise.
        if route.form not in (None, write_page, remove_page, read_diff):
            original = inspect.signature(route.call).parameters
            for name in original.keys() & route.parameters.keys():
                assert route.parameters[name].default == original[name].default, (route.summary, name)


def test_the_fixed_routes_are_used_wherever_one_fits(far, proxy):
    memory = far.memory("atlas")
    far.projects()
    memory.branches.fork("idea", summary="Try it")
    memory.pages.save([Edit("team/road map", "text")], branch="idea")
    memory.branches.diff("idea", warnings=True)
    memory.branches.park("idea")
    memory.branches.revive("idea")
    memory.branches.merge("idea")
    memory.history.log()
    project = "/api/v1/projects/atlas"
    assert proxy.trips == [
        "GET /api/v1/projects",
        f"POST {project}/branches",
        f"PUT {project}/branches/idea/dimensions/team/road%20map",
        f"GET {project}/branches/idea/diff",
        f"PATCH {project}/branches/idea",
        f"PATCH {project}/branches/idea",
        f"POST {project}/branches/idea/merge",
        f"GET {project}/commits",
    ]


@pytest.mark.parametrize(
    "name",
    ["a b/c d", "設計/価格", "100%", "a%2Fb", "q?x=1#y", "a+b&c", "a\\b", "diff", "x/merge", "...", "{slug}", "😀"],
)
def test_a_name_stays_text_in_a_url(direct, name):
    direct.pages.save([Edit(name, "text\n")])
    assert direct.pages.read(name).name == direct.history.blame(name).page.name == name
    assert direct.history.log(where=LogFilter(page=name)).total == 1
    assert name in [page.name for page in direct.pages.list(contains=name).pages]


@pytest.mark.parametrize("name", ["", ".", "..", "idea/diff", "idea/../other", "idea?x", "idea%2Fdiff", "x" * 9000])
def test_a_name_never_turns_a_request_into_another(direct, name):
    direct.branches.fork("idea")
    with pytest.raises(NotFound):
        direct.branches.get(name)
    with pytest.raises(NotFound):
        direct.pages.save([Edit("page", "text")], branch=name)


def test_text_that_is_not_unicode_is_refused(direct):
    for edit in (Edit("page", "\udcff"), Edit("\udcff", "text")):
        with pytest.raises(InvalidInput, match="Unicode"):
            direct.pages.save([edit])


def test_a_search_of_any_length_is_valid(direct):
    assert direct.search("seat " * 20_000 + "\udcff").hits[0].name == "pricing"


def test_too_much_is_refused_before_it_is_sent(far, proxy):
    with pytest.raises(TooLarge, match="50 MB"):
        far.memory("atlas").pages.save([Edit(f"p{n}", "x" * PAGE_BYTES) for n in range(11)])
    with pytest.raises(TooLarge, match="--db"):
        far.restore(iter(lambda: b"x" * PAGE_BYTES, None))
    assert proxy.seen == []


@pytest.mark.parametrize(
    ("actor", "author"),
    [(Actor("root", "tui"), "tester"), (Actor("root", "cli"), "tester"), (Actor("助手", "mcp"), "tester via 助手")],
)
def test_the_author_is_the_keys_user_and_the_trigger_is_the_clients(server, direct, actor, author):
    server.backend().acting_as(actor).memory("atlas").pages.save([Edit("page", "text")])
    commit = direct.history.log().commits[0]
    assert (commit.author, commit.trigger) == (author, actor.trigger)
