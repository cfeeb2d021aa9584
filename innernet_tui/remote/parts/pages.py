"""Pages over HTTP. A single page has a URL of its own."""

from collections.abc import Iterator, Sequence

from innernet_tui.backend.pages import Pages
from innernet_tui.json_values import to_json
from innernet_tui.model.pages import TRUNK, Edit, Kind, Page, Saved
from innernet_tui.remote.parts.part import RemotePart, request
from innernet_tui.remote.requests import fits_a_path
from innernet_tui.remote.route import PROJECT as P
from innernet_tui.remote.route import Route


def write_page(
    pages: Pages, branch: str, name: str, kind: Kind, content: str, base: str | None = None, message: str = ""
) -> Saved:
    """With `base`, the version that the edit started from, a page that has moved since is not overwritten."""
    return pages.save([Edit(name, content, kind, base)], branch=branch, message=message)


def remove_page(pages: Pages, branch: str, name: str, kind: Kind, base: str | None = None, message: str = "") -> Saved:
    """With `base`, a page that has moved since that version is not removed."""
    return pages.save([Edit(name, None, kind, base)], branch=branch, message=message)


def _one_page(kind: str) -> Iterator[Route]:
    path, fixed = P + "/branches/{branch}/" + kind + "s/{name*}", {"kind": kind}
    yield Route("GET", path, Pages.read, fixed=fixed, summary=f"Read a {kind}", pace="instant")
    yield Route("PUT", path, Pages.save, write_page, fixed, summary=f"Write a {kind}", pace="instant")
    yield Route("DELETE", path, Pages.save, remove_page, fixed, summary=f"Remove a {kind}")


class RemotePages(RemotePart):
    ROUTES = (
        *_one_page("dimension"),
        *_one_page("node"),
        Route("GET", P + "/pages", Pages.list, summary="List dimensions and nodes"),
        Route("POST", P + "/pages", Pages.save, summary="Save several edits in one commit"),
        Route("POST", P + "/pages/read", Pages.read_many, wrap="pages", summary="Read several pages"),
        Route("POST", P + "/pages/versions", Pages.versions, wrap="versions", summary="Read several pages' versions"),
        Route("POST", P + "/pages/rename", Pages.rename, summary="Rename a page"),
        Route("POST", P + "/pages/supersede", Pages.supersede, summary="Supersede a fact"),
    )

    list = request(Pages.list)
    read_many = request(Pages.read_many)
    versions = request(Pages.versions)
    rename = request(Pages.rename)
    supersede = request(Pages.supersede)

    def read(self, name: str, *, kind: Kind = "dimension", branch: str | None = None, at: str | None = None) -> Page:
        return self.ask(Pages.read, name, kind=kind, branch=TRUNK if branch is None else branch, at=at)

    def save(self, edits: Sequence[Edit], *, branch: str | None = None, message: str = "") -> Saved:
        if len(edits) == 1 and edits[0].content is not None and fits_a_path(edits[0].name):
            on = TRUNK if branch is None else branch
            return self.ask(write_page, branch=on, message=message, **to_json(edits[0]))
        return self.ask(Pages.save, edits, branch=branch, message=message)
