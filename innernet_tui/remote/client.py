"""The protocol's calls as requests. A call that has a route of its own shape needs no code here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, cast

from innernet_tui.backend.memory import Backend, Memory
from innernet_tui.backend.pages import Pages
from innernet_tui.backend.rooms import PARTS
from innernet_tui.json_values import to_json
from innernet_tui.model.access import Key
from innernet_tui.model.actors import Actor
from innernet_tui.model.limits import REQUEST_BYTES
from innernet_tui.model.log import LogFilter
from innernet_tui.model.pages import TRUNK, Edit, Ref
from innernet_tui.model.projects import Project, ProjectList
from innernet_tui.remote import forms
from innernet_tui.remote.requests import fits_a_path, prepare, too_large
from innernet_tui.remote.route import Route
from innernet_tui.remote.routes import ROUTES
from innernet_tui.remote.wire import Wire
from innernet_tui.text.names import name_key

_ROUTES_OF: dict[Callable[..., Any], list[Route]] = {}
for _route in ROUTES:
    _ROUTES_OF.setdefault(_route.function, []).append(_route)
_CALLS = {(route.part, route.call.__name__): route.call for route in ROUTES if route.form is None}


class RemoteBackend:
    is_local = False

    def __init__(self, wire: Wire, actor: Actor) -> None:
        self._wire, self._actor = wire, actor

    @property
    def location(self) -> str:
        return self._wire.url

    def acting_as(self, actor: Actor) -> RemoteBackend:
        """The author stays the key's user. An agent's name is added to it."""
        return RemoteBackend(self._wire, actor)

    def me(self) -> Key:
        return cast(Key, self.ask(forms.me, {}))

    def projects(self, **paging: Any) -> ProjectList:
        return cast(ProjectList, self.ask(Backend.projects, paging))

    def create_project(self, slug: str, **details: Any) -> Project:
        return cast(Project, self.ask(Backend.create_project, {"slug": slug, **details}))

    def restore(self, backup: Iterable[bytes], *, slug: str | None = None) -> Project:
        whole = bytearray()
        for chunk in backup:
            whole += chunk
            if len(whole) > REQUEST_BYTES:
                raise too_large("Copy the backup to the server, and restore it there with --db.")
        return cast(Project, self.ask(forms.restore, {"backup": bytes(whole), "slug": slug}))

    def memory(self, slug: str) -> Memory:
        return cast(Memory, _Memory(self, name_key(slug), ""))

    def close(self) -> None:
        self._wire.close()

    def ask(self, function: Callable[..., Any], values: Mapping[str, Any]) -> Any:
        """Call the first of the function's routes that the values fit. One that is not given fits any."""
        routes = _ROUTES_OF[function]
        route = next(r for r in routes if all(values.get(name, value) == value for name, value in r.fixed.items()))
        return self._wire.send(prepare(route, values), self._actor)


class _Part:
    def __init__(self, backend: RemoteBackend, slug: str, part: str) -> None:
        self._backend, self.slug, self._part = backend, slug, part

    def __getattr__(self, name: str) -> Any:
        if (call := _CALLS.get((self._part, name))) is None:
            raise AttributeError(name)
        return partial(self._ask, call)

    def _ask(self, function: Callable[..., Any], /, *arguments: object, **options: object) -> Any:
        named = dict(zip(_ROUTES_OF[function][0].parameters, arguments, strict=False))
        return self._backend.ask(function, {"slug": self.slug, **named, **options})


class _Memory(_Part):
    def __init__(self, backend: RemoteBackend, slug: str, part: str) -> None:
        super().__init__(backend, slug, part)
        for name in PARTS.values():
            setattr(self, name, _SPECIAL.get(name, _Part)(backend, slug, name))

    def search(self, query: str, **paging: Any) -> Any:
        return self._ask(Memory.search, query.encode(errors="replace").decode(), **paging)  # any query is valid

    def backup(self) -> Iterator[bytes]:
        return iter([self._ask(forms.backup)])


class _Pages(_Part):
    def read(self, name: str, *, branch: str | None = None, **options: Any) -> Any:
        return self._ask(Pages.read, name, branch=TRUNK if branch is None else branch, **options)

    def save(self, edits: Sequence[Edit], *, branch: str | None = None, message: str = "") -> Any:
        if len(edits) == 1 and edits[0].content is not None and fits_a_path(edits[0].name):
            on = TRUNK if branch is None else branch
            return self._ask(forms.write_page, branch=on, message=message, **to_json(edits[0]))
        return self._ask(Pages.save, edits, branch=branch, message=message)


class _Branches(_Part):
    def list(self, *, status: str | None = "active", **options: Any) -> Any:
        return self._ask(forms.list_branches, status=status or "all", **options)

    def park(self, name: str) -> Any:
        return self._ask(forms.set_status, name, "parked")

    def revive(self, name: str) -> Any:
        return self._ask(forms.set_status, name, "active")


class _History(_Part):
    def log(self, *, where: LogFilter | None = None, **options: Any) -> Any:
        return self._ask(forms.log, **(to_json(where) or {}), **options)

    def patches(self, to: str, *, page: Ref | None = None, **options: Any) -> Any:
        return self._ask(forms.patches, to, **({"page": page.name, "kind": page.kind} if page else {}), **options)

    def undo(self, commit: str, *, preview: bool = False) -> Any:
        return self._ask(_CALLS["history", "undo"], commit, preview=preview)


_SPECIAL = {"pages": _Pages, "branches": _Branches, "history": _History}
