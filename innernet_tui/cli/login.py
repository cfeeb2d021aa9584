"""Saving a key for a server, and forgetting it."""

import os
import sys
from contextlib import closing
from typing import TYPE_CHECKING

import click

from innernet_tui.cli.inputs import read_input
from innernet_tui.cli.options import json_option
from innernet_tui.cli.session import Session
from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.model.actors import Actor
from innernet_tui.model.limits import MESSAGE_BYTES
from innernet_tui.text.plurals import count

if TYPE_CHECKING:
    from innernet_tui.remote.client import RemoteBackend


@click.command()
@click.argument("url")
@json_option
def login(url: str, as_json: bool) -> None:
    """Check a key, and save it for this server alone.

    The key is asked for, or read from standard input, or else taken from INNERNET_API_KEY.
    """
    from innernet_tui.connect.keys import save_key
    from innernet_tui.remote import open_remote
    from innernet_tui.remote.address import server_url

    session, url = Session(as_json=as_json), server_url(url)
    secret = _given_key(session, url)
    with closing(open_remote(url, secret, Actor("", "cli"))) as backend:
        total = backend.projects(limit=1).total
        user = _user_of(backend)
    file = save_key(url, secret)
    session.answer(
        {"server": url, "user": user, "projects": total, "file": str(file)},
        [["Logged in to ", (url, "name"), f" as {user}" if user else "", f", with {count(total, 'project')}."]],
    )
    if os.environ.get("INNERNET_URL", "").rstrip("/") != url:
        session.aside(f"Use it with --remote {url}, or set INNERNET_URL.")


@click.command()
@click.argument("url")
@json_option
def logout(url: str, as_json: bool) -> None:
    """Forget the key saved for a server. It stays valid until it is revoked."""
    from innernet_tui.connect.keys import forget_key
    from innernet_tui.remote.address import server_url

    url = server_url(url)
    if not forget_key(url):
        raise NotFound(f"No key is saved for {url}. Check the URL.")
    Session(as_json=as_json).answer({"server": url}, [["Forgot the key for ", (url, "name"), "."]])


def _given_key(session: Session, url: str) -> str:
    in_environment = os.environ.get("INNERNET_API_KEY", "").strip()
    if sys.stdin and sys.stdin.isatty():
        hint = " (Enter takes INNERNET_API_KEY)" if in_environment else ""
        typed = click.prompt(f"Key for {url}{hint}", "", hide_input=True, show_default=False, err=True)
    else:
        typed = read_input(session, None, MESSAGE_BYTES) if sys.stdin else ""
    if secret := typed.strip() or in_environment:
        return str(secret)
    raise InvalidInput("No key was given. Type it, pipe it in, or set INNERNET_API_KEY.")


def _user_of(backend: "RemoteBackend") -> str | None:
    """Listing projects has checked the key. A server with only the fixed routes does not say whose it is."""
    from innernet_tui.remote.replies import NoRoute

    try:
        return backend.me().user
    except NoRoute:
        return None
