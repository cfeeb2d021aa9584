"""A restore works in turns: others write between them, and see nothing of it until it is whole."""

from contextlib import closing

import pytest

from innernet_tui.engine import open_engine
from innernet_tui.engine.backup import restore
from innernet_tui.errors import AlreadyExists
from tests.conftest import TESTER
from tests.contract.support import diverge, listing, save, texts


@pytest.fixture
def engine(store):
    with closing(open_engine(store, TESTER)) as opened:
        opened.create_project("atlas")
        diverge(opened.memory("atlas"), {"a": "0"}, {"a": "1"}, {"a": "2"})
        opened.memory("atlas").handoffs.write("one")
        opened.memory("atlas").handoffs.write("two")
        yield opened


@pytest.fixture
def between_turns(monkeypatch):
    """Makes each line of a backup a turn, and runs an action in each pause."""
    monkeypatch.setattr(restore, "TURN_SECONDS", 0)
    return lambda action: monkeypatch.setattr(restore, "sleep", lambda _: action())


def test_others_write_meanwhile_and_see_no_half(engine, store, between_turns):
    seen = []
    with closing(open_engine(store, TESTER)) as other:

        def write():
            save(other.memory("atlas"), {"busy": str(len(seen))})
            seen.append((other.projects().total, [project.slug for project in other.projects().projects]))

        between_turns(write)
        engine.restore(engine.memory("atlas").backup(), slug="copy")
    assert len(seen) > 5
    assert all(projects == (1, ["atlas"]) for projects in seen)
    assert texts(engine.memory("copy")) == {"a": "1"}


@pytest.mark.parametrize("turns", [0, 3, 7])
def test_a_restore_that_was_cut_short_can_be_run_again(engine, between_turns, turns):
    backup, pauses = list(engine.memory("atlas").backup()), list(range(turns))
    between_turns(pauses.pop)
    with pytest.raises(IndexError):
        engine.restore(backup, slug="copy")
    assert engine.projects().total == 1
    between_turns(lambda: None)
    engine.restore(backup, slug="copy")
    copy = engine.memory("copy")
    assert copy.verify() == engine.memory("atlas").verify()
    assert listing(copy) == {"a": "both_modified"}


def test_a_project_made_meanwhile_is_not_replaced(engine, between_turns):
    between_turns(lambda: engine.create_project("copy"))
    with pytest.raises(AlreadyExists):
        engine.restore(engine.memory("atlas").backup(), slug="copy")
    assert texts(engine.memory("copy")) == {}
