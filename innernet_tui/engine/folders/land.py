"""Carrying out the decisions: one commit, what waits, and the memory's record of each file."""

from collections.abc import Container, Sequence

from innernet_tui.engine.folders.decisions import Decision, base_name, version_of
from innernet_tui.engine.folders.waiting import Waiting, WaitingFile
from innernet_tui.engine.pages import save
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import contents, sent_files
from innernet_tui.engine.store.details import CommitDetails
from innernet_tui.engine.store.records import State, slot_of
from innernet_tui.engine.store.sent_files import SENT_FILES, SentRow
from innernet_tui.engine.store.views import View
from innernet_tui.model.folders import Base, FileOutcome, Sender, SentFile


def commit(
    scope: Scope, view: View, decisions: Sequence[Decision], message: str, details: CommitDetails
) -> tuple[View, dict[str, State]]:
    """The branch after the commit, if one was needed, and by path the page that each landed file now has."""
    before: dict[str, State] = {}
    pages: dict[str, State] = {}
    for decision in decisions:
        if decision.lands and decision.origin.page:
            before[decision.origin.page.slot] = decision.origin.page
        if decision.text is not None:
            pages[decision.file.path] = _page_after(view, decision, decision.text)
            # A file's own text has just been screened for secrets. Only what a merge made is new to the commit's check.
            if decision.text == decision.file.content:
                view.tx.new_versions.discard(pages[decision.file.path].version)

    after: dict[str, State | None] = dict.fromkeys(before)
    after.update({page.slot: page for page in pages.values()})
    changed = {slot: page for slot, page in after.items() if page != before.get(slot)}
    if not changed:
        return view, pages
    chain = scope.commit(view.tx, view.chain, "save", message, save.writes_for(changed, before), details=details)
    return View(view.tx, chain), pages


def keep_bases(view: View, decisions: Sequence[Decision]) -> None:
    for decision in decisions:
        if decision.base_text is not None:
            page = decision.origin.page
            contents.add(view.tx, decision.base_text, page.version if page else None)


def outcome_of(view: View, decision: Decision, page: State | None = None) -> FileOutcome:
    """`page` is what the file landed as. A plan has none."""
    file, was, result, base = decision.file, decision.origin.page, decision.result, decision.base
    if result == "removed":
        base = None
    elif page and file.content is not None and result != "waits":
        version = version_of(file.content)
        point, received = (base.point, base.received) if base else (0, 0)
        if version == page.version:
            point = view.upto
        base = Base(base_name(decision), version, page.lineage, point, received, view.chain.name)

    old_name = None
    if was and was.name != decision.name:
        old_name = was.name
    if result == "merged" and was and decision.text is not None and version_of(decision.text) == was.version:
        result = "modified" if old_name else "stale"
    is_partly_in = result == "waits" and decision.lands
    return FileOutcome(
        file.path, decision.name, file.kind, result, base, file.old_path, old_name, decision.why, is_partly_in
    )


def message_for(sender: Sender, decisions: Sequence[Decision]) -> str:
    if sender.purpose == "import":
        return f"Import {sender.title}"
    return f"Sync {save.named_briefly([decision.name for decision in decisions if decision.lands])} from {sender.title}"


def clashes(waiting: Waiting, decisions: Sequence[Decision]) -> list[WaitingFile]:
    """What must wait, and is not on the branch yet."""
    found = []
    for decision in decisions:
        if decision.result == "waits" and not already_waits(waiting, decision):
            file, name = decision.file, decision.name
            slot, lineage = slot_of(name, file.kind), decision.origin.lineage
            found.append(WaitingFile(slot, name, lineage, file.content, decision.base, decision.is_conflict))
    return found


def withdrawn(waiting: Waiting, decisions: Sequence[Decision]) -> list[SentRow]:
    """The files whose clash waits on the branch but is now gone from the folder, so they can be taken off it."""
    rows = []
    for decision in decisions:
        row = decision.origin.row
        is_mended = decision.result not in ("waits", "refused")
        if is_mended and row and row.waits_on == waiting.branch and waiting.holds(row):
            rows.append(row)
    return rows


def remember(
    view: View,
    sender: Sender,
    author: str,
    waiting: Waiting,
    results: Sequence[tuple[Decision, FileOutcome]],
    also: Container[str] = (),
) -> None:
    """Write a row for each file whose record would otherwise be wrong, and for the paths in `also`."""
    tx, rows = view.tx, []
    blank = blank_row(sender.folder, view.chain.name, sender.purpose, sent_files.last_number(tx) + 1, author)
    for decision, outcome in results:
        file, base = decision.file, outcome.base
        if file.path not in also and not _is_news(sender, waiting, decision, outcome):
            continue
        row = row_of(blank, file, decision.name, decision.origin.lineage)
        if base and (decision.lands or contents.holds(tx, base.version)):
            point, received = min(base.point, tx.commits), min(base.received, tx.commits)
            row = row._replace(name=base.name, version=base.version, page=base.page, point=point, received=received)
        if file.old_path:
            old_name = decision.origin.base.name if decision.origin.base else file.name
            rows.append(row._replace(path=file.old_path, slot=slot_of(old_name, file.kind), version=None))
        rows.append(with_waiting(row, waiting, decision))
    SENT_FILES.put_unchecked(tx, *rows)  # each path has been screened, and the rest is the engine's own


def blank_row(folder: str, branch: str, purpose: str, number: int, author: str) -> SentRow:
    """What the rows of one send share."""
    return SentRow(folder, "", branch, purpose, "", number, author, "", None, 0, 0, 0, None, None, "", 1)


def row_of(blank: SentRow, file: SentFile, name: str, lineage: int) -> SentRow:
    """A file's row, with no base yet."""
    is_plain = file.path in (f"{file.name}.md", f"{file.name}.node.json")
    slot = slot_of(file.name, file.kind)
    return blank._replace(path=file.path, slot=slot, name=name, page=lineage, is_plain=int(is_plain))


def with_waiting(row: SentRow, waiting: Waiting, decision: Decision) -> SentRow:
    if decision.result != "waits":
        return row
    earlier = decision.origin.row
    if earlier and already_waits(waiting, decision):
        return row._replace(waits_on=earlier.waits_on, waiting=earlier.waiting, why=decision.why)
    return row._replace(waits_on=waiting.branch, waiting=_sent_version(decision), why=decision.why)


def already_waits(waiting: Waiting, decision: Decision) -> bool:
    row = decision.origin.row
    if row is None or not waiting.holds(row):
        return False
    return row.waiting == _sent_version(decision) or waiting.is_being_resolved(row)


def _is_news(sender: Sender, waiting: Waiting, decision: Decision, outcome: FileOutcome) -> bool:
    file, row = decision.file, decision.origin.row
    if outcome.result == "refused":
        return False
    if decision.lands or file.old_path:
        return True
    if outcome.result == "waits":
        is_on_record = row is not None and waiting.is_ours(row) and already_waits(waiting, decision)
        return not is_on_record
    if row and row.waits_on:
        return True
    if sender.purpose != "import":
        return False
    return outcome.base != decision.origin.base or decision.origin.is_guess


def _sent_version(decision: Decision) -> str | None:
    return None if decision.file.content is None else version_of(decision.file.content)


def _page_after(view: View, decision: Decision, text: str) -> State:
    tx, was, file = view.tx, decision.origin.page, decision.file
    slot = slot_of(decision.name, file.kind)
    if was:
        version = contents.add(tx, text, was.version)
        if file.content is not None and file.content != text:
            contents.add(tx, file.content, version)  # the file as it was sent is its next base
        return State(slot, decision.name, version, was.lineage)
    # A page that comes back under its old name takes up its old log, as a file does in git.
    lineage = decision.origin.lineage
    if not lineage or view.find(lineage):
        lineage = tx.new_lineage()
    return State(slot, decision.name, contents.add(tx, text), lineage)
