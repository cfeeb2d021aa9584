"""Carrying out the decisions: one commit, what waits, and the memory's record of each file."""

from collections.abc import Sequence

from innernet_tui.engine.folders.decide import WENT_BACK, Decision, base_name, version_of
from innernet_tui.engine.folders.waiting import Waiting, WaitingFile
from innernet_tui.engine.pages import save
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import contents, sent_files
from innernet_tui.engine.store.records import State, slot_of
from innernet_tui.engine.store.sent_files import SENT_FILES, SentRow
from innernet_tui.engine.store.views import View
from innernet_tui.model.folders import Base, FileOutcome, Sender


def commit(scope: Scope, view: View, decisions: Sequence[Decision], message: str) -> tuple[View, dict[str, State]]:
    """The branch after the commit, if one was needed, and by path the page that each landed file now has."""
    landing = [decision for decision in decisions if decision.lands]
    before = {page.slot: page for decision in landing if (page := decision.origin.page)}
    pages = {one.file.path: _page_after(view, one, one.text) for one in landing if one.text is not None}
    after: dict[str, State | None] = {**dict.fromkeys(before), **{page.slot: page for page in pages.values()}}
    changed = {slot: page for slot, page in after.items() if page != before.get(slot)}
    # A file's own text has just been screened for secrets. Only what a merge made is new to the commit's check.
    view.tx.new_versions.difference_update(
        version_of(one.text) for one in landing if one.text and one.text == one.file.content
    )
    if changed:
        view = View(view.tx, scope.commit(view.tx, view.chain, "save", message, save.writes_for(changed, before)))
    return view, pages


def outcome_of(view: View, decision: Decision, page: State | None = None) -> FileOutcome:
    """`page` is what the file landed as. A plan has none."""
    file, was = decision.file, decision.origin.page
    base = None if decision.result == "removed" else decision.base
    if page and file.content is not None:
        version = version_of(file.content)
        point, received = (base.point, base.received) if base else (0, 0)
        point = view.upto if version == page.version else point
        base = Base(base_name(decision), version, page.lineage, point, received, view.chain.name)
    old_name = was.name if was and was.name != decision.name else None
    result = decision.result
    if result == "merged" and was and decision.text is not None and version_of(decision.text) == was.version:
        result = "modified" if old_name else "stale"
    return FileOutcome(file.path, decision.name, file.kind, result, base, file.old_path, old_name, decision.why)


def message_for(sender: Sender, decisions: Sequence[Decision]) -> str:
    if sender.purpose == "import":
        return f"Import {sender.title}"
    return f"Sync {save.named_briefly([decision.name for decision in decisions if decision.lands])} from {sender.title}"


def clashes(waiting: Waiting, decisions: Sequence[Decision]) -> list[WaitingFile]:
    """What must wait, and is not on the branch yet."""
    found = []
    for decision in decisions:
        file, origin = decision.file, decision.origin
        if decision.result == "waits" and not _already_waits(waiting, decision):
            slot = slot_of(decision.name, file.kind)
            found.append(
                WaitingFile(slot, decision.name, origin.lineage, file.content, origin.base, decision.why != WENT_BACK)
            )
    return found


def withdrawn(waiting: Waiting, decisions: Sequence[Decision]) -> list[SentRow]:
    """The files whose clash waits on the branch but is now gone from the folder, so they can be taken off it."""
    rows = (decision.origin.row for decision in decisions if decision.result not in ("waits", "refused"))
    return [row for row in rows if row and waiting.holds(row) and row.waits_on == waiting.branch]


def remember(
    view: View, sender: Sender, author: str, waiting: Waiting, results: Sequence[tuple[Decision, FileOutcome]]
) -> None:
    """Write a row for each file whose record would otherwise be wrong. A send with no news writes none."""
    tx, rows = view.tx, []
    number = sent_files.last_number(tx) + 1
    for decision, outcome in results:
        if not _is_news(sender, waiting, decision, outcome):
            continue
        file, origin, base = decision.file, decision.origin, outcome.base
        waits_on = waiting_version = None
        if outcome.result == "waits" and origin.row and _already_waits(waiting, decision):
            waits_on, waiting_version = origin.row.waits_on, origin.row.waiting
        elif outcome.result == "waits":
            waits_on, waiting_version = waiting.branch, _sent_version(decision)
        if base and not decision.lands and not contents.holds(tx, base.version):
            base = None
        row = SentRow(
            folder=sender.folder,
            path=file.path,
            branch=view.chain.name,
            purpose=sender.purpose,
            slot=slot_of(file.name, file.kind),
            number=number,
            sender=author,
            name=base.name if base else decision.name,
            version=base.version if base else None,
            page=base.page if base else origin.lineage,
            point=min(base.point, tx.commits) if base else 0,
            received=min(base.received, tx.commits) if base else 0,
            waits_on=waits_on,
            waiting=waiting_version,
            why=decision.why,
            is_plain=int(file.path in (f"{file.name}.md", f"{file.name}.node.json")),
        )
        if file.old_path:
            slot = slot_of(origin.base.name if origin.base else file.name, file.kind)
            rows.append(row._replace(path=file.old_path, slot=slot, version=None, waits_on=None, waiting=None))
        rows.append(row)
    SENT_FILES.put_unchecked(tx, *rows)  # each path has been screened, and the rest is the engine's own


def _is_news(sender: Sender, waiting: Waiting, decision: Decision, outcome: FileOutcome) -> bool:
    file, row = decision.file, decision.origin.row
    if outcome.result == "refused":
        return False
    if decision.lands or file.old_path:
        return True
    if outcome.result == "waits":
        return not (row and waiting.is_ours(row) and _already_waits(waiting, decision))
    if row and row.waits_on:
        return True
    return sender.purpose == "import" and (outcome.base != decision.origin.base or decision.origin.is_guess)


def _already_waits(waiting: Waiting, decision: Decision) -> bool:
    row = decision.origin.row
    if row is None or not waiting.holds(row):
        return False
    return row.waiting == _sent_version(decision) or waiting.is_being_resolved(row)


def _sent_version(decision: Decision) -> str | None:
    return None if decision.file.content is None else version_of(decision.file.content)


def _page_after(view: View, decision: Decision, text: str) -> State:
    tx, was, kind = view.tx, decision.origin.page, decision.file.kind
    slot = slot_of(decision.name, kind)
    if was:
        text = save.trimmed(text, [(view, was)]) if kind == "dimension" and decision.trims_ledger else text
        version = contents.add(tx, text, was.version)
        if decision.file.content not in (None, text):
            contents.add(tx, decision.file.content or "", version)  # the file as it was sent is its next base
        return State(slot, decision.name, version, was.lineage)
    # A page that comes back under its old name takes up its old log, as a file does in git.
    lineage = decision.origin.lineage
    is_unused = lineage and view.find(lineage) is None
    return State(slot, decision.name, contents.add(tx, text), lineage if is_unused else tx.new_lineage())
