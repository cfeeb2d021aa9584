"""Talking to the provider: its endpoints, its signing keys, and the tokens that it gives."""

import logging
import time
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

import httpx
import jwt

from innernet_tui.errors import InnernetError, Unauthorized
from innernet_tui.remote.address import is_loopback
from innernet_tui.server.sign_in.settings import ProviderSettings, is_safe_url

log = logging.getLogger("innernet")
Json = dict[str, Any]

WAIT_SECONDS = 4
_REST_AFTER_A_FAILURE_SECONDS = 3
_KEYS_KEPT_SECONDS = 3600
_KEYS_ASKED_AT_MOST_EVERY_SECONDS = 5
_CLOCK_SKEW_SECONDS = 60
# Only those with a public key. With HS256, whoever knows the provider's public key could sign.
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]


class ProviderDown(InnernetError):
    code = "unavailable"


class Provider:
    """Nothing is fetched until it is needed, so the server starts, and takes keys, while the provider is down."""

    def __init__(self, settings: ProviderSettings) -> None:
        self._settings = settings
        self.issuer = settings.issuer  # until its metadata says whether it ends with a slash
        self._http = httpx.Client(timeout=WAIT_SECONDS, trust_env=not is_loopback(urlsplit(self.issuer).hostname or ""))
        self._metadata: Json | None = None
        self._keys: list[Json] = []
        self._keys_fetched_at = self._failed_at = float("-inf")

    def metadata(self) -> Json:
        if self._metadata is None:
            found = self._get(self._settings.issuer.rstrip("/") + "/.well-known/openid-configuration")
            if str(found.get("issuer")).rstrip("/") != self._settings.issuer.rstrip("/"):
                raise self._fault(f"it calls itself {found.get('issuer')!r:.200}, so give that as --oidc-issuer")
            for name in ("authorization_endpoint", "token_endpoint", "jwks_uri"):
                if not is_safe_url(found.get(name)):
                    raise self._fault(f"its metadata has no https:// {name}")
            self.issuer, self._metadata = found["issuer"], found
        return self._metadata

    def authorization_url(self, **parameters: str) -> str:
        metadata = self.metadata()
        # Without `prompt=consent` a provider gives no refresh token. Google has its own word for `offline_access`.
        query = {"response_type": "code", "client_id": self._settings.client_id, "prompt": "consent", **parameters}
        if "offline_access" in metadata.get("scopes_supported", ()):
            query["scope"] = "openid email offline_access"
        else:
            query |= {"scope": "openid email", "access_type": "offline"}
        endpoint = metadata["authorization_endpoint"]
        return f"{endpoint}{'&' if '?' in endpoint else '?'}{urlencode(query)}"

    def tokens(self, **grant: str) -> Json | None:
        """None if the provider refuses the code or the refresh token itself."""
        status, reply = self._post(self.metadata()["token_endpoint"], grant)
        if status == 200:
            return reply
        if reply.get("error") in ("invalid_grant", "access_denied"):
            return None
        raise self._fault(
            f"it refuses this server ({reply.get('error', status)!s:.80}): check its client id and secret"
        )

    def verified_claims(self, token: str, audiences: Sequence[str]) -> Json:
        """The claims of a JWT that this provider signed, for one of these audiences, and that has not expired."""
        try:
            header = jwt.get_unverified_header(token)
            if header.get("alg") not in _ALGORITHMS:
                raise jwt.InvalidAlgorithmError("it is not signed with a public key")
            key = jwt.PyJWK(self._signing_key(header.get("kid")), header["alg"])
            claims: Json = jwt.decode(
                token,
                key,
                _ALGORITHMS,
                audience=list(audiences),
                issuer=self.issuer,
                leeway=_CLOCK_SKEW_SECONDS,
                options={"require": ["exp", "iss", "aud", "sub"]},
            )
            if float(claims["exp"]) <= time.time():  # the leeway is for a token that seems to come from the future
                raise jwt.ExpiredSignatureError("it has expired")
        except (jwt.PyJWTError, TypeError, ValueError) as error:
            raise Unauthorized(
                f"This is no token for this server ({str(error).lower()[:100]}). Sign in again."
            ) from None
        return claims

    def introspected_claims(self, token: str, audiences: Sequence[str]) -> Json:
        """The same for an opaque token, which only the provider can read."""
        endpoint = self.metadata().get("introspection_endpoint")
        claims: Json = {}
        if is_safe_url(endpoint):
            _status, claims = self._post(str(endpoint), {"token": token, "token_type_hint": "access_token"})
        given = claims.get("aud")
        is_ours = any(one in audiences for one in (given if isinstance(given, list) else [given]))
        is_access = str(claims.get("token_type")).lower() in ("bearer", "access_token")
        if not (claims.get("active") is True and is_ours and is_access and claims.get("sub")):
            raise Unauthorized("This is neither a key nor a live token for this server. Sign in again.")
        return claims

    def user_info(self, access_token: str) -> Json:
        endpoint = self.metadata().get("userinfo_endpoint")
        if not is_safe_url(endpoint):
            return {}
        status, reply = self._send("GET", str(endpoint), headers={"authorization": f"Bearer {access_token}"})
        return reply if status == 200 else {}

    def _signing_key(self, id: object) -> Json:
        """An unknown id may be a new key's. Known keys go on working while the provider is down."""

        def matching() -> list[Json]:
            return [key for key in self._keys if id in (None, key.get("kid")) and key.get("use", "sig") == "sig"]

        age = time.monotonic() - self._keys_fetched_at
        if age > (_KEYS_KEPT_SECONDS if matching() else _KEYS_ASKED_AT_MOST_EVERY_SECONDS):
            try:
                keys = self._get(self.metadata()["jwks_uri"]).get("keys", ())
                self._keys, self._keys_fetched_at = [key for key in keys if isinstance(key, dict)], time.monotonic()
            except ProviderDown:
                if not matching():
                    raise
        if not matching():
            raise jwt.InvalidKeyError("the provider did not sign it")
        return matching()[0]

    def _get(self, url: str) -> Json:
        status, reply = self._send("GET", url)
        if status != 200 or not reply:
            raise self._fault(f"{url} gives no JSON (status {status})")
        return reply

    def _post(self, url: str, form: Mapping[str, str]) -> tuple[int, Json]:
        """As this server's client."""
        id, secret = self._settings.client_id, self._settings.client_secret
        methods = self.metadata().get("token_endpoint_auth_methods_supported", ["client_secret_basic"])
        if secret and "client_secret_basic" in methods:
            return self._send("POST", url, data=form, auth=(quote(id, safe=""), quote(secret, safe="")))
        return self._send("POST", url, data={**form, "client_id": id} | ({"client_secret": secret} if secret else {}))

    def _send(self, method: str, url: str, **options: Any) -> tuple[int, Json]:
        if time.monotonic() < self._failed_at + _REST_AFTER_A_FAILURE_SECONDS:  # or every request would wait its turn
            raise _down()
        try:
            reply = self._http.request(method, url, **options)
            if reply.status_code >= 500 or reply.status_code == 429:
                raise httpx.HTTPError(f"status {reply.status_code}")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            self._failed_at = time.monotonic()
            raise self._fault(f"it cannot be reached ({error or type(error).__name__})") from None
        try:
            body = reply.json()
        except ValueError:
            body = None
        return reply.status_code, body if isinstance(body, dict) else {}

    def _fault(self, cause: str) -> ProviderDown:
        log.error("Nobody can sign in through %s: %s.", self._settings.issuer, cause)
        return _down()


def _down() -> ProviderDown:
    return ProviderDown("The server cannot use its sign-in provider just now; its log says why. Keys still work.")
