"""Writing a link anew, in its own style, so that it leads where it did before pages were renamed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from posixpath import basename, dirname
from typing import NamedTuple
from urllib.parse import quote

from innernet_tui.model.pages import Kind, Ref
from innernet_tui.text.links.addresses import parts, served_at
from innernet_tui.text.links.resolve import Destination, PageNames, is_only_guessed, resolve
from innernet_tui.text.links.targets import (
    INDEX_PAGES,
    LinkAddress,
    address_of,
    is_dotted,
    joined,
    links_of,
    split_suffix,
)
from innernet_tui.text.markdown.links import WrittenLink
from innernet_tui.text.markdown.properties import can_hold, escaped
from innernet_tui.text.names import name_key

_NOT_IN_A_WIKI_LINK = re.compile(r"[\[\]|#\\]")
_NEEDS_ENCODING = re.compile(r"""[\s%#?<>()"\\|{}`$\[\]]|&(?=\w+;)|^[^/]*:""")
_ON_A_SITE = ("respelled", "generated", "declared")
_PLAINLY_A_PATH = re.compile(r"^\.\.?(?:/|$)|/$|\.[A-Za-z]\w+$")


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
        return _same_path(text, link, address, was, source)
    now = resolve(link.style, link.target, source.new, names)
    if now.page == page and _is_as_good(link, address.path, was, now, source):
        return link.target
    for path in _spellings(link, address, was, source, page):
        if link.style == "wiki" and not _fits_a_wiki_link(link, path):
            continue
        target = _written(text, link, path) + address.tail
        if resolve(link.style, target, source.new, names).page == page:
            return link.target if path == address.path else target
    return link.target


def with_targets(text: str, targets: Iterable[tuple[WrittenLink, str]]) -> str:
    """The links come in the order that they stand in."""
    pieces, done = [], 0
    for link, target in targets:
        if target != link.target:
            pieces += [text[done : link.start], escaped(target, link.quoting)]
            done = link.end
    return "".join(pieces) + text[done:]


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


def _is_as_good(link: WrittenLink, path: str, was: Destination, now: Destination, source: Move) -> bool:
    """Whether a link that still leads to its page does so for whoever could follow it before."""
    assert was.page is not None and now.page is not None
    old, new = was.page.name, now.page.name
    if link.style == "wiki":
        return not is_only_guessed(link.style, was, now)
    if now.way == "declared" or (now.way == was.way and was.way in _ON_A_SITE):
        steps = _relative(dirname(source.old.name), dirname(old), "")
        return path.startswith("/") or steps == _relative(dirname(source.new.name), dirname(new), "")
    has_only_its_root_renamed = path.startswith("/") and old.partition("/")[2] == new.partition("/")[2]
    # GitHub finds only the first way, and only in the right letter case.
    return now.way == was.way and (old == new or (now.way == "anywhere" and has_only_its_root_renamed))


def _fits_a_wiki_link(link: WrittenLink, path: str) -> bool:
    """A lone backtick or dollar could close a piece of code or a formula that the text before it seems to open."""
    has_lone_mark = path.count("`") % 2 or "-->" in path or re.search(r"\S\$(?![A-Za-z0-9])", path)
    return can_hold(path, link.quoting) and not has_lone_mark and not _NOT_IN_A_WIKI_LINK.search(path)


def _spellings(link: WrittenLink, address: LinkAddress, was: Destination, move: Move, page: Ref) -> Iterator[str]:
    """Paths for the page, those most like the old one first."""
    assert was.page is not None
    path, source = address.path, move.new
    stem, suffix = split_suffix(path.rstrip("/"))
    name, slash = page.name, "/" if path.endswith("/") else ""
    if name_key(basename(was.page.name)) in INDEX_PAGES and name_key(basename(stem)) not in INDEX_PAGES:
        if name_key(basename(name)) in INDEX_PAGES:  # it named the folder, and still can
            name = dirname(name)
        elif name_key(basename(was.page.name)) == "readme":
            suffix, slash = ".md", ""
    ending = suffix + slash
    by_file = _relative(dirname(source.name), page.name, "./") + (".node.json" if page.kind == "node" else ".md")
    if link.style == "wiki" and not is_dotted(path) and not path.startswith("/"):
        if was.way == "respelled":
            yield basename(name).replace("___", "/") + ending
        if "/" not in stem:
            yield basename(name) + ending
        yield name + ending
    elif path.startswith("/"):
        if was.way != "root":
            yield from (new + ending for new in _on_the_site(stem, was.page.name, page.name))
        yield f"/{name}{ending}".replace("//", "/")
    elif was.way in _ON_A_SITE:
        if (dirname(move.old.name), dirname(was.page.name)) == (dirname(source.name), dirname(page.name)):
            yield from (new + ending for new in _on_the_site(stem, was.page.name, page.name))
        yield by_file  # which every generator follows
    elif was.way == "served":
        yield _relative(source.name, name, path) + ending
    elif was.way != "relative":
        yield (name if was.way == "root" else basename(name)) + ending
    yield _relative(dirname(source.name), name, path) + ending
    yield by_file


def _on_the_site(stem: str, old: str, new: str) -> Iterator[str]:
    """A path that ends as its page's does, with the new end. What only one of them has in front stays so.

    `/v2/guide/install`, for `docs/guide/01-install`, becomes `/v2/start/setup` for `docs/start/02-setup`.
    """
    said = stem.split("/")
    as_declared = [f"{served_at(dirname(name))}/{said[-1]}".lstrip("/") for name in (old, new)]
    for old_path, new_path in ((old, new), (served_at(old), served_at(new)), as_declared):
        before, after = old_path.split("/"), new_path.split("/")
        shared = _shared([parts(part) for part in reversed(said)], [parts(part) for part in reversed(before)])
        if shared:
            end = "/".join(after[_shared(before[:-shared], after[:-1]) :])
            is_slug = said[-shared:] != before[-shared:] and stem.islower()
            yield "/".join([*said[:-shared], *(parts(end) if is_slug else [end])])


def _same_path(text: str, link: WrittenLink, address: LinkAddress, was: Destination, source: Move) -> str:
    """Only what is plainly a path is touched: `[a](b)` that leads nowhere may be no link at all."""
    before, after = dirname(source.old.name), dirname(source.new.name)
    path = address.path
    is_relative = is_dotted(path) if link.style == "wiki" else not path.startswith("/")
    if before == after or not is_relative or not (was.page or was.status == "file" or _PLAINLY_A_PATH.search(path)):
        return link.target
    moved = _relative(after, joined(before, path), path) + ("/" if path.endswith("/") else "")
    if link.style == "wiki" and not _fits_a_wiki_link(link, moved):
        return link.target
    return _written(text, link, moved) + address.tail


def _shared(one: Sequence[object], other: Sequence[object]) -> int:
    """How many items both start with."""
    differing = (index for index, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))


def _relative(folder: str, path: str, like: str) -> str:
    """The way from a folder to a path. It starts with `./` if `like` does."""
    here, there = (name.split("/") if name else [] for name in (folder, path))
    shared = _shared(here, there)
    way = "/".join([".."] * (len(here) - shared) + there[shared:]) or "."
    return "./" + way if like.startswith("./") and not is_dotted(way) else way


def _written(text: str, link: WrittenLink, path: str) -> str:
    if link.style == "wiki":
        return path
    if re.search("%[C-Fc-f]", link.target):  # its writer encodes letters beyond ASCII too
        return quote(path)
    keeps = " ()" if text[link.start - 1 : link.start] == "<" else ""
    encoded = _NEEDS_ENCODING.sub(lambda found: quote(found[0], safe=keeps), path)
    return encoded.replace("'", "%27") if link.style == "html" else encoded
