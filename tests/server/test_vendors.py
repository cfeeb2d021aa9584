"""`login` and MCP with Entra, Google, Okta, Keycloak and Dex, and what each one's ways must not let in."""

import logging
import socket
import threading
import webbrowser
from contextlib import ExitStack, closing

import httpx
import pytest
import uvicorn

from innernet_tui.engine import open_engine
from innernet_tui.model.actors import Actor
from innernet_tui.server.app import create_app
from innernet_tui.server.lanes import WorkerLanes
from innernet_tui.server.sign_in.settings import ProviderSettings
from tests.cli.harness import data, ok, refusal, run
from tests.server.vendors import CLIENT, TENANT, Dex, Entra, Google, Keycloak, Okta

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # how the stand-ins sign

VENDORS = [Entra, Google, Okta, Keycloak, Dex]


class Served:
    """A server in this process, so that its requests to the provider can be answered here."""

    def __init__(self, stack, db, vendor, allowed, scopes):
        self.engine = stack.enter_context(closing(open_engine(db, Actor("operator", "api"))))
        self.engine.create_project("atlas")
        lanes = stack.enter_context(closing(WorkerLanes(self.engine)))
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.http = stack.enter_context(httpx.Client(trust_env=False, verify=False, follow_redirects=True))
        app = create_app(lanes, self.url, ProviderSettings(vendor.issuer, CLIENT, allowed, vendor.audiences, scopes))
        server = uvicorn.Server(uvicorn.Config(app, lifespan="off", log_config=None, ws="none", access_log=False))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)

    def metadata(self):
        return self.http.get(f"{self.url}/.well-known/oauth-protected-resource/api/mcp").json()

    def me(self, token):
        reply = self.http.get(f"{self.url}/api/v1/me", headers={"authorization": f"Bearer {token}"})
        return reply.json().get("user", reply.status_code)

    def expire(self):
        with self.engine.database.transaction("write") as sql:
            sql.run("UPDATE sign_ins SET expires_at = ?", (self.engine.clock() - 1,))


@pytest.fixture
def serve(tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "innernet")
    send = httpx.HTTPTransport.handle_request

    def start(vendor, allowed=("@example.com",), scopes=()):
        def route(transport, request):
            return send(transport, request) if request.url.host == "127.0.0.1" else vendor.answer(request)

        monkeypatch.setattr(httpx.HTTPTransport, "handle_request", route)
        served = Served(stack, tmp_path / "team.db", vendor, allowed, scopes)
        monkeypatch.setenv("BROWSER", "any")
        monkeypatch.setattr(webbrowser, "open", served.http.get)
        monkeypatch.setattr("innernet_tui.cli.browser_sign_in._WAIT_MINUTES", 0.3)
        return served

    with ExitStack() as stack:
        yield start


def logged(server, caplog):
    """A request is logged just after its reply, so one more makes sure of those before it."""
    server.http.get(f"{server.url}/health")
    return caplog.text


@pytest.mark.parametrize("kind", VENDORS)
def test_one_person_comes_by_mcp_and_by_login_until_their_token_dies(serve, caplog, kind):
    vendor = kind()
    server = serve(vendor)
    token = vendor.access_token(server.metadata())
    headers = {"authorization": f"Bearer {token}", "accept": "application/json, text/event-stream"}
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    assert server.http.post(f"{server.url}/api/mcp", headers=headers, json=ping).status_code == 200
    assert data("login", server.url)["user"] == server.me(token) == "ada@example.com"
    server.expire()
    ok("projects", "--remote", server.url)

    vendor.refusal = vendor.dead_token
    server.expire()
    assert "Run `innernet-tui login" in refusal("projects", "--remote", server.url)
    log = logged(server, caplog)
    assert vendor.dead_token[1]["error"] in log and "no longer renews it for ada@example.com" in log
    assert "Nobody can sign in" not in log and token not in log


@pytest.mark.parametrize(
    ("answer", "is_over"),
    [
        ((400, None), True),
        ((400, {"error": "invalid_grant", "error_description": "No such token: a-refresh-token"}), True),
        ((500, {"error": "invalid_request"}), True),
        ((401, {"error": "invalid_client"}), False),
        ((400, {"error": "unauthorized_client"}), False),
        ((403, None), False),
    ],
)
def test_a_fault_of_the_server_s_own_ends_nobody_s_sign_in(serve, caplog, answer, is_over):
    vendor = Dex()
    server = serve(vendor)
    ok("login", server.url)
    vendor.refusal = answer
    server.expire()
    assert ("has ended" if is_over else "Keys still work") in refusal("projects", "--remote", server.url)
    vendor.refusal = None
    assert bool(run("projects", "--remote", server.url).status) == is_over
    assert "a-refresh-token" not in logged(server, caplog)


@pytest.mark.parametrize(
    ("vendor", "reason"),
    [
        (Entra(xms_edov=False), "`xms_edov` is not true"),
        (Entra(idp="https://sts.windows.net/another-tenant/"), "needs the optional claim"),
        (Entra(acct=1), "needs the optional claim"),
        (Entra(email=None, preferred_username="ada@example.com"), "no `email`"),
        (Google(hd=None), "`hd` is None"),
        (Google(hd="else.org"), "Workspace"),
        (Okta(email_verified=False), "`email_verified` is not true"),
        (Keycloak(email_verified=None, tid=TENANT), "verified"),
        (Dex(email_verified=False, xms_edov=True), "`email_verified` is not true"),
    ],
)
def test_an_address_counts_only_if_its_provider_vouches_for_it(serve, caplog, vendor, reason):
    server = serve(vendor)
    assert reason in run("login", server.url).err
    assert reason in logged(server, caplog)
    assert server.me(vendor.access_token(server.metadata())) == 403


@pytest.mark.parametrize(
    ("vendor", "allowed"),
    [
        (Entra(idp="live.com", xms_edov=True), "@example.com"),
        (Google(hd=None), "ada@example.com"),
        (Google(hd=None, email="ada@gmail.com"), "@gmail.com"),
    ],
)
def test_someone_from_outside_can_be_let_in(serve, vendor, allowed):
    assert data("login", serve(vendor, (allowed,)).url)["user"] == vendor.person["email"]


def test_a_personal_google_account_that_got_in_before_is_out_at_its_renewal(serve):
    vendor = Google()
    server = serve(vendor)
    ok("login", server.url)
    vendor.person["hd"] = None
    server.expire()
    assert "Workspace" in refusal("projects", "--remote", server.url)
    assert server.me("ya29.for.agent") == 403


def test_google_s_token_must_be_live_and_for_a_client_of_ours(serve):
    server = serve(Google())
    assert [server.me(token) for token in ("ya29.for.a-game", "ya29.dead", "ya29.for.innernet")] == [
        401,
        401,
        "ada@example.com",
    ]


def test_an_opaque_token_must_be_a_live_access_token_for_this_server(serve):
    vendor = Keycloak()
    server = serve(vendor)
    sound = {"active": True, "token_type": "Bearer", "aud": server.url, "sub": "ada-1"}
    for fault in ({"active": False}, {"token_type": "Refresh"}, {"aud": "account"}, {"aud": None}, {"sub": None}, {}):
        vendor.introspected = sound | fault
        assert server.me("opaque") == (401 if fault else "ada@example.com"), fault


def test_entra_s_id_token_and_its_tokens_for_others_are_refused(serve, caplog):
    vendor = Entra()
    server = serve(vendor)
    assert server.me(vendor.id_token()) == 401
    assert server.me(vendor.signed(aud="another-api", scp="access", **vendor.person)) == 401
    assert server.me(vendor.signed(iss=f"https://sts.windows.net/{TENANT}/", aud=CLIENT, **vendor.person)) == 401
    assert all(reason in logged(server, caplog) for reason in ("no `scp`", "another-api", "sts.windows.net"))


def test_one_vendor_s_names_for_a_person_mean_nothing_at_another(serve):
    vendor = Keycloak(oid="the-organisation", tid=TENANT)
    server = serve(vendor, scopes=("memory",))
    assert server.metadata()["scopes_supported"] == ["openid", "email", "memory"]
    ok("login", server.url)
    vendor.person |= {"sub": "eve-1", "email": "eve@example.com", "uid": "ada-1"}
    assert server.me(vendor.access_token(server.metadata())) == "eve@example.com"


def test_an_okta_login_that_passes_to_someone_else_gives_them_nothing(serve):
    vendor = Okta()
    server = serve(vendor)
    ok("login", server.url)
    vendor.person["sub"] = "newcomer"
    assert server.me(vendor.access_token(server.metadata())) == 403


def test_the_provider_s_own_refusal_is_told_and_logged(serve, caplog):
    vendor = Entra()
    vendor.authorize = lambda: {"error": "access_denied", "error_description": "AADSTS50105: not\nassigned"}
    server = serve(vendor)
    assert "AADSTS50105" in run("login", server.url).err
    assert r"AADSTS50105: not\nassigned" in logged(server, caplog)
