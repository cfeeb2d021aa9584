"""What a page or a node is written in."""

from innernet_tui.model.pages import Kind
from innernet_tui.ui.kit.documents.source import Language


def language_of(kind: Kind) -> Language:
    return "json" if kind == "node" else "markdown"
