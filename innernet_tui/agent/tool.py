"""A tool is a function: its signature is the schema, and its docstring what the agent is told.

It is given a `ToolCall`: the backend, the project, and the versions that this connection has shown its client.
"""

import inspect
import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from mcp import types
from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema, SkipJsonSchema
from typing_extensions import override

from innernet_tui.agent.size_limits import room_for
from innernet_tui.backend.memory import Backend, Memory
from innernet_tui.connect.worktree import origin_of
from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.model.actors import Actor
from innernet_tui.model.handoffs import Origin
from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import TRUNK, Edit, Kind, Page, PageEntry, Ref
from innernet_tui.text.closest_copy import distance
from innernet_tui.text.names import name_key
from innernet_tui.text.tokens import clip

Effect = Literal["reads", "adds", "replaces"]

# What many tools take (`slug`, `branch`, `cursor`) is explained once, in the server's instructions.
_PROJECT: dict[str, Any] = {"slug": (str, ""), "project_slug": (SkipJsonSchema[str], "")}
# An unknown argument is an error. If it were ignored, a mistyped `branch` would write to trunk.
_NO_EXTRAS = ConfigDict(extra="forbid")

_LONGEST_CLIENT_NAME = 60
_MOST_OPEN_READS = 16

PageKey = tuple[Kind, str]
Named = Ref | Edit | Page | PageEntry | Change


class _ShortSchema(GenerateJsonSchema):
    """Agents pay for every byte of a schema. A title only repeats a name, and an empty default says nothing."""

    @override
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    @override
    def default_schema(self, schema: Any) -> dict[str, Any]:
        return super().default_schema(schema) if schema.get("default") else self.generate_inner(schema["schema"])


class Tool:
    def __init__(self, name: str, effect: Effect, run: Callable[..., object], *, of_project: bool = True) -> None:
        self.name = name
        self.effect = effect
        self.run = run
        self._project_fields = _PROJECT if of_project else {}

    @cached_property
    def listing(self) -> types.Tool:
        """A result's fields are left to explain themselves: their schemas would be three times all the rest."""
        schema = self._arguments.model_json_schema(schema_generator=_ShortSchema)
        del schema["title"], schema["additionalProperties"]  # or a client that checks would refuse `project_slug`
        return types.Tool(
            name=self.name,
            description=" ".join((self.run.__doc__ or "").split()),
            input_schema=schema,
            output_schema={"type": "object"},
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


@dataclass
class SeenVersions:
    """What one connection has shown its client, by project, branch, kind and name.

    `reads` are the whole-page reads that no save has followed yet, oldest first. `refused` are the versions that
    a save was last refused for.
    """

    reads: dict[tuple[str, ...], list[Page]] = field(default_factory=dict)
    refused: dict[tuple[str, ...], str] = field(default_factory=dict)
    conflicts: dict[tuple[str, ...], str] = field(default_factory=dict)


def page_key(page: Named) -> PageKey:
    return page.kind, name_key(page.name)


class ToolCall:
    """`named` is the project that the call or the connection names, if either does. `room` is for a result's texts.

    `folder` is where the client works. Over HTTP that is not known.
    """

    def __init__(
        self, backend: Backend, client: str, named: str | None, seen: SeenVersions, folder: Path | None = None
    ) -> None:
        self.client = "".join(filter(str.isprintable, client[:_LONGEST_CLIENT_NAME])).strip() or "agent"
        self.backend = backend.acting_as(Actor(self.client, "mcp"))
        self.named = named
        self.folder = folder
        self.room = room_for(client)
        self._seen = seen

    @property
    def origin(self) -> Origin:
        return origin_of(self.folder) if self.folder else Origin()

    @cached_property
    def memory(self) -> Memory:
        return self.backend.memory(self.named or self._only_project())

    def remember_read(self, page: Page, branch: str) -> None:
        """A read after a refusal takes the place of the one that was refused."""
        key = self._key(page, branch)
        self.spend_read(page, branch, self._seen.refused.pop(key, None))
        reads = self._seen.reads.setdefault(key, [])
        reads.append(next((read for read in reads if read == page), page))  # one copy of a text is enough
        del reads[:-_MOST_OPEN_READS]

    def remember_refusal(self, edit: Edit, branch: str) -> None:
        self._seen.refused[self._key(edit, branch)] = edit.base or ""

    def spend_read(self, page: Named, branch: str, version: str | None) -> None:
        """One read stands for one save, and a save is no read: the next caller may be a subagent that saw neither."""
        reads = self._seen.reads.get(self._key(page, branch), [])
        for read in reads:
            if read.version == version:
                reads.remove(read)
                return

    def version_seen(self, edit: Edit, branch: str) -> str:
        """The version of the read that an edit was made from, or "".

        Subagents share a connection. If one read v1 and another then read v2, the text says whose save this is.
        """
        newest_first = {read.version: read for read in reversed(self._seen.reads.get(self._key(edit, branch), []))}
        text = edit.content
        if text is None or len(newest_first) < 2:
            return next(iter(newest_first), "")
        return min(newest_first.values(), key=lambda read: distance(read.content, text)).version

    def remember_conflicts(self, changes: Iterable[Change], branch: str) -> None:
        """Keep each conflict's version as first shown: a list has no texts, so it shows no newer one."""
        for change in changes:
            if change.version:
                self._seen.conflicts.setdefault(self._key(change, branch), change.version)

    def forget_conflict(self, page: Named, branch: str) -> None:
        self._seen.conflicts.pop(self._key(page, branch), None)

    def conflict_seen(self, ref: Ref, branch: str) -> str:
        return self._seen.conflicts.get(self._key(ref, branch), "")

    def _key(self, page: Named, branch: str) -> tuple[str, ...]:
        return name_key(self.memory.slug), name_key(branch or TRUNK), *page_key(page)

    def _only_project(self) -> str:
        listed = self.backend.projects(limit=10)
        if not listed.projects:
            raise NotFound("There is no project yet. Start one with innernet_save_context, giving `slug` and `name`.")
        if listed.total > 1:
            slugs = ", ".join(project.slug for project in listed.projects) + (", …" if listed.next else "")
            raise InvalidInput(f"There are {listed.total} projects ({slugs}). Call again with one as `slug`.")
        return listed.projects[0].slug
