"""The connection to one server: its key, its timeouts, and what is tried again."""

import hashlib
import os
import ssl
import threading
import time
from contextlib import closing
from typing import Any
from urllib.parse import quote, urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx

from innernet_tui.errors import InvalidInput, Unauthorized, Unavailable
from innernet_tui.model.actors import Actor
from innernet_tui.model.limits import NAME_CHARACTERS
from innernet_tui.remote.address import is_loopback, server_url
from innernet_tui.remote.replies import BYTES_TYPE, read_reply
from innernet_tui.remote.route import CLIENT_HEADER, RETRY_HEADER, TRIGGER_HEADER, TRIGGERS, Prepared

CONNECT_SECONDS = 5.0
REPLY_SECONDS = {"instant": 10.0, "usual": 30.0, "slow": 600.0}  # of silence, by the route's pace
_PAUSES = (0.0, 0.3)  # before each further attempt
_SHORT_WAITS = ("1", "2", "3")  # seconds, as a busy server asks for them
_DOUBT_SECONDS = 15 * 60
_GATEWAY_FAILURES = (502, 504)
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)


class ServerConnection:
    def __init__(self, url: str, key: str) -> None:
        self.url = server_url(url)
        if not (key.isascii() and key.isprintable() and key) or " " in key or len(key) > 1000:
            raise Unauthorized("That is not a key: one starts with innernet_ and has no spaces. Copy it again.")
        self._key = key
        self._lock = threading.Lock()
        self._transport: httpx.HTTPTransport | None = None
        # The last write, if its outcome is unknown: when it was sent, its digest and its token.
        self._in_doubt: tuple[float, bytes, str] | None = None

    def send(self, request: Prepared, actor: Actor) -> Any:
        route = request.route
        headers = {"authorization": f"Bearer {self._key}", "accept-encoding": "gzip", "user-agent": "innernet-tui"}
        if request.body:
            headers["content-type"] = BYTES_TYPE if route.upload else "application/json"
        if actor.trigger in TRIGGERS:  # reads say it too, as some answer for the caller alone
            headers[TRIGGER_HEADER] = actor.trigger
        if actor.trigger == "mcp":
            headers[CLIENT_HEADER] = quote(actor.author[:NAME_CHARACTERS], errors="replace")
        if not route.writes:
            return read_reply(route, self._exchange(request, headers), self.url)
        token = headers[RETRY_HEADER] = self._token_for(request)
        try:
            return read_reply(route, self._exchange(request, headers), self.url)
        except Unavailable:
            self._in_doubt = (time.monotonic(), _digest(request), token)
            raise

    def close(self) -> None:
        with self._lock:
            transport, self._transport = self._transport, None
        if transport:
            transport.close()

    def _token_for(self, request: Prepared) -> str:
        """A write that is made again just after its reply was lost is the same write, and keeps its token."""
        with self._lock:
            doubt, self._in_doubt = self._in_doubt, None
        if doubt and time.monotonic() - doubt[0] < _DOUBT_SECONDS and doubt[1] == _digest(request):
            return doubt[2]
        return os.urandom(16).hex()

    def _exchange(self, request: Prepared, headers: dict[str, str]) -> httpx.Response:
        """Only a broken connection or a busy server is tried again. Any other would just keep the user waiting."""
        route, transport = request.route, self._connected()
        # Any write may first wait for a lock.
        patience = REPLY_SECONDS["usual" if route.writes and route.pace == "instant" else route.pace]
        timeout = {"connect": CONNECT_SECONDS, "read": patience, "write": patience, "pool": patience}
        outgoing = httpx.Request(
            route.method,
            self.url + request.target,
            content=request.body,
            headers=headers,
            extensions={"timeout": timeout},
        )
        pauses, sent = iter(_PAUSES), False
        while True:
            pause = next(pauses, None)
            try:
                with closing(transport.handle_request(outgoing)) as reply:
                    reply.read()
                if pause is not None and (wait := _wait_asked_for(reply)):
                    time.sleep(wait)
                    continue
                if pause is None or reply.status_code not in _GATEWAY_FAILURES:
                    return reply
            except httpx.RequestError as error:
                sent = sent or not isinstance(error, _NEVER_SENT)
                if pause is None or isinstance(error, (*_NEVER_SENT, httpx.TimeoutException)):
                    raise out_of_reach(self.url, error, in_doubt=sent and route.writes) from None
            sent = True
            time.sleep(pause)

    def _connected(self) -> httpx.HTTPTransport:
        with self._lock:
            self._transport = self._transport or open_transport(self.url)
            return self._transport


def _wait_asked_for(reply: httpx.Response) -> int:
    wait = reply.headers.get("retry-after", "")
    return int(wait) if reply.status_code == 429 and wait in _SHORT_WAITS else 0


def out_of_reach(url: str, error: httpx.RequestError, *, in_doubt: bool) -> Unavailable:
    way_out = "Check the URL and your network, and that the server is running."
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        cause = f"The certificate of {url} is not trusted, so no key was sent"
        way_out = "If your team signs its own, name its authority's file in SSL_CERT_FILE."
    elif "[SSL" in str(error) and isinstance(error, httpx.ConnectError):
        cause = f"{url} does not speak HTTPS"
        way_out = "Give its TLS proxy's URL or, on the server's own machine, http://."
    elif isinstance(error, httpx.TimeoutException):
        cause = f"{url} did not answer in time"
    elif isinstance(error, _NEVER_SENT):
        cause = f"Cannot reach {url} ({str(error).rpartition('] ')[2][:80].lower()})"
    else:
        cause = f"The connection to {url} broke"
    if in_doubt:
        way_out = "The write may have been applied: look at the log when the server is back."
    return Unavailable(f"{cause}. {way_out}")


def _digest(request: Prepared) -> bytes:
    return hashlib.sha256(f"{request.route.method} {request.target}\n".encode() + request.body).digest()


def open_transport(url: str) -> httpx.HTTPTransport:
    """A bare transport, not a client: it has no redirects to follow, and takes a quarter less time a request."""
    place = urlsplit(url)
    limits = httpx.Limits(max_connections=64, max_keepalive_connections=32, keepalive_expiry=60)
    if place.scheme == "http":  # on loopback: no certificates to load, and no proxy, which would see the key
        return httpx.HTTPTransport(verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), limits=limits)
    proxies = {} if is_loopback(place.hostname or "") or proxy_bypass(place.netloc) else getproxies()
    proxy = proxies.get("https") or proxies.get("all")
    try:
        return httpx.HTTPTransport(limits=limits, proxy=proxy if not proxy or "://" in proxy else f"http://{proxy}")
    except (OSError, ValueError, ImportError, httpx.InvalidURL) as error:
        raise InvalidInput(
            f"Cannot set up HTTPS ({type(error).__name__}). Check SSL_CERT_FILE, HTTPS_PROXY and ALL_PROXY."
        ) from None
