"""The inbox over HTTP."""

from innernet_tui.backend.inbox import Inbox
from innernet_tui.remote.parts.part import RemotePart, request
from innernet_tui.remote.route import PROJECT as P
from innernet_tui.remote.route import Route


class RemoteInbox(RemotePart):
    ROUTES = (
        Route("GET", P + "/inbox", Inbox.list, summary="What others changed since you caught up"),
        Route("POST", P + "/inbox/compare", Inbox.compare, wrap="patches", summary="Read the inbox's texts"),
        Route("POST", P + "/inbox/take-back", Inbox.take_back, summary="Take back others' changes"),
        Route("POST", P + "/inbox/seen", Inbox.catch_up, wrap="head", summary="Catch up"),
    )

    list = request(Inbox.list)
    compare = request(Inbox.compare)
    take_back = request(Inbox.take_back)
    catch_up = request(Inbox.catch_up)
