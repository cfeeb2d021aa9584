"""A project's drafts."""

from contextlib import suppress
from typing import Literal, NamedTuple

from innernet_tui.errors import StoreError
from innernet_tui.model.pages import Kind, Ref
from innernet_tui.ui.kit.draft_files import Draft, filename


class Slip(NamedTuple):
    """What a draft is of. A handoff's name is its scope."""

    kind: Kind | Literal["handoff"]
    name: str
    branch: str | None = None


class Work(NamedTuple):
    """A text being written, and the text and version that it started from."""

    text: str
    original: str
    base: str


class Desk:
    def __init__(self, location: str, project: str) -> None:
        self.key = (location, project)

    def draft(self, slip: Slip, purpose: str = "edit") -> Draft:
        return Draft(*self.key, *slip, purpose, filename=filename(slip.name, slip.kind))

    def conflict_draft(self, branch: str, ref: Ref) -> Draft:
        return Draft(*self.key, branch, *ref, "review", filename=filename(*ref))

    def label_old_drafts(self) -> None:
        """The first release listed a project's drafts in a file. Saving one writes its key into it."""
        index = Draft(*self.key, "drafts")
        if listed := index.load():
            with suppress(StoreError):
                for draft in (self.draft(Slip(*slip)) for slip in listed["slips"]):
                    if kept := draft.load():
                        draft.save(kept)
                index.discard()

    def find(self, slip: Slip) -> Work | None:
        """What an outside editor saved is newer than what it was given."""
        draft = self.draft(slip)
        if (kept := draft.load()) is None:
            return None
        work = Work(*(kept[field] for field in Work._fields))
        try:
            rescued = draft.rescued()
        except UnicodeDecodeError:
            draft.set_aside()
            return work
        if rescued is not None:
            self.keep(slip, work := work._replace(text=rescued))
            draft.take_back()
        return work

    def keep(self, slip: Slip, work: Work) -> None:
        self.draft(slip).save(work._asdict())

    def discard(self, slip: Slip) -> None:
        self.draft(slip).discard()
