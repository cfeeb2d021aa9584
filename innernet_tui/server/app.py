"""The server's parts, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from typing import Any

from fastapi import FastAPI
from starlette.routing import Route
from starlette.types import Receive, Scope, Send
from typing_extensions import override

from innernet_tui.engine.engine import Engine
from innernet_tui.remote.route import API
from innernet_tui.server.agents import Agents
from innernet_tui.server.exchange import Exchange
from innernet_tui.server.lanes import Lanes
from innernet_tui.server.rest import Rest, no_route


def create_app(engine: Engine) -> FastAPI:
    lanes = Lanes(engine)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        try:
            yield
        finally:
            lanes.close()

    app = _App(
        title="innernet-tui",
        lifespan=lifespan,
        redoc_url=None,
        swagger_ui_oauth2_redirect_url=None,
        redirect_slashes=False,
    )
    app.router.routes[:0] = [Route("/api/mcp", Agents(lanes)), Route("/health", _Health(lanes))]
    app.router.default = Rest(lanes)  # it also refuses an unknown path in the error shape
    return app


class _App(FastAPI):
    @override
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """REST has its own routing and errors, so it skips the middleware."""
        is_rest = scope["type"] == "http" and scope["path"].startswith(API)
        await (self.router.default if is_rest else super().__call__)(scope, receive, send)

    @override
    def openapi(self) -> dict[str, Any]:
        return _document()


@cache
def _document() -> dict[str, Any]:
    from innernet_tui.server.openapi import document

    return document()


class _Health:
    """Needs no key, so it says nothing about what the store holds."""

    def __init__(self, lanes: Lanes) -> None:
        self._lanes = lanes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        exchange = Exchange(scope, receive, send)
        if exchange.method not in ("GET", "HEAD"):
            return await no_route(exchange, ["GET", "HEAD"])
        try:
            await self._lanes.off_loop(lambda engine: engine.projects(limit=1))
        except Exception as error:
            return await exchange.refuse(error, 503)
        return await exchange.reply(200, b'{"status":"ok"}')
