"""What `serve` is told about the provider, checked."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from innernet_tui.engine.access.identities import plain_email
from innernet_tui.errors import InvalidInput
from innernet_tui.remote.address import is_loopback
from innernet_tui.server.sign_in.vendors import entra_tenant

EVERYONE = "*"


@dataclass(frozen=True)
class ProviderSettings:
    """`allowed` has addresses, `@domain`s or `*`. `audiences` are the provider's other names for this server.

    `scopes` are those that an MCP client must ask for to get a token with such an audience.
    """

    issuer: str
    client_id: str
    allowed: tuple[str, ...]
    audiences: tuple[str, ...] = ()
    scopes: tuple[str, ...] = ()
    client_secret: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if not is_safe_url(self.issuer):
            raise InvalidInput("--oidc-issuer takes the provider's https:// URL, or http:// on loopback.")
        if entra_tenant(self.issuer) in ("common", "organizations", "consumers"):
            raise InvalidInput("--oidc-issuer takes one Entra tenant. Put your directory's id before /v2.0.")
        if not self.client_id:
            raise InvalidInput("Register this server with the provider, and give its id with --oidc-client-id.")
        if not self.allowed:
            raise InvalidInput("Say who may sign in, with --oidc-allow: an address, @DOMAIN, or '*' for everyone.")
        for entry in self.allowed:
            if entry != EVERYONE and not plain_email(f"a{entry}" if entry.startswith("@") else entry):
                raise InvalidInput(f"--oidc-allow {entry[:80]!r} is no address. Give one, or @DOMAIN, or '*'.")

    def allows(self, email: str) -> bool:
        """A domain does not include its subdomains."""
        return self.lists(email) or self.lists(email[email.index("@") :])

    def lists(self, entry: str) -> bool:
        return any(allowed.lower() in (EVERYONE, entry) for allowed in self.allowed)


def is_safe_url(url: object) -> bool:
    try:
        parts = urlsplit(str(url))
    except ValueError:
        return False
    return bool(parts.hostname) and (
        parts.scheme == "https" or (parts.scheme == "http" and is_loopback(parts.hostname or ""))
    )
