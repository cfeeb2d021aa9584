"""The mark that puts a page in every briefing: `pinned: true` at the top level of its front matter."""

import re

from innernet_tui.text.markdown.front_matter import front_matter_end

_TRUE = ("true", "yes", "y", "on")
# It is found by pattern, so that a slip elsewhere in the front matter, such as `title: a: b`, unpins nothing.
# Where the first key stands, as in "  title: Kiln" or "{title: Kiln}". The other keys of the top level stand alike.
_FIRST_KEY = r".*\n(?:[ \t]*(?:#.*)?\n)*+(?P<indent> *)(?P<brace>\{)?"
_IN_BRACES = r"(?P<indent>)\A[^{]*+\{(?:(?:[^{}]|\{[^{}]*+\})*?,)??\s*+"
_ENTRY = r"""
    (?:\?[ ]++)? (?P<quote>["']?)pinned(?P=quote) \s*+ [:=]
    (?P<after_key>
        [ \t]*+ (?: (?:[ \t]*+(?:\#.*)?\n)++ (?P=indent)[ ]++ )?    # the value may be on a later line,
        (?:[!&]\S++[ ]++)*+                                         # and follow a tag such as !!bool, or an anchor
        (?P<value> (?:[ ]*+[^\s\#,}])*+ )
    )"""


def is_pinned(text: str) -> bool:
    entry = _entry(text)
    value = entry["value"] if entry else ""
    if value.startswith("*") and (anchored := re.search(rf"&{re.escape(value[1:])} +(\w+)", text)):
        value = anchored[1]
    return value.strip("\"'").lower() in _TRUE


def body_of(text: str) -> str:
    """What a briefing shows of a pinned page."""
    return text[front_matter_end(text) :].strip()


def toggled(text: str) -> str:
    """The page pinned, or unpinned if it was pinned. The rest of its front matter stays as it is written."""
    line = "pinned = true\n" if text.startswith("+++") else "pinned: true\n"
    if entry := _entry(text):
        if text.startswith(line, entry.start()):
            return (text[: entry.start()] + text[entry.start() + len(line) :]).removeprefix("---\n---\n")
        value = "false" if is_pinned(text) else "true"
        return f"{text[: entry.start('after_key')]} {value}{text[entry.end() :]}"
    first = re.match(_FIRST_KEY, text[: front_matter_end(text)])
    if first is None:
        return f"---\n{line}---\n{text}"
    added = "pinned: true, " if first["brace"] else line + first["indent"]
    return text[: first.end()] + added + text[first.end() :]


def _entry(text: str) -> re.Match[str] | None:
    top = text[: front_matter_end(text)]
    first = re.match(_FIRST_KEY, top) if "pinned" in top.lower() else None
    if first is None:
        return None
    if text.startswith("+++"):  # in TOML, all that follows a `[table]` is nested
        top = top.partition("\n[")[0]
    start = _IN_BRACES if first["brace"] else f"^(?P<indent>[ ]{{{len(first['indent'])}}})"
    return re.search(start + _ENTRY, top, re.IGNORECASE | re.MULTILINE | re.VERBOSE)
