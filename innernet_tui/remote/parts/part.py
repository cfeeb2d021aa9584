"""What the client's parts share: turning a call into a request on one of their routes.

    class RemoteRoom(RemotePart):
        list = request(Room.list, "GET", P + "/room", "List the room")

`request` keeps the call's signature, so the type check fails if a part lacks a call of its protocol. A route that does
not take its call's parameters as they are is listed in `ROUTES`, and the part has a method of its own that will `ask`.
"""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Concatenate, ParamSpec, TypeVar, cast

from typing_extensions import override

from innernet_tui.model.actors import Actor
from innernet_tui.remote.connection import ServerConnection
from innernet_tui.remote.route import Method, Pace, Route, prepare

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


class RemotePart:
    ROUTES: ClassVar[Sequence[Route]] = ()

    def __init__(self, connection: ServerConnection, actor: Actor, slug: str | None) -> None:
        self._connection, self._actor, self._slug = connection, actor, slug

    @override
    def __init_subclass__(cls) -> None:
        cls.ROUTES = (*(member.route for member in vars(cls).values() if hasattr(member, "route")), *cls.ROUTES)

    def ask(
        self,
        function: Callable[Concatenate[Any, Arguments], Answer],
        /,
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Answer:
        """Call the first of the function's routes whose fixed values fit. A value that is not given fits any."""
        routes = [route for route in self.ROUTES if route.function is function]
        _target, *names = routes[0].signature.parameters
        values: dict[str, Any] = {} if self._slug is None else {"slug": self._slug}
        values |= dict(zip(names, arguments, strict=False)) | options
        route = next(one for one in routes if all(values.get(name, fix) == fix for name, fix in one.fixed.items()))
        return cast(Answer, self._connection.send(prepare(route, values), self._actor))


def request(
    call: Callable[Concatenate[Any, Arguments], Answer],
    verb: Method,
    path: str,
    summary: str,
    *,
    wrap: str = "",
    repeatable: bool = False,
    pace: Pace = "usual",
) -> Callable[Concatenate[RemotePart, Arguments], Answer]:
    """The method for a call, with a route that takes its parameters as they are."""

    def method(self: RemotePart, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Answer:
        return self.ask(call, *arguments, **options)

    vars(method)["route"] = Route(verb, path, call, wrap=wrap, summary=summary, repeatable=repeatable, pace=pace)
    return method
