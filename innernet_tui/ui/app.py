"""The way into the app."""

import gc
import sys
from typing import TYPE_CHECKING

from innernet_tui.ui.kit.textual.loading import load_textual

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Backend

_TURN_SECONDS = 0.001  # a key waits out a busy thread's turn several times on its way to the screen


def run_app(backend: "Backend", project: str | None, branch: str | None = None, *, is_sample: bool = False) -> None:
    """With no `project`, the first one opens, or the welcome screen. With a `branch`, its review opens."""
    gc.disable()  # loading makes no garbage; the app turns collection on again once it is up
    sys.setswitchinterval(_TURN_SECONDS)
    try:
        load_textual()
        from innernet_tui.ui.home.app import InnernetApp

        InnernetApp(backend, project, branch, is_sample=is_sample).run()
    finally:
        gc.enable()
