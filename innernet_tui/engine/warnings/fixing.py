"""A page's text with warnings' fixes in it."""

from collections.abc import Mapping

from innernet_tui.model.links import PageWarning
from innernet_tui.text.links.rewrite import with_targets
from innernet_tui.text.links.targets import links_of


def fixed_text(text: str, fixes: Mapping[PageWarning, str]) -> str:
    """For one value, or any number of links. A warning stands for every link of the page that has its target."""
    warning, fix = next(iter(fixes.items()))
    place = warning.place
    if warning.kind == "dead_link":
        targets = {warning.place.found: fix for warning, fix in fixes.items()}
        links = links_of(text, place.kind)
        return with_targets(text, [(link, targets.get(text[link.start : link.end], link.target)) for link in links])
    start = len(text) - len(text.split("\n", place.line - 1)[-1]) + place.column
    return text[:start] + fix + text[start + len(place.found) :]
