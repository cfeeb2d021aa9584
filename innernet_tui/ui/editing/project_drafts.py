"""A project's drafts, and the list of all that were never saved."""

from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from innernet_tui.model.pages import TRUNK, Kind, Ref
from innernet_tui.ui.kit.draft_files import DraftFile, StoredDraft, stored_drafts
from innernet_tui.ui.kit.screen import BaseScreen

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Memory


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
        rescued = draft.rescued_if_readable()
        if rescued is not None:
            edited = edited._replace(text=rescued)
            self.keep(subject, edited)
            draft.take_back()
        return edited

    def keep(self, subject: DraftSubject, edited: EditedText) -> None:
        self.draft(subject).save(edited._asdict())

    def discard(self, subject: DraftSubject) -> None:
        self.draft(subject).discard()


class Unsaved(NamedTuple):
    """One of the open project's has the `subject` of its editor, or the branch and page of its `conflict`."""

    stored: StoredDraft
    text: str
    name: str
    where: str
    subject: DraftSubject | None = None
    conflict: tuple[str, Ref] | None = None


def unsaved(project_drafts: ProjectDrafts) -> list[Unsaved]:
    """Every draft that holds typed text, whatever has become of the page, branch, project or file that it was for.

    The open project's come first, and each group has its newest first.
    """
    found = [
        _described(stored, text, project_drafts) for stored in stored_drafts() if (text := _typed(stored)) is not None
    ]
    return sorted(found, key=lambda one: one.stored.key[:2] != project_drafts.key)


def _typed(stored: StoredDraft) -> str | None:
    if "work" in stored.data:
        from innernet_tui.ui.resolve.open_conflict import typed_text

        return typed_text(stored.data, stored.lent)
    return stored.data.get("text") if stored.lent is None else stored.lent


def _described(stored: StoredDraft, text: str, project_drafts: ProjectDrafts) -> Unsaved:
    match stored.key:
        case (_, _, branch, name, kind, "review"):
            one = Unsaved(stored, text, name, f"conflict on {branch}", conflict=(branch, Ref(name, kind)))
        case (_, _, kind, name, branch, "edit"):
            where = "handoff" if kind == "handoff" else f"on {branch or TRUNK}"
            one = Unsaved(stored, text, name, where, subject=DraftSubject(kind, name, branch))
        case (_, _, _, name, branch, "resolve"):
            one = Unsaved(stored, text, name, f"conflict with a newer {branch or TRUNK}")
        case ("comment", _, about, *_):
            return Unsaved(stored, text, text[:40], f"comment on {about}")
        case ("mergetool", path):
            return Unsaved(stored, text, path, "mergetool")
        case _:
            return Unsaved(stored, text, text.strip().partition("\n")[0][:40], "its page is unknown")
    location, project = stored.key[:2]
    if (location, project) == project_drafts.key:
        return one
    elsewhere = f"in {project}" + " of another memory" * (location != project_drafts.key[0])
    return Unsaved(stored, text, name, f"{one.where}, {elsewhere}")


class Writer(NamedTuple):
    """The screen from which someone writes, the memory that they write to, and where their drafts wait."""

    screen: BaseScreen[Any]
    memory: "Memory"
    drafts: ProjectDrafts
