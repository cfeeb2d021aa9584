"""The OpenAPI document, from the table of routes."""

import inspect
import re
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode
from typing_extensions import override

from innernet_tui import __version__
from innernet_tui.remote.client import ROUTES
from innernet_tui.remote.replies import BYTES_TYPE, ErrorReply
from innernet_tui.remote.route import API, RETRY_HEADER, Route

Json = dict[str, Any]

_REFERENCES = "#/components/schemas/"
_BYTES = {BYTES_TYPE: {"schema": {"type": "string", "format": "binary"}}}
_ERRORS = {
    "400": "The request is not valid (`invalid`), or holds a well-known token or a private key (`secret`).",
    "401": "The key is missing, unknown or revoked.",
    "403": "Your role in the room does not allow this.",
    "404": "There is no such thing, or you are not in the project's room.",
    "409": "The memory's state does not allow this: `exists`, `refused`, `moved` or `stale`.",
    "413": "The request is over a limit.",
    "503": "The store is busy or out of reach. Try again.",
}
_RETRY = {
    "name": RETRY_HEADER.title(),
    "in": "header",
    "description": "Any unique text. For a day, the same request with the same text gets the first reply again.",
    "schema": {"type": "string"},
}
_HEALTH = {
    "summary": "Whether the server and its store answer",
    "operationId": "health",
    "tags": ["server"],
    "security": [],
    "responses": {"200": {"description": "They do."}, "503": {"description": "The store does not."}},
}


def document() -> Json:
    inputs: list[tuple[Any, JsonSchemaMode, TypeAdapter[Any]]] = [("error", "validation", TypeAdapter(ErrorReply))]
    inputs += [(route, "serialization", route.result) for route in ROUTES if not route.downloads]
    found, shared = TypeAdapter.json_schemas(inputs, ref_template=_REFERENCES + "{model}", schema_generator=_Schemas)
    schemas, error = shared["$defs"], _json(found["error", "validation"])
    paths: Json = {"/health": {"get": _HEALTH}}
    for route in ROUTES:
        reply = _BYTES if route.downloads else _json(found[route, "serialization"])
        responses = {"200": {"description": "Done.", "content": reply}}
        responses |= {status: {"description": meaning, "content": error} for status, meaning in _ERRORS.items()}
        operation = _operation(route, schemas) | {"responses": responses}
        paths.setdefault(API + route.path.replace("*", ""), {})[route.method.lower()] = operation
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "innernet-tui",
            "version": __version__,
            "description": "A project's memory. The branch `trunk` is trunk. Pass a list's `next` as `cursor`.",
        },
        "servers": [{"url": "."}],  # wherever this document is, with any path prefix
        "security": [{"key": []}],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
    }


class _Schemas(GenerateJsonSchema):
    @override
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _operation(route: Route, schemas: Json) -> Json:
    in_path = {"slug": {"type": "string"}} | _request_schema(route.path_values, schemas)["properties"]
    parameters = [{"name": name, "in": "path", "required": True, "schema": in_path[name]} for name in route.in_path]
    options = _request_schema(route.options, schemas)
    required = options.get("required", ())
    described = inspect.getdoc(route.function) or inspect.getdoc(route.call) or ""
    operation: Json = {
        "summary": route.summary,
        "operationId": re.sub(r"\W+", "_", route.summary.lower()).strip("_"),
        "description": described + (f"\n\nNeeds the role `{route.role}` or above." if route.role else ""),
        "tags": [route.part or "projects"],
        "parameters": parameters,
    }
    for name, schema in options["properties"].items():
        default = route.parameters[name].default
        if isinstance(default, str | int):
            schema["default"] = default
        if not route.has_json_body:
            given = schema["anyOf"][0] if default is None else schema  # a query has no null
            parameters.append({"name": name, "in": "query", "required": name in required, "schema": given})
    if route.writes and not route.repeatable:
        parameters.append(_RETRY)
    if route.has_json_body or route.upload:
        content = _BYTES if route.upload else _json(options)
        operation["requestBody"] = {"required": bool(required or route.upload), "content": content}
    return operation


def _request_schema(adapter: TypeAdapter[Any], schemas: Json) -> Json:
    schema = adapter.json_schema(ref_template=_REFERENCES + "{model}", schema_generator=_Schemas)
    schemas.update(schema.pop("$defs", {}))
    del schema["title"]
    return schema


def _json(schema: Json) -> Json:
    return {"application/json": {"schema": schema}}
