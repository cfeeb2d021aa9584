"""A server under load: many ordinary requests, and quick ones beside slow ones."""

import os
import random
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial

import httpx

from benchmarks.bench import PROGRAM, Bench, MissingPeer, Result, timed
from benchmarks.memories import ACTOR
from benchmarks.rows.rest import serve
from benchmarks.team import Team
from innernet_tui.engine import open_engine
from innernet_tui.engine.access.keys import new_key
from innernet_tui.model.pages import Edit

_LOAD_SECONDS = 4
_DIFFS = 8
_PAUSE_SECONDS = 0.02  # between quick requests
_BRANCHES = "/api/v1/projects/p/branches"


def two_servers(bench: Bench) -> Iterator[Result]:
    """The load of `benchmarks.team` on one project. A time of 1.25× is 0.8 times as many requests a second."""
    earlier = os.environ.get("INNERNET_BENCH_0_2_0")
    if not earlier:
        raise MissingPeer("INNERNET_BENCH_0_2_0 does not name the `innernet-tui` program of 0.2.0")

    def milliseconds_a_request(program: str, _run: int) -> tuple[float, float]:
        with ExitStack() as exits:
            team = Team(program, str(bench.folder() / "memory.db"), 1, exits)
            team.load(0.2)  # the servers import what they need
            load = team.load(_LOAD_SECONDS)
        thousands = (len(load.reads) + len(load.writes)) / 1000
        return load.seconds / thousands, load.cpu_seconds / thousands

    ours, theirs = bench.all_medians(partial(milliseconds_a_request, PROGRAM), partial(milliseconds_a_request, earlier))
    yield Result("time a request, two servers on SQLite", "0.2.0", ours[0], theirs[0], 1 / 0.8, 1 / 1.5)
    yield Result("the servers' CPU time a request", "0.2.0", ours[1], theirs[1])


def beside_diffs(bench: Bench) -> Iterator[Result]:
    """Eight users each ask for the diff of a branch of their own, so no answer is shared and none waits for a turn."""
    store = bench.folder() / "memory.db"
    with closing(open_engine(store, ACTOR)) as engine:
        engine.create_project("p", edits=[Edit("small", "A small page.\n"), Edit("prices", _prices(""))])
        memory, keys = engine.memory("p"), [new_key(engine, f"user{number}")[0] for number in range(_DIFFS)]
        for number in range(_DIFFS):
            memory.room.add(f"user{number}", role="owner")
            for branch in (f"rest{number}", f"mcp{number}"):
                memory.branches.fork(branch)
                memory.pages.save([Edit("prices", _prices(branch))], branch=branch)
    url, _ = serve(bench, store)
    client = bench.exits.enter_context(httpx.Client(base_url=url, timeout=600))

    def get(user: int, path: str) -> None:
        client.get(path, headers={"Authorization": f"Bearer {keys[user]}"}).raise_for_status()

    def call(user: int, tool: str, **arguments: str) -> None:
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        headers = {"Authorization": f"Bearer {keys[user]}", "Accept": "application/json, text/event-stream"}
        reply = client.post("/api/mcp", json=body, headers=headers)
        assert not reply.json()["result"].get("isError"), reply.text

    quick: dict[str, Callable[[], None]] = {
        "`/health`": partial(get, 0, "/health"),
        "a small read": partial(get, 0, f"{_BRANCHES}/trunk/dimensions/small"),
        "a small read over MCP": partial(call, 0, "innernet_get_dimension", dimension_name="small"),
    }
    diffs: dict[str, Callable[[int], None]] = {
        "REST": lambda user: get(user, f"{_BRANCHES}/rest{user}/diff"),
        "MCP": lambda user: call(user, "innernet_branch_diff", name=f"mcp{user}"),
    }

    def one_round() -> list[float]:
        time.sleep(_PAUSE_SECONDS)
        return [timed(request) for request in quick.values()]

    for way, diff in diffs.items():
        idle, beside = [one_round() for _ in range(bench.runs * 5)], []
        with ThreadPoolExecutor(_DIFFS) as threads:
            asked = [threads.submit(diff, user) for user in range(_DIFFS)]
            while not any(one.done() for one in asked):
                beside.append(one_round())
        for one in asked:
            one.result()
        for column, what in enumerate(quick):
            ours, floor = (statistics.median(times[column] for times in rounds) for rounds in (beside, idle))
            yield Result(f"{what}, beside eight slow diffs over {way}", "the same when idle", ours, floor, 50, 5)


def _prices(seed: str) -> str:
    """5,000 lines that each hold numbers, all of which another seed changes: the slowest warnings that we know."""
    pick = random.Random(seed).randrange
    return "".join(
        f"Item {line} of plan {pick(999)} costs ${pick(9999)} for {pick(99)} days.\n" for line in range(5000)
    )
