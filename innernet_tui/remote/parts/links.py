"""Links over HTTP."""

from innernet_tui.backend.links import Links
from innernet_tui.remote.parts.part import RemotePart, request
from innernet_tui.remote.route import PROJECT as P
from innernet_tui.remote.route import Route


class RemoteLinks(RemotePart):
    ROUTES = (
        Route("GET", P + "/links/{name*}", Links.of, summary="List a page's links and backlinks"),
        Route("POST", P + "/links-in-text", Links.in_text, summary="Resolve the links and names in a text"),
        Route("POST", P + "/tree", Links.tree, summary="List the pages by folder"),
        Route("GET", P + "/warnings", Links.warnings, wrap="warnings", summary="List warnings", pace="slow"),
        Route("POST", P + "/warnings/{id}/fix", Links.fix, summary="Fix a warning"),
        Route("POST", P + "/warnings/{id}/dismiss", Links.dismiss, summary="Dismiss a warning", repeatable=True),
        Route("POST", P + "/still-stated", Links.still_stated, wrap="places", summary="Find where an old value stands"),
    )

    of = request(Links.of)
    in_text = request(Links.in_text)
    tree = request(Links.tree)
    warnings = request(Links.warnings)
    still_stated = request(Links.still_stated)
    fix = request(Links.fix)
    dismiss = request(Links.dismiss)
