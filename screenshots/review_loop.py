"""`python -m screenshots.review_loop` makes the README's animation, by pressing keys in the real app."""

import asyncio
import os
import textwrap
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

_SIZE = (92, 22)
_CAPTION_PIXELS = 40
_MILLISECONDS = (2500, 7000, 3000, 2500, 4000, 3000, 3000)  # for each frame; the diff gets time to be read
_RESTORING = """\
## Restoring a backup

Stop the workers first, so that nothing writes to the database. Fetch last night's dump from the vault,
and load it into a fresh instance. Point the app at it, and start the workers again.
"""
_ON_CALL = (
    "The rota changes every Monday at ten. Swaps are agreed between the two people, and then entered in the calendar. "
    "After an incident, whoever was on call writes it up within two days."
)
_RUNBOOK = f"""\
# Runbook

## Deploys

Announce each deploy in Slack.

A deploy needs one review.

{_RESTORING}
## On call

{_ON_CALL}

Alerts go to Slack, day and night.

Hand over in Slack on Monday.
"""
_STORAGE = "# Storage\n\nThe database is dumped every night.\n"
# A move, a rewrap and a repeated replacement, with one real change among them.
_TIDIED = (
    _RUNBOOK.replace(f"{_RESTORING}\n", "").replace(_ON_CALL, textwrap.fill(_ON_CALL, 60)).replace("Slack", "Zulip")
)
_PROPOSED = _TIDIED.replace("one review", "no review")
_CORRECTED = _TIDIED.replace("one review", "one review, unless it is a rollback")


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
    await film.take("runbook", "An agent has tidied the handbook. Its edits wait on a branch.")
    await user.do("enter")
    await film.take("only wrapping", "A repeated edit, a move and a rewrap take a line each. One real change is left.")
    await user.do("]", "C")
    await user.type("Why no review?")
    await film.take("Why no review?", "C comments on that sentence.")
    await user.do("enter")
    await film.take("waits for claude-code", "The agent gets the thread, in this session or a later one.")
    await user.do("enter", "enter")
    (thread,) = agent.comments.waiting().threads
    agent.pages.save([Edit("runbook", _CORRECTED)], message="Spare only rollbacks the review")
    agent.comments.reply(thread.id, "I meant rollbacks only.")
    await user.see("changed after you read it")
    await user.do("enter")
    await film.take("new since you read it", "It answers and edits. You see only what is new.")
    await user.do("x", "enter", "m")
    await film.take("to trunk, in one commit", "x resolves, enter marks it read, and m previews the merge.")
    await user.do("enter")
    await film.take("Merged", "enter lands it.")


async def _record(folder: Path) -> list[Image.Image]:
    backend = open_engine(folder / "memory.db", Actor("you", "tui"))
    pages = [Edit("runbook", _RUNBOOK), Edit("storage", _STORAGE)]
    memory = backend.memory(backend.create_project("handbook", edits=pages).slug)
    memory.branches.protect()
    agent = backend.acting_as(Actor("claude-code", "mcp")).memory(memory.slug)
    agent.pages.save([Edit("runbook", _PROPOSED), Edit("storage", f"{_STORAGE}\n{_RESTORING}")], message="Tidy up")
    async with drive(InnernetApp(backend, memory.slug), _SIZE) as user:
        film = _Film(user, folder)
        await user.idle()
        await _play(film, user, agent)
    backend.close()
    return film.frames


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, patch.dict(os.environ, XDG_STATE_HOME=scratch, XDG_CONFIG_HOME=scratch):
        first, *rest = asyncio.run(_record(Path(scratch)))
    first.save(
        Path(__file__).with_name("review-loop.gif"), save_all=True, append_images=rest, duration=_MILLISECONDS, loop=0
    )
