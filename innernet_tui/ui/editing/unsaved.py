"""Every draft that holds typed text, whatever has become of the page, branch, project or file that it was for."""

from typing import NamedTuple

from innernet_tui.model.pages import TRUNK, Ref
from innernet_tui.ui.editing.project_drafts import DraftSubject, ProjectDrafts
from innernet_tui.ui.kit.draft_files import StoredDraft, stored_drafts


class Unsaved(NamedTuple):
    """One of the open project's has the `subject` of its editor, or the branch and page of its `conflict`."""

    stored: StoredDraft
    text: str
    name: str
    where: str
    subject: DraftSubject | None = None
    conflict: tuple[str, Ref] | None = None


def unsaved(project_drafts: ProjectDrafts) -> list[Unsaved]:
    """The open project's first, and each group newest first."""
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
