"""A page's text with warnings' fixes in it."""

from collections.abc import Mapping

from innernet_tui.model.links import PageWarning
from innernet_tui.model.pages import Kind
from innernet_tui.text.links.rewrite import with_targets
from innernet_tui.text.links.targets import links_of


def fixed_text(text: str, kind: Kind, fixes: Mapping[PageWarning, str]) -> str:
    """A `dead_link` stands for every link of the page that has its target, and any other warning for its place."""
    lines = text.split("\n")
    for warning in sorted(fixes, key=lambda warning: -warning.place.column):
        if warning.kind != "dead_link":
            place, line = warning.place, lines[warning.place.line - 1]
            lines[place.line - 1] = line[: place.column] + fixes[warning] + line[place.column + len(place.found) :]
    text = "\n".join(lines)
    targets = {warning.place.found: fix for warning, fix in fixes.items() if warning.kind == "dead_link"}
    links = links_of(text, kind)
    return with_targets(text, [(link, targets.get(text[link.start : link.end], link.target)) for link in links])
