"""Running a server, and its keys. These work on the store itself, never through another server."""

from contextlib import closing

import click

from innernet_tui.cli import output
from innernet_tui.cli.layout import table, when
from innernet_tui.cli.options import db_option, json_option
from innernet_tui.cli.session import Session
from innernet_tui.connect import open_store


@click.command()
@click.option("--host", default="127.0.0.1", metavar="HOST", help="The address to listen on (default 127.0.0.1).")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8750, metavar="N", help="Default 8750; 0 picks a free one."
)
@db_option
@json_option
def serve(host: str, port: int, db: str | None, as_json: bool) -> None:
    """Serve the store to a team: REST and MCP over HTTP.

    Every request needs a key from `key new`. Requests are logged to standard error.
    """
    from innernet_tui.engine.access.keys import list_keys
    from innernet_tui.remote.address import is_loopback
    from innernet_tui.server import run

    session = Session(as_json=as_json)

    def announce(url: str) -> None:
        session.answer({"url": url}, [[f"Serving {engine.location} at ", (url, "name"), f" (routes: {url}/docs)"]])
        if all(key.revoked_at for key in list_keys(engine)):
            session.aside("Nobody has a key yet. Make one with `innernet-tui key new USER`, on the same store.")
        if not is_loopback(host):
            session.aside("This is plain HTTP. Clients on other machines need a TLS proxy in front of it.")

    with closing(open_store(db, "api")) as engine:
        run.serve(engine, host or "127.0.0.1", port, announce)


@click.group()
def key() -> None:
    """Make, list and revoke a server's keys."""


@key.command()
@click.argument("user")
@db_option
@json_option
def new(user: str, db: str | None, as_json: bool) -> None:
    """Make a key for USER and print it, this once."""
    from innernet_tui.engine.access.keys import new_key

    session = Session(as_json=as_json)
    with closing(open_store(db, "cli")) as engine:
        secret, made = new_key(engine, user)
    session.answer({"key": secret, "id": made.id, "user": made.user, "created_at": made.created_at}, [[secret]])
    if output.is_terminal():
        session.aside(f"This is key {made.id} of {engine.location}. It cannot be shown again.")
        session.aside(f"{made.user} saves it with `innernet-tui login URL`.")


@key.command("list")
@db_option
@json_option
def list_(db: str | None, as_json: bool) -> None:
    """List the keys' ids and users."""
    from innernet_tui.engine.access.keys import list_keys

    session = Session(as_json=as_json)
    with closing(open_store(db, "cli")) as engine:
        keys = list_keys(engine)
    rows = table(
        [
            (found.id, "hash"),
            (found.user, "name"),
            (when(found.created_at), "quiet"),
            (f"revoked {when(found.revoked_at)}", "removed") if found.revoked_at else "live",
        ]
        for found in keys
    )
    session.answer({"keys": keys}, rows)
    if not keys:
        session.aside(f"No keys in {engine.location} yet. Make one with `innernet-tui key new USER`.")


@key.command()
@click.argument("id")
@db_option
@json_option
def revoke(id: str, db: str | None, as_json: bool) -> None:
    """Stop a key from working, at once. ID may also be the key itself."""
    from innernet_tui.engine.access.keys import revoke_key

    with closing(open_store(db, "cli")) as engine:
        revoked = revoke_key(engine, id)
    Session(as_json=as_json).answer(revoked, [["Revoked key ", (revoked.id, "hash"), f" of {revoked.user}."]])
