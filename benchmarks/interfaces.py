"""The lopsided memories through every interface but the screen, as a table of milliseconds."""

import shutil
import statistics
import subprocess
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import click
import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from benchmarks.bench import PROGRAM, Bench, cache_option, timed
from benchmarks.memories import ACTOR
from benchmarks.rows import review_loop
from benchmarks.rows.rest import serve
from benchmarks.rows.shapes import RUNS, build_all
from innernet_tui.backend.memory import Backend, Memory
from innernet_tui.engine import open_engine
from innernet_tui.engine.store.records import digest
from innernet_tui.model.log import LogFilter
from innernet_tui.model.pages import Edit, Ref
from innernet_tui.remote import open_remote
from innernet_tui.text.names import slugify
from tests.remote.proxy import Proxy


class Action(NamedTuple):
    """One thing to do, as each interface spells it. `text` is what it writes."""

    what: str
    project: str
    call: Callable[[Memory], object]
    command: tuple[str, ...]
    tool: str = ""
    arguments: Mapping[str, object] = {}
    text: str = ""


Interface = Callable[[Action], object]


def _actions(engine: Backend, run: int) -> list[Action]:
    def on_text(name: str) -> list[Action]:
        text = engine.memory("texts").pages.read(name).content
        before, edited = (text[:1000] + "edit " * edits + text[1000:] for edits in (run, run + 1))
        branch, base = slugify(name), digest(before.encode())
        return [
            Action(f"{name}: read", "texts", lambda m: m.pages.read(name), ("show", name),
                   "get_dimension", {"dimension_name": name}),
            Action(f"{name}: save", "texts", lambda m: m.pages.save([Edit(name, edited, base=base)]),
                   ("save", name, "--base", base),
                   "save_context", {"dimensions": {name: edited}, "versions": {name: base}}, edited),
            Action(f"{name}: a conflict's proposal", "texts",
                   lambda m: m.branches.compare(branch, [Ref(name)], proposals=True),
                   ("branch", "conflict", branch, name), "branch_compare", {"name": branch, "dimension_name": name}),
        ]  # fmt: skip

    wide = f"wide-{run}"
    return [
        Action("a small page: read", wide, lambda m: m.pages.read("page-0"), ("show", "page-0"),
               "get_dimension", {"dimension_name": "page-0"}),
        Action("2,000 changed pages: diff", wide, lambda m: m.branches.diff("wide"), ("branch", "diff", "wide"),
               "branch_diff", {"name": "wide"}),
        Action("2,000 changed pages: merge", wide, lambda m: m.branches.merge("wide"), ("branch", "merge", "wide"),
               "branch_merge", {"name": "wide"}),
        Action("1,000 live branches: list", "branches", lambda m: m.branches.list(limit=1000), ("branch", "list"),
               "branch_list"),
        Action("10,000 versions: the page's log", "versions", lambda m: m.history.log(where=LogFilter(page="busy")),
               ("log", "--page", "busy"), "log", {"dimension_name": "busy", "limit": 50}),
        Action("10,000 versions: blame", "versions", lambda m: m.history.blame("busy"), ("blame", "busy")),
        *on_text("one line of 1 MB"),
        *on_text("1 MB of Chinese"),
        Action("5,000 comments: list the threads", "talk", lambda m: m.comments.list("talk", limit=5000),
               ("comment", "list", "talk"), "branch_diff", {"name": "talk"}),
        Action("5,000 comments: add one", "talk", lambda m: m.comments.start("talk", "Why?"),
               ("comment", "add", "talk", "Why?"), "comment", {"name": "talk", "text": "Why?"}),
        Action("2,000 backlinks: list them", "hub", lambda m: m.links.of("hub"), ("links", "hub"),
               "links", {"dimension_name": "hub"}),
        Action("a year of unread commits: the inbox", "year", lambda m: m.inbox.list(limit=5000), ("inbox",)),
        Action("10,000 handoffs: a scope's trail", "handoffs", lambda m: m.handoffs.trail(scope="scope-3"),
               ("handoff", "read", "--history", "--scope", "scope-3"),
               "handoff_read", {"scope": "scope-3", "history": True}),
    ]  # fmt: skip


def _in_process(bench: Bench, store: Path) -> Interface:
    engine = bench.exits.enter_context(closing(open_engine(store, ACTOR)))
    return lambda action: action.call(engine.memory(action.project))


def _rest(bench: Bench, store: Path) -> Interface:
    remote = bench.exits.enter_context(closing(open_remote(*serve(bench, store), ACTOR)))
    return lambda action: action.call(remote.memory(action.project))


def _distant_rest(bench: Bench, store: Path) -> Interface:
    url, key = serve(bench, store)
    proxy = bench.exits.enter_context(Proxy(urlsplit(url).port))
    proxy.delay = 0.08
    remote = bench.exits.enter_context(closing(open_remote(proxy.url, key, ACTOR)))
    return lambda action: action.call(remote.memory(action.project))


def _local_command(bench: Bench, store: Path) -> Interface:
    return partial(_run, bench.environment(store))


def _remote_command(bench: Bench, store: Path) -> Interface:
    return partial(_run, bench.remote_environment(*serve(bench, store)))


def _run(environment: Mapping[str, str], action: Action) -> None:
    command = [PROGRAM, *action.command, "--project", action.project]
    done = subprocess.run(command, input=action.text.encode(), capture_output=True, env=environment)
    if done.returncode and not (action.command[1] == "merge" and done.stdout):  # a merge that leaves conflicts
        raise RuntimeError(f"{action.what}: {done.stderr.decode()}")


def _mcp(bench: Bench, store: Path, *, over_http: bool) -> Interface:
    portal = bench.exits.enter_context(start_blocking_portal())
    server: Any = StdioServerParameters(command=PROGRAM, args=["mcp"], env=bench.environment(store))
    if over_http:
        url, key = serve(bench, store)
        http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, trust_env=False, timeout=60)
        bench.exits.enter_context(portal.wrap_async_context_manager(http))
        server = streamable_http_client(f"{url}/api/mcp", http_client=http)
    client = bench.exits.enter_context(portal.wrap_async_context_manager(Client(server)))

    def call(action: Action) -> None:
        result = portal.call(client.call_tool, f"innernet_{action.tool}", {"slug": action.project, **action.arguments})
        if result.is_error:
            raise RuntimeError(f"{action.what}: {result.content!r:.500}")

    return call


INTERFACES: dict[str, Callable[[Bench, Path], Interface]] = {
    "in process": _in_process,
    "REST": _rest,
    "REST, 80 ms away": _distant_rest,
    "command": _local_command,
    "command, remote": _remote_command,
    "MCP, stdio": partial(_mcp, over_http=False),
    "MCP, HTTP": partial(_mcp, over_http=True),
}


@click.command()
@cache_option
def main(cache: Path) -> None:
    """Each interface gets its own copy of the memories. A figure is the median of three runs."""
    with ExitStack() as exits:
        bench = Bench(cache, RUNS, 1, exits)
        store = bench.folder() / "memory.db"
        with closing(open_engine(store, ACTOR)) as engine:
            build_all(engine)
            review_loop.build_all(engine)
            runs = list(zip(*(_actions(engine, run) for run in range(RUNS)), strict=True))
        columns = []
        for name, connect in INTERFACES.items():
            interface = connect(bench, Path(shutil.copy(store, bench.folder())))
            columns.append([_figure(interface, same) if same[0].tool or "MCP" not in name else "" for same in runs])
    click.echo(f"| ms | {' | '.join(INTERFACES)} |\n|---|{'--:|' * len(INTERFACES)}")
    for same, *figures in zip(runs, *columns, strict=True):
        click.echo(f"| {same[0].what} | {' | '.join(figures)} |")


def _figure(interface: Interface, actions: tuple[Action, ...]) -> str:
    median = statistics.median(timed(interface, action) for action in actions)
    return f"{median:,.0f}" if median >= 10 else f"{median:.1f}"


if __name__ == "__main__":
    main()
