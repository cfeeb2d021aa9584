"""Who a sign-in or a provider's access token stands for.

`login` ends with a secret that the client keeps and sends exactly as it would a key. Unlike a key it expires, and the
next request then renews it here with the provider's refresh token. So a person whom the provider no longer knows is
out within the hour, and no client needs to know about renewal.
"""

import base64
import hashlib
import secrets
import time

from cryptography.fernet import Fernet

from innernet_tui.engine.access import identities
from innernet_tui.engine.access.keys import key_hash, key_id
from innernet_tui.engine.engine import Engine
from innernet_tui.engine.scope import iso_time
from innernet_tui.engine.store import access
from innernet_tui.engine.store.access import IdentityRow, SignInRow
from innernet_tui.errors import Forbidden, Unauthorized
from innernet_tui.model.access import SIGN_IN_PREFIX, Key
from innernet_tui.remote.sign_in import challenge_of
from innernet_tui.server.sign_in import vendors
from innernet_tui.server.sign_in.provider import WAIT_SECONDS, Provider
from innernet_tui.server.sign_in.settings import ProviderSettings
from innernet_tui.server.sign_in.vendors import Json

_HOUR = 3_600_000
_LONGEST_RENEWABLE = _HOUR
_LONGEST_WITHOUT_RENEWAL = 24 * _HOUR
_UNUSED_FOR_AT_MOST = 90 * 24 * _HOUR
_TIME_TO_RENEW = 4 * WAIT_SECONDS * 1000  # the metadata, the tokens and the keys may each be slow


class SignIns:
    """`url` is the server's, as its users reach it."""

    def __init__(self, settings: ProviderSettings, url: str) -> None:
        self._settings = settings
        self.provider = Provider(settings)
        self.url = url
        self.callback_url = f"{url}/sign-in/callback"
        self.resource = f"{url}/api/mcp"
        self.metadata_url = f"{url}/.well-known/oauth-protected-resource/api/mcp"
        self.scopes = ["openid", "email", *settings.scopes]
        if vendors.entra_tenant(settings.issuer):  # without a scope of our own, the token would be Microsoft Graph's
            self.scopes = ["openid", "email", "profile", *(settings.scopes or [f"{self.resource}/access"])]

    def finish(self, engine: Engine, code: str, verifier: str) -> tuple[str, str]:
        """Turn the provider's code into a sign-in. Returns its secret and its user."""
        grant = {"code": code, "code_verifier": verifier, "redirect_uri": self.callback_url}
        tokens = self.provider.tokens(grant_type="authorization_code", **grant)
        if tokens is None:
            raise Unauthorized("The provider did not accept the code: it is mistyped, used or too old. Log in again.")
        claims = self.provider.id_claims(tokens)
        # The nonce ties the code to the `login` that asked for it, even at a provider that ignores PKCE.
        if claims.get("nonce") != challenge_of(verifier):
            raise Unauthorized("That code is from another `login`. Log in again, and use the link that it prints.")
        identity = self._identity(engine, claims, str(tokens.get("access_token")))
        secret, now = SIGN_IN_PREFIX + secrets.token_hex(24), engine.clock()
        row = _renewed(SignInRow(key_id(secret), identity.email, now, 0, 0, None), tokens, secret, now)
        with engine.database.transaction("write") as sql:
            access.drop_expired_sign_ins(sql, now - _UNUSED_FOR_AT_MOST)
            access.add_sign_in(sql, key_hash(secret), row)
        return secret, identity.user

    def identify(self, engine: Engine, credential: str) -> Key:
        """May wait for the provider, so it is never called inside a transaction."""
        if credential.startswith(SIGN_IN_PREFIX):
            row, identity = self._live(engine, credential)
            return Key(row.id, identity.user, iso_time(row.created_at), None)
        audiences = (self.resource, self.url, self.url + "/", *self._settings.audiences)
        identity = self._identity(engine, self.provider.access_claims(credential, audiences), credential)
        return Key(key_id(credential), identity.user, iso_time(engine.clock()), None)

    def _identity(self, engine: Engine, claims: Json, access_token: str) -> IdentityRow:
        issuer = self.provider.issuer
        known = identities.known_identity(engine, issuer, vendors.subjects(issuer, claims))
        if not known and vendors.is_silent_on_address(issuer, claims):
            info = self.provider.user_info(access_token)
            if info.get("sub") and info["sub"] in (claims["sub"], claims.get("uid")):
                claims, known = info, identities.known_identity(engine, issuer, [str(info["sub"])])
        email = known.email if known else self._verified_email(claims)
        self._require_allowed(email)
        self._require_workspace(email, claims)
        return known or identities.bind(engine, issuer, vendors.subjects(issuer, claims)[0], email)

    def _verified_email(self, claims: Json) -> str:
        email = identities.plain_email(str(claims.get("email")))
        doubt = vendors.doubt_about_address(self.provider.issuer, claims) if email else "it sent no `email` in ASCII"
        if email is None or doubt:
            raise Forbidden(
                f"The provider gave no verified e-mail address for {email or 'you'}: {doubt}. "
                f"Put that right there, then sign in once with `innernet-tui login {self.url}`."
            )
        return email

    def _require_allowed(self, email: str) -> None:
        """On every request, so that narrowing the setting counts at once."""
        if not self._settings.allows(email):
            raise Forbidden(f"{email} may not sign in to this server. Ask whoever runs it to add you to --oidc-allow.")

    def _require_workspace(self, email: str, claims: Json) -> None:
        """Anyone can make a personal Google account with a work address, and keep it after leaving.

        So at Google `@example.com` means the accounts that example.com manages, which `hd` names.
        """
        if self.provider.issuer != vendors.GOOGLE or email.endswith(vendors.GMAIL) or self._settings.lists(email):
            return
        workspace = claims.get("hd")
        if not (workspace and self._settings.lists(f"@{workspace}".lower())):
            raise Forbidden(
                f"This Google account of {email} is not in a Workspace that may sign in (`hd` is {workspace!r}). "
                "Use your work account, or ask whoever runs the server to add your address to --oidc-allow."
            )

    def _live(self, engine: Engine, secret: str) -> tuple[SignInRow, IdentityRow]:
        hash = key_hash(secret)
        while True:
            with engine.database.transaction("read") as sql:
                row = access.sign_in_with_hash(sql, hash)
                identity = access.identity_with_email(sql, row.email) if row else None
            now = engine.clock()
            if not (row and identity) or str(identity.issuer).rstrip("/") != self.provider.issuer.rstrip("/"):
                raise self._ended("it was logged out or revoked, or is not from this server's provider")
            self._require_allowed(identity.email)
            if now < row.expires_at:
                return row, identity
            if row.renewal is None or row.expires_at < now - _UNUSED_FOR_AT_MOST:
                raise self._ended(f"it has expired for {identity.email}, and cannot be renewed")
            if row.renewing_until < now and _claim_renewal(engine, hash, row):
                self._renew(engine, secret, row, identity)
                return row, identity
            time.sleep(0.05)  # another request is renewing it

    def _renew(self, engine: Engine, secret: str, row: SignInRow, identity: IdentityRow) -> None:
        """If the provider is down, the sign-in stays as it was, to be renewed by a later request."""
        row = row._replace(renewing_until=0)
        try:
            refresh_token = _cipher(secret).decrypt(row.renewal or b"").decode()
            tokens = self.provider.tokens(grant_type="refresh_token", refresh_token=refresh_token)
            if tokens is None:
                raise self._ended(f"the provider no longer renews it for {identity.email}")
            if "id_token" in tokens:
                claims = self.provider.id_claims(tokens)
                if identity.subject not in vendors.subjects(self.provider.issuer, claims):
                    raise self._ended(f"the provider renewed it for someone other than {identity.email}")
                self._require_workspace(identity.email, claims)
            row = _renewed(row, tokens, secret, engine.clock())
        except (Unauthorized, Forbidden):
            row = row._replace(renewal=None)
            raise
        finally:
            with engine.database.transaction("write") as sql:
                access.update_sign_in(sql, key_hash(secret), row)

    def _ended(self, cause: str) -> Unauthorized:
        return Unauthorized(f"Your sign-in has ended: {cause}. Run `innernet-tui login {self.url}`.")


def _claim_renewal(engine: Engine, hash: bytes, row: SignInRow) -> bool:
    """Only one request may renew: a provider that sees a refresh token twice takes it for stolen."""
    with engine.database.transaction("write") as sql:
        sql.lock(f"sign-in {row.id}")
        if access.sign_in_with_hash(sql, hash) != row:
            return False
        access.update_sign_in(sql, hash, row._replace(renewing_until=engine.clock() + _TIME_TO_RENEW))
        return True


def _renewed(row: SignInRow, tokens: Json, secret: str, now: int) -> SignInRow:
    """It lasts as long as the provider's access token, within our own limits."""
    if refresh_token := tokens.get("refresh_token"):
        row = row._replace(renewal=_cipher(secret).encrypt(str(refresh_token).encode()))
    seconds = str(tokens.get("expires_in"))
    lifetime = int(seconds) * 1000 if seconds.isdecimal() else _HOUR
    return row._replace(expires_at=now + min(lifetime, _LONGEST_RENEWABLE if row.renewal else _LONGEST_WITHOUT_RENEWAL))


def _cipher(secret: str) -> Fernet:
    """The store has only another hash of the secret, so a copy of the store gives nobody a refresh token."""
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(f"renewal {secret}".encode()).digest()))
