"""The server's parts, put together."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from innernet_tui.errors import InnernetError
from innernet_tui.server import open_pages
from innernet_tui.server.agents import Agents
from innernet_tui.server.exchange import Exchange
from innernet_tui.server.lanes import WorkerLanes
from innernet_tui.server.rest import Rest

if TYPE_CHECKING:
    from innernet_tui.server.sign_in.settings import ProviderSettings
    from innernet_tui.server.sign_in.sign_ins import SignIns

_MCP = "/api/mcp"


class Stopping(InnernetError):
    code = "unavailable"


def router(lanes: WorkerLanes, sign_ins: SignIns | None) -> Router:
    """`Rest` takes every other path, and refuses an unknown one in the error shape."""
    routes = [Route(_MCP, Agents(lanes)), *open_pages.routes(lanes)]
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
