"""The page that a repo's README gives, from the work tree or from a commit."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from innernet_tui.errors import InnernetError, InvalidInput
from innernet_tui.folders.asking_git import Git
from innernet_tui.folders.limited_read import read_file
from innernet_tui.model.limits import MESSAGE_BYTES, NAME_CHARACTERS
from innernet_tui.model.pages import Edit
from innernet_tui.repo.symlinks import followed
from innernet_tui.text.decoding import decode, normalise
from innernet_tui.text.markdown.blocks import fences
from innernet_tui.text.secret_masking import mask
from innernet_tui.text.sentences import read_prose

PAGE = "overview"

_NAMES = ("readme.md", "readme.markdown", "readme.rst", "readme.txt", "readme")
_FOLDERS = ("", ".github/", "docs/")
_IMAGE = r"!\[[^\]\n]*\](?:\([^)\n]*\)|\[[^\]\n]*\])"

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


class CommittedReadme(NamedTuple):
    path: str
    blob: str


def readme_page(root: Path) -> ReadmePage:
    files = (file for folder in _FOLDERS for file in (root / folder).glob("[Rr]*") if file.is_file())
    found = _readmes_among(file.relative_to(root).as_posix() for file in files)
    if not found or (readme := followed(root, found[0])) is None:
        return ReadmePage()
    try:
        text = _page_text(read_file(readme, MESSAGE_BYTES))
    except InvalidInput as error:
        return ReadmePage(problem=f"The memory starts without the README. {error}")
    return ReadmePage((Edit(PAGE, text),), _tagline(text)) if text else ReadmePage()


def readme_at(git: Git, commit: str) -> CommittedReadme | None:
    listed = git.ask("ls-tree", "--full-tree", "--name-only", commit, "--", ".", *filter(None, _FOLDERS))
    for path in _readmes_among(listed.split("\n")):
        found = git.ask("cat-file", "--batch-check", "--follow-symlinks", text=f"{commit}:{path}\n").split()
        if found[1:2] == ["blob"] and int(found[2]) <= MESSAGE_BYTES:
            return CommittedReadme(path, found[0])
    return None


def page_of_blob(git: Git, blob: str) -> str | None:
    """None if this clone lacks the blob, or it is not text."""
    try:
        text = decode(git.run("cat-file", "blob", blob).encode(errors="surrogateescape"), "The README")
        return _page_text(normalise(text, "The README", MESSAGE_BYTES)) or None
    except InnernetError:
        return None


def _readmes_among(paths: Iterable[str]) -> list[str]:
    """The likeliest first."""
    by_name = {path.lower(): path for path in sorted(paths, reverse=True)}
    return [by_name[folder + name] for folder in _FOLDERS for name in _NAMES if folder + name in by_name]


def _page_text(readme: str) -> str:
    text = mask(_undecorated(readme))
    return text and f"{text}\n"


def _undecorated(text: str) -> str:
    def plain(prose: str) -> str:
        prose = re.sub(r"<h(\d)\b[^<>]{0,200}>\s*", lambda found: "#" * int(found[1]) + " ", prose)
        return re.sub(r"\n(?:[ \t]*\n){2,}", "\n\n", _DECORATION.sub("", prose))

    parts, at = [], 0
    for fence in fences(text):
        parts += [plain(text[at : fence.start]), text[fence.start : fence.end]]
        at = fence.end
    return "".join([*parts, plain(text[at:])]).strip()


def _tagline(text: str) -> str:
    """The first sentence of the first paragraph that reads as one."""
    paragraphs = (block for block in read_prose(text[:5000]) if block.kind == "paragraph" and block.sentences)
    for paragraph in paragraphs:
        sentence = re.sub(r"\[([^\]]*)\]\([^)]*\)|[*`]", r"\1", paragraph.sentences[0].text).strip()
        if sentence[:1].isalnum() and sentence.isprintable() and " " in sentence:
            return sentence if len(sentence) <= NAME_CHARACTERS else ""
    return ""
