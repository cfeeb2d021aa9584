"""Getting a person from `login` to their provider and back: through this machine's browser, or by a pasted code."""

import os
import sys
import threading
import time
import webbrowser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Empty, SimpleQueue
from urllib.parse import parse_qsl, urlsplit

import click
from typing_extensions import override

from innernet_tui.errors import InvalidInput, Unauthorized
from innernet_tui.remote.sign_in import SignInAttempt

_WAIT_MINUTES = 10
_PAGE = b"<!DOCTYPE html><title>innernet-tui</title><p>You can close this tab. The terminal says how it went."


def has_browser() -> bool:
    """Over SSH the person's browser is on another machine, unless BROWSER leads back to it, as VS Code's does."""
    if os.environ.get("BROWSER"):
        return True
    has_screen = sys.platform in ("win32", "darwin") or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    return bool(has_screen) and not os.environ.get("SSH_CONNECTION")


def by_pasted_code(url: str) -> str:
    attempt = SignInAttempt(url, 0)
    attempt.check_provider()
    click.echo(
        f"Open this in a browser on any machine, and sign in:\n\n  {attempt.link}\n\nThe code: ", nl=False, err=True
    )
    if code := (sys.stdin.readline(10_000) if sys.stdin else "").strip():
        return attempt.finish(code)
    click.echo(err=True)
    raise InvalidInput("No code was given. Log in again and paste it, or pipe in a key.")


def by_browser(url: str) -> str:
    outcomes = SimpleQueue[dict[str, str]]()

    class Landing(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            values = dict(parse_qsl(urlsplit(self.path).query))
            if values.get("state") != attempt.state:  # any page in the browser can call this port
                return self.send_error(404)
            self.send_response(200)
            self.send_header("content-type", "text/html")
            self.send_header("content-length", str(len(_PAGE)))
            self.end_headers()
            self.wfile.write(_PAGE)
            return outcomes.put(values)

        @override
        def log_message(self, format: str, *values: object) -> None:
            """It would print the code."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Landing) as listener:
        attempt = SignInAttempt(url, listener.server_port)
        attempt.check_provider()
        click.echo(f"Sign in with your browser. If it has not opened, go to:\n\n  {attempt.link}\n", err=True)
        click.echo("For a browser on another machine, press Ctrl+C and add --no-browser.", err=True)
        threading.Thread(target=listener.serve_forever, args=(0.05,), daemon=True).start()
        threading.Thread(
            target=webbrowser.open, args=(attempt.link,), daemon=True
        ).start()  # it may wait for the browser
        try:
            outcome = _first(outcomes)
        finally:
            listener.shutdown()
    if "code" not in outcome:
        raise Unauthorized(f"The provider did not sign you in ({outcome.get('error', '')[:300]!r}). Log in again.")
    return attempt.finish(outcome["code"])


def _first(outcomes: SimpleQueue[dict[str, str]]) -> dict[str, str]:
    deadline = time.monotonic() + _WAIT_MINUTES * 60
    while time.monotonic() < deadline:
        try:
            return outcomes.get(timeout=0.5)  # on Windows, Ctrl+C does not end a longer wait
        except Empty:
            continue
    raise Unauthorized(f"Nobody signed in within {_WAIT_MINUTES} minutes. Log in again.")
