"""Which page a link leads to.

A Markdown link is read as GitHub reads it. Only if that finds no page is it read as Obsidian or a site generator
would. There is no setting for which: any of them will do. From the page `team/a`:

| written | page | way |
|---|---|---|
| `b.md`, `b`, `b.html` | `team/b` | relative |
| `../ops/` | `ops/README` or `ops/index` | relative |
| `/ops/b.md` | `ops/b` | root |
| `../b/` | `team/b`, since a site serves `team/a` as a folder | served |
| `/ops/b` | `docs/ops/b`, of a site that is built from one folder | anywhere |
| `/docs/ops/b` | `ops/b`, of a site that is served under one | anywhere |
| `/ops/on-call`, `[[on-call]]` | `ops/On call` | respelled |
| `/ops/b` | `ops/01-b` or `ops/b.html`: see `served_at` | generated |
| `/ops/b`, `[[b]]` | a page in `ops` with `slug: b` or `aliases: b` | declared |
| `[[b]]` | `b`, or else `team/b`, or else the one page whose name ends in `/b` | root, relative, anywhere |
"""

import re
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname
from typing import Literal, NamedTuple, Protocol

from innernet_tui.model.links import LinkStatus
from innernet_tui.model.pages import Ref
from innernet_tui.text.links.addresses import parts, served_at, term
from innernet_tui.text.links.targets import INDEX_PAGES, address_of, is_dotted, joined, names_a_file, split_suffix
from innernet_tui.text.markdown.links import LinkStyle
from innernet_tui.text.names import name_key
from innernet_tui.text.tree import folders_of

Way = Literal["relative", "root", "served", "anywhere", "respelled", "generated", "declared"]

_OTHER_FILE = re.compile(r"\.[A-Za-z][\w-]*$|(?:^|/)(?:[A-Z]{4,}[A-Z\d_-]*|\w+file)$")  # also LICENSE and Makefile


class KnownPage(NamedTuple):
    ref: Ref
    declared: Sequence[str] = ()  # its `declared_paths`


class PageNames(Protocol):
    """The pages of a memory at one moment. Letter case never counts."""

    def exact(self, ref: Ref) -> Ref | None: ...

    def with_term(self, term: str) -> Sequence[KnownPage]:
        """The pages and nodes that have this among their `page_terms`."""

    def has_folder(self, path: str) -> bool: ...


class Destination(NamedTuple):
    """`page` is set if the status is "found", and `candidates` if it is "ambiguous". A "file" may be a folder."""

    status: LinkStatus
    page: Ref | None = None
    way: Way = "relative"
    anchor: str = ""
    candidates: tuple[Ref, ...] = ()
    is_folder: bool = False


def resolve(style: LinkStyle, target: str, source: Ref, names: PageNames) -> Destination:
    """Whether the page has the anchor is not looked at."""
    address = address_of(style, target)
    if address is None:
        return Destination("outside")
    if style == "name":
        page = names.exact(Ref(address.path, "node")) or names.exact(Ref(address.path))
        return Destination("found", page, "root") if page and page != source else Destination("outside")
    written, anchor, _ = address
    if not written:
        return Destination("found", source, anchor=anchor)
    paths = list(_paths(style, written, source.name))
    readings = [(way, ref) for way, path in paths for ref in _pages_at(style, path)]
    if written.endswith("/") and name_key(basename(source.name)) not in INDEX_PAGES:
        # To GitHub `../b/` is a folder, never the page `b`. Only a site leads it to a page, and counts from `team/a/`.
        readings.sort(key=lambda reading: reading == ("relative", Ref(paths[0][1])))
    for way, ref in readings:
        if page := names.exact(ref):
            # A site's home page is seldom its README, so the README's headings say nothing about the anchor.
            is_a_sites_home = written == "/" and name_key(page.name) == "readme"
            return Destination("found", page, way, "" if is_a_sites_home else anchor)

    path = paths[0][1]
    is_folder = style != "wiki" and (not path or names.has_folder(path))
    way, found = _by_its_end(style, written, [path for _, path in paths], names)
    if is_folder:  # GitHub lists its pages, so only one of those can stand for it
        found = [ref for ref in found if name_key(ref.name).startswith(name_key(path) + "/")]
    if len(found) > 1 and style == "wiki":
        return Destination("ambiguous", anchor=anchor, candidates=tuple(found))
    if nearest := _likeliest(written, found, source.name, is_guess=style != "wiki" and way == "anywhere"):
        return Destination("found", nearest, way, anchor)
    may_be_no_page = is_folder or _may_be_no_page(style, written, path, source, names)
    return Destination("file" if may_be_no_page else "missing", anchor=anchor, is_folder=is_folder)


def is_only_guessed(style: LinkStyle, was: Destination, now: Destination) -> bool:
    """Whether a link that spelled its page now finds it only by our leniency, and not where its writer reads it."""
    if was.page is None or now.page is None or now.way == was.way:
        return False
    if now.way == "respelled":
        return True
    has_root_moved = was.way == "root" and name_key(now.page.name).endswith("/" + name_key(was.page.name))
    return style != "wiki" and now.way == "anywhere" and was.way in ("relative", "root") and not has_root_moved


def link_terms(style: LinkStyle, target: str, source: str) -> set[str]:
    """If a link leads to another page, one of these is among that page's `page_terms`, whatever pages there are."""
    address = address_of(style, target)
    if address is None or not address.path:
        return set()
    return {term(split_suffix(path)[0]) for _, path in _paths(style, address.path, source)}


def _paths(style: LinkStyle, path: str, source: str) -> Iterator[tuple[Way, str]]:
    if path.startswith("/") or style == "name":
        yield "root", joined("", path)
    elif style == "wiki" and not is_dotted(path):
        yield "root", joined("", path)
        yield "relative", joined(dirname(source), path)
    else:
        yield "relative", joined(dirname(source), path)
        if not is_dotted(path):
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


def _by_its_end(style: LinkStyle, written: str, paths: list[str], names: PageNames) -> tuple[Way, list[Ref]]:
    """The pages that fit best where no page has the link's very path. `paths` are its readings, from the root."""
    is_a_files_path = style == "wiki" or names_a_file(written)
    if is_dotted(written) and is_a_files_path:
        return "anywhere", []
    readings = [path for path in paths if not path.startswith("..")] if is_dotted(written) else [written]
    stems = [split_suffix(path.rstrip("/"))[0] for path in readings]
    known = {page.ref: page for stem in stems if (last := term(stem)) for page in names.with_term(last)}
    fits = {ref: fit for ref, page in known.items() if (fit := _fit(style, written, stems, page, names))}
    if style != "wiki" or any(ref.kind == "dimension" for ref in fits):
        fits = {ref: fit for ref, fit in fits.items() if ref.kind == "dimension"}
    best = min(fits.values(), default=(0, "anywhere"))
    return best[1], sorted(ref for ref, fit in fits.items() if fit == best)


def _fit(style: LinkStyle, written: str, stems: list[str], page: KnownPage, names: PageNames) -> tuple[int, Way] | None:
    """How the link could mean this page, after a rank that is lowest for the surest."""
    name, link = name_key(page.ref.name), name_key(stems[0].strip("/"))
    if not is_dotted(written) and name.endswith("/" + link):
        return 1, "anywhere"
    own, said = parts(name), parts(split_suffix(written)[0])
    is_absolute = style != "wiki" and written.startswith("/")
    if not names_a_file(written):
        others: list[tuple[Way, list[str]]] = [("declared", parts(path)) for path in page.declared]
        if style != "wiki" and (served := parts(served_at(name))) != own:  # `[[Review]]` is not `2026 Review`
            others.append(("generated", served))
        is_a_folders_page = style == "wiki" and basename(name) in INDEX_PAGES
        for way, address in others if is_a_folders_page else [*others, ("respelled", own)]:
            if any(_ends_in(address, parts(stem)) for stem in stems):
                return 2, way
        # Where a site puts the linking page is not known, and neither is what it puts before every path.
        for way, address in others:
            if _ends_in(address, said) or (is_absolute and _ends_in(said, address)):
                return 3, way
    fits_under_a_folder = link.endswith("/" + name) or (not names_a_file(written) and _ends_in(said, own))
    if is_absolute and fits_under_a_folder and not names.has_folder(link.partition("/")[0]):
        return 4, "anywhere"
    return None


def _likeliest(written: str, found: list[Ref], source: str, *, is_guess: bool) -> Ref | None:
    """A site in several languages or versions has a page once for each. The link means the one of its own site."""
    around, depth = {"", *folders_of(source)}, written.strip("/").count("/") + 1

    def top_folder(ref: Ref, above: int = 0) -> str:
        """Where the site would begin, if the link led from there to this page."""
        is_by_its_folder = name_key(basename(ref.name)) in INDEX_PAGES and not names_a_file(written)
        folders = ["", *folders_of(ref.name)]
        return folders[max(len(folders) - depth - is_by_its_folder - above, 0)]

    on_its_site = [ref for ref in found if top_folder(ref) in around]
    if written.startswith("/"):
        if on_its_site:
            return min(on_its_site, key=lambda ref: len(ref.name))
        if is_guess and depth == 1:  # one word says too little, unless the page is next door, as `docs` is to `blog`
            found = [ref for ref in found if top_folder(ref, above=1) in around]
    elif len(found) > 1 and depth == 1 and names_a_file(written):
        found = on_its_site
    return max(found, key=lambda ref: (len(around.intersection(folders_of(ref.name))), -len(ref.name)), default=None)


def _ends_in(whole: list[str], end: list[str]) -> bool:
    return bool(end) and whole[-len(end) :] == end


def _may_be_no_page(style: LinkStyle, written: str, path: str, source: Ref, names: PageNames) -> bool:
    """A memory holds only pages, so it cannot tell whether an image exists, or a file that is hidden or above it."""
    if any(part.startswith(".") for part in path.split("/")):
        return True
    if names_a_file(path):
        return False
    if style == "wiki":
        return "." in basename(path) and bool(_OTHER_FILE.search(path))
    if _OTHER_FILE.search(path):
        return True
    if not written.startswith("/"):  # a README or a CONTRIBUTING stands among code, and links to its folders
        return basename(source.name).isupper() and not split_suffix(path)[1]

    # Nor what else a site serves: `/api/Client` is taken for a lost page only if there are pages in some `api`.
    def is_a_folder(path: str) -> bool:
        ends = [path.split("/", skipped)[-1] for skipped in range(min(path.count("/") + 1, 3))]
        return any(names.has_folder(root + end) for root in ("", *folders_of(source.name)) for end in ends)

    return is_a_folder(path) or "/" not in path or not is_a_folder(dirname(path))
