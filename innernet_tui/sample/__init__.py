"""A throw-away memory to try things on: half a year of Atlas, a made-up route planner."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from innernet_tui.backend.memory import Backend
from innernet_tui.engine import open_engine
from innernet_tui.sample.open_work import tell_open_work
from innernet_tui.sample.past import tell_past, weekly_writes
from innernet_tui.sample.story import PROJECT, YOU, PastClock, Story

__all__ = ["PROJECT", "open_sample"]


@contextmanager
def open_sample() -> Iterator[Backend]:
    """A backend that holds the one project `PROJECT`, dated up to now and deleted on leaving."""
    clock = PastClock()
    with (
        TemporaryDirectory(prefix="innernet-sample-") as folder,
        closing(open_engine(Path(folder) / "sample.db", YOU, clock=clock)) as backend,
    ):
        story = Story(backend, clock, weekly_writes())
        tell_past(story)
        tell_open_work(story)
        clock.days_ago = 0
        yield backend
