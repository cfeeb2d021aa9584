"""Folders over HTTP."""

from innernet_tui.remote.parts.part import RemotePart


class RemoteFolders(RemotePart):
    ROUTES = ()
