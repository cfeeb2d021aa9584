"""A new memory's first page, from the repo's README."""

import re
from pathlib import Path
from typing import NamedTuple

from innernet_tui.errors import InvalidInput
from innernet_tui.folders.limited_read import read_file
from innernet_tui.model.limits import MESSAGE_BYTES, NAME_CHARACTERS
from innernet_tui.model.pages import Edit
from innernet_tui.repo.symlinks import followed
from innernet_tui.text.secrets import mask

PAGE = "overview"

_NAMES = ("readme.md", "readme.markdown", "readme.rst", "readme.txt", "readme")
_IMAGE = r"!\[[^\]\n]*\](?:\([^)\n]*\)|\[[^\]\n]*\])"
_FENCE = re.compile(r"(?ms)^(?:```|~~~).*?(?:^(?:```|~~~)|\Z)")
# Badges, logos and the HTML that centres them say nothing in a terminal or to an agent.
_DECORATION = re.compile(
    rf"\[{_IMAGE}\](?:\([^)\n]*\)|\[[^\]\n]*\])|{_IMAGE}|<!--(?s:.*?)(?:-->|\Z)"
    r"|(?<!`)</?(?:a|b|br|div|em|i|img|p|picture|source|strong|sub|sup|center|h\d)\b[^<>]{0,2000}>"
)


class ReadmePage(NamedTuple):
    """`problem` says why there is no page, if there is a README."""

    edits: tuple[Edit, ...] = ()
    tagline: str = ""
    problem: str | None = None


def readme_page(root: Path) -> ReadmePage:
    files = {file.name.lower(): file for file in sorted(root.iterdir(), reverse=True)}
    found = next((files[name] for name in _NAMES if name in files and files[name].is_file()), None)
    if (readme := found and followed(root, found.name)) is None:
        return ReadmePage()
    try:
        text = mask(_undecorated(read_file(readme, MESSAGE_BYTES)))
    except InvalidInput as error:
        return ReadmePage(problem=f"The memory starts without the README. {error}")
    return ReadmePage((Edit(PAGE, text + "\n"),), _tagline(text)) if text else ReadmePage()


def _undecorated(text: str) -> str:
    def plain(prose: str) -> str:
        prose = re.sub(r"<h(\d)\b[^<>]{0,200}>\s*", lambda found: "#" * int(found[1]) + " ", prose)
        return re.sub(r"\n(?:[ \t]*\n){2,}", "\n\n", _DECORATION.sub("", prose))

    parts, at = [], 0
    for fence in _FENCE.finditer(text):
        parts += [plain(text[at : fence.start()]), fence[0]]
        at = fence.end()
    return "".join([*parts, plain(text[at:])]).strip()


def _tagline(text: str) -> str:
    for paragraph in _FENCE.sub("", text[:5000]).split("\n\n"):
        prose = re.sub(r"(?m)^#.*|^.*\n[=-]{3,}$", "", paragraph)
        line = " ".join(re.sub(r"\[([^\]]*)\]\([^)]*\)|[*`>]", r"\1", prose).split())
        sentence = re.split(r"(?<=[.!?]) ", line)[0]
        if sentence[:1].isalnum() and sentence.isprintable() and " " in sentence:
            return sentence if len(sentence) <= NAME_CHARACTERS else ""
    return ""
