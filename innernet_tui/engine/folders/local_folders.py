"""The engine's side of `backend/folders.py`."""

from innernet_tui.engine.scope import Scope


class LocalFolders:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
