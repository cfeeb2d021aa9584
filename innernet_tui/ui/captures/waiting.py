"""The captures that wait, from any screen: the header's repo line that counts them, and folding them now."""

from typing import TYPE_CHECKING

from innernet_tui.errors import InnernetError
from innernet_tui.model.captures import Folded, RepoLine
from innernet_tui.text.labels import short_hash
from innernet_tui.text.plurals import count
from innernet_tui.ui.kit.backend_calls import Calls
from innernet_tui.ui.kit.cells import cells, crop
from innernet_tui.ui.kit.frame.styled_text import Piece
from innernet_tui.ui.kit.services import AppServices

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Memory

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


def fold_now(app: AppServices, memory: "Memory") -> None:
    """Not in the lane for writes, where every save would wait behind a slow model."""

    def fold() -> Folded | InnernetError:
        try:
            return memory.captures.fold()
        except InnernetError as error:  # as a read's error, it would be tried again for ever
            return error

    def tell(answer: Folded | InnernetError) -> None:
        if isinstance(answer, InnernetError):
            app.notify(str(answer), severity="error")
        else:
            app.notify(_said(answer))

    app.notify("Folding…", timeout=600)
    Calls(app).read(fold, tell, slow=True)


def _said(folded: Folded) -> str:
    if folded.busy:
        return "Another fold is running, and will take the captures that wait."
    if folded.commit is None:
        return "Nothing awaits a fold."
    into = f" into {', '.join(folded.pages)}" if folded.pages else ""
    review = f" Edits wait for review on {folded.review}." if folded.review else ""
    return f"Folded {count(folded.captures, 'capture')}{into}.{review}"
