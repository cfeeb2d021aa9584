"""Projects."""

from innernet_tui.model.value import value


@value
class Project:
    slug: str
    name: str
    type: str
    tagline: str
    created_at: str


@value
class ProjectList:
    projects: tuple[Project, ...]
    next: str | None
    total: int
