"""Every route, walked with no key and with each role's, so that a new one cannot be left open."""

import re

import pytest

from innernet_tui.errors import AlreadyExists, Forbidden, NotFound, Refused
from innernet_tui.model.captures import NewCapture
from innernet_tui.model.folders import Sender
from innernet_tui.model.git import GitSource
from innernet_tui.model.pages import Edit
from innernet_tui.remote.client import ROUTES
from innernet_tui.remote.route import PROJECT
from innernet_tui.server.app import router
from innernet_tui.server.lanes import WorkerLanes
from tests.contract.support import diverge, everything, head, texts

SECRET = "confidential"
# A valid value for each required parameter, so that nothing but the key can be why a request is refused.
VALUES = {
    "slug": "atlas",
    "branch": "idea",
    "number": 1,
    "user": "guest",
    "content": "{}",
    "status": "parked",
    "query": "plan",
    "intent": "plan",
    "to": "idea",
    "new_name": "renamed",
    "old": "trunk",
    "new": "later",
    "ref": ["plan", "dimension"],
    "refs": [["plan", "dimension"]],
    "edits": [{"name": "other", "content": "text"}],
    "resolutions": [{"name": "plan", "take": "trunk"}],
    "captures": [{"content": "Deployed"}],
    "numbers": [1],
    "opened": [],
    "pages": ["plan"],
    "sender": {"folder": "0123456789abcdef", "title": "notes", "purpose": "import", "source": "git-0"},
    "files": [{"path": "sent.md", "name": "sent", "content": "Sent."}],
    "commits": [],
    "source": {"id": "git-1", "branch": "trunk", "kind": "pages", "prefix": "", "git_branch": "main", "tip": "0" * 40},
    "writes": [["sent.md", 1]],
    "made": [{"sha": "0" * 40, "serial": 1}],
    "on": True,
    "id": "000000000001",  # a thread's number, and a warning's 12 digits
    "text": "Why?",
    "resolution": {"name": "plan", "take": "trunk"},
}
IN_A_PROJECT = [route for route in ROUTES if "{slug}" in route.path]
READ_BY_POST = ("/versions", "/search", "/context", "/read", "/compare", "/since", "/preview", "/still-stated")
READ_BY_POST += ("/check",)
READ_BY_POST += ("/folders/look", "/folders/plan", "/git/withheld", "/git/lacking", "/links-in-text", "/tree")
READ_BY_POST += ("/merge/message",)
# A viewer keeps track of what they have read, which nobody else sees.
OWN_MARKS = ("/review/marks", "/review/looks", "/inbox/seen")


@pytest.fixture
def atlas(server):
    backend = server.backend("owner")
    backend.create_project("atlas", tagline=SECRET, edits=[Edit("plan", "{}", "node")])
    memory = backend.memory("atlas")
    memory.captures.add([NewCapture(SECRET)], fold=False)
    memory.handoffs.write(SECRET)
    diverge(memory, {"plan": SECRET}, {"plan": f"{SECRET} trunk"}, {"plan": f"{SECRET} branch"})
    memory.comments.start("idea", SECRET)
    memory.folders.take(
        Sender("a1", "notes", "import"), GitSource("git-0", "trunk", "pages", "", git_branch="main"), []
    )
    for role in ("editor", "viewer"):
        memory.room.add(role, role=role)
    return memory


def walk(http, routes, memory, **changed):
    commit = head(memory).hash
    for route in routes:
        name = "idea" if route.path.endswith("/branches") or "/branches/{name}" in route.path else "plan"
        values = {**VALUES, "name": name, "commit": commit, "head": head(memory, "idea").hash, **changed}
        values["confirm"] = values["slug"]
        if route.path.endswith("/fold/model"):
            values["edits"] = []
        required = {name for name, given in route.parameters.items() if given.default is given.empty}
        given = {name: values[name] for name in required - {*route.in_path, route.upload}}
        path = re.sub(r"\*", "", route.path).format(**values)
        yield route, http.request(route.method, path, **{"json" if route.has_json_body else "params": given})


def reads(route):
    if route.path.endswith(("/fold/model", "/own")):  # each GET is the first step of a write
        return False
    return route.method == "GET" or route.path.endswith(READ_BY_POST + OWN_MARKS)


def is_for_owners(route):
    return (
        "/protection" in route.path
        or "/room/" in route.path
        or route.path.endswith("/redact")
        or (route.method, route.path) == ("DELETE", PROJECT)
    )


def state(memory):
    return memory.revision(), memory.room.list()


def test_the_server_has_no_route_that_this_file_does_not_know(server):
    paths = {route.path for route in router(WorkerLanes(server.engine), None).routes}
    assert paths == {"/api/mcp", "/health", "/openapi.json", "/docs"}


@pytest.mark.parametrize("header", [None, "Bearer innernet_wrong", "Bearer", "Basic {key}", "{key}", "Bearer {key}x"])
def test_without_a_live_key_every_route_is_shut(server, atlas, header):
    http, before = server.http(None), state(atlas)
    if header:
        http.headers["Authorization"] = header.format(key=server.key("owner"))
    agent = http.post(f"{server.url}/api/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
    for route, reply in [*walk(http, ROUTES, atlas), ("mcp", agent)]:
        assert (reply.status_code, reply.json()["error"]["code"]) == (401, "unauthorized"), route
        assert reply.headers["WWW-Authenticate"] == "Bearer"
    assert state(atlas) == before


def test_to_an_outsider_a_project_is_exactly_like_one_that_does_not_exist(server, atlas):
    http, before = server.http("outsider"), state(atlas)
    there, absent = walk(http, IN_A_PROJECT, atlas), walk(http, IN_A_PROJECT, atlas, slug="atlaz")
    for (route, reply), (_, other) in zip(there, absent, strict=True):
        assert (reply.status_code, other.status_code) == (404, 404), route
        assert reply.text == other.text.replace("atlaz", "atlas")
        assert "atlas" not in other.text
    assert http.get("/projects").json() == {"projects": [], "next": None, "total": 0}
    assert http.get("/projects/atlas/commits?limit=many").status_code == 404
    assert state(atlas) == before


def test_a_viewer_reads_everything_and_changes_nothing(server, atlas):
    before = state(atlas)
    for route, reply in walk(server.http("viewer"), IN_A_PROJECT, atlas):
        assert reply.status_code == (200 if reads(route) else 403), (route, reply.text)
    assert state(atlas) == before


def test_an_editor_may_do_all_but_what_is_for_owners(server, atlas):
    for route, reply in walk(server.http("editor"), IN_A_PROJECT, atlas):
        assert (reply.status_code == 403) == is_for_owners(route), (route, reply.text)
        assert reply.status_code in (200, 403, 404, 409) or route.path.endswith("/take-back"), (
            route,
            reply.text,
        )  # earlier steps moved things


def test_by_no_route_does_a_contributor_change_trunk_or_another_s_branch(server, atlas):
    def reviewed():
        return texts(atlas), texts(atlas, "idea"), atlas.branches.get("idea").status, atlas.room.list()

    atlas.room.add("contributor", role="contributor")
    atlas.captures.fold()  # or else the contributor's first capture would set off the fold of the owner's
    before = reviewed()
    for branch in ("idea", "trunk"):
        for route, reply in walk(server.http("contributor"), IN_A_PROJECT, atlas, branch=branch):
            assert reply.status_code == 403 or not is_for_owners(route), route
            assert reply.status_code < 500, route
    assert reviewed() == before


def test_a_preview_is_no_way_to_what_is_for_owners(server, atlas):
    for body in ({"dry_run": True}, {"preview": True}):
        assert server.http("editor").post("/projects/atlas/redact", json={"text": SECRET, **body}).status_code == 403


def test_a_room_outlasts_a_redaction_and_goes_with_its_project(server, atlas):
    room = atlas.room.list()
    assert atlas.redact(SECRET).commit
    assert atlas.room.list() == room
    atlas.delete()
    server.backend("outsider").create_project("atlas")
    assert [server.backend(user).projects().total for user in ("owner", "editor")] == [0, 0]


def test_agents_are_held_to_the_same_rooms_and_roles(server, atlas):
    def call(user, tool, **arguments):
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        accept = {"Accept": "application/json, text/event-stream"}
        return server.http(user).post(f"{server.url}/api/mcp", json=request, headers=accept).text

    assert SECRET in call("viewer", "innernet_handoff_read", slug="atlas")
    assert "not_found" in call("outsider", "innernet_handoff_read", slug="atlas")
    assert "atlas" not in call("outsider", "innernet_list_projects") + call("outsider", "search", query=SECRET)
    assert "forbidden" in call("viewer", "innernet_handoff_write", slug="atlas", content="Mine.")
    call("editor", "innernet_handoff_write", slug="atlas", content="Mine.")
    assert atlas.handoffs.read().author.startswith("editor")


def test_a_room_opens_its_own_project_alone(server, atlas):
    outsider = server.backend("outsider")
    outsider.create_project("mine", edits=[Edit("page", "text")])
    mine = outsider.memory("mine")
    assert mine.search(SECRET).hits == ()
    with pytest.raises(NotFound):
        mine.history.commit(head(atlas).hash)
    with pytest.raises(NotFound, match="Did you mean 'mine'"):
        outsider.memory("mien").revision()
    assert [project.slug for project in server.backend("owner").projects().projects] == ["atlas"]


def test_making_or_restoring_a_taken_slug_gives_no_way_in(server, atlas):
    outsider = server.backend("outsider")
    outsider.create_project("mine")
    with pytest.raises(AlreadyExists, match="room access"):
        outsider.create_project("ATLAS")
    with pytest.raises(AlreadyExists):
        outsider.restore(outsider.memory("mine").backup(), slug="atlas")
    assert [member.user for member in atlas.room.list().members] == ["editor", "owner", "viewer"]


def test_a_change_to_the_room_counts_at_once(server, atlas):
    theirs = server.backend("editor").memory("atlas")
    theirs.handoffs.write("Still in.")
    atlas.room.add("EDITOR", role="viewer")
    with pytest.raises(Forbidden, match="editor is a viewer of 'atlas'"):
        theirs.handoffs.write("Demoted.")
    atlas.room.remove("Editor")
    with pytest.raises(NotFound):
        theirs.revision()


def test_a_room_keeps_an_owner(atlas):
    with pytest.raises(Refused, match="only owner"):
        atlas.room.remove("owner")
    with pytest.raises(Refused, match="only owner"):
        atlas.room.add("owner", role="editor")
    assert atlas.room.add("owner").role == "owner"
    atlas.room.add("editor", role="owner")
    assert atlas.room.remove("owner").role == "owner"


def test_changes_of_role_are_recorded_with_who_made_them(server, atlas):
    atlas.room.add("editor", role="owner")
    atlas.room.add("viewer")  # which changes nothing
    server.backend("editor").memory("atlas").room.remove("Viewer")
    first = atlas.room.log(limit=2)
    changes = [*first.changes, *atlas.room.log(cursor=first.next).changes]
    assert [(change.user, change.role, change.author) for change in changes] == [
        ("viewer", None, "editor"),
        ("editor", "owner", "owner"),
        ("viewer", "viewer", "owner"),
        ("editor", "editor", "owner"),
        ("owner", "owner", "owner"),
    ]
    server.backend("editor").restore(atlas.backup(), slug="copy")
    assert list(server.backend("editor").memory("copy").room.log().changes[1:]) == changes


def test_a_room_is_paged(atlas):
    for user in ("Ops", "qa bot", "設計/ci"):
        assert atlas.room.add(user).role == "editor"
    users = [member.user for member in everything(atlas.room.list, "members")]
    assert users == ["editor", "Ops", "owner", "qa bot", "viewer", "設計/ci"]
