"""What the client's parts share: turning a call into a request on one of their routes.

    class RemoteRoom(RemotePart):
        ROUTES = (Route("GET", P + "/room", Room.list, summary="List the room"),)

        list = request(Room.list)

`request` keeps the call's signature, so the type check fails if a part lacks a call of its protocol. A call that is
requested and has no route fails on import.
"""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Concatenate, ParamSpec, TypeVar, cast

from typing_extensions import override

from innernet_tui.model.actors import Actor
from innernet_tui.remote.connection import ServerConnection
from innernet_tui.remote.route import Route, prepare

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


class RemotePart:
    ROUTES: ClassVar[Sequence[Route]]

    def __init__(self, connection: ServerConnection, actor: Actor, slug: str | None) -> None:
        self._connection, self._actor, self._slug = connection, actor, slug

    @override
    def __init_subclass__(cls) -> None:
        routed = {route.function for route in cls.ROUTES}
        for member in vars(cls).values():
            call = getattr(member, "requested", None)
            if call is not None and call not in routed:
                raise TypeError(f"{call.__qualname__} has no route in {cls.__name__}.ROUTES.")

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
) -> Callable[Concatenate[RemotePart, Arguments], Answer]:
    """The method for a call whose route takes its parameters as they are."""

    def method(self: RemotePart, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Answer:
        return self.ask(call, *arguments, **options)

    vars(method)["requested"] = call
    return method
