"""Folders over HTTP."""

from innernet_tui.backend.folders import Folders
from innernet_tui.remote.parts.part import RemotePart, request
from innernet_tui.remote.route import PROJECT as P
from innernet_tui.remote.route import Route


class RemoteFolders(RemotePart):
    ROUTES = (
        Route("POST", P + "/folders/look", Folders.look, summary="List the pages for a folder"),
        Route("POST", P + "/folders/plan", Folders.plan, summary="Preview a folder's changes", pace="slow"),
        Route("POST", P + "/folders/send", Folders.send, summary="Land a folder's changes", pace="slow"),
        Route("GET", P + "/folders/imported", Folders.imported, wrap="files", summary="List the imported files"),
        Route("GET", P + "/folders/git", Folders.git_tips, wrap="tips", summary="How far git's history is in"),
        Route("POST", P + "/folders/git", Folders.replay, wrap="commits", summary="Add git's history", pace="slow"),
    )

    look = request(Folders.look)
    plan = request(Folders.plan)
    send = request(Folders.send)
    imported = request(Folders.imported)
    git_tips = request(Folders.git_tips)
    replay = request(Folders.replay)
