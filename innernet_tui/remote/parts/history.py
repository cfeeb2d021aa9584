"""The log over HTTP."""

from collections.abc import Sequence
from typing import Any

from innernet_tui.backend.history import History
from innernet_tui.json_values import to_json
from innernet_tui.model.actors import Trigger
from innernet_tui.model.changes import PatchList
from innernet_tui.model.history import Undo
from innernet_tui.model.log import Log, LogFilter
from innernet_tui.model.pages import Kind, Ref
from innernet_tui.remote.parts.part import RemotePart, request
from innernet_tui.remote.route import PROJECT as P
from innernet_tui.remote.route import Route

_UNDO = P + "/commits/{commit}/undo"


def log(
    history: History,
    branch: str | None = None,
    page: str | None = None,
    kind: Kind = "dimension",
    trigger: Trigger | None = None,
    author: str | None = None,
    text: str | None = None,
    cursor: str | None = None,
    skip: int = 0,
    limit: int = 50,
) -> Log:
    where = LogFilter(page, kind, trigger, author, text)
    return history.log(branch=branch, where=where, cursor=cursor, skip=skip, limit=limit)


def patches(
    history: History,
    to: str,
    since: str | None = None,
    page: str | None = None,
    kind: Kind = "dimension",
    cursor: str | None = None,
    skip: int = 0,
    limit: int = 20,
    texts: bool = True,
) -> PatchList:
    ref = None if page is None else Ref(page, kind)
    return history.patches(to, since=since, page=ref, cursor=cursor, skip=skip, limit=limit, texts=texts)


def preview_undo(history: History, commit: str, preview: bool = True) -> Undo:
    """What undoing the whole commit would do. Nothing is written."""
    return history.undo(commit, preview=preview)


class RemoteHistory(RemotePart):
    ROUTES = (
        Route("GET", P + "/commits", History.log, log, summary="Read the log"),
        Route("GET", P + "/commits/{commit}", History.commit, summary="Describe a commit"),
        Route("GET", _UNDO, History.undo, preview_undo, fixed={"preview": True}, summary="Preview an undo"),
        Route("POST", _UNDO + "/preview", History.undo, fixed={"preview": True}, summary="Preview, for some pages"),
        Route("POST", _UNDO, History.undo, fixed={"preview": False}, summary="Undo"),
        Route("GET", P + "/patches", History.patches, patches, summary="What changed between two points"),
        Route("GET", P + "/blame/{name*}", History.blame, summary="Trace a page's lines"),
        Route("GET", P + "/ledger/{name*}", History.ledger, summary="Read a page's full ledger"),
    )

    commit = request(History.commit)
    blame = request(History.blame)
    ledger = request(History.ledger)

    def log(self, *, where: LogFilter | None = None, **options: Any) -> Log:
        return self.ask(log, **(to_json(where) or {}), **options)

    def patches(self, to: str, *, page: Ref | None = None, **options: Any) -> PatchList:
        if page:
            options |= {"page": page.name, "kind": page.kind}
        return self.ask(patches, to, **options)

    def undo(self, commit: str, *, pages: Sequence[Ref] | None = None, preview: bool = False) -> Undo:
        return self.ask(History.undo, commit, pages=pages, preview=preview)
