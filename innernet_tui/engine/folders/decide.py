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
from functools import cached_property

from innernet_tui.engine.folders.bases import Bases, EarlierVersion, FileOrigin
from innernet_tui.engine.folders.decisions import (
    A_COPY,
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
from innernet_tui.engine.folders.moves import is_like, nearly_equal, unnumbered, with_moves
from innernet_tui.engine.folders.screening import Screening
from innernet_tui.engine.folders.stale_editor import PastWrites, with_undone_put_back
from innernet_tui.engine.folders.waiting import Waiting
from innernet_tui.engine.store import contents
from innernet_tui.engine.store.records import slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput
from innernet_tui.model.folders import EMPTIED, SOURCE_ID_START, Base, Sender, SentFile


class Judge:
    """`author` is who sends, as the log names them."""

    def __init__(self, view: View, sender: Sender, author: str, waiting: Waiting, files: Sequence[SentFile]) -> None:
        self._view, self._tx, self._sender = view, view.tx, sender
        self._past = PastWrites(view, sender, author)
        self._waiting, self._files = waiting, files
        self._bases = Bases(view, sender, waiting, files)
        self._screening = Screening(view, sender)

    def decisions(self) -> list[Decision]:
        files = with_moves(self._view, self._files, self._bases.pages)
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

    def _origin(self, file: SentFile) -> FileOrigin:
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
        if why := self._why_it_undoes(start.origin):
            return start.waiting(why)  # the page has text that the file did not show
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
        if page is None and base is None:
            return self._new_file(start, text)
        if page is None:
            return start.waiting(PAGE_REMOVED)
        if base is None:
            return start.waiting(UNRELATED)
        if not contents.holds(self._tx, base.version):
            return start.waiting(BOTH_CHANGED)
        page_text, base_text = contents.read(self._tx, page.version), contents.read(self._tx, base.version)
        return self._onto_page(start, page_text, base_text, start.file.before)

    def _new_file(self, start: Decision, text: str) -> Decision:
        file, added = start.file, replace(start, result="added", text=text)
        if self._sender.folder.startswith(SOURCE_ID_START):
            return added  # someone has committed it to git, so it is meant
        if self._why_it_undoes(start.origin) == WENT_BACK:
            return start.waiting(WENT_BACK)
        if self._sender.purpose == "sync":
            slot, last_sync = slot_of(file.name, file.kind), serial_of(self._sender.mark)
            lost = self._past.lost_to_others(start.origin.lineage, slot, last_sync)
            if lost is not None and is_like(lost, text):
                return start.waiting(UNDOES)
        if original := self._copied_from(file, text):
            return start.waiting(f"{A_COPY} {original}")
        return added

    def _copied_from(self, file: SentFile, text: str) -> str | None:
        name = unnumbered(file.name)
        if name is None:
            return None
        slot = slot_of(name, file.kind)
        original, page = self._sent_texts.get(slot), self._view.get(slot)
        if original is not None and nearly_equal(original, text):
            return name
        if page and nearly_equal(contents.read(self._tx, page.version), text):
            return name
        return None

    @cached_property
    def _sent_texts(self) -> dict[str, str | None]:
        return {slot_of(file.name, file.kind): file.content for file in self._files}

    def _onto_page(self, start: Decision, page: str, base: str, before: Base | None) -> Decision:
        """Make the file's edits in the page. What undoes a change received since `before` waits, and the rest lands."""
        file, saved = start.file, start.file.content
        assert saved is not None
        if base.strip() and not saved.strip():
            return start.waiting(EMPTIED)
        edited = with_undone_put_back(self._held_texts(start, before), base, saved, file.kind)
        text = merged_text(file, page, base, edited)
        if text is None:
            return start.waiting(BOTH_CHANGED)
        # The page itself may have taken back what the file undoes.
        if edited == saved or text == merged_text(file, page, base, saved):
            return replace(start, result="modified" if page == base else "merged", text=text)
        waits = start.waiting(UNDOES).from_text(edited)
        return waits if text == page else replace(waits, text=text)

    def _held_texts(self, start: Decision, before: Base | None) -> list[str]:
        """What the editor that saved the file may have started from, newest first."""
        origin, texts = start.origin, []
        if before and origin.base:
            texts = self._past.held_texts(before, origin.base.received, start.file.kind)
        row = origin.row
        if row and row.waiting and self._why_it_undoes(origin):
            texts.append(contents.read(self._tx, row.waiting))
        return texts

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
        if not self._past.others_wrote(origin.lineage, earlier.written, origin.base.received):
            return None
        return None if self._why_it_undoes(origin) == UNDOES else start.waiting(WENT_BACK)

    def _older_with_no_base(self, start: Decision, earlier: EarlierVersion, stale: Decision) -> Decision | None:
        if self._sender.purpose == "sync":
            # To call it stale would delete a file that someone has just taken out of the bin.
            was_here_before = earlier.written <= serial_of(self._sender.mark)
            return start.waiting(WENT_BACK) if was_here_before else stale
        was_removed_by_an_import = start.origin.page is None and start.origin.row is not None
        return None if was_removed_by_an_import else stale

    def _why_it_undoes(self, origin: FileOrigin) -> str | None:
        """Why an earlier text of the file still waits, if that is for taking back someone else's change."""
        row = origin.row
        if row and row.why in (UNDOES, WENT_BACK) and self._waiting.holds(row):
            return row.why
        return None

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
