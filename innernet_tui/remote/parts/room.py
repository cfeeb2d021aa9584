"""A project's room over HTTP."""

from innernet_tui.backend.rooms import Room
from innernet_tui.remote.parts.part import RemotePart, request
from innernet_tui.remote.route import PROJECT as P
from innernet_tui.remote.route import Route


class RemoteRoom(RemotePart):
    ROUTES = (
        Route("GET", P + "/room", Room.list, summary="List the room"),
        Route("PUT", P + "/room/{user*}", Room.add, summary="Add someone, or change their role"),
        Route("DELETE", P + "/room/{user*}", Room.remove, summary="Remove someone"),
    )

    list = request(Room.list)
    add = request(Room.add)
    remove = request(Room.remove)
