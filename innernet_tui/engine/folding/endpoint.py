"""Asking a model at an OpenAI-compatible endpoint about every capture that waits for it.

The request holds only what all endpoints accept. Reasoning models refuse `temperature` and `max_tokens`, and some
servers refuse a schema with `maxItems` or without `strict`.
"""

import json
import os
import re
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import httpx

from innernet_tui.engine.folding import model_fold, review_branch
from innernet_tui.engine.folding.model_fold import INSTRUCTIONS, edits_in, question, quoted
from innernet_tui.engine.folding.settings import FoldSettings
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import captures
from innernet_tui.engine.store.captures import FoldTurn
from innernet_tui.engine.store.projects import Tx
from innernet_tui.errors import InnernetError, InvalidInput, Unavailable
from innernet_tui.model.captures import Folded, ModelEdit, ModelInput
from innernet_tui.model.limits import MB

_TRIES = 3
_TURN_SECONDS = 30
_FAILURES_IN_A_ROW = 2  # one may be the batch's fault; two mean that the endpoint is down
_QUESTION_BYTES = 8000  # with the instructions and the reply, this fits Ollama's default window of 4,096 tokens


class _Busy(Exception):
    """Another process has the turn. It goes on until nothing waits, so it will take these captures too."""


class ModelTurn:
    """One process asks at a time, across servers."""

    def __init__(self, scope: Scope, settings: FoldSettings) -> None:
        self._scope = scope
        self._settings = settings
        self._holder = os.urandom(8).hex()
        self._tried: set[int] = set()
        self._failure: InnernetError | None = None
        self._failures_in_a_row = 0

    def run(self, *, retry: bool) -> Folded:
        """With `retry`, captures that it failed on before are sent again."""
        done = Folded(None)
        try:
            while numbers := self._next_batch(retry):
                folded = self._fold(numbers)
                done = replace(done.then(folded), captures=done.captures + folded.captures)
        except _Busy:
            return replace(done, busy=True)
        except BaseException:
            with suppress(InnernetError, _Busy), self._scope.writing() as tx:
                self._take_turn(tx)
                captures.set_turn(tx, FoldTurn())
            raise
        if self._failure:
            raise self._failure
        return done

    def _next_batch(self, retry: bool) -> list[int]:
        """The turn ends in the transaction that finds nothing waiting, so no capture falls between two turns."""
        with self._scope.writing() as tx:
            self._take_turn(tx)
            numbers = model_fold.marked(tx, model_fold.WAITS, self._tried)
            if retry and not numbers:
                numbers = model_fold.marked(tx, model_fold.FAILED, self._tried)
            if numbers and self._failures_in_a_row < _FAILURES_IN_A_ROW:
                self._tried.update(numbers)
                return numbers
            failure = str(self._failure or "") if self._tried else captures.turn(tx).failure
            captures.set_turn(tx, FoldTurn(failure=failure))
            return []

    def _fold(self, numbers: list[int]) -> Folded:
        scope = self._scope
        try:
            with self._renewing_the_turn():
                given = model_fold.input_for(scope, numbers, _QUESTION_BYTES)
                edits = _ask(self._settings, given) if given.pages else []
        except (Unavailable, InvalidInput) as error:
            self._failure = type(error)(f"{error} (The rules folded the captures. Fold again to ask again.)")
            self._failures_in_a_row += 1
            with scope.writing() as tx:
                self._take_turn(tx)
                model_fold.mark_failed(scope, tx, numbers)
            return Folded(None)
        self._failures_in_a_row = 0
        with scope.writing() as tx:
            self._take_turn(tx)
            if model_fold.are_read(tx, numbers):  # by a process that took over while this one was stalled
                return Folded(None)
            done = model_fold.take_edits(scope, tx, numbers, [page.name for page in given.pages], edits)
            may_merge = self._settings.merge and not scope.is_protected(tx)
            branch = done.review or ""
            is_the_models = branch.startswith(review_branch.FOR_A_MODEL.name)
            if may_merge and is_the_models and review_branch.merge_if_clean(scope, tx, branch):
                return replace(done, review=None)
            return done

    def _take_turn(self, tx: Tx) -> None:
        """A turn is short and is renewed, so that one left by a killed process soon runs out."""
        turn, now = captures.turn(tx), self._scope.clock()
        if turn.holder != self._holder and turn.expires_at > now:
            raise _Busy
        captures.set_turn(tx, FoldTurn(self._holder, now + _TURN_SECONDS * 1000, turn.failure))

    @contextmanager
    def _renewing_the_turn(self) -> Iterator[None]:
        done = threading.Event()

        def keep_renewing() -> None:
            while not done.wait(_TURN_SECONDS / 3):
                with suppress(InnernetError, _Busy), self._scope.writing() as tx:
                    self._take_turn(tx)

        renewer = threading.Thread(target=keep_renewing, daemon=True)
        renewer.start()
        try:
            yield
        finally:
            done.set()
            renewer.join()


def _ask(settings: FoldSettings, given: ModelInput) -> list[ModelEdit]:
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
