"""The app on a backend."""

import asyncio
import gc
from importlib import import_module
from typing import TYPE_CHECKING

from typing_extensions import override

from innernet_tui.ui.home.screen import HomeScreen
from innernet_tui.ui.key_table import KEY_TABLE
from innernet_tui.ui.kit.app import BaseApp
from innernet_tui.ui.kit.config import Config
from innernet_tui.ui.kit.themes import STYLES

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Backend
    from innernet_tui.ui.review.merge_preview import Merged

# What the first keys are likely to need, loaded one by one while the first screen is being read.
_LOADED_LATER = (
    "ui.diff.document",
    "ui.home.branch_summary",
    "text.merge",
    "ui.kit.dialogs.prompt",
    "ui.review.screen",
    "engine.review.local_reviews",
    "ui.kit.help",
    "ui.search",
    "ui.kit.text_area",
    "ui.editing.page_actions",
    "ui.history.lines",
)
_PAUSE_SECONDS = 0.005
_YOUNG_OBJECTS = 20_000  # between collections; one key can make thousands, and few of them are garbage


class InnernetApp(BaseApp):
    def __init__(
        self,
        backend: "Backend",
        project: str | None = None,
        branch: str | None = None,
        *,
        is_sample: bool = False,
        config: Config | None = None,
    ) -> None:
        super().__init__(KEY_TABLE, backend, config)
        self._opening = (backend, project, branch, is_sample)

    @override
    def get_default_screen(self) -> HomeScreen:
        return HomeScreen(*self._opening)

    def on_merged(self, merged: "Merged") -> None:
        home = self.screen_stack[0]
        assert isinstance(home, HomeScreen)
        home.folder.commit_to_git(merged.outcome)

    def on_ready(self) -> None:
        if not self.is_headless:
            self.run_worker(self._load_ahead())

    async def _load_ahead(self) -> None:
        for module in _LOADED_LATER:
            await asyncio.sleep(_PAUSE_SECONDS)
            import_module(f"innernet_tui.{module}")
        self.stylesheet.read_all(list(STYLES.glob("*.tcss")))
        self.stylesheet.parse()
        gc.freeze()  # what is loaded by now lives for good, and collecting among it would pause keys
        gc.set_threshold(_YOUNG_OBJECTS)
        gc.enable()
