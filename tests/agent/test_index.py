"""The search index catches up in short turns whatever happens between them, and `verify` knows when it is wrong."""

import random
from contextlib import closing, suppress

import pytest

from innernet_tui.backend.indexing import when_indexed
from innernet_tui.engine import indexing, open_engine
from innernet_tui.engine.engine import Engine
from innernet_tui.engine.indexing import catch_up
from innernet_tui.engine.scope import now
from innernet_tui.errors import StillIndexing
from innernet_tui.model.actors import Actor
from tests.contract.support import save


class Stopped(Exception):
    pass


@pytest.fixture
def open_memory(store):
    """Each call is another program on one store. `before_write` runs just before each of its write transactions."""
    engines = []

    def opened(before_write=lambda: None):
        engines.append(engine := open_engine(store, Actor("tester", "cli")))
        if len(engines) == 1:
            engine.create_project("atlas")
        transaction = engine.database.transaction

        def watched(mode):
            if mode == "write":
                before_write()
            return transaction(mode)

        engine.database.transaction = watched
        return engine.memory("atlas")

    yield opened
    for engine in engines:
        engine.close()


def sections(words):
    return "".join(f"## Part\n\n{word}\n\n" for word in words)


def test_a_long_page_is_indexed_in_turns_that_others_can_write_between(open_memory):
    writer, turns = open_memory(), []
    save(writer, {"long": sections(f"word{number}x" for number in range(6000))})
    reader = open_memory(lambda: turns.append(save(writer, {"note": f"Turn {len(turns)}.\n"})))
    assert [hit.name for hit in reader.search("word5999x").hits] == ["long"]
    assert len(turns) > 3
    assert reader.verify().ok


@pytest.mark.parametrize("seed", range(4))
def test_saves_other_searches_and_stops_between_turns_leave_it_right(open_memory, monkeypatch, seed):
    monkeypatch.setattr(catch_up, "_ROOM", 1200)
    dice, writer, pages = random.Random(seed), open_memory(), {}

    def edit():
        words = pages.setdefault(name := dice.choice("abc"), [])
        at = dice.randint(0, len(words))
        words[at : at + dice.choice((0, 0, 2, 9))] = dice.choices(("fig", "plum", "sloe"), k=dice.choice((0, 1, 6)))
        ledger = f"## history\n- 2026-01-0{dice.randint(1, 9)} — {name}: was old → now new\n"
        save(writer, {name: sections(words) + ledger})

    def stop():
        if dice.random() < 0.4:
            raise Stopped

    def search_a_while():
        with suppress(Stopped):
            other.search("fig")

    other = open_memory(stop)
    reader = open_memory(lambda: dice.choice((edit, search_a_while, list, list))())
    for _ in range(12):
        edit()
        search_a_while()
        assert writer.verify().problems == ()
        assert len(reader.search("fig ", limit=500).hits) == sum(words.count("fig") for words in pages.values())
        assert writer.verify().problems == ()


TEXT_DAMAGE = {
    "a lost word": lambda index: index.remove("present", [(2, "refund")]) or index.add("present", [(2, "")]),
    "a stray word": lambda index: index.add("present", [(99, "walrus")]),
    "a commit's words": lambda index: index.remove("commits", [(2, "start")]) or index.add("commits", [(2, "stop")]),
    "a handoff's words": lambda index: index.remove("handoffs", [(1, "half")]) or index.add("handoffs", [(1, "all")]),
}
TABLE_DAMAGE = [
    "UPDATE passages SET start = start + 1 WHERE id = 2",
    "UPDATE passages SET line = 40 WHERE id = 2",
    "UPDATE passages SET anchor = 'other' WHERE id = 2",
    "UPDATE passages SET past = 0",
    "UPDATE passages SET terms = (SELECT terms FROM passages WHERE id = 1)",
    "UPDATE passages SET slot = 'd:gone' WHERE id = 2",
    "UPDATE search_progress SET passages = 0",
    "UPDATE search_progress SET trunk = 99",
    """UPDATE ledger_lines SET lines = '[["2026-01-01", "- forged"]]'""",
    "UPDATE ledger_lines SET lines = '[]'",
    "INSERT INTO vectors SELECT id, digest FROM passages",
]


@pytest.mark.parametrize("damage", [*TEXT_DAMAGE, *TABLE_DAMAGE])
def test_verify_finds_an_index_that_disagrees_and_reindex_mends_it(store, damage):
    with closing(open_engine(store, Actor("tester", "cli"))) as engine:
        memory = engine.memory(engine.create_project("atlas").slug)
        save(memory, {"pricing": "# Pricing\n\nprice: $12\n\n## Terms\n\nWe refund.\n"}, message="Start")
        memory.pages.supersede("pricing", "$12", "$15")
        memory.handoffs.write("Half done.")
        found = memory.context("what was the price of a refund?")
        assert memory.verify().ok
        with engine.database.transaction("write") as sql:
            TEXT_DAMAGE[damage](sql.text_index) if damage in TEXT_DAMAGE else sql.run(damage)
        problems = memory.verify().problems
        assert problems
        assert all("`innernet-tui reindex`" in problem for problem in problems)
        memory.reindex()
        assert memory.verify().ok
        assert memory.context("what was the price of a refund?") == found


def test_a_long_catch_up_reports_its_progress_and_a_server_says_that_it_is_still_indexing(backend, memory, monkeypatch):
    monkeypatch.setattr(catch_up, "_ROOM", 2000)
    monkeypatch.setattr(indexing, "SERVER_SECONDS", 0)
    save(memory, {f"page-{number}": f"A walrus{number}.\n" for number in range(20)})
    served = Engine(backend.database, Actor("ana", "api", "ana"), now).memory(memory.slug)
    with pytest.raises(StillIndexing, match=r"still indexing .* to go"):
        served.search("walrus7")
    reports, said = [], []
    found = when_indexed(lambda: served.search("walrus7"), lambda *counts: reports.append(counts), said.append)
    assert [hit.name for hit in found.hits] == ["page-7"]
    assert said
    assert all(0 <= done < total for done, total in reports)
