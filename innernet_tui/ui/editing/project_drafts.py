"""A project's drafts."""

from typing import Literal, NamedTuple

from innernet_tui.model.pages import Kind, Ref
from innernet_tui.ui.kit.draft_files import DraftFile


class DraftSubject(NamedTuple):
    """What a draft is of. A handoff's name is its scope."""

    kind: Kind | Literal["handoff"]
    name: str
    branch: str | None = None


class Work(NamedTuple):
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

    def draft(self, slip: DraftSubject, purpose: str = "edit") -> DraftFile:
        return DraftFile(*self.key, *slip, purpose, filename=_filename(slip.name, slip.kind))

    def conflict_draft(self, branch: str, ref: Ref) -> DraftFile:
        return DraftFile(*self.key, branch, *ref, "review", filename=_filename(*ref))

    def find(self, slip: DraftSubject) -> Work | None:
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

    def keep(self, slip: DraftSubject, work: Work) -> None:
        self.draft(slip).save(work._asdict())

    def discard(self, slip: DraftSubject) -> None:
        self.draft(slip).discard()
