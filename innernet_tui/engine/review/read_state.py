"""Whether a change is still what a person read.

A mark holds the text that they saw. Two things may change that text and leave the mark standing, because neither is
news to them: an edit that they made in the app themselves, and trunk's own text coming in as a conflict is resolved.

For example, ana reads "A. B2." on a branch whose fork point has "A. B.". Trunk turns "A." into "A1.", and an agent
resolves that to "A1. B2.". Her text with trunk's edit merged in is exactly that, so the page stays read. If it then
adds "C.", she is shown "A1. B2." against "A1. B2. C.", and so only what is new.
"""

from innernet_tui.engine import lookup
from innernet_tui.engine.branches.three_way import Delta
from innernet_tui.engine.links.rewrites import only_links_rewritten
from innernet_tui.engine.store import commits, contents
from innernet_tui.engine.store.read_marks import ReadMarkRow
from innernet_tui.engine.store.records import digest, kind_of
from innernet_tui.engine.store.views import View
from innernet_tui.model.changes import Patch
from innernet_tui.model.pages import Page


def news_since(branch: View, delta: Delta, mark: ReadMarkRow, reader: str) -> Patch | None:
    """The page as the reader knows it and as it is now, or None if those are the same."""
    tx, now = branch.tx, delta.branch
    if (mark.name, mark.version) == (delta.shown.name, now and now.version):
        return None
    version, is_own_latest = _after_own_edits(branch, mark, reader)
    known = _as_known(branch, delta, mark, version, is_own_latest) if version else None
    page = lookup.page_or_none(tx, now)
    if known == page:
        return None
    if known and now and known.name == now.name and only_links_rewritten(branch, now, known.content, version):
        return None
    return Patch(delta.change(), known, page)


def only_follows_renames(branch: View, delta: Delta) -> bool:
    """Such a change needs no reading: it goes with the rename."""
    base, now = delta.base, delta.branch
    if base is None or now is None or base.name != now.name:
        return False
    return only_links_rewritten(branch, now, contents.read(branch.tx, base.version), base.version)


def _as_known(branch: View, delta: Delta, mark: ReadMarkRow, version: str, is_own_latest: bool) -> Page:
    tx, kind = branch.tx, kind_of(delta.shown.slot)
    name, text = delta.shown.name if is_own_latest else mark.name, contents.read(tx, version)
    if not is_own_latest and mark.base and delta.base and delta.base.version != mark.base:
        from innernet_tui.text.merge import merge_page

        merged = merge_page(kind, contents.read(tx, mark.base), contents.read(tx, delta.base.version), text).text
        text = text if merged is None else merged
    return Page(name, text, digest(text.encode()), kind)


def _after_own_edits(branch: View, mark: ReadMarkRow, reader: str) -> tuple[str | None, bool]:
    """The version after the edits that the reader made straight after reading, and whether nothing followed those."""
    later = []
    for revision in branch.revisions(mark.lineage, since=branch.chain.fork):
        if revision.version == mark.version:
            break
        later.append(revision)
    later.reverse()
    version = mark.version
    for revision, commit in zip(later, commits.with_serials(branch.tx, [one.serial for one in later]), strict=True):
        # Only the app shows its user what they write. A command under their name may carry anyone's text.
        if (commit.author, commit.trigger) != (reader, "tui"):
            return version, False
        version = revision.version
    return version, bool(later)
