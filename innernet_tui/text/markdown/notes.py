"""The notes of site generators and vaults. Each has a type, a title and a body of ordinary Markdown.

| written | by | its body |
|---|---|---|
| `!!! tip "Title"`, `??? tip`, `=== "Tab"` | MkDocs | is indented by four columns, as a footnote's is |
| `:::tip[Title]`, `::: tip Title`, `/// tip | Title` | Docusaurus, VitePress, MkDocs | runs to the same marks, alone |
| `> [!TIP] Title` | GitHub, Obsidian | is the rest of the quote |
"""

import re
from typing import Literal, NamedTuple

Urgency = Literal["plain", "information", "advice", "warning", "danger"]

_URGENCIES: dict[str, Urgency] = {
    **dict.fromkeys(("tab", "details", "quote", "cite", "code-group"), "plain"),
    **dict.fromkeys(("note", "info", "abstract", "summary", "todo", "question", "faq", "example"), "information"),
    **dict.fromkeys(("tip", "hint", "success", "check", "done"), "advice"),
    **dict.fromkeys(("warning", "caution", "attention", "important"), "warning"),
    **dict.fromkeys(("danger", "error", "failure", "fail", "bug"), "danger"),
}

# These are left for `re` to compile when first needed.
_INDENTED = r"(?:!!!|\?\?\?\+?) *+(?P<type>\w[\w-]*+)?(?P<title>(?: .*)?)$"
_TAB = r'===[+!]{0,2} +(?P<title>".*")$'
_CALLOUT = r"\[!(?P<type>[\w-]+)(?:\|[^\]]*)?\](?![(\[])[+-]?(?P<title>.*)"
_FENCED = r"(?::{3,}+|/{3,}+) *+(?:\{\.?)?(?P<type>[A-Za-z][\w-]*+)(?=[\s\[{}:]|$)[}:]?(?: *\|)?(?P<title>.*)"
_FENCE_LINE = r"(?m)^[ \t>]*+(?P<text>(?P<marks>:{3,}+|/{3,}+).*)"


class Note(NamedTuple):
    """`type` is in lower case. `title` is Markdown, and names the type too, since a colour alone would not."""

    type: str
    title: str


def urgency(note_type: str) -> Urgency:
    return _URGENCIES.get(note_type, "information")


def indented_note(text: str) -> Note | None:
    """The note that this line opens. "??? ask the team" opens none: it has no known type and no quoted title."""
    if tab := re.match(_TAB, text):
        return _note("tab", tab["title"])
    found = re.match(_INDENTED, text)
    if not found:
        return None
    note_type, title = found["type"] or "", found["title"]
    is_one_word = bool(note_type) and not title
    if is_one_word or note_type.lower() in _URGENCIES or title.endswith('"'):
        return _note(note_type, title)
    return None


def callout(text: str) -> Note | None:
    """The note that a quote is, if this is its first line."""
    found = re.match(_CALLOUT, text)
    return _note(found["type"], found["title"]) if found else None


def fenced_note(text: str) -> Note | None:
    """The note that this line opens, provided that a later line closes it: see `fenced_note_spans`."""
    found = re.match(_FENCED, text)
    return _note(found["type"], found["title"]) if found else None


def fenced_note_spans(prose: str) -> list[tuple[int, int]]:
    """Where the opening and the closing line of each start. `prose` is a text with its fenced code blanked."""
    if ":::" not in prose and "///" not in prose:
        return []
    spans = []
    open_notes: dict[str, list[int]] = {":": [], "/": []}
    for line in re.finditer(_FENCE_LINE, prose):
        starts, text = open_notes[line["marks"][0]], line["text"].rstrip()
        if text == line["marks"] and starts:
            spans.append((starts.pop(), line.start()))
        elif fenced_note(text):
            starts.append(line.start())
    return spans


def _note(written_type: str, written_title: str) -> Note:
    note_type, title = written_type.lower(), written_title.strip()
    if re.fullmatch(r'".*"|\[.*\]', title):
        title = title[1:-1].strip()
    name = note_type.replace("-", " ").capitalize()
    names_a_type = title.lower().startswith(note_type) or title.lower() in _URGENCIES
    needs_no_name = names_a_type or note_type in ("tab", "details")
    if title and needs_no_name:
        return Note(note_type, title)
    return Note(note_type, f"{name}: {title}" if title else name)
