"""A person's review of a branch over HTTP."""

from innernet_tui.backend.reviews import Reviews
from innernet_tui.remote.parts.part import RemotePart, request
from innernet_tui.remote.route import PROJECT as P
from innernet_tui.remote.route import Route

_REVIEW = P + "/branches/{branch}/review"


class RemoteReviews(RemotePart):
    ROUTES = (
        Route("GET", _REVIEW, Reviews.get, summary="A branch's diff, with your read marks and its threads"),
        Route("POST", _REVIEW + "/marks", Reviews.mark, wrap="marked", summary="Mark pages as read or unread"),
        Route("POST", _REVIEW + "/since", Reviews.since_read, wrap="patches", summary="What changed since you read"),
        Route("POST", _REVIEW + "/accept", Reviews.accept, summary="Resolve a conflict, and mark it as read"),
    )

    get = request(Reviews.get)
    mark = request(Reviews.mark)
    since_read = request(Reviews.since_read)
    accept = request(Reviews.accept)
