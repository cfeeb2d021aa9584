"""Slow answers that are worked out once, however many threads ask for them."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

T = TypeVar("T")
_MOST_ANSWERS = 256


@dataclass
class _Answer(Generic[T]):
    turn: threading.Lock = field(default_factory=threading.Lock)
    items: tuple[T, ...] | None = None


class Remembered(Generic[T]):
    """Past `most_items` in all, the answers that were asked for longest ago are forgotten. The latest always stays."""

    def __init__(self, most_items: int) -> None:
        self._most_items = most_items
        self._answers: dict[Hashable, _Answer[T]] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, work_out: Callable[[], tuple[T, ...]]) -> tuple[T, ...]:
        with self._lock:
            answer = self._answers[key] = self._answers.pop(key, _Answer())
        with answer.turn:
            if answer.items is None:
                answer.items = work_out()
                self._forget_the_oldest()
            return answer.items

    def _forget_the_oldest(self) -> None:
        with self._lock:
            held = sum(len(answer.items) for answer in self._answers.values() if answer.items)
            while len(self._answers) > 1 and (held > self._most_items or len(self._answers) > _MOST_ANSWERS):
                held -= len(self._answers.pop(next(iter(self._answers))).items or ())
