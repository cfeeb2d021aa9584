"""Folders over HTTP."""

from innernet_tui.backend.folders import Folders
from innernet_tui.remote.parts.part import RemotePart, request
from innernet_tui.remote.route import PROJECT as P


class RemoteFolders(RemotePart):
    look = request(Folders.look, "POST", P + "/folders/look", "List the pages for a folder")
    plan = request(Folders.plan, "POST", P + "/folders/plan", "Preview a folder's changes", pace="slow")
    send = request(Folders.send, "POST", P + "/folders/send", "Land a folder's changes", pace="slow")
    imported = request(Folders.imported, "GET", P + "/folders/imported", "List the imported files", wrap="files")
    sources = request(Folders.sources, "GET", P + "/folders/git", "List the git branches followed", wrap="sources")
    take = request(Folders.take, "POST", P + "/folders/git", "Take in git's commits", pace="slow")
    withheld = request(Folders.withheld, "POST", P + "/folders/git/withheld", "What not to write", wrap="paths")
    set_committing = request(Folders.set_committing, "PUT", P + "/folders/git/committing", "Commit, or stop")
    lacking = request(Folders.lacking, "POST", P + "/folders/git/lacking", "What git lacks", pace="slow")
    remember_commits = request(Folders.remember_commits, "POST", P + "/folders/git/made", "Name commits made")
