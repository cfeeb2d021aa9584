"""The client's side of signing in through a server's provider. `server/sign_in/routes.py` describes the steps."""

import base64
import hashlib
import secrets
from contextlib import closing, suppress
from urllib.parse import urlencode

import httpx

from innernet_tui.errors import InnernetError, Unavailable
from innernet_tui.remote.connection import CONNECT_SECONDS, REPLY_SECONDS, open_transport, out_of_reach
from innernet_tui.remote.replies import BadReply, told_error


def challenge_of(verifier: str) -> str:
    """PKCE's S256."""
    return base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")


def offers_sign_in(url: str) -> bool:
    reply = _send("GET", url, "/sign-in")
    return reply.status_code == 200 and _field(reply, "issuer") is not None


class SignInAttempt:
    """`port` is where this machine waits for the browser, or 0 if the code will be pasted."""

    def __init__(self, url: str, port: int) -> None:
        self._url, self._verifier = url, secrets.token_urlsafe(32)
        self.state = f"{port}.{secrets.token_urlsafe(12)}"
        self.link = f"{url}/sign-in/start?state={self.state}&challenge={challenge_of(self._verifier)}"

    def check_provider(self) -> None:
        """So that a provider that is down is told here, and not in a browser while `login` waits."""
        reply = _send("GET", self._url, self.link.removeprefix(self._url))
        if not reply.is_redirect:
            raise _error(reply, self._url)

    def finish(self, code: str) -> str:
        """Returns what to save and send as a key."""
        form = urlencode({"code": code, "verifier": self._verifier}, errors="replace").encode()
        reply = _send("POST", self._url, "/sign-in/finish", form)
        if secret := reply.is_success and _field(reply, "key"):
            return secret
        raise _error(reply, self._url)


def end_sign_in(url: str, secret: str) -> bool:
    """Whether the server could be told."""
    with suppress(InnernetError):
        return _send("POST", url, "/sign-in/end", key=secret).is_success
    return False


def _send(method: str, url: str, path: str, form: bytes = b"", key: str = "") -> httpx.Response:
    headers = {"content-type": "application/x-www-form-urlencoded", "user-agent": "innernet-tui"}
    timeout = httpx.Timeout(REPLY_SECONDS["usual"], connect=CONNECT_SECONDS).as_dict()
    if key:
        headers["authorization"] = f"Bearer {key}"
    request = httpx.Request(method, url + path, content=form, headers=headers, extensions={"timeout": timeout})
    try:
        with open_transport(url) as transport, closing(transport.handle_request(request)) as reply:
            reply.read()
    except httpx.RequestError as error:
        raise out_of_reach(url, error, in_doubt=False) from None
    return reply


def _field(reply: httpx.Response, name: str) -> str | None:
    try:
        return str(reply.json()[name])
    except (ValueError, LookupError, TypeError):
        return None


def _error(reply: httpx.Response, url: str) -> InnernetError:
    if told := told_error(reply, url):
        return told
    kind = Unavailable if reply.status_code >= 500 else BadReply
    return kind(f"{url} could not sign you in (status {reply.status_code}). Check that its proxy passes /sign-in on.")
