"""Handoffs over HTTP."""

from innernet_tui.backend.handoffs import Handoffs
from innernet_tui.remote.parts.part import RemotePart, request
from innernet_tui.remote.route import PROJECT as P
from innernet_tui.remote.route import Route


class RemoteHandoffs(RemotePart):
    ROUTES = (
        Route("GET", P + "/handoffs", Handoffs.trail, summary="List handoffs"),
        Route("POST", P + "/handoffs", Handoffs.write, summary="Leave a handoff"),
        Route("GET", P + "/handoffs/latest", Handoffs.read, summary="Read the newest handoff"),
        Route("GET", P + "/handoffs/{number}", Handoffs.get, summary="Read a handoff"),
    )

    write = request(Handoffs.write)
    read = request(Handoffs.read)
    get = request(Handoffs.get)
    trail = request(Handoffs.trail)
