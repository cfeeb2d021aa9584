"""What the memory has and git lacks: which of it may be written into a checkout, and what is to be committed.

Three kinds of text are neither. The fold's pages and the README's page come from git, so they would go round for
ever. And a checkout's own edits reach git when their author pushes them.
"""

from collections.abc import Collection, Iterable, Sequence

from innernet_tui.engine.folders.published import PageEdit, PublishedFiles, edits_since, source_named, text_of
from innernet_tui.engine.store import commits, contents, git_sources, sent_files
from innernet_tui.engine.store.commits import CommitRow
from innernet_tui.engine.store.details import details_from
from innernet_tui.engine.store.git_sources import SOURCES, CheckoutRow
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, kind_of
from innernet_tui.engine.store.sent_files import SentRow
from innernet_tui.engine.store.views import Revision, View
from innernet_tui.model.folders import PlannedWrite, Sender
from innernet_tui.model.git import Lacking, LackingEdit, LackingPage, MadeCommit, NamedText, TrunkCommit
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.carrying import carried


def withheld(tx: Tx, sender: Sender, writes: Sequence[PlannedWrite]) -> tuple[str, ...]:
    """A loose change to a file that a pull is going to change would block that pull."""
    tip = PublishedFiles(tx, source_named(tx, sender.source))
    paths, lineages = {write.path for write in writes}, {write.page for write in writes}
    here = git_sources.checkout_files(tx, sender.folder, paths)
    tip.load(paths)

    pages = _not_for_git(tx, tip, lineages)
    for edited in git_sources.own_edits(tx, lineages):
        published, own = tip.unpublished(edited)
        if edited.folder != sender.folder and own != published:
            pages.add(edited.page)
    for write in writes:
        row, file = tip.row(write.path), here.get(write.path)
        is_level = tip.version(write.path) == (file.published if file else None)
        # An export reports no files, so it asks git itself whether its clone is level.
        if not (is_level or sender.purpose == "keep") or (row and tip.is_unsettled(row)):
            pages.add(write.page)
    return tuple(write.path for write in writes if write.page in pages)


def lacking(tx: Tx, sender: Sender, author: str, shas: Sequence[str], paths: Collection[str]) -> Lacking:
    tip, trunk = PublishedFiles(tx, source_named(tx, sender.source)), View(tx, tx.trunk)
    pages = {page.lineage: page for page in trunk.listed()}
    rows: dict[int, SentRow] = {}
    unsettled, spare = set(), []
    for row in tip.load_all():
        if tip.is_unsettled(row):
            unsettled.add(row.page)
        elif tip.version(row.path):
            # git may have a page under both its old and its new name. Then the file with the old one is to go.
            other = rows.setdefault(row.page, row)
            if other is not row and row.page in pages and row.name == pages[row.page].name:
                rows[row.page], row = row, other
            if rows[row.page] is not row:
                spare.append(row)

    def differs(lineage: int) -> bool:
        page, row = pages.get(lineage), rows.get(lineage)
        if page is None or row is None:
            return True
        return (page.name, page.version) != (row.name, tip.version(row.path)) or row.path in paths

    lineages = {lineage for lineage in pages.keys() | rows.keys() if differs(lineage)}
    lineages -= unsettled | _not_for_git(tx, tip, lineages)
    own: dict[int, list[CheckoutRow]] = {}
    for edited in git_sources.own_edits(tx, lineages):
        own.setdefault(edited.page, []).append(edited)
    lacking_pages = [
        _lacking_page(trunk, tip, lineage, pages.get(lineage), rows.get(lineage), own.get(lineage, ()))
        for lineage in sorted(lineages)
    ]
    found = [page for page in lacking_pages if page]
    for row in spare:
        if row.page not in unsettled:
            published = NamedText(row.name, text_of(tx, tip.version(row.path)) or "")
            found.append(LackingPage(kind_of(row.slot), row.path, published, None, (), is_older=False))
    serials = sorted({edit.serial for page in found for edit in page.edits})
    redaction = commits.last_redaction(tx)
    return Lacking(
        tip=tip.source.tip,
        since=tip.source.commits_since,
        pages=tuple(found),
        commits=tuple(map(_trunk_commit, commits.with_serials(tx, serials))),
        made=tuple(MadeCommit(row.sha, row.serial) for row in git_sources.commits_of_shas(tx, shas) if row.is_made),
        me=author,
        redacted_at=commits.with_serial(tx, redaction).created_at if redaction else 0,
    )


def _not_for_git(tx: Tx, tip: PublishedFiles, lineages: Collection[int]) -> set[int]:
    """The fold's pages, and those that follow another source: the README, or another repository's files."""
    others = {source.id for source in SOURCES.rows(tx) if source.branch == TRUNK} - {tip.source.id}
    rows = [row for row in sent_files.of_pages(tx, lineages) if row.version]
    elsewhere = {row.page for row in rows if row.folder in others}
    here = {row.page for row in rows if row.folder == tip.source.id}
    if tip.source.branch != TRUNK:
        here |= {row.page for row in rows if row.purpose == "import"}
    return (elsewhere - here) | commits.begun_by_a_fold(tx, lineages)


def _lacking_page(
    trunk: View, tip: PublishedFiles, lineage: int, page: State | None, row: SentRow | None, own: Iterable[CheckoutRow]
) -> LackingPage | None:
    """None if the page has to wait until a checkout has pushed its own edits."""
    tx, since = trunk.tx, tip.source.commits_since
    published = wanted = None
    if row:
        published = NamedText(row.name, text_of(tx, tip.version(row.path)) or "")
    if page:
        wanted = NamedText(page.name, contents.read(tx, page.version))
    for edited in own:
        without, with_own = tip.unpublished(edited)
        if with_own == without:
            continue
        if wanted is None or with_own is None or without is None:
            return None  # the checkout added, moved or removed the file
        text = carried(with_own, without, onto=wanted.text, insists=True)
        if sorted(carried(without, with_own, onto=text).split()) != sorted(wanted.text.split()):
            return None  # the memory has built on the checkout's edit, and half of that would make no sense
        wanted = NamedText(wanted.name, text)

    edits = [edit for edit in edits_since(trunk, lineage, row.point if row else 0) if _is_the_memorys(edit, tip)]
    links = git_sources.commits_of_serials(tx, [edit.commit.serial for edit in edits])
    come_back = {link.serial for link in links if link.page == lineage and not link.is_made}
    edits = [edit for edit in edits if edit.commit.serial not in come_back]
    recent = [
        LackingEdit(edit.commit.serial, _named(trunk, edit.before), _named(trunk, edit.after))
        for edit in edits
        if edit.commit.serial > since
    ]
    kind = kind_of(page.slot if page else row.slot if row else "d")
    return LackingPage(kind, row.path if row else None, published, wanted, tuple(recent), len(recent) < len(edits))


def _is_the_memorys(edit: PageEdit, tip: PublishedFiles) -> bool:
    return edit.details.get("folder") != tip.source.id and edit.details.get("checkout_of") != tip.source.id


def _named(trunk: View, revision: Revision | None) -> NamedText | None:
    state = View(trunk.tx, trunk.chain, revision.serial).get(revision.slot) if revision else None
    return NamedText(state.name, contents.read(trunk.tx, state.version)) if state else None


def _trunk_commit(commit: CommitRow) -> TrunkCommit:
    details = details_from(commit.details)
    authors = tuple(details.get("written_by", [commit.author]))
    return TrunkCommit(commit.serial, authors, details.get("reviewed_by"), commit.created_at, commit.message)
