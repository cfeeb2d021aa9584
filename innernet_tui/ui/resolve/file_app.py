"""The resolver as an app of its own, on files rather than a memory."""

from collections.abc import Callable

from textual.binding import Binding
from typing_extensions import override

from innernet_tui.errors import InnernetError
from innernet_tui.ui.key_table import KEY_TABLE
from innernet_tui.ui.kit.app import BaseApp
from innernet_tui.ui.kit.draft_files import DraftFile
from innernet_tui.ui.resolve.open_conflict import OpenConflict
from innernet_tui.ui.resolve.screen import ResolveScreen


class _FileScreen(ResolveScreen):
    write: Callable[[str], None]

    @override
    def accepted(self, case: OpenConflict, text: str | None) -> None:
        """If the file cannot be written the screen stays, with every choice."""
        try:
            self.write(text or "")
        except InnernetError as error:
            self.calls.report(error)
        else:
            case.draft.discard()
            self.app.exit(True)

    @override
    def word_for(self, binding: Binding) -> str:
        return "quit" if binding.action == "back" else super().word_for(binding)

    @override
    def action_back(self) -> None:
        self.app.exit(False)


class FileResolver(BaseApp):
    """Exits with True once `write` has taken the accepted text. `texts` are the base and the two sides."""

    def __init__(
        self, name: str, texts: list[str], sides: tuple[str, str], draft: DraftFile, write: Callable[[str], None]
    ) -> None:
        super().__init__(KEY_TABLE)
        self._screen = _FileScreen(name, *texts, names=sides, draft=draft)
        self._screen.write = write

    @override
    def get_default_screen(self) -> ResolveScreen:
        return self._screen
