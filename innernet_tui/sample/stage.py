"""What the sample's story is told with: a clock that can stand in the past, a cast, and short ways to write."""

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

PRODUCT = Actor("product-lead", "tui")
PLATFORM = Actor("platform-team", "cli")
SUPPORT = Actor("support-lead", "tui")
CODER = Actor("coding-agent", "mcp")
RESEARCHER = Actor("research-agent", "mcp")
REPORTER = Actor("metrics-bot", "api")


class Clock:
    def __init__(self) -> None:
        self.days_ago = 0.0

    def __call__(self) -> int:
        return int((time() - self.days_ago * 86_400) * 1000)


class Chore(NamedTuple):
    days_ago: float
    actor: Actor
    do: Callable[["Writer"], object]


class Writer:
    """One member of the cast, on trunk or a branch."""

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

    def capture(self, note: str) -> None:
        """Left waiting, so that making the sample never asks a model that the user has configured."""
        self.memory.captures.add([NewCapture(note)], fold=False)


class Stage:
    """Scenes come oldest first. The chores that fall between them are done on the way."""

    def __init__(self, backend: Backend, clock: Clock, chores: Iterable[Chore]) -> None:
        self.backend = backend
        self._clock = clock
        self._chores = deque(sorted(chores, key=lambda chore: -chore.days_ago))

    def at(self, days_ago: float, actor: Actor, branch: str | None = None) -> Writer:
        while self._chores and self._chores[0].days_ago > days_ago:
            chore = self._chores.popleft()
            chore.do(self._enter(chore.days_ago, chore.actor, None))
        return self._enter(days_ago, actor, branch)

    def _enter(self, days_ago: float, actor: Actor, branch: str | None) -> Writer:
        self._clock.days_ago = days_ago
        return Writer(self.backend.acting_as(actor).memory(PROJECT), branch)


def node(name: str, type: str, **content: object) -> Edit:
    return Edit(name, json.dumps({"type": type, **content}), "node")
