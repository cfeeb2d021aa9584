"""The routes of signing in, which exist only on a server that has a provider.

    login          makes a secret `verifier`, and opens /sign-in/start with its hash and a loopback port
    start          sends the browser to the provider
    callback       gets the provider's code, and hands it to that port or, with no port, shows it to be pasted
    finish         takes the code and the verifier from `login`, and answers with the sign-in

The code only ever goes to the machine that the browser runs on. So a link that someone else started gives them
nothing, even if it is followed. The server keeps nothing between the steps: any of a team's servers can take the next.
"""

import html
import json
import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from innernet_tui.engine.access.keys import key_id
from innernet_tui.engine.engine import Engine
from innernet_tui.engine.store import access
from innernet_tui.errors import InvalidInput
from innernet_tui.server.exchange import Exchange, key_in
from innernet_tui.server.lanes import WorkerLanes
from innernet_tui.server.rest import no_route
from innernet_tui.server.sign_in.sign_ins import SignIns

_STATE = re.compile(r"(?P<port>[0-9]{1,5})\.[A-Za-z0-9_-]{16,64}")
_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")
_LONGEST_BODY = 1 << 14
_PAGE = "<!DOCTYPE html><meta charset='utf-8'><title>innernet-tui</title><p>{}</p><pre>{}</pre>"
_NO_TRACE = {"referrer-policy": "no-referrer", "content-security-policy": "default-src 'none'; frame-ancestors 'none'"}


class Answer(NamedTuple):
    body: str = ""
    kind: str = "application/json"
    location: str | None = None


Step = Callable[[SignIns, Engine, Exchange, dict[str, str]], Answer]


def routes(lanes: WorkerLanes, sign_ins: SignIns) -> list[Route]:
    steps: dict[str, tuple[str, Step]] = {
        "/.well-known/oauth-protected-resource": ("GET", _resource_metadata),
        "/.well-known/oauth-protected-resource/api/mcp": ("GET", _resource_metadata),
        "/sign-in": ("GET", _offer),
        "/sign-in/start": ("GET", _start),
        "/sign-in/callback": ("GET", _callback),
        "/sign-in/finish": ("POST", _finish),
        "/sign-in/end": ("POST", _end),
    }
    return [Route(path, _Endpoint(lanes, sign_ins, method, step)) for path, (method, step) in steps.items()]


class _Endpoint:
    """A step gets the values of the query, or of a POST's form."""

    def __init__(self, lanes: WorkerLanes, sign_ins: SignIns, method: str, step: Step) -> None:
        self._lanes, self._sign_ins, self._method, self._step = lanes, sign_ins, method, step

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        exchange = Exchange(scope, receive, send)
        if exchange.method != self._method:
            return await no_route(exchange, [self._method])
        try:
            if exchange.length is None or exchange.length > _LONGEST_BODY:
                raise InvalidInput("That request is too long for a step of signing in.")
            given = await exchange.body() if self._method == "POST" else scope["query_string"]
            values = dict(parse_qsl(given.decode(errors="replace")))
            answer = await self._lanes.off_loop(
                lambda engine: self._step(self._sign_ins, engine, exchange, values), "provider"
            )
        except Exception as error:
            return await exchange.refuse(error)
        if answer.location:
            return await exchange.reply(302, b"", "text/plain", _NO_TRACE | {"location": answer.location})
        return await exchange.reply(200, answer.body.encode(), answer.kind, _NO_TRACE)


def _resource_metadata(sign_ins: SignIns, _engine: Engine, _exchange: Exchange, _values: dict[str, str]) -> Answer:
    """RFC 9728: where an MCP client gets a token for this server."""
    metadata = {
        "resource": sign_ins.resource,
        "resource_name": "innernet-tui",
        "authorization_servers": [sign_ins.provider.metadata()["issuer"]],
        "scopes_supported": sign_ins.scopes,
        "bearer_methods_supported": ["header"],
    }
    return Answer(json.dumps(metadata))


def _offer(sign_ins: SignIns, _engine: Engine, _exchange: Exchange, _values: dict[str, str]) -> Answer:
    return Answer(json.dumps({"issuer": sign_ins.provider.issuer, "url": sign_ins.url}))


def _start(sign_ins: SignIns, _engine: Engine, _exchange: Exchange, values: dict[str, str]) -> Answer:
    state, challenge = values.get("state", ""), values.get("challenge", "")
    if not (_STATE.fullmatch(state) and _CHALLENGE.fullmatch(challenge)):
        raise InvalidInput("This link is cut short. Open all of the one that `innernet-tui login` printed.")
    pkce = {"code_challenge": challenge, "code_challenge_method": "S256", "nonce": challenge}
    return Answer(location=sign_ins.provider.authorization_url(redirect_uri=sign_ins.callback_url, state=state, **pkce))


def _callback(_sign_ins: SignIns, _engine: Engine, exchange: Exchange, values: dict[str, str]) -> Answer:
    state = _STATE.fullmatch(values.get("state", ""))
    if "error" in values:
        values["error"] = f"{values['error']} {values.get('error_description', '')}".strip()[:300]
        exchange.reason = f"The provider signed nobody in: {values['error']}"
    outcome = [(name, value) for name, value in values.items() if name in ("state", "code", "error")]
    if state and int(state["port"]):
        return Answer(location=f"http://127.0.0.1:{state['port']}/?{urlencode(outcome)}")
    if state and "code" in values:
        advice = "Paste this code where `innernet-tui login` asks for it. Give it to nobody: it signs them in as you."
        return Answer(_PAGE.format(advice, html.escape(values["code"])), "text/html")
    return Answer(_PAGE.format("You were not signed in.", html.escape(values.get("error", ""))), "text/html")


def _finish(sign_ins: SignIns, engine: Engine, exchange: Exchange, values: dict[str, str]) -> Answer:
    if not (values.get("code") and values.get("verifier")):
        raise InvalidInput("This takes a form with a code and a verifier. Use `innernet-tui login`.")
    secret, exchange.user = sign_ins.finish(engine, values["code"], values["verifier"])
    return Answer(json.dumps({"key": secret, "user": exchange.user}))


def _end(_sign_ins: SignIns, engine: Engine, exchange: Exchange, _values: dict[str, str]) -> Answer:
    with engine.database.transaction("write") as sql:
        return Answer(json.dumps({"ended": bool(access.end_sign_ins(sql, key_id(key_in(exchange.headers))))}))
