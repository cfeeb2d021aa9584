"""Every call of a memory, by the part that has it. The REST routes and the access guard are checked against this."""

from collections.abc import Callable
from inspect import isfunction
from typing import Any

from innernet_tui.backend.memory import Memory
from innernet_tui.backend.roles import has_role


def _calls_of(protocol: type) -> dict[str, Callable[..., Any]]:
    calls = {name: member for name, member in vars(protocol).items() if isfunction(member) and name[0] != "_"}
    for call in calls.values():
        if not has_role(call):
            raise TypeError(f"{call.__qualname__} names no role. Mark it with @needs.")
    return dict(calls)


# Each property of `Memory` but its slug is a part, as in `memory.pages`.
PARTS: dict[str, type] = {
    name: member.fget.__annotations__["return"]
    for name, member in vars(Memory).items()
    if isinstance(member, property) and name != "slug"
}
# The calls of the memory itself are under "".
CALLS = {part: _calls_of(protocol) for part, protocol in {"": Memory, **PARTS}.items()}
