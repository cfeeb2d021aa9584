"""Which of a repo's files are its own guides, and their texts."""

import re
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from fnmatch import fnmatchcase
from posixpath import basename, dirname

from innernet_tui.errors import InvalidInput
from innernet_tui.folders.asking_git import Blobs, Git
from innernet_tui.folders.personal import PersonalFiles
from innernet_tui.model.git import GitFile
from innernet_tui.model.limits import MB, NAME_CHARACTERS
from innernet_tui.repo.readme import readme_at
from innernet_tui.repo.work_tree_files import without_block
from innernet_tui.text.decoding import decode, normalise

MOST_GUIDES = 1000
_GUIDE_BYTES = MB // 2
_CHARACTERS_IN_ALL = 6 * MB  # they are sent in one request

_PROSE = re.compile(
    r"""(?ix) \.(?:md|mdx|markdown|rst|adoc|asciidoc)$
    | ^(?:docs?|documentation)/(?!.*(?:requirements|robots|cmakelists|wordlist)).*\.txt$
    | (?:^|/)(?-i:README|CONTRIBUTING|HACKING|INSTALL|BUILDING|TESTING|MAINTAINERS|CODEOWNERS|TODO)(?:\.txt)?$"""
)
# Its name, or that of a folder above it, says that it tells of the past or of the law, or that it is no guide of ours.
_LEFT_OUT = re.compile(
    r"""(?ix) (?:^|/)(?:
        (?:change[-_]?logs?|release[-_]?notes|relnotes|whats[-_]?new)(?:[-_.][^/]*)?(?:/|$)
        | (?:changes|news|(?-i:HISTORY))(?:[-_.]v?\d[^/]*|\.d|\.\w+$)?(?:/|$)
        | ^(?:history|releases)\.\w+$ | (?:releases|newsfragments)/
        | (?:licen[cs]es?|copying|notice)(?:[-_.][^/]*)?(?:/|$)
        | (?:issue|pull_request|merge_request|discussion)_templates?\b
        | _?(?:vendor|vendored|third[-_]?party|3rd[-_]?party|node_modules|site-packages|bower_components)/
        | ^(?:deps|extern|external|dist|_site)/ | (?:_build|generated|versioned_docs)/ | [^/]*\.generated\.
        | (?:test[-_]?data|_*fixtures?_*|_*snapshots?_*|golden)/ | (?:tests?|__tests__)/[^/]+/(?:[^/]+/|(?!readme))
        | \.(?!git(?:hub|lab)/)
    )"""
)
_SAYS_GENERATED = re.compile(
    r"(?im)\bdo not (?:edit|modify)\b.*\bgenerated\b|\bgenerated\b.*\bdo not (?:edit|modify)\b|@generated\b"
    r"|^\W*(?:this (?:file|page|document) (?:is|was|has been) (?:auto\w*[- ]?)?|(?:code |auto\w*[- ]?))generated\b"
)
_OPENING = 600  # characters, in which a generated file says so
_LINGUIST = re.compile(r"(?m)^[ \t]*([^\s#]\S*+).*?[ \t]([-!]?)linguist-(?:vendored|generated)(=false)?")
_UNDERLINED = re.compile(r"(?m)^(?:([=~^*#+\"'-])\1{2,}\n)?[ ]?(\S.*)\n([=~^*#+\"'`-])\3{2,}$")


def guides_at(git: Git, commit: str) -> dict[str, str]:
    """The blob of each, by path. Those nearest the root come first, as a large repo gives only its first."""
    blobs, attributes = {}, {}
    for line in git.ask("ls-tree", "-r", "-z", "--full-tree", commit).split("\0"):
        about, _, path = line.partition("\t")
        if basename(path) == ".gitattributes":
            attributes[path] = about.rpartition(" ")[2]
        elif about.startswith("100") and _may_be_a_guide(path):
            blobs[path] = about.rpartition(" ")[2]
    readme = readme_at(git, commit) if blobs else None
    seen = {readme.blob} if readme else set()  # the README is the page `overview`, and no guide
    rules = list(_linguist_rules(git, attributes)) if blobs else []
    found: dict[str, str] = {}
    for path in sorted(blobs, key=lambda path: (path.count("/"), path)):
        is_foreign = next((is_set for pattern, is_set in reversed(rules) if fnmatchcase(f"/{path}", pattern)), False)
        if not is_foreign and blobs[path] not in seen and len(found) < MOST_GUIDES:
            found[path] = blobs[path]
            seen.add(blobs[path])
    return found


def read_guides(git: Git, blobs: Mapping[str, str | None]) -> list[GitFile]:
    """One with no blob is gone. So is one that turns out to be generated, personal, too large, or no text."""
    files, room, personal = [], _CHARACTERS_IN_ALL, PersonalFiles(git.folder)
    with closing(Blobs(git, _GUIDE_BYTES)) as reader:
        for path, blob in blobs.items():
            try:
                text = _guide_text(path, reader.read(blob) or b"") if blob else ""
            except KeyError:
                files.append(GitFile(path, path, is_unread=True))
                continue
            if personal.include(path, text):
                text = ""
            room -= len(text)
            files.append(GitFile(path, path, content=text if text.strip() and room >= 0 else None))
    return files


def _may_be_a_guide(path: str) -> bool:
    is_a_name = len(path) <= NAME_CHARACTERS and path.isprintable()
    return bool(_PROSE.search(path)) and is_a_name and not _LEFT_OUT.search(path)


def _linguist_rules(git: Git, attributes: Mapping[str, str]) -> Iterator[tuple[str, bool]]:
    """Patterns from `.gitattributes`, each with whether it marks files as vendored or generated. The last counts.

    `git check-attr` reads a commit's attributes only from git 2.40 on.
    """
    with closing(Blobs(git, _GUIDE_BYTES)) as reader:
        for path in sorted(attributes, key=len):
            with suppress(KeyError):
                text = (reader.read(attributes[path]) or b"").decode(errors="replace")
                folder = f"/{dirname(path)}/".replace("//", "/")
                for pattern, unset, is_false in _LINGUIST.findall(text):
                    anchored = pattern.lstrip("/") if "/" in pattern else f"**/{pattern}"
                    for any_folders in ("*/", ""):
                        yield folder + anchored.replace("**/", any_folders), not (unset or is_false)


def _guide_text(path: str, data: bytes) -> str:
    try:
        text = without_block(normalise(decode(data, path), path, 4 * _GUIDE_BYTES))  # every agent has read that
    except InvalidInput:
        return ""
    if _SAYS_GENERATED.search(text[:_OPENING]):
        return ""
    if path.lower().endswith((".adoc", ".asciidoc")):
        return re.sub(r"(?m)^={1,6}(?= \S)", lambda marks: "#" * len(marks[0]), text)
    return _with_markdown_headings(text) if path.lower().endswith((".rst", ".txt")) else text


def _with_markdown_headings(text: str) -> str:
    """reStructuredText ranks its underlines in the order in which they first stand. Each line keeps its number."""
    styles: list[tuple[str | None, str]] = []

    def heading(found: re.Match[str]) -> str:
        overline, title, underline = found.groups()
        if (overline, underline) not in styles:
            styles.append((overline, underline))
        level = min(styles.index((overline, underline)) + 1, 6)
        return "\n" * bool(overline) + f"{'#' * level} {title}\n"

    return _UNDERLINED.sub(heading, text)
