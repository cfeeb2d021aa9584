"""Slow calls beside quick ones. The server is in this process, so a test can hold a diff as long as it likes."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from itertools import count, islice
from queue import SimpleQueue

import httpx
import pytest
import uvicorn

from innernet_tui.engine import open_engine
from innernet_tui.engine.access.keys import new_key, revoke_key
from innernet_tui.engine.warnings import of_merge
from innernet_tui.errors import Busy
from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit
from innernet_tui.remote import connection, open_remote
from innernet_tui.server import lanes
from innernet_tui.server.app import create_app

_NEW_TEXTS = map("Price {}".format, count())  # so that no test gets the warnings that another left in this process


class Served:
    """The warnings of each branch named `slow…` take until `finish` is set. `begun` gets the names of those begun."""

    def __init__(self, stack, db, monkeypatch):
        self.engine = stack.enter_context(closing(open_engine(db, Actor("operator", "cli"))))
        self.engine.create_project("atlas", edits=[Edit("pricing", next(_NEW_TEXTS))])
        memory = self.engine.memory("atlas")
        for branch in ("small", *(f"slow{number}" for number in range(12))):
            memory.branches.fork(branch)
            memory.pages.save([Edit("plan", branch)], branch=branch)
        self.keys = {user: new_key(self.engine, user)[0] for user in ("dana", "Dana", "lee")}
        for user in ("dana", "lee"):
            memory.room.add(user, role="owner")

        self.begun, self.finish = SimpleQueue(), threading.Event()
        monkeypatch.setattr(of_merge, "dead_links", self._held)
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        app = create_app(stack.enter_context(closing(lanes.WorkerLanes(self.engine))), self.url, None)
        server = uvicorn.Server(uvicorn.Config(app, lifespan="off", log_config=None, ws="none", access_log=False))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)
        self.http = stack.enter_context(httpx.Client(base_url=self.url, trust_env=False, verify=False, timeout=60))
        self.threads = stack.enter_context(ThreadPoolExecutor(12))
        stack.callback(self.finish.set)

    def _held(self, sides):
        if (branch := sides.branch.view.chain.name).startswith("slow"):
            self.begun.put(branch)
            self.finish.wait()
        return ()

    def rest(self, user, path, method="GET", **options):
        headers = {"authorization": f"Bearer {self.keys[user]}"}
        return self.http.request(method, f"/api/v1/projects/atlas/{path}", headers=headers, **options)

    def mcp(self, user, tool, **arguments):
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        headers = {"authorization": f"Bearer {self.keys[user]}", "accept": "application/json, text/event-stream"}
        return self.http.post("/api/mcp", json=body, headers=headers).json()["result"]

    def diff(self, way, user, branch):
        """The error, if there is one."""
        if way == "rest":
            return self.rest(user, f"branches/{branch}/diff").json().get("error")
        result = self.mcp(user, "innernet_branch_diff", name=branch)
        return json.loads(result["content"][0]["text"]).get("error")

    def crowd(self, way):
        """Twelve slow diffs under two keys of one user. Returns the errors of four, and the eight still under way."""
        asked = [self.threads.submit(self.diff, way, ("dana", "Dana")[n % 2], f"slow{n}") for n in range(12)]
        refused = list(islice(as_completed(asked, 60), 4))
        return [one.result() for one in refused], [one for one in asked if one not in refused]


@pytest.fixture
def served(request, tmp_path, monkeypatch):
    is_on_postgres = getattr(request, "param", "") == "postgres"
    db = request.getfixturevalue("postgres").new_store() if is_on_postgres else tmp_path / "memory.db"
    monkeypatch.setattr(lanes, "_TURN_SECONDS", 0.01)
    with ExitStack() as stack:
        yield Served(stack, db, monkeypatch)


@pytest.mark.parametrize(
    ("served", "way"), [("sqlite", "rest"), ("sqlite", "mcp"), ("postgres", "rest")], indirect=["served"]
)
def test_one_users_slow_diffs_are_bounded_and_hold_up_nothing_else(served, way):
    errors, under_way = served.crowd(way)
    assert all(error["code"] == "busy" and "more than 8 slow calls" in error["message"] for error in errors)
    assert served.begun.get(timeout=60) != served.begun.get(timeout=60)

    assert served.http.get("/health").status_code == 200
    assert served.rest("dana", "branches/trunk/dimensions/pricing").status_code == 200
    assert served.rest("dana", "commits").status_code == 200
    assert served.rest("dana", "branches/trunk/dimensions/new", "PUT", json={"content": "New."}).status_code == 200
    assert not served.mcp("dana", "innernet_get_dimension", dimension_name="pricing").get("isError")
    assert served.diff(way, "lee", "small") is None
    assert served.begun.empty()

    served.finish.set()
    assert [one.result() for one in under_way] == [None] * 8
    assert served.diff(way, "dana", "small") is None


def test_the_client_waits_as_a_busy_server_asks_and_tries_twice_more(served, monkeypatch):
    served.crowd("rest")
    waits = []
    monkeypatch.setattr(connection.time, "sleep", waits.append)
    with closing(open_remote(served.url, served.keys["dana"], Actor("dana", "cli"))) as remote:
        with pytest.raises(Busy, match=r"(?i)^dana has more than 8 slow calls .* Let them finish"):
            remote.memory("atlas").branches.diff("small")
        assert waits == [2, 2]


def test_a_diff_is_not_started_for_a_client_that_gave_up_waiting(served):
    under_way = [served.threads.submit(served.diff, "rest", "dana", branch) for branch in ("slow0", "slow1")]
    assert {served.begun.get(timeout=60) for _ in under_way} == {"slow0", "slow1"}
    with pytest.raises(httpx.ReadTimeout):
        served.rest("dana", "branches/slow2/diff", timeout=httpx.Timeout(60, read=0.01))
    assert served.diff("rest", "lee", "small") is None  # by now the server has seen the other connection close
    served.finish.set()
    assert [one.result() for one in under_way] == [None, None]
    assert served.diff("rest", "dana", "slow3") is None
    assert served.begun.get_nowait() == "slow3"
    assert served.begun.empty()


def test_no_writer_waits_while_a_fix_works_out_warnings(served):
    fix = served.threads.submit(served.rest, "dana", "warnings/0123456789ab/fix", "POST", json={"branch": "slow0"})
    served.begun.get(timeout=60)
    assert served.rest("lee", "branches/trunk/dimensions/new", "PUT", json={"content": "New."}).status_code == 200
    served.finish.set()
    assert fix.result().status_code == 404


def test_a_key_whose_user_is_known_can_still_be_revoked(served):
    assert served.diff("rest", "lee", "small") is None
    revoke_key(served.engine, served.keys["lee"])
    assert served.diff("rest", "lee", "small")["code"] == "unauthorized"
