"""Loading Textual without its command palette, which we replace with our own.

The palette brings a dozen widgets that the first screen does not use, and they are a twentieth of the app's start.
"""

import sys
from importlib import import_module
from types import ModuleType

_PALETTE = "textual.command"
_NAMES = ("CommandListItem", "CommandPalette", "DiscoveryHit", "Hit", "Hits", "Provider", "SimpleProvider")


def load_textual() -> None:
    """`textual.app` imports these names, and uses them only in an app that has `ENABLE_COMMAND_PALETTE`."""
    if _PALETTE in sys.modules:
        return
    stand_in = sys.modules[_PALETTE] = ModuleType(_PALETTE)
    vars(stand_in).update(dict.fromkeys(_NAMES, object))
    try:
        import_module("textual.app")
    finally:
        del sys.modules[_PALETTE]
