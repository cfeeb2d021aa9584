"""Asking a model at an OpenAI-compatible endpoint.

The request holds only what all of them accept. Reasoning models refuse `temperature` and `max_tokens`, and some
servers refuse a schema with `maxItems` or without `strict`.
"""

import json
import re
import ssl
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import httpx

from innernet_tui.engine.folding.model_prompt import INSTRUCTIONS, edits_in, question, quoted
from innernet_tui.engine.folding.settings import FoldSettings
from innernet_tui.errors import InvalidInput, Unavailable
from innernet_tui.model.captures import ModelEdit, ModelInput
from innernet_tui.model.limits import MB

_TRIES = 3


def ask(settings: FoldSettings, given: ModelInput) -> list[ModelEdit]:
    request = {
        "model": settings.model,
        "messages": [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": question(given)}],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "edits", "strict": True, "schema": _schema(given)},
        },
    }
    answer = _post(settings, request)
    try:
        choice = json.loads(answer)["choices"][0]
        was_cut, message = choice.get("finish_reason") == "length", choice["message"]
        reply = str(message.get("content") or message.get("refusal") or "")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Unavailable(f"The model's reply is not a chat completion: {_error_in(answer, settings)}") from None
    if was_cut:
        raise Unavailable("The model's reply was cut off at its length limit. Give it a larger context window.")
    return edits_in(reply)


def _schema(given: ModelInput) -> dict[str, Any]:
    text = {"type": "string"}
    fields = {
        "capture": {"type": "integer", "enum": [capture.number for capture in given.captures]},
        "page": {"type": "string", "enum": [page.name for page in given.pages]},
        "topic": text,
        "old": text,
        "new": text,
    }
    edit = {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
    edits = {"type": "array", "items": edit}
    return {"type": "object", "properties": {"edits": edits}, "required": ["edits"], "additionalProperties": False}


def _post(settings: FoldSettings, request: Mapping[str, Any]) -> bytes:
    url, is_loopback = _address(settings)
    where = f"The model at {url.netloc.decode()}"
    headers = {"Authorization": f"Bearer {settings.key}"} if settings.key else {}
    if settings.key and "api-version" in url.params:  # Azure
        headers["api-key"] = settings.key
    deadline = time.monotonic() + settings.timeout
    try:
        with _client(settings, is_loopback) as client:
            for tries_left in reversed(range(_TRIES)):
                with client.stream("POST", url, json=request, headers=headers) as response:
                    answer = _read(response, deadline, where)
                wait = _retry_after(response)
                if wait is None or not tries_left or time.monotonic() + wait > deadline:
                    break
                time.sleep(wait)
    except httpx.TimeoutException:
        raise Unavailable(f"{where} took more than {settings.timeout:g} seconds. Raise `timeout`.") from None
    except httpx.HTTPError as error:
        if _is_untrusted(error):
            raise Unavailable(
                f"{where} has a certificate that is not trusted here. Point SSL_CERT_FILE at its authority's."
            ) from None
        raise Unavailable(f"{where} cannot be reached: {quoted(str(error))}.") from None
    if not response.is_success:
        raise Unavailable(f"{where} answered {response.status_code}: {_error_in(answer, settings)}")
    return answer


def _client(settings: FoldSettings, is_loopback: bool) -> httpx.Client:
    try:
        # With a transport of its own, a client uses no proxy.
        return httpx.Client(timeout=settings.timeout, transport=httpx.HTTPTransport() if is_loopback else None)
    except (ImportError, ValueError):
        raise Unavailable(
            "The proxy in ALL_PROXY or HTTPS_PROXY cannot be used. For SOCKS, install `httpx[socks]`; or unset it."
        ) from None
    except OSError as error:
        raise Unavailable(f"Cannot read the certificates that SSL_CERT_FILE names: {error}.") from None


def _read(response: httpx.Response, deadline: float, where: str) -> bytes:
    answer = bytearray()
    for chunk in response.iter_bytes():
        answer += chunk
        if len(answer) > MB:
            raise Unavailable(f"{where} sent more than 1 MB.")
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("")
    return bytes(answer)


def _retry_after(response: httpx.Response) -> float | None:
    """The seconds to wait, if the endpoint is only busy."""
    if response.status_code not in (429, 503):
        return None
    given = response.headers.get("Retry-After", "")
    if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", given):
        return float(given)
    return 1.0 if given else None  # a date


def _is_untrusted(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def _error_in(answer: bytes, settings: FoldSettings) -> str:
    """The endpoint's own message. Some repeat the key in it."""
    said = answer.decode(errors="replace")
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        error = json.loads(said)["error"]
        said = str(error["message"] if isinstance(error, dict) else error)
    if settings.key:
        said = said.replace(settings.key, "[masked]")
    return quoted(said) or "no reason given. Check its url, model and key."


def _address(settings: FoldSettings) -> tuple[httpx.URL, bool]:
    """Where completions are asked for, and whether that is on this machine."""
    try:
        url = httpx.URL(settings.url)
        url = url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions")
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise InvalidInput("The model's url is not one. Write it like http://127.0.0.1:8080/v1.")
    is_loopback = bool(re.fullmatch(r"localhost|::1|127(?:\.\d+){3}", url.host))
    if not (settings.key.isascii() and settings.key.isprintable()):
        raise InvalidInput("The model's key has characters that no key has. Copy it again.")
    if (settings.key or url.userinfo) and url.scheme == "http" and not is_loopback:
        raise InvalidInput("The model's key is never sent over plain HTTP beyond this machine. Use an https url.")
    return url, is_loopback
