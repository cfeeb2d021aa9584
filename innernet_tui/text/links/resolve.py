"""Which page a link leads to.

A Markdown link is read as GitHub reads it. Only if that finds no page is it read as Obsidian or a site generator
would. From the page `team/a`:

| written | page | way |
|---|---|---|
| `b.md`, `b`, `b.html` | `team/b` | relative |
| `../ops/` | `ops/README` or `ops/index` | relative |
| `/ops/b.md` | `ops/b` | root |
| `../b/` | `team/b`, since a site serves `team/a` as a folder | served |
| `[[b]]` | `b`, or else `team/b`, or else the one page whose name ends in `/b` | root, relative, anywhere |
"""

import re
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname
from typing import Literal, NamedTuple, Protocol

from innernet_tui.model.links import LinkStatus
from innernet_tui.model.pages import Ref
from innernet_tui.text.links.targets import INDEX_PAGES, LinkAddress, address_of, joined, split_suffix
from innernet_tui.text.markdown.links import LinkStyle
from innernet_tui.text.names import name_key

Way = Literal["relative", "root", "served", "anywhere"]

_OTHER_FILE = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,7}$|(?:^|/)(?:[A-Z]{4,}|\w+file)$")  # also LICENSE and Makefile


class PageNames(Protocol):
    """The pages of a memory at one moment. Letter case never counts."""

    def exact(self, ref: Ref) -> Ref | None: ...

    def with_last_part(self, part: str) -> Sequence[Ref]:
        """The pages and nodes whose name is `part` or ends in `/part`."""

    def has_folder(self, path: str) -> bool: ...


class Destination(NamedTuple):
    """`page` is set if the status is "found", and `candidates` if it is "ambiguous"."""

    status: LinkStatus
    page: Ref | None = None
    way: Way = "relative"
    anchor: str = ""
    candidates: tuple[Ref, ...] = ()


def resolve(style: LinkStyle, target: str, source: Ref, names: PageNames) -> Destination:
    """Whether the page has the anchor is not looked at."""
    address = address_of(style, target)
    if address is None:
        return Destination("outside")
    if style == "name":
        page = names.exact(Ref(address.path, "node")) or names.exact(Ref(address.path))
        return Destination("found", page, "root") if page and page != source else Destination("outside")
    if not address.path:
        return Destination("found", source, anchor=address.anchor)
    for way, path in _paths(style, address.path, source.name):
        for ref in _pages_at(style, path):
            if page := names.exact(ref):
                return Destination("found", page, way, address.anchor)
    candidates = _anywhere(style, address.path, names)
    if len(candidates) == 1:
        return Destination("found", candidates[0], "anywhere", address.anchor)
    if candidates and style == "wiki":
        return Destination("ambiguous", anchor=address.anchor, candidates=candidates)
    return Destination("file" if _may_be_no_page(style, address, source, names) else "missing", anchor=address.anchor)


def link_terms(style: LinkStyle, target: str, source: str) -> set[str]:
    """If a link leads to another page, one of these is among that page's `page_terms`, whatever pages there are."""
    address = address_of(style, target)
    if address is None or not address.path:
        return set()
    return {_term(path) for _, path in _paths(style, address.path, source)}


def page_terms(name: str) -> set[str]:
    is_index = name_key(basename(name)) in INDEX_PAGES
    return {_term(name), _term(dirname(name))} if is_index else {_term(name), name_key(basename(name))}


def _term(path: str) -> str:
    """The last part of a path. Every folder may have a README, so that goes by its folder."""
    name = name_key(split_suffix(basename(path))[0])
    return name_key(basename(dirname(path))) + "/" if name in INDEX_PAGES else name


def _paths(style: LinkStyle, path: str, source: str) -> Iterator[tuple[Way, str]]:
    is_dotted = path.startswith(("./", "../")) or path in (".", "..")
    if path.startswith("/") or style == "name":
        yield "root", joined("", path)
    elif style == "wiki" and not is_dotted:
        yield "root", joined("", path)
        yield "relative", joined(dirname(source), path)
    else:
        yield "relative", joined(dirname(source), path)
        if not is_dotted:
            yield "root", joined("", path)
        if style != "wiki" and not split_suffix(path)[1]:
            yield "served", joined(source, path)


def _pages_at(style: LinkStyle, path: str) -> Iterator[Ref]:
    name, suffix = split_suffix(path)
    if suffix:
        yield Ref(name, "node" if suffix.lower() == ".node.json" else "dimension")
    yield Ref(path)
    if style == "wiki":
        yield Ref(path, "node")
    elif not suffix:
        yield from (Ref(joined(path, index)) for index in INDEX_PAGES)


def _anywhere(style: LinkStyle, path: str, names: PageNames) -> tuple[Ref, ...]:
    """The pages whose name ends in the path: Obsidian's short form, or a site that is built from one folder."""
    name = name_key(split_suffix(path.strip("/"))[0])
    if not name or name.startswith(".") or basename(name) in INDEX_PAGES:
        return ()
    found = [ref for ref in names.with_last_part(basename(name)) if name_key(ref.name).endswith("/" + name)]
    pages = [ref for ref in found if ref.kind == "dimension"]
    return tuple(sorted(pages or (found if style == "wiki" else ())))


def _may_be_no_page(style: LinkStyle, address: LinkAddress, source: Ref, names: PageNames) -> bool:
    """A memory holds only pages, so it cannot tell whether an image or a file above its root exists."""
    _, path = next(_paths(style, address.path, source.name))
    if path.partition("/")[0] == "..":
        return True
    if split_suffix(path)[1].lower() in (".md", ".markdown", ".node.json"):
        return False
    if style == "wiki":
        return "." in basename(path) and bool(_OTHER_FILE.search(path))
    return bool(_OTHER_FILE.search(path)) or not path or names.has_folder(path)
