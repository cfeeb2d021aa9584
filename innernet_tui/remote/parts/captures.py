"""Captures over HTTP."""

from innernet_tui.backend.captures import Captures
from innernet_tui.remote.parts.part import RemotePart, request
from innernet_tui.remote.route import PROJECT as P
from innernet_tui.remote.route import Route


class RemoteCaptures(RemotePart):
    # A fold may wait for a model, which it must not do inside a receipt's transaction: hence `repeatable`.
    ROUTES = (
        Route("GET", P + "/captures", Captures.list, summary="List captures"),
        Route("POST", P + "/captures", Captures.add, summary="Capture", repeatable=True),
        Route("GET", P + "/captures/{number}", Captures.get, summary="Read a capture"),
        Route("GET", P + "/repo", Captures.repo, wrap="repo", summary="Where the linked repo stands"),
        Route("POST", P + "/fold", Captures.fold, summary="Fold now", repeatable=True, pace="slow"),
        Route("GET", P + "/fold/model", Captures.for_model, summary="What your own model has yet to read", pace="slow"),
        Route("POST", P + "/fold/model", Captures.propose, summary="Put your own model's edits up for review"),
        Route("POST", P + "/fold/with", Captures.fold_with, summary="Save a fold that you worked out"),
    )

    add = request(Captures.add)
    get = request(Captures.get)
    list = request(Captures.list)
    repo = request(Captures.repo)
    fold = request(Captures.fold)
    for_model = request(Captures.for_model)
    propose = request(Captures.propose)
    fold_with = request(Captures.fold_with)
