"""Throughput and latency of 32 clients against two servers, on SQLite and on PostgreSQL in turn."""

import http.client
import json
import os
import statistics
import subprocess
import tempfile
import uuid
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import click
import httpx
import psycopg

from benchmarks.bench import PROGRAM
from benchmarks.content import Prose, joined

CLIENTS, SERVERS, PAGES = 32, 2, 30
_TICKS_A_SECOND = 100  # of CPU time in /proc


class Load(NamedTuple):
    """Each read's and each write's milliseconds, how long they took in all, and the servers' CPU time."""

    reads: list[float]
    writes: list[float]
    seconds: float
    cpu_seconds: float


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
                load = Team(PROGRAM, store, projects, exits).load(seconds)
            every = load.reads + load.writes
            times = (*map(statistics.median, (load.reads, load.writes)), statistics.quantiles(every, n=100)[-1])
            figures = " | ".join(f"{time:.0f} ms" for time in times)
            click.echo(f"| {name} | {projects} | {len(every) / load.seconds:,.0f} | {figures} |")


def _new_schema(url: str, exits: ExitStack) -> str:
    name = f"bench_{uuid.uuid4().hex}"
    connection = exits.enter_context(psycopg.connect(url, autocommit=True))
    connection.execute(f"CREATE SCHEMA {name}".encode())
    exits.callback(connection.execute, f"DROP SCHEMA {name} CASCADE".encode())
    return f"{url}{'&' if '?' in url else '?'}options=-csearch_path%3D{name}"


class Team:
    """Two servers of one program on a new store. They are filled over REST, so that any release can be timed."""

    def __init__(self, program: str, store: str, projects: int, exits: ExitStack) -> None:
        self._projects = projects
        made = subprocess.check_output([program, "key", "new", "bench", "--db", store, "--json"])
        self._key = json.loads(made)["key"]
        self._pids, self._ports = zip(*(_serve(program, store, exits) for _ in range(SERVERS)), strict=True)
        edits = [{"name": f"page{n}", "content": joined(Prose(n).page(f"page{n}", 4))} for n in range(PAGES)]
        url = f"http://127.0.0.1:{self._ports[0]}/api/v1/projects"
        headers = {"Authorization": f"Bearer {self._key}"}
        for number in range(projects):
            httpx.post(url, json={"slug": f"p{number}", "edits": edits}, headers=headers).raise_for_status()

    def load(self, seconds: float) -> Load:
        start, used = perf_counter(), self._cpu_seconds()
        reads, writes = _request_times(self._ports, self._key, self._projects, seconds)
        return Load(reads, writes, perf_counter() - start, self._cpu_seconds() - used)

    def _cpu_seconds(self) -> float:
        stats = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in self._pids)
        return sum(int(fields[11]) + int(fields[12]) for fields in stats) / _TICKS_A_SECOND


def _serve(program: str, store: str, exits: ExitStack) -> tuple[int, int]:
    command, environment = [program, "serve", "--port", "0", "--json"], {**os.environ, "INNERNET_DB": store}
    server = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    exits.enter_context(server)
    exits.callback(server.terminate)
    assert server.stdout
    return server.pid, int(json.loads(server.stdout.readline())["url"].rpartition(":")[2])


def _request_times(ports: Sequence[int], key: str, projects: int, seconds: float) -> tuple[list[float], list[float]]:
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
                project, branch = f"/api/v1/projects/p{(client + round * CLIENTS) % projects}", uuid.uuid4().hex[:12]
                text = f"{send('GET', f'/branches/trunk/dimensions/page{round % PAGES}')['content']}\n{branch}\n"
                send("PUT", f"/branches/trunk/dimensions/own{client}", content=text)
                send("POST", "/branches", name=branch)
                send("PUT", f"/branches/{branch}/dimensions/merged{client}", content=text)
                send("GET", f"/branches/{branch}/diff")
                send("POST", f"/branches/{branch}/merge")

    with ThreadPoolExecutor(CLIENTS) as threads:
        list(threads.map(work, range(CLIENTS)))
    return times[False], times[True]


if __name__ == "__main__":
    main()
