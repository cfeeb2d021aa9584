"""The server's parts, put together."""

import asyncio
from contextlib import suppress

from starlette.routing import Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from innernet_tui.errors import InnernetError
from innernet_tui.server import open_pages
from innernet_tui.server.agents import Agents
from innernet_tui.server.exchange import Exchange
from innernet_tui.server.lanes import Lanes
from innernet_tui.server.rest import Rest


class Stopping(InnernetError):
    code = "unavailable"


def router(lanes: Lanes) -> Router:
    """`Rest` takes every other path, and refuses an unknown one in the error shape."""
    routes = [Route("/api/mcp", Agents(lanes)), *open_pages.routes(lanes)]
    return Router(routes, redirect_slashes=False, default=Rest(lanes))


def create_app(lanes: Lanes) -> ASGIApp:
    answer = router(lanes)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await answer(scope, receive, send)
        except asyncio.CancelledError:
            # The server is stopping and has waited long enough. Left to uvicorn, this would be logged as a bug.
            with suppress(RuntimeError):  # the reply had begun
                await Exchange(scope, receive, send).refuse(Stopping("The server is stopping. Try again in a moment."))

    return app
