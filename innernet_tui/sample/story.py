"""Helpers for writing the sample's history: a clock that can be set back, its authors, and short ways to write."""

import json
from collections import deque
from collections.abc import Callable, Iterable
from time import time
from typing import NamedTuple

from innernet_tui.backend.memory import Backend, Memory
from innernet_tui.model.actors import Actor
from innernet_tui.model.captures import NewCapture
from innernet_tui.model.pages import Edit, Kind

PROJECT = "atlas"

YOU = Actor("you", "tui")
PRODUCT = Actor("product-lead", "tui")
PLATFORM = Actor("platform-team", "cli")
SUPPORT = Actor("support-lead", "tui")
CODER = Actor("coding-agent", "mcp")
RESEARCHER = Actor("research-agent", "mcp")
REPORTER = Actor("metrics-bot", "api")


class PastClock:
    def __init__(self) -> None:
        self.days_ago = 0.0

    def __call__(self) -> int:
        return int((time() - self.days_ago * 86_400) * 1000)


class WeeklyWrite(NamedTuple):
    days_ago: float
    actor: Actor
    do: Callable[["SampleWriter"], object]


class SampleWriter:
    """Writes as one author, on trunk or a branch."""

    def __init__(self, memory: Memory, branch: str | None) -> None:
        self.memory = memory
        self._branch = branch

    def read(self, name: str, kind: Kind = "dimension") -> str:
        return self.memory.pages.read(name, kind=kind, branch=self._branch).content

    def save(self, message: str, *edits: Edit) -> None:
        self.memory.pages.save(edits, branch=self._branch, message=message)

    def edit(self, name: str, message: str, replacements: dict[str, str], kind: Kind = "dimension") -> None:
        text = self.read(name, kind)
        for old, new in replacements.items():
            assert text.count(old) == 1, (name, old)
            text = text.replace(old, new)
        self.save(message, Edit(name, text, kind))

    def supersede(self, name: str, old: str, new: str, topic: str = "") -> None:
        self.memory.pages.supersede(name, old, new, topic=topic, branch=self._branch)

    def rename(self, name: str, new_name: str) -> None:
        self.memory.pages.rename(name, new_name, branch=self._branch)

    def capture(self, text: str) -> None:
        """The capture is not folded, so that making the sample never asks a model that the user has configured."""
        self.memory.captures.add([NewCapture(text)], fold=False)


class Story:
    """Hands out writers at dates in the past, oldest first. The weekly writes that fall due in between are made too."""

    def __init__(self, backend: Backend, clock: PastClock, weekly_writes: Iterable[WeeklyWrite]) -> None:
        self.backend = backend
        self._clock = clock
        self._weekly_writes = deque(sorted(weekly_writes, key=lambda write: -write.days_ago))

    def at(self, days_ago: float, actor: Actor, branch: str | None = None) -> SampleWriter:
        while self._weekly_writes and self._weekly_writes[0].days_ago > days_ago:
            write = self._weekly_writes.popleft()
            write.do(self._enter(write.days_ago, write.actor, None))
        return self._enter(days_ago, actor, branch)

    def _enter(self, days_ago: float, actor: Actor, branch: str | None) -> SampleWriter:
        self._clock.days_ago = days_ago
        return SampleWriter(self.backend.acting_as(actor).memory(PROJECT), branch)


def node(name: str, type: str, **content: object) -> Edit:
    return Edit(name, json.dumps({"type": type, **content}), "node")
