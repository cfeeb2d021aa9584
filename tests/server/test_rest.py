"""The routes as any HTTP client meets them."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from innernet_tui.engine.access import receipts
from innernet_tui.engine.access.guard import Admitted
from innernet_tui.engine.access.keys import live_key
from innernet_tui.engine.backup import restore
from innernet_tui.engine.engine import Engine
from innernet_tui.model.actors import Actor
from innernet_tui.model.limits import MB, REQUEST_BYTES
from tests.cli.harness import data

P = "/projects/atlas"
PAGE = f"{P}/branches/trunk/dimensions/pricing"


@pytest.fixture
def http(server):
    client = server.http()
    client.post("/projects", json={"slug": "atlas", "edits": [{"name": "pricing", "content": "Per seat.\n"}]})
    return client


def test_the_fixed_routes_take_a_branch_from_fork_to_merge(http):
    assert [project["slug"] for project in http.get("/projects").json()["projects"]] == ["atlas"]
    assert http.post(f"{P}/branches", json={"name": "idea", "summary": "Try"}).json()["summary"] == "Try"
    for escaped in ("team/road%20map", "%E8%A8%AD%E8%A8%88%2Fnotes"):
        assert http.put(f"{P}/branches/idea/dimensions/{escaped}", json={"content": "text"}).status_code == 200
    added = http.get(f"{P}/branches/idea/diff").json()["added"]
    assert [change["name"] for change in added] == ["team/road map", "設計/notes"]
    assert http.patch(f"{P}/branches/idea", json={"status": "parked"}).json()["status"] == "parked"
    assert http.post(f"{P}/branches/idea/merge").status_code == 409
    assert http.patch(f"{P}/branches/idea", json={"status": "active"}).json()["status"] == "active"
    merge = http.post(f"{P}/branches/idea/merge").json()
    commits = http.get(f"{P}/commits").json()["commits"]
    assert (merge["merged"], merge["commit"]) == (True, commits[0]["hash"])
    assert [(commit["trigger"], commit["author"]) for commit in commits] == [
        ("merge", "tester"),
        ("api", "tester"),
        ("genesis", "tester"),
    ]


def test_the_shapes_are_those_of_the_command_line(server, http):
    http.post(f"{P}/branches", json={"name": "idea"})
    http.put(f"{P}/branches/idea/dimensions/pricing", json={"content": "Per use.\n"})
    http.put(PAGE, json={"content": "Per team.\n"})
    http.post(f"{P}/handoffs", json={"content": "Half done."})
    for path, command, status in [
        ("/projects", "projects", 0),
        (PAGE, "show pricing", 0),
        (f"{P}/commits", "log", 0),
        (f"{P}/branches", "branch list", 0),
        (f"{P}/handoffs/latest", "handoff read", 0),
        (f"{P}/handoffs", "handoff read --history", 0),
        (f"{P}/search?query=team", "search team", 0),
        (f"{P}/branches/trunk/dimensions/prcing", "show prcing", 2),
    ]:
        assert http.get(path).json() == data(*command.split(), "--db", server.db, status=status), path
    assert http.post(f"{P}/branches/idea/merge").json() == data("branch", "merge", "idea", "--db", server.db, status=1)


def test_a_stale_write_comes_back_with_the_current_text(http):
    seen = http.get(PAGE).json()["version"]
    http.put(PAGE, json={"content": "Per team.\n"})
    reply = http.put(PAGE, json={"content": "Per use.\n", "base": seen})
    error = reply.json()["error"]
    assert (reply.status_code, error["code"], error["pages"][0]["current"]["content"]) == (409, "stale", "Per team.\n")


BAD = [
    ("PUT", PAGE, b"", 400, "'content': field required"),
    ("PUT", PAGE, b"{", 400, "invalid JSON"),
    ("PUT", PAGE, b"[]", 400, "object"),
    ("PUT", PAGE, b"[" * 100_000, 400, "invalid JSON"),
    ("PUT", PAGE, b'{"content": null}', 400, "valid string"),
    ("PUT", PAGE, b'{"content": "a", "bsae": "b"}', 400, "'bsae': no such field). It takes: content, base, message"),
    ("PUT", PAGE, b'{"content": "\\ud800"}', 400, "invalid JSON"),
    ("PUT", PAGE, b'{"content": "\\u0000"}', 400, "NUL"),
    ("PUT", PAGE, b'{"content": "\xff"}', 400, "UTF-8"),
    ("PUT", PAGE + "?base=old", b'{"content": "a"}', 400, "JSON body"),
    ("PUT", PAGE + "%FF", b'{"content": "a"}', 400, "UTF-8"),
    ("PUT", PAGE + "%00", b'{"content": "a"}', 400, "NUL"),
    ("PUT", PAGE + "/%2E%2E/a", b'{"content": "a"}', 400, "'..'"),
    ("PUT", PAGE + "x" * 200, b'{"content": "a"}', 413, "200 characters"),
    ("PUT", PAGE, json.dumps({"content": "x" * 6 * MB}).encode(), 413, "5 MB"),
    ("DELETE", PAGE, b'{"base": "old"}', 400, "in the query"),
    ("POST", f"{P}/pages", b'{"edits": [{"name": "a", "content": "b", "bsae": "c"}]}', 400, "no such field"),
    ("POST", f"{P}/pages", b'{"edits": [{"name": "pricing"}]}', 400, "content"),
    ("POST", f"{P}/folders/send", b'{"files": [{"is_undo": false}]}', 400, "upgrade it"),  # a field of 0.3.0's
    ("POST", "/restore", b"not a backup", 400, "not an innernet backup"),
    ("PATCH", f"{P}/branches/idea", b'{"status": "merged"}', 400, "'parked' or 'active'"),
    ("GET", f"{P}/commits?limit=many", b"", 400, "integer"),
    ("GET", f"{P}/commits?limit=0", b"", 400, "limit of 1"),
    ("GET", f"{P}/commits?skip={10**30}", b"", 400, "skip"),
    ("GET", f"{P}/commits?cursor=abc", b"", 400, "cursor"),
    ("GET", f"{P}/commits?brnach=idea", b"", 400, "no such field"),
    ("GET", f"{P}/commits?branch=a&branch=b", b"", 400, "twice"),
    ("GET", f"{P}/handoffs/{10**30}", b"", 404, "No handoff"),
    ("GET", f"{P}/nowhere", b"", 404, "no such route"),
    ("PUT", P, b"", 405, "GET"),
    ("DELETE", f"{P}/", b"", 400, "confirm"),
    ("DELETE", f"{P}?confirm=other", b"", 400, "confirm"),
]


def test_a_bad_request_gets_a_clear_refusal_and_writes_nothing(http):
    before = http.get(f"{P}/revision").json()
    for method, path, body, status, words in BAD:
        reply = http.request(method, path, content=body)
        assert (reply.status_code, words in reply.json()["error"]["message"]) == (status, True), (path, reply.text)
    assert http.get(f"{P}/revision").json() == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_is_read_as_a_shell_on_windows_saves_it(http, encoding):
    http.put(PAGE, content='{"content": "Tarifé"}\r\n'.encode(encoding))
    assert http.get(PAGE).json()["content"] == "Tarifé"


def answer_before_the_end(server, user, framing, chunks=()):
    """The status of a request whose body is never finished."""
    key = server.key(user) if user else "innernet_wrong"
    head = f"PUT /api/v1{PAGE} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {key}\r\n{framing}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        for chunk in (head.encode(), *chunks):
            connection.sendall(chunk)
        return int(connection.recv(1024).split()[1])


def test_an_oversized_body_is_refused_before_it_is_read_whole(server, http):
    assert answer_before_the_end(server, "tester", f"Content-Length: {REQUEST_BYTES + 1}") == 413
    chunk = b"%x\r\n%b\r\n" % (MB, b"x" * MB)
    assert answer_before_the_end(server, "tester", "Transfer-Encoding: chunked", [chunk] * 51) == 413


def test_a_large_body_is_not_read_for_a_stranger(server, http):
    assert answer_before_the_end(server, None, f"Content-Length: {MB}") == 401
    assert answer_before_the_end(server, "outsider", f"Content-Length: {MB}") == 404


def test_one_write_sent_many_times_at_once_is_applied_once(http):
    def send(_):
        return http.post(f"{P}/handoffs", json={"content": "Done."}, headers={"Idempotency-Key": "one"}).json()

    with ThreadPoolExecutor(8) as pool:
        assert {reply["number"] for reply in pool.map(send, range(16))} == {1}
    assert http.get(f"{P}/handoffs").json()["total"] == 1


def test_a_receipt_is_for_one_request_of_one_user(server, http):
    retry = {"Idempotency-Key": "one"}
    http.post(f"{P}/handoffs", json={"content": "Done."}, headers=retry)
    assert http.post(f"{P}/handoffs", json={"content": "Other."}, headers=retry).status_code == 400
    assert server.http("outsider").post(f"{P}/handoffs", json={"content": "Done."}, headers=retry).status_code == 404


def test_a_failed_write_leaves_no_receipt(http):
    request = {"json": {"content": "text"}, "headers": {"Idempotency-Key": "one"}}
    assert http.put(f"{P}/branches/idea/dimensions/a", **request).status_code == 404
    http.post(f"{P}/branches", json={"name": "idea"})
    assert http.put(f"{P}/branches/idea/dimensions/a", **request).status_code == 200


def test_receipts_are_cleared_after_a_day(server):
    def answer(time, token, reply):
        return receipts.once(Engine(server.engine.database, None, lambda: time), "tester", token, b"", lambda: reply)

    def after_many_writes(time):
        with server.engine.database.transaction("write"):
            for number in range(600):
                answer(time, f"{time} {number}", b"")
        return answer(time, "token", b"second")

    answer(0, "token", b"first")
    assert after_many_writes(receipts.KEPT_MILLISECONDS - 1) == b"first"
    assert after_many_writes(receipts.KEPT_MILLISECONDS + 1) == b"second"


def test_health_and_the_openapi_page_need_no_key(server):
    http = server.http(None)
    assert http.get(f"{server.url}/health").json() == {"status": "ok"}
    assert "openapi.json" in http.get(f"{server.url}/docs").text
    assert "/api/v1/projects/{slug}/commits" in http.get(f"{server.url}/openapi.json").json()["paths"]
    assert http.get(f"{server.url}/nowhere").json()["error"]["code"] == "no_route"


def test_a_write_that_waits_for_a_lock_holds_up_no_read(server, http):
    page = f"{P}/branches/trunk/dimensions/a"
    for number in range(5):  # after a brief write, the next is first tried on the event loop
        http.put(page, json={"content": str(number)})
    with ThreadPoolExecutor(1) as pool:
        with server.engine.scope("atlas").writing():
            write = pool.submit(server.http().put, page, json={"content": "late"})
            assert {http.get(page).json()["content"] for _ in range(20)} == {"4"}
            assert not write.done()
        assert write.result().status_code == 200
    assert http.get(page).json()["content"] == "late"


def test_a_restore_that_is_sent_again_gets_its_first_reply(http):
    request = {"content": http.get(f"{P}/backup").content, "headers": {"Idempotency-Key": "one"}}
    first, second = (http.post("/restore?slug=copy", **request) for _ in range(2))
    assert (second.status_code, second.json()) == (200, first.json())
    assert http.get("/projects/copy/room").json()["members"] == [{"user": "tester", "role": "owner"}]


def test_others_write_between_the_turns_of_a_restore(server, http, monkeypatch):
    written = []
    monkeypatch.setattr(restore, "TURN_SECONDS", 0)
    monkeypatch.setattr(restore, "sleep", lambda _: written.append(http.post(f"{P}/handoffs", json={"content": "x"})))
    http.put(f"{P}/branches/trunk/dimensions/a", json={"content": "text"})
    tester = Admitted(server.engine, live_key(server.engine, server.key("tester")), Actor("", "api"))
    tester.restore([http.get(f"{P}/backup").content], slug="copy")
    assert {reply.status_code for reply in written} == {200}


def test_an_endless_header_is_refused(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(b"GET /health HTTP/1.1\r\nHost: here\r\nLong: " + b"x" * 70_000)
        assert connection.recv(12) == b"HTTP/1.1 400"
