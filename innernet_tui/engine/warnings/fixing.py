"""A page's text with a warning's fix in it."""

from innernet_tui.model.links import PageWarning
from innernet_tui.text.links.rewrite import with_targets
from innernet_tui.text.links.targets import links_of


def fixed_text(text: str, warning: PageWarning, fix: str) -> str:
    """One warning stands for every link of the page that has its target, but for only one value."""
    place = warning.place
    if warning.kind == "dead_link":
        return with_targets(text, [(link, fix) for link in links_of(text, place.kind) if link.target == place.found])
    start = len(text) - len(text.split("\n", place.line - 1)[-1]) + place.column
    return text[:start] + fix + text[start + len(place.found) :]
