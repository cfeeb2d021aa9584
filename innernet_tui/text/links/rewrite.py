"""Writing a link anew, in its own style, so that it leads where it did before pages were renamed."""

import re
from collections.abc import Iterable, Iterator
from posixpath import basename, dirname
from typing import NamedTuple
from urllib.parse import quote

from innernet_tui.model.pages import Kind, Ref
from innernet_tui.text.links.resolve import Destination, PageNames, resolve
from innernet_tui.text.links.targets import INDEX_PAGES, LinkAddress, address_of, joined, links_of, split_suffix
from innernet_tui.text.markdown.links import WrittenLink
from innernet_tui.text.names import name_key

_NOT_IN_A_WIKI_LINK = re.compile(r"[\[\]|#\\]")
_NEEDS_ENCODING = re.compile(r"""[\s%#?<>()"\\|{}`]|&(?=\w+;)|^[^/]*:""")


class Move(NamedTuple):
    """A page's name before and after. They are equal if it has stayed."""

    old: Ref
    new: Ref


def retargeted(text: str, link: WrittenLink, was: Destination, source: Move, page: Ref | None, names: PageNames) -> str:
    """The target for a link of `text` that led to `was`, now that this is called `page` among `names`.

    With no `page`, as for an image, the link keeps leading to the same path.
    """
    address = address_of(link.style, link.target)
    if address is None or not address.path or link.style == "name":
        return link.target
    if page is None or was.page is None:
        return _same_path(text, link, address, source)
    now = resolve(link.style, link.target, source.new, names)
    # GitHub finds only the first way, and only in the right letter case.
    if now.page == page and (link.style == "wiki" or (now.way == was.way and page == was.page)):
        return link.target
    for path in _spellings(link, address, was, source.new, page):
        if link.style == "wiki" and _NOT_IN_A_WIKI_LINK.search(path):
            continue
        target = _written(text, link, path) + address.tail
        if resolve(link.style, target, source.new, names).page == page:
            return link.target if path == address.path else target
    return link.target


def with_targets(text: str, targets: Iterable[tuple[WrittenLink, str]]) -> str:
    """The links come in the order that they stand in."""
    parts, done = [], 0
    for link, target in targets:
        parts += [text[done : link.start], target]
        done = link.end
    return "".join(parts) + text[done:]


def changed_targets(old: str, new: str, kind: Kind) -> list[tuple[WrittenLink, WrittenLink]] | None:
    """Each link whose target differs, before and after. None if the texts differ in anything else."""
    if old.count("\n") != new.count("\n"):
        return None
    for before, after in zip(old.split("\n"), new.split("\n"), strict=True):
        if before != after and not re.search(r"[\]=/]|\.md", after):  # most edits are told here, with no parsing
            return None
    links_before, links_after = ([link for link in links_of(text, kind) if link.style != "name"] for text in (old, new))
    if len(links_before) != len(links_after):
        return None
    pairs = [pair for pair in zip(links_before, links_after, strict=True) if pair[0].target != pair[1].target]
    return pairs if with_targets(old, ((before, after.target) for before, after in pairs)) == new else None


def _spellings(link: WrittenLink, address: LinkAddress, was: Destination, source: Ref, page: Ref) -> Iterator[str]:
    """Paths for the page, those most like the old one first."""
    assert was.page is not None
    path = address.path
    stem, suffix = split_suffix(path.rstrip("/"))
    name, slash = page.name, "/" if path.endswith("/") else ""
    if name_key(basename(was.page.name)) in INDEX_PAGES and name_key(basename(stem)) not in INDEX_PAGES:
        if name_key(basename(name)) in INDEX_PAGES:  # it named the folder, and still can
            name = dirname(name)
        elif name_key(basename(was.page.name)) == "readme":
            suffix, slash = ".md", ""
    ending = suffix + slash
    is_dotted = path.startswith(("./", "../"))
    if path.startswith("/"):
        built_from = was.page.name[: -len(stem) + 1] if was.way == "anywhere" else ""
        yield f"/{name.removeprefix(built_from)}{ending}".replace("//", "/")
    elif was.way == "served":
        yield _relative(source.name, name, path) + ending
    elif link.style == "wiki" and not is_dotted:
        if "/" not in stem:
            yield basename(name) + ending
        yield name + ending
    elif was.way != "relative":
        yield (name if was.way == "root" else basename(name)) + ending
    yield _relative(dirname(source.name), name, path) + ending
    yield _relative(dirname(source.name), page.name, "./") + (".node.json" if page.kind == "node" else ".md")


def _same_path(text: str, link: WrittenLink, address: LinkAddress, source: Move) -> str:
    before, after = dirname(source.old.name), dirname(source.new.name)
    path = address.path
    if before == after or path.startswith("/") or (link.style == "wiki" and not path.startswith(("./", "../"))):
        return link.target
    moved = _relative(after, joined(before, path), path) + ("/" if path.endswith("/") else "")
    return _written(text, link, moved) + address.tail


def _relative(folder: str, path: str, like: str) -> str:
    """The way from a folder to a path. It starts with `./` if `like` does."""
    here, there = (name.split("/") if name else [] for name in (folder, path))
    shared = 0
    while shared < min(len(here), len(there)) and here[shared] == there[shared]:
        shared += 1
    way = "/".join([".."] * (len(here) - shared) + there[shared:]) or "."
    return "./" + way if like.startswith("./") and way.partition("/")[0] not in (".", "..") else way


def _written(text: str, link: WrittenLink, path: str) -> str:
    if link.style == "wiki":
        return path
    if re.search("%[C-Fc-f]", link.target):  # its writer encodes letters beyond ASCII too
        return quote(path)
    keeps = " ()" if text[link.start - 1 : link.start] == "<" else ""
    encoded = _NEEDS_ENCODING.sub(lambda found: quote(found[0], safe=keeps), path)
    return encoded.replace("'", "%27") if link.style == "html" else encoded
