"""Masking what looks like a key, a token or a password, in text that nobody is there to reword, such as a capture."""

import re
from collections.abc import Iterator

from innernet_tui.text.secret_check import MASK, find_secrets, with_masks, without_secrets
from innernet_tui.text.secret_rules import RULES, Rule


def _with_its_prefix(rule: Rule) -> str:
    return f"(?:{'|'.join(map(re.escape, rule.prefixes.split()))}){rule.likely}"


# Every pattern starts at a literal or a word's edge and has bounded look-ahead, so the time is linear.
_TOKENS = "|".join(_with_its_prefix(rule) for rule in RULES if rule.likely and rule.prefixes)
_LIKELY = [
    re.compile(rf"(?<![\w-])(?:{_TOKENS})[\w-]*", re.ASCII),
    *(re.compile(rule.likely) for rule in RULES if not rule.prefixes and rule.likely),
]
_ASSIGNED = re.compile(
    r"(?:(?i:(?P<password>passw(?:or)?d|passphrase|\bpwd?|_pwd|[_-]pass)|secret|token|credentials?"
    r"|(?:api|access|account|auth|secret|private|signing|encryption|license)[ _-]?key|(?P<key>(?:[_-]|\b)key))"
    r"[\"'`]?(?P<sign>[ \t]{0,3}(?:=>|:=|[=:])[ \t]{0,3}| is | to | from | ))"
    r"(?:(?P<quote>[\"'`])(?P<quoted>[^\n]{4,500}?)(?P=quote)|(?P<bare>[^\s\"'`]{4,200}))"
)
_IN_EVERY_ASSIGNMENT = re.compile("pass|pw|secret|token|credent|key")  # far quicker to rule out than `_ASSIGNED`
_PLACEHOLDER = re.compile(r"[$<{\[%*.…=]|[\w.]+[(\[]|(?i:none|null|true|false)\b")
_SUCCESSOR = re.compile(r"([\"'`]? to [\"'`]?)[^\s\"'`]*[^\s\"'`.,;)]")  # in "the password from A to B"
_REST_OF_A_WORD = re.compile(r"[^\s\"'`]*")
_LONG_WORD = re.compile(r"(?<![\w+/=-])[A-Za-z0-9+/_-]{24,}={0,2}")


def mask(text: str) -> str:
    sure = [(secret.start, secret.end) for secret in find_secrets(text)]
    likely = [found.span(found.lastindex or 0) for pattern in _LIKELY for found in pattern.finditer(text)]
    text = with_masks(text, sure + likely)
    if _IN_EVERY_ASSIGNMENT.search(text.casefold()):
        text = "".join(_without_assigned_secrets(text))
    text = _LONG_WORD.sub(lambda found: MASK if _is_noise(found[0]) else found[0], text)
    return without_secrets(text)  # so a capture is never stopped


def _without_assigned_secrets(text: str) -> Iterator[str]:
    kept = at = 0
    while found := _ASSIGNED.search(text, at):
        start, end = found.span("quoted" if found["quote"] else "bare")
        at = start  # what is no secret may hold the next lead
        value = text[start:end].rstrip(".,;)")
        if value and not _PLACEHOLDER.match(value) and _looks_secret(value, found):
            if not found["quote"] and (rest := _REST_OF_A_WORD.match(text, start)):
                end = start + len(rest[0].rstrip(".,;)"))
            yield text[kept:start] + MASK
            if successor := _SUCCESSOR.match(text, end) if found["sign"] == " from " else None:
                yield successor[1] + MASK
                end = successor.end()
            kept = at = end
    yield text[kept:]


def _looks_secret(value: str, found: re.Match[str]) -> bool:
    """In "token: add expiry" and "the password field" it is prose; in `PASSWORD=swordfish` it is not."""
    sign, is_password = found["sign"], bool(found["password"])
    is_random = bool(re.search(r"\d", value) and re.search("[A-Za-z]", value)) and " " not in value
    if found["key"]:  # any variable that ends in KEY, such as a sort key
        return is_random and len(value) >= 16 and (found["key"][0] in "_-" or value.isalnum())
    if sign == " from ":  # more often a place, as in "read the token from S3"
        return is_random and len(value) >= (6 if is_password else 16) and not re.search(r"[./(]", value)
    if "=" in sign or (":" in sign and found["quote"]):
        return is_password or len(value) >= 8
    if is_password and sign != " ":
        return is_random or (":" in sign and found.string[found.end() : found.end() + 1] in ("", "\n"))
    return is_random and len(value) >= (8 if ":" in sign else 16) and "://" not in value


def _is_noise(word: str) -> bool:
    """Capitals, small letters and digits take turns far more often in a random string than in a name or a path."""
    runs = re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+", word)
    is_mixed = all(len(re.findall(kind, word)) >= least for kind, least in (("[A-Z]", 4), ("[a-z]", 4), ("[0-9]", 2)))
    return is_mixed and len(runs) >= 0.35 * len(word) and len(re.findall("[/_-]", word)) <= len(word) / 10
