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
class ProjectList:
    projects: tuple[Project, ...]
    next: str | None
    total: int
