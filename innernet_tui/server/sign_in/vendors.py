"""Where Entra, Google and Okta depart from OpenID Connect, by their own documentation.

One vendor's claim may mean something else at another: `oid` is a person at Entra, and elsewhere a whole organisation.
So a rule that trusts more than the standard does holds only for that vendor's issuer, or its own kind of token.
"""

import re
from typing import Any
from urllib.parse import urlsplit

from innernet_tui.remote.address import is_loopback

Json = dict[str, Any]

GOOGLE = "https://accounts.google.com"
GOOGLE_TOKEN_INFO = "https://oauth2.googleapis.com/tokeninfo"
GMAIL = ("@gmail.com", "@googlemail.com")

# Not ciamlogin.com or b2clogin.com, whose tenants are open to anyone who signs up.
_ENTRA_HOSTS = ("login.microsoftonline.com", "login.microsoftonline.us", "login.partner.microsoftonline.cn")
_PERSONAL_ACCOUNTS_TENANT = "9188040d-6c67-4c5b-b112-36a304b66dad"
_VERIFIED_CLAIMS = ("email_verified", "xms_edov")


def entra_tenant(issuer: str) -> str | None:
    """Of an issuer such as https://login.microsoftonline.com/TENANT/v2.0, or the same path on loopback."""
    parts = urlsplit(issuer)
    path = re.fullmatch(r"/([^/]+)/v2\.0/?", parts.path)
    return path[1] if path and (parts.hostname in _ENTRA_HOSTS or is_loopback(parts.hostname or "")) else None


def subjects(issuer: str, claims: Json) -> list[str]:
    """The names that a token's person may be bound under. A new person is bound under the first."""
    is_okta_access_token = "uid" in claims and "cid" in claims and isinstance(claims.get("scp"), list)
    if is_okta_access_token:  # its `sub` is the login, which can pass to someone else
        return [str(claims["uid"])]
    if entra_tenant(issuer) and "oid" in claims:  # its `sub` differs from one application to the next
        return [str(claims["oid"]), str(claims["sub"])]
    return [str(claims["sub"])]


def is_silent_on_address(issuer: str, claims: Json) -> bool:
    """Whether the provider's user info may say more. Entra's never does, and takes no token that is meant for us."""
    return not entra_tenant(issuer) and not any(name in claims for name in _VERIFIED_CLAIMS)


def doubt_about_address(issuer: str, claims: Json) -> str | None:
    """Why the provider does not vouch for the `email` in these claims, or None if it does."""
    said = [name for name in _VERIFIED_CLAIMS if name in claims]
    for name in said:
        if str(claims[name]).lower() not in ("true", "1"):
            return f"`{name}` is not true"
    if said:
        return None
    tenant = entra_tenant(issuer)
    if tenant is None:
        return "it sent no `email_verified`"
    # A tenant's administrators set its members' addresses. A guest's comes from elsewhere.
    is_guest = tenant not in str(claims.get("idp", issuer)) or str(claims.get("acct")) == "1"
    is_member = claims.get("tid") == tenant != _PERSONAL_ACCOUNTS_TENANT and not is_guest
    return None if is_member else "anyone but a member of the tenant needs the optional claim `xms_edov`"
