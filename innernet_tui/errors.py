"""The one exception tree. A message is one line that names the cause and the way out."""

from collections.abc import Iterable
from typing import ClassVar

from innernet_tui.model.pages import Stale


class InnernetError(Exception):
    """Anything that a user should read as a message, never as a traceback."""

    code: ClassVar[str] = "error"


class InvalidInput(InnernetError):
    code = "invalid"


class TooLarge(InvalidInput):
    code = "too_large"


class SecretFound(InvalidInput):
    """The text holds a well-known token or a private key. The message never quotes it."""

    code = "secret"


class NotFound(InnernetError):
    code = "not_found"

    @classmethod
    def among(cls, what: str, name: str, known: Iterable[str], way_out: str) -> "NotFound":
        """Suggest the nearest of the `known` names, or else `way_out`."""
        from rapidfuzz import fuzz, process

        near = process.extract(name, list(known), scorer=fuzz.WRatio, processor=str.casefold, limit=3, score_cutoff=62)
        hint = f"Did you mean {' or '.join(repr(match[0]) for match in near)}?" if near else way_out
        return cls(f"No {what} {name!r}. {hint}")


class AlreadyExists(InnernetError):
    code = "exists"


class Refused(InnernetError):
    """The memory's state does not allow it: a parked branch, a commit that cannot be undone."""

    code = "refused"


class Moved(InnernetError):
    """The conflict or the branch head that the caller reviewed is no longer the current one."""

    code = "moved"


class StaleWrite(InnernetError):
    """Pages moved since the versions that a write named. Nothing was written."""

    code = "stale"

    def __init__(self, message: str, pages: tuple[Stale, ...]) -> None:
        super().__init__(message)
        self.pages = pages


class StoreError(InnernetError):
    """The store is not one, or is too new, damaged, read-only or full."""

    code = "store"


class Unavailable(InnernetError):
    """The store is locked or the server is out of reach. The same call may work later."""

    code = "unavailable"


class Busy(Unavailable):
    """A server did not start a call, as its user has too many slow ones under way."""

    code = "busy"


class StillIndexing(InnernetError):
    """A server needs longer to index a project than one call may take. Each call carries the work on."""

    code = "indexing"
    WAY_OUT = " Ask again, and it goes on from there."


class Unauthorized(InnernetError):
    """There is no key, or the server does not accept it."""

    code = "unauthorized"


class Forbidden(InnernetError):
    """The caller is in the room, but their role does not allow this. Outsiders get `NotFound` instead."""

    code = "forbidden"
