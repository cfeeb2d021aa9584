"""Talking to the provider: its endpoints, its signing keys, and the tokens that it gives."""

import logging
import re
import time
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

import httpx
import jwt

from innernet_tui.errors import InnernetError, Unauthorized
from innernet_tui.remote.address import is_loopback
from innernet_tui.server.sign_in.settings import ProviderSettings, is_safe_url
from innernet_tui.server.sign_in.vendors import GOOGLE, GOOGLE_TOKEN_INFO, Json, entra_tenant

log = logging.getLogger("innernet")

WAIT_SECONDS = 4
_REST_AFTER_A_FAILURE_SECONDS = 3
_KEYS_KEPT_SECONDS = 3600
_KEYS_ASKED_AT_MOST_EVERY_SECONDS = 5
_CLOCK_SKEW_SECONDS = 60
# Only those with a public key. With HS256, whoever knows the provider's public key could sign.
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
_NOT_ONE_PERSON_S_ERRORS = (
    "invalid_client",
    "unauthorized_client",
    "unsupported_grant_type",
    "temporarily_unavailable",
)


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
        if entra_tenant(self.issuer):
            del query["prompt"]  # Entra needs none, and might ask for an administrator each time
            query["scope"] = "openid email profile offline_access"  # `oid` and `tid` come with `profile`
        elif "offline_access" in metadata.get("scopes_supported", ()):
            query["scope"] = "openid email offline_access"
        else:
            query |= {"scope": "openid email", "access_type": "offline"}
        endpoint = metadata["authorization_endpoint"]
        return f"{endpoint}{'&' if '?' in endpoint else '?'}{urlencode(query)}"

    def tokens(self, **grant: str) -> Json | None:
        """None if the provider refuses the code or the refresh token itself.

        The standard's word for that is `invalid_grant`. Dex says `invalid_request`, Entra may say
        `interaction_required`, and Glewlwyd gives a bare 400.
        """
        status, reply = self._post(self.metadata()["token_endpoint"], grant)
        if status == 200:
            return reply
        error = reply.get("error")
        said = f"{status} {error or ''} {reply.get('error_description', '')}".strip()
        sent = re.escape(grant.get("refresh_token") or grant["code"])
        said = re.sub(rf"(?<!\w){sent}(?!\w)", "…", said)[:300]  # some providers quote it
        is_one_person_s = status == 400 or error in (
            "invalid_grant",
            "invalid_request",
            "invalid_code",
            "access_denied",
        )
        if not is_one_person_s or error in _NOT_ONE_PERSON_S_ERRORS:
            raise self._fault(f"it refuses this server ({said!r}): check its client id and secret")
        log.info("The provider refused one person's %s: %r", grant["grant_type"], said)
        return None

    def id_claims(self, tokens: Json) -> Json:
        return self._signed_claims(str(tokens.get("id_token")), [self._settings.client_id])

    def access_claims(self, token: str, audiences: Sequence[str]) -> Json:
        """The claims of a live access token that this provider gave for one of these audiences."""
        if not token.isascii() or not token.isprintable():
            raise _not_ours("it has characters that no token has")
        if not _is_jwt(token):
            return self._opaque_claims(token, audiences)
        if not entra_tenant(self.issuer):
            return self._signed_claims(token, audiences)
        # Entra names an API by its client id, as it does in an ID token. Only a person's access token has `scp`.
        claims = self._signed_claims(token, [*audiences, self._settings.client_id])
        if not claims.get("scp"):
            raise _not_ours("it has no `scp`, so it is an ID token or an application's")
        return claims

    def _signed_claims(self, token: str, audiences: Sequence[str]) -> Json:
        try:
            header = jwt.get_unverified_header(token)
            if header.get("alg") not in _ALGORITHMS:
                raise jwt.InvalidAlgorithmError("it is not signed with a public key")
            key = jwt.PyJWK(self._signing_key(header.get("kid")), header["alg"])
            claims: Json = jwt.decode(
                token,
                key,
                _ALGORITHMS,
                leeway=_CLOCK_SKEW_SECONDS,
                options={"require": ["exp", "iss", "sub"], "verify_aud": False},
            )
            if float(claims["exp"]) <= time.time():  # the leeway is for a token that seems to come from the future
                raise jwt.ExpiredSignatureError("it has expired")
        except (jwt.PyJWTError, TypeError, ValueError) as error:
            raise _not_ours(str(error).lower()) from None
        is_google_s_short_name = (self.issuer, claims["iss"]) == (GOOGLE, "accounts.google.com")
        if claims["iss"] != self.issuer and not is_google_s_short_name:
            raise _not_ours(f"its issuer is {claims['iss']!r}, not {self.issuer}")
        _require_audience(claims, audiences)
        return claims

    def _opaque_claims(self, token: str, audiences: Sequence[str]) -> Json:
        """Only the provider can read such a token. Google has its own way to ask, and gives `hd` only as user info."""
        endpoint = self.metadata().get("introspection_endpoint")
        if self.issuer == GOOGLE:
            status, claims = self._send("GET", GOOGLE_TOKEN_INFO, params={"access_token": token})
            is_live, audiences = status == 200, [*audiences, self._settings.client_id]
        elif is_safe_url(endpoint):
            status, claims = self._post(str(endpoint), {"token": token, "token_type_hint": "access_token"})
            is_access = str(claims.get("token_type")).lower() in ("bearer", "access_token")
            is_live = claims.get("active") is True and is_access
        else:
            raise _not_ours("it is not a JWT, and the provider has no introspection endpoint")
        if not (is_live and claims.get("sub")):
            raise _not_ours(f"the provider does not know it as a person's live access token (status {status})")
        _require_audience(claims, audiences)
        return claims | {"hd": self.user_info(token).get("hd")} if self.issuer == GOOGLE else claims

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
            body = _json_object(reply)
            # Dex answers 500 with `invalid_request` for one person whom the directory behind it no longer has.
            if reply.status_code == 429 or (reply.status_code >= 500 and body.get("error") != "invalid_request"):
                raise httpx.HTTPError(f"status {reply.status_code}")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            self._failed_at = time.monotonic()
            raise self._fault(f"it cannot be reached ({error or type(error).__name__})") from None
        return reply.status_code, body

    def _fault(self, cause: str) -> ProviderDown:
        log.error("Nobody can sign in through %s: %s.", self._settings.issuer, cause)
        return _down()


def _require_audience(claims: Json, audiences: Sequence[str]) -> None:
    given = claims.get("aud") or []
    if not any(one in audiences for one in (given if isinstance(given, list) else [given])):
        raise _not_ours(f"its audience is {given!r:.100}, not {audiences[0]}")


def _is_jwt(token: str) -> bool:
    """Its header is a JSON object in base 64. An opaque token may have two dots too, as some of Google's do."""
    return token.startswith("ey") and token.count(".") == 2


def _json_object(reply: httpx.Response) -> Json:
    try:
        body = reply.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _not_ours(cause: str) -> Unauthorized:
    return Unauthorized(f"This is no key, and no token for this server: {cause[:200]}. Sign in again.")


def _down() -> ProviderDown:
    return ProviderDown("The server cannot use its sign-in provider just now; its log says why. Keys still work.")
