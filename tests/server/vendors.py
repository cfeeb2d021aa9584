"""Stand-ins for the providers that teams have, each answering as its documentation or its source says.

They answer at the providers' own URLs, in place of the network.
"""

import time
from urllib.parse import parse_qsl, urlencode

import httpx
import jwt
from cryptography.hazmat.primitives.asymmetric import ec

TENANT = "aaaabbbb-0000-cccc-1111-dddd2222eeee"
CLIENT = "innernet"


class StandIn:
    """`person` is what it knows of whoever is at the browser. `refusal` is its answer to a refresh token."""

    issuer: str
    scopes = ("openid", "email", "offline_access")
    audiences = ()  # what the manual gives as --oidc-audience
    more = ()  # further endpoints
    dead_token = (400, {"error": "invalid_grant"})

    def __init__(self, **person):
        self.person = {"sub": "ada-1", "email": "ada@example.com", "email_verified": True} | person
        self.refusal, self.asked = None, {}
        self._key = ec.generate_private_key(ec.SECP256R1())

    def signed(self, **claims):
        claims = {"iss": self.issuer, "exp": time.time() + 600} | claims
        return jwt.encode({name: value for name, value in claims.items() if value is not None}, self._key, "ES256")

    def id_token(self):
        return self.signed(aud=CLIENT, nonce=self.asked.get("nonce"), **self.person)

    def user_info(self):
        return self.person

    def authorize(self):
        return {"code": "a-code"}

    def answer(self, request):
        match str(request.url.copy_with(query=None)).removeprefix(self.issuer):
            case "/.well-known/openid-configuration":
                names = ("authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri", *self.more)
                endpoints = {name: f"{self.issuer}/{name}" for name in names}
                return httpx.Response(200, json={"issuer": self.issuer, "scopes_supported": self.scopes, **endpoints})
            case "/jwks_uri":
                key = jwt.algorithms.ECAlgorithm.to_jwk(self._key.public_key(), as_dict=True)
                return httpx.Response(200, json={"keys": [key]})
            case "/authorization_endpoint":
                self.asked = dict(request.url.params)
                outcome = urlencode({"state": self.asked["state"], **self.authorize()})
                return httpx.Response(302, headers={"location": f"{self.asked['redirect_uri']}?{outcome}"})
            case "/token_endpoint":
                if self.refusal and "refresh_token" in dict(parse_qsl(request.read().decode())):
                    return httpx.Response(self.refusal[0], json=self.refusal[1])
                tokens = {"access_token": "a", "refresh_token": "a-refresh-token", "id_token": self.id_token()}
                return httpx.Response(200, json=tokens)
            case "/userinfo_endpoint":
                return httpx.Response(200, json=self.user_info())
        return httpx.Response(404)


class Entra(StandIn):
    issuer = f"https://login.microsoftonline.com/{TENANT}/v2.0"
    dead_token = (400, {"error": "interaction_required", "error_description": "AADSTS50076: use MFA"})

    def __init__(self, **person):
        super().__init__(**{"email_verified": None, "oid": "object-1", "tid": TENANT} | person)

    def authorize(self):
        if self.asked.get("prompt") == "consent":
            return {"error": "access_denied", "error_description": "AADSTS90094: needs an administrator"}
        return super().authorize()

    def access_token(self, metadata):
        scope = f"{metadata['resource']}/access"
        audience = CLIENT if scope in metadata["scopes_supported"] else "https://graph.microsoft.com"
        return self.signed(**self.person | {"sub": "pairwise-2", "aud": audience, "scp": "access"})


class Google(StandIn):
    issuer = "https://accounts.google.com"
    scopes = ("openid", "email", "profile")
    audiences = ("agent",)

    def __init__(self, **person):
        super().__init__(**{"hd": "example.com"} | person)

    def access_token(self, _metadata):
        return "ya29.for.agent"

    def answer(self, request):
        if request.url.copy_with(query=None) != "https://oauth2.googleapis.com/tokeninfo":
            return super().answer(request)
        start, _, client = request.url.params["access_token"].rpartition(".")
        if start != "ya29.for":
            return httpx.Response(400, json={"error": "invalid_token"})
        about = {"sub": self.person["sub"], "email": self.person["email"], "email_verified": "true"}
        return httpx.Response(200, json={"aud": client, "azp": client, "expires_in": "3568", **about})


class Okta(StandIn):
    issuer = "https://example.okta.com/oauth2/default"

    def id_token(self):
        """Whether the address is verified is only in the user info."""
        return self.signed(aud=CLIENT, nonce=self.asked["nonce"], sub=self.person["sub"], email=self.person["email"])

    def access_token(self, metadata):
        scopes = metadata["scopes_supported"]
        return self.signed(
            aud=metadata["resource"], sub=self.person["email"], uid=self.person["sub"], cid="a", scp=scopes
        )


class Keycloak(StandIn):
    issuer = "https://id.example.com/realms/team"
    more = ("introspection_endpoint",)
    introspected = None

    def access_token(self, metadata):
        """With the audience mapper that the manual asks for."""
        return self.signed(aud=[metadata["resource"], "account"], **self.person)

    def answer(self, request):
        if request.url.path.endswith("/introspection_endpoint"):
            return httpx.Response(200, json=self.introspected)
        return super().answer(request)


class Dex(StandIn):
    issuer = "https://id.example.com/dex"
    audiences = ("agent",)
    dead_token = (400, {"error": "invalid_request", "error_description": "Refresh token expired."})

    def access_token(self, _metadata):
        return self.signed(aud="agent", **self.person)
