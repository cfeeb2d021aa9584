"""One page's links, and the pages that link to it."""

from innernet_tui.engine.links.snapshot import Snapshot, ref_of
from innernet_tui.engine.store.records import State, kind_of
from innernet_tui.model.links import Backlink, PageLink
from innernet_tui.text.markdown.links import WrittenLink


def links_from(pages: Snapshot, state: State) -> tuple[PageLink, ...]:
    """A node's string that names no page is no link, and neither is a definition that nothing uses."""
    described = ((link, describe(pages, state, link)) for link in pages.links(state) if not link.is_unused)
    return tuple(found for link, found in described if link.style != "name" or found.page)


def describe(pages: Snapshot, source: State, link: WrittenLink) -> PageLink:
    destination = pages.resolve(link.style, link.target, source)
    page, line = destination.page, pages.line_of(link.style, destination)
    return PageLink(
        target=link.target,
        page=page.name if page else None,
        kind=page.kind if page else "dimension",
        status="missing_heading" if page and line is None else destination.status,
        line=link.line + 1,
        is_wiki=link.style == "wiki",
        page_line=(line or 0) + 1,
        candidates=tuple(candidate.name for candidate in destination.candidates),
    )


def backlinks(pages: Snapshot, state: State) -> tuple[Backlink, ...]:
    found = []
    for source, links in pages.links_near([state.name]):
        for style, target, line in links if source != state else ():
            if pages.resolve(style, target, source).page == ref_of(state):
                found.append(Backlink(source.name, kind_of(source.slot), target, line + 1))
                break
    return tuple(found)
