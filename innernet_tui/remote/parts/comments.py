"""Comments over HTTP."""

from innernet_tui.backend.comments import Comments
from innernet_tui.remote.parts.part import RemotePart, request
from innernet_tui.remote.route import PROJECT as P
from innernet_tui.remote.route import Route


class RemoteComments(RemotePart):
    ROUTES = (
        Route("GET", P + "/branches/{branch}/threads", Comments.list, summary="List a branch's threads"),
        Route("POST", P + "/branches/{branch}/threads", Comments.start, summary="Start a thread"),
        Route("GET", P + "/threads", Comments.waiting, summary="List the threads that wait for you"),
        Route("POST", P + "/threads/{id}/reply", Comments.reply, summary="Reply to a thread"),
        Route("POST", P + "/threads/{id}/resolve", Comments.resolve, summary="Resolve a thread"),
        Route("POST", P + "/threads/{id}/reopen", Comments.reopen, summary="Reopen a thread"),
    )

    start = request(Comments.start)
    reply = request(Comments.reply)
    resolve = request(Comments.resolve)
    reopen = request(Comments.reopen)
    list = request(Comments.list)
    waiting = request(Comments.waiting)
