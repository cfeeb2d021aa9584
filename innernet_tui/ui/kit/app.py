"""What every app shares: themes, the help and the palette, and telling its screens that the memory has changed."""

import sys
from typing import ClassVar

from textual.app import App
from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.ui.kit import keys
from innernet_tui.ui.kit.config import Config
from innernet_tui.ui.kit.connection import Endpoint
from innernet_tui.ui.kit.keymap import KeyAction, Keymap
from innernet_tui.ui.kit.screen import BaseScreen
from innernet_tui.ui.kit.services import AppServices
from innernet_tui.ui.kit.themes import STYLES, colours, textual_theme


class BaseApp(AppServices, inherit_bindings=False, inherit_css=False):
    TITLE = "innernet"
    CSS_PATH = STYLES / "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [*keys.APP]

    def __init__(
        self, key_table: keys.KeyTable, endpoint: Endpoint | None = None, config: Config | None = None
    ) -> None:
        self.config = config or Config.load(key_table)
        super().__init__(Keymap(key_table, self.config.keys), endpoint, self._memory_changed)
        for name in colours():
            self.register_theme(textual_theme(name))
        self.set_reactive(App.theme, self.config.theme)
        self.stylesheet.set_variables(self.get_css_variables())
        self.animation_level = "none"

    def on_mount(self) -> None:
        self.app_resume_signal.subscribe(self, self._draw_again, immediate=True)

    def _draw_again(self, _: object) -> None:
        """After ctrl+z or an outside editor the terminal is blank, but Textual sends only what has changed."""
        self.screen.refresh(layout=True)

    def _memory_changed(self) -> None:
        for screen in self.screen_stack if self.is_running else ():
            if isinstance(screen, BaseScreen):
                if screen is self.screen and screen.is_mounted:
                    self.guarded(screen.memory_changed)
                else:
                    screen.missed_change = True

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "suspend_process" or sys.platform != "win32"

    def action_switch_theme(self) -> None:
        names = list(colours())
        self.theme = names[(names.index(self.theme) + 1) % len(names)]

    def action_help(self) -> None:
        from innernet_tui.ui.kit.help import Help

        self.push_screen(Help(self.keymap, self.screen), self._picked)

    def action_palette(self) -> None:
        from innernet_tui.ui.kit.help import CommandMenu

        self.push_screen(CommandMenu.palette(self.keymap, self.screen), self._picked)

    async def _picked(self, action: KeyAction | None) -> None:
        if action and action.applies:
            await self.perform(action)
