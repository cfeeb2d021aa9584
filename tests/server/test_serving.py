"""The `serve` process: starting, logging and stopping."""

import select
import signal
import socket
import sys
from urllib.parse import quote

import pytest

from innernet_tui.errors import StoreError, Unavailable
from tests.cli.harness import refusal
from tests.server.running import RunningServer
from tests.text.test_secret_check import HALF, TOKEN


@pytest.fixture
def own_server(tmp_path):
    with RunningServer(tmp_path / "memory.db", tmp_path) as running:
        yield running


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_it_logs_requests_but_no_key_and_finishes_them_before_it_stops(own_server, number):
    key, http = own_server.key("tester"), own_server.http()
    assert own_server.url.startswith("http://127.0.0.1:")
    http.get("/projects", params={"key": key}, headers={"X-Forwarded-For": "192.0.2.1, 192.0.2.7"})
    http.get(f"/projects/{key}")
    body = b'{"slug": "atlas"}'
    head = f"POST /api/v1/projects HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {key}\r\n"
    with socket.create_connection(("127.0.0.1", own_server.port), timeout=60) as under_way:
        under_way.sendall(f"{head}Expect: 100-continue\r\nContent-Length: {len(body)}\r\n\r\n".encode())
        assert b" 100 " in under_way.recv(1024)
        own_server.process.send_signal(number)
        under_way.sendall(body)
        assert b" 200 " in under_way.recv(1024)
    assert own_server.process.wait(60) == 0
    assert " 192.0.2.7 tester GET /api/v1/projects 400" in own_server.log  # the last is the one that the proxy saw
    assert " 127.0.0.1 tester POST /api/v1/projects 200" in own_server.log
    assert key not in own_server.log
    assert "Traceback" not in own_server.log


def test_a_refused_name_stays_out_of_the_log(own_server):
    own_server.backend().create_project("atlas")
    own_server.backend().memory("atlas").room.add("reader", role="viewer")
    page = "/projects/atlas/branches/trunk/dimensions/"
    for user, name, status in [("tester", TOKEN, 400), ("tester", f"{HALF} aws secret", 400), ("reader", TOKEN, 403)]:
        assert own_server.http(user).put(page + quote(name), json={"content": "Text."}).status_code == status
    assert own_server.http().get(f"/projects/{TOKEN.replace('_', '%5F')}").status_code == 404
    assert own_server.http().put(f"{page}a%0Ab", json={"content": "Text."}).status_code == 400
    assert own_server.http().put(f"{page}a plan", json={"content": "Text."}).status_code == 200
    own_server.stop()
    assert TOKEN[4:].lower() not in own_server.log.lower() and HALF[:19] not in own_server.log
    assert "PUT /api/v1/projects/atlas/branches/... 400" in own_server.log and "/a%20plan 200" in own_server.log


def test_a_client_carries_on_after_the_server_is_killed_and_back(own_server):
    backend = own_server.backend()
    backend.create_project("atlas")
    own_server.stop(kill=True)
    with pytest.raises(Unavailable):
        backend.projects()
    own_server.start()
    assert backend.projects().total == 1


def test_a_fault_of_the_store_is_told_without_its_path(own_server):
    backend = own_server.backend()
    with own_server.engine.database.transaction("write") as sql:
        sql.run("DROP TABLE members")
    with pytest.raises(StoreError, match="whoever runs it") as raised:
        backend.projects()
    assert "memory.db" not in str(raised.value)
    assert "memory.db" in own_server.log


def test_a_taken_port_is_refused_and_no_store_is_made(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in refusal("serve", "--port", taken.getsockname()[1], "--db", tmp_path / "memory.db")
    assert not (tmp_path / "memory.db").exists()


def test_a_file_that_is_no_store_is_refused_at_the_start(tmp_path):
    (tmp_path / "notes.txt").write_text("Not a store.\n" * 20)
    assert "not an innernet store" in refusal("serve", "--port", "0", "--db", tmp_path / "notes.txt")


def test_the_docs_name_everything_by_relative_urls_so_a_path_prefix_works(own_server):
    http = own_server.http(None)
    assert 'url: "openapi.json"' in http.get(f"{own_server.url}/docs").text
    assert http.get(f"{own_server.url}/openapi.json").json()["servers"] == [{"url": "."}]


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_stopping_it_during_long_work_tells_the_client_and_leaves_no_traceback(own_server):
    own_server.backend().create_project("atlas")
    body = b'{"content": "Waits for the lock."}'
    head = (
        f"POST /api/v1/projects/atlas/handoffs HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {own_server.key('tester')}"
    )
    with (
        own_server.engine.database.transaction("write"),
        socket.create_connection(("127.0.0.1", own_server.port), timeout=60) as under_way,
    ):
        under_way.sendall(f"{head}\r\nExpect: 100-continue\r\nContent-Length: {len(body)}\r\n\r\n".encode())
        assert b" 100 " in under_way.recv(1024)
        under_way.sendall(body)
        while own_server.process.poll() is None and not select.select([under_way], [], [], 0.3)[0]:
            own_server.process.send_signal(signal.SIGINT)  # the second ends the wait for requests
        assert b"is stopping" in under_way.makefile("rb").read()
        assert own_server.process.wait(60) == 0
    assert "Traceback" not in own_server.log
