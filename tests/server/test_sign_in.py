"""Signing in through a provider: `login`, MCP's own way, and all that must be refused."""

import asyncio
import re
import time
import webbrowser
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

from innernet_tui.connect.keys import saved_key
from innernet_tui.errors import Unauthorized
from innernet_tui.remote.client import ROUTES
from innernet_tui.remote.sign_in import SignInAttempt
from tests.cli.harness import data, ok, refusal, run
from tests.server.provider import RunningProvider
from tests.server.running import RunningServer

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # the mock provider's own


@pytest.fixture(scope="module")
def provider():
    with pytest.MonkeyPatch.context() as patch, RunningProvider() as running:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        yield running


def serving(provider, db, folder, *more):
    options = [
        "--oidc-issuer",
        provider.url,
        "--oidc-client-id",
        "innernet",
        "--oidc-allow",
        "@example.com,eve@else.org",
    ]
    return RunningServer(db, folder, options=[*options, *more], environment={"INNERNET_OIDC_CLIENT_SECRET": "any"})


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def running(request, provider, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    db = folder / "memory.db" if request.param == "sqlite" else request.getfixturevalue("postgres").new_store()
    with serving(provider, db, folder) as server:
        yield server


@pytest.fixture
def server(running, provider, monkeypatch):
    running.reset()
    provider.is_down, provider.lifetime = False, 3600
    provider.be("ada-1", "Ada@Example.com")
    monkeypatch.setenv("BROWSER", "any")
    monkeypatch.setattr("innernet_tui.cli.browser_sign_in._WAIT_MINUTES", 0.3)
    monkeypatch.setattr(webbrowser, "open", provider.browse)
    yield running
    assert "Traceback" not in running.log


def me(server, credential):
    return server.http(None).get("/me", headers={"Authorization": f"Bearer {credential}"})


def code_for(provider, attempt):
    return re.search("<pre>(.*)</pre>", provider.browse(attempt.link).text)[1]


def test_login_works_as_a_saved_key_does_and_grants_no_room(server):
    atlas = server.backend("owner")
    atlas.create_project("atlas")
    assert data("login", server.url)["user"] == "ada@example.com"
    assert data("projects", "--remote", server.url)["total"] == 0
    atlas.memory("atlas").room.add("ada@example.com")
    ok("save", "plan", "--remote", server.url, stdin="Text.")
    assert atlas.memory("atlas").history.log(limit=1).commits[0].author == "ada@example.com"
    secret = saved_key(server.url)
    assert "Signed out" in ok("logout", server.url)
    assert me(server, secret).status_code == 401
    assert data("login", server.url, stdin=server.key("script"))["user"] == "script"


def test_over_ssh_a_pasted_code_works_for_its_own_login_alone(server, provider):
    mine, theirs = SignInAttempt(server.url, 0), SignInAttempt(server.url, 0)
    with pytest.raises(Unauthorized):
        theirs.finish(code_for(provider, mine))
    assert me(server, mine.finish(code_for(provider, mine))).json()["user"] == "ada@example.com"
    ran = run("login", server.url, "--no-browser", stdin="mistyped\n")
    assert (ran.status, "/sign-in/start?state=0." in ran.err, "did not accept the code" in ran.err) == (2, True, True)


@pytest.mark.parametrize(
    ("email", "verified", "told"),
    [
        ("ada@else.org", True, "may not sign in"),
        ("ada@notexample.com", True, "may not sign in"),
        ("ada@example.com", False, "no verified e-mail"),
        ("roß@example.com", True, "no verified e-mail"),
    ],
)
def test_who_may_sign_in_is_a_setting(server, provider, email, verified, told):
    provider.be("someone", email, verified)
    assert told in run("login", server.url).err
    assert me(server, provider.token(server.url)).status_code == 403


def test_an_address_is_bound_at_the_first_sign_in(server, provider):
    ok("login", server.url)
    provider.be("ada-1", "renamed@example.com")
    assert data("login", server.url)["user"] == "ada@example.com"
    provider.be("newcomer", "ada@example.com")
    assert "bound to another account" in run("login", server.url).err
    ok("key", "forget", "ada@example.com", "--db", server.db)
    assert me(server, saved_key(server.url)).status_code == 401
    assert data("login", server.url)["user"] == "ada@example.com"


def test_only_an_administrator_joins_a_sign_in_to_a_key_s_user(server):
    server.backend("ADA@example.com").create_project("atlas")
    assert "key join" in run("login", server.url).err
    server.backend("ada").create_project("notes")
    ok("key", "join", "ada@example.com", "ada", "--db", server.db)
    assert (data("login", server.url)["user"], data("projects", "--remote", server.url)["total"]) == ("ada", 1)
    assert data("key", "list", "--db", server.db)["identities"][0]["subject"] == "ada-1"
    ok("key", "revoke", "ada@example.com", "--db", server.db)
    assert "sign-in has ended" in refusal("projects", "--remote", server.url)


def expire(server):
    with server.engine.database.transaction("write") as sql:
        sql.run("UPDATE sign_ins SET expires_at = ?", (server.engine.clock() - 1,))


def test_a_sign_in_is_renewed_once_and_ends_when_the_provider_says_so(server, provider):
    ok("login", server.url)
    secret, before = saved_key(server.url), provider.renewals
    expire(server)
    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(lambda _: me(server, secret).status_code, range(4))) == {200}
    assert provider.renewals == before + 1
    provider.http.post(f"{provider.url}/users/ada-1/revoke-tokens")
    expire(server)
    assert "sign-in has ended" in refusal("projects", "--remote", server.url)


def test_a_token_that_is_not_for_this_server_is_refused(server, provider):
    resource = f"{server.url}/api/mcp"
    assert me(server, provider.token(resource)).json()["user"] == "ada@example.com"
    refused = {
        "another audience": provider.token("https://other.example.com/api/mcp"),
        "an ID token": provider.token("innernet"),
        "another issuer": provider.token(resource, iss="https://other.example.com"),
        "expired": provider.token(resource, exp=time.time() - 2),
        "no expiry": provider.token(resource, exp=None),
        "unsigned": provider.token(resource, "", "none"),
        "a shared secret": provider.token(resource, "s" * 32, "HS256"),
        "another key": provider.token(resource, ec.generate_private_key(ec.SECP256R1())),
        "opaque": "abc",
        "not a JWT": "a.b.c",
        "a made-up sign-in": "innernet_signin" + "0" * 48,
    }
    for what, token in refused.items():
        reply = server.http(None).post(resource, headers={"Authorization": f"Bearer {token}"}, json={})
        assert (reply.status_code, me(server, token).status_code) == (401, 401), what
        assert "resource_metadata=" in reply.headers["WWW-Authenticate"]


def test_signing_in_opens_no_route_of_a_project(server, provider):
    server.backend("owner").create_project("atlas")
    http = server.http(None)
    http.headers["Authorization"] = f"Bearer {provider.token(server.url)}"
    for route in (route for route in ROUTES if "{slug}" in route.path):
        path = re.sub(r"\{(?!slug).*?\}", "1", route.path).format(slug="atlas")
        assert http.request(route.method, path).status_code == 404, route


async def test_an_mcp_client_finds_the_provider_by_itself(server, provider):
    owner = server.backend("owner")
    owner.create_project("atlas")
    owner.memory("atlas").room.add("ada@example.com")
    browsing = []

    async def open_url(url):
        browsing.append(asyncio.create_task(asyncio.to_thread(provider.browse, url)))

    async with (
        httpx2.AsyncClient(auth=BrowserAuth("tester", open_url=open_url), trust_env=False) as http,
        Client(streamable_http_client(f"{server.url}/api/mcp", http_client=http)) as client,
    ):
        await client.call_tool("innernet_handoff_write", {"slug": "atlas", "content": "Signed in."})
    await asyncio.gather(*browsing)
    assert owner.memory("atlas").handoffs.read().author.startswith("ada@example.com")


def test_a_provider_that_is_down_locks_out_no_key_even_behind_a_path_prefix(provider, tmp_path):
    provider.is_down = True
    with serving(provider, tmp_path / "memory.db", tmp_path, "--public-url", "https://example.com/memory") as server:
        assert "Keys still work" in refusal("login", server.url, "--no-browser")
        assert me(server, provider.token(server.url)).status_code == 503
        assert server.backend(url=f"{server.url}/memory").projects().total == server.backend().projects().total == 0
        challenge = server.http(None).get("/me").headers["WWW-Authenticate"]
        assert '"https://example.com/memory/.well-known/oauth-protected-resource/api/mcp"' in challenge


def test_a_server_without_a_provider_has_none_of_this(sqlite_server):
    for path in ("/sign-in", "/.well-known/oauth-protected-resource"):
        assert sqlite_server.http(None).get(sqlite_server.url + path).status_code == 404
    assert "No key was given" in refusal("login", sqlite_server.url)


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ("--oidc-allow *", "--oidc-issuer"),
        ("--oidc-issuer http://example.com --oidc-client-id a --oidc-allow *", "https://"),
        ("--oidc-issuer http://127.0.0.1:1 --oidc-client-id a", "who may sign in"),
        ("--oidc-issuer http://127.0.0.1:1 --oidc-client-id a --oidc-allow example.com", "@DOMAIN"),
        ("--oidc-issuer https://login.microsoftonline.com/common/v2.0 --oidc-client-id a --oidc-allow *", "tenant"),
    ],
)
def test_settings_that_cannot_work_are_refused_at_the_start(options, told, tmp_path):
    assert told in refusal("serve", "--db", tmp_path / "memory.db", *options.split())
