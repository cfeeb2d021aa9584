"""The way into the app."""

import gc
import sys
from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Backend

_TURN_SECONDS = 0.001  # a key waits out a busy thread's turn several times on its way to the screen
_PALETTE = "textual.command"


def _load_textual() -> None:
    """Without its command palette. We have our own, and that one's widgets are a sixth of Textual's loading time."""
    stand_in = ModuleType(_PALETTE)
    names = ("CommandListItem", "CommandPalette", "DiscoveryHit", "Hit", "Hits", "Provider", "SimpleProvider")
    vars(stand_in).update(dict.fromkeys(names, object))
    if sys.modules.setdefault(_PALETTE, stand_in) is stand_in:
        with suppress(ImportError):  # a Textual that wants more of it is loaded whole
            import_module("textual.app")
        del sys.modules[_PALETTE]


def run_app(backend: "Backend", project: str | None, branch: str | None = None, *, is_sample: bool = False) -> None:
    """With no `project`, the first one opens, or the welcome screen. With a `branch`, its review opens."""
    gc.disable()  # loading makes no garbage; the app turns collection on again once it is up
    sys.setswitchinterval(_TURN_SECONDS)
    try:
        _load_textual()
        from innernet_tui.ui.home.app import InnernetApp

        InnernetApp(backend, project, branch, is_sample=is_sample).run()
    finally:
        gc.enable()
