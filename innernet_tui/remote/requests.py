"""From a route and its values to what goes on the wire."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

import pydantic_core

from innernet_tui.errors import InvalidInput, NotFound, TooLarge
from innernet_tui.model.limits import MB, NAME_CHARACTERS, REQUEST_BYTES
from innernet_tui.remote.route import API, PLACEHOLDER, Route

_LONGEST_URL = 8000  # what proxies commonly take


class Prepared(NamedTuple):
    route: Route
    target: str
    body: bytes


def prepare(route: Route, values: Mapping[str, Any]) -> Prepared:
    # A default need not be sent, and None stands for any parameter's.
    rest = {
        name: value
        for name, value in values.items()
        if name not in route.in_path and name not in route.fixed
        if value not in (None, route.parameters[name].default)
    }
    try:
        target = API + PLACEHOLDER.sub(lambda match: _segment(match, values), route.path)
        if route.has_json_body:
            body = pydantic_core.to_json(rest, fallback=list)  # any other sequence is a list
        else:
            body = rest.pop(route.upload) if route.upload else b""
            target += "?" + urlencode(rest) if rest else ""
    except (UnicodeEncodeError, pydantic_core.PydanticSerializationError):
        raise InvalidInput("A name or text is not valid Unicode. Give it as UTF-8.") from None
    if len(target) > _LONGEST_URL:
        raise TooLarge(f"A name or filter is over the limit of {_LONGEST_URL:,} bytes in a URL. Shorten it.")
    if len(body) > REQUEST_BYTES:
        raise too_large("Send it in parts.")
    return Prepared(route, target, body)


def too_large(way_out: str) -> TooLarge:
    return TooLarge(f"The request is over the limit of {REQUEST_BYTES // MB} MB. {way_out}")


def fits_a_path(name: str) -> bool:
    """Proxies rewrite empty, `.` and `..` parts, which would turn the request into another. No valid name has one."""
    return len(name) <= 4 * NAME_CHARACTERS and not {"", ".", ".."} & set(name.split("/"))


def _segment(placeholder: re.Match[str], values: Mapping[str, Any]) -> str:
    text = str(values[placeholder[1]])
    if not fits_a_path(text):
        raise NotFound(f"Nothing is named {text[:60]!r}. Check the name.")
    return quote(text, safe="/" if placeholder[2] else "")
