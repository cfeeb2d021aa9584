"""The decorator that makes a class one of the model's values."""

from dataclasses import dataclass
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def value(cls: type[T]) -> type[T]:
    """A frozen dataclass with slots. Having these three methods compiled for each class would slow every start."""
    made: Any = dataclass(frozen=True, slots=True, eq=False, repr=False)(cls)
    fields = attrgetter(*made.__slots__)
    made.__eq__ = lambda self, other: fields(self) == fields(other) if type(other) is made else NotImplemented
    made.__hash__ = lambda self: hash(fields(self))
    made.__repr__ = _spelled_out
    return made  # type: ignore[no-any-return]


def _spelled_out(self: Any) -> str:
    return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in self.__slots__)})"
