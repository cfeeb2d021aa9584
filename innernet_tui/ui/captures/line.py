"""The repo line, for a header."""

from innernet_tui.model.captures import RepoLine
from innernet_tui.text.labels import short_hash
from innernet_tui.ui.kit.cells import cells, crop
from innernet_tui.ui.kit.frame.styled_text import Piece

_SHORTEST_SUBJECT = 12
_LONGEST_BRANCH = 24


def repo_line(repo: RepoLine | None, pending: int, room: int) -> list[Piece]:
    """`main 9f3c2e1a Cache the fork point   2 to fold`, in `room` cells. The subject gives way first."""
    waiting = f"{pending:,} to fold" if pending else ""
    pieces: list[Piece] = []
    if repo:
        branch, sha = crop(repo.branch or "detached", _LONGEST_BRANCH), short_hash(repo.sha)
        gap = "   " * bool(waiting)
        left = room - cells(f"{branch} {sha}{gap}{waiting}")
        subject = f" {crop(repo.subject, left - 1)}" if left > _SHORTEST_SUBJECT else ""
        pieces = [(branch, "accent"), (f" {sha}", "muted"), (subject + gap, "")] if left >= 0 else []
    return [*pieces, (waiting, "warning")] if waiting else pieces
