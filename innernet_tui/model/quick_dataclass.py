"""`@quick_dataclass` is `@dataclass(frozen=True, slots=True)` at a third of the cost to load.

`dataclass` compiles six methods for each class, and over a hundred classes that was a third of what the app adds to
Textual's start. Here only `__init__` is compiled. It is the type checker that refuses an assignment to a field.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def quick_dataclass(cls: type[T]) -> type[T]:
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would work one out from the signature
    made: Any = dataclass(cls, slots=True, eq=False, repr=False)
    compared = attrgetter("__class__", *(one.name for one in fields(made) if one.compare))

    def equals(one: object, other: object) -> bool:
        return compared(one) == compared(other) if type(one) is type(other) else NotImplemented

    made.__eq__ = equals
    made.__hash__ = lambda one: hash(compared(one))
    made.__repr__ = _described
    return made  # type: ignore[no-any-return]


def _described(one: Any) -> str:
    shown = (f"{part.name}={getattr(one, part.name)!r}" for part in fields(one) if part.repr)
    return f"{type(one).__name__}({', '.join(shown)})"
