"""The engine's side of `backend/links.py`."""

from innernet_tui.engine.scope import Scope


class LocalLinks:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
