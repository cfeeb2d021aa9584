"""The backend protocol over HTTP."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from innernet_tui.model.actors import Actor
    from innernet_tui.remote.client import RemoteBackend


def open_remote(url: str, key: str, actor: Actor) -> RemoteBackend:
    """Makes no request yet."""
    # httpx can do without its own command line, whose imports are an eighth of a remote command's time.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    from innernet_tui.remote.client import RemoteBackend
    from innernet_tui.remote.connection import ServerConnection

    return RemoteBackend(ServerConnection(url, key), actor)
