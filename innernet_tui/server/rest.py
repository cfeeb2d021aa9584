"""The REST routes. A request is checked and answered in one trip to a thread; a large body is read after the check."""

import re
from contextlib import nullcontext
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, unquote

from pydantic import ValidationError
from starlette.types import Receive, Scope, Send

from innernet_tui.engine.access.receipts import once
from innernet_tui.engine.engine import Engine
from innernet_tui.errors import InvalidInput
from innernet_tui.remote.client import ROUTES
from innernet_tui.remote.replies import BYTES_TYPE, NoRoute, first_fault
from innernet_tui.remote.route import API, PLACEHOLDER, RETRY_HEADER, Route
from innernet_tui.server.exchange import Exchange
from innernet_tui.server.lanes import Work, WorkerLanes
from innernet_tui.text.decoding import decode, require_text
from innernet_tui.text.names import name_key

_SMALL_BODY = 1 << 16


class Rest:
    def __init__(self, lanes: WorkerLanes) -> None:
        self._lanes = lanes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        exchange = Exchange(scope, receive, send)
        found = _find_route(exchange.method, exchange.path)
        if found is None:
            return await no_route(exchange, _methods_at(exchange.path))
        route, in_path = found
        try:
            await exchange.identify(self._lanes)
            length = exchange.length
            if length is None or length > _SMALL_BODY:  # a stranger gets no memory set aside
                await self._lanes.off_loop(partial(_enter, exchange, route, in_path), "instant")
            body = b"" if length == 0 else await exchange.body()
            work = partial(_answer, exchange, route, in_path, body)
            reply = await self._run(exchange, work, route, in_path.get("slug"))
        except Exception as error:
            return await exchange.refuse(error)
        return await exchange.reply(200, reply, BYTES_TYPE if route.downloads else "application/json")

    async def _run(self, exchange: Exchange, work: Work[bytes], route: Route, slug: str | None) -> bytes:
        if route.pace == "slow":
            return await exchange.in_turn(self._lanes, work, "slow", route)
        if route.writes:
            return await self._lanes.write(work, slug)
        if route.pace == "instant":
            return await self._lanes.off_loop(work, "instant")
        return await exchange.in_turn(self._lanes, work, "read", route)


def _enter(exchange: Exchange, route: Route, in_path: dict[str, str], engine: Engine) -> None:
    backend = exchange.admit(engine)
    if route.role:
        backend.require(name_key(_unescaped(in_path["slug"])), route.role)


def _answer(exchange: Exchange, route: Route, in_path: dict[str, str], body: bytes, engine: Engine) -> bytes:
    query = exchange.scope["query_string"]
    try:
        values = _arguments(route, in_path, query, body)
    except Exception:
        _enter(exchange, route, in_path, engine)  # who may not come in hears that first
        raise
    # The key, the room, the call and its receipt share a transaction, unless the call needs several of its own.
    is_whole = route.pace == "instant" or (route.has_receipt and route.pace != "slow")
    with engine.database.transaction("write" if route.writes else "read") if is_whole else nullcontext():
        backend = exchange.admit(engine)
        target: object = backend if route.part is None else backend.memory(_unescaped(in_path["slug"]))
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
        return once(engine, backend.key.user, token, request, run, name_key(_unescaped(in_path.get("slug", ""))))


async def no_route(exchange: Exchange, allowed: list[str]) -> None:
    if not allowed:
        return await exchange.refuse(NoRoute("This server has no such route. /docs lists those it has."))
    methods = ", ".join(allowed)
    return await exchange.refuse(NoRoute(f"This route takes only: {methods}."), 405, {"allow": methods})


def _pattern(path: str) -> re.Pattern[str]:
    return re.compile(API + PLACEHOLDER.sub(lambda m: f"(?P<{m[1]}>{'.+' if m[2] else '[^/]+'})", path) + "/?")


_PATTERNS: dict[str, list[tuple[re.Pattern[str], Route]]] = {}
for _route in ROUTES:
    _PATTERNS.setdefault(_route.method, []).append((_pattern(_route.path), _route))


def _find_route(method: str, path: str) -> tuple[Route, dict[str, str]] | None:
    """The route, and the path's values, still escaped."""
    for pattern, route in _PATTERNS.get(method, ()):
        if match := pattern.fullmatch(path):
            return route, match.groupdict()
    return None


def _methods_at(path: str) -> list[str]:
    return [method for method in _PATTERNS if _find_route(method, path)]


def _unescaped(text: str) -> str:
    try:
        text = unquote(text.encode("latin-1"), errors="strict")
    except UnicodeDecodeError:
        raise InvalidInput("The URL is not UTF-8. Percent-encode names as UTF-8.") from None
    require_text(text, "The URL")
    return text


def _arguments(route: Route, in_path: dict[str, str], query: bytes, body: bytes) -> dict[str, Any]:
    named = {name: _unescaped(value) for name, value in in_path.items() if name in route.parameters}
    where = "path"
    try:
        values: dict[str, Any] = route.path_values.validate_python(named)
        if route.has_json_body:
            if query:
                raise InvalidInput(f"{route.method} takes its parameters as a JSON body. Move them out of the query.")
            where = "body"
            values |= route.options.validate_json(decode(body, "The body").strip() or "{}", strict=True)
        else:
            where = "query"
            values |= route.options.validate_python(_query(query) if query else {})
    except ValidationError as error:
        known = ", ".join(name for name in route.parameters if name not in route.in_path and name != route.upload)
        takes = "" if where == "path" else f" It takes: {known or 'nothing'}."
        way_out = "See /docs, or if innernet-tui sent this, upgrade it and the server to the same release."
        raise InvalidInput(f"The {where} is not valid ({first_fault(error)}).{takes} {way_out}") from None
    if route.upload:
        values[route.upload] = body
    elif body and not route.has_json_body:
        raise InvalidInput(f"{route.method} takes its parameters in the query. Move them out of the body.")
    return values | dict(route.fixed)


def _query(query: bytes) -> dict[str, str]:
    try:
        pairs = parse_qsl(query.decode(), keep_blank_values=True, errors="strict")
    except UnicodeDecodeError:
        raise InvalidInput("The query is not UTF-8. Percent-encode it as UTF-8.") from None
    if len(values := dict(pairs)) < len(pairs):
        raise InvalidInput("The query gives a parameter twice. Give each once.")
    require_text("".join(values.values()), "The query")
    return values
