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
from dataclasses import replace
from itertools import islice

from innernet_tui.engine.folders.bases import Bases, EarlierVersion, Origin
from innernet_tui.engine.folders.decisions import (
    BOTH_CHANGED,
    FILE_REMOVED,
    PAGE_REMOVED,
    UNDOES,
    UNRELATED,
    WENT_BACK,
    Decision,
    base_name,
    merged_text,
    one_for_each_page,
    version_of,
    was_moved,
)
from innernet_tui.engine.folders.marks import serial_of
from innernet_tui.engine.folders.moves import with_moves
from innernet_tui.engine.folders.screening import Screening
from innernet_tui.engine.folders.waiting import Waiting
from innernet_tui.engine.store import commits, contents
from innernet_tui.engine.store.commits import CommitRow
from innernet_tui.engine.store.details import details_from
from innernet_tui.engine.store.records import slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput
from innernet_tui.model.folders import Base, Sender, SentFile
from innernet_tui.text.carrying import carried, without_undone
from innernet_tui.text.names import name_key

_RECEIVED_VERSIONS = 10  # how many of a page's versions an editor may still be holding


class Judge:
    """`author` is who sends, as the log names them."""

    def __init__(self, view: View, sender: Sender, author: str, waiting: Waiting, files: Sequence[SentFile]) -> None:
        self._view, self._tx, self._sender, self._author = view, view.tx, sender, author
        self._waiting, self._files = waiting, files
        self._bases = Bases(view, sender, waiting, files)
        self._screening = Screening(view, sender)

    def decisions(self) -> list[Decision]:
        files = with_moves(self._tx, self._files, self._bases.pages)
        return one_for_each_page([self._decide(file) for file in files])

    def _decide(self, file: SentFile) -> Decision:
        origin = self._origin(file)
        name = origin.page.name if origin.page else file.name
        try:
            file, origin = self._screening.passed(file, origin)
        except InvalidInput as error:
            return Decision(file, origin, "refused", file.base, name, why=str(error))
        start = Decision(file, origin, "unchanged", origin.base, name)
        if origin.row and self._waiting.is_being_resolved(origin.row):
            return start.waiting(origin.row.why)

        decision = self._compared(start)
        if self._sender.purpose == "keep" and decision.lands:
            return start.waiting("an export overwrote it")
        decision = self._moved(decision)
        if decision.base is None:
            return decision
        return replace(decision, base=decision.base._replace(name=base_name(decision)))

    def _origin(self, file: SentFile) -> Origin:
        return self._bases.origin(file)

    def _compared(self, start: Decision) -> Decision:
        if start.file.content is None:
            return self._removal(start)
        return self._edit(start, start.file.content)

    def _removal(self, start: Decision) -> Decision:
        base, page = start.origin.base, start.origin.page
        if base is None or page is None:
            return replace(start, base=None)
        is_renamed = page.slot != slot_of(base.name, start.file.kind)
        if is_renamed or page.version != base.version:
            return start.waiting(FILE_REMOVED)
        if self._went_back(start.origin):
            return start.waiting(WENT_BACK)
        return replace(start, result="removed")

    def _edit(self, start: Decision, text: str) -> Decision:
        base, page, version = start.origin.base, start.origin.page, version_of(text)
        is_as_the_page = page is not None and page.version == version
        if base and base.version == version:
            return start if is_as_the_page else replace(start, result="stale")
        if is_as_the_page:
            return replace(start, base=self._agreed(start, version, self._view.upto))
        if older := self._older(start, version):
            return older
        if self._went_back(start.origin):
            return start.waiting(WENT_BACK)
        if page is None and base is None:
            return replace(start, result="added", text=text)
        if page is None:
            return start.waiting(PAGE_REMOVED)
        if base is None:
            return start.waiting(UNRELATED)
        if not contents.holds(self._tx, base.version):
            return start.waiting(BOTH_CHANGED)
        page_text, base_text = contents.read(self._tx, page.version), contents.read(self._tx, base.version)
        return self._onto_page(start, page_text, base_text, self._before_receiving(start))

    def _onto_page(self, start: Decision, page: str, base: str, before_receiving: Sequence[str]) -> Decision:
        """Make the file's edits in the page. What undoes a change that the file received waits, and the rest lands.

        `before_receiving` are texts that the file had before such changes, and that an editor may still hold.
        """
        file = start.file
        assert file.content is not None
        kept = base
        if file.kind == "dimension":
            for earlier in before_receiving:
                kept = without_undone(earlier, kept, file.content)
        edited = carried(kept, base, onto=file.content)  # the file, with what it undid put back

        text = merged_text(file, page, base, edited)
        if text is None:
            return start.waiting(BOTH_CHANGED)
        if edited == file.content:
            return replace(start, result="modified" if page == base else "merged", text=text)
        waits = start.waiting(UNDOES).from_text(edited)
        return waits if text == page else replace(waits, text=text)

    def _before_receiving(self, start: Decision) -> list[str]:
        """The file's texts since it last sent an edit, if someone else has changed it since. Newest first."""
        before, base = start.file.before, start.origin.base
        if before is None or base is None or not self._others_wrote(start.origin.lineage, before.point, base.received):
            return []
        revisions = View(self._tx, self._view.chain, base.received).revisions(start.origin.lineage, since=before.point)
        versions = [revision.version for revision in islice(revisions, _RECEIVED_VERSIONS)]
        held = [version for version in (*versions, before.version) if version and contents.holds(self._tx, version)]
        return [contents.read(self._tx, version) for version in held if version != base.version]

    def _others_wrote(self, lineage: int, after: int, upto: int) -> bool:
        revisions = View(self._tx, self._view.chain, upto).revisions(lineage, since=after)
        written = commits.with_serials(self._tx, [revision.serial for revision in revisions])
        return not all(map(self._is_own, written))

    def _is_own(self, commit: CommitRow) -> bool:
        """A commit of this folder, or a save that its user made by hand. A merge brings someone else's words."""
        details = details_from(commit.details)
        if "folder" in details:
            return details["folder"] == self._sender.folder
        is_by_hand = commit.action == "save" and commit.trigger in ("tui", "cli")
        return is_by_hand and name_key(commit.author) == name_key(self._author)

    def _older(self, start: Decision, version: str) -> Decision | None:
        """What to do with a file that is an earlier version of its page. None if it is an edit like any other."""
        origin = start.origin
        earlier = self._bases.earlier(origin.lineage, version)
        is_new_and_blank = origin.page is None and origin.base is None and not (start.file.content or "").strip()
        if earlier is None or is_new_and_blank:
            return None
        stale = replace(start, result="stale", base=self._agreed(start, version, earlier.written))
        if origin.base is None:
            return self._older_with_no_base(start, earlier, stale)
        if origin.is_guess or earlier.written > origin.base.point:
            return stale

        if not origin.is_own:
            # A copy that nobody has written since is just old. One that was written since has been put back.
            modified_at = start.file.modified_at
            was_left_alone = modified_at is not None and modified_at < earlier.replaced_at
            if was_left_alone or self._sender.purpose != "import":
                return stale
        # A folder may take back what it gave, as after `git revert`, but not what it received from someone else.
        if self._others_wrote(origin.lineage, earlier.written, origin.base.received):
            return start.waiting(WENT_BACK)
        return None

    def _older_with_no_base(self, start: Decision, earlier: EarlierVersion, stale: Decision) -> Decision | None:
        if self._sender.purpose == "sync":
            # To call it stale would delete a file that someone has just taken out of the bin.
            was_here_before = earlier.written <= serial_of(self._sender.mark)
            return start.waiting(WENT_BACK) if was_here_before else stale
        was_removed_by_an_import = start.origin.page is None and start.origin.row is not None
        return None if was_removed_by_an_import else stale

    def _went_back(self, origin: Origin) -> bool:
        """An edit of a file that went back still holds the old text, so it waits too."""
        return origin.row is not None and origin.row.why == WENT_BACK and self._waiting.holds(origin.row)

    def _agreed(self, start: Decision, version: str, point: int) -> Base:
        return Base(base_name(start), version, start.origin.lineage, point, point, self._view.chain.name)

    def _moved(self, decision: Decision) -> Decision:
        """A moved file renames its page, unless the page has been renamed too. While the file waits, so does that."""
        file, page, base = decision.file, decision.origin.page, decision.origin.base
        if file.content is None or decision.result == "waits" or self._sender.purpose == "keep":
            return decision
        if page is None or base is None or not was_moved(file, base):
            return decision
        if page.name != base.name or page.name == file.name:
            return decision
        occupant = self._bases.pages.get(slot_of(file.name, file.kind))
        if occupant and occupant.lineage != page.lineage:
            return decision
        if decision.lands:
            return replace(decision, name=file.name)
        return replace(decision, result="modified", name=file.name, text=contents.read(self._tx, page.version))
