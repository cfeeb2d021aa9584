"""Cutting a text to a number of characters, with `…` where it was cut. The screen cuts by cells, in `ui/kit`."""

ELLIPSIS = "…"


def truncate(text: str, limit: int, *, whole_words: bool = False) -> str:
    """At most `limit` characters, the `…` among them.

    `truncate("per operation", 9)` is "per oper…". With `whole_words` it is "per…".
    """
    if len(text) <= limit:
        return text
    if limit < 1:
        return ""
    last_space = text.rfind(" ", 0, limit) if whole_words else -1
    return text[: last_space if last_space > 0 else limit - 1] + ELLIPSIS


def one_line(text: str, limit: int, *, whole_words: bool = False) -> str:
    """The text with each run of spaces and line ends made one space, then truncated."""
    return truncate(" ".join(text.split()), limit, whole_words=whole_words)
