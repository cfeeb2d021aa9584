"""Saving a key for a server, and forgetting it."""

import os
import shlex
import sys
from contextlib import closing
from typing import TYPE_CHECKING

import click

from innernet_tui.cli import output
from innernet_tui.cli.inputs import read_input
from innernet_tui.cli.options import json_option
from innernet_tui.cli.session import Session
from innernet_tui.connect.keys import forget_key, save_key, saved_key
from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.model.access import SIGN_IN_PREFIX
from innernet_tui.model.actors import Actor
from innernet_tui.model.limits import MESSAGE_BYTES
from innernet_tui.remote import open_remote
from innernet_tui.remote.address import server_url
from innernet_tui.text.plurals import count

if TYPE_CHECKING:
    from innernet_tui.remote.client import RemoteBackend


@click.command()
@click.argument("url")
@click.option("--key", "with_key", is_flag=True, help="Ask for a key, even if the server has sign-in.")
@click.option("--no-browser", is_flag=True, help="Sign in by a link and a pasted code, as over SSH.")
@json_option
def login(url: str, with_key: bool, no_browser: bool, as_json: bool) -> None:
    """Sign in through the browser, or check a key. Either is saved for this server alone.

    A key is asked for if the server has no sign-in. A script pipes one in, or sets INNERNET_API_KEY.
    """
    session, url = Session(as_json=as_json), server_url(url)
    if with_key and no_browser:
        raise InvalidInput("--key and --no-browser are two ways to log in. Give one of them.")
    secret = _credential(session, url, with_key=with_key, no_browser=no_browser)
    with closing(open_remote(url, secret, Actor("", "cli"))) as backend:
        total = backend.projects(limit=1).total
        user = _user_of(backend)
    file = save_key(url, secret)
    session.answer(
        {"server": url, "user": user, "projects": total, "file": str(file)},
        [["Logged in to ", (url, "name"), f" as {user}" if user else "", f", with {count(total, 'project')}."]],
    )
    if user and not total:
        session.aside(f"To join a project, ask its owner to run `innernet-tui room add {shlex.quote(user)}`.")
    if os.environ.get("INNERNET_URL", "").rstrip("/") != url:
        session.aside(f"Use it with --remote {url}, or set INNERNET_URL.")


@click.command()
@click.argument("url")
@json_option
def logout(url: str, as_json: bool) -> None:
    """End your sign-in to a server, or forget its saved key. A key stays valid until it is revoked."""
    session, url = Session(as_json=as_json), server_url(url)
    secret = saved_key(url) or ""
    if not forget_key(url):
        raise NotFound(f"No key is saved for {url}. Check the URL.")
    if secret.startswith(SIGN_IN_PREFIX):
        from innernet_tui.remote.sign_in import end_sign_in

        if end_sign_in(url, secret):
            return session.answer({"server": url}, [["Signed out of ", (url, "name"), "."]])
        session.aside("The server could not be told, so a copy of the sign-in would still work.")
    return session.answer({"server": url}, [["Forgot the key for ", (url, "name"), "."]])


def _credential(session: Session, url: str, *, with_key: bool, no_browser: bool) -> str:
    """A script's key comes first, so that a server's new provider changes nothing for it."""
    from innernet_tui.remote.sign_in import offers_sign_in

    is_typed = output.input_is_terminal()
    if not is_typed and not no_browser and (key := _given_key(session, url)):
        return key
    if not with_key and offers_sign_in(url):
        from innernet_tui.cli.browser_sign_in import by_browser, by_pasted_code, has_browser

        return by_browser(url) if has_browser() and not no_browser else by_pasted_code(url)
    if (is_typed or no_browser) and (key := _given_key(session, url)):
        return key
    raise InvalidInput("No key was given. Type it, pipe it in, or set INNERNET_API_KEY.")


def _given_key(session: Session, url: str) -> str:
    in_environment = os.environ.get("INNERNET_API_KEY", "").strip()
    if output.input_is_terminal():
        hint = " (Enter takes INNERNET_API_KEY)" if in_environment else ""
        typed = click.prompt(f"Key for {url}{hint}", "", hide_input=True, show_default=False, err=True)
    else:
        typed = read_input(session, None, MESSAGE_BYTES) if sys.stdin else ""
    return str(typed.strip() or in_environment)


def _user_of(backend: "RemoteBackend") -> str | None:
    """Listing projects has checked the key. A server with only the fixed routes does not say whose it is."""
    from innernet_tui.remote.replies import NoRoute

    try:
        return backend.me().user
    except NoRoute:
        return None
