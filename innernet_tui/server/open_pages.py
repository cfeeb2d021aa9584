"""What needs no key: the health check, and the description of the routes. None says what the store holds."""

import json
from collections.abc import Callable
from functools import cache

from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from innernet_tui.engine.engine import Engine
from innernet_tui.server.exchange import Exchange
from innernet_tui.server.lanes import WorkerLanes
from innernet_tui.server.rest import no_route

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


class OpenPage:
    """Answers GET with what `make` returns, or with 503 if that fails."""

    def __init__(self, lanes: WorkerLanes, make: Callable[[Engine], bytes], kind: str = "application/json") -> None:
        self._lanes, self._make, self._kind = lanes, make, kind

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        exchange = Exchange(scope, receive, send)
        if exchange.method not in ("GET", "HEAD"):
            return await no_route(exchange, ["GET", "HEAD"])
        try:
            body = await self._lanes.off_loop(self._make)
        except Exception as error:
            return await exchange.refuse(error, 503)
        return await exchange.reply(200, body, self._kind)


def routes(lanes: WorkerLanes) -> list[Route]:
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
