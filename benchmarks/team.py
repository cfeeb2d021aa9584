"""Throughput and latency of 32 clients against two servers, on SQLite and on PostgreSQL in turn."""

import http.client
import json
import os
import statistics
import subprocess
import tempfile
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path
from time import perf_counter

import click
import psycopg

from benchmarks.bench import PROGRAM
from benchmarks.content import Prose, joined
from innernet_tui.engine import open_engine
from innernet_tui.engine.access.keys import new_key
from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit

CLIENTS, SERVERS, PAGES = 32, 2, 30


@click.command()
@click.argument("postgres_url")
@click.option("--seconds", type=click.FloatRange(1, 600), default=10, show_default=True, help="For each row.")
def main(postgres_url: str, seconds: float) -> None:
    """Each row gets a new schema in the database at POSTGRES_URL, and drops it afterwards."""
    click.echo("| store | projects | requests a second | median read | median write | 99th percentile |")
    click.echo("|---|--:|--:|--:|--:|--:|")
    for projects in (1, 100):
        for name in ("SQLite", "PostgreSQL"):
            with ExitStack() as exits:
                folder = Path(exits.enter_context(tempfile.TemporaryDirectory()))
                store = str(folder / "memory.db") if name == "SQLite" else _new_schema(postgres_url, exits)
                key = _fill(store, projects)
                ports = [_serve(store, exits) for _ in range(SERVERS)]
                click.echo(f"| {name} | {projects} | {_load(ports, key, projects, seconds)} |")


def _new_schema(url: str, exits: ExitStack) -> str:
    name = f"bench_{uuid.uuid4().hex}"
    connection = exits.enter_context(psycopg.connect(url, autocommit=True))
    connection.execute(f"CREATE SCHEMA {name}".encode())
    exits.callback(connection.execute, f"DROP SCHEMA {name} CASCADE".encode())
    return f"{url}{'&' if '?' in url else '?'}options=-csearch_path%3D{name}"


def _fill(store: str, projects: int) -> str:
    edits = [Edit(f"page{number}", joined(Prose(number).page(f"page{number}", 4))) for number in range(PAGES)]
    with closing(open_engine(store, Actor("bench", "cli"))) as engine:
        for number in range(projects):
            engine.memory(engine.create_project(f"p{number}", edits=edits).slug).room.add("bench", role="owner")
        return new_key(engine, "bench")[0]


def _serve(store: str, exits: ExitStack) -> int:
    command, environment = [PROGRAM, "serve", "--port", "0", "--json"], {**os.environ, "INNERNET_DB": store}
    server = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    exits.enter_context(server)
    exits.callback(server.terminate)
    assert server.stdout
    return int(json.loads(server.stdout.readline())["url"].rpartition(":")[2])


def _load(ports: list[int], key: str, projects: int, seconds: float) -> str:
    times: dict[bool, list[float]] = {False: [], True: []}
    start = perf_counter()

    def work(client: int) -> None:
        # The standard library's client, which takes the least of the cores that the servers need.
        with closing(http.client.HTTPConnection("127.0.0.1", ports[client % SERVERS], timeout=60)) as connection:

            def send(method: str, path: str, **body: str) -> dict[str, str]:
                headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
                sent = perf_counter()
                connection.request(method, project + path, None if method == "GET" else json.dumps(body), headers)
                reply = connection.getresponse()
                answer: dict[str, str] = json.loads(reply.read())
                times[method != "GET"].append((perf_counter() - sent) * 1000)
                if reply.status != 200:
                    raise RuntimeError(f"{method} {path}: {answer}")
                return answer

            for round in count():
                if perf_counter() - start > seconds:
                    return
                project, branch = f"/api/v1/projects/p{(client + round * CLIENTS) % projects}", f"c{client}-{round}"
                text = f"{send('GET', f'/branches/trunk/dimensions/page{round % PAGES}')['content']}\n{branch}\n"
                send("PUT", f"/branches/trunk/dimensions/own{client}", content=text)
                send("POST", "/branches", name=branch)
                send("PUT", f"/branches/{branch}/dimensions/merged{client}", content=text)
                send("GET", f"/branches/{branch}/diff")
                send("POST", f"/branches/{branch}/merge")

    with ThreadPoolExecutor(CLIENTS) as threads:
        list(threads.map(work, range(CLIENTS)))
    every = times[False] + times[True]
    figures = (*map(statistics.median, times.values()), statistics.quantiles(every, n=100)[-1])
    return " | ".join([f"{len(every) / (perf_counter() - start):,.0f}", *(f"{figure:.0f} ms" for figure in figures)])


if __name__ == "__main__":
    main()
