"""The three-way comparison of a file, its base and its page. It writes nothing.

The rule: only the difference between a file and its base is the file's to give. With the base "$12, at nine":

    the file          the page          what happens
    $12, at nine      $15, at nine      stale: nothing lands, and a sync brings $15 to the file
    $12, at ten       $12, at nine      modified
    $12, at ten       $15, at nine      merged, to "$15, at ten"
    $13, at nine      $15, at nine      waits on the folder's branch

After an import's merge the file still says $12, so its base is the file as it was sent, not the merged page.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from innernet_tui.engine.folders.bases import Bases, Origin
from innernet_tui.engine.folders.marks import serial_of
from innernet_tui.engine.folders.moves import with_moves
from innernet_tui.engine.folders.screening import Screening
from innernet_tui.engine.folders.waiting import Waiting
from innernet_tui.engine.store import contents
from innernet_tui.engine.store.records import State, digest, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput
from innernet_tui.model.folders import Base, FileResult, Sender, SentFile
from innernet_tui.model.pages import Page

WENT_BACK = "it went back to an older version"


@dataclass(frozen=True, slots=True)
class Decision:
    """`text` is what lands, under `name`. `base` is the file's base if nothing does."""

    file: SentFile
    origin: Origin
    result: FileResult
    base: Base | None
    name: str
    text: str | None = None
    why: str = ""
    trims_ledger: bool = True

    @property
    def lands(self) -> bool:
        return self.result in ("added", "modified", "merged", "removed")


@lru_cache(maxsize=4)  # each step of a send asks again about the same text
def version_of(text: str) -> str:
    return digest(text.encode())


def decide(view: View, sender: Sender, waiting: Waiting, files: Sequence[SentFile]) -> list[Decision]:
    bases = Bases(view, sender, waiting, files)
    files = with_moves(view.tx, files, bases.pages)
    judge = Judge(view, sender, waiting, bases)
    decisions = one_for_each_page([judge.decide(file, bases.origin(file)) for file in files])
    if any(decision.why == WENT_BACK for decision in decisions):
        # A checkout of an old commit also takes away the files that were added since.
        return [_waits_as_older(decision) if decision.result == "removed" else decision for decision in decisions]
    return decisions


class Judge:
    def __init__(self, view: View, sender: Sender, waiting: Waiting, bases: Bases) -> None:
        self._view, self._sender, self._waiting, self._bases = view, sender, waiting, bases
        self._screening = Screening(view, sender)

    def decide(self, file: SentFile, origin: Origin) -> Decision:
        name = origin.page.name if origin.page else file.name
        try:
            file, origin = self._screening.passed(file, origin)
        except InvalidInput as error:
            return Decision(file, origin, "refused", file.base, name, why=str(error))
        start = Decision(file, origin, "unchanged", origin.base, name)
        if origin.row and self._waiting.is_being_resolved(origin.row):
            return replace(start, result="waits", why=origin.row.why)
        decision = self._removal(start) if file.content is None else self._edit(start, file.content)
        if self._sender.purpose == "keep" and decision.lands:
            return replace(start, result="waits", why="an export overwrote it")
        decision = self._moved(decision)
        return replace(decision, base=decision.base and decision.base._replace(name=base_name(decision)))

    def _removal(self, start: Decision) -> Decision:
        base, page = start.origin.base, start.origin.page
        if base is None or page is None:
            return replace(start, base=None)
        if page.version != base.version or page.slot != slot_of(base.name, start.file.kind):
            return replace(start, result="waits", why="the file was removed, and the page changed")
        return _waits_as_older(start) if self._went_back(start.origin) else replace(start, result="removed")

    def _edit(self, start: Decision, text: str) -> Decision:
        base, page, version = start.origin.base, start.origin.page, version_of(text)
        if base and base.version == version:
            return replace(start, result="unchanged" if page and page.version == version else "stale")
        if page and page.version == version:
            return replace(start, base=self._agreed(start, version, self._view.upto))
        if older := self._older(start, version):
            return older
        if self._went_back(start.origin):
            return _waits_as_older(start)
        if page is None and base is None:
            return replace(start, result="added", text=text)
        if page is None:
            return replace(start, result="waits", why="the page was removed, and the file changed")
        if base is None:
            return replace(start, result="waits", why="the file and the page differ, and neither came from the other")
        if page.version == base.version:
            return replace(start, result="modified", text=text)
        merged = merged_text(self._view, page, base.version, start.file)
        if merged is None:
            return replace(start, result="waits", why="the file and the page both changed")
        return replace(start, result="merged", text=merged)

    def _older(self, start: Decision, version: str) -> Decision | None:
        """What to do with a file that is an earlier version of its page. None if it is an edit like any other."""
        origin, file, syncs = start.origin, start.file, self._sender.purpose == "sync"
        if file.is_undo and origin.is_own:
            return None
        earlier = self._bases.earlier(origin.lineage, version)
        if earlier is None or (origin.page is None and origin.base is None and not (file.content or "").strip()):
            return None
        stale = replace(start, result="stale", base=self._agreed(start, version, earlier.written))
        if origin.base is None and syncs and earlier.written <= serial_of(self._sender.mark):
            return _waits_as_older(
                start
            )  # to call it stale would delete a file that someone has just taken out of the bin
        if origin.base is None and origin.page is None and origin.row and not syncs:
            return None  # an import removed it, and now brings it back
        if origin.base is None or origin.is_guess or earlier.written > origin.base.point:
            return stale
        # A copy that nobody has written since is just old. One that was written since has been put back.
        was_left_alone = file.modified_at is not None and file.modified_at < earlier.replaced_at
        if not origin.is_own and (was_left_alone or self._sender.purpose != "import"):
            return stale
        # An import may take back what imports gave, as after `git revert`, but not what the file got from the memory.
        return _waits_as_older(start) if syncs or earlier.replaced <= origin.base.received else None

    def _went_back(self, origin: Origin) -> bool:
        """An edit of a file that went back still holds the old text, so it waits too."""
        return bool(origin.row and origin.row.why == WENT_BACK and self._waiting.holds(origin.row))

    def _agreed(self, start: Decision, version: str, point: int) -> Base:
        return Base(base_name(start), version, start.origin.lineage, point, point, self._view.chain.name)

    def _moved(self, decision: Decision) -> Decision:
        """A moved file renames its page, unless the page has been renamed too. While the file waits, so does that."""
        file, page, base = decision.file, decision.origin.page, decision.origin.base
        if file.content is None or self._sender.purpose == "keep":
            return decision
        if not (page and base and _was_moved(file, base)) or page.name != base.name or file.name == page.name:
            return decision
        taken = self._bases.pages.get(slot_of(file.name, file.kind))
        if decision.result == "waits" or (taken and taken.lineage != page.lineage):
            return decision
        text = contents.read(self._view.tx, page.version) if decision.text is None else decision.text
        return replace(decision, result=decision.result if decision.lands else "modified", name=file.name, text=text)


def base_name(decision: Decision) -> str:
    """What the folder takes its page to be called. A rename in the memory is news until the file has followed it."""
    file, base, page = decision.file, decision.origin.base, decision.origin.page
    if page is None or decision.name != page.name:
        return decision.name
    if base and (decision.result == "waits" or not _was_moved(file, base)):
        return base.name
    return page.name if page.slot == slot_of(file.name, file.kind) else file.name


def _was_moved(file: SentFile, base: Base) -> bool:
    return bool(file.old_path) or slot_of(file.name, file.kind) != slot_of(base.name, file.kind)


def merged_text(view: View, page: State, base: str, file: SentFile) -> str | None:
    """The proposal for a file and its page, if it is full."""
    from innernet_tui.engine.pages.proposals import propose  # most sends merge nothing, and start sooner

    if not contents.holds(view.tx, base):
        return None
    texts = contents.read(view.tx, page.version), contents.read(view.tx, base), file.content or ""
    return propose(*(Page(page.name, text, "", file.kind) for text in texts)).content


def _waits_as_older(decision: Decision) -> Decision:
    return replace(decision, result="waits", why=WENT_BACK)


def one_for_each_page(decisions: list[Decision]) -> list[Decision]:
    """Two files can stand for one page, as when it was renamed and a checkout holds it under both names."""
    kept = {one.origin.lineage for one in decisions if one.origin.page and one.file.content is not None}
    # One file may land for a page and one may wait for it. What waits already keeps its place.
    first: dict[tuple[str, bool], str] = {}
    for one in sorted(decisions, key=lambda one: not one.file.waits):
        if (one.lands or one.result == "waits") and not (one.file.content is None and one.origin.lineage in kept):
            first.setdefault((slot_of(one.name, one.file.kind), one.lands), one.file.path)
    checked = []
    for decision in decisions:
        file, other = decision.file, first.get((slot_of(decision.name, decision.file.kind), decision.lands))
        if file.content is None and decision.origin.lineage in kept:
            checked.append(replace(decision, result="unchanged", base=None))
        elif (decision.lands or decision.result == "waits") and other != file.path:
            why = f"{file.path} and {other} both change the page {decision.name!r}. Run this again once {other} is in."
            checked.append(replace(decision, result="refused", base=file.base, why=why))
        else:
            checked.append(decision)
    return checked
