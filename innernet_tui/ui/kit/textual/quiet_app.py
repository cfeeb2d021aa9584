"""An app that ends on a bug without printing users' text."""

from typing import Any

from textual.app import App
from textual.filter import NoColor
from typing_extensions import override


class QuietApp(App[Any], inherit_bindings=False, inherit_css=False):
    """Textual's crash report prints every local variable, and those hold pages and the server's key.

    This app prints nothing. `run` raises the exception once the terminal is restored, and the command line words it.
    """

    def __init__(self) -> None:
        super().__init__()
        if self.no_color:
            # Textual's filter for NO_COLOR paints greys. This one leaves the terminal's own colours.
            self._filters = [NoColor()]

    def crash(self, bug: Exception) -> None:
        """End the app for an exception that was raised outside Textual's message loop."""
        self._handle_exception(bug)

    @override
    def run(self, **options: Any) -> Any:
        result = super().run(**options)
        if self._exception:
            self._exception.add_note("Your drafts are kept.")
            raise self._exception
        return result

    @override
    def _print_error_renderables(self) -> None:
        pass

    @override
    def _fatal_error(self) -> None:
        self._close_messages_no_wait()
