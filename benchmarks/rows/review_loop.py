"""The review loop at large sizes: 5,000 comments, 2,000 backlinks and a year of unread commits."""

from collections.abc import Iterator
from contextlib import closing
from getpass import getuser

from benchmarks.bench import KEY_BUDGET_MS, Bench, Result, timed
from benchmarks.memories import ACTOR
from innernet_tui.engine import open_engine
from innernet_tui.engine.engine import Engine
from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit, Ref

_PAGES, _LINES = 50, 100
_COMMITS_A_YEAR = 50 * 365
_AGENTS = [Actor(f"agent-{number}", "mcp") for number in range(4)]


def review_loop(bench: Bench) -> Iterator[Result]:
    with closing(open_engine(bench.folder() / "memory.db", ACTOR)) as engine:
        build_all(engine)
        talk, year, hub = (engine.memory(slug) for slug in ("talk", "year", "hub"))
        calls = {
            "5,000 comments: open the review": lambda: talk.reviews.get("talk"),
            "5,000 comments: add one": lambda: talk.comments.start("talk", "Why?", page="page-7", quote="Fact 3 of"),
            "5,000 comments: the home screen's data": talk.overview,
            "a year of unread commits: the inbox": year.inbox.list,
            "a year of unread commits: one page of it": lambda: year.inbox.compare([Ref("page-7")]),
            "2,000 backlinks: list them": lambda: hub.links.of("hub"),
        }
        for what, call in calls.items():
            (median,) = bench.medians(lambda _, call=call: timed(call), runs=3)  # type: ignore[misc]
            yield Result(what, "a key's budget", median, KEY_BUDGET_MS)


def build_all(engine: Engine) -> None:
    _commented_branch(engine)
    _unread_year(engine)
    pages = [Edit(f"page-{number}", f"See [the hub](hub.md), fact {number}.\n") for number in range(2000)]
    engine.create_project("hub", edits=[Edit("hub", "# Hub\n"), *pages])


def _page(number: int, word: str, changed: int = -1) -> Edit:
    lines = (
        f"Fact {line} of page {number} is {word if changed in (-1, line) else 'old'}.\n\n" for line in range(_LINES)
    )
    return Edit(f"page-{number}", "".join(lines))


def _commented_branch(engine: Engine) -> None:
    """Half of the comments are replies. Every page is edited afterwards, so each quote has to be followed."""
    engine.create_project("talk", edits=[_page(number, "old") for number in range(_PAGES)])
    memory, agent = engine.memory("talk"), engine.acting_as(_AGENTS[0]).memory("talk")
    with memory.scope.writing():  # one transaction, as building is not what is timed
        agent.branches.fork("talk")
        agent.pages.save([_page(number, "new") for number in range(_PAGES)], branch="talk")
        for number in range(2500):
            page, line = divmod(number, 50)
            thread = memory.comments.start("talk", "Is it?", page=f"page-{page}", quote=f"Fact {line} of page {page}")
            agent.comments.reply(thread.id, "It is.")
        agent.pages.save([_page(number, "newer") for number in range(_PAGES)], branch="talk")


def _unread_year(engine: Engine) -> None:
    engine.create_project("year", edits=[_page(number, "old") for number in range(500)])
    memory, agents = engine.memory("year"), [engine.acting_as(actor).memory("year") for actor in _AGENTS]
    memory.inbox.catch_up()
    engine.acting_as(Actor("bench", "cli")).memory("year").inbox.catch_up()  # the user of the benchmarks' server
    engine.acting_as(Actor(getuser(), "cli")).memory("year").inbox.catch_up()  # and of their commands
    with memory.scope.writing():
        for number in range(_COMMITS_A_YEAR):
            agents[number % len(agents)].pages.save([_page(number * 7 % 500, f"new {number}", number % _LINES)])
