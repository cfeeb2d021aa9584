"""A screen that is one framed document."""

from collections.abc import Callable
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.ui.kit import keys
from innernet_tui.ui.kit.frame.painted import Header, trail
from innernet_tui.ui.kit.preview.framed_view import FramedView
from innernet_tui.ui.kit.preview.screen import failure, remark
from innernet_tui.ui.kit.screen import BaseScreen, Footer

T = TypeVar("T")
Answer = TypeVar("Answer")


class DocumentScreen(BaseScreen[T]):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.BACK]
    BLANK = True  # the widgets fill the screen, so Textual need not paint a background

    def __init__(self, *steps: str) -> None:
        super().__init__()
        self._header = Header(trail(*steps))
        self.view = FramedView()
        self.view.show(remark("loading…"))

    @override
    def compose(self) -> ComposeResult:
        yield from (self._header, self.view, Footer())

    def on_mount(self) -> None:
        self.set_focus(self.view)

    def fetch(self, read: Callable[[], Answer], then: Callable[[Answer], None]) -> None:
        """On a thread, as a page may have thousands of versions. An error takes the document's place."""
        self.calls.read(read, then, slot=self, slow=True, failed=lambda error: self.view.show(failure(error)))
