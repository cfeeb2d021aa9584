"""One request and its reply, as plain ASGI."""

import json
import logging
import re
from collections.abc import Hashable, Mapping
from time import perf_counter
from typing import Protocol, TypeVar
from urllib.parse import quote, unquote

from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive, Scope, Send

from innernet_tui.engine.access.guard import Admitted
from innernet_tui.engine.access.keys import key_hash, live_key
from innernet_tui.engine.engine import Engine
from innernet_tui.errors import Busy, InnernetError, InvalidInput, StoreError, Unauthorized, Unavailable
from innernet_tui.json_values import error_json
from innernet_tui.model.access import KEY_PREFIX, SIGN_IN_PREFIX, Key
from innernet_tui.model.actors import Actor, Trigger
from innernet_tui.model.limits import REQUEST_BYTES
from innernet_tui.remote.route import CLIENT_HEADER, TRIGGER_HEADER, TRIGGERS, too_large
from innernet_tui.server.lanes import Lane, Work, WorkerLanes
from innernet_tui.text.names import name_key
from innernet_tui.text.secret_check import without_secrets

T = TypeVar("T")

log = logging.getLogger("innernet")

STATUSES = {
    "invalid": 400,
    "secret": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "no_route": 404,
    "exists": 409,
    "refused": 409,
    "moved": 409,
    "stale": 409,
    "too_large": 413,
    "busy": 429,
    "store": 500,
    "internal": 500,
    "unavailable": 503,
    "indexing": 503,
}
_STATUS_HEADERS = {401: {"www-authenticate": "Bearer"}, 429: {"retry-after": "2"}, 503: {"retry-after": "1"}}
_NAMES = re.compile(r"(/projects/[^/]*/[^/]*/).+")  # all after a project's `branches/`, `room/` and so on
_KEY = re.compile(KEY_PREFIX + r"\w{16,}")


class Internal(InnernetError):
    code = "internal"


class SignInCheck(Protocol):
    """What a server that has a provider puts in each request's scope, under "sign_ins"."""

    metadata_url: str

    def identify(self, engine: Engine, credential: str) -> Key: ...


class Exchange:
    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.scope, self._receive, self._send = scope, receive, send
        self.method: str = scope["method"]
        self.path: str = scope["raw_path"].decode("latin-1")  # still escaped, so that `%2F` in a name is no separator
        self.headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        self.user = "-"
        self.reason = ""  # why it was refused, for the log
        self._sign_ins: SignInCheck | None = scope.get("sign_ins")
        self._signed_in: Key | None = None
        self._start = perf_counter()

    @property
    def length(self) -> int | None:
        """The body's, if it is known beforehand."""
        return None if "transfer-encoding" in self.headers else int(self.headers.get("content-length", 0))

    async def identify(self, lanes: WorkerLanes) -> None:
        """Call this before `admit`. What is not a key may need the provider, for which no transaction should wait."""
        credential, sign_ins = key_in(self.headers), self._sign_ins
        if sign_ins and (credential.startswith(SIGN_IN_PREFIX) or not credential.startswith(KEY_PREFIX)):
            self._signed_in = await lanes.off_loop(lambda engine: sign_ins.identify(engine, credential), "provider")

    async def in_turn(self, lanes: WorkerLanes, work: Work[T], lane: Lane, kind: Hashable) -> T:
        """Call this after `body`. Work is not started for a client that gave up while it waited."""
        async with lanes.turn(lane, await self._user_in_line(lanes), kind):
            if await Request(self.scope, self._receive).is_disconnected():
                raise ClientDisconnect
            return await lanes.off_loop(work, lane)

    async def _user_in_line(self, lanes: WorkerLanes) -> str:
        """A key's user never changes, so it is looked up once. Whether the key still holds is for `admit` to say."""
        if self._signed_in:
            self.user = self._signed_in.user
        elif (hashed := key_hash(key_in(self.headers))) in lanes.users:
            self.user = lanes.users[hashed]
        else:
            lanes.users[hashed] = (await lanes.off_loop(self.admit, "instant")).key.user
        return name_key(self.user)

    def admit(self, engine: Engine, trigger: Trigger | None = None) -> Admitted:
        client, trigger = unquote(self.headers.get(CLIENT_HEADER, "")), trigger or self._trigger()
        backend = Admitted(engine, self._signed_in or live_key(engine, key_in(self.headers)), Actor(client, trigger))
        self.user = backend.key.user
        return backend

    def _trigger(self) -> Trigger:
        for trigger in TRIGGERS:
            if trigger == self.headers.get(TRIGGER_HEADER, "api"):
                return trigger
        raise InvalidInput(f"The Innernet-Trigger header must be one of: {', '.join(TRIGGERS)}.")

    async def body(self) -> bytes:
        chunks, size = [], 0
        while max(size, self.length or 0) <= REQUEST_BYTES:
            message = await self._receive()
            if message["type"] != "http.request":
                raise ClientDisconnect
            chunks.append(message.get("body", b""))
            size += len(chunks[-1])
            if not message.get("more_body") and size <= REQUEST_BYTES:
                return b"".join(chunks)
        raise too_large("Send it in parts.")

    async def reply(
        self, status: int, body: bytes, kind: str = "application/json", headers: Mapping[str, str] | None = None
    ) -> None:
        fields = {"content-type": kind, "content-length": str(len(body)), "cache-control": "no-store"}
        raw = [(name.encode(), value.encode()) for name, value in {**fields, **(headers or {})}.items()]
        await self._send({"type": "http.response.start", "status": status, "headers": raw})
        await self._send({"type": "http.response.body", "body": body})
        self.log(status)

    async def refuse(self, error: Exception, status: int = 0, headers: Mapping[str, str] | None = None) -> None:
        if isinstance(error, ClientDisconnect):
            return
        told = public(error)
        status = status or STATUSES.get(told.code, 400)
        body = json.dumps(error_json(told)).encode()
        if status in (401, 403):  # other errors may quote what was sent
            self.reason = str(told)
        if status == 401 and self._sign_ins:
            fault = 'error="invalid_token", ' if "authorization" in self.headers else ""
            headers = {"www-authenticate": f'Bearer {fault}resource_metadata="{self._sign_ins.metadata_url}"'}
        await self.reply(status, body, headers=headers or _STATUS_HEADERS.get(status))

    def log(self, status: int) -> None:
        """No header, query or body is logged, nor a secret in the path, nor a name that may have been refused."""
        if status == 200 and self.path.endswith("/revision"):  # every open app polls that, several times a second
            return
        client, _port = self.scope.get("client") or ("-", 0)  # behind a proxy, from X-Forwarded-For
        milliseconds = (perf_counter() - self._start) * 1000
        path = _NAMES.sub(r"\1...", self.path) if status >= 400 else self.path
        path = quote(without_secrets(unquote(path[:5000])), "/[]@:")
        line = f"{quote(client[:60], ':')} {self.user} {self.method} {path[:500]} {status} {milliseconds:.1f} ms"
        if self.reason:
            line += f" {without_secrets(self.reason)!r}"
        log.info("%s", _KEY.sub(KEY_PREFIX + "…", line))


def key_in(headers: Mapping[str, str]) -> str:
    scheme, _, key = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not key.strip():
        raise Unauthorized("This needs a key. Send it as `Authorization: Bearer innernet_…`.")
    return key.strip()


def public(error: Exception) -> InnernetError:
    """The server's own troubles name its paths and hosts, so their details go to its log alone."""
    if isinstance(error, Busy):
        return error
    if not isinstance(error, InnernetError):
        log.error("A request failed.", exc_info=error)
        return Internal("The server failed. Tell whoever runs it; its log says why.")
    if isinstance(error, StoreError | Unavailable):
        log.error("%s", error)
    if isinstance(error, StoreError):
        return StoreError("The server's store is damaged, read-only or full. Tell whoever runs it; its log says more.")
    if isinstance(error, Unavailable):
        return Unavailable("The server's store is busy or out of reach. Try again in a moment.")
    return error
