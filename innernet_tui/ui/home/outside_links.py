"""Opening a link to the outside. Anyone may have written it, so only web and mail addresses are opened."""

import os
import re
import sys
import threading
import webbrowser
from typing import Any

from textual.app import App

_OPENABLE = re.compile(r"(?:https?://|mailto:)\S+", re.IGNORECASE)


def open_outside(app: App[Any], target: str) -> None:
    address = target.replace("&amp;", "&")
    if not _OPENABLE.fullmatch(address) or not address.isprintable():
        app.notify("Only web and mail addresses are opened.", severity="warning")
    elif _has_a_browser():
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        app.notify(f"Opening {address}")
    else:
        app.copy_to_clipboard(address)
        app.notify(f"There is no browser here to open {address}")


def _has_a_browser() -> bool:
    """With no desktop, Python would start a text browser on top of the app."""
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))
