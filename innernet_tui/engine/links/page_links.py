"""A page's links and backlinks, and the links and names in a text that is no page, such as a handoff."""

import re

from innernet_tui.engine.links.snapshot import Snapshot, ref_of
from innernet_tui.engine.store import contents, guides, mention_rows, sent_files
from innernet_tui.engine.store.records import State, kind_of, slot_of
from innernet_tui.model.limits import NAME_CHARACTERS
from innernet_tui.model.links import Backlink, LinksInText, PageLink
from innernet_tui.text.links.targets import address_of, joined, split_suffix
from innernet_tui.text.markdown.links import WrittenLink, links
from innernet_tui.text.names import name_key

_AT_THE_ROOT = State("d:", "", "", 0)
_READ_FOR_NAMES = 20_000  # characters
_WORD = re.compile(r"\w(?:[\w./-]*\w)?")
_MOST_WORDS = 4  # in a name that is not in backticks


def links_from(pages: Snapshot, state: State) -> tuple[PageLink, ...]:
    """A node's string that names no page is no link, and neither is a definition that nothing uses."""
    described = ((link, describe(pages, state, link)) for link in pages.links(state) if not link.is_unused)
    return tuple(found for link, found in described if link.style != "name" or found.page)


def describe(pages: Snapshot, source: State, link: WrittenLink) -> PageLink:
    destination = pages.resolve(link.style, link.target, source)
    if destination.status == "missing" and _leads_into_the_repo(pages, source, link):
        destination = destination._replace(status="file")
    page, line = destination.page, pages.line_of(destination)
    if line is None and (state := pages.state(page)) and pages.anchors(state).are_partly_generated:
        line = 0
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


def _leads_into_the_repo(pages: Snapshot, source: State, link: WrittenLink) -> bool:
    """The README's links mean the repo's files, whichever those are. Any page may link to a guide's file."""
    tx, address = pages.view.tx, address_of(link.style, link.target)
    if address is None or link.style == "wiki":
        return False
    if guides.at_path(tx, joined("", address.path)):
        return True
    readmes = [row for row in sent_files.of_pages(tx, [source.lineage]) if row.purpose == "readme"]
    return any(row.version and link.target in contents.read(tx, row.version) for row in readmes)


def backlinks(pages: Snapshot, state: State) -> tuple[Backlink, ...]:
    found = []
    for source, near in pages.links_near([state]):
        for style, target, line in near if source != state else ():
            if pages.resolve(style, target, source).page == ref_of(state):
                found.append(Backlink(source.name, kind_of(source.slot), target, line + 1))
                break
    return tuple(found)


def links_in_text(pages: Snapshot, text: str) -> LinksInText:
    """A name that is both a page's and a branch's means the branch, unless that is merged."""
    tx = pages.view.tx
    written = [describe(pages, _AT_THE_ROOT, link) for link in links(text) if not link.target.startswith("#")]
    phrases = _phrases(text[:_READ_FOR_NAMES])
    slots = {phrase: [slot_of(split_suffix(phrase)[0], "dimension"), slot_of(phrase, "node")] for phrase in phrases}
    states = {state.slot: state for state in pages.states({slot for both in slots.values() for slot in both})}
    named = {phrase: state for phrase in phrases for slot in reversed(slots[phrase]) if (state := states.get(slot))}
    statuses = mention_rows.branch_statuses(tx, sorted({name_key(phrase) for phrase in phrases if " " not in phrase}))
    branches = [
        phrase
        for phrase in phrases
        if name_key(phrase) in statuses and (phrase not in named or statuses[name_key(phrase)] != "merged")
    ]
    found = [PageLink(phrase, state.name, kind_of(state.slot), "found", 0) for phrase, state in named.items()]
    return LinksInText((*found, *written), tuple(named), tuple(branches))


def _phrases(text: str) -> list[str]:
    found = set(re.findall(rf"`([^`\n]{{1,{NAME_CHARACTERS}}})`", text))
    words = list(_WORD.finditer(text))
    for index, first in enumerate(words):
        found.update(text[first.start() : last.end()] for last in words[index : index + _MOST_WORDS])
    return sorted(phrase for phrase in found if 1 < len(phrase) <= NAME_CHARACTERS and phrase.isprintable())
