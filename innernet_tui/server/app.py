"""The server's parts, put together: REST, MCP and the pages that need no key."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import unquote, urlsplit

from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from innernet_tui.engine.engine import Engine
from innernet_tui.errors import InnernetError
from innernet_tui.remote.route import Pace
from innernet_tui.server.exchange import Exchange, public
from innernet_tui.server.lanes import WorkerLanes
from innernet_tui.server.rest import Rest, no_route

if TYPE_CHECKING:
    from innernet_tui.server.sign_in.settings import ProviderSettings
    from innernet_tui.server.sign_in.sign_ins import SignIns

T = TypeVar("T")
_MCP = "/api/mcp"

# The document's URL is relative, so the page also works behind a proxy that adds a path prefix.
_DOCS = b"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>innernet-tui</title>
<link rel="stylesheet" href="https://cdn.jsdelivr.net/npm/swagger-ui-dist@5/swagger-ui.css">
<div id="routes"></div>
<script src="https://cdn.jsdelivr.net/npm/swagger-ui-dist@5/swagger-ui-bundle.js"></script>
<script>SwaggerUIBundle({url: "openapi.json", dom_id: "#routes", deepLinking: true, validatorUrl: null})</script>
</html>
"""


class Stopping(InnernetError):
    code = "unavailable"


def router(lanes: WorkerLanes, sign_ins: SignIns | None) -> Router:
    """`Rest` takes every other path, and refuses an unknown one in the error shape."""
    routes = [Route(_MCP, Agents(lanes)), *_open_routes(lanes)]
    if sign_ins:
        from innernet_tui.server.sign_in.routes import routes as sign_in_routes

        routes += sign_in_routes(lanes, sign_ins)
        for route in routes:
            if route.path.startswith((_MCP, "/.well-known/")):
                route.app = _for_any_origin(route.app)
    return Router(routes, redirect_slashes=False, default=Rest(lanes))


def create_app(lanes: WorkerLanes, url: str, provider: ProviderSettings | None) -> ASGIApp:
    """`url` is the server's, as its users reach it."""
    sign_ins = None
    if provider:
        from innernet_tui.server.sign_in.sign_ins import SignIns

        sign_ins = SignIns(provider, url)
    answer, prefix = router(lanes, sign_ins), urlsplit(url).path

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        scope["sign_ins"] = sign_ins
        if prefix:
            _take_off(prefix, scope)
        try:
            await answer(scope, receive, send)
        except asyncio.CancelledError:
            # The server is stopping and has waited long enough. Left to uvicorn, this would be logged as a bug.
            with suppress(RuntimeError):  # the reply had begun
                await Exchange(scope, receive, send).refuse(Stopping("The server is stopping. Try again in a moment."))

    return app


def _take_off(prefix: str, scope: Scope) -> None:
    """A proxy may pass the public URL's path on, or take it off itself."""
    path = scope["raw_path"].decode("latin-1")
    if path.startswith(prefix + "/") and not path.startswith((_MCP, "/api/v1/")):
        scope["raw_path"], scope["path"] = scope["raw_path"][len(prefix) :], unquote(path[len(prefix) :])


def _for_any_origin(app: ASGIApp) -> ASGIApp:
    """For MCP clients that run in a web page. With no cookies here, a page can send only a token that it has."""
    shown = ["www-authenticate", "mcp-session-id"]
    return CORSMiddleware(app, allow_origins=["*"], allow_methods=["*"], allow_headers=["*"], expose_headers=shown)


class Agents:
    """MCP at /api/mcp, behind the same key check, rooms and size limit as REST."""

    def __init__(self, lanes: WorkerLanes) -> None:
        self._lanes = lanes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        exchange = Exchange(scope, receive, send)
        try:
            await exchange.identify(self._lanes)
            backend = await self._lanes.off_loop(partial(exchange.admit, trigger="mcp"), "instant")
            unread: list[Message] = [{"type": "http.request", "body": await exchange.body()}]
            answer = await asyncio.to_thread(_load_mcp)
        except Exception as error:
            return await exchange.refuse(error)

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        async def send_and_log(message: Message) -> None:
            await send(message)
            if message["type"] == "http.response.start":
                exchange.log(message["status"])

        async def run(name: str, pace: Pace, work: Callable[[], T]) -> T:
            if pace == "instant":
                return await self._lanes.off_loop(lambda _: work(), "instant")
            try:
                return await exchange.in_turn(self._lanes, lambda _: work(), "slow" if pace == "slow" else "read", name)
            except ClientDisconnect:
                raise InnernetError("The client has gone.") from None

        return await answer(backend, public, run, scope, receive_again, send_and_log)


def _load_mcp() -> Callable[..., Awaitable[None]]:
    """The SDK takes about as long to import as all the rest, so the first agent waits for it, and nobody else."""
    from innernet_tui.agent.http import mcp_app

    return mcp_app


class OpenPage:
    """Answers GET with what `make` returns, or with 503 if that fails."""

    def __init__(self, lanes: WorkerLanes, make: Callable[[Engine], bytes], kind: str = "application/json") -> None:
        self._lanes, self._make, self._kind = lanes, make, kind

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        exchange = Exchange(scope, receive, send)
        if exchange.method not in ("GET", "HEAD"):
            return await no_route(exchange, ["GET", "HEAD"])
        try:
            body = await self._lanes.off_loop(self._make, "instant" if self._make is _health else "read")
        except Exception as error:
            return await exchange.refuse(error, 503)
        return await exchange.reply(200, body, self._kind)


def _open_routes(lanes: WorkerLanes) -> list[Route]:
    """These need no key, so none says what the store holds."""
    return [
        Route("/health", OpenPage(lanes, _health)),
        Route("/openapi.json", OpenPage(lanes, lambda _: _openapi())),
        Route("/docs", OpenPage(lanes, lambda _: _DOCS, "text/html; charset=utf-8")),
    ]


def _health(engine: Engine) -> bytes:
    engine.projects(limit=1)
    return b'{"status":"ok"}'


@cache
def _openapi() -> bytes:
    from innernet_tui.server.openapi import document

    return json.dumps(document()).encode()
