"""The REST routes. A request is checked and answered in one trip to a thread; a large body is read after the check."""

from contextlib import nullcontext
from functools import partial

from starlette.types import Receive, Scope, Send

from innernet_tui.engine.access.receipts import once
from innernet_tui.engine.engine import Engine
from innernet_tui.remote.replies import BYTES_TYPE, NoRoute
from innernet_tui.remote.route import RETRY_HEADER, Route
from innernet_tui.server.exchange import Exchange
from innernet_tui.server.inputs import arguments, find_route, methods_at, unescaped
from innernet_tui.server.lanes import WorkerLanes
from innernet_tui.text.names import name_key

_SMALL_BODY = 1 << 16


class Rest:
    def __init__(self, lanes: WorkerLanes) -> None:
        self._lanes = lanes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        exchange = Exchange(scope, receive, send)
        found = find_route(exchange.method, exchange.path)
        if found is None:
            return await no_route(exchange, methods_at(exchange.path))
        route, in_path = found
        try:
            await exchange.identify(self._lanes)
            length = exchange.length
            if length is None or length > _SMALL_BODY:  # a stranger gets no memory set aside
                await self._lanes.off_loop(partial(_enter, exchange, route, in_path))
            body = b"" if length == 0 else await exchange.body()
            work = partial(_answer, exchange, route, in_path, body)
            reply = await self._lanes.run(work, route, in_path.get("slug"))
        except Exception as error:
            return await exchange.refuse(error)
        return await exchange.reply(200, reply, BYTES_TYPE if route.downloads else "application/json")


def _enter(exchange: Exchange, route: Route, in_path: dict[str, str], engine: Engine) -> None:
    backend = exchange.admit(engine)
    if route.role:
        backend.require(name_key(unescaped(in_path["slug"])), route.role)


def _answer(exchange: Exchange, route: Route, in_path: dict[str, str], body: bytes, engine: Engine) -> bytes:
    query = exchange.scope["query_string"]
    try:
        values = arguments(route, in_path, query, body)
    except Exception:
        _enter(exchange, route, in_path, engine)  # who may not come in hears that first
        raise
    # The key, the room, the call and its receipt share a transaction, unless the call needs several of its own.
    is_whole = route.pace == "instant" or (route.has_receipt and route.pace != "slow")
    with engine.database.transaction("write" if route.writes else "read") if is_whole else nullcontext():
        backend = exchange.admit(engine)
        target: object = backend if route.part is None else backend.memory(unescaped(in_path["slug"]))
        target = getattr(target, route.part) if route.part else target
        call = partial(route.form, target) if route.form else getattr(target, route.call.__name__)

        def run() -> bytes:
            result = call(**values)
            if isinstance(result, bytes):
                return result
            return route.result.dump_json({route.wrap: result} if route.wrap else result)

        if not route.has_receipt or not (token := exchange.headers.get(RETRY_HEADER)):
            return run()
        request = b"\n".join((f"{route.method} {exchange.path}".encode(), query, body))
        return once(engine, backend.key.user, token, request, run)


async def no_route(exchange: Exchange, allowed: list[str]) -> None:
    if not allowed:
        return await exchange.refuse(NoRoute("This server has no such route. /docs lists those it has."))
    methods = ", ".join(allowed)
    return await exchange.refuse(NoRoute(f"This route takes only: {methods}."), 405, {"allow": methods})
