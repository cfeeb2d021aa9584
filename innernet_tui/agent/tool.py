"""A tool is a function: its signature is the schema, and its docstring what the agent is told."""

import inspect
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Annotated, Any, Literal

from mcp import types
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema
from typing_extensions import override

from innernet_tui.errors import InvalidInput
from innernet_tui.text.tokens import clip

Effect = Literal["reads", "adds", "replaces"]

BranchName = Annotated[str, Field(description="A branch's name. Leave it out for trunk.")]
Cursor = Annotated[str, Field(description="The `next` of an earlier result, to go on from there.")]

_PROJECT: dict[str, Any] = {
    "slug": (str, Field("", description="The project. Default: the linked repo's, else the only one.")),
    "project_slug": (str, Field("", description="The same as `slug`.")),
}
# An unknown argument is an error. If it were ignored, a mistyped `branch` would write to trunk.
_NO_EXTRAS = ConfigDict(extra="forbid")


class _SchemaWithoutTitles(GenerateJsonSchema):
    """Agents pay for every byte of a schema, and a title only repeats a name."""

    @override
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


class Tool:
    def __init__(self, name: str, effect: Effect, run: Callable[..., object], *, of_project: bool = True) -> None:
        self.name = name
        self.effect = effect
        self.run = run
        self._project_fields = _PROJECT if of_project else {}

    @cached_property
    def listing(self) -> types.Tool:
        result: TypeAdapter[object] = TypeAdapter(inspect.signature(self.run).return_annotation)
        return types.Tool(
            name=self.name,
            description=" ".join((self.run.__doc__ or "").split()),
            input_schema=self._arguments.model_json_schema(schema_generator=_SchemaWithoutTitles),
            output_schema={
                "type": "object",
                **result.json_schema(mode="serialization", schema_generator=_SchemaWithoutTitles),
            },
            annotations=types.ToolAnnotations(
                read_only_hint=self.effect == "reads", destructive_hint=self.effect == "replaces", open_world_hint=False
            ),
        )

    def parse(self, given: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
        """The project that was named, and the function's own arguments. A null is an argument left out."""
        try:
            arguments = dict(self._validated({name: value for name, value in given.items() if value is not None}))
        except ValidationError as error:
            faults = (f"`{'.'.join(map(str, fault['loc']))}`: {fault['msg'].lower()}" for fault in error.errors()[:3])
            takes = ", ".join(self._arguments.model_fields)
            raise InvalidInput(f"{clip('; '.join(faults), 600)}. {self.name} takes: {takes}.") from None
        slugs = {arguments.pop(name) for name in self._project_fields} - {""}
        if len(slugs) > 1:
            raise InvalidInput("`slug` and `project_slug` name two projects. Give one of them.")
        return next(iter(slugs), ""), arguments

    def _validated(self, given: dict[str, Any]) -> BaseModel:
        """Some clients send an object or a list as a JSON string. Where a string will not do, it is read as JSON."""
        try:
            return self._arguments.model_validate(given)
        except ValidationError as error:
            refused = {str(fault["loc"][0]) for fault in error.errors() if fault["loc"]}
        for name in refused:
            if isinstance(given.get(name), str):
                with suppress(ValueError, RecursionError):
                    given[name] = json.loads(given[name], strict=False)
        return self._arguments.model_validate(given)

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        _call, *parameters = inspect.signature(self.run).parameters.values()
        own: dict[str, Any] = {p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in parameters}
        return create_model(self.name, __config__=_NO_EXTRAS, **self._project_fields, **own)
