"""Running a server, and its keys. These work on the store itself, never through another server."""

import os
from contextlib import closing
from dataclasses import asdict

import click

from innernet_tui.cli import output
from innernet_tui.cli.layout import table, when
from innernet_tui.cli.options import db_option, json_option, not_empty
from innernet_tui.cli.output import Span
from innernet_tui.cli.session import Session
from innernet_tui.connect import open_store
from innernet_tui.errors import InvalidInput
from innernet_tui.model.access import Key


@click.command()
@click.option("--host", default="127.0.0.1", metavar="HOST", help="The address to listen on (default 127.0.0.1).")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8750, metavar="N", help="Default 8750; 0 picks a free one."
)
@click.option("--public-url", metavar="URL", callback=not_empty, help="Where users reach it, behind a proxy.")
@click.option("--oidc-issuer", metavar="URL", callback=not_empty, help="Let people sign in through this provider.")
@click.option("--oidc-client-id", metavar="ID", help="This server's id there. Its secret: INNERNET_OIDC_CLIENT_SECRET.")
@click.option("--oidc-allow", metavar="WHO", multiple=True, help="Who may: an address, @DOMAIN or '*'. Repeatable.")
@click.option(
    "--oidc-audience", metavar="AUD", multiple=True, help="The provider's name for this server, if not its URL."
)
@click.option("--oidc-scope", metavar="SCOPE", multiple=True, help="A scope that MCP clients need for this server.")
@db_option
@json_option
def serve(
    host: str,
    port: int,
    public_url: str | None,
    oidc_issuer: str | None,
    oidc_client_id: str | None,
    oidc_allow: tuple[str, ...],
    oidc_audience: tuple[str, ...],
    oidc_scope: tuple[str, ...],
    db: str | None,
    as_json: bool,
) -> None:
    """Serve the store to a team: REST and MCP over HTTP.

    Every request needs a key from `key new`, or a sign-in. Requests are logged to standard error.
    """
    from innernet_tui.engine.access.keys import has_expired, list_keys
    from innernet_tui.remote.address import is_loopback, server_url
    from innernet_tui.server import run
    from innernet_tui.server.sign_in.settings import ProviderSettings

    session, host = Session(as_json=as_json), host or "127.0.0.1"
    public_url, provider = public_url and server_url(public_url), None
    if oidc_issuer:
        secret = os.environ.get("INNERNET_OIDC_CLIENT_SECRET", "").strip()
        allowed = tuple(entry.strip() for given in oidc_allow for entry in given.split(","))
        provider = ProviderSettings(oidc_issuer, oidc_client_id or "", allowed, oidc_audience, oidc_scope, secret)
        if not public_url and not is_loopback(host):
            raise InvalidInput("The provider must send browsers back here. Give this server's URL with --public-url.")
    elif oidc_client_id or oidc_allow or oidc_audience or oidc_scope:
        raise InvalidInput("The --oidc options need a provider. Name it with --oidc-issuer.")

    def announce(url: str) -> None:
        session.answer({"url": url}, [[f"Serving {engine.location} at ", (url, "name"), f" (routes: {url}/docs)"]])
        if provider:
            session.aside(f"People sign in through {provider.issuer}, with `innernet-tui login {public_url or url}`.")
            session.aside(f"Its redirect URI for this server must be {public_url or url}/sign-in/callback")
        elif all(key.revoked_at or has_expired(engine, key) for key in list_keys(engine)):
            session.aside("Nobody has a key yet. Make one with `innernet-tui key new USER`, on the same store.")
        if not is_loopback(host):
            session.aside("This is plain HTTP. Clients on other machines need a TLS proxy in front of it.")

    with closing(open_store(db, "api")) as engine:
        run.serve(engine, host, port, announce, public_url, provider)


@click.group()
def key() -> None:
    """Make, list and revoke a server's keys and sign-ins."""


@key.command()
@click.argument("user")
@click.option("--expires", "days", type=click.IntRange(1, 36500), metavar="DAYS", help="It stops working after DAYS.")
@db_option
@json_option
def new(user: str, days: int | None, db: str | None, as_json: bool) -> None:
    """Make a key for USER and print it, this once."""
    from innernet_tui.engine.access.keys import new_key

    session = Session(as_json=as_json)
    with closing(open_store(db, "cli")) as engine:
        secret, made = new_key(engine, user, days)
    session.answer({"key": secret, **asdict(made)}, [[secret]])
    if output.is_terminal():
        session.aside(f"This is key {made.id} of {engine.location}. It cannot be shown again.")
        session.aside(f"{made.user} saves it with `innernet-tui login URL`.")


@key.command("list")
@db_option
@json_option
def list_(db: str | None, as_json: bool) -> None:
    """List the keys, and the people who sign in."""
    from innernet_tui.engine.access.identities import list_identities
    from innernet_tui.engine.access.keys import has_expired, list_keys

    def state(found: Key) -> Span:
        if found.revoked_at:
            return f"revoked {when(found.revoked_at)}", "removed"
        if not found.expires_at:
            return "live"
        end = when(found.expires_at)
        return (f"expired {end}", "removed") if has_expired(engine, found) else f"live until {end}"

    session = Session(as_json=as_json)
    with closing(open_store(db, "cli")) as engine:
        keys, identities = list_keys(engine), list_identities(engine)
    rows = table(
        [(found.id, "hash"), (found.user, "name"), (when(found.created_at), "quiet"), state(found)] for found in keys
    )
    people = table(
        [(found.email, "hash"), (found.user, "name"), "signs in" if found.subject else "has not signed in yet"]
        for found in identities
    )
    session.answer({"keys": keys, "identities": [found._asdict() for found in identities]}, [*rows, *people])
    if not keys and not identities:
        session.aside(f"No keys in {engine.location} yet. Make one with `innernet-tui key new USER`.")


@key.command()
@click.argument("id")
@db_option
@json_option
def revoke(id: str, db: str | None, as_json: bool) -> None:
    """Stop a key from working, at once. ID may also be the key itself, or an address whose sign-ins all end."""
    from innernet_tui.engine.access.keys import revoke_key

    with closing(open_store(db, "cli")) as engine:
        revoked = revoke_key(engine, id)
    Session(as_json=as_json).answer(revoked, [["Revoked key ", (revoked.id, "hash"), f" of {revoked.user}."]])


@key.command()
@click.argument("email")
@click.argument("user")
@db_option
@json_option
def join(email: str, user: str, db: str | None, as_json: bool) -> None:
    """Make EMAIL the same person as a key's USER.

    Whoever signs in with that address then has the user's rooms.
    """
    from innernet_tui.engine.access import identities

    with closing(open_store(db, "cli")) as engine:
        joined = identities.join(engine, email, user)
    Session(as_json=as_json).answer(joined._asdict(), [[joined.email, " signs in as ", (joined.user, "name"), "."]])


@key.command()
@click.argument("email")
@db_option
@json_option
def forget(email: str, db: str | None, as_json: bool) -> None:
    """End EMAIL's sign-ins, and unbind it from its account.

    The next account to sign in with it gets the rooms that have its name.
    """
    from innernet_tui.engine.access import identities

    with closing(open_store(db, "cli")) as engine:
        forgotten = identities.forget(engine, email)
    Session(as_json=as_json).answer(forgotten._asdict(), [["Forgot ", (forgotten.email, "name"), "."]])
