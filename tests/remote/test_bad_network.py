"""What the client does when the network, or whatever is at its other end, misbehaves."""

import json
import shutil
import socket
import ssl
import subprocess

import pytest

from innernet_tui.errors import Forbidden, InnernetError, TooLarge, Unauthorized, Unavailable
from innernet_tui.model.captures import NewCapture
from innernet_tui.model.pages import Edit
from innernet_tui.remote import connection
from innernet_tui.remote.replies import BadReply, NoRoute
from tests.remote.proxy import HTML, JSON, Proxy

FOREIGN_ERROR = json.dumps({"error": {"code": "quota", "message": "Over quota."}}).encode()
ANSWERS = {
    "wrong key": ((401, {}, b""), Unauthorized, "did not accept the key"),
    "no access": ((403, {}, b"Forbidden"), Forbidden, "room access"),
    "too many": ((429, {"Retry-After": "30"}, b""), Unavailable, "too many requests (429). Wait 30 seconds"),
    "too many, as a page": ((429, HTML, b"<html>"), Unavailable, "too many requests"),
    "server error": ((500, {}, b"Internal Server Error"), Unavailable, "server error (500)"),
    "gateway's page": ((503, HTML, b"<h1>Down</h1>"), Unavailable, "web page (503)"),
    "sign-in page": ((200, HTML, b"<h1>Sign in</h1>"), Unavailable, "web page (200)"),
    "proxy's limit": ((413, HTML, b"<h1>Too large</h1>"), TooLarge, "proxy in front"),
    "missing field": ((200, JSON, b'{"name": "pricing"}'), BadReply, "wrong shape ('content': field required)"),
    "wrong type": ((200, JSON, b'{"name": "a", "content": 5, "version": "b"}'), BadReply, "wrong shape ('content'"),
    "not JSON": ((200, {}, b"\xff\x00"), BadReply, "wrong shape"),
    "empty": ((204, {}, b""), BadReply, "wrong shape"),
    "no such route": ((404, JSON, b'{"detail": "Not Found"}'), NoRoute, "lacks the route GET /api/v1/projects/{slug}/"),
    "unknown error": ((402, JSON, FOREIGN_ERROR), InnernetError, "(402): Over quota."),
    "bad compression": ((200, {"Content-Encoding": "gzip"}, b"plain"), Unavailable, "broke"),
}


@pytest.mark.parametrize(("answer", "kind", "words"), ANSWERS.values(), ids=ANSWERS)
def test_each_failure_has_its_own_message(server, far, proxy, answer, kind, words):
    proxy.answer = answer
    with pytest.raises(InnernetError) as raised:
        far.memory("atlas").pages.read("pricing")
    message = str(raised.value)
    assert (type(raised.value), words in message, proxy.url in message) == (kind, True, True), message
    assert "<" not in message
    assert server.key("tester") not in message


def test_a_web_page_does_not_pass_for_a_backup(far, proxy):
    proxy.answer = (200, {"Content-Type": "text/plain"}, b"Welcome")
    with pytest.raises(BadReply, match="not a backup"):
        far.memory("atlas").backup()


def test_fields_from_a_newer_server_are_ignored(far, proxy):
    proxy.answer = (200, JSON, b'{"name": "a", "content": "b", "version": "c", "colour": "red"}')
    assert far.memory("atlas").pages.read("a").content == "b"


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_key_never_follows_a_redirect(server, far, proxy, status):
    with Proxy(server.port) as elsewhere:
        proxy.answer = (status, {"Location": f"{elsewhere.url}/api/v1/projects"}, b"")
        with pytest.raises(BadReply, match="never follows a redirect"):
            far.projects()
        assert elsewhere.connections == 0


def test_a_key_for_loopback_goes_through_no_proxy_from_the_environment(server, proxy, monkeypatch):
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, proxy.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    assert server.backend().projects().total == 0
    assert proxy.connections == 0


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_behind_tls_the_certificate_is_checked_before_the_key_is_sent(server, tmp_path, monkeypatch):
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext"
    subprocess.run([*make.split(), "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, capture_output=True, check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    with Proxy(server.port, tls) as front:
        with pytest.raises(Unavailable, match="not trusted"):
            server.backend(url=front.url).projects()
        assert front.seen == []
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
        assert server.backend(url=front.url).create_project("atlas").slug == "atlas"
    with pytest.raises(Unavailable, match="does not speak HTTPS"):
        server.backend(url=server.url.replace("http", "https")).projects()


def test_a_server_that_is_not_there_is_unavailable(server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(Unavailable, match=r"Cannot reach http://127\.0\.0\.1") as raised:
            server.backend(url=f"http://127.0.0.1:{closed.getsockname()[1]}").create_project("atlas")
    assert "may have been applied" not in str(raised.value)


def test_a_silent_server_times_out(server, monkeypatch):
    monkeypatch.setitem(connection.REPLY_SECONDS, "usual", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(Unavailable, match="did not answer in time"):
        server.backend(url=f"http://127.0.0.1:{silent.getsockname()[1]}").projects()


def test_the_connection_is_kept(far, proxy):
    for _ in range(5):
        far.memory("atlas").revision()
    assert proxy.connections == 1


WRITES = {
    "save": lambda memory: memory.pages.save([Edit("new", "text", base="absent")]).commit,
    "remove": lambda memory: memory.pages.save([Edit("pricing", None)]).commit,
    "rename": lambda memory: memory.pages.rename("pricing", "prices").commit,
    "supersede": lambda memory: memory.pages.supersede("pricing", "$12", "$15").commit,
    "merge": lambda memory: memory.branches.merge("idea").commit,
    "undo": lambda memory: memory.history.undo(memory.history.log().commits[0].hash).commit,
    "capture": lambda memory: memory.captures.add([NewCapture("Deployed")], fold=False).captures[0].commit,
}


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_a_write_whose_reply_is_lost_is_applied_once(far, direct, proxy, write):
    direct.branches.fork("idea")
    direct.pages.save([Edit("plan", "text")], branch="idea")
    before = direct.history.log().total
    proxy.lose_replies = 2
    commit = write(far.memory("atlas"))
    log = direct.history.log()
    assert (proxy.lose_replies, log.total, log.commits[0].hash) == (0, before + 1, commit)


def test_a_fork_and_a_new_project_survive_a_lost_reply(far, proxy):
    proxy.lose_replies = 1
    assert far.memory("atlas").branches.fork("idea").name == "idea"
    proxy.lose_replies = 1
    assert far.create_project("second").slug == "second"


def test_a_write_that_the_user_repeats_after_losing_every_reply_is_applied_once(far, direct, proxy):
    handoffs = far.memory("atlas").handoffs
    proxy.lose_replies = 3
    with pytest.raises(Unavailable, match="may have been applied"):
        handoffs.write("Stopped here.")
    assert handoffs.write("Stopped here.").number == 1
    assert handoffs.write("Stopped here.").number == 2  # once it is settled, the same words are a new handoff
    assert direct.handoffs.trail().total == 2


def test_a_write_that_is_repeated_after_another_is_a_new_one(far, direct, proxy):
    pages = far.memory("atlas").pages
    proxy.lose_replies = 3
    with pytest.raises(Unavailable):
        pages.save([Edit("pricing", "first")])
    pages.save([Edit("pricing", "second")])
    pages.save([Edit("pricing", "first")])
    assert direct.pages.read("pricing").content == "first"


def test_a_retry_never_overwrites_what_someone_wrote_in_between(far, direct, proxy):
    proxy.lose_replies = 3
    with pytest.raises(Unavailable):
        far.memory("atlas").pages.save([Edit("pricing", "mine")])
    direct.pages.save([Edit("pricing", "theirs, later")])
    far.memory("atlas").pages.save([Edit("pricing", "mine")])
    assert direct.pages.read("pricing").content == "theirs, later"
