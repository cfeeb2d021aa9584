"""Review and merge a project's memory, in the terminal or from Python. docs/python.md has examples."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.4.0"
__all__ = ["Edit", "InnernetError", "__version__", "merge_text", "open_memory"]

# Every command imports this file, so each name is loaded on first use. A type checker must not see `__getattr__`,
# or it would take any misspelt name for one of these.
if TYPE_CHECKING:
    from innernet_tui.api import merge_text, open_memory
    from innernet_tui.errors import InnernetError
    from innernet_tui.model.pages import Edit
else:
    _MODULES = {"Edit": "model.pages", "InnernetError": "errors", "merge_text": "api", "open_memory": "api"}

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
