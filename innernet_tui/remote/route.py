"""One REST route, and a request to it. Server and client both read its parameters and result from a signature."""

import inspect
import pkgutil
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module
from typing import Any, Literal, NamedTuple, NotRequired
from urllib.parse import quote, urlencode

import pydantic_core
from pydantic import ConfigDict, TypeAdapter, with_config
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from innernet_tui import model
from innernet_tui.backend.parts import CALLS
from innernet_tui.backend.roles import role_needed
from innernet_tui.errors import InvalidInput, NotFound, TooLarge
from innernet_tui.model.access import Role
from innernet_tui.model.actors import Trigger
from innernet_tui.model.limits import MB, NAME_CHARACTERS, REQUEST_BYTES

Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
Pace = Literal["instant", "usual", "slow"]

API = "/api/v1"
PROJECT = "/projects/{slug}"

TRIGGER_HEADER = "innernet-trigger"
CLIENT_HEADER = "innernet-client"
RETRY_HEADER = "idempotency-key"
TRIGGERS: tuple[Trigger, ...] = ("api", "cli", "tui", "mcp")

# `{name*}` is a page's name: it may hold slashes, so it comes last.
PLACEHOLDER = re.compile(r"\{(\w+)(\*?)\}")

_LONGEST_URL = 8000  # what proxies commonly take


@cache
def _model_types() -> dict[str, type]:
    """The protocol names some of these without importing them, to start faster."""
    modules = (import_module(f"{model.__name__}.{found.name}") for found in pkgutil.iter_modules(model.__path__))
    return {name: kind for module in modules for name, kind in vars(module).items() if isinstance(kind, type)}


def _object_type(name: str, fields: Mapping[str, Any]) -> Any:
    return TypedDict(name, dict(fields))  # type: ignore[operator]


@dataclass(frozen=True, eq=False)
class Route:
    """`call` is the protocol's method, and the route takes its parameters, less those that are `fixed`.

    Where those do not fit a URL, `form` is a function with parameters that do, which makes the call.
    A result that is no JSON object is sent as `{wrap: result}`.
    `repeatable` marks a write that is safe to send twice as it is, and so needs no receipt.
    An "instant" call reads or writes one thing by its key, and a "slow" call may take minutes.
    """

    method: Method
    path: str
    call: Callable[..., Any]
    form: Callable[..., Any] | None = None
    fixed: Mapping[str, object] = field(default_factory=dict)
    wrap: str = ""
    summary: str = ""
    repeatable: bool = False
    pace: Pace = "usual"

    @cached_property
    def part(self) -> str | None:
        """The part of a memory that has the call: "" for the memory itself, and None for the backend."""
        return next((part for part, calls in CALLS.items() if self.call in calls.values()), None)

    @cached_property
    def role(self) -> Role | None:
        return None if self.part is None else role_needed(self.call, self.fixed)

    @cached_property
    def writes(self) -> bool:
        return self.method != "GET" and self.role != "viewer"

    @cached_property
    def has_receipt(self) -> bool:
        return self.writes and not self.repeatable

    @cached_property
    def function(self) -> Callable[..., Any]:
        return self.form or self.call

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function, eval_str=True, locals=_model_types())

    @cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        _target, *given = self.signature.parameters.values()
        return {parameter.name: parameter for parameter in given if parameter.name not in self.fixed}

    @cached_property
    def in_path(self) -> tuple[str, ...]:
        return tuple(match[1] for match in PLACEHOLDER.finditer(self.path))

    @cached_property
    def upload(self) -> str | None:
        """The parameter that is the body itself, as bytes."""
        return next((name for name, given in self.parameters.items() if given.annotation is bytes), None)

    @cached_property
    def has_json_body(self) -> bool:
        """If not, the parameters that are not in the path are in the query."""
        return self.method not in ("GET", "DELETE") and not self.upload

    @cached_property
    def result_type(self) -> Any:
        result = self.signature.return_annotation
        return _object_type(f"{self.wrap.title()}Reply", {self.wrap: result}) if self.wrap else result

    @cached_property
    def downloads(self) -> bool:
        return self.result_type is bytes

    @cached_property
    def result(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.result_type)

    @cached_property
    def path_values(self) -> TypeAdapter[Any]:
        return self._adapter([name for name in self.in_path if name in self.parameters])

    @cached_property
    def options(self) -> TypeAdapter[Any]:
        """The query or the body."""
        return self._adapter([name for name in self.parameters if name not in self.in_path and name != self.upload])

    def _adapter(self, names: list[str]) -> TypeAdapter[Any]:
        fields = {
            given.name: given.annotation if given.default is given.empty else NotRequired[given.annotation]
            for given in map(self.parameters.__getitem__, names)
        }
        # A mistyped `base` or `branch` must not pass as a write that names none.
        return TypeAdapter(with_config(ConfigDict(extra="forbid"))(_object_type("Request", fields)))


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
