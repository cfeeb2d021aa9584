"""Folding now, from any screen."""

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import InnernetError
from innernet_tui.model.captures import Folded
from innernet_tui.text.plurals import count
from innernet_tui.ui.kit.backend_calls import Calls
from innernet_tui.ui.kit.services import AppServices


def fold_now(app: AppServices, memory: Memory) -> None:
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
