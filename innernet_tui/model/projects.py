"""Projects."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Project:
    slug: str
    name: str
    type: str
    tagline: str
    created_at: str


@dataclass(frozen=True, slots=True)
class ProjectList:
    projects: tuple[Project, ...]
    next: str | None
    total: int
