"""Taking some lines of a node from one side and some from another can leave a comma too many or too few."""

from itertools import pairwise

from innernet_tui.errors import InvalidInput
from innernet_tui.text.nodes import canonical_node


def mended_node(text: str) -> str:
    """The node as it is stored. Raises `InvalidInput` if more than its commas is wrong."""
    try:
        return canonical_node(text, "The result")
    except InvalidInput:
        lines = [line.rstrip().removesuffix(",") for line in text.split("\n") if line.strip()]
        mended = [
            line + ("" if line.endswith(("{", "[")) or after.lstrip().startswith(("}", "]")) else ",")
            for line, after in pairwise(lines)
        ]
        return canonical_node("\n".join(mended + lines[-1:]), "The result")
