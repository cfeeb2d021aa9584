"""The keys that `login` saved, and which key a server may be sent."""

import hashlib
import os
import tempfile
from pathlib import Path

import platformdirs

from innernet_tui.connect.connection_file import RepoLink
from innernet_tui.errors import InvalidInput, Unauthorized
from innernet_tui.remote.address import server_url


def key_for(url: str, hinted_by: RepoLink | None) -> str:
    """A key goes only to the server that it was saved for, or to one that the user named."""
    if hinted_by is None:
        url = server_url(url)
        if key := saved_key(url) or os.environ.get("INNERNET_API_KEY", "").strip():
            return key
        raise Unauthorized(
            f"You have no key for {url}. Run `innernet-tui login {url}` to sign in, or to give a key "
            "from whoever runs it. A script sets INNERNET_API_KEY."
        )
    try:
        url = server_url(url)
    except InvalidInput as error:
        raise InvalidInput(f"{hinted_by.file} names a server that cannot be used. {error}") from None
    if saved := saved_key(url):
        return saved
    unused = " INNERNET_API_KEY is sent only to a server named by INNERNET_URL or --remote."
    raise Unauthorized(
        f"This repo's memory {hinted_by.slug!r} is on {url}, and you have no key for it. Ask its owner for a key "
        f"and room access, then run `innernet-tui login {url}`.{unused if os.environ.get('INNERNET_API_KEY') else ''}"
    )


def key_file(url: str) -> Path:
    """One file a server, so that two logins never write over each other."""
    name = hashlib.sha256(server_url(url).encode()).hexdigest()[:32]
    return platformdirs.user_config_path("innernet-tui", appauthor=False) / "keys" / name


def saved_key(url: str) -> str | None:
    try:
        return key_file(url).read_text("utf-8", "replace").strip() or None
    except FileNotFoundError:
        return None


def save_key(url: str, key: str) -> Path:
    file = key_file(url)
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=file.parent)  # readable by this user alone from its first moment
    with os.fdopen(descriptor, "w", encoding="utf-8") as stream:
        stream.write(key + "\n")
    Path(draft).replace(file)
    return file


def forget_key(url: str) -> bool:
    """Whether there was one."""
    try:
        key_file(url).unlink()
    except FileNotFoundError:
        return False
    return True
