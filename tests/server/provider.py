"""An OpenID Connect provider on loopback: oidc-provider-mock, taught to give JWT access tokens for a `resource`."""

import threading
import time

import flask
import httpx
import jwt
import oidc_provider_mock
from cryptography.hazmat.primitives.asymmetric import ec
from werkzeug.serving import make_server


class RunningProvider:
    """Set `is_down` for an outage, and `lifetime` for the seconds that its next tokens last."""

    def __init__(self):
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.is_down, self.lifetime, self.subject, self.renewals = False, 3600, None, 0
        app = oidc_provider_mock.app()
        app.before_request(lambda: ("Down.", 503) if self.is_down else None)
        app.after_request(self._amend)
        self._server = make_server("127.0.0.1", 0, app, threaded=True)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.http = httpx.Client(trust_env=False, verify=False)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,)).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self.http.close()

    def be(self, subject, email, verified=True):
        """The person who is at the browser from now on."""
        self.subject, self._claims = subject, {"email": email, "email_verified": verified}
        self.http.put(f"{self.url}/users/{subject}", json=self._claims).raise_for_status()

    def browse(self, link):
        """Follow a link as a browser would, signing in on the way. Returns the last page."""
        reply = self.http.get(link, follow_redirects=True)
        if str(reply.url).startswith(self.url):
            reply = self.http.post(reply.url, data={"sub": self.subject}, follow_redirects=True)
        return reply

    def token(self, audience, key=None, algorithm="ES256", **changed):
        claims = {"iss": self.url, "sub": self.subject, "aud": audience, "exp": time.time() + 60, **self._claims}
        return jwt.encode(claims | changed, self.key if key is None else key, algorithm, {"kid": "access"})

    def _amend(self, response):
        if response.status_code != 200 or not response.is_json:
            return response
        body, form = response.json, flask.request.form
        if "keys" in body:
            body["keys"].append(
                jwt.algorithms.ECAlgorithm.to_jwk(self.key.public_key(), as_dict=True) | {"kid": "access"}
            )
        if "issuer" in body:
            body["code_challenge_methods_supported"] = ["S256"]
        if "access_token" in body:
            body["expires_in"] = self.lifetime
            self.renewals += "refresh_token" in form
            if "resource" in form:
                body["access_token"] = self.token(form["resource"])
        response.set_data(flask.json.dumps(body))
        return response
