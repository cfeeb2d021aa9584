"""Every REST route, gathered from the client's parts. The server and its OpenAPI page are made from this table."""

from innernet_tui.remote.client import RemoteBackend
from innernet_tui.remote.parts.part import RemotePart

# Importing the client defines every part. Its own routes, which are outside any project, come first.
_PARTS = sorted(RemotePart.__subclasses__(), key=lambda part: part is not RemoteBackend)

ROUTES = tuple(route for part in _PARTS for route in part.ROUTES)
