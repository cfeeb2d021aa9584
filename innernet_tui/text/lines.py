"""Quick checks on a text's lines. They are kept out of `diff`, whose import would slow every save."""


def ended(text: str) -> str:
    """With a line feed after its last line, if it has any lines."""
    return text if text[-1:] in "\n" else text + "\n"


def may_have_fence(text: str) -> bool:
    return "```" in text or "~~~" in text
