"""Masking what looks like a key, a token or a password, in text that nobody is there to reword, such as a capture."""

import re
from collections.abc import Iterator

from innernet_tui.text.secret_check import MASK, without_secrets

# Every pattern starts at a literal or a word's edge and has bounded look-ahead, so the time is linear.
_PRIVATE_KEY = r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?s:.*?)(?:-----END [A-Z0-9 ]{0,50}-----|\Z)"
_MIXED = r"(?=[\w-]{0,80}?(?:\d|[a-z][A-Z]))"  # random, not words joined by dashes
_TOKENS = (
    rf"innernet_{_MIXED}[\w-]{{20,}}",
    r"gh[pousr]_[A-Za-z0-9]{20,}",
    r"github_pat_\w{20,}",
    r"gl(?:pat|ptt|dt|rt|cbt)-[\w.-]{19,}\w",
    rf"sk-{_MIXED}[\w-]{{20,}}",
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{10,}",
    r"whsec_[A-Za-z0-9+/=]{20,}",
    r"(?:xox[abeprs]|xapp)-[\w-]{10,}",
    r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b",
    r"AIza[\w-]{30,}",
    r"ya29\.[\w.-]{20,}",
    r"GOCSPX-[\w-]{20,}",
    r"(?:npm|hf|gsk|shpat|shpss|dop_v1|lin_api)_[A-Za-z0-9]{30,}",
    r"(?:pypi-AgE|dckr_pat_|hvs\.)[\w-]{20,}",
    r"AGE-SECRET-KEY-1[A-Z0-9]{20,}",
    r"SG\.[\w-]{16,}\.[\w-]{16,}",
    r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
)
_WHOLE = re.compile(rf"{_PRIVATE_KEY}|(?<![A-Za-z0-9_-])(?:{'|'.join(_TOKENS)})", re.ASCII)
# Here the first group stays, and the rest of the match goes.
_AFTER_A_LEAD = re.compile(
    r"(://[^\s:/@]{0,100}:)[^\s/]{1,200}(?=@)"
    r"|(https?://)[0-9A-Za-z]{20,200}(?=@)"
    r"|(\bcurl\b[^\n]{0,200}? (?:-u|--user) ?[\"']?[^\s:]{1,100}:)(?![$<])[^\s\"']{1,200}"
    r"|((?i:\bcookie): ?[\w-]{1,50}=)[^\s\"']{16,}"
    r"|(hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/)[\w/-]{16,}"
    r"|((?i:authorization)[\"']?: ?[\"']?(?i:bearer|basic|token) )[\w.~+/=-]{8,}"
    rf"|(\b[Bb]earer ){_MIXED}[\w.~+/=-]{{16,}}"
    r"|([?&](?:sig|signature|X-Amz-Signature|key)=)[\w%+/=-]{16,}"
)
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
    text = without_secrets(_WHOLE.sub(MASK, text))  # so a capture is never stopped
    text = _AFTER_A_LEAD.sub(lambda found: found[found.lastindex or 0] + MASK, text)
    if _IN_EVERY_ASSIGNMENT.search(text.casefold()):
        text = "".join(_without_assigned_secrets(text))
    return _LONG_WORD.sub(lambda found: MASK if _is_noise(found[0]) else found[0], text)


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
