"""Folders over HTTP."""

from innernet_tui.backend.folders import Folders
from innernet_tui.remote.parts.part import RemotePart, request
from innernet_tui.remote.route import PROJECT as P


class RemoteFolders(RemotePart):
    look = request(Folders.look, "POST", P + "/folders/look", "List the pages for a folder")
    plan = request(Folders.plan, "POST", P + "/folders/plan", "Preview a folder's changes", pace="slow")
    send = request(Folders.send, "POST", P + "/folders/send", "Land a folder's changes", pace="slow")
    imported = request(Folders.imported, "GET", P + "/folders/imported", "List the imported files", wrap="files")
    git_tips = request(Folders.git_tips, "GET", P + "/folders/git", "How far git's history is in", wrap="tips")
    replay = request(Folders.replay, "POST", P + "/folders/git", "Add git's history", wrap="commits", pace="slow")
