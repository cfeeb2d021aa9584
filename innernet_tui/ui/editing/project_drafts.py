"""A project's drafts."""

from typing import Literal, NamedTuple

from innernet_tui.model.pages import Kind, Ref
from innernet_tui.ui.kit.draft_files import DraftFile


class DraftSubject(NamedTuple):
    """What a draft is of. A handoff's name is its scope."""

    kind: Kind | Literal["handoff"]
    name: str
    branch: str | None = None


class EditedText(NamedTuple):
    """A text being written, and the text and version that it started from."""

    text: str
    original: str
    base: str


def _filename(name: str, kind: str) -> str:
    """What an outside editor sees, which tells it how to highlight."""
    return name + (".json" if kind == "node" else ".md")


class ProjectDrafts:
    def __init__(self, location: str, project: str) -> None:
        self.key = (location, project)

    def draft(self, subject: DraftSubject, purpose: str = "edit") -> DraftFile:
        return DraftFile(*self.key, *subject, purpose, filename=_filename(subject.name, subject.kind))

    def conflict_draft(self, branch: str, ref: Ref) -> DraftFile:
        return DraftFile(*self.key, branch, *ref, "review", filename=_filename(*ref))

    def find(self, subject: DraftSubject) -> EditedText | None:
        """What an outside editor saved is newer than what it was given."""
        draft = self.draft(subject)
        if (kept := draft.load()) is None:
            return None
        edited = EditedText(*(kept[field] for field in EditedText._fields))
        try:
            rescued = draft.rescued()
        except UnicodeDecodeError:
            draft.set_aside()
            return edited
        if rescued is not None:
            self.keep(subject, edited := edited._replace(text=rescued))
            draft.take_back()
        return edited

    def keep(self, subject: DraftSubject, edited: EditedText) -> None:
        self.draft(subject).save(edited._asdict())

    def discard(self, subject: DraftSubject) -> None:
        self.draft(subject).discard()
