"""The least role that a server asks for each call."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from innernet_tui.model.access import Role

Call = TypeVar("Call", bound=Callable[..., Any])

_NEEDED: dict[Callable[..., Any], Role] = {}


def needs(role: Role) -> Callable[[Call], Call]:
    """Mark a call of the protocol. `backend/parts.py` fails on import if one has no mark."""

    def mark(call: Call) -> Call:
        _NEEDED[call] = role
        return call

    return mark


def has_role(call: Callable[..., Any]) -> bool:
    return call in _NEEDED


def role_needed(call: Callable[..., Any], options: Mapping[str, object]) -> Role:
    """A preview writes nothing, so any viewer may ask for one."""
    return "viewer" if options.get("preview") else _NEEDED[call]
