"""Finding what is surely a secret, so that it is stopped before the log keeps it for ever.

This errs towards letting text through, as a stop interrupts someone. `secret_masking.mask` errs the other way.
"""

import re
import string
from base64 import urlsafe_b64decode
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from innernet_tui.errors import SecretFound
from innernet_tui.model.limits import NAME_CHARACTERS
from innernet_tui.text.lines import new_lines
from innernet_tui.text.secret_rules import KEY_START, RULES, Rule

MASK = "[masked]"
ALLOW = "not-a-secret"
_ALLOW_MARKS = (ALLOW, "gitleaks:allow", "pragma: allowlist secret")  # other scanners' marks mean the same

# Between a key's first line and its body: line ends, also as JSON escapes them, indentation, and `Name: value` lines.
_KEY_BODY = (
    r"(?:[\s>\"'+,#]|\\+[nr]|[A-Za-z-]{4,20}: [^\n\\]{0,100}+){0,200}+"
    r"(?P<body>[A-Za-z0-9+/]{40,}+(?:(?:[\s>\"',#]|\\+[nr]){1,200}+[A-Za-z0-9+/=]{16,}+)*+)"
    r"(?:[^-]{0,200}+-----END[ A-Z0-9]{0,60}-----)?"
)
_PLACEHOLDER_WORDS = r"(?i:example|placeholder|redacted|changeme|your[_-]?(?:api|key|token|secret|access)|xxxxxx)"
_STANDS_FOR_A_PASSWORD = (
    r"(?i:p[a@4][s$5]{2}w|s[e3]cr[e3]t)"
    r"|^\$[A-Z_0-9]+$|^\$[a-z_]+$|[$#%]\{|[$%]\(|\{\{|^[<{\[].*[>}\]]$"  # a variable
    r"|\.\.\.|…|\*\*\*"
)
_WORD_OR_NUMBER = (
    r"(?:[A-Z]|(?<![a-z]))(?=[a-z]*[aeiouy])(?![a-z]*?[b-df-hj-np-tv-xz]{4})[a-z]{3,}+"  # no four consonants in a row
    r"|(?<![A-Za-z0-9])[A-Z]{2,9}+(?![a-z0-9])"
    r"|\d{4,}"
)
_FEWEST_RANDOM_CHARACTERS = 12
_SHORTEST_SECRET = 16  # with its prefix
_SHORTEST_HALF = 30
_NEAR = 200  # characters
_FARTHEST_MARK = 10_000
_NAME_PART = r"[A-Z]{2,15}+|(?:[A-Z]?[a-z]{1,18}+|[A-Z]|\d{1,4}+)(?:[A-Z][a-z]{2,14}+)*+"  # HTTP, readTimeout, 2026
_WORDS_AND_DATES = re.compile(rf"(?:(?:{_NAME_PART})?+(?:[_-]|\Z))++")

_BY_PREFIX = [(prefix, rule) for rule in RULES if rule.sure for prefix in rule.prefixes.split()]
_HALVES = [rule for rule in RULES if rule.near]
_ANY_HALF = re.compile("|".join(rule.sure for rule in _HALVES))


class Secret(NamedTuple):
    """`text[start:end]` is all of it. `is_allowed` if its writer marked it as no secret."""

    what: str
    start: int
    end: int
    is_allowed: bool


def find_secrets(text: str) -> list[Secret]:
    """In the order of the text, less obvious placeholders."""
    if len(text) < _SHORTEST_SECRET:
        return []
    found: list[Secret] = []
    for secret in sorted([*_private_keys(text), *_tokens(text), *_halves(text)], key=lambda one: (one.start, -one.end)):
        if not found or secret.start >= found[-1].end:
            found.append(secret)
        elif secret.end > found[-1].end:
            found[-1] = found[-1]._replace(end=secret.end)
    return found


_find_in_a_name = lru_cache(maxsize=4096)(find_secrets)  # each commit to a page checks its name again


def may_add_a_secret(text: str, stored: str) -> bool:
    """False if an edit surely adds none. Most edits add few lines, so this is quicker than searching the text."""
    if not stored:
        return bool(find_secrets(text))
    added = "\n".join(new_lines(text, stored))
    # Both a private key and the half of a pair are known by other lines than their own.
    needs_them = "PRIVATE KEY" in text or any(_shaped_like_a_half(added))
    return bool(find_secrets(text if needs_them else added))


def refuse_secrets(text: str, where: str, known: Callable[[], Iterable[str]] = tuple) -> None:
    """Raise `SecretFound` for the first secret in `text`, which the message calls `where`: "the page 'plans'".

    One that stands in any of the `known` texts passes: it is already stored, and stopping an edit would not take
    it out. `known` is called only if there is a secret.
    """
    found = _find_in_a_name(text) if len(text) <= NAME_CHARACTERS else find_secrets(text)
    secrets = [secret for secret in found if not secret.is_allowed]
    stored = list(known()) if secrets else []
    for secret in secrets:
        if not any(text[secret.start : secret.end] in other for other in stored):
            line = text.count("\n", 0, secret.start) + 1
            raise SecretFound(
                f"Line {line} of {where} holds what looks like {secret.what}, so it was not stored. "
                f"Take it out or, if it is no secret, write {ALLOW} on that line."
            )


def without_secrets(text: str, *, keep_allowed: bool = False) -> str:
    """The text with a mask in place of each secret. For text that is copied, where nobody is there to ask."""
    # A mask is short, so it can bring a pair's half near to its name. Hence the second look.
    while spans := [(one.start, one.end) for one in find_secrets(text) if not (keep_allowed and one.is_allowed)]:
        text = with_masks(text, spans)
    return text


def with_masks(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Spans that overlap get one mask."""
    parts, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            parts += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*parts, text[done:]])


def _private_keys(text: str) -> Iterator[Secret]:
    """A first line with no body after it is how documentation shows a key."""
    if "PRIVATE KEY" not in text:
        return
    for key in re.finditer(KEY_START + _KEY_BODY, text):
        body = key["body"]
        is_cut_short = len(body) < 200 and text[key.end("body") :][:40].lstrip().startswith(("...", "…"))
        if not is_cut_short and not _is_placeholder(body[:200]):
            # The mark may stand on the line above, because on a key's own line it would spoil the key.
            before = text[max(key.start() - 500, 0) : key.start()].split("\n")[-2:]
            after = text[key.start() : key.start() + _FARTHEST_MARK].partition("\n")[0]
            yield Secret("a private key", key.start(), key.end(), _is_marked("".join(before) + after))


def _tokens(text: str) -> Iterator[Secret]:
    words = _words_worth_a_look(text)
    together = " ".join(set(words.values()))
    for prefix, rule in [one for one in _BY_PREFIX if one[0] in together] if words else ():
        pattern = _pattern(prefix, rule.sure)
        for offset, word in words.items():
            for token in pattern.finditer(word):
                if not _is_made_up(token, prefix):
                    start, end = token.span(token.lastindex or 0)
                    yield _secret(rule, text, offset + start, offset + end)


def _halves(text: str) -> Iterator[Secret]:
    for start, end in _shaped_like_a_half(text):
        word, around = text[start:end], text[max(start - _NEAR, 0) : end + _NEAR]
        for rule in _HALVES:
            if re.fullmatch(rule.sure, word) and re.search(rule.near, around) and not _is_placeholder(word):
                yield _secret(rule, text, start, end)


def _secret(rule: Rule, text: str, start: int, end: int) -> Secret:
    before, after = text[max(start - _FARTHEST_MARK, 0) : start], text[end : end + _FARTHEST_MARK]
    return Secret(rule.what, start, end, _is_marked(before.rpartition("\n")[2] + after.partition("\n")[0]))


@cache
def _pattern(prefix: str, rest: str) -> re.Pattern[str]:
    """A token may follow `_` (Markdown's emphasis), `%3D` in a URL, or `\\n` in JSON, but no other letter or digit.

    That is checked by looking back from after the prefix, as a pattern that starts with plain text is found faster.
    """
    start = re.escape(prefix)
    edge = rf"(?:(?<![A-Za-z0-9]{start})|(?<=\\[nrt]{start})|(?<=%[0-9A-F]{{2}}{start}))"
    return re.compile(start + (edge if prefix[0].isalnum() else "") + rest, re.ASCII)


def _without_images(word: str) -> str:
    """Enough base64 holds any short prefix by chance. Offsets stay true."""
    if ";base64," not in word:
        return word
    return re.sub(";base64,[A-Za-z0-9+/=]+", lambda data: " " * len(data[0]), word)


def _words_worth_a_look(text: str) -> dict[int, str]:
    """By offset. A token has no space in it and a long run of random characters, which few words of prose have."""
    runs = _runs(text, "_-~", _SHORTEST_SECRET)
    places = [start for start, end in runs if not _WORDS_AND_DATES.fullmatch(text, start, end)]
    for sign in ("@", "password="):  # a password may be shorter
        if sign in text:
            places += [found.start() for found in re.finditer(sign, text)]
    spaced = text.replace("\n", " ") + " " if places else ""
    words, end = {}, 0
    for at in sorted(places):
        if at >= end:
            start, end = spaced.rfind(" ", 0, at) + 1, spaced.find(" ", at)
            words[start] = _without_images(text[start:end])
    return words


def _shaped_like_a_half(text: str) -> Iterator[tuple[int, int]]:
    for start, end in _runs(text, "+/", _SHORTEST_HALF):
        found = _ANY_HALF.fullmatch(text, start + text.startswith("\\n", start - 1), end)  # less JSON's line end
        if found and not (found[0].islower() or found[0].isupper()) and _is_random(found[0]):  # a hash has one case
            yield found.span()


def _runs(text: str, signs: str, shortest: int) -> Iterator[tuple[int, int]]:
    """The spans of long runs of letters, digits and `signs`.

    Turning each of those into "a" lets `bytes.find` pass over the rest, far faster than a regular expression would.
    """
    shape = text.encode("ascii", "replace").translate(_as_letter_a(signs)) + b" "  # one byte for each character
    run, end = b"a" * shortest, 0
    while (start := shape.find(run, end)) >= 0:
        end = shape.find(b" ", start)
        yield start, end


@cache
def _as_letter_a(signs: str) -> bytes:
    return bytes(ord("a" if chr(byte) in string.ascii_letters + string.digits + signs else " ") for byte in range(256))


def _is_marked(line: str) -> bool:
    return any(mark in line for mark in _ALLOW_MARKS)


def _is_made_up(token: re.Match[str], prefix: str) -> bool:
    if token.lastindex:  # what only its place marks as a secret must also look like one
        return not _is_random(token[1][:500]) or _is_placeholder(token[1][:500])
    return _is_placeholder(token[0][len(prefix) :][:500]) or (token[0].count(".eyJ") == 1 and _is_sample_jwt(token[0]))


def _is_random(value: str) -> bool:
    """Whether a machine chose it: it is no variable, and most of it is no word that one could say.

    Of `Winter2024-staging` only "-" is left without its words and its number. Of `q7ZkXw2pLm9v` all is.
    """
    if re.search(_STANDS_FOR_A_PASSWORD, value):
        return False
    if re.fullmatch(r"(?=.*\d)(?=.*[a-fA-F])[0-9a-fA-F-]{16,}", value):
        return True
    left = re.sub(_WORD_OR_NUMBER, "", value)
    return sum(map(str.isalnum, left)) >= max(7, 0.4 * len(value))


def _is_placeholder(value: str) -> bool:
    """Whether it says so, is made of words, or has too little left once runs such as `0000` and `abcd` are gone.

    Of `123456789012-abcdefghijkl` only "012-" is left. Of a random token nearly everything is.
    """
    if re.search(_PLACEHOLDER_WORDS, value) or re.fullmatch(
        r"(?:[a-z]+[_-]){2,}[a-z]+|(?:[A-Z]+[_-]){2,}[A-Z]+", value
    ):
        return True
    runs = [1]
    for before, character in zip(value.lower(), value.lower()[1:], strict=False):
        if ord(character) - ord(before) in (0, 1):
            runs[-1] += 1
        else:
            runs.append(1)
    return sum(length for length in runs if length < 5) < min(_FEWEST_RANDOM_CHARACTERS, len(value))


def _is_sample_jwt(token: str) -> bool:
    """Tutorials copy the token of jwt.io, or one with its made-up claims."""
    claims = token.split(".")[1]
    try:
        return bool(re.search(rb'John Doe|"1234567890"|example\.(?:com|org)', urlsafe_b64decode(claims + "==")))
    except ValueError:
        return True
