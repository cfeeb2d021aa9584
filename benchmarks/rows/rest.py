"""A page read and written over REST on loopback, beside a FastAPI route that does nothing."""

import json
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import httpx

from benchmarks.bench import PROGRAM, Bench, Result, timed
from benchmarks.content import LARGE, PROJECT, Prose, page_name
from benchmarks.memories import ACTOR
from innernet_tui.engine import open_engine
from innernet_tui.engine.access.keys import new_key
from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit
from innernet_tui.remote import open_remote

_RUNS = 40  # times as many as other rows, since each takes about a millisecond
_USER = "bench"
_EMPTY = """
import sqlite3, sys, fastapi, uvicorn
app = fastapi.FastAPI()
@app.get("/def")
def plain(): return {}
@app.get("/async")
async def coroutine(): return {}
store = sqlite3.connect(sys.argv[2], isolation_level=None, check_same_thread=False)
store.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE pages (content)")
@app.put("/durable")
def durable(content: str = fastapi.Body(embed=True)):
    store.execute("INSERT INTO pages VALUES (?)", (content,))
    return {}
uvicorn.run(app, port=int(sys.argv[1]), log_level="warning")
"""


def rest(bench: Bench) -> Iterator[Result]:
    """Ours goes through the remote backend: the key and room checks, the log line, the receipt and validation."""
    url, key = serve(bench, bench.store())
    pages = bench.exits.enter_context(closing(open_remote(url, key, Actor(_USER, "cli")))).memory(PROJECT).pages
    empty, transport = _empty_server(bench), bench.exits.enter_context(httpx.HTTPTransport())

    def send(path: str, content: str | None = None) -> None:
        """As lean as the remote backend's."""
        request = httpx.Request("PUT" if content else "GET", empty + path, json=content and {"content": content})
        reply = transport.handle_request(request)
        reply.read()
        assert reply.is_success, reply.text

    # Each timed request follows another to the same server, so that no side alone finds its process cold.
    def floor(path: str, content: str | None = None) -> float:
        send("/def" if content else path)
        return timed(send, path, content)

    def read(run: int) -> float:
        pages.read(page_name(0))
        return timed(pages.read, page_name(run * 41 % LARGE.pages))

    def write(run: int) -> float:
        page = pages.read(page_name(run * 37 % LARGE.pages))
        return timed(pages.save, [Edit(page.name, Prose(run).edited(page.content), base=page.version)])

    def one_row(run: int) -> float:
        return floor("/durable", pages.read(page_name(run * 37 % LARGE.pages)).content)

    *both, plain, coroutine, durable = bench.medians(
        read, write, lambda _: floor("/def"), lambda _: floor("/async"), one_row, runs=bench.runs * _RUNS
    )
    yield Result("a REST read on loopback", "an empty FastAPI route (`def`)", both[0], plain, 2, 1.3)
    yield Result("a REST read on loopback", "an empty FastAPI route (`async def`)", both[0], coroutine)
    yield Result(
        "a REST write on loopback", "a `def` route that commits the text as one SQLite row", both[1], durable, 2.5, 1.5
    )


def serve(bench: Bench, store: Path) -> tuple[str, str]:
    """The URL of a server on the store, and a key of the owner of its projects."""
    with closing(open_engine(store, ACTOR)) as engine:
        key = new_key(engine, _USER)[0]
        for project in engine.projects().projects:
            engine.memory(project.slug).room.add(_USER, role="owner")
    environment = bench.environment(store)
    log = bench.exits.enter_context((bench.folder() / "log").open("wb"))
    command = [PROGRAM, "serve", "--port", "0", "--json"]
    server = bench.exits.enter_context(subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=log))
    bench.exits.callback(server.terminate)
    assert server.stdout
    return json.loads(server.stdout.readline())["url"], key


def _empty_server(bench: Bench) -> str:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-c", _EMPTY, str(port), str(bench.folder() / "rows.db")]
    server = bench.exits.enter_context(subprocess.Popen(command))
    bench.exits.callback(server.terminate)
    with httpx.Client(transport=httpx.HTTPTransport(retries=6)) as patient:
        patient.get(url := f"http://127.0.0.1:{port}")
    return url
