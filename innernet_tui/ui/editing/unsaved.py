"""Every draft that holds typed text, whatever has become of the page, branch, project or file that it was for."""

from typing import NamedTuple

from innernet_tui.model.pages import TRUNK, Ref
from innernet_tui.ui.editing.project_drafts import DraftSubject, ProjectDrafts
from innernet_tui.ui.kit.draft_files import Stored, stored_drafts


class Unsaved(NamedTuple):
    """One of the open project's has the `slip` of its editor, or the branch and page of its `conflict`."""

    stored: Stored
    text: str
    name: str
    where: str
    slip: DraftSubject | None = None
    conflict: tuple[str, Ref] | None = None


def unsaved(desk: ProjectDrafts) -> list[Unsaved]:
    """The desk's own first, and each group newest first."""
    found = [_described(stored, text, desk) for stored in stored_drafts() if (text := _typed(stored)) is not None]
    return sorted(found, key=lambda one: one.stored.key[:2] != desk.key)


def _typed(stored: Stored) -> str | None:
    if "work" in stored.data:
        from innernet_tui.ui.resolve.case import typed_text

        return typed_text(stored.data, stored.lent)
    return stored.data.get("text") if stored.lent is None else stored.lent


def _described(stored: Stored, text: str, desk: ProjectDrafts) -> Unsaved:
    match stored.key:
        case (_, _, branch, name, kind, "review"):
            one = Unsaved(stored, text, name, f"conflict on {branch}", conflict=(branch, Ref(name, kind)))
        case (_, _, kind, name, branch, "edit"):
            where = "handoff" if kind == "handoff" else f"on {branch or TRUNK}"
            one = Unsaved(stored, text, name, where, slip=DraftSubject(kind, name, branch))
        case (_, _, _, name, branch, "resolve"):
            one = Unsaved(stored, text, name, f"conflict with a newer {branch or TRUNK}")
        case ("comment", _, about, *_):
            return Unsaved(stored, text, text[:40], f"comment on {about}")
        case ("mergetool", path):
            return Unsaved(stored, text, path, "mergetool")
        case _:
            return Unsaved(stored, text, text.strip().partition("\n")[0][:40], "its page is unknown")
    location, project = stored.key[:2]
    if (location, project) == desk.key:
        return one
    elsewhere = f"in {project}" + " of another memory" * (location != desk.key[0])
    return Unsaved(stored, text, name, f"{one.where}, {elsewhere}")
