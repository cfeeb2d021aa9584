"""Projects."""

from innernet_tui.model.quick_dataclass import quick_dataclass


@quick_dataclass
class Project:
    slug: str
    name: str
    type: str
    tagline: str
    created_at: str


@quick_dataclass
class DeletedProject(Project):
    """`removed` names the store's copies from before an upgrade that went with it.

    `unreached` has a sentence for each place in the store that may still hold its text.
    """

    removed: tuple[str, ...] = ()
    unreached: tuple[str, ...] = ()


@quick_dataclass
class ProjectList:
    projects: tuple[Project, ...]
    next: str | None
    total: int
