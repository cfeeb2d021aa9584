"""Links over HTTP."""

from innernet_tui.remote.parts.part import RemotePart


class RemoteLinks(RemotePart):
    ROUTES = ()
