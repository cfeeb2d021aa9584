"""From whatever came back to a value, or to an error that says who answered and what to do."""

from dataclasses import dataclass
from typing import Any

import httpx
from pydantic import TypeAdapter, ValidationError

from innernet_tui import errors
from innernet_tui.errors import Busy, Forbidden, InnernetError, StaleWrite, TooLarge, Unauthorized, Unavailable
from innernet_tui.model.pages import Stale
from innernet_tui.remote.route import API, Route

BYTES_TYPE = "application/octet-stream"


class NoRoute(InnernetError):
    """The server does not have this route."""

    code = "no_route"


class BadReply(InnernetError):
    """What answered does not speak this protocol."""

    code = "bad_reply"


@dataclass(frozen=True)
class Error:
    """`pages` comes with the code `stale`."""

    code: str
    message: str
    pages: tuple[Stale, ...] = ()


@dataclass(frozen=True)
class ErrorReply:
    error: Error


_KINDS = {
    kind.code: kind for kind in vars(errors).values() if isinstance(kind, type) and issubclass(kind, InnernetError)
}


def read_reply(route: Route, reply: httpx.Response, url: str) -> Any:
    if not reply.is_success or _is_web_page(reply):
        raise _error(route, reply, url)
    if route.downloads:
        if reply.headers.get("content-type") != BYTES_TYPE:
            raise _wrong_shape(route, url, "it is not a backup")
        return reply.content
    try:
        value = route.result.validate_json(reply.content, strict=True)
    except ValidationError as error:
        raise _wrong_shape(route, url, first_fault(error)) from None
    return value[route.wrap] if route.wrap else value


def first_fault(error: ValidationError) -> str:
    """Where a value is wrong and how, without quoting it."""
    fault = error.errors(include_input=False, include_url=False)[0]
    place = ".".join(map(str, fault["loc"]))[:100]
    words = fault["msg"][:1].lower() + fault["msg"][1:]
    if fault["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        words = "no such field"
    return f"{place!r}: {words}" if place else words


def _error(route: Route, reply: httpx.Response, url: str) -> InnernetError:
    status = reply.status_code
    if status == 429:
        if isinstance(told := told_error(reply, url), Busy):
            return told
        wait = reply.headers.get("retry-after", "")
        pause = f"{wait} seconds" if wait.isdigit() and len(wait) < 7 else "a moment"
        return Unavailable(f"{url} is getting too many requests (429). Wait {pause}, then try again.")
    if reply.is_redirect:
        place = reply.headers.get("location", "").partition("?")[0][:200]
        return BadReply(f"{url} redirects to {place!r}, and a key never follows a redirect. Give the server's own URL.")
    return told_error(reply, url) or _unexplained(route, reply, url)


def told_error(reply: httpx.Response, url: str) -> InnernetError | None:
    """The error that the server itself sent, unless it says less than its status does."""
    status = reply.status_code
    try:
        told = TypeAdapter(ErrorReply).validate_json(reply.content).error
    except ValidationError:
        return None
    if told.code == StaleWrite.code:
        return StaleWrite(told.message, told.pages)
    if told.code in _KINDS:
        return _KINDS[told.code](f"{url}: {told.message}" if status in (401, 503) else told.message)
    if told.code == NoRoute.code or status in (401, 403) or status >= 500:
        return None
    return InnernetError(f"{url} refused the request ({status}): {told.message}")


def _unexplained(route: Route, reply: httpx.Response, url: str) -> InnernetError:
    status = reply.status_code
    if status == 413:
        return TooLarge(
            f"A proxy in front of {url} refuses a request this large (413). Ask for its limit to be raised."
        )
    if _is_web_page(reply):
        return Unavailable(
            f"{url} answered with a web page ({status}), not data: a proxy or a sign-in page is in the way, "
            "or the server behind it is down. Check the URL and your network."
        )
    if status == 401:
        return Unauthorized(f"{url} did not accept the key. Get a new one, then run `innernet-tui login {url}`.")
    if status == 403:
        return Forbidden(f"{url} does not let this key do that (403). Ask the project's owner for room access.")
    if status in (404, 405, 501):
        return NoRoute(f"{url} lacks the route {_named(route)}. Check the URL, or upgrade the server.")
    if status >= 500 or status == 408:
        return Unavailable(f"{url} failed with a server error ({status}). Try again; if it lasts, see its log.")
    return _wrong_shape(route, url, f"status {status} with no error in it")


def _is_web_page(reply: httpx.Response) -> bool:
    return "html" in reply.headers.get("content-type", "").lower()


def _wrong_shape(route: Route, url: str, fault: str) -> BadReply:
    return BadReply(
        f"The reply of {url} to {_named(route)} has the wrong shape ({fault}). "
        "Check that it is an innernet-tui server of this version."
    )


def _named(route: Route) -> str:
    return f"{route.method} {API}{route.path.replace('*', '')}"
