"""`python -m screenshots.review_loop` makes the README's animation, by pressing keys in the real app."""

import asyncio
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from PIL import Image, ImageDraw, ImageFont

from innernet_tui.backend.memory import Memory
from innernet_tui.engine import open_engine
from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit
from innernet_tui.ui.home.app import InnernetApp
from tests.ui.driver import Driver, drive

_SIZE = (92, 19)
_CAPTION_PIXELS = 40
_DEPLOYS = """\
# Deploys

We deploy on weekdays, between 9:00 and 16:00. Every deploy needs one review.

A failed deploy is rolled back by whoever is on call.
"""
_PROPOSED = _DEPLOYS.replace("on weekdays, between 9:00 and 16:00", "on any day, at any hour").replace(
    "by whoever is on call", "by the pipeline, within five minutes"
)
_CORRECTED = _PROPOSED.replace("on any day, at any hour", "on weekdays, at any hour")


class _Film:
    def __init__(self, user: Driver, folder: Path) -> None:
        self._user, self._file = user, folder / "frame.png"
        self.frames: list[Image.Image] = []

    async def take(self, shows: str, caption: str) -> None:
        await self._user.see(shows)
        await self._user.idle()
        self._user.save_png(self._file)
        with Image.open(self._file) as screen:
            frame = Image.new("RGB", (screen.width, screen.height + _CAPTION_PIXELS), "#0b0c12")
            frame.paste(screen, (0, 0), screen)
        middle = (frame.width // 2, frame.height - _CAPTION_PIXELS // 2)
        ImageDraw.Draw(frame).text(middle, caption, "white", ImageFont.load_default(19), anchor="mm")
        self.frames.append(frame)


async def _play(film: _Film, user: Driver, agent: Memory) -> None:
    await user.do("j")
    await film.take("deploys", "Trunk is protected, so the agent's write waits on a branch.")
    await user.do("enter")
    await film.take("any day", "enter: read it as a redline.")
    await user.do("C")
    await user.type("Nobody is on call at weekends.")
    await film.take("at weekends", "C: comment on the sentence.")
    await user.do("enter", "enter")
    await film.take("waits for claude-code", "The agent gets the thread, in this session or a later one.")
    (thread,) = agent.comments.waiting().threads
    agent.pages.save([Edit("deploys", _CORRECTED)], message="Keep deploys to weekdays")
    agent.comments.reply(thread.id, "Right. Weekdays only.")
    await film.take("new since you read it", "It answers and edits. You see only what is new.")
    await user.do("x", "enter", "m")
    await film.take("to trunk, in one commit", "x resolves, enter marks it read, and m previews the merge.")
    await user.do("enter")
    await film.take("Merged", "enter lands it.")


async def _record(folder: Path) -> list[Image.Image]:
    backend = open_engine(folder / "memory.db", Actor("you", "tui"))
    memory = backend.memory(backend.create_project("handbook", edits=[Edit("deploys", _DEPLOYS)]).slug)
    memory.branches.protect()
    agent = backend.acting_as(Actor("claude-code", "mcp")).memory(memory.slug)
    agent.pages.save([Edit("deploys", _PROPOSED)], message="Describe the new pipeline")
    async with drive(InnernetApp(backend, memory.slug), _SIZE) as user:
        film = _Film(user, folder)
        await user.idle()
        await _play(film, user, agent)
    backend.close()
    return film.frames


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, patch.dict(os.environ, XDG_STATE_HOME=scratch, XDG_CONFIG_HOME=scratch):
        first, *rest = asyncio.run(_record(Path(scratch)))
    first.save(Path(__file__).with_name("review-loop.gif"), save_all=True, append_images=rest, duration=3000, loop=0)
