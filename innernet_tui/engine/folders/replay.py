"""Adding git's commits to the log, each under its own author and date.

A page that is as the last import left it takes git's text. One that was changed in the memory since takes the merge,
if git's change starts from that import and the proposal is full. Any other change is left out.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from innernet_tui.engine.folders import land
from innernet_tui.engine.folders.bases import Bases, Origin
from innernet_tui.engine.folders.decide import Decision, merged_text, one_for_each_page, version_of
from innernet_tui.engine.folders.screening import Screening
from innernet_tui.engine.folders.waiting import Waiting
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store.records import slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput
from innernet_tui.model.folders import PastCommit, PastFile, Sender, SentFile

_LATEST_TIME = 253_402_300_799_000  # the end of the year 9999


def replay(scope: Scope, view: View, sender: Sender, commits: Sequence[PastCommit]) -> int:
    """Return how many of the commits changed a page."""
    sender, added = replace(sender, purpose="import"), 0
    waiting, screening = Waiting(view.tx, sender), Screening(view, sender, masks=True)
    for commit in commits:
        files = [part for file in commit.files for part in _parts_of(view, file)]
        # A moved file's base and page are found under its old name.
        sources = [SentFile(one.old_path or one.path, one.old_name or one.name, one.kind) for one in files]
        bases = Bases(view, sender, waiting, sources)
        pairs = zip(sources, files, strict=True)
        decided = [_decide(view, screening, bases.origin(source), source, file) for source, file in pairs]
        decisions = [one for one in one_for_each_page([one for one in decided if one]) if one.result != "refused"]

        clock = partial(min, max(commit.created_at, 0), _LATEST_TIME)
        as_author = scope._replace(actor=scope.actor._replace(author=commit.author), clock=clock)
        after, pages = land.commit(as_author, view, decisions, commit.message)
        results = [(one, land.outcome_of(after, one, pages.get(one.file.path))) for one in decisions]
        land.remember(after, sender, scope.author, waiting, results)
        added += after is not view
        view = after
    return added


def _parts_of(view: View, file: PastFile) -> list[PastFile]:
    """A move onto a page that the memory has, as after a plain import, is a removal and an edit."""
    if file.old_path and file.old_name:
        old, new = slot_of(file.old_name, file.kind), slot_of(file.name, file.kind)
        if old != new and view.get(new):
            return [PastFile(file.old_path, file.old_name, file.kind), replace(file, old_path=None, old_name=None)]
    return [file]


def _decide(view: View, screening: Screening, origin: Origin, source: SentFile, past: PastFile) -> Decision | None:
    try:
        file, origin = screening.passed(
            SentFile(past.path, past.name, past.kind, past.content, None, past.old_path), origin
        )
    except InvalidInput:
        return None
    base, page, text = origin.base, origin.page, file.content
    if origin.row and origin.row.waits_on and base and base.version == origin.row.version:
        return None  # the file waits for the resolver
    if page is None:
        is_new = text is not None and base is None and view.get(slot_of(file.name, file.kind)) is None
        return Decision(file, origin, "added", None, file.name, text) if is_new else None
    if base is None:
        return None
    is_untouched = page.version == base.version
    if text is None:
        is_in_place = page.slot == slot_of(source.name, source.kind)
        return Decision(file, origin, "removed", None, page.name) if is_untouched and is_in_place else None
    if not is_untouched and version_of(text) != page.version:
        text = merged_text(view, page, base.version, file) if past.was == base.version else None
        if text is None:
            return None
    is_renamed = past.old_path and page.name == base.name
    return Decision(file, origin, "modified", base, file.name if is_renamed else page.name, text, trims_ledger=False)
